/* The forces and jumps of springies scenes, and the pairwise force, against closed forms. */
#include "worlds.h"

static weft_world *new_box(weft_springies springies, double gravity) {
    weft_world *world = new_world(2, gravity, 0);
    const weft_walls walls = {sizeof walls, true,      true,      true, true,
                              {600, 400},   WEFT_AUTO, WEFT_AUTO, 0.02, 20};
    springies.size = sizeof springies;
    springies.enabled = true;
    assert_ok(weft_world_set_walls(world, &walls, &test_error));
    assert_ok(weft_world_set_springies(world, &springies, &test_error));
    SET(world, integrator, WEFT_RK4);
    SET(world, dt, 0.02);
    return world;
}

static void throw_mass(weft_world *world, double x, double y, double vx, double vy, double mass,
                       double elasticity) {
    const weft_particle particle = {sizeof particle, WEFT_NEXT_ID, false,     {x, y, 0},
                                    {vx, vy, 0},     mass,         elasticity};
    assert_ok(weft_world_add_particles(world, &particle, 1, &test_error));
}

static void the_centre_of_mass_swings_about_the_middle(void **state) {
    (void)state;
    weft_world *world = new_box((weft_springies){.center_of_mass = {true, 16, 0}}, 0);
    throw_mass(world, 320, 100, 0, 0, 1, 1);
    throw_mass(world, 360, 300, 0, 0, 3, 1);
    advance(world, M_PI / 2); /* half a period: the centre of mass was at (350, 250) */
    assert_near(weft_world_positions(world)[0], 220, 1e-4);
    assert_near(weft_world_positions(world)[4], 200, 1e-4);

    /* Its Jacobian makes even a linearised step exact, with no entry in the pattern. */
    for (weft_solver solver = 0; weft_solver_name(solver); solver++) {
        weft_world *copy = clone_of(world);
        SET(copy, integrator, WEFT_BACKWARD_EULER);
        SET(copy, solver, solver);
        SET(copy, newton, 1);
        SET(copy, dt, 1);
        assert_ok(weft_world_step(copy, &test_error));
        assert_near(weft_world_velocities(copy)[0], 4 * 50.0 / (1 + 4), 1e-4);
        weft_world_destroy(copy);
    }
    weft_world_destroy(world);
}

static void attraction_and_the_pairwise_force_give_circular_orbits(void **state) {
    (void)state;
    weft_world *world = new_box((weft_springies){.attraction = {true, 1e6, 2}}, 0);
    throw_mass(world, 400, 200, 0, 100, 5, 1);
    advance(world, M_PI);
    assert_near(weft_world_positions(world)[0], 200, 1e-5);
    assert_near(weft_world_positions(world)[1], 200, 1e-5);
    weft_world_destroy(world);

    world = new_world(2, 0, 0);
    const weft_fields fields = {
        .size = sizeof fields, .pairwise_strength = 2, .pairwise_exponent = 2};
    assert_ok(weft_world_set_fields(world, &fields, &test_error));
    throw_mass(world, 1.5, 0, 0, 1.5, 1, 1);
    throw_mass(world, -0.5, 0, 0, -0.5, 3, 1);
    assert_near(measures_of(world).potential_energy, -2 * 3 / 2.0, 1e-14);
    SET(world, integrator, WEFT_RK4);
    advance(world, M_PI);
    assert_near(weft_world_positions(world)[0], -1.5, 1e-7);
    weft_world_destroy(world);
}

static void these_forces_keep_the_energy_that_they_report(void **state) {
    (void)state;
    weft_world *world = new_box((weft_springies){.center_of_mass = {true, 1, 0},
                                                 .attraction = {true, 300, 1},
                                                 .wall_repulsion = {true, 2000, 1.5}},
                                10);
    throw_mass(world, 300, 230, 0, -5, 2, 1); /* through the attraction's core */
    const double energy = energy_of(world);
    SET(world, dt, 2e-4);
    for (int32_t i = 1; i <= 40; i++) {
        advance(world, 0.05 * i);
        assert_near(energy_of(world), energy, 1e-4);
    }
    assert_true(weft_world_positions(world)[1] < 195);
    weft_world_destroy(world);
}

static void a_bounce_follows_the_original(void **state) {
    (void)state;
    weft_world *world =
        new_box((weft_springies){.model = WEFT_MODEL_XSPRINGIES, .stickiness = 4}, 0);
    throw_mass(world, 100, 4.1, 6, -10, 2, 0.5); /* of radius 4 */
    throw_mass(world, 200, 4.01, 6, -1, 2, 0.5); /* too slow to leave again */
    throw_mass(world, 300, 2, 0, -10, 2, 0.5);   /* already outside */
    advance(world, 0.02);
    const double expected[] = {3, 5 - 2, 0, 0, 0, 0, 0, -10, 0};
    assert_between(largest_difference(weft_world_velocities(world), expected, 9), 0, 1e-14);
    assert_true(weft_world_positions(world)[1] == 4);
    weft_world_destroy(world);
}

