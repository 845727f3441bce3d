/* The demos of xspringies 1.12, which are GPL and so not in this tree. WEFT_TEST_DATA names a
 * directory with them in xsp/, and with states of the original program in xsp-reference/. */
#include "io/scratch.h"

#include <glob.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *data_path(const char *name) {
    static char path[PATH_MAX];
    const char *directory = getenv("WEFT_TEST_DATA");
    if (!directory) skip();
    snprintf(path, sizeof path, "%s/%s", directory, name);
    return path;
}

static void run_implicitly(const char *path) {
    const char *const overrides[] = {"simulation={integrator: backward-euler, time: 10}", NULL};
    weft_world *world = NULL;
    assert_ok(load_file(path, overrides, &world));
    for (int64_t frame = 1; frame < weft_world_frame_count(world); frame++)
        if (weft_world_advance(world, weft_world_frame_time(world, frame), &test_error) != WEFT_OK)
            fail_msg("%s: %s", path, test_error.message);
    assert_true(weft_world_time(world) == 10);
    const double *positions = weft_world_positions(world);
    const double *velocities = weft_world_velocities(world);
    for (int32_t i = 0; i < 3 * weft_world_particle_count(world); i++)
        if (!isfinite(positions[i]) || !isfinite(velocities[i])) fail_msg("%s is not finite", path);
    weft_world_destroy(world);
}

static void every_demo_stays_finite_under_backward_euler(void **state) {
    (void)state;
    glob_t demos;
    assert_int_equal(glob(data_path("xsp/*.xsp"), 0, NULL, &demos), 0);
    assert_int_equal(demos.gl_pathc, 67);
    for (size_t i = 0; i < demos.gl_pathc; i++) run_implicitly(demos.gl_pathv[i]);
    globfree(&demos);
}

/* The row is id,x,y,vx,vy. */
static void assert_particle_matches(const weft_world *world, char *row) {
    const weft_particle particle = particle_of(world, (int32_t)strtol(row, &row, 10));
    const double values[] = {particle.position[0], particle.position[1], particle.velocity[0],
                             particle.velocity[1]};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const double expected = strtod(row + 1, &row);
        assert_near(values[i], expected, 1e-9);
    }
}

static void pendulums_match_the_original_program(void **state) {
    (void)state;
    weft_world *world = NULL;
    assert_ok(load_file(data_path("xsp/pend.xsp"), NULL, &world));
    for (int32_t step = 0; step < 100; step++) assert_ok(weft_world_step(world, &test_error));

    char table[8192];
    read_text(data_path("xsp-reference/pend.100.csv"), table, sizeof table);
    assert_int_equal(count_lines(table), 1 + weft_world_particle_count(world));
    for (char *end = strchr(table, '\n'); end[1]; end = strchr(end + 1, '\n'))
        assert_particle_matches(world, end + 1);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_demo_stays_finite_under_backward_euler),
        cmocka_unit_test(pendulums_match_the_original_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
