/* Colliders that the host moves from pose to pose. */
#include "io/contact_runs.h"

#include <math.h>
#include <string.h>

static const double FRAME = 1.0 / 60;

static bool is_implicit(void **state) {
    return strstr(*state, "backward") || strstr(*state, "bdf2");
}

static weft_world *load_tray(void **state, bool is_mesh, const char *motion) {
    write_box("tray.obj", 1, 0.1, 1);
    return load_under(
        state,
        "simulation: {dt: auto}\n"
        "cloth: [{grid: {count: [7, 7], size: [0.2, 0.2], origin: [-0.05, 0.005, -0.1],\n"
        "  u: [1, 0, 0], v: [0, 0, 1]}, %s}]\n"
        "colliders: [{%s: [0, -0.05, 0]}, friction: 0.8, motion: {%s}}]\n",
        is_implicit(state) ? "fabric: cotton"
                           : "springs: {density: 1, structural: 200, shear: 20, damping: 0.002}",
        is_mesh ? "mesh: {file: tray.obj, translate" : "box: {size: [1, 0.1, 1], center", motion);
}

/* Along x, and about y. */
static void send(weft_world *world, double way, double angle) {
    const double c = cos(angle), s = sin(angle);
    assert_ok(weft_world_move_collider_to(world, 0, (double[]){way, 0, 0},
                                          (double[]){c, 0, s, 0, 1, 0, -s, 0, c}, &test_error));
}

static double farthest_apart(const weft_world *a, const weft_world *b) {
    double most = 0;
    for (int32_t i = 0; i < 3 * weft_world_particle_count(a); i++)
        most = fmax(most, fabs(weft_world_positions(a)[i] - weft_world_positions(b)[i]));
    return most;
}

/* The tray stands for a second, in which the towel may fall asleep, and stops after another half.
 */
static void poses_carry_a_towel_as_a_motion_does(void **state) {
    for (int32_t kind = 0; kind < (is_implicit(state) ? 2 : 1); kind++) {
        weft_world *posed = load_tray(state, kind == 1, "");
        weft_world *keyed =
            load_tray(state, kind == 1,
                      "keys: [{time: 1}, {time: 1.5, translate: [0.1, 0, 0], rotate: [0, 30, 0]}]");
        for (int32_t frame = 1; frame <= 100; frame++) {
            const double share = fmin(fmax(frame - 60, 0) / 30, 1);
            send(posed, 0.1 * share, M_PI / 6 * share);
            assert_ok(weft_world_advance(posed, frame / 60.0, &test_error));
            assert_ok(weft_world_advance(keyed, frame / 60.0, &test_error));
            assert_between(farthest_apart(posed, keyed), 0, 1e-4);
        }
        assert_near(spread_of(posed, weft_world_positions(posed), 0, 0).mean,
                    0.1 + 0.05 * cos(M_PI / 6), 0.002);
        weft_world_destroy(posed);
        weft_world_destroy(keyed);
    }
}

static double mass_of(const weft_world *world) {
    double mass = 0;
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        weft_particle particle = WEFT_PARTICLE_INIT;
        assert_ok(weft_world_get_particle(world, i, &particle, &test_error));
        mass += particle.mass;
    }
    return mass;
}

