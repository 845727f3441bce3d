/* Which integrator comes next, and with what step. */
#include "support/testing.h"
#include "viewer/integrators.h"

enum { MOST_INTEGRATORS = 64 };

/* Goes once round from the scene's own, and notes each one's step; 0 for one that is skipped. */
static void cycle(const char *path, bool adaptive, double steps[MOST_INTEGRATORS]) {
    weft_world *scene = NULL, *world = NULL;
    weft_settings original = WEFT_SETTINGS_INIT, settings = WEFT_SETTINGS_INIT;
    assert_ok(weft_world_load(path, NULL, &scene, &test_error));
    weft_world_get_settings(scene, &original);
    original.adaptive = adaptive;
    assert_ok(weft_world_set_settings(scene, &original, &test_error));
    assert_ok(weft_world_clone(scene, &world, &test_error));
    do {
        assert_ok(choose_next_integrator(world, scene, &test_error));
        weft_world_get_settings(world, &settings);
        assert_true(settings.fps == original.fps && settings.duration == original.duration);
        assert_true(steps[settings.integrator] == 0);
        steps[settings.integrator] = settings.dt;
    } while (settings.integrator != original.integrator);
    weft_world_destroy(world);
    weft_world_destroy(scene);
}

static void the_step_is_kept_where_it_is_stable(void **state) {
    (void)state;
    double soft[MOST_INTEGRATORS] = {0}, stiff[MOST_INTEGRATORS] = {0};
    cycle(SCENE_DIR "/oscillator.yaml", false, soft);
    cycle(SCENE_DIR "/stiff.yaml", false, stiff);
    assert_near(soft[WEFT_SYMPLECTIC_EULER], 1.0 / 60, 0);
    assert_near(stiff[WEFT_SYMPLECTIC_EULER], WEFT_AUTO, 0);
    assert_near(stiff[WEFT_BDF2], 1.0 / 60, 0);
}

static void those_that_the_settings_refuse_are_skipped(void **state) {
    (void)state;
    double steps[MOST_INTEGRATORS] = {0};
    cycle(SCENE_DIR "/oscillator.yaml", true, steps);
    assert_true(steps[WEFT_AB2] == 0 && steps[WEFT_TRAPEZOIDAL] != 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_step_is_kept_where_it_is_stable),
        cmocka_unit_test(those_that_the_settings_refuse_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
