/* Vector paths, threads and numbering change the speed and not the answer. */
#include "worlds.h"

#include <stdlib.h>

enum { WIDTH = 53, HEIGHT = 47, COUNT = WIDTH * HEIGHT };

static weft_world *rumpled_sheet(double damping) {
    weft_world *world = new_sheet(WIDTH, HEIGHT, damping);
    disturb(world, 1.01, 1e-4, 0.05);
    return world;
}

/* One forward Euler step shows the forces. */
static void compare_with_plain_forces(const weft_world *start) {
    const double h = 1e-6, *v = weft_world_velocities(start);
    double *f = plain_forces(start);
    for (weft_vector_path path = WEFT_VECTOR_PLAIN; path <= weft_best_vector_path(); path++) {
        weft_world *world = clone_of(start);
        SET(world, integrator, WEFT_FORWARD_EULER);
        SET(world, vector_path, path);
        advance(world, h);
        for (int32_t i = 0; i < 3 * COUNT; i++) {
            const double mass = mass_of(start, i / 3);
            if (mass > 0)
                assert_near(mass * (weft_world_velocities(world)[i] - v[i]) / h, f[i], 1e-12);
        }
        weft_world_destroy(world);
    }
    free(f);
}

static void every_path_gives_the_plain_twins_forces(void **state) {
    (void)state;
    int32_t place[COUNT];
    for (int32_t damped = 0; damped < 2; damped++) {
        weft_world *grid = rumpled_sheet(damped * 1e-3), *shuffled = shuffled_copy(grid, place);
        add_spring(grid, 100, 101, 7, 0, 0.5); /* a second spring on one pair */
        add_spring(grid, 5, COUNT - 1, 3, 0, 0.1);
        compare_with_plain_forces(grid);
        compare_with_plain_forces(shuffled);
        weft_world_destroy(grid);
        weft_world_destroy(shuffled);
    }
}

static void paths_and_numbering_do_not_change_implicit_steps(void **state) {
    (void)state;
    int32_t place[COUNT];
    weft_world *exact = rumpled_sheet(1e-3), *start = shuffled_copy(exact, place);
    SET(exact, solver, WEFT_SOLVER_CHOLMOD);
    SET(exact, newton, 1);
    SET(start, newton, 1);
    SET(start, tolerance, 1e-7);
    advance(exact, 1.0 / 60);
    for (weft_vector_path path = WEFT_VECTOR_PLAIN; path <= weft_best_vector_path(); path++) {
        weft_world *world = clone_of(start);
        SET(world, vector_path, path);
        advance(world, 1.0 / 60);
        for (int32_t i = 0; i < COUNT; i++)
            assert_between(largest_difference(weft_world_velocities(world) + 3 * place[i],
                                              weft_world_velocities(exact) + 3 * i, 3),
                           0, 1e-7);
        assert_int_equal(stats_of(world).solver_fallbacks, 0);
        weft_world_destroy(world);
    }
    weft_world_destroy(start);
    weft_world_destroy(exact);
}

static void drag_toward_partner(void *user, weft_element *element) {
    (void)user;
    for (int32_t i = 0; i < 6; i++) {
        element->force[i] = 1e-3 * (element->v[(i + 3) % 6] - element->v[i]);
        if (!element->dfdv) continue;
        element->dfdv[6 * i + i] = -1e-3;
        element->dfdv[6 * i + (i + 3) % 6] = 1e-3;
    }
}

/* The sheet is large enough for five threads to have work. */
static void threads_give_identical_bits(void **state) {
    (void)state;
    const struct {
        weft_integrator integrator;
        weft_solver solver;
        double time;
    } cases[] = {{WEFT_BACKWARD_EULER, WEFT_SOLVER_AUTO, 0.05},
                 {WEFT_BACKWARD_EULER, WEFT_SOLVER_CHOLMOD, 0.001},
                 {WEFT_BACKWARD_EULER, WEFT_SOLVER_CG, 0.001},
                 {WEFT_SYMPLECTIC_EULER, WEFT_SOLVER_AUTO, 0.002},
                 {WEFT_RK4, WEFT_SOLVER_AUTO, 0.001}};
    const int32_t partners[] = {7, COUNT - 9, COUNT / 2, 60};
    const weft_force drag = {sizeof drag, "drag", 2, 2, partners, drag_toward_partner, NULL};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        weft_world *worlds[3];
        for (int32_t k = 0; k < 3; k++) {
            worlds[k] = rumpled_sheet(1e-4);
            assert_ok(weft_world_add_force(worlds[k], &drag, &test_error));
            SET(worlds[k], integrator, cases[i].integrator);
            SET(worlds[k], solver, cases[i].solver);
            SET(worlds[k], dt, WEFT_AUTO);
            SET(worlds[k], newton, 4);
            SET(worlds[k], threads, 1 + k * k);
            advance(worlds[k], cases[i].time);
            assert_memory_equal(weft_world_velocities(worlds[k]), weft_world_velocities(worlds[0]),
                                sizeof(double[COUNT][3]));
        }
        for (int32_t k = 0; k < 3; k++) weft_world_destroy(worlds[k]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_gives_the_plain_twins_forces),
        cmocka_unit_test(paths_and_numbering_do_not_change_implicit_steps),
        cmocka_unit_test(threads_give_identical_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
