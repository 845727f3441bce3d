/* What is at rest sleeps, what is slow does not, and a sleeper ends where its twin does that may
 * not sleep. */
#include "io/runs.h"

#include "world/cache.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define SHEET "{grid: {count: [5, 5], size: [0.3, 0.3], origin: [0, 0.006, 0]}, fabric: cotton"
#define ON_THE_FLOOR "cloth: [" SHEET "}]\ncolliders:\n  - {plane: {}, friction: 0.5}\n"
#define WEIGHTLESS "gravity: [0, 0, 0]\n"

static const char STACK[] =
    "cloth:\n"
    "  - {grid: {count: [4, 4], size: [0.3, 0.3], origin: [0, 0.01, 0]}, fabric: cotton}\n"
    "  - {grid: {count: [4, 4], size: [0.3, 0.3], origin: [0.003, 0.015, 0.002]}, fabric: cotton}\n"
    "  - {grid: {count: [4, 4], size: [0.3, 0.3], origin: [0.006, 0.02, 0.004]}, fabric: cotton}\n"
    "colliders: [{plane: {}, friction: 0.5}]\n";

static weft_stats stats_of(const weft_world *world) {
    weft_stats stats = WEFT_STATS_INIT;
    weft_world_get_stats(world, &stats);
    return stats;
}

static void advance(weft_world *world, double until) {
    assert_ok(weft_world_advance(world, until, &test_error));
}

static weft_world *load(const char *text) {
    return load_text("scene.yaml", text, NULL);
}

static weft_world *load_sleepless(const char *text) {
    return load_text("scene.yaml", text, (const char *[]){"simulation.sleep=false", NULL});
}

static double largest_difference(const double *a, const double *b, int32_t particles) {
    double largest = 0;
    for (int32_t i = 0; i < 3 * particles; i++) largest = fmax(largest, fabs(a[i] - b[i]));
    return largest;
}

static double distance_between(const weft_world *a, const weft_world *b) {
    return largest_difference(weft_world_positions(a), weft_world_positions(b),
                              weft_world_particle_count(a));
}

/* It does no work from now until then. */
static void assert_sleeps_until(weft_world *world, double until) {
    const weft_stats before = stats_of(world);
    advance(world, until);
    const weft_stats after = stats_of(world);
    assert_true(after.steps > before.steps);
    assert_int_equal(after.sleeping_steps - before.sleeping_steps, after.steps - before.steps);
    assert_int_equal(after.force_evaluations, before.force_evaluations);
}

static void count_step(void *user, double time, double step) {
    (void)time;
    *(double *)user += step;
}

static void a_stack_sleeps_and_its_time_goes_on(void **state) {
    (void)state;
    weft_world *world = load(STACK), *twin = load_sleepless(STACK);
    double stepped = 0;
    weft_world_on_step(world, count_step, &stepped);
    advance(world, 1.5);
    assert_sleeps_until(world, 3);
    advance(twin, 3);
    assert_near(stepped, 3, 1e-12);
    assert_near(weft_world_time(world), 3, 0);
    assert_int_equal(stats_of(twin).sleeping_steps, 0);
    assert_between(distance_between(world, twin), 0, 1e-4);
    weft_measures measures = WEFT_MEASURES_INIT;
    assert_ok(weft_world_measure(world, &measures, &test_error));
    assert_near(measures.kinetic_energy, 0, 0);
    weft_world_destroy(world);
    weft_world_destroy(twin);
}

/* Its contacts are too many for the factor, and a loose solve would leave it swaying. */
static void a_tall_stack_sleeps(void **state) {
    (void)state;
    char text[2000] = "colliders: [{plane: {}, friction: 0.5}]\ncloth:\n";
    for (int32_t i = 0; i < 16; i++)
        snprintf(
            text + strlen(text), sizeof text - strlen(text),
            "  - {grid: {count: [5, 5], size: [0.3, 0.3], origin: [%g, %g, %g]}, fabric: cotton}\n",
            0.003 * (i % 3), 0.005 + 0.002 * i, 0.002 * (i % 4));
    weft_world *world = load(text);
    advance(world, 1.5);
    assert_sleeps_until(world, 2);
    weft_world_destroy(world);
}

