/* Cloth and particles that land on things, thin and sharp ones too, and come to rest there. */
#include "io/contact_runs.h"

#include <math.h>
#include <stdio.h>

/* Half of its metre hangs on each side, less what goes round the rail. */
static void cotton_hangs_on_a_rail(void **state) {
    weft_world *world = load_under(
        state,
        "cloth: [{grid: {count: [32, %d], size: [1, 0.5], origin: [-0.5, 0.05, -0.25]},\n"
        "  fabric: cotton}]\n"
        "colliders: [{capsule: {from: [0, 0, -0.6], to: [0, 0, 0.6], radius: 0.01}, friction: "
        "0.5}]\n",
        wants_full_scenes() ? 16 : 6);
    stay_clear_until(world, 1.5);
    assert_near(heights_of(world).low, -0.48, 0.02);
    weft_world_destroy(world);
}

/* Its edges are three times as long as the pole is thick. */
static void denim_hangs_round_a_thin_pole(void **state) {
    static const char *const POLES[] = {
        "mesh: pole.obj", "capsule: {from: [0, 0, -0.3], to: [0, 0, 0.3], radius: 0.004}"};
    write_pole("pole.obj", 0.004, 0.6);
    for (size_t i = 0; i < COUNT_OF(POLES); i++) {
        weft_world *world = load_under(
            state,
            "cloth: [{grid: {count: [24, 7], size: [0.6, 0.15], origin: [-0.285, 0.1, -0.105],\n"
            "  u: [1, 0, 0.1], v: [-0.1, 0, 1]}, fabric: denim}]\n"
            "colliders: [{%s, friction: 0.5}]\n",
            POLES[i]);
        stay_clear_until(world, 1);
        assert_between(heights_of(world).high, 0, 0.025);
        assert_near(heights_of(world).low, -0.29, 0.03);
        weft_world_destroy(world);
    }
}

static void a_box_does_not_show_through_its_cloth(void **state) {
    weft_world *world = load_under(
        state, "cloth: [{grid: {count: [20, 20], origin: [-0.5, 0.4, -0.5]}, fabric: cotton}]\n"
               "colliders: [{box: {size: [0.4, 0.4, 0.4]}, friction: 0.5}]\n");
    stay_clear_until(world, wants_full_scenes() ? 1.5 : 0.7);
    assert_between(heights_of(world).high, 0.2, 0.23);
    assert_between(heights_of(world).low, -0.25, -0.1);
    weft_world_destroy(world);
}

static void sheets_at_50_metres_a_second_stay_outside_planes(void **state) {
    static const char *const PLANES[] = {
        "{plane: {}}", "{plane: {normal: [1, 0.2, 0]}}, {plane: {normal: [-1, 0.2, 0]}}"};
    static const char SHEET[] =
        "fabric: cotton, velocity: [0, -50, 0], grid: {count: [6, 6], size: [0.2, 0.2]";
    for (size_t i = 0; i < COUNT_OF(PLANES); i++) {
        weft_world *world = load_under(state,
                                       "cloth:\n- {%s, origin: [-0.1, 0.6, 0], v: [0, 0.3, 1]}}\n"
                                       "- {%s, origin: [-0.09, 0.7, 0], u: [1, 0.2, 0.1]}}\n"
                                       "colliders: [%s]\n",
                                       SHEET, SHEET, PLANES[i]);
        const double energy = total_energy(world);
        stay_clear_until(world, 0.1);
        assert_between(total_energy(world), 0, energy);
        weft_world_destroy(world);
    }
}

