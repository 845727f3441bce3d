/* Runs that are stopped, killed and resumed, against runs that were not. */
#include "cli/program.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHEET "hang --set 'cloth.0.grid.count=[6,6]'"
#define EVERY_OUTPUT(folder)                                                                      \
    " -o " folder "/a.csv -o " folder "/a.mat -o " folder "/a.pc2 -o " folder "/a.glb -o " folder \
    "/a.obj -o " folder "/f%04d.obj --stats " folder "/stats.csv"

static void shell(const char *script) {
    assert_shell(script, "", "");
}

static void assert_same_file(const char *path, const char *other) {
    assert_shell("cmp \"$0\" \"$1\"", path, other);
}

/* The folders have the same files and no others. Of the statistics, wall times are left out. */
static void assert_same_outputs(void) {
    shell("diff -r -x stats.csv whole parts\n"
          "for f in whole parts; do cut -d, -f1-15,24 $f/stats.csv >$f.txt; done\n"
          "cmp whole.txt parts.txt");
}

static int clear_folder(void **state) {
    (void)state;
    shell("rm -rf ./*; mkdir whole parts");
    return 0;
}

static void run_with(const char *common, const char *more) {
    char line[1024];
    snprintf(line, sizeof line, "sim %s %s", common, more);
    run_weft(line, 0);
}

static void a_finished_run_is_extended(void **state) {
    static const char *const runs[] = {
        SHEET " --preroll 0.1",
        SHEET " --integrator bdf2",
        SHEET " --integrator ab4 --dt auto",
        SHEET " --integrator ode45",
        "twist --set 'cloth.0.grid.count=[9,3]' --space input",
    };
    static const char *const totals[] = {"frames", "steps", "newton_iterations", "peak_mean_strain",
                                         "dt"};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        clear_folder(state);
        run_with(runs[i], "--time 0.2 --json" EVERY_OUTPUT("whole"));
        json_t *expected = json_deep_copy(printed_json());
        run_with(runs[i], "--time 0 --checkpoint c" EVERY_OUTPUT("parts"));
        run_with(runs[i], "--time 0.1 --checkpoint c --resume c" EVERY_OUTPUT("parts"));
        for (int32_t again = 0; again < 2; again++) {
            run_with(runs[i], "--time 0.2 --checkpoint c --resume c --json" EVERY_OUTPUT("parts"));
            assert_string_equal(program_errors, "");
            assert_same_outputs();
            for (size_t k = 0; k < COUNT_OF(totals); k++)
                assert_true(number_in(printed_json(), totals[k]) == number_in(expected, totals[k]));
        }
        json_decref(expected);
    }
}

#define EVERY_CLOTH(folder, cloth)                                                              \
    " -o '" folder "/a" cloth ".csv' -o '" folder "/a" cloth ".mat' -o '" folder "/a" cloth     \
    ".pc2' -o '" folder "/a" cloth ".glb' -o '" folder "/a" cloth ".obj' -o '" folder "/" cloth \
    "-" cloth "-%04d.obj'"