typedef void touch(weft_world *world);

/* The world sleeps from 1.5 s to 2 s, and is then moved by the touch or by its own scene. */
static void assert_wakes(const char *text, touch *apply) {
    weft_world *world = load(text), *twin = load_sleepless(text), *asleep = NULL;
    advance(world, 1.5);
    assert_sleeps_until(world, 2);
    assert_ok(weft_world_clone(world, &asleep, &test_error));
    advance(twin, 2);
    if (apply) apply(world);
    if (apply) apply(twin);
    advance(world, 2.5);
    advance(twin, 2.5);
    assert_between(distance_between(world, asleep), 5e-3, 10);
    assert_between(distance_between(world, twin), 0, 1e-3);
    weft_world_destroy(world);
    weft_world_destroy(twin);
    weft_world_destroy(asleep);
}

/* The upper sheets slide by 5 cm. Once one hangs over by a whole cell, a change of 1e-12 m at the
 * start can move it by millimetres, asleep or not. */
static void tilt_gravity(weft_world *world) {
    assert_ok(weft_world_set_value(world, "gravity", (double[]){3.5, -9.8, 0}, 3, &test_error));
}

static void lift_a_pin(weft_world *world) {
    assert_ok(weft_world_move_pin(world, 0, (double[]){0, 0.016, 0.002}, &test_error));
}

static void drop_a_particle(weft_world *world) {
    weft_particle particle = WEFT_PARTICLE_INIT;
    particle.id = 1000;
    particle.mass = 1e-3;
    vec3_store(particle.position, 1, (vec3){0.1, 0.1, 0.12});
    assert_ok(weft_world_add_particles(world, &particle, 1, &test_error));
    assert_true(weft_world_positions(world)[3 * 25 + 1] == 0.1);
    assert_ok(weft_world_step(world, &test_error));
    assert_true(weft_world_positions(world)[3 * 25 + 1] < 0.1);
}

static void lift_later(void *user, weft_element *element) {
    (void)user;
    element->force[1] = element->time > 2 ? 0.02 : 0;
}

static void edits_wake_it(void **state) {
    (void)state;
    assert_wakes(STACK, tilt_gravity);
    assert_wakes("cloth: [" SHEET ", pins: [{edge: u0}]}]\ncolliders: [{plane: {}}]\n", lift_a_pin);
    weft_world *world = load(ON_THE_FLOOR);
    advance(world, 1.5);
    assert_sleeps_until(world, 2);
    drop_a_particle(world);
    weft_world_destroy(world);
}

#define LATER(way) "motion: {keys: [{time: 2.1}, {time: 2.4, translate: " way "}]}"
#define WEDGE "v -1 0 -1\nv -1 0 1\nv 2 0 0\nf 1 2 3\n"

static void motions_wake_it(void **state) {
    (void)state;
    write_text("plate.obj", WEDGE);
    assert_wakes("cloth: [" SHEET "}]\ncolliders: [{plane: {}, " LATER("[0, -0.02, 0]") "}]\n",
                 NULL);
    assert_wakes("cloth: [" SHEET "}]\ncolliders: [{mesh: plate.obj, " LATER("[0.02, 0, 0]") "}]\n",
                 NULL);
    assert_wakes("cloth: [" SHEET
                 ", pins: [{edge: u0, " LATER("[-0.02, 0, 0]") "}]}]\n"
                                                               "colliders: [{plane: {}}]\n",
                 NULL);
    /* The ball is always on its way, and is far off at first. */
    assert_wakes(ON_THE_FLOOR "  - {sphere: {center: [0.15, -1.2, 0.15], radius: 0.05},\n"
                              "     motion: {velocity: [0, 0.47, 0]}}\n",
                 NULL);
}