/* The fingers close, rise by 10 cm, stay, and open. */
static void a_gripper_lifts_a_towel_and_drops_it(void **state) {
    weft_world *world = load_under(
        state, "gravity: [0, -9.81, 0]\n"
               "cloth: [{grid: {count: [12, 12], size: [0.2, 0.2], origin: [-0.1, 0.01, 0],\n"
               "  v: [0, -1, 0]}, fabric: cotton, pins: [{edge: v0}]}]\n"
               "colliders:\n"
               "- {box: {size: [0.06, 0.05, 0.01], center: [0, -0.02, 0.015]}, friction: 1, "
               "margin: 0.002}\n"
               "- {box: {size: [0.06, 0.05, 0.01], center: [0, -0.02, -0.015]}, friction: 1, "
               "margin: 0.002}\n");
    const int32_t top_row[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
    const double weight = mass_of(world) * 9.81;
    for (int32_t frame = 1; frame <= 110; frame++) {
        const double closed = frame > 90 ? 0 : 0.0087 * fmin(frame / 20.0, 1);
        const double risen = 0.1 * fmin(fmax(frame - 25, 0) / 30, 1);
        double forces[2][3];
        if (frame == 25) assert_ok(weft_world_set_fixed(world, top_row, 12, false, &test_error));
        for (int32_t finger = 0; finger < 2; finger++)
            assert_ok(weft_world_move_collider_to(
                world, finger, (double[]){0, risen, finger ? closed : -closed}, NULL, &test_error));
        advance_clear(world);
        if (frame != 90) continue;
        for (int32_t finger = 0; finger < 2; finger++)
            assert_ok(weft_world_collider_force(world, finger, forces[finger], NULL, &test_error));
        assert_near(heights_of(world).high, 0.11, 0.002);
        assert_near((forces[0][1] + forces[1][1]) / weight, -1, 0.02);
        assert_true(forces[0][2] > weight / 2);
        assert_near(forces[0][2] / forces[1][2], -1, 0.01);
    }
    assert_between(heights_of(world).high, -1, -0.2);
    weft_world_destroy(world);
}

static bool cancel(void *user) {
    (void)user;
    return true;
}

static void a_pose_survives_clones_checkpoints_and_failures(void **state) {
    weft_world *worlds[3] = {load_tray(state, false, ""), load_tray(state, false, "")};
    weft_checkpoint *checkpoint = NULL;
    send(worlds[0], 0.001, 0.01);
    assert_ok(weft_world_advance(worlds[0], FRAME, &test_error));
    send(worlds[0], 0.003, 0.03);
    assert_ok(weft_world_clone(worlds[0], &worlds[2], &test_error));
    assert_ok(weft_world_save(worlds[0], NULL, &checkpoint, &test_error));
    assert_ok(weft_world_restore(worlds[1], checkpoint, &test_error));
    weft_world_on_cancel(worlds[0], cancel, NULL);
    assert_fails(weft_world_advance(worlds[0], 1, &test_error), WEFT_CANCELLED, "cancelled");
    weft_world_on_cancel(worlds[0], NULL, NULL);
    for (int32_t i = 0; i < 3; i++) {
        double center[3];
        assert_ok(weft_world_advance(worlds[i], 4 * FRAME, &test_error));
        assert_ok(weft_world_collider_center(worlds[i], 0, center, &test_error));
        assert_near(center[0], 0.003, 1e-15);
        assert_true(farthest_apart(worlds[0], worlds[i]) == 0);
    }
    weft_checkpoint_destroy(checkpoint);
    for (int32_t i = 0; i < 3; i++) weft_world_destroy(worlds[i]);
}

/* From 170 degrees to -170, it passes through 180. Its motion carries it meanwhile. */
static void it_turns_the_shorter_way_and_its_motion_carries_it(void **state) {
    weft_world *world = load_tray(state, false, "velocity: [0, -3, 0]");
    double rotation[9], translation[3];
    for (int32_t leg = 1; leg <= 2; leg++) {
        send(world, leg, (leg == 1 ? 170 : -170) * M_PI / 180);
        assert_ok(weft_world_advance(world, leg, &test_error));
    }
    assert_ok(weft_world_collider_pose(world, 0, 1.5, rotation, translation, &test_error));
    assert_near(rotation[0], -1, 1e-12);
    assert_near(translation[0], 1.5, 1e-12);
    assert_near(translation[1], -4.5, 1e-12);
    weft_world_destroy(world);
}

static void only_a_rotation_is_taken(void **state) {
    weft_world *world = load_tray(state, false, "");
    const double refused[][9] = {{2, 0, 0, 0, 2, 0, 0, 0, 2}, {-1, 0, 0, 0, 1, 0, 0, 0, 1}, {NAN}};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_fails(weft_world_move_collider_to(world, 0, NULL, refused[i], &test_error),
                     WEFT_BAD_INPUT, "rotation");
    assert_fails(
        weft_world_move_collider_to(world, 0, (double[]){0, INFINITY, 0}, NULL, &test_error),
        WEFT_BAD_INPUT, "translation");
    assert_fails(weft_world_move_collider_to(world, 1, NULL, NULL, &test_error), WEFT_BAD_INPUT,
                 "collider");
    double rotation[9] = {0.7071, 0, 0.7071, 0, 1, 0, -0.7071, 0, 0.7071}, translation[3];
    assert_ok(weft_world_move_collider_to(world, 0, NULL, rotation, &test_error));
    assert_ok(weft_world_advance(world, FRAME, &test_error));
    assert_ok(weft_world_collider_pose(world, 0, FRAME, rotation, translation, &test_error));
    assert_near(rotation[0], sqrt(0.5), 1e-15);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNDER_BOTH(poses_carry_a_towel_as_a_motion_does),
        UNDER("symplectic-euler", poses_carry_a_towel_as_a_motion_does),
        UNDER_BOTH(a_gripper_lifts_a_towel_and_drops_it),
        UNDER_BOTH(a_pose_survives_clones_checkpoints_and_failures),
        UNDER("backward-euler", it_turns_the_shorter_way_and_its_motion_carries_it),
        UNDER("backward-euler", only_a_rotation_is_taken),
    };
    return run_in_scratch(tests);
}