static void each_cloth_gets_its_files_from_one_run(void **state) {
    clear_folder(state);
    const char *triangle = "v 0 5 0\nv 1 5 0\nv 0 5 1\nf 1 2 3\n";
    write_text("in1.obj", triangle);
    write_text("two.yaml",
               "cloth: [{grid: {count: [3, 3]}, pins: [corners: [0]]}, {mesh: in1.obj}]");
    run_with("two.yaml --time 0.1 --cloth 0", EVERY_CLOTH("whole", "0"));
    run_with("two.yaml --time 0.1 --cloth 1", EVERY_CLOTH("whole", "{cloth}"));
    run_with("two.yaml --time 0.05 --checkpoint c", EVERY_CLOTH("parts", "{cloth}"));
    run_with("two.yaml --time 0.1 --resume c", EVERY_CLOTH("parts", "{cloth}"));
    assert_string_equal(program_errors, "");
    shell("diff -r whole parts && ! cmp -s parts/a0.pc2 parts/a1.pc2");

    write_text("many.yaml",
               "cloth: [&a {grid: {count: [2, 2]}}, *a, *a, *a, *a, *a, *a, *a, *a, *a, *a]");
    const char *const refusals[][2] = {
        {"sim two.yaml -o 'in{cloth}.obj'", "in1.obj: "},
        {"sim two.yaml -o 'b{cloth}.pc2' -o b1.pc2", "two outputs are this one file"},
        {"sim two.yaml --stats '{cloth}.csv'", "of the whole scene"},
        {"sim oscillator -o '{cloth}.csv'", "has no cloth"},
        {"sim many.yaml -o '{cloth}%d.obj'", "between {cloth} and the frame"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        run_weft(refusals[i][0], 2);
        assert_contains(program_errors, refusals[i][1]);
    }
    assert_file_is("in1.obj", triangle);
    assert_false(file_exists("in0.obj"));
}

/* Release 0.1.0 saved it, when this scene had no air and used backward Euler. */
static void a_bundled_scene_that_has_changed_is_resumed_as_it_was(void **state) {
    (void)state;
#define STRIP "--set 'cloth.0.grid.count=[5,2]' --time 0.2 --json"
    run_with(SCENE_DIR "/earlier/0.1.0/twist.yaml " STRIP, "");
    const double strain = number_in(printed_json(), "peak_mean_strain");
    run_with("twist " STRIP, "--checkpoint c --resume " SCENE_DIR "/../tests/cli/twist-0.1.0.ckpt");
    assert_string_equal(program_errors, "");
    assert_near(number_in(printed_json(), "peak_mean_strain"), strain, 0.1 * strain);
    run_with("twist " STRIP, "--resume c --time 0.3");
    assert_string_equal(program_errors, "");
}

static void an_older_checkpoint_drops_later_frames(void **state) {
    (void)state;
    run_with(SHEET, "--time 0.1 --checkpoint c" EVERY_OUTPUT("parts"));
    run_with(SHEET, "--time 0.3 --resume c" EVERY_OUTPUT("parts"));
    run_with(SHEET, "--time 0.2 --resume c" EVERY_OUTPUT("parts"));
    run_with(SHEET, "--time 0.2" EVERY_OUTPUT("whole"));
    shell("rm parts/f001[3-8].obj");
    assert_same_outputs();
}

static void a_short_last_frame_is_replaced(void **state) {
    (void)state;
    run_with(SHEET, "--time 0.11 --checkpoint c --stats s.csv");
    run_with(SHEET, "--time 0.2 --resume c --stats s.csv");
    run_with(SHEET, "--time 0.2 --stats whole.csv");
    shell("cut -d, -f1,2 s.csv >a; cut -d, -f1,2 whole.csv >b; cmp a b");

    run_with(SHEET, "--steps 1 --checkpoint c -o steps.csv");
    run_with(SHEET, "--steps 8 --resume c -o steps.csv");
    run_with(SHEET, "--steps 8 -o whole.csv");
    assert_same_file("steps.csv", "whole.csv");
}

static void a_new_output_starts_with_the_next_frame(void **state) {
    (void)state;
    run_with(SHEET, "--time 0.2 -o whole.csv");
    run_with(SHEET, "--time 0.1 --checkpoint c -o a.csv");
    run_with(SHEET, "--time 0.2 --resume c -o b.csv");
    shell("tail -n +2 b.csv | cat a.csv - | cmp - whole.csv; mv a.csv moved.csv");
    run_with(SHEET, "--time 0.2 --resume c -o moved.csv -o a.csv");
    assert_contains(program_errors,
                    "a.csv: its earlier frames are gone, so it starts anew at frame 7");
    assert_same_file("moved.csv", "whole.csv");
    assert_same_file("a.csv", "b.csv");
}

/* Of a checkpoint that is not this file, which is 0 for none. */
static ino_t wait_for_checkpoint(const char *path, ino_t old) {
    struct stat info = {0};
    for (int32_t tries = 0; stat(path, &info) != 0 || info.st_ino == old; tries++) {
        assert_true(tries < 600000);
        usleep(100);
    }
    return info.st_ino;
}

static void stop(pid_t child, int number) {
    int status = 0;
    assert_int_equal(kill(child, number), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

static double time_of_checkpoint(void) {
    weft_world *world = NULL;
    weft_checkpoint *checkpoint = NULL;
    const char *const overrides[] = {"cloth.0.grid.count=[6,6]", "simulation.integrator=bdf2",
                                     NULL};
    assert_ok(load_file(SCENE_DIR "/hang.yaml", overrides, &world));
    assert_ok(weft_checkpoint_read("c", &checkpoint, &test_error));
    assert_ok(weft_world_restore(world, checkpoint, &test_error));
    const double time = weft_world_time(world);
    weft_checkpoint_destroy(checkpoint);
    weft_world_destroy(world);
    return time;
}

/* Goes on for some frames from the checkpoint, and runs as far in one piece. */
static void assert_run_ends_well(int32_t more_frames) {
    char common[256];
    snprintf(common, sizeof common, SHEET " --integrator bdf2 --time %.0f/60",
             60 * time_of_checkpoint() + more_frames);
    run_with(common, "--checkpoint c --resume c" EVERY_OUTPUT("parts"));
    run_with(common, EVERY_OUTPUT("whole"));
    assert_same_outputs();
}

#define ENDLESS "sim " SHEET " --integrator bdf2 --time 1000 --checkpoint c" EVERY_OUTPUT("parts")

static void twenty_kills_lose_nothing(void **state) {
    (void)state;
    uint32_t seed = 1;
    for (int32_t round = 0; round < 20; round++) {
        struct stat last = {0};
        stat("c", &last);
        const pid_t child = start_weft(round == 0 ? ENDLESS " --checkpoint-every 3"
                                                  : ENDLESS " --checkpoint-every 3 --resume c",
                                       "stdout", "stderr");
        /* Every fourth may come while the run is still taking up its outputs. */
        if (round % 4 != 3) wait_for_checkpoint("c", last.st_ino);
        usleep(rand_r(&seed) % 30000);
        stop(child, SIGKILL);
        /* It has nothing to say but that so long a .glb does not suit every player. */
        read_text("stderr", program_errors, sizeof program_errors);
        assert_in_range(count_lines(program_errors), 0, 1);
        if (program_errors[0]) assert_contains(program_errors, "a.glb: past 256 frames");
    }
    assert_true(time_of_checkpoint() >= 14 * 3 / 60.0);
    assert_run_ends_well(4);
}

static void a_signal_finishes_the_frame_and_saves(void **state) {
    static const int signals[] = {SIGINT, SIGTERM};
    signal(SIGINT, SIG_DFL); /* which a shell ignores for a job in the background */
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        clear_folder(state);
        const pid_t child = start_weft(ENDLESS " --checkpoint-every 99999", "stdout", "stderr");
        wait_for_checkpoint("parts/f0005.obj", 0);
        stop(child, signals[i]);
        assert_true(time_of_checkpoint() >= 5 / 60.0);
        char common[256];
        snprintf(common, sizeof common, SHEET " --integrator bdf2 --time %.17g",
                 time_of_checkpoint());
        run_with(common, EVERY_OUTPUT("whole"));
        assert_same_outputs();
        assert_run_ends_well(3);
    }
}

static void a_later_signal_abandons_the_frame(void **state) {
    (void)state;
    const pid_t child = start_weft(
        "sim spring --time 1e6 --fps 1e-6 --dt 1e-4 --checkpoint c -o a.csv", "stdout", "stderr");
    wait_for_checkpoint("c", 0);
    shell("cp c first");
    usleep(100000);
    kill(child, SIGTERM);
    usleep(600000);
    stop(child, SIGTERM);
    assert_same_file("c", "first");
}

static void refusals_leave_every_file_as_it_was(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--resume missing", "missing: cannot read"},
        {"--resume whole", "no regular file"},
        {"--resume text", "text: not a checkpoint"},
        {"--resume short", "short: the checkpoint is cut short"},
        {"--resume flipped", "flipped: the checkpoint is damaged"},
        {"--resume newer", "has version 99, and this Weft reads 1 to 2"},
        {"--resume huge", "its header says"},
        {"--resume c --set gravity=[0,-1,0]", "c: the checkpoint is of another scene"},
        {"--resume c --fps 24", "give the same --fps"},
        {"--resume c --time 0.05", "give a later --time"},
        {"--resume c --steps 60", "a run of --steps and one of --time"},
        {"--resume c --space input", "a.csv: it no longer has the frames"},
        {"--resume c -o whole/a.pc2", "whole/a.pc2: it no longer has the frames"},
        {"--resume c --stats c", "may not overwrite the checkpoint"},
        {"--checkpoint parts/a.glb", "two outputs are this one file"},
        {"--checkpoint nowhere/c", "nowhere/c: cannot write"},
        {"--checkpoint whole", "whole: cannot write"},
        {"--checkpoint c --checkpoint-every 0", "1 or more"},
        {"--checkpoint-every 5", "there is no --checkpoint"},
    };
    run_with(SHEET, "--time 0.1 --checkpoint c" EVERY_OUTPUT("parts"));
    shell("cp -r parts before; cp c kept; echo words >text; echo words >whole/a.pc2\n"
          "head -c 500 c >short; cp c huge; truncate -s 100G huge\n"
          "{ head -c 900 c; printf 12345678; tail -c +909 c; } >flipped\n"
          "{ head -c 8 c; printf c; tail -c +10 c; } >newer");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char line[1024];
        snprintf(line, sizeof line, "sim %s %s", SHEET EVERY_OUTPUT("parts"), cases[i][0]);
        run_weft(line, 2);
        assert_contains(program_errors, cases[i][1]);
        shell("diff -r parts before; cmp c kept");
    }
}

