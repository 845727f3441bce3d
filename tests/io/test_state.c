/* The state is all that a run depends on. Two worlds get the same random edits. Between frames, one
 * of them is also cloned, saved and restored, reset, sent as bytes, robbed of its cache, queried,
 * made to fail, or set to what it is. Both must go on alike, bit for bit. */
#include "io/runs.h"

#include "core/random.h"
#include "world/cache.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { ROUND = 9, FRAMES = SHORT_FORM ? ROUND : 2 * ROUND }; /* a round has each disturbance once */

static double uniform(uint64_t *random, double low, double high) {
    return low + (high - low) * (weft_random_signed(random) + 1) / 2;
}

static int32_t any_id(const weft_world *world, uint64_t *random) {
    return weft_world_particle_ids(
        world)[weft_random_below(random, weft_world_particle_count(world))];
}

typedef void edit(weft_world *world, uint64_t *random);

static void change_gravity(weft_world *world, uint64_t *random) {
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    fields.gravity[1] *= uniform(random, 0.8, 1.2);
    assert_ok(weft_world_set_fields(world, &fields, &test_error));
}

static void change_wind(weft_world *world, uint64_t *random) {
    weft_wind wind = WEFT_WIND_INIT;
    weft_world_get_wind(world, &wind);
    wind.enabled = true;
    wind.velocity[0] += uniform(random, -1, 1);
    assert_ok(weft_world_set_wind(world, &wind, &test_error));
}

static void change_material(weft_world *world, uint64_t *random) {
    if (weft_world_cloth_count(world) == 0) return;
    const int32_t cloth = weft_random_below(random, weft_world_cloth_count(world));
    weft_material material = WEFT_MATERIAL_INIT;
    weft_fabric fabric = WEFT_FABRIC_INIT;
    assert_ok(weft_world_get_material(world, cloth, &material, &test_error));
    material.bend *= uniform(random, 0.5, 2);
    material.friction = uniform(random, 0, 0.6);
    if (material.fabric_count == 1) {
        assert_ok(weft_world_get_fabric(world, cloth, 0, &fabric, &test_error));
        fabric.bending *= pow(10, uniform(random, -1, 2));
        fabric.thickness *= uniform(random, 0.9, 1.1);
        fabric.density *= uniform(random, 0.9, 1.1);
        material.fabrics = &fabric;
    }
    assert_ok(weft_world_set_material(world, cloth, &material, &test_error));
}

static void change_collider(weft_world *world, uint64_t *random) {
    if (weft_world_collider_count(world) == 0) return;
    const int32_t index = weft_random_below(random, weft_world_collider_count(world));
    weft_collider collider = WEFT_COLLIDER_INIT;
    assert_ok(weft_world_get_collider(world, index, &collider, &test_error));
    collider.friction = uniform(random, 0, 1);
    collider.margin *= uniform(random, 0.9, 1.2);
    assert_ok(weft_world_set_collider(world, index, &collider, &test_error));
}

static void pose_a_collider(weft_world *world, uint64_t *random) {
    if (weft_world_collider_count(world) == 0) return;
    const double shift[3] = {uniform(random, -1e-3, 1e-3), 0, 0};
    assert_ok(weft_world_move_collider_to(world, 0, shift, NULL, &test_error));
}

static void switch_a_filter(weft_world *world, uint64_t *random) {
    if (weft_world_collider_count(world) == 0) return;
    const int32_t index = weft_random_below(random, weft_world_collider_count(world));
    weft_collider collider = WEFT_COLLIDER_INIT;
    assert_ok(weft_world_get_collider(world, index, &collider, &test_error));
    collider.ignores ^= 1;
    assert_ok(weft_world_set_collider(world, index, &collider, &test_error));
}

static void move_a_pin(weft_world *world, uint64_t *random) {
    weft_particle particle = WEFT_PARTICLE_INIT;
    assert_ok(weft_world_get_particle(world, any_id(world, random), &particle, &test_error));
    assert_ok(weft_world_set_fixed(world, &particle.id, 1, true, &test_error));
    particle.position[1] += 1e-4;
    assert_ok(weft_world_move_pin(world, particle.id, particle.position, &test_error));
}