static void move_plate(weft_world *world, double height) {
    const double corners[] = {-1, height, -1, -1, height, 1, 2, height, 0};
    assert_ok(weft_world_move_collider(world, 1, corners, 3, &test_error));
}

static void raise_the_plate(weft_world *world) {
    move_plate(world, 0.02);
}

static void the_host_moves_a_mesh_far_away_and_then_near(void **state) {
    (void)state;
    write_text("plate.obj", WEDGE);
    static const char text[] =
        ON_THE_FLOOR "  - {mesh: {file: plate.obj, translate: [0, -0.3, 0]}}\n";
    assert_wakes(text, raise_the_plate);
    weft_world *world = load(text);
    advance(world, 1.5);
    move_plate(world, -1);
    assert_sleeps_until(world, 2);
    weft_world_destroy(world);
}

static void forces_that_vary_keep_it_awake(void **state) {
    (void)state;
    weft_world *world = load(ON_THE_FLOOR);
    weft_force force = WEFT_FORCE_INIT;
    force.element_count = 1;
    force.particles = &(int32_t){0};
    force.evaluate = lift_later;
    assert_ok(weft_world_add_force(world, &force, &test_error));
    advance(world, 2.3);
    assert_between(weft_world_positions(world)[1], 0.01, 1);
    weft_world_destroy(world);

    world = load(ON_THE_FLOOR "wind: {velocity: [0.1, 0, 0], gusts: {strength: 1}}\n");
    advance(world, 2);
    assert_int_equal(stats_of(world).sleeping_steps, 0);
    assert_ok(weft_world_set_value(world, "wind.gusts.strength", &(double){0}, 1, &test_error));
    advance(world, 3.5);
    assert_sleeps_until(world, 4);
    weft_world_destroy(world);
}

static void set_off(weft_world *world, double speed) {
    double velocities[25][3] = {0};
    for (int32_t i = 0; i < 25; i++) velocities[i][0] = speed;
    assert_ok(weft_world_set_state(world, NULL, &velocities[0][0], &test_error));
}

static const double *bob_of(const weft_world *world) {
    return weft_world_positions(world) + 3;
}

/* Each has a closed form. */
static void what_is_merely_slow_goes_on(void **state) {
    (void)state;
    weft_world *world = load(WEIGHTLESS "cloth: [" SHEET "}]\n");
    set_off(world, 1e-6);
    advance(world, 10);
    assert_near(weft_world_positions(world)[0], 1e-5, 1e-8);
    weft_world_destroy(world);

    /* A card creeps down a slope that is barely too steep, at g (sin a - mu cos a). */
    world = load("gravity: [4.9001, -9.8, 0]\n" ON_THE_FLOOR);
    advance(world, 2);
    const double start = weft_world_positions(world)[0];
    advance(world, 6);
    assert_between(weft_world_positions(world)[0] - start, 0.5 * 1e-4 * (36 - 4) / 2, 1);
    weft_world_destroy(world);

    /* A pendulum with a period of 20 s, beside cloth at rest, swings through to its other side. */
    world = load("gravity: [0, -0.1, 0]\ncloth: [" SHEET ", pins: [{edge: u0}, {edge: u1}]}]\n"
                 "particles:\n"
                 "  - {position: [5, 0, 0], fixed: true}\n"
                 "  - {position: [5.002, -1, 0], mass: 1}\n"
                 "springs: [{between: [0, 1], stiffness: 10000}]\n");
    advance(world, 4 * M_PI / sqrt(0.1));
    assert_near(bob_of(world)[0], 5.002, 2e-4);
    advance(world, 5 * M_PI / sqrt(0.1));
    assert_near(bob_of(world)[0], 4.998, 2e-4);
    weft_world_destroy(world);
}

