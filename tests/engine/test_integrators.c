/* The integrators against closed forms. */
#include "worlds.h"

static const double STIFFNESS = 40, STRETCH = 0.5;

/* The spring of scenes/oscillator.yaml. */
static weft_world *new_spring(weft_integrator integrator, double damping, double dt,
                              double tolerance) {
    weft_world *world = new_oscillator(STIFFNESS, damping, STRETCH);
    SET(world, integrator, integrator);
    SET(world, dt, dt);
    SET(world, tolerance, tolerance);
    return world;
}

/* The error in (x, v / w) after a second of frames. Takes the world over. */
static double final_error(weft_world *world, double damping, int32_t frames) {
    const double decay = damping / 2, w = sqrt(STIFFNESS - decay * decay);
    const double x = 1 + STRETCH * exp(-decay) * (cos(w) + decay / w * sin(w));
    const double v = -STRETCH * exp(-decay) * STIFFNESS / w * sin(w);
    for (int32_t frame = 1; frame <= frames; frame++) advance(world, (double)frame / frames);
    assert_true(weft_world_time(world) == 1);
    const double error = hypot(weft_world_positions(world)[3] - x,
                               (weft_world_velocities(world)[3] - v) / sqrt(STIFFNESS));
    weft_world_destroy(world);
    return error;
}

static void each_method_shows_its_order(void **state) {
    (void)state;
    const struct {
        const char *name;
        int32_t order;
        double damping;
    } cases[] = {{"forward-euler", 1, 0.5}, {"symplectic-euler", 1, 0.5},
                 {"midpoint", 2, 0.5},      {"improved-euler", 2, 0.5},
                 {"rk4", 4, 0.5},           {"verlet", 2, 0},
                 {"stormer-verlet", 2, 0},  {"leapfrog", 2, 0},
                 {"yoshida4", 4, 0},        {"ab2", 2, 0.5},
                 {"ab3", 3, 0.5},           {"ab4", 4, 0.5},
                 {"trapezoidal", 2, 0.5},   {"am3", 3, 0.5},
                 {"am4", 4, 0.5},           {"backward-euler", 1, 0.5},
                 {"bdf2", 2, 0.5}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        weft_integrator method = WEFT_RK4;
        const double damping = cases[i].damping;
        assert_ok(weft_find_integrator(cases[i].name, &method, &test_error));
        assert_int_equal(weft_describe_integrator(method)->order, cases[i].order);
        const double ratio =
            final_error(new_spring(method, damping, 1.0 / 240, 1e-12), damping, 60) /
            final_error(new_spring(method, damping, 1.0 / 480, 1e-12), damping, 60);
        assert_near(log2(ratio), cases[i].order, 0.1);
    }
}

static void a_tighter_tolerance_gives_a_smaller_error(void **state) {
    (void)state;
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        const weft_integrator_info *info = weft_describe_integrator(method);
        if (info->multistep && !info->error_control) continue;
        double last = 1;
        for (int32_t digits = 3; digits <= 7; digits += 2) {
            const double damping = info->second_order ? 0 : 0.5;
            weft_world *world = new_spring(method, damping, 0.25, pow(10, -digits));
            SET(world, adaptive, true);
            const double error = final_error(world, damping, 3);
            assert_between(error, 0, last / 3);
            last = error;
        }
    }
}

typedef struct step_log {
    int32_t count;
    double steps[64];
} step_log;

static void log_step(void *user, double time, double step) {
    (void)time;
    step_log *log = user;
    if (log->count < 64) log->steps[log->count++] = step;
}

/* In free fall an Euler and a midpoint step differ by g h^2 / 2, which passes at 1/16 and not at
 * 1/8. So it halves four times, and tries in vain to double after every fourth success. */
static void adaptive_euler_halves_and_doubles_by_its_rule(void **state) {
    (void)state;
    weft_world *world = new_world(2, 10, 0);
    step_log log = {0};
    add_particle(world, 0, 0, 1, false);
    SET(world, integrator, WEFT_ADAPTIVE_EULER);
    SET(world, dt, 1);
    SET(world, tolerance, 0.03);
    weft_world_on_step(world, log_step, &log);
    advance(world, 1);
    assert_int_equal(log.count, 16);
    assert_true(log.steps[0] == 1.0 / 16 && log.steps[15] == 1.0 / 16);
    assert_int_equal(stats_of(world).retried_steps, 4 + 3);
    assert_near(weft_world_positions(world)[1], -10 * (15 * 16 / 2.0) / 256, 1e-13);
    weft_world_destroy(world);
}

