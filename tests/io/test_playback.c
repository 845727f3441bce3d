/* Loops, lead-ins and OBJ sequences, and cloth on a collider that a rig poses. */
#include "io/gltf_files.h"

#include <math.h>
#include <stdio.h>

#define SHEET \
    "cloth: [{grid: {count: [5, 5], size: [0.2, 0.2], origin: [0.2, 0.004, 0]}, fabric: cotton"

static void write_board(const char *path, double height) {
    char text[256];
    snprintf(text, sizeof text,
             "v -1 %g -1\nv -1 %g 1.1\nv 1 %g 1.1\nv 1 %g -1\n"
             "g left\nf 1 2 3\ng right\nf 1 3 4\n",
             height, height, height, height);
    write_text(path, text);
}

/* Boards at these heights, numbered from 7, at 25 a second. The mesh itself is at -0.1. */
static weft_world *load_boards(const double *heights, int32_t count, const char *keys) {
    write_board("board.obj", -0.1);
    for (int32_t i = 0; i < 8; i++) {
        char path[32];
        snprintf(path, sizeof path, "board%04d.obj", 7 + i);
        remove(path);
        if (i < count) write_board(path, heights[i]);
    }
    return load_body("file: board.obj, cache: {file: board%%04d.obj, fps: 25}, %s", keys);
}

static double height_at(const weft_world *world, double frame) {
    return body_at(world, frame / 25)[1];
}

static void a_cache_loops_with_or_without_its_last_frame(void **state) {
    (void)state;
    for (int32_t count = 4; count <= 5; count++) {
        weft_world *world = load_boards((const double[]){0, 0.1, 0.2, 0.1, 0}, count, "loop: true");
        assert_near(height_at(world, 3.5), 0.05, 1e-7);
        assert_near(height_at(world, 41.5), 0.15, 1e-7);
        assert_near(height_at(world, 43.75), 0.025, 1e-7);
        assert_string_equal(file_warnings, "");
        weft_world_destroy(world);
    }
}

static void a_cache_that_does_not_close_goes_back_with_a_warning(void **state) {
    (void)state;
    weft_world *world = load_boards((const double[]){0, 0.1, 0.2, 0.3}, 4, "loop: true");
    assert_contains(file_warnings, "does not close: it ends 0.3 m from where it starts");
    assert_near(height_at(world, 4), 0.2, 1e-7);
    assert_near(height_at(world, 7), 0.1, 1e-7);
    assert_ok(weft_world_set_value(world, "colliders.0.mesh.loop", &(double){0}, 1, &test_error));
    assert_near(height_at(world, 7), 0.3, 1e-7);
    weft_world_destroy(world);
}

static void a_cache_leads_in_from_its_mesh(void **state) {
    (void)state;
    weft_world *world =
        load_boards((const double[]){0.1, 0.2}, 2, "lead_in: 0.4, ignore: [left], scale: 2");
    assert_int_equal(body_surface(world).triangle_count, 1);
    assert_near(height_at(world, -11), -0.2, 1e-7);
    assert_near(height_at(world, -5), 0, 1e-7);
    assert_near(height_at(world, 0), 0.2, 1e-7);
    assert_ok(weft_world_set_value(world, "simulation.preroll", &(double){0.3}, 1, &test_error));
    assert_near(weft_world_preroll_left(world), 0.4, 0);
    assert_ok(weft_world_advance(world, 0.1, &test_error));
    assert_ok(
        weft_world_set_value(world, "colliders.0.mesh.lead_in", &(double){3}, 1, &test_error));
    assert_near(weft_world_preroll_left(world), 0, 0);
    assert_near(weft_world_time(world), 0.1, 0);
    weft_world_destroy(world);
}

