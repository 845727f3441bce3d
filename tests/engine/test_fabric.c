/* The fabric's membrane and bending, against beam theory, Hooke's law and conservation. */
#include "meshes.h"

#include <stdlib.h>

static const double G = 9.8, DEGREES = 180 / M_PI;

static weft_world *new_fabric_grid(int32_t columns, int32_t rows, double length, double width,
                                   const weft_fabric *fabric) {
    weft_world *world = new_world(3, G, 0);
    weft_grid grid = WEFT_GRID_INIT;
    grid.count[0] = columns;
    grid.count[1] = rows;
    grid.extent[0] = length;
    grid.extent[1] = width;
    const weft_material material = material_of(fabric, 1);
    assert_ok(weft_world_add_grid(world, &grid, &material, &test_error));
    return world;
}

static void pin_where(weft_world *world, int32_t axis, double up_to) {
    for (int32_t id = 0; id < weft_world_particle_count(world); id++)
        if (weft_world_positions(world)[3 * id + axis] < up_to + 1e-9)
            assert_ok(weft_world_set_fixed(world, &id, 1, true, &test_error));
}

static void set_gravity(weft_world *world, double x, double y, double z) {
    const weft_fields fields = {sizeof fields, {x, y, z}, .pairwise_exponent = 2};
    assert_ok(weft_world_set_fields(world, &fields, &test_error));
}

/* The strip of scenes/cantilever.yaml, with density g L^3 / bending = gamma. */
static weft_fabric strip_fabric(double gamma) {
    weft_fabric fabric = WEFT_FABRIC_INIT;
    fabric.stretch[0] = fabric.stretch[1] = 1000;
    fabric.poisson = 0;
    fabric.bending = fabric.density * G * 1e-3 / gamma;
    return fabric;
}

/* Clamps the first 2 cm, and destroys the world. */
static double drop_over_reach(weft_world *world, int32_t columns, int32_t rows) {
    pin_where(world, 0, 0.02);
    SET(world, dt, 0.1);
    advance(world, 6); /* as long as the scene */
    const double *tip =
        weft_world_positions(world) + 3 * (ptrdiff_t)(rows / 2 * columns + columns - 1);
    const double ratio = -tip[1] / (tip[0] - 0.02);
    weft_world_destroy(world);
    return ratio;
}

static double grid_drop(int32_t columns, int32_t rows, double gamma) {
    const weft_fabric fabric = strip_fabric(gamma);
    return drop_over_reach(new_fabric_grid(columns, rows, 0.12, 0.02, &fabric), columns, rows);
}

static void a_cantilever_follows_the_elastica(void **state) {
    (void)state;
    static const double table[][2] = {{0.1, 0.0125}, {1, 0.1246}, {3, 0.3646},
                                      {8, 0.8843},   {30, 2.547}, {100, 5.888}};
    for (size_t i = 0; i < 6; i += SHORT_FORM ? 5 : 1) {
        const double ratio = grid_drop(61, 11, table[i][0]) / table[i][1];
        print_message("%g: %.4f of the table\n", table[i][0], ratio);
        assert_near(ratio, 1, 0.05);
    }
    assert_near(DEGREES * atan(grid_drop(61, 11, 8)), 41.5, 0.2);
    if (!SHORT_FORM) assert_near(DEGREES * atan(grid_drop(121, 21, 8)), 41.5, 0.2);
}

static double corner_angle(const double *x, int32_t at, int32_t a, int32_t b) {
    return fabs(remainder(atan2(x[3 * a + 2] - x[3 * at + 2], x[3 * a] - x[3 * at]) -
                              atan2(x[3 * b + 2] - x[3 * at + 2], x[3 * b] - x[3 * at]),
                          2 * M_PI));
}

/* Vertices move by up to 0.3 of a cell, but not off the outline or the clamp, and each cell takes
 * its Delaunay diagonal. Every third triangle is wound the wrong way. */
