/* An edit costs only what it touches, and what is removed leaves no trace. */
#include "io/runs.h"

#include "world/cache.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>

static weft_stats stats_of(const weft_world *world) {
    weft_stats stats = WEFT_STATS_INIT;
    weft_world_get_stats(world, &stats);
    return stats;
}

static void advance(weft_world *world, double until) {
    assert_ok(weft_world_advance(world, until, &test_error));
}

static weft_world *load_sheet(const char *material) {
    char text[256];
    snprintf(text, sizeof text,
             "simulation: {threads: 2}\ncloth:\n- grid: {count: [30, 30], size: [0.3, 0.3]}\n"
             "  %s\n  self_collision: false\n  pins: [{corners: [0, 1]}]\n",
             material);
    return load_text("a.yaml", text, NULL);
}

/* The stiffness swings by a factor of 100, across the line between light hinges and firm ones. */
static void change_stiffness(weft_world *world, int32_t frame) {
    const double factor = frame % 2 ? 100 : 0.01;
    weft_material material = WEFT_MATERIAL_INIT;
    weft_fabric fabric = WEFT_FABRIC_INIT;
    assert_ok(weft_world_get_material(world, 0, &material, &test_error));
    material.bend *= factor;
    if (material.fabric_count > 0) {
        assert_ok(weft_world_get_fabric(world, 0, 0, &fabric, &test_error));
        fabric.bending *= factor;
        fabric.stretch[0] *= 1.01;
        material.fabrics = &fabric;
    }
    assert_ok(weft_world_set_material(world, 0, &material, &test_error));
}

static void change_wind(weft_world *world, int32_t frame) {
    weft_wind wind = WEFT_WIND_INIT;
    wind.enabled = frame % 3 != 0;
    wind.velocity[2] = 0.1 * frame;
    assert_ok(weft_world_set_wind(world, &wind, &test_error));
}

static void change_pins(weft_world *world, int32_t frame) {
    const int32_t triangle[] = {1, 30, 31};
    assert_ok(weft_world_set_fixed(world, triangle, 3, frame % 2, &test_error));
    assert_ok(
        weft_world_move_pin(world, 29, (const double[]){0.3 - 1e-3 * frame, 0, 0}, &test_error));
}

static void edits_in_every_frame_cost_no_analysis(void **state) {
    (void)state;
    void (*const edits[])(weft_world *, int32_t) = {change_stiffness, change_wind, change_pins};
    const char *const materials[] = {"fabric: cotton", "springs: {}"};
    for (size_t m = 0; m < 2; m++)
        for (size_t e = 0; e < 3; e++) {
            weft_world *world = load_sheet(materials[m]);
            advance(world, 1 / 60.0);
            const weft_thread_pool *pool = world->cache->pool;
            for (int32_t frame = 1; frame <= (SHORT_FORM ? 4 : 12); frame++) {
                edits[e](world, frame);
                advance(world, (frame + 1) / 60.0);
            }
            assert_int_equal(stats_of(world).analyses, 1);
            assert_ptr_equal(world->cache->pool, pool);
            weft_world_destroy(world);
        }
}

/* Paper's factor has all the hinges, and cotton's needs none of them. */
static void a_stiffness_that_stays_gets_the_factor_that_suits_it(void **state) {
    (void)state;
    weft_world *world = load_sheet("fabric: paper"), *cotton = load_sheet("fabric: cotton");
    weft_material material = WEFT_MATERIAL_INIT;
    advance(world, 1 / 60.0);
    advance(cotton, 1 / 60.0);
    assert_ok(weft_world_get_material(cotton, 0, &material, &test_error));
    assert_ok(weft_world_set_material(world, 0, &material, &test_error));
    const double of_cotton = cotton->cache->solver.preconditioner->flops;
    assert_true(world->cache->solver.preconditioner->flops > 3 * of_cotton);
    while (stats_of(world).newton_iterations < 400) assert_ok(weft_world_step(world, &test_error));
    assert_true(world->cache->solver.preconditioner->flops == of_cotton);
    weft_world_destroy(world);
    weft_world_destroy(cotton);
}

