/* Cloth between colliders, and cloth that slides: friction holds, and without it nothing does. */
#include "io/contact_runs.h"

#include <math.h>
#include <string.h>

/* The two balls end 2 cm through each other, stay for half a second, and part. */
static void pinch_between(void **state, const char *ball) {
    weft_world *world = load_under(
        state,
        "cloth: [{grid: {count: [20, 20], size: [0.4, 0.4], origin: [-0.2, 0.2, 0.001],\n"
        "  v: [0, -1, 0]}, fabric: cotton, pins: [{edge: v0}]}]\n"
        "colliders:\n"
        "- {%s: [0, 0, 0.09]}, motion: {keys: [{time: 0}, {time: 0.25, translate: [0, 0, -0.02]},\n"
        "  {time: 0.75, translate: [0, 0, -0.02]}, {time: 1.25, translate: [0, 0, 0.11]}]}}\n"
        "- {%s: [0, 0, -0.09]}, motion: {keys: [{time: 0}, {time: 0.25, translate: [0, 0, 0.02]},\n"
        "  {time: 0.75, translate: [0, 0, 0.02]}, {time: 1.25, translate: [0, 0, -0.11]}]}}\n",
        ball, ball);
    for (int32_t frame = 1; frame <= 60; frame++) {
        assert_ok(weft_world_advance(world, frame / 60.0, &test_error));
        assert_between(stretch_quantile(world, 1), 0, 0.25); /* as for the dancer's shirt */
    }
    assert_contains(file_warnings, "pinches cloth");
    file_warnings[0] = '\0';
    stay_clear_until(world, 2);
    assert_between(stretch_quantile(world, 1), 0, 0.005); /* its own weight's is 0.3% */
    weft_world_destroy(world);
}

static void a_sheet_survives_a_pinch_of_meshes(void **state) {
    write_ball("ball.obj", 0.08);
    pinch_between(state, "mesh: {file: ball.obj, translate");
}

static void a_sheet_survives_a_pinch_of_solids(void **state) {
    pinch_between(state, "sphere: {radius: 0.08, center");
}

/* Each wants its centre, and a closing brace. */
static const char *const PADS[] = {"mesh: {file: pad.obj, translate",
                                   "box: {size: [0.05, 0.04, 0.01], center"};

#define UPRIGHT_TOWEL                                                                \
    "cloth: [{grid: {count: [16, 16], size: [0.3, 0.3], origin: [-0.15, 0.01, 0],\n" \
    "  v: [0, -1, 0]}, fabric: cotton, friction: 0}]\n"

/* They close to a gap of 2 mm. */
static void flat_pads_leave_a_sheet_flat(void **state) {
    write_box("pad.obj", 0.05, 0.04, 0.01);
    for (size_t i = 0; i < COUNT_OF(PADS); i++) {
        weft_world *world =
            load_under(state,
                       "gravity: [0, 0, 0]\n" UPRIGHT_TOWEL "colliders:\n"
                       "- {%s: [0, 0, 0.01]}, friction: 0, margin: 0.002,\n"
                       "  motion: {keys: [{time: 0}, {time: 0.5, translate: [0, 0, -0.004]}]}}\n"
                       "- {%s: [0, 0, -0.01]}, friction: 0, margin: 0.002,\n"
                       "  motion: {keys: [{time: 0}, {time: 0.5, translate: [0, 0, 0.004]}]}}\n",
                       PADS[i], PADS[i]);
        stay_clear_until(world, 1);
        const spread depth = spread_of(world, weft_world_positions(world), 0, 2);
        assert_true(weft_world_contact_points(world, NULL, 0) > 0);
        assert_between(depth.high - depth.low, 0, 5e-4);
        assert_between(measure(world).max_strain, 0, 0.005);
        weft_world_destroy(world);
    }
}

static void frictionless_pads_hold_nothing_under_any_solver(void **state) {
    write_box("pad.obj", 0.05, 0.04, 0.01);
    for (size_t i = 0; i < COUNT_OF(PADS); i++)
        for (weft_solver solver = 0; weft_solver_name(solver); solver++) {
            weft_world *world = load_under(state,
                                           "simulation: {solver: %s}\n" UPRIGHT_TOWEL "colliders:\n"
                                           "- {%s: [0, 0, 0.006]}, friction: 0}\n"
                                           "- {%s: [0, 0, -0.006]}, friction: 0}\n",
                                           weft_solver_name(solver), PADS[i], PADS[i]);
            stay_clear_until(world, 0.25);
            assert_near(spread_of(world, weft_world_velocities(world), 0, 1).mean, -9.8 * 0.25,
                        0.01);
            weft_world_destroy(world);
        }
}