static double irregular_dip(uint64_t seed) {
    enum { COLUMNS = 61, ROWS = 11, CLAMP = 10, CORNERS = 6 * (COLUMNS - 1) * (ROWS - 1) };
    static double x[3 * COLUMNS * ROWS];
    static int32_t corners[CORNERS];
    for (int32_t p = 0; p < COLUMNS * ROWS; p++) {
        const int32_t i = p % COLUMNS, j = p / COLUMNS;
        x[3 * p] = 0.002 * (i + (i % (COLUMNS - 1) && i != CLAMP ? 0.3 * noise(&seed) : 0));
        x[3 * p + 2] = 0.002 * (j + (j % (ROWS - 1) ? 0.3 * noise(&seed) : 0));
    }
    for (int32_t c = 0; c < CORNERS; c++) {
        const int32_t cell = c / 6, first = cell + cell / (COLUMNS - 1);
        const int32_t quad[] = {first, first + 1, first + COLUMNS + 1, first + COLUMNS};
        const bool turned = corner_angle(x, quad[1], quad[0], quad[2]) +
                                corner_angle(x, quad[3], quad[0], quad[2]) >
                            M_PI;
        corners[c] = quad[(turned + c % 6 / 3 * 2 + (c / 3 % 3 ? c % 3 : 2 - c % 3)) % 4];
    }
    const weft_fabric fabric = strip_fabric(8);
    const weft_material material = material_of(&fabric, 1);
    const weft_mesh mesh = mesh_of(x, COLUMNS * ROWS, corners, NULL, CORNERS / 3);
    weft_world *world = new_world(3, G, 0);
    assert_ok(weft_world_add_mesh(world, &mesh, &material, &test_error));
    return DEGREES * atan(drop_over_reach(world, COLUMNS, ROWS));
}

static void the_triangulation_hardly_matters(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= (SHORT_FORM ? 1 : 3); seed++) {
        const double dip = irregular_dip(seed);
        print_message("%.2f degrees\n", dip);
        assert_near(dip, 41.5, 2);
    }
}

typedef struct strains {
    double along, across;
} strains;

/* In the middle of a weightless strip of 40 by 4 cm, under `load` N/m along the warp or the weft.
 */
static strains pull_strip(weft_fabric fabric, bool weft, double load) {
    enum { LONG = 41, SHORT = 5 };
    const int32_t step = weft ? SHORT : 1, side = weft ? 1 : LONG;
    fabric.density = 1e-6;
    weft_world *world = weft ? new_fabric_grid(SHORT, LONG, 0.04, 0.4, &fabric)
                             : new_fabric_grid(LONG, SHORT, 0.4, 0.04, &fabric);
    pin_where(world, weft ? 2 : 0, 0);
    set_gravity(world, weft ? 0 : G, 0, weft ? G : 0);
    for (int32_t k = 0; k < SHORT; k++) {
        weft_particle weight = WEFT_PARTICLE_INIT;
        assert_ok(
            weft_world_get_particle(world, (LONG - 1) * step + k * side, &weight, &test_error));
        weight.mass = load * (k % (SHORT - 1) ? 0.01 : 0.005) / G;
        assert_ok(weft_world_set_particle(world, &weight, &test_error));
    }
    SET(world, dt, 0.5);
    SET(world, tolerance, 1e-6);
    advance(world, 6);
    const strains found = {
        distance_between(world, 10 * step + 2 * side, 30 * step + 2 * side) / 0.2 - 1,
        distance_between(world, 20 * step, 20 * step + 4 * side) / 0.04 - 1};
    weft_world_destroy(world);
    return found;
}

static void a_strip_stretches_as_its_fabric_says(void **state) {
    (void)state;
    for (int32_t i = 0; weft_fabric_name(i / 2); i++) {
        weft_fabric fabric = WEFT_FABRIC_INIT;
        assert_ok(weft_find_fabric(weft_fabric_name(i / 2), &fabric, &test_error));
        const double own = fabric.stretch[i % 2], other = fabric.stretch[1 - i % 2];
        const double strain = fmin(0.0099, 0.9 * fabric.strain_limit);
        const strains found = pull_strip(fabric, i % 2, strain * own);
        assert_near(found.along / strain, 1, 0.005);
        assert_near(-found.across / strain, fabric.poisson * sqrt(own / other), 0.02);
        const strains strained = pull_strip(fabric, i % 2, 5 * fabric.strain_limit * own);
        assert_between(strained.along / fabric.strain_limit, 1, 1.25);
    }
}

/* Puts each particle where `map` takes its place at rest, and returns the potential energy. */
static double energy_when(weft_world *world, void (*map)(const double *rest, double *x)) {
    const weft_cloth cloth = cloth_of(world, 0);
    double *x = calloc(cloth.particle_count, 3 * sizeof *x);
    for (ptrdiff_t i = 0; i < cloth.particle_count; i++)
        map(cloth.rest_positions + 3 * i, x + 3 * i);
    set_gravity(world, 0, 0, 0);
    assert_ok(weft_world_set_state(world, x, NULL, &test_error));
    free(x);
    return measures_of(world).potential_energy;
}

static void shear_and_turn(const double *rest, double *x) {
    x[1] = rest[0] + 1e-4 * rest[2] + 3;
    x[0] = -rest[2];
}

