/* The forces against closed forms and conservation laws. */
#include "worlds.h"

static void set_floor(weft_world *world, double stiffness, double damping, double stray_depth) {
    weft_walls walls = WEFT_WALLS_INIT;
    walls.bottom = true;
    walls.stiffness = stiffness;
    walls.damping = damping;
    walls.stray_depth = stray_depth;
    assert_ok(weft_world_set_walls(world, &walls, &test_error));
}

static void a_mass_on_the_floor_sinks_mg_over_k(void **state) {
    (void)state;
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        weft_world *world = new_world(2, 9.8, 0);
        add_particle(world, 10, 0.1, 2, false);
        set_floor(world, 500, 30, 0);
        SET(world, integrator, method);
        SET(world, dt, 0.005);
        SET(world, tolerance, 1e-10);
        advance(world, 6);
        assert_near(weft_world_positions(world)[1], -2 * 9.8 / 500, 1e-8);
        weft_world_destroy(world);
    }
}

static void a_wall_never_pulls(void **state) {
    (void)state;
    weft_world *world = new_world(2, 0, 0);
    add_particle(world, 10, -1, 1, false);
    set_floor(world, 1, 100, 0);
    assert_ok(weft_world_set_state(world, NULL, (const double[]){0, 5, 0}, &test_error));
    advance(world, 1);
    assert_near(weft_world_velocities(world)[1], 5, 1e-12);
    weft_world_destroy(world);
}

static void a_stray_is_left_alone_until_it_comes_inside(void **state) {
    (void)state;
    weft_world *world = new_world(2, 10, 0);
    add_particle(world, 10, -100, 1, false);
    set_floor(world, WEFT_AUTO, WEFT_AUTO, 20);
    SET(world, integrator, WEFT_RK4);
    assert_ok(weft_world_set_state(world, NULL, (const double[]){0, 50, 0}, &test_error));
    advance(world, 5);
    assert_near(weft_world_positions(world)[1], 25, 1e-9); /* a free flight */
    advance(world, 30);
    assert_between(weft_world_positions(world)[1], -1, 25);
    weft_world_destroy(world);
}

static void viscosity_gives_a_terminal_speed(void **state) {
    (void)state;
    weft_world *world = new_world(3, 9.8, 4);
    add_particle(world, 0, 0, 2, false);
    SET(world, integrator, WEFT_RK4);
    advance(world, 1);
    assert_near(weft_world_velocities(world)[1], -2 * 9.8 / 4 * (1 - exp(-2)), 1e-7);
    weft_world_destroy(world);
}

static void the_pull_and_the_probe_hold_a_weight(void **state) {
    (void)state;
    weft_world *world = new_world(3, 10, 0);
    add_particle(world, 5, 0, 3, false);
    add_particle(world, 0, 0.6, 2, false);
    const weft_pull pull = {sizeof pull, true, 0, {5, 1, 0}, 0.5, 60, 10};
    const weft_probe probe = {sizeof probe, true, {0, 0, 0}, 0.5, 400, 20};
    assert_ok(weft_world_set_pull(world, &pull, &test_error));
    assert_ok(weft_world_set_probe(world, &probe, &test_error));
    advance(world, 20);
    assert_near(weft_world_positions(world)[1], 1 - 0.5 - 30.0 / 60, 1e-9);
    assert_near(weft_world_positions(world)[4], 0.5 - 20.0 / 400, 1e-9);
    /* Each spring stores half of its weight times its sag. */
    assert_near(energy_of(world), 20 * 0.45 + 30 * 0.5 / 2 + 20 * 0.05 / 2, 1e-8);
    weft_world_destroy(world);
}

static void springs_and_their_damping_keep_momentum(void **state) {
    (void)state;
    const weft_integrator methods[] = {WEFT_BACKWARD_EULER, WEFT_RK4};
    for (size_t i = 0; i < 2; i++) {
        weft_world *world = new_sheet(9, 7, 1e-3);
        assert_ok(weft_world_set_fixed(world, (const int32_t[]){0, 8}, 2, false, &test_error));
        disturb(world, 1.02, 0.01, 1);
        SET(world, integrator, methods[i]);
        SET(world, dt, WEFT_AUTO);
        SET(world, tolerance, 1e-8);
        weft_measures expected = measures_of(world);
        expected.momentum[1] -= 0.2 * 9.8 * 0.5; /* the sheet weighs 0.2 kg */
        advance(world, 0.5);
        assert_between(largest_difference(measures_of(world).momentum, expected.momentum, 3), 0,
                       1e-7);
        weft_world_destroy(world);
    }
}

static void undamped_cloth_keeps_its_energy(void **state) {
    (void)state;
    weft_world *world = new_sheet(8, 8, 0);
    SET(world, integrator, WEFT_RK4);
    SET(world, dt, 2e-5);
    advance(world, 0.4);
    assert_true(measures_of(world).kinetic_energy > 0.5);
    assert_near(energy_of(world), 0, 1e-6);
    weft_world_destroy(world);
}

static void a_chain_hangs_as_a_catenary(void **state) {
    (void)state;
    enum { LINKS = 60 };
    const double length = 2 * sinh(1); /* of y = cosh x from -1 to 1 */
    weft_world *world = new_world(2, 9.8, 0.02);
    for (int32_t i = 0; i <= LINKS; i++) {
        const double x = 2.0 * i / LINKS - 1;
        add_particle(world, x, 0.6 * (fabs(x) - 1), 0.01, i % LINKS == 0);
        if (i > 0) add_spring(world, i - 1, i, 1e6, 0, length / LINKS);
    }
    advance(world, 15);
    for (int32_t i = 0; i <= LINKS; i++) {
        const double *x = weft_world_positions(world) + 3 * i;
        assert_near(x[1], cosh(x[0]) - cosh(1), 1e-3);
    }
    weft_world_destroy(world);
}

static void degenerate_springs_do_no_harm(void **state) {
    (void)state;
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        weft_world *world = new_world(3, 9.8, 0);
        for (int32_t i = 0; i < 3; i++) add_particle(world, 1, 1, 1, false);
        add_spring(world, 0, 1, 10, 1, 1);
        add_spring(world, 1, 2, 10, 1, 0);
        add_spring(world, 2, 2, 10, 1, 1);
        SET(world, integrator, method);
        assert_ok(weft_world_step(world, &test_error));
        assert_near(measures_of(world).momentum[1], -3 * 9.8 / 60, 1e-6);
        weft_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mass_on_the_floor_sinks_mg_over_k),
        cmocka_unit_test(a_wall_never_pulls),
        cmocka_unit_test(a_stray_is_left_alone_until_it_comes_inside),
        cmocka_unit_test(viscosity_gives_a_terminal_speed),
        cmocka_unit_test(the_pull_and_the_probe_hold_a_weight),
        cmocka_unit_test(springs_and_their_damping_keep_momentum),
        cmocka_unit_test(undamped_cloth_keeps_its_energy),
        cmocka_unit_test(a_chain_hangs_as_a_catenary),
        cmocka_unit_test(degenerate_springs_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
