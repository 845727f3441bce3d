/* The integrators against closed forms. */
#include "worlds.h"

/* The error in (x, v / w) at t = 1 on the spring of scenes/oscillator.yaml. */
static double oscillator_error(weft_integrator integrator, double damping, double dt) {
    const double stiffness = 40, stretch = 0.5, decay = damping / 2;
    const double w = sqrt(stiffness - decay * decay), envelope = stretch * exp(-decay);
    const double x = 1 + envelope * (cos(w) + decay / w * sin(w));
    const double v = -envelope * stiffness / w * sin(w);
    weft_world *world = new_oscillator(stiffness, damping, stretch);
    SET(world, integrator, integrator);
    SET(world, dt, dt);
    SET(world, tolerance, 1e-12);
    advance(world, 1);
    const double error = hypot(weft_world_positions(world)[3] - x,
                               (weft_world_velocities(world)[3] - v) / sqrt(stiffness));
    weft_world_destroy(world);
    return error;
}

static void each_method_shows_its_order(void **state) {
    (void)state;
    const struct {
        const char *name;
        int32_t order;
    } cases[] = {{"forward-euler", 1},
                 {"symplectic-euler", 1},
                 {"midpoint", 2},
                 {"rk4", 4},
                 {"backward-euler", 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        weft_integrator integrator = WEFT_RK4;
        assert_ok(weft_find_integrator(cases[i].name, &integrator, &test_error));
        assert_int_equal(weft_describe_integrator(integrator)->order, cases[i].order);
        const double ratio = oscillator_error(integrator, 0.5, 1.0 / 240) /
                             oscillator_error(integrator, 0.5, 1.0 / 480);
        assert_near(log2(ratio), cases[i].order, 0.1);
    }
}

static void a_rock_falls_as_it_should(void **state) {
    (void)state;
    weft_world *world = new_world(2, 9.81, 0);
    add_particle(world, 0, 100, 2, false);
    SET(world, integrator, WEFT_MIDPOINT);
    advance(world, 3);
    assert_near(weft_world_positions(world)[1], 55.855, 1e-10);
    assert_int_equal(stats_of(world).steps, 180);
    assert_int_equal(stats_of(world).force_evaluations, 360);
    weft_world_destroy(world);
}

static void an_unstable_run_stops_with_a_remedy_and_keeps_its_state(void **state) {
    (void)state;
    weft_world *world = new_oscillator(100, 0, 1e-3);
    SET(world, integrator, WEFT_SYMPLECTIC_EULER);
    SET(world, dt, 0.199);
    advance(world, 1000 * 0.199);
    const double x = weft_world_positions(world)[3];
    assert_near(x, 1, 0.02);

    SET(world, dt, 0.25);
    assert_fails(weft_world_advance(world, 1000, &test_error), WEFT_DIVERGED,
                 "symplectic-euler is stable here up to 0.19 s");
    assert_true(weft_world_positions(world)[3] == x && weft_world_time(world) == 1000 * 0.199);
    assert_int_equal(stats_of(world).retried_steps, 0);
    SET(world, integrator, WEFT_BACKWARD_EULER);
    advance(world, 300);
    assert_near(weft_world_positions(world)[3], 1, 1e-9);
    weft_world_destroy(world);
}

static void the_automatic_step_is_stable_and_follows_edits(void **state) {
    (void)state;
    weft_world *world = new_sheet(12, 12, 1e-4);
    SET(world, integrator, WEFT_SYMPLECTIC_EULER);
    SET(world, dt, WEFT_AUTO);
    const double soft_step = weft_world_step_size(world);
    advance(world, 1);
    assert_between(energy_of(world), -1, 1e-3);

    weft_material material = WEFT_MATERIAL_INIT;
    material.structural = 1e5;
    assert_ok(weft_world_set_material(world, 0, &material, &test_error));
    assert_between(weft_world_step_size(world) / soft_step, 0.05, 0.2);
    advance(world, 1.2);
    /* It is no more timid than a factor of two. */
    SET(world, dt, 2 * weft_world_step_size(world));
    assert_fails(weft_world_advance(world, 2, &test_error), WEFT_DIVERGED, "blew up");
    weft_world_destroy(world);
}

static void frames_are_cut_into_equal_steps(void **state) {
    (void)state;
    weft_world *world = new_oscillator(1, 0, 0.1);
    SET(world, integrator, WEFT_RK4);
    SET(world, dt, 1.0 / 150);
    SET(world, duration, 0.99);
    assert_int_equal(weft_world_frame_count(world), 61);
    assert_true(weft_world_frame_time(world, 7) == 7.0 / 60);
    assert_true(weft_world_frame_time(world, 60) == 0.99);
    advance(world, weft_world_frame_time(world, 1));
    assert_near(stats_of(world).last_step, 1.0 / 180, 1e-17);

    SET(world, dt, 1.0 / 18000);
    for (int32_t frame = 2; frame < 60; frame++)
        advance(world, weft_world_frame_time(world, frame));
    assert_int_equal(stats_of(world).steps, 3 + 58 * 300);

    SET(world, dt, 0.1);
    SET(world, duration, 2);
    assert_int_equal(weft_world_frame_count(world), 21);
    SET(world, steps, 7);
    assert_int_equal(weft_world_frame_count(world), 2);
    assert_near(weft_world_frame_time(world, 1), 0.7, 1e-15);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_method_shows_its_order),
        cmocka_unit_test(a_rock_falls_as_it_should),
        cmocka_unit_test(an_unstable_run_stops_with_a_remedy_and_keeps_its_state),
        cmocka_unit_test(the_automatic_step_is_stable_and_follows_edits),
        cmocka_unit_test(frames_are_cut_into_equal_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