/* A closed slab, half a metre square, whose walls are 0.2 mm apart. */
static void write_slab(const char *path, int32_t side) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    const int32_t wall = side * side;
    for (int32_t k = 0; k < 2; k++)
        for (int32_t j = 0; j < side; j++)
            for (int32_t i = 0; i < side; i++)
                fprintf(file, "v %.9g %g %.9g\n", 0.5 * i / (side - 1) - 0.25, 0.25 - 2e-4 * k,
                        0.5 * j / (side - 1) - 0.25);
    for (int32_t j = 0; j + 1 < side; j++)
        for (int32_t i = 0; i + 1 < side; i++) {
            const int32_t a = 1 + j * side + i;
            const int32_t cell[] = {a, a + side, a + side + 1, a + 1, a};
            const int32_t *q = (i + j) % 2 == 0 ? cell + 1 : cell; /* the diagonals alternate */
            fprintf(file, "f %d %d %d\nf %d %d %d\n", q[0], q[1], q[2], q[0], q[2], q[3]);
            fprintf(file, "f %d %d %d\nf %d %d %d\n", q[0] + wall, q[2] + wall, q[1] + wall,
                    q[0] + wall, q[3] + wall, q[2] + wall);
        }
    const int32_t strides[] = {1, side, -1, -side};
    int32_t a = 1;
    for (size_t k = 0; k < COUNT_OF(strides); k++)
        for (int32_t i = 1; i < side; i++, a += strides[k])
            fprintf(file, "f %d %d %d %d\n", a, a + strides[k], a + strides[k] + wall, a + wall);
    assert_int_equal(fclose(file), 0);
}

static void fall_without_gain(weft_world *world, double time) {
    const double first = total_energy(world);
    while (weft_world_time(world) < time) {
        advance_clear(world);
        assert_between(total_energy(world), 0, 1.001 * first);
    }
}

/* Returns the energy at which it settles. */
static double settle_without_gain(weft_world *world, double time) {
    const double first = total_energy(world);
    fall_without_gain(world, time);
    assert_between(measure(world).kinetic_energy, 0, 1e-3 * first);
    const double last = total_energy(world);
    weft_world_destroy(world);
    return last;
}

#define BALL_BELOW "colliders: [{sphere: {center: [0, 0.1, 0], radius: 0.1}, friction: 0.6}]\n"

static void walls_within_the_thickness_do_not_fight(void **state) {
    write_slab("slab.obj", 14);
    weft_world *world = load_under(state, "cloth: [{mesh: slab.obj}]\n" BALL_BELOW);
    if (SHORT_FORM) {
        fall_without_gain(world, 0.3);
        assert_true(weft_world_contact_points(world, NULL, 0) > 0);
        weft_world_destroy(world);
        return;
    }
    assert_near(settle_without_gain(world, 3), 0.069, 0.003);
}

/* Its edges are 25 mm long. */
static void cloth_nearly_as_thick_as_its_edges_does_not_fight(void **state) {
    static const char FELT[] =
        "cloth: [{grid: {count: [11, 11], size: [0.25, 0.25], origin: [-0.125, 0.25, -0.125]},\n"
        "  fabric: {thickness: 0.022}}]\n";
    weft_world *world = load_under(state, "gravity: [0, 0, 0]\n%s", FELT);
    stay_clear_until(world, 0.1);
    assert_between(top_speed(world), 0, 1e-9);
    weft_world_destroy(world);
    settle_without_gain(load_under(state, "%s" BALL_BELOW, FELT), 1);
}

static void assert_threads_keep_their_lengths(weft_world *world, double top) {
    while (weft_world_time(world) < (wants_full_scenes() ? 2 : 1)) {
        advance_clear(world);
        assert_between(measure(world).max_strain, 0, 0.01);
    }
    assert_between(heights_of(world).high, 0, top);
    assert_string_equal(file_warnings, "");
    weft_world_destroy(world);
}

static void inextensible_cloth_drapes_over_a_ball(void **state) {
    write_ball("ball.obj", 0.1);
    weft_world *world = load_under(
        state, "cloth: [{grid: {count: [14, 14], size: [0.5, 0.5], origin: [-0.24, 0.25, -0.26]},\n"
               "  inextensible: true, self_collision: true}]\n"
               "colliders: [{plane: {}}, {mesh: {file: ball.obj, translate: [0, 0.1, 0]}}]\n");
    assert_threads_keep_their_lengths(world, 0.22);
}

static void inextensible_cloth_falls_in_a_heap(void **state) {
    weft_world *world = load_under(
        state, "cloth: [{grid: {count: [12, 12], size: [0.4, 0.4], origin: [0, 0.02, 0],\n"
               "  u: [1, 0.1, 0], v: [0, 1, 0.05]}, inextensible: true, self_collision: true,\n"
               "  springs: {shear: 1, bend: 0.05, damping: 0.001}}]\n"
               "colliders: [{plane: {}}]\n");
    assert_threads_keep_their_lengths(world, 0.1);
}