static void no_input_is_overwritten(void **state) {
    (void)state;
    static const char *const inputs[] = {"s.yaml", "cloth.obj", "start.obj", "body.obj",
                                         "body.pc2"};
    write_text("cloth.obj", "v 0 1 0\nv 1 1 0\nv 0 1 1\nf 1 2 3\n");
    write_text("body.obj", "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n");
    write_text("s.yaml", "cloth: [{mesh: {file: cloth.obj, start: start.obj}}]\n"
                         "colliders: [{mesh: {file: body.obj, cache: {file: body.pc2}}}]\n");
    run_weft("sim body.obj --time 0 -o body.pc2", 0);
    shell("cp cloth.obj start.obj; echo kept >old.csv; cat s.yaml *.obj body.pc2 old.csv >all");
    for (size_t i = 0; i < 2 * COUNT_OF(inputs); i++) {
        char line[128];
        snprintf(line, sizeof line, "sim s.yaml -o old.csv --%s ./%s",
                 i % 2 ? "stats" : "checkpoint", inputs[i / 2]);
        run_weft(line, 2);
        assert_contains(program_errors, "may not overwrite");
    }
    run_weft("sim s.yaml -o old.csv --integrator rk4", 2);
    assert_contains(program_errors, "needs an implicit integrator");
    shell("cat s.yaml *.obj body.pc2 old.csv | cmp - all");
}