/* Keeps the length of each of a grid's 20 cells along x, on a circle of 0.1 m. */
static void roll_up(const double *rest, double *x) {
    const double angle = rest[0] / 0.01 * 2 * asin(0.01 / 2 / 0.1);
    x[0] = 0.1 * sin(angle);
    x[1] = 0.1 * cos(angle);
    x[2] = rest[2];
}

static void energies_have_their_closed_forms(void **state) {
    (void)state;
    weft_fabric denim = WEFT_FABRIC_INIT;
    assert_ok(weft_find_fabric("denim", &denim, &test_error));
    weft_world *world = new_fabric_grid(21, 11, 0.2, 0.1, &denim);
    assert_near(energy_when(world, shear_and_turn) / (0.02 * 27 * 1e-8 / 2), 1, 1e-3);
    /* The half cell at each free end is flat. */
    assert_near(energy_when(world, roll_up) / (0.019 * 2e-5 / (2 * 0.1 * 0.1)), 1, 0.005);
    weft_world_destroy(world);
}

static void settle_square(int32_t side, double *lowest, double *sag) {
    const weft_fabric cotton = WEFT_FABRIC_INIT;
    weft_world *world = new_fabric_grid(side, side, 1, 1, &cotton);
    assert_ok(weft_world_set_fixed(world, (const int32_t[]){0, side - 1}, 2, true, &test_error));
    SET(world, dt, 0.25);
    advance(world, 8);
    *lowest = *sag = 0;
    for (int32_t p = 0; p < side * side; p++) {
        *lowest = fmax(*lowest, -weft_world_positions(world)[3 * p + 1]);
        if (p < side) *sag = *lowest;
    }
    weft_world_destroy(world);
}

static void a_square_hangs_alike_at_any_resolution(void **state) {
    (void)state;
    double least = INFINITY, most = 0;
    for (int32_t side = 32; side <= (getenv("WEFT_FULL_SCENES") ? 128 : 32); side *= 2) {
        double lowest = 0, sag = 0;
        settle_square(side, &lowest, &sag);
        print_message("%d: lowest %.4f m, sag %.4f m\n", side, lowest, sag);
        assert_near(lowest, 1.011, 0.002);
        assert_between(sag, 0.04, 0.1);
        least = fmin(least, lowest);
        most = fmax(most, lowest);
    }
    assert_between(most - least, 0, 0.002);
}

static weft_world *new_ball(const weft_fabric *fabric, bool flat) {
    weft_world *world = new_world(3, 0, 0);
    weft_mesh ball = ball_mesh();
    ball.scale = 0.1;
    weft_material material = material_of(fabric, 1);
    material.flat_rest_angle = flat;
    assert_ok(weft_world_add_mesh(world, &ball, &material, &test_error));
    return world;
}

static void rigid_motion_meets_no_force(void **state) {
    (void)state;
    static double v[3 * BALL_VERTICES], a[3 * BALL_VERTICES], none[3 * BALL_VERTICES];
    const weft_fabric cotton = WEFT_FABRIC_INIT;
    weft_world *world = new_ball(&cotton, false);
    const double *x = weft_world_positions(world);
    for (int32_t i = 0; i < 3 * BALL_VERTICES; i++) /* about (1, 1, 1), and drifting */
        v[i] = 5 * (x[i - i % 3 + (i + 2) % 3] - x[i - i % 3 + (i + 1) % 3]) + i % 3;
    assert_ok(weft_world_set_state(world, NULL, v, &test_error));
    assert_ok(weft_world_accelerations(world, a, &test_error));
    assert_between(largest_difference(a, none, 3 * BALL_VERTICES), 0, 1e-6);
    weft_world_destroy(world);
}

/* A plate that is bent to a sphere has 4 pi D (1 + poisson), whatever the radius. */
static void a_flat_rest_angle_strains_a_ball(void **state) {
    (void)state;
    const weft_fabric cotton = WEFT_FABRIC_INIT;
    weft_world *world = new_ball(&cotton, true);
    assert_near(energy_of(world) / (4 * M_PI * cotton.bending * (1 + cotton.poisson)), 1, 0.1);
    weft_world_destroy(world);
}

/* The noise takes it into wrinkles, past its limit and into a crush. */
static void explicit_steps_conserve_energy_and_momentum(void **state) {
    (void)state;
    weft_fabric fabric = WEFT_FABRIC_INIT;
    fabric.damping = 0;
    fabric.stretch[1] = 600;
    fabric.bending = 1e-4;
    weft_world *world = new_fabric_grid(7, 6, 0.06, 0.05, &fabric);
    set_gravity(world, 0, 0, 0);
    disturb(world, 1, 8e-4, 1);
    SET(world, integrator, WEFT_VERLET);
    SET(world, dt, 2e-7);
    const weft_measures before = measures_of(world);
    advance(world, 1e-3);
    const weft_measures after = measures_of(world);
    assert_true(after.potential_energy < 0.8 * before.potential_energy);
    assert_near(energy_of(world) / (before.kinetic_energy + before.potential_energy), 1, 1e-4);
    assert_between(largest_difference(before.momentum, after.momentum, 3), 0, 1e-14);
    weft_world_destroy(world);
}

