/* Each force on the card, against the processor and against closed forms. */
#include "gpu/twins.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LEFT_EDGE "box: {min: [-1, -1, -1], max: [0.02, 1, 1]}"
#define HUNG "  pins: [{" LEFT_EDGE "}]\n"
#define DAMPED "cloth.0.springs.damping=2e-4"

enum { FRAMES = 6 };

/* `rest` follows the cloth's springs. The scene must differ from `plain` by far more than the two
 * devices do, or a force that did nothing would pass. */
static void compare_on(const char *cloth, const char *rest, const char *override,
                       const char *plain) {
    char text[1024];
    snprintf(text, sizeof text, "%s%s", cloth, rest);
    const twins pair = make_twins(text, override, 2);
    advance_twins(&pair, FRAMES);
    assert_between(distance_between(pair.cpu, pair.card), 0, 1e-5);
    assert_int_equal(substeps_per_dispatch(pair.gpu) > 0, strstr(cloth, "grid") != NULL);

    snprintf(text, sizeof text, "%s%s", cloth, plain);
    weft_world *without = load_explicit(text, NULL);
    assert_ok(weft_world_advance(without, weft_world_time(pair.cpu), &test_error));
    assert_between(distance_between(without, pair.card), 3e-4, 1);
    weft_world_destroy(without);
    release_twins(&pair);
}

static void compare(const char *rest, const char *override, const char *plain) {
    compare_on(GRID, rest, override, plain);
    compare_on(MESH, rest, override, plain);
}

static void springs_gravity_and_pins_match(void **state) {
    (void)state;
    compare(HUNG, NULL, "");
}

static void damping_matches(void **state) {
    (void)state;
    compare(HUNG "  velocity: [0.5, 0, 0]\n", DAMPED, HUNG "  velocity: [0.5, 0, 0]\n");
}

static void viscosity_matches(void **state) {
    (void)state;
    compare(HUNG "viscosity: 1e-3\n", NULL, HUNG);
}

static void wind_and_gusts_match(void **state) {
    (void)state;
    compare(HUNG "wind: {velocity: [4, 2, 1], gusts: {strength: 0.5, period: 0.1}}\n", NULL, HUNG);
}

static void the_probe_and_the_pull_match(void **state) {
    (void)state;
    compare(HUNG "probe: {position: [0.4, -0.21, 0.3], radius: 0.2}\n", NULL, HUNG);
    compare(HUNG "pull: {particle: 110, position: [0.9, 0.1, 0.2], rest: 0.05}\n", NULL, HUNG);
}

static void every_motion_of_pins_matches(void **state) {
    (void)state;
    compare("  pins:\n"
            "  - {particles: [0], motion: {velocity: [-0.2, 0.1, 0]}}\n"
            "  - {particles: [18], motion: {sine: {amplitude: [0, 0.02, 0], period: 0.3}}}\n"
            "  - {particles: [100, 101], motion: {spin: {center: [0.5, 0, 0], axis: [1, 0, 0], "
            "rate: -1}}}\n"
            "  - {particles: [230, 231], motion: {keys: [{time: 0}, {time: 0.07, translate: [0, "
            "0.02, 0], rotate: [0, 0, 20]}]}}\n",
            NULL, "  pins: [{particles: [0, 18, 100, 101, 230, 231]}]\n");
}

static void each_solid_matches(void **state) {
    (void)state;
    static const char *const solids[] = {
        "{plane: {point: [0, -0.05, 0], normal: [-0.04, 1, 0.01]}, friction: 0.4}",
        "{sphere: {center: [0.4, -0.21, 0.3], radius: 0.2}, motion: {spin: {center: [0.4, 0, 0.3], "
        "axis: [0, 1, 0], rate: 3}}}",
        "{box: {center: [0.41, -0.11, 0.31], size: [0.3, 0.2, 0.2]}, motion: {velocity: [0.1, 0.1, "
        "0]}}",
        "{capsule: {from: [0.2, -0.11, 0.1], to: [0.7, -0.12, 0.5], radius: 0.1}, stiffness: 20, "
        "damping: 0.02, margin: 0.002}"};
    for (size_t i = 0; i < COUNT_OF(solids); i++) {
        char rest[512];
        snprintf(rest, sizeof rest, "colliders: [%s]\n", solids[i]);
        compare(rest, NULL, "");
    }
}

static void two_solids_and_attached_pins_match(void **state) {
    (void)state;
    compare(
        "  pins: [{" LEFT_EDGE ", attach: 1}]\n"
        "colliders:\n- plane: {point: [0, -0.02, 0]}\n"
        "- {sphere: {center: [0.5, -0.1, 0.3], radius: 0.11}, motion: {velocity: [0, 0.1, 0]}}\n",
        DAMPED, HUNG);
}