static void a_viscous_tail_is_followed_to_its_end(void **state) {
    (void)state;
    weft_world *world = load(WEIGHTLESS "simulation: {dt: 0.1}\ncloth: [" SHEET "}]\n");
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    const double mass = 0.15 * 0.3 * 0.3, decay_time = 50, speed = 4e-5;
    fields.viscosity = mass / 25 / decay_time;
    assert_ok(weft_world_set_fields(world, &fields, &test_error));
    set_off(world, speed);
    advance(world, 300);
    assert_sleeps_until(world, 301);
    assert_near(weft_world_positions(world)[0], speed * decay_time, 1.1e-4);
    weft_world_destroy(world);
}

static void exact_runs_stay_awake_unless_asked(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        bool sleeps;
    } cases[] = {{"tolerance: 1e-6", false},
                 {"tolerance: 1e-6, sleep: true", true},
                 {"integrator: bdf2", true},
                 {"integrator: symplectic-euler, dt: auto", false},
                 {"adaptive: true", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[400];
        snprintf(text, sizeof text,
                 WEIGHTLESS "simulation: {%s}\ncloth: [{grid: {count: [3, 3]}}]\n",
                 cases[i].settings);
        weft_world *world = load(text);
        advance(world, 1.5);
        assert_int_equal(stats_of(world).sleeping_steps > 0, cases[i].sleeps);
        weft_world_destroy(world);
    }
}

/* One world goes in a single advance. The other is passed on in a new way after each frame. */
static void sleep_is_part_of_the_state(void **state) {
    (void)state;
    weft_world *plain = load(STACK), *other = load(STACK);
    for (int32_t frame = 1; frame <= 100; frame++) {
        advance(other, frame / 60.0);
        weft_world *next = NULL;
        if (frame % 3 == 0) {
            assert_ok(weft_world_clone(other, &next, &test_error));
        } else if (frame % 3 == 1) {
            weft_checkpoint *saved = NULL;
            next = load(STACK);
            assert_ok(weft_world_save(other, NULL, &saved, &test_error));
            assert_ok(weft_world_restore(next, saved, &test_error));
            weft_checkpoint_destroy(saved);
        } else {
            weft_drop_cache(other);
            continue;
        }
        weft_world_destroy(other);
        other = next;
    }
    advance(plain, 100 / 60.0);
    assert_between((double)stats_of(plain).sleeping_steps, 10, 90);
    assert_int_equal(stats_of(other).sleeping_steps, stats_of(plain).sleeping_steps);
    assert_true(distance_between(plain, other) == 0);
    weft_world_destroy(plain);
    weft_world_destroy(other);
}

/* No time is compared with a fixed one. */
static void serial_time_is_what_no_loop_shares(void **state) {
    (void)state;
    weft_world *world = load("simulation: {threads: 2}\ncloth: [{grid: {count: [40, 40]}}]\n");
    advance(world, 0.05);
    weft_stats stats = stats_of(world);
    assert_true(stats.serial_seconds > 0 && stats.serial_seconds < stats.total_seconds);
    weft_world_destroy(world);

    world = load("simulation: {integrator: rk4}\nparticles: [{position: [0, 0, 0]}]\n");
    advance(world, 0.05);
    stats = stats_of(world);
    assert_true(stats.serial_seconds == stats.total_seconds);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tall_stack_sleeps),
        cmocka_unit_test(a_stack_sleeps_and_its_time_goes_on),
        cmocka_unit_test(edits_wake_it),
        cmocka_unit_test(motions_wake_it),
        cmocka_unit_test(the_host_moves_a_mesh_far_away_and_then_near),
        cmocka_unit_test(forces_that_vary_keep_it_awake),
        cmocka_unit_test(what_is_merely_slow_goes_on),
        cmocka_unit_test(a_viscous_tail_is_followed_to_its_end),
        cmocka_unit_test(exact_runs_stay_awake_unless_asked),
        cmocka_unit_test(sleep_is_part_of_the_state),
        cmocka_unit_test(serial_time_is_what_no_loop_shares),
    };
    return run_in_scratch(tests);
}