static void drive_a_pin(weft_world *world, uint64_t *random) {
    weft_motion motion = WEFT_MOTION_INIT;
    motion.kind = WEFT_MOTION_SINE;
    motion.amplitude[0] = 1e-3;
    assert_ok(
        weft_world_drive_pins(world, &(int32_t){any_id(world, random)}, 1, &motion, &test_error));
}

static void push_a_particle(weft_world *world, uint64_t *random) {
    const int32_t count = weft_world_particle_count(world);
    double *forces = test_calloc(3 * (size_t)count, sizeof *forces);
    forces[3 * weft_random_below(random, count)] = 1e-4;
    assert_ok(weft_world_set_external_forces(world, forces, &test_error));
    test_free(forces);
}

static void add_a_sheet(weft_world *world, uint64_t *random) {
    if (weft_world_dimensions(world) == 2) return;
    weft_grid grid = WEFT_GRID_INIT;
    grid.count[0] = grid.count[1] = 3;
    grid.origin[0] = uniform(random, 20, 100);
    grid.origin[1] = 5;
    weft_material material = WEFT_MATERIAL_INIT;
    material.structural = material.shear = 1;
    material.self_collision = 1;
    assert_ok(weft_world_add_grid(world, &grid, &material, &test_error));
}

static void remove_something(weft_world *world, uint64_t *random) {
    if (weft_world_cloth_count(world) > 1)
        assert_ok(weft_world_remove_cloth(
            world, weft_random_below(random, weft_world_cloth_count(world)), &test_error));
    else if (weft_world_collider_count(world) > 1)
        assert_ok(weft_world_remove_collider(world, 0, &test_error));
}

static void change_integrator(weft_world *world, uint64_t *random) {
    static const weft_integrator implicit[] = {WEFT_BACKWARD_EULER, WEFT_BDF2};
    static const weft_integrator explicit[] = {WEFT_RK4, WEFT_LEAPFROG, WEFT_AB3,
                                               WEFT_STORMER_VERLET, WEFT_ODE45};
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    settings.adaptive = false;
    if (weft_describe_integrator(settings.integrator)->implicit) {
        settings.integrator = implicit[weft_random_below(random, 2)];
    } else {
        settings.integrator = explicit[weft_random_below(random, 5)];
        settings.dt = WEFT_AUTO;
    }
    assert_ok(weft_world_set_settings(world, &settings, &test_error));
}

static edit *const EDITS[] = {change_gravity,    change_wind,     change_material,
                              change_collider,   move_a_pin,      drive_a_pin,
                              push_a_particle,   add_a_sheet,     remove_something,
                              change_integrator, pose_a_collider, switch_a_filter};

/* Each of these returns the world to go on with. */
typedef weft_world *disturbance(weft_world *world);

static weft_world *clone(weft_world *world) {
    weft_world *copy = NULL;
    assert_ok(weft_world_clone(world, &copy, &test_error));
    weft_world_destroy(world);
    return copy;
}

static weft_world *save_step_and_restore(weft_world *world) {
    weft_checkpoint *saved = NULL;
    assert_ok(weft_world_save(world, NULL, &saved, &test_error));
    weft_world_advance(world, weft_world_time(world) + 0.02, NULL);
    assert_ok(weft_world_restore(world, saved, &test_error));
    weft_checkpoint_destroy(saved);
    return world;
}

/* The cache has taken the edits in, and must give them up again. */
static weft_world *edit_step_and_reset(weft_world *world) {
    static uint64_t random;
    weft_world *snapshot = NULL;
    assert_ok(weft_world_clone(world, &snapshot, &test_error));
    for (int32_t i = 0; i < 2; i++)
        EDITS[weft_random_below(&random, WEFT_COUNT_OF(EDITS))](world, &random);
    weft_world_advance(world, weft_world_time(world) + 0.01, NULL);
    assert_ok(weft_world_assign(world, snapshot, &test_error));
    weft_world_destroy(snapshot);
    return world;
}

static weft_world *send_as_bytes(weft_world *world) {
    const size_t size = weft_world_serialize(world, NULL, 0);
    void *bytes = test_malloc(size);
    assert_int_equal(weft_world_serialize(world, bytes, size), size);
    weft_world_destroy(world);
    assert_ok(weft_world_deserialize(bytes, size, &world, &test_error));
    test_free(bytes);
    return world;
}

