/* Recording to .mat files, which are read back through matio. */
#include "io/runs.h"

#include <glob.h>
#include <matio.h>

static const char drifting[] = "gravity: [0, 0, 0]\n"
                               "simulation: {integrator: forward-euler, dt: 1}\n"
                               "particles:\n"
                               "- {position: [0.1, 2, 3], velocity: [4, 5, 6]}\n"
                               "- {position: [7, 8, 9], velocity: [-1, -2, -3]}\n";

/* The caller frees the array. */
static matvar_t *read_array(const char *path, const char *name, int rank, const size_t *shape) {
    mat_t *file = Mat_Open(path, MAT_ACC_RDONLY);
    assert_non_null(file);
    assert_int_equal(Mat_GetVersion(file), MAT_FT_MAT5);
    matvar_t *array = Mat_VarRead(file, name);
    Mat_Close(file);
    assert_non_null(array);
    assert_int_equal(array->class_type, MAT_C_DOUBLE);
    assert_int_equal(array->rank, rank);
    assert_memory_equal(array->dims, shape, rank * sizeof *shape);
    return array;
}

static void assert_holds(const char *path, const size_t shape[3], const double *points,
                         const double *times) {
    matvar_t *array = read_array(path, "PointData", 3, shape);
    assert_memory_equal(array->data, points, shape[0] * shape[1] * shape[2] * sizeof *points);
    Mat_VarFree(array);
    array = read_array(path, "Time", 2, (size_t[]){shape[2], 1});
    assert_memory_equal(array->data, times, shape[2] * sizeof *times);
    Mat_VarFree(array);
}

static const double drifting_points[] = {0.1, 7, 2, 8, 3, 9, 4, -1, 5, -2, 6, -3,
                                         4.1, 6, 7, 6, 9, 6, 4, -1, 5, -2, 6, -3};

static void holds_positions_then_velocities_in_3d(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", drifting, NULL);
    assert_ok(record(world, "a.MAT", false, 2));
    assert_holds("a.MAT", (size_t[]){2, 6, 2}, drifting_points, (double[]){0, 1});
    weft_world_destroy(world);
}

static void has_four_columns_in_2d(void **state) {
    (void)state;
    weft_world *world = load_text("a.xsp", "mass 7 1 2 3 4 1 1\nmass -2 5 6 7 8 1 1\n", NULL);
    assert_ok(record(world, "a.mat", false, 1));
    assert_holds("a.mat", (size_t[]){2, 4, 1}, (double[]){1, 5, 2, 6, 3, 7, 4, 8}, (double[]){0});
    weft_world_destroy(world);
}

static void may_have_no_particles(void **state) {
    (void)state;
    weft_world *world = load_text("a.xsp", "visc 1\n", NULL);
    assert_ok(record(world, "a.mat", false, 2));
    assert_holds("a.mat", (size_t[]){0, 4, 2}, NULL, (double[]){0, 1});
    weft_world_destroy(world);
}

static void refuses_a_run_that_is_too_long_before_it_starts(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", drifting, NULL);
    assert_ok(weft_world_set_option(world, "time", "22e6", &test_error));
    assert_ok(record(world, "long.mat", false, 0));
    assert_ok(weft_world_set_option(world, "time", "23e6", &test_error));
    assert_fails(record(world, "long.mat", false, 0), WEFT_BAD_INPUT,
                 "long.mat: 23000001 frames are too large");
    assert_false(file_exists("long.mat"));
    weft_world_destroy(world);
}

static void keeps_the_frames_before_a_change_of_size(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", drifting, NULL);
    weft_recorder *recorder = NULL;
    assert_ok(weft_recorder_open("grown.mat", NULL, &recorder, &test_error));
    assert_ok(weft_recorder_write(recorder, world, 0, &test_error));
    assert_false(file_exists("grown.mat"));
    assert_ok(weft_world_add_particles(world, &(weft_particle)WEFT_PARTICLE_INIT, 1, &test_error));
    assert_fails(weft_recorder_write(recorder, world, 1, &test_error), WEFT_BAD_INPUT,
                 "frame 1 lacks the 2 particles");
    assert_ok(weft_recorder_close(recorder, &test_error));
    assert_holds("grown.mat", (size_t[]){2, 6, 1}, drifting_points, (double[]){0});
    weft_world_destroy(world);
}

static void a_failed_write_is_an_error_and_changes_nothing(void **state) {
    (void)state;
    /* Too small for the spool, for all that matio writes, and for its last byte alone. */
    static const size_t limits[] = {100, 300, 471};
    write_text("old.mat", "precious");
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        weft_world *world = load_text("a.yaml", drifting, NULL);
        assert_fails(record_on_small_disk(world, "old.mat", 2, limits[i]), WEFT_IO_ERROR,
                     "old.mat: cannot write: File too large");
        assert_file_is("old.mat", "precious");
        weft_world_destroy(world);
    }
    glob_t drafts;
    assert_int_equal(glob("old.mat.*", 0, NULL, &drafts), GLOB_NOMATCH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_positions_then_velocities_in_3d),
        cmocka_unit_test(has_four_columns_in_2d),
        cmocka_unit_test(may_have_no_particles),
        cmocka_unit_test(refuses_a_run_that_is_too_long_before_it_starts),
        cmocka_unit_test(keeps_the_frames_before_a_change_of_size),
        cmocka_unit_test(a_failed_write_is_an_error_and_changes_nothing),
    };
    return run_in_scratch(tests);
}
