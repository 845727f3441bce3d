/* The demos of xspringies 1.12, which are GPL and so not in this tree. WEFT_TEST_DATA is the full
 * path of a directory with them in xsp/, and with states of the original in xsp-reference/. */
#include "io/runs.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEMO_COUNT = 67, REFERENCE_COUNT = 144 };

typedef void demo_test(weft_world *world, const char *path);

static void for_each_demo(weft_springies_model model, const char *override, demo_test *test) {
    glob_t demos;
    assert_int_equal(glob(data_path("xsp", "*.xsp"), 0, NULL, &demos), 0);
    assert_int_equal(demos.gl_pathc, DEMO_COUNT);
    for (size_t i = 0; i < demos.gl_pathc; i++) {
        weft_world *world = load_with_model(demos.gl_pathv[i], model, override);
        test(world, demos.gl_pathv[i]);
        weft_world_destroy(world);
    }
    globfree(&demos);
}

static void every_demo_stays_finite_under_backward_euler(void **state) {
    (void)state;
    for_each_demo(WEFT_MODEL_PENALTY,
                  SHORT_FORM ? "simulation={integrator: backward-euler, time: 2}"
                             : "simulation={integrator: backward-euler, time: 10}",
                  run_to_end);
}

static void every_demo_stays_finite_under_the_original_model(void **state) {
    (void)state;
    for_each_demo(WEFT_MODEL_XSPRINGIES, NULL, run_to_end);
}

/* Negative inside. */
static double distance_outside(const weft_walls *box, const double position[3]) {
    return fmax(fmax(-position[0], position[0] - box->extent[0]),
                fmax(-position[1], position[1] - box->extent[1]));
}

static void run_and_stay_inside(weft_world *world, const char *path) {
    weft_world *start = NULL;
    assert_ok(weft_world_clone(world, &start, &test_error));
    run_to_end(world, path);
    assert_true(weft_world_time(world) == 20);

    weft_walls box = WEFT_WALLS_INIT;
    weft_world_get_walls(world, &box);
    const bool closed = box.top && box.left && box.right && box.bottom;
    for (int32_t i = 0; closed && i < weft_world_particle_count(world); i++) {
        const double before = distance_outside(&box, weft_world_positions(start) + 3 * i);
        const double after = distance_outside(&box, weft_world_positions(world) + 3 * i);
        if (before <= 0 && after > 20) fail_msg("%s: a mass ends %g pixels outside", path, after);
    }
    weft_world_destroy(start);
}

static void penalty_walls_hold_every_demo(void **state) {
    (void)state;
    for_each_demo(WEFT_MODEL_PENALTY, NULL, run_and_stay_inside);
}

static void check_jacobians(weft_world *world, const char *path) {
    assert_jacobians_hold(world, path);
}

static void every_demo_has_true_jacobians(void **state) {
    (void)state;
    for_each_demo(WEFT_MODEL_PENALTY, NULL, check_jacobians);
    for_each_demo(WEFT_MODEL_XSPRINGIES, NULL, check_jacobians);
}

static void save_and_compare(weft_world *world, const char *path) {
    assert_ok(record(world, "saved.xsp", false, 1));
    if (file_warnings[0]) fail_msg("%s: %s", path, file_warnings);
    weft_world *again = load_with_model("saved.xsp", WEFT_MODEL_PENALTY, NULL);
    assert_same_scene(world, again);
    weft_world_destroy(again);
}

static void every_demo_survives_saving(void **state) {
    (void)state;
    for_each_demo(WEFT_MODEL_PENALTY, NULL, save_and_compare);
}

/* The row is id,x,y,vx,vy. */
static void assert_particle_matches(const weft_world *world, char *row, const char *name) {
    const weft_particle particle = particle_of(world, (int32_t)strtol(row, &row, 10));
    const double values[] = {particle.position[0], particle.position[1], particle.velocity[0],
                             particle.velocity[1]};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const double difference = fabs(values[i] - strtod(row + 1, &row));
        /* A stray mass is three million pixels away, where one rounding is 5e-10. */
        if (!(difference <= 1e-9 + 1e-14 * fabs(values[i])))
            fail_msg("%s: mass %d is off by %g", name, particle.id, difference);
    }
}

/* The row is file,scene,steps,dt. */
static void assert_reference_matches(char *row) {
    const char *name = strsep(&row, ",");
    const char *scene = strsep(&row, ",");
    const char *steps = strsep(&row, ",");
    char override[128];
    snprintf(override, sizeof override, "simulation={integrator: rk4, steps: %s, dt: %s}", steps,
             row);
    weft_world *world = load_with_model(data_path("xsp", scene), WEFT_MODEL_XSPRINGIES, override);
    run_to_end(world, name);

    static char table[1 << 16];
    read_text(data_path("xsp-reference", name), table, sizeof table);
    assert_int_equal(count_lines(table), 1 + weft_world_particle_count(world));
    for (char *end = strchr(table, '\n'); end[1]; end = strchr(end + 1, '\n'))
        assert_particle_matches(world, end + 1, name);
    weft_world_destroy(world);
}

static void the_original_model_matches_the_original_program(void **state) {
    (void)state;
    static char index[1 << 14];
    read_text(data_path("xsp-reference", "index.csv"), index, sizeof index);
    assert_int_equal(count_lines(index), 1 + REFERENCE_COUNT);
    char *rows = strchr(index, '\n') + 1;
    while (*rows) assert_reference_matches(strsep(&rows, "\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_original_model_matches_the_original_program),
        cmocka_unit_test(every_demo_stays_finite_under_the_original_model),
        cmocka_unit_test(penalty_walls_hold_every_demo),
        cmocka_unit_test(every_demo_stays_finite_under_backward_euler),
        cmocka_unit_test(every_demo_has_true_jacobians),
        cmocka_unit_test(every_demo_survives_saving),
    };
    return run_in_scratch(tests);
}
