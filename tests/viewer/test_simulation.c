/* The simulation's thread, with no window. */
#include "support/testing.h"
#include "viewer/simulation.h"

#include <semaphore.h>
#include <string.h>
#include <time.h>

enum { PATIENCE_SECONDS = 120 };

static sem_t news;
static weft_world *scene;
static viewer_simulation *sim;

static void wake(void) {
    sem_post(&news);
}

static void wait_for_news(void) {
    const struct timespec deadline = {.tv_sec = time(NULL) + PATIENCE_SECONDS};
    assert_int_equal(sem_timedwait(&news, &deadline), 0);
}

static const viewer_report *wait_for(run_state state, double least_time) {
    const viewer_report *report = simulation_report(sim);
    while (report->state != state || report->shot.time < least_time) {
        wait_for_news();
        report = simulation_report(sim);
    }
    return report;
}

static int start(void **state) {
    (void)state;
    sem_init(&news, 0, 0);
    assert_ok(weft_world_load(SCENE_DIR "/oscillator.yaml", NULL, &scene, &test_error));
    assert_ok(simulation_start(scene, wake, &sim, &test_error));
    return 0;
}

static int stop(void **state) {
    (void)state;
    simulation_stop(sim);
    weft_world_destroy(scene);
    return sem_destroy(&news);
}

static void set_option(const char *key, const char *value) {
    const weft_status status =
        weft_world_set_option(simulation_borrow(sim), key, value, &test_error);
    simulation_give_back(sim);
    assert_ok(status);
}

static void a_run_by_the_clock_has_the_states_of_any_other(void **state) {
    (void)state;
    simulation_toggle_pause(sim);
    wait_for(RUN_RUNNING, 0.2);
    simulation_toggle_pause(sim);
    const snapshot *shot = &wait_for(RUN_PAUSED, 0)->shot;

    assert_near(weft_world_time(scene), 0, 0);
    assert_ok(weft_world_advance(scene, shot->time, &test_error));
    assert_near(shot->positions[1].x, weft_world_positions(scene)[3], 1e-12);
}

static void a_step_is_one_frame_and_carries_a_held_pin(void **state) {
    (void)state;
    const viewer_hand hand = {.grip = GRIP_PIN, .particle = 0, .position = {0, 0.25, 0}};
    simulation_set_hand(sim, &hand);
    simulation_step(sim);
    const snapshot *shot = &wait_for(RUN_PAUSED, 1e-9)->shot;
    assert_near(shot->time, 1.0 / 60, 1e-15);
    assert_near(vec3_distance(shot->positions[0], hand.position), 0, 1e-12);
}

static void a_reset_restores_the_state_and_keeps_the_settings(void **state) {
    (void)state;
    set_option("integrator", "midpoint");
    simulation_step(sim);
    assert_true(wait_for(RUN_PAUSED, 1e-9)->shot.positions[1].x < 1.5);
    assert_ok(simulation_reset(sim, &test_error));
    const viewer_report *report = simulation_report(sim);
    assert_near(report->shot.time, 0, 0);
    assert_near(report->shot.positions[1].x, 1.5, 0);
    assert_int_equal(report->settings.integrator, WEFT_MIDPOINT);
}

static void a_blow_up_stops_on_the_last_good_state(void **state) {
    (void)state;
    weft_spring rigid = WEFT_SPRING_INIT;
    rigid.between[1] = 1;
    rigid.stiffness = 1e12;
    rigid.rest = 1;
    const weft_status status =
        weft_world_set_spring(simulation_borrow(sim), 0, &rigid, &test_error);
    simulation_give_back(sim);
    assert_ok(status);

    simulation_toggle_pause(sim);
    const viewer_report *report = wait_for(RUN_FAILED, 0);
    assert_true(isfinite(report->shot.positions[1].x));
    assert_non_null(strstr(report->failure.message, "dt"));
    assert_ok(simulation_reset(sim, &test_error));
    wait_for(RUN_RUNNING, 0.05);
}

static void wake_on_evaluation(void *user, weft_element *element) {
    (void)user, (void)element;
    int pending = 0;
    sem_getvalue(&news, &pending);
    if (pending == 0) wake();
}

static void a_pause_cuts_a_slow_frame_short(void **state) {
    (void)state;
    weft_force telltale = WEFT_FORCE_INIT;
    telltale.element_count = 1;
    telltale.particles = (const int32_t[]){1};
    telltale.evaluate = wake_on_evaluation;
    const weft_status status = weft_world_add_force(simulation_borrow(sim), &telltale, &test_error);
    simulation_give_back(sim);
    assert_ok(status);
    set_option("dt", "1e-10"); /* a frame then takes minutes */

    simulation_toggle_pause(sim);
    for (int i = 0; i < 20; i++) wait_for_news(); /* so many can only come from inside the frame */
    simulation_toggle_pause(sim);
    assert_near(wait_for(RUN_PAUSED, 0)->shot.time, 0, 0);
    assert_near(weft_world_time(simulation_borrow(sim)), 0, 0);
    simulation_give_back(sim);
}

#define running_test(test) cmocka_unit_test_setup_teardown(test, start, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        running_test(a_run_by_the_clock_has_the_states_of_any_other),
        running_test(a_step_is_one_frame_and_carries_a_held_pin),
        running_test(a_reset_restores_the_state_and_keeps_the_settings),
        running_test(a_blow_up_stops_on_the_last_good_state),
        running_test(a_pause_cuts_a_slow_frame_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