static void land_and_rest(void **state, const char *simulation) {
    static const struct {
        const char *shape;
        double margin;
    } FLOORS[] = {{"mesh: floor.obj", 0.002}, {"plane: {}", 0.005}};
    write_floor("floor.obj");
    for (size_t i = 0; i < COUNT_OF(FLOORS); i++) {
        weft_world *world = load_under(
            state,
            "simulation: {%s}\ncolliders: [{%s}]\n"
            "cloth: [{grid: {count: [3, 3], size: [0.2, 0.2], origin: [0.01, 0.02, 0.1]},\n"
            "  fabric: cotton}]\n",
            simulation, FLOORS[i].shape);
        stay_clear_until(world, 0.5);
        assert_near(heights_of(world).mean, FLOORS[i].margin, 3e-4);
        assert_between(top_speed(world), 0, 1e-3);
        weft_world_destroy(world);
    }
}

static void cloth_lands_and_rests(void **state) {
    land_and_rest(state, "");
}

static void cloth_lands_and_rests_under_step_doubling(void **state) {
    land_and_rest(state, "adaptive: true");
}

#define GRAIN "particles: [{position: [0.21, 0.1, 0.2], mass: 0.001}]\n"

static void a_grain_rests_on_cloth(void **state) {
    weft_world *world =
        load_under(state, GRAIN "cloth: [{grid: {count: [12, 12], size: [0.4, 0.4]},\n"
                                "  fabric: cotton, pins: [{corners: [0, 1, 2, 3]}]}]\n");
    stay_clear_until(world, 1);
    assert_between(weft_world_positions(world)[1] - heights_of(world).low, 0, 0.003);
    weft_world_destroy(world);
}

static void a_grain_rests_on_a_mesh(void **state) {
    write_floor("floor.obj");
    weft_world *world = load_under(state, GRAIN "colliders: [{mesh: floor.obj}]\n");
    stay_clear_until(world, 0.5);
    assert_between(weft_world_positions(world)[1], 0.002, 0.003);
    assert_between(top_speed(world), 0, 1e-3);
    weft_world_destroy(world);
}

/* Without its air it would lie flat under the sheet. */
static void an_inflated_ball_bears_a_sheet(void **state) {
    write_ball("ball.obj", 0.1);
    write_floor("floor.obj");
    weft_world *world = load_under(
        state,
        "cloth:\n"
        "- {mesh: {file: ball.obj, rotate: [90, 0, 0], translate: [0, 0.11, 0]}, pressure: 60}\n"
        "- {grid: {count: [8, 8], size: [0.3, 0.3], origin: [-0.15, 0.23, -0.15]},\n"
        "  fabric: denim}\n"
        "colliders: [{mesh: floor.obj}]\n");
    stay_clear_until(world, 0.7);
    const double top = heights_of(world).high;
    assert_between(heights_of(world).low, 0, 0.003);
    assert_near(top, 0.2, 0.015);
    assert_near(spread_of(world, weft_world_positions(world), 1, 1).high, top, 0.01);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_OR("backward-euler", cotton_hangs_on_a_rail),
        UNDER_BOTH_OR("backward-euler", denim_hangs_round_a_thin_pole),
        UNDER_BOTH_OR("bdf2", a_box_does_not_show_through_its_cloth),
        UNDER_BOTH(sheets_at_50_metres_a_second_stay_outside_planes),
        UNDER_BOTH_OR("bdf2", walls_within_the_thickness_do_not_fight),
        UNDER_BOTH_OR("backward-euler", cloth_nearly_as_thick_as_its_edges_does_not_fight),
        UNDER_BOTH(inextensible_cloth_drapes_over_a_ball),
        UNDER_BOTH_OR("bdf2", inextensible_cloth_falls_in_a_heap),
        UNDER_BOTH(cloth_lands_and_rests),
        UNDER("ode15s", cloth_lands_and_rests),
        UNDER("backward-euler", cloth_lands_and_rests_under_step_doubling),
        UNDER_BOTH(a_grain_rests_on_cloth),
        UNDER_BOTH(a_grain_rests_on_a_mesh),
        UNDER_BOTH(an_inflated_ball_bears_a_sheet),
    };
    return run_in_scratch(tests);
}