/* Two fingertips press on a towel, slide together and lift it by 15 cm. */
static weft_world *pick_up_towel(void **state, const char *finger) {
    weft_world *world = load_under(
        state,
        "cloth: [{grid: {count: [24, 24], size: [0.3, 0.3], origin: [-0.15, 0.002, -0.15]},\n"
        "  fabric: cotton}]\n"
        "colliders:\n"
        "- {plane: {}, friction: 0.3, margin: 0.002}\n"
        "- {%s: [-0.035, 0.04, 0]}, margin: 0.002, friction: 1.2, motion: {keys: [{time: 0},\n"
        "  {time: 0.2, translate: [0, -0.008, 0]}, {time: 0.9, translate: [0.0238, -0.008, 0]},\n"
        "  {time: 1.8, translate: [0.0238, 0.15, 0]}]}}\n"
        "- {%s: [0.035, 0.04, 0]}, margin: 0.002, friction: 1.2, motion: {keys: [{time: 0},\n"
        "  {time: 0.2, translate: [0, -0.008, 0]}, {time: 0.9, translate: [-0.0238, -0.008, 0]},\n"
        "  {time: 1.8, translate: [-0.0238, 0.15, 0]}]}}\n",
        finger, finger);
    stay_clear_until(world, 1.8);
    return world;
}

/* The fingers' tips are then at a height of 16 cm, and what is above that is in their grip. */
static void assert_towel_is_held(weft_world *world) {
    double before[24 * 24][3], after[24 * 24][3];
    const int32_t count = weft_world_particle_count(world);
    memcpy(before, weft_world_positions(world), count * sizeof *before);
    stay_clear_until(world, SHORT_FORM ? 1.9 : 4.8);
    memcpy(after, weft_world_positions(world), count * sizeof *after);
    int32_t gripped = 0;
    for (int32_t i = 0; i < count; i++) {
        if (before[i][1] < 0.16 || fabs(before[i][2]) > 0.015) continue;
        gripped++;
        assert_between(hypot(after[i][1] - before[i][1], after[i][2] - before[i][2]), 0, 1e-3);
    }
    assert_true(gripped > 0);
    assert_near(heights_of(world).mean, 0.08, 0.01);
    weft_world_destroy(world);
}

static void box_fingers_pick_up_a_towel_and_hold_it(void **state) {
    assert_towel_is_held(pick_up_towel(state, "box: {size: [0.02, 0.06, 0.03], center"));
}

static void mesh_fingers_pick_up_a_towel_and_hold_it(void **state) {
    write_box("finger.obj", 0.02, 0.06, 0.03);
    assert_towel_is_held(pick_up_towel(state, "mesh: {file: finger.obj, translate"));
}

static void a_cloth_that_is_whipped_away_leaves_a_card_behind(void **state) {
    weft_world *world = load_under(
        state,
        "cloth:\n"
        "- {grid: {count: [12, 8], size: [0.4, 0.3], origin: [0, 0.005, 0]}, fabric: cotton,\n"
        "  friction: 0, pins: [{edge: u1,\n"
        "    motion: {keys: [{time: 0.2}, {time: 1.2, translate: [4, 0, 0]}]}}]}\n"
        "- {grid: {count: [4, 4], size: [0.06, 0.06], origin: [0.1, 0.0062, 0.12]},\n"
        "  fabric: {base: paper, density: 2}, friction: 0}\n"
        "colliders: [{plane: {}, friction: 0}]\n");
    stay_clear_until(world, 0.4);
    const double *v = weft_world_velocities(world);
    assert_between(hypot(spread_of(world, v, 1, 0).mean, spread_of(world, v, 1, 2).mean), 0, 0.05);
    assert_between(spread_of(world, weft_world_positions(world), 1, 1).mean, 0.004, 0.005);
    weft_world_destroy(world);
}

static void frictionless_cards_stay_stacked(void **state) {
    static const char CARD[] =
        "fabric: paper, friction: 0, grid: {count: [5, 7], size: [0.06, 0.09]";
    weft_world *world = load_under(state,
                                   "cloth:\n- {%s, origin: [0, 0.005, 0]}}\n"
                                   "- {%s, origin: [0, 0.0054, 0]}}\n"
                                   "- {%s, origin: [0, 0.0058, 0]}}\n"
                                   "colliders: [{plane: {}, friction: 0}]\n",
                                   CARD, CARD, CARD);
    const double time = wants_full_scenes() ? 3 : 1;
    stay_clear_until(world, time);
    const double *x = weft_world_positions(world);
    for (int32_t card = 0; card < 3; card++) /* 5 mm apart in 3 s, at a steady acceleration */
        assert_between(hypot(spread_of(world, x, card, 0).mean - 0.03,
                             spread_of(world, x, card, 2).mean - 0.045),
                       0, 2.5e-3 * pow(time / 3, 2));
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH_OR("backward-euler", a_sheet_survives_a_pinch_of_meshes),
        UNDER_BOTH_OR("bdf2", a_sheet_survives_a_pinch_of_solids),
        UNDER_BOTH(flat_pads_leave_a_sheet_flat),
        UNDER_BOTH_OR("backward-euler", frictionless_pads_hold_nothing_under_any_solver),
        UNDER_BOTH_OR("backward-euler", box_fingers_pick_up_a_towel_and_hold_it),
        UNDER_BOTH_OR("bdf2", mesh_fingers_pick_up_a_towel_and_hold_it),
        UNDER_BOTH(a_cloth_that_is_whipped_away_leaves_a_card_behind),
        UNDER_BOTH(frictionless_cards_stay_stacked),
    };
    return run_in_scratch(tests);
}