static void pins_that_were_driven_and_freed_leave_no_trace(void **state) {
    (void)state;
    weft_world *world =
        load_text("a.yaml", "particles: [{position: [0, 1, 0]}]\ncolliders: [{plane: {}}]\n", NULL);
    weft_checkpoint *saved = NULL;
    weft_motion motion = WEFT_MOTION_INIT;
    motion.kind = WEFT_MOTION_VELOCITY;
    const int32_t id = weft_world_particle_ids(world)[0];
    assert_ok(weft_world_save(world, NULL, &saved, &test_error));
    assert_ok(weft_world_attach_pins(world, &id, 1, 0, &test_error));
    assert_ok(weft_world_drive_pins(world, &id, 1, &motion, &test_error));
    assert_ok(weft_world_set_fixed(world, &id, 1, false, &test_error));
    assert_ok(weft_world_restore(world, saved, &test_error));
    weft_checkpoint_destroy(saved);
    weft_world_destroy(world);
}

/* A card holds by friction on a pinned sheet that slopes. Cloth 0 and collider 0 are far away. */
static weft_world *load_card_on_slope(const char *integrator) {
    weft_world *world = load_text(
        "a.yaml",
        "cloth:\n"
        "- {grid: {count: [5, 5], size: [0.4, 0.4], origin: [9, 0, 0]}, fabric: cotton}\n"
        "- grid: {count: [5, 5], size: [0.4, 0.4], u: [1, -0.2, 0]}\n"
        "  fabric: cotton\n"
        "  pins: [{box: {min: [-1, -1, -1], max: [1, 1, 1]}}]\n"
        "- grid: {count: [3, 3], size: [0.2, 0.2], origin: [0.11, -0.021, 0.07], u: [1, -0.2, 0]}\n"
        "  fabric: cotton\n"
        "colliders: [{sphere: {center: [-9, 0, 0], radius: 1}}, {plane: {point: [0, -9, 0]}}]\n",
        NULL);
    assert_ok(weft_world_set_option(world, "integrator", integrator, &test_error));
    advance(world, 0.5);
    return world;
}

static void removing_what_is_far_away_moves_nothing(void **state) {
    (void)state;
    const char *const integrators[] = {"backward-euler", "bdf2"};
    for (size_t i = 0; i < 2; i++) {
        weft_world *kept = load_card_on_slope(integrators[i]);
        weft_world *emptied = load_card_on_slope(integrators[i]);
        assert_true(weft_world_contact_points(emptied, NULL, 0) > 0);
        assert_ok(weft_world_remove_cloth(emptied, 0, &test_error));
        assert_ok(weft_world_remove_collider(emptied, 0, &test_error));
        advance(kept, 0.6);
        advance(emptied, 0.6);
        assert_int_equal(weft_world_particle_count(emptied), 25 + 9);
        for (int32_t k = 0; k < 3 * (25 + 9); k++)
            assert_near(weft_world_positions(emptied)[k], weft_world_positions(kept)[3 * 25 + k],
                        1e-6);
        weft_world_destroy(kept);
        weft_world_destroy(emptied);
    }
}