static void run_on_small_disk(const char *arguments, rlim_t bytes) {
    struct rlimit usual;
    int status = 0;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max}), 0);
    const pid_t child = start_weft(arguments, "stdout", "stderr");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 2);
    read_text("stderr", program_errors, sizeof program_errors);
    assert_contains(program_errors, "cannot write: File too large");
}

static void a_full_disk_is_an_error(void **state) {
    (void)state;
    static const char *const outputs[] = {"-o a.csv",   "--stats a.txt",      "-o a.mat",
                                          "-o a.pc2",   "-o a.glb",           "-o a.obj",
                                          "-o a%d.obj", "--checkpoint a.ckpt"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        char line[128];
        snprintf(line, sizeof line, "sim " SHEET " --time 0.1 %s", outputs[i]);
        run_on_small_disk(line, 600);
    }
    run_on_small_disk("sim jelly --time 0.1 -o a.xsp", 200);
    run_on_small_disk("sim jelly --time 0.1 -o a.xsp.gz", 200);
    run_weft("sim spring --stats /dev/full", 2);
    assert_contains(program_errors, "No space left");

    run_on_small_disk(ENDLESS " --checkpoint-every 4", 100000);
    assert_true(time_of_checkpoint() > 0);
    assert_run_ends_well(5);
}