static weft_world *drop_the_cache(weft_world *world) {
    weft_drop_cache(world);
    return world;
}

static weft_world *query(weft_world *world) {
    double *numbers = test_malloc(3 * sizeof(double) * weft_world_particle_count(world));
    weft_measures measures = WEFT_MEASURES_INIT;
    int32_t crossings = 0;
    assert_ok(weft_world_measure(world, &measures, &test_error));
    assert_ok(weft_world_accelerations(world, numbers, &test_error));
    assert_ok(weft_world_crossings(world, numbers, 1, &crossings, &test_error));
    assert_true(weft_world_step_size(world) > 0 && weft_world_frame_time(world, 1) > 0);
    weft_world_contact_points(world, numbers, 1);
    test_free(numbers);
    return world;
}

static bool cancel_late(void *user) {
    int32_t *calls = user;
    return ++*calls > 2;
}

static weft_world *fail_an_advance(weft_world *world) {
    int32_t calls = 0;
    if (weft_world_preroll_left(world) > 0) return world;
    weft_world_on_cancel(world, cancel_late, &calls);
    assert_int_not_equal(weft_world_advance(world, weft_world_time(world) + 100, NULL), WEFT_OK);
    weft_world_on_cancel(world, NULL, NULL);
    return world;
}

#define SET_TO_ITSELF(world, type, init)                            \
    do {                                                            \
        weft_##type own = init;                                     \
        weft_world_get_##type(world, &own);                         \
        assert_ok(weft_world_set_##type(world, &own, &test_error)); \
    } while (0)

#define SET_EACH_TO_ITSELF(world, type, init, count)                   \
    for (int32_t i = 0; i < (count); i++) {                            \
        weft_##type own = init;                                        \
        assert_ok(weft_world_get_##type(world, i, &own, &test_error)); \
        assert_ok(weft_world_set_##type(world, i, &own, &test_error)); \
    }

static weft_world *set_everything_to_itself(weft_world *world) {
    SET_TO_ITSELF(world, fields, WEFT_FIELDS_INIT);
    SET_TO_ITSELF(world, wind, WEFT_WIND_INIT);
    SET_TO_ITSELF(world, walls, WEFT_WALLS_INIT);
    SET_TO_ITSELF(world, probe, WEFT_PROBE_INIT);
    SET_TO_ITSELF(world, pull, WEFT_PULL_INIT);
    SET_TO_ITSELF(world, camera, WEFT_CAMERA_INIT);
    SET_TO_ITSELF(world, springies, WEFT_SPRINGIES_INIT);
    SET_TO_ITSELF(world, settings, WEFT_SETTINGS_INIT);
    SET_EACH_TO_ITSELF(world, material, WEFT_MATERIAL_INIT, weft_world_cloth_count(world))
    SET_EACH_TO_ITSELF(world, collider, WEFT_COLLIDER_INIT, weft_world_collider_count(world))
    SET_EACH_TO_ITSELF(world, spring, WEFT_SPRING_INIT, weft_world_spring_count(world))
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        weft_particle particle = WEFT_PARTICLE_INIT;
        assert_ok(weft_world_get_particle(world, weft_world_particle_ids(world)[i], &particle,
                                          &test_error));
        assert_ok(weft_world_set_particle(world, &particle, &test_error));
    }
    assert_ok(weft_world_set_state(world, weft_world_positions(world), weft_world_velocities(world),
                                   &test_error));
    assert_ok(
        weft_world_set_external_forces(world, weft_world_external_forces(world), &test_error));
    return world;
}

static weft_world *change_the_threads(weft_world *world) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    settings.threads = settings.threads == 1 ? 2 : 1;
    assert_ok(weft_world_set_settings(world, &settings, &test_error));
    return world;
}

static const struct {
    const char *name;
    disturbance *apply;
} DISTURBANCES[] = {{"a clone", clone},
                    {"a restore", save_step_and_restore},
                    {"a reset", edit_step_and_reset},
                    {"serialising", send_as_bytes},
                    {"dropping the cache", drop_the_cache},
                    {"a query", query},
                    {"a failed advance", fail_an_advance},
                    {"setting values to themselves", set_everything_to_itself},
                    {"other threads", change_the_threads}};

static bool are_alike(const weft_world *a, const weft_world *b) {
    const size_t bytes = 3 * sizeof(double) * weft_world_particle_count(a);
    return memcmp(weft_world_positions(a), weft_world_positions(b), bytes) == 0 &&
           memcmp(weft_world_velocities(a), weft_world_velocities(b), bytes) == 0;
}

/* Takes the world over. Every frame is disturbed, and one in three is edited. */
static void compare_runs(weft_world *plain, const char *name, int32_t frames, uint64_t seed) {
    weft_world *other = NULL;
    assert_ok(weft_world_clone(plain, &other, &test_error));
    const double start = weft_world_time(plain);
    for (int32_t frame = 1; frame <= frames; frame++) {
        if (weft_random_below(&seed, 3) == 0) {
            edit *apply = EDITS[weft_random_below(&seed, WEFT_COUNT_OF(EDITS))];
            apply(plain, &(uint64_t){seed});
            apply(other, &(uint64_t){seed});
        }
        const size_t chosen = (size_t)frame % WEFT_COUNT_OF(DISTURBANCES);
        other = DISTURBANCES[chosen].apply(other);
        const weft_status status = weft_world_advance(plain, start + frame / 60.0, NULL);
        assert_int_equal(weft_world_advance(other, start + frame / 60.0, NULL), status);
        if (!are_alike(plain, other))
            fail_msg("%s: frame %d differs after %s", name, frame, DISTURBANCES[chosen].name);
        if (status != WEFT_OK) break;
    }
    weft_world_destroy(plain);
    weft_world_destroy(other);
}

/* WEFT_SEED tries other edits. */
static uint64_t first_seed(void) {
    const char *text = getenv("WEFT_SEED");
    return text ? 1000 * strtoull(text, NULL, 10) : 0;
}

static void every_bundled_scene_depends_on_its_state_alone(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(SCENE_DIR "/*.*", 0, NULL, &found), 0);
    assert_true(found.gl_pathc >= 28);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        weft_world *world = load_coarsely(found.gl_pathv[i]);
        const bool is_large = weft_world_particle_count(world) > 1000;
        compare_runs(world, found.gl_pathv[i], is_large ? ROUND : FRAMES, first_seed() + i);
    }
    globfree(&found);
}