static void ode15s_lengthens_its_step_between_bounces(void **state) {
    (void)state;
    weft_world *world = new_box((weft_springies){.model = WEFT_MODEL_XSPRINGIES}, 10);
    throw_mass(world, 100, 3, 0, 0, 1, 0); /* at rest on the floor, and so bounced in every step */
    SET(world, integrator, WEFT_ODE15S);
    SET(world, tolerance, 1e-9);
    advance(world, 0.001);
    SET(world, tolerance, 0.1);
    advance(world, 1);
    assert_near(stats_of(world).last_step, 0.02, 0.002);
    weft_world_destroy(world);
}

/* Equal masses in pairs, all over the grid's squares. Each pair must meet exactly once. */
static void colliding_masses_trade_velocities(void **state) {
    (void)state;
    enum { PAIRS = 150 };
    for (weft_springies_model model = 0; model <= WEFT_MODEL_XSPRINGIES; model++) {
        weft_world *world = new_box((weft_springies){.model = model, .collisions = true}, 0);
        for (int32_t i = 0; i < PAIRS; i++) {
            const int32_t column = i % 15, line = i / 15;
            const double x = 20 + 37.3 * column, y = 20 + 36.1 * line;
            throw_mass(world, x, y, 3, 4, 1, 1);
            throw_mass(world, x + 4.2, y + 5.6, 0, 0, 1, 1);
        }
        advance(world, 1);
        for (int32_t i = 0; i < PAIRS; i++) {
            const double *v = weft_world_velocities(world) + 6 * i;
            assert_near(v[0] + v[3], 3, 1e-9);
            assert_between(v[3], model == WEFT_MODEL_PENALTY ? 2.5 : 3 - 1e-9, 3 + 1e-9);
        }
        weft_world_destroy(world);
    }
}

static void a_stack_of_discs_settles_under_long_implicit_steps(void **state) {
    (void)state;
    for (weft_solver solver = 0; weft_solver_name(solver); solver++) {
        weft_world *world = new_box((weft_springies){.collisions = true}, 10);
        for (int32_t i = 0; i < 5; i++) throw_mass(world, 100, 1 + 7 * i, 0, 0, 1, 1);
        SET(world, integrator, WEFT_BACKWARD_EULER);
        SET(world, solver, solver);
        SET(world, dt, 0.25);
        SET(world, tolerance, 1e-9);
        advance(world, 20);
        /* The floor has 2 m / h^2, and two discs half of that for half of the mass. */
        assert_near(weft_world_positions(world)[13], 4 * 6 - 50 / 5000.0 - 100 / 1250.0, 1e-8);
        assert_int_equal(stats_of(world).analyses, 1);
        weft_world_destroy(world);
    }
}

static void every_jacobian_passes_the_check(void **state) {
    (void)state;
    for (int32_t variant = 0; variant < 4; variant++) {
        weft_springies springies = {.size = sizeof springies,
                                    .model = variant % 2,
                                    .center_of_mass = {true, 5, 2},
                                    .attraction = {true, 900, 1.5},
                                    .wall_repulsion = {true, 1e4, 1},
                                    .collisions = true};
        weft_world *world = new_box(springies, 10);
        const weft_fields fields = {sizeof fields, {0, -10, 0}, 0.3, -500, 1.3};
        const weft_particle nail = {
            sizeof nail, WEFT_NEXT_ID, true, {250, 250, 0}, {3, 1, 0}, 2, 1};
        assert_ok(weft_world_set_fields(world, &fields, &test_error));
        assert_ok(weft_world_add_particles(world, &nail, 1, &test_error));
        for (int32_t i = 1; i < 12; i++) {
            throw_mass(world, 250 + 9 * i, 200 + i * i, 0, 0, i, 0.5);
            add_spring(world, i - 1, i, 10, 1, 12);
        }
        weft_world_get_springies(world, &springies);
        springies.has_center = variant / 2;
        springies.center = 4;
        assert_ok(weft_world_set_springies(world, &springies, &test_error));
        assert_int_equal(count_passed_checks(world, variant), variant % 2 ? 8 : 10);
        weft_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_centre_of_mass_swings_about_the_middle),
        cmocka_unit_test(attraction_and_the_pairwise_force_give_circular_orbits),
        cmocka_unit_test(these_forces_keep_the_energy_that_they_report),
        cmocka_unit_test(a_bounce_follows_the_original),
        cmocka_unit_test(ode15s_lengthens_its_step_between_bounces),
        cmocka_unit_test(colliding_masses_trade_velocities),
        cmocka_unit_test(a_stack_of_discs_settles_under_long_implicit_steps),
        cmocka_unit_test(every_jacobian_passes_the_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