static void the_sweep_runs_under_parallel(void **state) {
    (void)state;
    setenv("WEFT", WEFT_PROGRAM, 1);
    write_text("it's {} $a.yaml", "simulation: {time: 0.2}\ncloth: [{grid: {count: [4, 4]}}]\n");
    run_weft(
        "sim it* --set 'gravity=[0, -2, 0]' --time 0.1 --checkpoint parts/2.ckpt -o parts/2.pc2",
        0);
    run_weft("sim it* --set 'gravity=[0, -2, 0]' -o whole/2.pc2", 0);
    assert_shell("HOME=$PWD \"$0\" parts it* gravity '[0, -1, 0]' '[0, -2, 0]' '[0, -3, 0]'",
                 EXAMPLE_DIR "/sweep.sh", "");
    assert_same_file("parts/2.pc2", "whole/2.pc2");
    for (int32_t g = 1; g <= 3; g++) {
        char path[32];
        snprintf(path, sizeof path, "parts/%d.json", g);
        read_text(path, program_output, sizeof program_output);
        /* Backward Euler falls by g h^2 n (n + 1) / 2. */
        assert_near(number_in(printed_json(), "final_mean_y"), -g * 78 / 3600.0, 1e-6);
    }
}

static void a_task_of_the_job_array_resumes(void **state) {
    (void)state;
    setenv("WEFT", WEFT_PROGRAM, 1);
    write_text("list", "hang\npendulum\n");
    assert_shell("export SLURM_ARRAY_TASK_ID=2; \"$0\" list --time 0.1; \"$0\" list --time 0.2",
                 EXAMPLE_DIR "/shots.sh", "");
    run_weft("sim pendulum --time 0.2 -o whole.pc2", 0);
    assert_same_file("shot-2.pc2", "whole.pc2");
}

static void a_checkpoint_that_is_not_resumed_is_kept(void **state) {
    (void)state;
    run_with(SHEET, "--time 0.2 --checkpoint c");
    run_with(SHEET, "--time 0.3 --checkpoint c --resume c");
    run_weft("sim " SHEET " --checkpoint c -o absent/a.csv", 2);
    assert_false(file_exists("c.old"));
    shell("cp c first");

    run_with(SHEET, "--time 0.1 --checkpoint c --checkpoint-every 1");
    assert_string_equal(
        program_errors,
        "warning: c: this run does not --resume it, so the earlier one is kept as c.old\n");
    assert_same_file("c.old", "first");
    assert_near(time_of_checkpoint(), 0.1, 1e-12);

    run_weft("sim " SHEET " --checkpoint c --stats c.old", 2);
    run_with(SHEET, "--time 0.4 --checkpoint c --resume c.old");
    assert_same_file("c.old", "first");
    shell("cp c second");
    run_with(SHEET, "--time 0.5 --checkpoint c --resume first");
    assert_same_file("c.old", "second");
}

#define IN_EMPTY_FOLDER(test) cmocka_unit_test_setup(test, clear_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_EMPTY_FOLDER(a_finished_run_is_extended),
        IN_EMPTY_FOLDER(each_cloth_gets_its_files_from_one_run),
        IN_EMPTY_FOLDER(an_older_checkpoint_drops_later_frames),
        IN_EMPTY_FOLDER(a_bundled_scene_that_has_changed_is_resumed_as_it_was),
        IN_EMPTY_FOLDER(a_short_last_frame_is_replaced),
        IN_EMPTY_FOLDER(a_new_output_starts_with_the_next_frame),
        IN_EMPTY_FOLDER(twenty_kills_lose_nothing),
        IN_EMPTY_FOLDER(a_signal_finishes_the_frame_and_saves),
        IN_EMPTY_FOLDER(a_later_signal_abandons_the_frame),
        IN_EMPTY_FOLDER(refusals_leave_every_file_as_it_was),
        IN_EMPTY_FOLDER(no_input_is_overwritten),
        IN_EMPTY_FOLDER(a_full_disk_is_an_error),
        IN_EMPTY_FOLDER(the_sweep_runs_under_parallel),
        IN_EMPTY_FOLDER(a_task_of_the_job_array_resumes),
        IN_EMPTY_FOLDER(a_checkpoint_that_is_not_resumed_is_kept),
    };
    return run_in_scratch(tests);
}