static weft_world *new_swing(int32_t side) {
    const weft_fabric cotton = WEFT_FABRIC_INIT;
    weft_world *world = new_fabric_grid(side, side, 1, 1, &cotton);
    pin_where(world, 0, 0);
    return world;
}

static void explicit_and_implicit_steps_agree(void **state) {
    (void)state;
    weft_world *implicit = new_swing(6), *explicit = new_swing(6);
    SET(implicit, integrator, WEFT_BDF2);
    SET(implicit, dt, 1e-3);
    SET(implicit, tolerance, 1e-5);
    SET(explicit, integrator, WEFT_SYMPLECTIC_EULER);
    SET(explicit, dt, WEFT_AUTO);
    advance(implicit, 0.3);
    advance(explicit, 0.3);
    assert_between(
        largest_difference(weft_world_positions(implicit), weft_world_positions(explicit), 108), 0,
        1e-3);
    weft_world_destroy(implicit);
    weft_world_destroy(explicit);
}

/* The corner that holds a pin is far past the limit. A converged swing peaks at 0.52%. */
static void the_linearised_step_stays_calm_at_a_pin(void **state) {
    (void)state;
    const weft_fabric cotton = WEFT_FABRIC_INIT;
    weft_world *world = new_fabric_grid(48, 48, 1, 1, &cotton);
    assert_ok(weft_world_set_fixed(world, (const int32_t[]){0, 47}, 2, true, &test_error));
    SET(world, newton, 1);
    for (int32_t frame = 10; frame <= (SHORT_FORM ? 20 : 90); frame += 10) {
        advance(world, frame / 60.0);
        assert_between(measures_of(world).mean_strain, 0, 0.006);
    }
    weft_world_destroy(world);
}

static void threads_paths_and_solvers_agree(void **state) {
    (void)state;
    enum { SIDE = 30, VARIANTS = 4 };
    weft_world *worlds[VARIANTS];
    for (int32_t i = 0; i < VARIANTS; i++) {
        worlds[i] = new_swing(SIDE);
        SET(worlds[i], threads, i == 1 ? 2 : 1);
        SET(worlds[i], vector_path, i == 2 ? WEFT_VECTOR_PLAIN : WEFT_VECTOR_BEST);
        SET(worlds[i], solver, i == 3 ? WEFT_SOLVER_CHOLMOD : WEFT_SOLVER_AUTO);
        SET(worlds[i], tolerance, 1e-6);
        advance(worlds[i], 0.05);
        assert_between(largest_difference(weft_world_positions(worlds[0]),
                                          weft_world_positions(worlds[i]), 3 * SIDE * SIDE),
                       0, i < 2 ? 0 : 1e-6);
    }
    for (int32_t i = 0; i < VARIANTS; i++) weft_world_destroy(worlds[i]);
}

static void the_jacobians_are_exact(void **state) {
    (void)state;
    for (int32_t i = 0; weft_fabric_name(i); i++) {
        weft_fabric fabric = WEFT_FABRIC_INIT;
        assert_ok(weft_find_fabric(weft_fabric_name(i), &fabric, &test_error));
        weft_world *world =
            i == 0 ? new_ball(&fabric, false) : new_fabric_grid(6, 5, 0.2, 0.1, &fabric);
        set_gravity(world, 0, 0, 0);
        pin_where(world, 0, 0.04);
        assert_int_equal(count_passed_checks(world, i), 3);
        weft_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cantilever_follows_the_elastica),
        cmocka_unit_test(the_triangulation_hardly_matters),
        cmocka_unit_test(a_strip_stretches_as_its_fabric_says),
        cmocka_unit_test(energies_have_their_closed_forms),
        cmocka_unit_test(a_square_hangs_alike_at_any_resolution),
        cmocka_unit_test(rigid_motion_meets_no_force),
        cmocka_unit_test(a_flat_rest_angle_strains_a_ball),
        cmocka_unit_test(explicit_steps_conserve_energy_and_momentum),
        cmocka_unit_test(explicit_and_implicit_steps_agree),
        cmocka_unit_test(the_linearised_step_stays_calm_at_a_pin),
        cmocka_unit_test(threads_paths_and_solvers_agree),
        cmocka_unit_test(the_jacobians_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
