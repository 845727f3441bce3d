/* Dents, tangles and the contacts of loose particles are state. A clone, and a new world that is
 * given a checkpoint's bytes, go on as the original does, bit for bit. */
#include "io/contact_runs.h"
#include "support/crossings.h"

/* The ball presses the sheet on the floor, goes 5 mm further, and leaves. */
static void dents_are_kept(void **state) {
    write_ball("ball.obj", 0.05);
    weft_world *world = load_under(
        state,
        "cloth: [{grid: {count: [8, 8], size: [0.2, 0.2], origin: [-0.1, 0.005, -0.1]},\n"
        "  fabric: cotton}]\n"
        "colliders: [{plane: {}}, {mesh: {file: ball.obj, translate: [0, 0.06, 0]}, motion:\n"
        "  {keys: [{time: 0}, {time: 0.2, translate: [0, -0.015, 0]}, {time: 0.4}]}}]\n");
    assert_ok(weft_world_advance(world, 0.2, &test_error));
    assert_true(count_world_crossings(world) > 0); /* of its true surface */
    assert_copies_go_on_alike(state, world, 0.2);
    weft_world_destroy(world);
}

static void tangles_are_kept(void **state) {
    weft_world *world = load_under(
        state, "cloth:\n"
               "- {grid: {count: [6, 6], size: [0.3, 0.3]}, fabric: cotton, pins: [{edge: u0}]}\n"
               "- {grid: {count: [6, 6], size: [0.3, 0.3], origin: [0.16, -0.14, 0.01],\n"
               "  u: [0, 1, 0]}, fabric: cotton, pins: [{edge: u1}]}\n");
    assert_ok(weft_world_advance(world, 0.1, &test_error));
    assert_contains(file_warnings, "cloth 0 crosses cloth 1");
    assert_true(count_world_crossings(world) > 0);
    assert_copies_go_on_alike(state, world, 0.2);
    weft_world_destroy(world);
}

/* Friction holds a grain on each of a cloth, a mesh and a plane, under a slanting gravity. */
static void the_contacts_of_grains_are_kept(void **state) {
    write_box("box.obj", 0.1, 0.1, 0.1);
    weft_world *world = load_under(
        state, "gravity: [1, -9.8, 0]\n"
               "particles: [{position: [0.31, 0.102, 0.12], mass: 0.001},\n"
               "  {position: [0.01, 0.054, 0.02], mass: 0.001}, {position: [-1, 0.006, 0]}]\n"
               "cloth: [{grid: {count: [4, 4], size: [0.2, 0.2], origin: [0.2, 0.1, 0]},\n"
               "  fabric: cotton, pins: [{corners: [0, 1, 2, 3]}]}]\n"
               "colliders: [{plane: {}}, {mesh: box.obj}]\n");
    stay_clear_until(world, 0.3);
    assert_true(weft_world_contact_points(world, NULL, 0) >= 3);
    assert_copies_go_on_alike(state, world, 0.2);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH(dents_are_kept),
        UNDER_BOTH(tangles_are_kept),
        UNDER_BOTH(the_contacts_of_grains_are_kept),
    };
    return run_in_scratch(tests);
}