/* The bundled scenes touch nothing in their first frames. */
static void so_does_cloth_in_the_thick_of_contact(void **state) {
    (void)state;
    static const char *const integrators[] = {"backward-euler", "bdf2", "trapezoidal"};
    static const char *const scenes[] = {SCENE_DIR "/pile.yaml", SCENE_DIR "/twirl.yaml"};
    for (size_t s = 0; s < WEFT_COUNT_OF(scenes); s++)
        for (size_t i = 0; i < WEFT_COUNT_OF(integrators); i++) {
            if (SHORT_FORM && i % 2 != s) continue; /* each scene and each integrator still runs */
            weft_world *world = load_coarsely(scenes[s]);
            assert_ok(weft_world_advance(world, 0.6, &test_error));
            assert_true(weft_world_contact_points(world, NULL, 0) > 10);
            assert_ok(weft_world_set_option(world, "integrator", integrators[i], &test_error));
            compare_runs(world, integrators[i], FRAMES, first_seed() + 3 * s + i);
        }
}

static void and_every_integrator_with_its_history(void **state) {
    (void)state;
    for (weft_integrator method = 0; weft_describe_integrator(method); method++) {
        const char *name = weft_describe_integrator(method)->name;
        weft_world *world = load_coarsely(SCENE_DIR "/pendulum-chain.yaml");
        assert_ok(weft_world_set_option(world, "integrator", name, &test_error));
        assert_ok(weft_world_set_option(world, "dt", "auto", &test_error));
        compare_runs(world, name, FRAMES, first_seed() + 100);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bundled_scene_depends_on_its_state_alone),
        cmocka_unit_test(so_does_cloth_in_the_thick_of_contact),
        cmocka_unit_test(and_every_integrator_with_its_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
