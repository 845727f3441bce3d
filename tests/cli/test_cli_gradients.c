/* weft check --gradients */
#include "cli/program.h"

#include <string.h>

static void write_flap(void) {
    write_text("flap.yaml", "simulation: {integrator: bdf2, time: 0.1}\n"
                            "cloth:\n"
                            "  - grid: {count: [4, 3], size: [0.2, 0.15]}\n"
                            "    fabric: {bending: 1e-4, stretch: 30}\n"
                            "    maps: {bending: map.txt}\n"
                            "    pins: [{corners: [0, 1]}]\n");
    write_text("map.txt", "1\n2\n1\n3\n1\n2\n1\n0.5\n1\n2\n1\n1\n");
}

static const json_t *row_of(const json_t *printed, const char *path) {
    const json_t *rows = json_object_get(printed, "gradients");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (strcmp(json_string_value(json_object_get(row, "path")), path) == 0) return row;
    }
    fail_msg("there is no row for %s", path);
    return NULL;
}

static bool is_set(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

static void each_kind_of_gradient_is_compared(void **state) {
    (void)state;
    write_flap();
    run_weft("check flap.yaml --gradients --json", 0);
    const json_t *printed = printed_json();
    assert_true(is_set(printed, "passed") && number_in(printed, "tolerance") == 1e-5);
    const char *const paths[] = {"positions", "velocities",           "external_forces",
                                 "gravity.1", "cloth.0.maps.bending", "cloth.0.fabric.bending.1",
                                 "viscosity"};
    for (size_t i = 0; i < sizeof paths / sizeof paths[0]; i++) {
        const json_t *row = row_of(printed, paths[i]);
        assert_between(number_in(row, "difference") / number_in(row, "adjoint"), 1 - 1.1e-5,
                       1 + 1.1e-5);
        assert_int_equal(is_set(row, "one_sided"), strcmp(paths[i], "viscosity") == 0);
        assert_false(is_set(row, "no_effect"));
    }
    assert_true(is_set(row_of(printed, "cloth.0.friction"), "no_effect"));
}

static void springs_share_a_row(void **state) {
    (void)state;
    run_weft("check pendulum-chain --gradients --integrator backward-euler --dt 1/60 --steps 3", 0);
    assert_contains(program_output, "\nsprings.*.stiffness ");
    assert_contains(program_output, "no frame is rough");
}

static void contact_has_its_own_limit(void **state) {
    (void)state;
    run_weft("check incline --gradients --json --steps 5 --set 'cloth.0.grid.count=[3, 3]' "
             "--set colliders.0.friction=0.2 --set colliders.0.margin=0.00201",
             0);
    const json_t *printed = printed_json();
    assert_true(is_set(printed, "contact") && number_in(printed, "tolerance") == 0.01);
    assert_between(number_in(row_of(printed, "colliders.0.friction"), "error"), 0, 0.01);
}

static void cloth_that_starts_at_the_margin_is_at_a_kink(void **state) {
    (void)state;
    run_weft("check incline --gradients --json --steps 5 --set 'cloth.0.grid.count=[3, 3]'", 0);
    const json_t *printed = printed_json();
    assert_true(is_set(row_of(printed, "positions"), "beside_kink"));
    assert_between(number_in(row_of(printed, "positions"), "error"), 0, 0.01);
    assert_false(is_set(row_of(printed, "gravity.0"), "beside_kink"));
}

static void steps_that_stop_short_fail_it(void **state) {
    (void)state;
    write_flap();
    run_weft("check flap.yaml --gradients --newton 2 --time 0.05", 1);
    assert_contains(program_output, "FAILED: they differ");
    assert_contains(program_output, "rough frames, unconverged: 1 2 3\n");
}

static void driven_pins_are_not_placed(void **state) {
    (void)state;
    write_flap();
    run_weft("check flap.yaml --gradients --set 'cloth.0.pins.0.motion={velocity: [0, 0.3, 0]}'",
             0);
    assert_contains(program_output, "passed over 0.1 s of 0.1,");
}

/* The pins stop just as a step ends, so the damping in that step jumps with the key's time. */
static void a_jump_is_inconclusive(void **state) {
    (void)state;
    write_flap();
    run_weft("check flap.yaml --gradients --json --integrator backward-euler --set "
             "'cloth.0.pins.0.motion={keys: [{time: 0}, {time: 0.05, translate: [0, 0, 0.02]}]}'",
             1);
    const json_t *row = row_of(printed_json(), "cloth.0.pins.0.motion.keys.1.time");
    assert_string_equal(json_string_value(json_object_get(row, "verdict")), "unsteady");
}

static void a_method_with_no_gradient_is_refused(void **state) {
    (void)state;
    write_flap();
    run_weft("check flap.yaml --gradients --integrator rk4", 2);
    assert_contains(program_errors, "rk4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_gradient_is_compared),
        cmocka_unit_test(springs_share_a_row),
        cmocka_unit_test(contact_has_its_own_limit),
        cmocka_unit_test(cloth_that_starts_at_the_margin_is_at_a_kink),
        cmocka_unit_test(steps_that_stop_short_fail_it),
        cmocka_unit_test(driven_pins_are_not_placed),
        cmocka_unit_test(a_jump_is_inconclusive),
        cmocka_unit_test(a_method_with_no_gradient_is_refused),
    };
    return run_in_scratch(tests);
}
