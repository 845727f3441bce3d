/* Recording runs. */
#include "io/runs.h"

#include <unistd.h>

static const char drifting[] =
    "gravity: [0, 0, 0]\n"
    "simulation: {integrator: forward-euler, dt: 1/4}\n"
    "particles: [{position: [0.1, 2, 3], velocity: [0, 4, 0], mass: 3}]\n";

static void record_once(weft_world *world, const char *path, bool statistics, int64_t frames) {
    assert_ok(record(world, path, statistics, frames));
    weft_world_destroy(world);
}

static void csv_has_every_digit_of_every_frame(void **state) {
    (void)state;
    record_once(load_text("a.yaml", drifting, NULL), "a.CSV", false, 2);
    assert_file_is("a.CSV", "frame,time,id,x,y,z,vx,vy,vz\n"
                            "0,0,0,0.10000000000000001,2,3,0,4,0\n"
                            "1,1,0,0.10000000000000001,6,3,0,4,0\n");
}

static void csv_of_a_springies_file_has_its_ids_and_replaces_a_longer_file(void **state) {
    (void)state;
    write_text("a.csv", drifting);
    record_once(load_text("a.xsp", "mass 7 1 2 3 4 1 1\nmass -2 5 6 7 8 1 1\n", NULL), "a.csv",
                false, 1);
    assert_file_is("a.csv", "frame,time,id,x,y,vx,vy\n0,0,7,1,2,3,4\n0,0,-2,5,6,7,8\n");
}

static void statistics_give_the_work_of_each_frame(void **state) {
    (void)state;
    record_once(load_text("a.yaml", drifting, NULL), "stats.txt", true, 3);
    char text[2048];
    read_text("stats.txt", text, sizeof text);
    assert_int_equal(count_lines(text), 4);
    assert_contains(text, "frame,time,kinetic_energy,potential_energy,total_energy,mean_strain,"
                          "max_strain,steps,retried_steps,force_evaluations,");
    assert_contains(text, "\n0,0,24,0,24,0,0,0,0,0,");
    assert_contains(text, "\n2,2,24,0,24,0,0,4,0,4,");
}

static void leaves_files_alone_until_the_first_frame(void **state) {
    (void)state;
    write_text("old.csv", "precious");
    record_once(NULL, "old.csv", false, 0);
    assert_file_is("old.csv", "precious");
    record_once(NULL, "new.mat", false, 0);
    assert_false(file_exists("new.mat"));
    record_once(NULL, "new.csv", false, 0);
    assert_false(file_exists("new.csv"));
}

static void refuses_what_it_cannot_write(void **state) {
    (void)state;
    weft_recorder *recorder = NULL;
    assert_fails(weft_recorder_open("no/a.csv", NULL, &recorder, &test_error), WEFT_IO_ERROR,
                 "no/a.csv: cannot write: No such file");
    assert_fails(weft_recorder_open("a.doc", NULL, &recorder, &test_error), WEFT_BAD_INPUT,
                 "a.doc: unknown kind of output");
    assert_int_equal(symlink("/dev/null", "device.mat"), 0);
    assert_fails(weft_recorder_open("device.mat", NULL, &recorder, &test_error), WEFT_IO_ERROR,
                 "device.mat: cannot write");
    assert_null(recorder);
    assert_false(file_exists("a.doc"));
}

static void a_full_disk_is_an_error(void **state) {
    (void)state;
    assert_int_equal(symlink("/dev/full", "full.csv"), 0);
    weft_world *world = load_text("a.yaml", drifting, NULL);
    weft_recorder *recorder = NULL;
    assert_ok(weft_recorder_open("full.csv", NULL, &recorder, &test_error));
    assert_fails(weft_recorder_write(recorder, world, 0, &test_error), WEFT_IO_ERROR,
                 "full.csv: cannot write: No space left");
    weft_recorder_close(recorder, NULL);
    weft_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_has_every_digit_of_every_frame),
        cmocka_unit_test(csv_of_a_springies_file_has_its_ids_and_replaces_a_longer_file),
        cmocka_unit_test(statistics_give_the_work_of_each_frame),
        cmocka_unit_test(leaves_files_alone_until_the_first_frame),
        cmocka_unit_test(refuses_what_it_cannot_write),
        cmocka_unit_test(a_full_disk_is_an_error),
    };
    return run_in_scratch(tests);
}