/* It rests on the upper of two planes, and then falls to the lower. */
static void a_removed_collider_holds_nothing_up(void **state) {
    (void)state;
    weft_world *world =
        load_text("a.yaml",
                  "particles: [{position: [0, 0.01, 0]}, {position: [1, 1, 0]}]\n"
                  "colliders: [{plane: {}, motion: {velocity: [1, 0, 0]}, friction: 0},\n"
                  "            {plane: {point: [0, -1, 0]}}]\n",
                  NULL);
    assert_ok(weft_world_attach_pins(world, weft_world_particle_ids(world) + 1, 1, 0, &test_error));
    advance(world, 0.5);
    assert_near(weft_world_positions(world)[1], 0.005, 1e-4);
    assert_ok(weft_world_remove_collider(world, 0, &test_error));
    assert_fails(weft_world_remove_collider(world, 1, &test_error), WEFT_BAD_INPUT,
                 "no collider 1");
    advance(world, 2);
    assert_near(weft_world_positions(world)[1], -0.995, 1e-4);
    assert_near(weft_world_positions(world)[3], 1.5, 1e-12);
    assert_true(weft_world_velocities(world)[3] == 0);
    weft_world_destroy(world);
}

static void lift(void *user, weft_element *element) {
    element->force[1] = *(const double *)user;
}

/* On 2 kg: custom forces of 1 N and 4 N up, and an external one of 6 N along x. */
static void the_host_gives_forces_and_takes_them_away(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml",
                                  "gravity: [0, 0, 0]\nsimulation: {integrator: rk4}\n"
                                  "particles: [{position: [0, 0, 0], mass: 2}]\n",
                                  NULL);
    static double lifts[] = {1, 4};
    weft_force force = WEFT_FORCE_INIT;
    force.element_count = 1;
    force.particles = weft_world_particle_ids(world);
    force.evaluate = lift;
    for (size_t i = 0; i < 2; i++) {
        force.user = &lifts[i];
        assert_ok(weft_world_add_force(world, &force, &test_error));
    }
    assert_ok(weft_world_set_external_forces(world, (const double[]){6, 0, 0}, &test_error));
    assert_fails(weft_world_set_external_forces(world, (const double[]){NAN, 0, 0}, &test_error),
                 WEFT_BAD_INPUT, "finite");
    advance(world, 1);
    assert_ok(weft_world_remove_force(world, 0, &test_error));
    assert_int_equal(weft_world_force_count(world), 1);
    assert_ok(weft_world_set_external_forces(world, NULL, &test_error));
    assert_null(weft_world_external_forces(world));
    advance(world, 2);
    assert_near(weft_world_velocities(world)[0], 3, 1e-12);
    assert_near(weft_world_velocities(world)[1], 2.5 + 2, 1e-12);
    weft_world_destroy(world);
}

static void new_keys_replace_the_old_in_memory(void **state) {
    (void)state;
    weft_world *world =
        load_text("a.yaml", "particles: [{position: [0, 1, 0]}]\ncolliders: [{plane: {}}]\n", NULL);
    weft_motion_key keys[100] = {{0}};
    for (int32_t i = 0; i < 100; i++) keys[i].time = i;
    weft_motion motion = WEFT_MOTION_INIT;
    motion.kind = WEFT_MOTION_KEYS;
    motion.keys = keys;
    motion.key_count = 100;
    weft_collider collider = WEFT_COLLIDER_INIT;
    collider.motion = &motion;
    const size_t before = mallinfo2().uordblks;
    for (int32_t i = 0; i < 2000; i++) {
        keys[1].translate[0] = i;
        assert_ok(weft_world_set_collider(world, 0, &collider, &test_error));
        assert_ok(
            weft_world_drive_pins(world, weft_world_particle_ids(world), 1, &motion, &test_error));
    }
    assert_true(mallinfo2().uordblks < before + 20 * sizeof keys);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_in_every_frame_cost_no_analysis),
        cmocka_unit_test(a_stiffness_that_stays_gets_the_factor_that_suits_it),
        cmocka_unit_test(pins_that_were_driven_and_freed_leave_no_trace),
        cmocka_unit_test(removing_what_is_far_away_moves_nothing),
        cmocka_unit_test(a_removed_collider_holds_nothing_up),
        cmocka_unit_test(the_host_gives_forces_and_takes_them_away),
        cmocka_unit_test(new_keys_replace_the_old_in_memory),
    };
    return run_in_scratch(tests);
}