/* Each would be through its solid in one step. */
static void the_guard_stops_fast_particles(void **state) {
    (void)state;
    const twins pair = make_twins("particles:\n- {position: [0, 0.2, 0], velocity: [1, -90, 0]}\n"
                                  "- {position: [2, 0.2, 0], velocity: [0, -90, 1]}\n"
                                  "- {position: [4.001, 0.2, 0], velocity: [0, -90, 0]}\n"
                                  "colliders:\n- box: {center: [0, 0, 0], size: [1, 0.01, 1]}\n"
                                  "- sphere: {center: [2, 0, 0], radius: 0.02}\n"
                                  "- capsule: {from: [4, 0, -1], to: [4, 0, 1], radius: 0.02}\n",
                                  NULL, WEFT_AUTO);
    advance_twins(&pair, 1);
    assert_between(distance_between(pair.cpu, pair.card), 0, 1e-5);
    for (int32_t id = 0; id < 3; id++)
        assert_between(particle_of(pair.card, id).position[1], 0, 0.1);
    release_twins(&pair);
}

/* density g = normal v^2 */
static void a_flat_sheet_reaches_its_terminal_velocity(void **state) {
    (void)state;
    const twins pair = make_twins(GRID "wind: {velocity: [0, 0, 0], normal: 6}\n",
                                  "cloth.0.grid.count=[7, 5]", WEFT_AUTO);
    assert_ok(weft_world_advance(pair.card, 0.5, &test_error));
    for (int32_t id = 0; id < 35; id++)
        assert_near(particle_of(pair.card, id).velocity[1], -sqrt(0.2 * 9.8 / 6), 1e-5);
    release_twins(&pair);
}

/* m: down a slope of 20 degrees in its second half second. */
static double slide_with(const char *friction) {
    const twins pair = make_twins("gravity: [3.351797, -9.208988, 0]\n"
                                  "cloth: [{grid: {count: [5, 3], origin: [0, 0.005, 0]}, springs: "
                                  "{structural: 30, damping: 1e-3}}]\n"
                                  "colliders: [plane: {point: [0, 0, 0]}]\n",
                                  friction, WEFT_AUTO);
    assert_ok(weft_world_advance(pair.card, 0.5, &test_error));
    const weft_particle before = particle_of(pair.card, 7);
    assert_ok(weft_world_advance(pair.card, 1, &test_error));
    const double slide = particle_of(pair.card, 7).position[0] - before.position[0];
    assert_int_equal(weft_world_contact_points(pair.card, NULL, 0), 15);
    release_twins(&pair);
    return slide;
}

static void friction_holds_on_a_slope_or_slides_by_coulomb(void **state) {
    (void)state;
    assert_near(slide_with("colliders.0.friction=0.4"), 0, 1e-7);
    assert_near(slide_with("colliders.0.friction=0.2"), (3.351797 - 0.2 * 9.208988) * 0.375, 2e-3);
}

/* A kick is 1e-4 m/s here, and a float resolves 8e-6 of the velocity. */
static void small_kicks_add_up_at_high_speed(void **state) {
    (void)state;
    const twins pair = make_twins("particles: [{position: [1000, 0, 0], velocity: [0, -100, 0]}]\n",
                                  "simulation.dt=1e-5", WEFT_AUTO);
    assert_ok(weft_world_advance(pair.card, 0.01, &test_error));
    assert_near(particle_of(pair.card, 0).velocity[1], -100.098, 1e-7);
    assert_near(particle_of(pair.card, 0).position[1], -1 - 9.8 * 0.01 * 0.01001 / 2, 5e-7);
    release_twins(&pair);
}

/* The ball holds the pins, and rises by 1 cm in all. */
static void poses_match_and_forces_are_refused(void **state) {
    (void)state;
    const twins pair =
        make_twins(GRID "  pins: [{edge: u0, attach: 0}]\n"
                        "colliders: [{sphere: {center: [0.4, -0.11, 0.3], radius: 0.1}}]\n",
                   NULL, 2);
    const double start = weft_world_positions(pair.cpu)[1];
    for (int32_t frame = 1; frame <= 4; frame++) {
        const double lift[3] = {0, 0.0025 * frame, 0};
        assert_ok(weft_world_move_collider_to(pair.cpu, 0, lift, NULL, &test_error));
        assert_ok(weft_world_move_collider_to(pair.card, 0, lift, NULL, &test_error));
        advance_twins(&pair, 1);
    }
    assert_between(distance_between(pair.cpu, pair.card), 0, 1e-5);
    assert_near(weft_world_positions(pair.card)[1], start + 0.01, 1e-6);
    assert_fails(weft_world_collider_force(pair.card, 0, NULL, NULL, &test_error), WEFT_BAD_INPUT,
                 "GPU");
    release_twins(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(springs_gravity_and_pins_match),
        cmocka_unit_test(damping_matches),
        cmocka_unit_test(viscosity_matches),
        cmocka_unit_test(wind_and_gusts_match),
        cmocka_unit_test(the_probe_and_the_pull_match),
        cmocka_unit_test(every_motion_of_pins_matches),
        cmocka_unit_test(each_solid_matches),
        cmocka_unit_test(two_solids_and_attached_pins_match),
        cmocka_unit_test(poses_match_and_forces_are_refused),
        cmocka_unit_test(the_guard_stops_fast_particles),
        cmocka_unit_test(a_flat_sheet_reaches_its_terminal_velocity),
        cmocka_unit_test(friction_holds_on_a_slope_or_slides_by_coulomb),
        cmocka_unit_test(small_kicks_add_up_at_high_speed),
    };
    return run_in_scratch(tests);
}
