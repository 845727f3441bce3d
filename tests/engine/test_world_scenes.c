/* The bundled scenes with wind, colliders and threads, coarsened or shortened unless
 * WEFT_FULL_SCENES is set. */
#include "worlds.h"

#include <stdlib.h>

static weft_world *load(const char *path, const char *override) {
    weft_load_options options = WEFT_LOAD_OPTIONS_INIT;
    weft_world *world = NULL;
    options.overrides = &override;
    options.override_count = override != NULL;
    assert_ok(weft_world_load(path, &options, &world, &test_error));
    return world;
}

static bool full_size(void) {
    return getenv("WEFT_FULL_SCENES") != NULL;
}

static void the_flag_flies_and_flutters(void **state) {
    (void)state;
    weft_world *world =
        load(SCENE_DIR "/flag.yaml", full_size() ? NULL : "cloth.0.grid.count=[18,12]");
    const int32_t width = full_size() ? 60 : 18, count = weft_world_particle_count(world);
    double edge_x = 0, least_z = INFINITY, most_z = -INFINITY;
    for (int32_t frame = 1; frame <= 300; frame++) {
        advance(world, frame / 60.0);
        if (frame <= 240) continue;
        const double *x = weft_world_positions(world);
        for (int32_t id = width - 1; id < count; id += width)
            edge_x += x[3 * id] * width / count / 60;
        least_z = fmin(least_z, x[3 * count - 1]);
        most_z = fmax(most_z, x[3 * count - 1]);
    }
    print_message("free edge at %.3f m, corner's range %.3f m\n", edge_x, most_z - least_z);
    assert_between(edge_x, 1.2, 1.55);
    assert_between(most_z - least_z, 0.05, 1);
    weft_world_destroy(world);
}

static void the_ball_drags_the_sheet_and_nothing_gets_inside(void **state) {
    (void)state;
    weft_world *world =
        load(SCENE_DIR "/sweep.yaml", full_size() ? NULL : "cloth.0.grid.count=[20,20]");
    double farthest = 0;
    for (int32_t frame = 1; frame <= 240; frame++) {
        advance(world, frame / 60.0);
        const double ball_z = 0.5 * sin(M_PI * frame / 120);
        for (int32_t id = 0; id < weft_world_particle_count(world); id++) {
            const double *x = weft_world_positions(world) + 3 * id;
            assert_true(x[1] >= 0 && hypot(hypot(x[0] + 0.15, x[1] - 0.25), x[2] - ball_z) >= 0.2);
            assert_true(fabs(x[0] - 0.4) >= 0.1 || x[1] >= 0.2 || fabs(x[2]) >= 0.2);
        }
        farthest = fmin(farthest, mean_of(world, weft_world_positions(world), 2));
    }
    print_message("dragged to z = %.3f m\n", farthest);
    assert_between(farthest, -0.8, -0.15);
    assert_int_equal(stats_of(world).analyses, 1);
    weft_world_destroy(world);
}

static void the_threads_hold_with_moving_pins_and_with_still_ones(void **state) {
    (void)state;
    for (int32_t still = 0; still < 2; still++) {
        weft_world *world =
            load(SCENE_DIR "/inextensible.yaml", still ? "cloth.0.pins=[{corners: [0, 1]}]" : NULL);
        double least_z = 0;
        for (int32_t frame = 1; frame <= (full_size() ? 120 : 50); frame++) {
            advance(world, frame / 60.0);
            assert_between(measures_of(world).max_strain, 0, 1e-3);
            least_z = fmin(least_z, mean_of(world, weft_world_positions(world), 2));
        }
        assert_between(least_z, -0.7, -0.35); /* from 0.5, through the bottom and up the far side */
        weft_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_flag_flies_and_flutters),
        cmocka_unit_test(the_ball_drags_the_sheet_and_nothing_gets_inside),
        cmocka_unit_test(the_threads_hold_with_moving_pins_and_with_still_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
