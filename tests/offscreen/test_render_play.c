/* `weft render --play`. */
#include "pictures.h"

#include <stdio.h>

#define SMALL " --size 160x90 --threads 1"

/* Its last frame comes after half a step. */
static void write_scene(void) {
    write_text("a.yaml", "simulation: {time: 0.25, fps: 10}\n"
                         "cloth:\n"
                         "  - {grid: {count: [4, 4]}, pins: [{corners: [0, 1]}]}\n"
                         "  - {grid: {count: [3, 3], origin: [0, 0.5, 0]}}\n"
                         "colliders:\n"
                         "  - sphere: {center: [1.5, 0, 0.5], radius: 0.2}\n"
                         "    motion: {keys: [{time: 0}, {time: 1, translate: [0, 3, 0]}]}\n");
}

static void assert_frames_match(const char *recording, int32_t tolerance) {
    char text[256], run[32];
    snprintf(text, sizeof text, "render a.yaml --play %s -o play%%d.png --json" SMALL, recording);
    run_weft(text, 0);
    assert_string_equal(program_errors, "");
    assert_near(number_in(printed_json(), "frames"), 4, 0);
    assert_near(number_in(printed_json(), "time"), 0.25, 0);
    for (int frame = 0; frame < 4; frame++) {
        snprintf(text, sizeof text, "play%d.png", frame);
        snprintf(run, sizeof run, "run%d.png", frame);
        assert_in_range(count_differences(text, run), 0, tolerance);
    }
}

static void a_recording_gives_the_pictures_of_its_run(void **state) {
    (void)state;
    write_scene();
    run_weft("render a.yaml -o run%d.png" SMALL, 0);
    assert_true(count_differences("run2.png", "run3.png") > 200);
    run_weft("sim a.yaml -o a.csv -o a.mat -o a.pc2 -o 'a-{cloth}.pc2'", 0);
    assert_frames_match("a.csv", 0);
    assert_frames_match("a.mat", 0);
    assert_frames_match("a.pc2", 20); /* which has single precision */
    assert_frames_match("'a-{cloth}.pc2'", 20);
}

static void a_video_has_the_recordings_rate_and_may_end_early(void **state) {
    (void)state;
    write_scene();
    run_weft("sim a.yaml --fps 20 -o a.csv -o a.pc2", 0);
    run_weft("render a.yaml --play a.csv --time 0.1 -o a.mp4" SMALL, 0);
    assert_string_equal(probe_video("a.mp4"), "160,90,20/1,3\n");
    run_weft("render a.yaml --play a.pc2 -o a.png" SMALL, 0);
    assert_contains(program_errors, "give --fps");
}

static void a_recording_of_another_scene_is_refused(void **state) {
    (void)state;
    write_scene();
    run_weft("sim a.yaml -o a.pc2", 0);
    run_weft("sim a.yaml --cloth 0 -o a-0.pc2", 0);
    run_weft("sim a.yaml --cloth 1 --time 0.1 -o a-1.pc2", 0);
    static const char *const cases[][2] = {
        {"sheet --play a.pc2", "a.pc2: the recording has 25 particles"},
        {"sheet --play 'a-{cloth}.pc2'", "a-0.pc2: the recording has 16 particles"},
        {"a.yaml --play 'a-{cloth}.pc2'", "a-1.pc2: it has 2 frames"},
        {"a.yaml --play a.pc2 --set cloth.0.grid.v=[0,1,0]", "a.pc2: the recording starts"},
        {"a.yaml --play none.pc2", "none.pc2: cannot open"},
        {"a.yaml --play a.glb", "a.glb: this kind of file cannot be played"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char arguments[256];
        snprintf(arguments, sizeof arguments, "render %s -o refused.png", cases[i][0]);
        run_weft(arguments, 2);
        assert_contains(program_errors, cases[i][1]);
        assert_false(file_exists("refused.png"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_gives_the_pictures_of_its_run),
        cmocka_unit_test(a_video_has_the_recordings_rate_and_may_end_early),
        cmocka_unit_test(a_recording_of_another_scene_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_darkroom, leave_scratch);
}