static void a_sequence_must_be_whole_and_of_one_mesh(void **state) {
    (void)state;
    write_board("board.obj", 0);
    write_board("gap1.obj", 0);
    write_board("gap3.obj", 0);
    write_text("odd0.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
#define BOARD(keys) "colliders: [{mesh: {file: board.obj, " keys "}}]"
    const refusal cases[] = {
        {BOARD("cache: gap%d.obj"), "a.yaml:1:", "frame 2 is missing"},
        {BOARD("cache: odd%d.obj"), "a.yaml:1:", "odd0.obj has 3 vertices, and board.obj has 4"},
        {BOARD("animation: 0"), "a.yaml:1:", "a clip of a .glb"},
        {BOARD("ignore: [lift]"), "a.yaml:1:", "'left'"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

/* A board that stands at -0.1, waits at 0 for 2 s, and then rises by `rise` within a second. */
static void write_lift(float rise) {
    ADD_FLOATS("VEC3", -1, 0, -1, -1, 0, 1.1F, 1, 0, 1.1F, 1, 0, -1);
    ADD_FLOATS("SCALAR", 0, 2, 3);
    ADD_FLOATS("VEC3", 0, 0, 0, 0, 0, 0, 0, rise, 0);
    write_gltf(
        "lift.glb",
        "'meshes':[{'primitives':[{'mode':6,'attributes':{'POSITION':0}}]}],"
        "'nodes':[{'mesh':0,'translation':[0,-0.1,0]}],'animations':[{'channels':[{'sampler':0,"
        "'target':{'node':0,'path':'translation'}}],'samplers':[{'input':1,'output':2}]}]");
}

static void a_clip_that_does_not_close_goes_back_at_its_top_speed(void **state) {
    (void)state;
    write_lift(0.5F);
    weft_world *world = load_body("file: lift.glb, animation: 0, loop: true");
    assert_contains(file_warnings, "ends 0.5 m from where it starts, and takes a further 1 s");
    assert_near(body_at(world, 3.5)[1], 0.25, 1e-9);
    assert_near(body_at(world, 6.5)[1], 0.25, 1e-9);
    weft_world_destroy(world);
}

static void a_lead_in_lifts_cloth_and_a_clip_wakes_it(void **state) {
    write_lift(0.2F);
    weft_world *world =
        load_under(state, "simulation: {preroll: 1.5}\n" SHEET "}]\n"
                          "colliders: [{mesh: {file: lift.glb, animation: 0, lead_in: 0.5}}]");
    assert_ok(weft_world_preroll(world, 1, &test_error));
    assert_between(heights_of(world).mean, -0.1, -0.095);
    assert_ok(weft_world_advance(world, 2, &test_error));
    assert_between(heights_of(world).mean, 0, 0.005);
    weft_stats statistics = WEFT_STATS_INIT;
    weft_world_get_stats(world, &statistics);
    assert_true(statistics.sleeping_steps > 0);
    stay_clear_until(world, 2.5);
    assert_between(heights_of(world).mean, 0.1, 0.105);
    weft_world_destroy(world);
}

/* A chain of nodes, longer than a posing has slots, whose turns about y add up to 1 rad/s. Its
 * first node stands turned by 1 rad. */
static void add_turntable(weft_world *world, double lead_in) {
    enum { NODES = 300 };
    int32_t parents[NODES];
    weft_transform nodes[NODES];
    weft_channel channels[NODES];
    const double keys[] = {0, 0, 0, 1, 0, sin(1.0 / NODES), 0, cos(1.0 / NODES)}, times[] = {0, 2};
    for (int32_t i = 0; i < NODES; i++) {
        parents[i] = i - 1;
        nodes[i] = (weft_transform)WEFT_TRANSFORM_INIT;
        channels[i] =
            (weft_channel){WEFT_PROPERTY_ROTATION, WEFT_INTERPOLATION_LINEAR, i, 2, times, keys};
    }
    nodes[0].rotation[1] = tan(0.5);
    weft_mesh mesh = WEFT_MESH_INIT;
    mesh.vertex_count = 3;
    mesh.face_count = 1;
    mesh.positions = (const double[]){-2, 0, -2, 0, 0, 2, 2, 0, -2};
    mesh.corners = (const int32_t[]){0, 1, 2};
    weft_rig rig = {sizeof rig,
                    3,
                    NODES,
                    1,
                    3,
                    .channel_count = NODES,
                    .parents = parents,
                    .nodes = nodes,
                    .joint_nodes = (const int32_t[]){NODES},
                    .inverse_binds = (const double[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                    .influences = (const weft_influence[]){{0, 0, 1}, {1, 0, 2}, {2, 0, 3}},
                    .channels = channels};
    weft_collider collider = WEFT_COLLIDER_INIT;
    collider.shape = WEFT_SHAPE_MESH;
    collider.mesh = &mesh;
    collider.rig = &rig;
    collider.lead_in = lead_in;
    assert_fails(weft_world_add_collider(world, &collider, &test_error), WEFT_BAD_INPUT,
                 "no node 300");
    rig.joint_nodes = (const int32_t[]){NODES - 1};
    assert_ok(weft_world_add_collider(world, &collider, &test_error));
}

static void pins_ride_on_a_rig_of_arrays(void **state) {
    weft_world *world = load_under(state, SHEET "}]");
    add_turntable(world, 0.5);
    const weft_particle start = particle_of(world, 0);
    const double x = start.position[0], z = start.position[2];
    assert_ok(weft_world_attach_pins(world, (const int32_t[]){0}, 1, 0, &test_error));
    assert_ok(weft_world_advance(world, 0.25, &test_error));
    const double c = cos(0.25 - 1), s = sin(0.25 - 1);
    assert_point(weft_world_positions(world), 0, c * x + s * z, 0.004, c * z - s * x);
    assert_point(weft_world_velocities(world), 0, c * z - s * x, 0, -c * x - s * z);
    assert_fails(weft_world_move_collider(world, 0, body_at(world, 0), 3, &test_error),
                 WEFT_BAD_INPUT, "follows a rig");
    weft_world_destroy(world);
}

static void clones_and_checkpoints_go_on_from_within_a_lead_in(void **state) {
    static const char scene[] =
        "simulation: {preroll: 0.5}\n" SHEET ", pins: [{particles: [0], attach: 0}]}]\n"
        "colliders: [{mesh: {file: lift.glb, animation: 0, lead_in: 0.4}}]";
    write_lift(0.2F);
    weft_world *worlds[3] = {load_under(state, scene), load_under(state, scene)};
    weft_checkpoint *checkpoint = NULL;
    assert_ok(weft_world_preroll(worlds[0], 0.25, &test_error));
    assert_ok(weft_world_save(worlds[0], NULL, &checkpoint, &test_error));
    assert_ok(weft_world_restore(worlds[1], checkpoint, &test_error));
    assert_ok(weft_world_clone(worlds[0], &worlds[2], &test_error));
    for (int32_t i = 0; i < 3; i++) {
        assert_ok(weft_world_advance(worlds[i], 0.1, &test_error));
        assert_memory_equal(weft_world_positions(worlds[i]), weft_world_positions(worlds[0]),
                            sizeof(double[25][3]));
    }
    assert_near(weft_world_positions(worlds[0])[1], 0.104, 1e-9);
    for (int32_t i = 0; i < 3; i++) weft_world_destroy(worlds[i]);
    write_lift(0.3F);
    weft_world *other = load_under(state, scene);
    assert_fails(weft_world_restore(other, checkpoint, &test_error), WEFT_BAD_INPUT,
                 "the colliders");
    weft_world_destroy(other);
    weft_checkpoint_destroy(checkpoint);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cache_loops_with_or_without_its_last_frame),
        cmocka_unit_test(a_cache_that_does_not_close_goes_back_with_a_warning),
        cmocka_unit_test(a_cache_leads_in_from_its_mesh),
        cmocka_unit_test(a_sequence_must_be_whole_and_of_one_mesh),
        cmocka_unit_test(a_clip_that_does_not_close_goes_back_at_its_top_speed),
        UNDER_BOTH(a_lead_in_lifts_cloth_and_a_clip_wakes_it),
        cmocka_unit_test(pins_ride_on_a_rig_of_arrays),
        UNDER_BOTH(clones_and_checkpoints_go_on_from_within_a_lead_in),
    };
    return run_in_scratch(tests);
}