static void verlet_does_not_drift(void **state) {
    (void)state;
    for (weft_integrator method = WEFT_VERLET; method <= WEFT_YOSHIDA4; method++) {
        weft_world *world = new_spring(method, 0, 0.02, WEFT_AUTO);
        for (int32_t i = 1; i <= 100; i++) {
            advance(world, 20 * i);
            /* It keeps an energy that differs from the true one by (h w / 2)^2 at most. */
            assert_between(energy_of(world) / 5, 1 - 0.00401, 1 + 0.00401);
        }
        assert_int_equal(stats_of(world).steps, 100000);
        weft_world_destroy(world);
    }
}

/* A history from before the edit would carry the old force into the next steps. */
static void multistep_methods_restart_after_an_edit_or_a_change_of_step(void **state) {
    (void)state;
    const weft_fields weightless = {.size = sizeof weightless};
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        const weft_integrator_info *info = weft_describe_integrator(method);
        if (info->order < 2 || info->error_control) continue;
        weft_world *world = new_world(2, 10, 0);
        add_particle(world, 0, 0, 1, false);
        SET(world, integrator, method);
        SET(world, dt, 0.1);
        advance(world, 0.7);
        SET(world, dt, 0.05);
        advance(world, 1);
        assert_ok(weft_world_set_fields(world, &weightless, &test_error));
        advance(world, 2);
        assert_near(weft_world_positions(world)[1], -15, 1e-9);
        weft_world_destroy(world);
    }
}

static void the_automatic_step_is_stable_at_any_damping(void **state) {
    (void)state;
    const double ratios[] = {0, 0.01, 0.1, 0.3, 0.6, 1, 2, 10}; /* of critical damping */
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        const weft_integrator_info *info = weft_describe_integrator(method);
        for (size_t i = info->always_gains_energy ? 2 : 0;
             i < 8 && !info->implicit && !info->error_control; i++) {
            weft_world *world = new_oscillator(1e6, 2e3 * ratios[i], 1e-3);
            SET(world, integrator, method);
            SET(world, dt, WEFT_AUTO);
            advance(world, 3000 * weft_world_step_size(world));
            if (!(energy_of(world) < 50))
                fail_msg("%s at a damping ratio of %g", info->name, ratios[i]);
            weft_world_destroy(world);
        }
    }
}

/* The first step gives the sheet kinetic energy, and takes no potential energy from it. */
static void a_start_from_rest_is_no_blow_up(void **state) {
    (void)state;
    weft_world *world = new_sheet(4, 4, 0);
    SET(world, integrator, WEFT_FORWARD_EULER);
    assert_ok(weft_world_step(world, &test_error));
    assert_near(weft_world_velocities(world)[3 * 15 + 1], -9.8 / 60, 1e-12);
    weft_world_destroy(world);
}

static void keep_going_goes_past_a_blow_up(void **state) {
    (void)state;
    weft_world *world = new_spring(WEFT_FORWARD_EULER, 0, 0.1, WEFT_AUTO);
    assert_fails(weft_world_advance(world, 10, &test_error), WEFT_DIVERGED, "no stable step");
    SET(world, keep_going, true);
    advance(world, 10);
    assert_true(energy_of(world) > 1e10);
    weft_world_destroy(world);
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
        cmocka_unit_test(a_tighter_tolerance_gives_a_smaller_error),
        cmocka_unit_test(adaptive_euler_halves_and_doubles_by_its_rule),
        cmocka_unit_test(verlet_does_not_drift),
        cmocka_unit_test(multistep_methods_restart_after_an_edit_or_a_change_of_step),
        cmocka_unit_test(the_automatic_step_is_stable_at_any_damping),
        cmocka_unit_test(a_start_from_rest_is_no_blow_up),
        cmocka_unit_test(keep_going_goes_past_a_blow_up),
        cmocka_unit_test(a_rock_falls_as_it_should),
        cmocka_unit_test(an_unstable_run_stops_with_a_remedy_and_keeps_its_state),
        cmocka_unit_test(the_automatic_step_is_stable_and_follows_edits),
        cmocka_unit_test(frames_are_cut_into_equal_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
