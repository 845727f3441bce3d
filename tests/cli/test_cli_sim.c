/* weft sim */
#include "cli/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define SMALL_SHEET "hang --set cloth.0.grid.count=[8,8] "

static char table[1 << 16];

static void json_describes_the_run(void **state) {
    (void)state;
    write_text("fall.yaml", "gravity: [0, -8, 0]\nparticles: [position: [0, 1, 0]]\n");
    run_weft("sim fall.yaml --integrator rk4 --time 1/2 --fps 10 --dt 0.03 --json", 0);
    const json_t *run = printed_json();
    assert_true(json_is_true(json_object_get(run, "completed")));
    assert_true(number_in(run, "particles") == 1 && number_in(run, "frames") == 6);
    assert_true(number_in(run, "steps") == 20 && number_in(run, "force_evaluations") == 80);
    assert_true(number_in(run, "time") == 0.5);
    assert_near(number_in(run, "dt"), 0.025, 1e-15);
    assert_near(number_in(run, "final_mean_y"), 0, 1e-14);
    assert_true(number_in(run, "ms_per_frame") > 0);
    assert_string_equal(program_errors, "");
}

static void peak_strain_includes_frame_zero(void **state) {
    (void)state;
    run_weft("sim oscillator --json", 0);
    assert_near(number_in(printed_json(), "peak_mean_strain"), 0.5, 1e-15);
}

static void options_win_over_the_scene(void **state) {
    (void)state;
    run_weft("sim --solver cg --threads=2 --vector plain --newton 3 --tolerance 1e-14 " SMALL_SHEET
             "--set simulation.solver=cholmod --set simulation.steps=99 --time 0.1 --json",
             0);
    const json_t *run = printed_json();
    assert_string_equal(json_string_value(json_object_get(run, "solver")), "cg");
    assert_string_equal(json_string_value(json_object_get(run, "vector")), "plain");
    assert_true(number_in(run, "particles") == 64 && number_in(run, "threads") == 2);
    assert_true(number_in(run, "steps") == 6 && number_in(run, "newton_iterations") == 18);
    assert_true(number_in(run, "newton_limit_steps") == 6);
}

static void writes_every_output(void **state) {
    (void)state;
    run_weft("sim oscillator --steps 7 --dt 0.25 -o a.csv -o b.csv --stats s.csv --quiet", 0);
    assert_string_equal(program_output, "");
    assert_string_equal(program_errors, "");
    read_text("a.csv", table, sizeof table);
    assert_int_equal(count_lines(table), 1 + 2 * 2);
    assert_contains(table, "\n0,0,1,1.5,0,0,0,0,0\n1,1.75,0,0,0,0,0,0,0\n");
    assert_file_is("b.csv", table);
    read_text("s.csv", table, sizeof table);
    assert_int_equal(count_lines(table), 1 + 2);
}

/* The pins hold half a kilogram, the floor a quarter, and the fixed particle three. */
static void forces_are_written_and_resumed(void **state) {
    (void)state;
    write_text("loads.yaml",
               "gravity: [0, -10, 0]\n"
               "particles: [{position: [9, 1, 0]}, {position: [9, 2, 0], fixed: true, mass: 2}]\n"
               "springs: [{between: [0, 1], stiffness: 1e4}]\n"
               "cloth:\n"
               "- {grid: {count: [3, 3], size: [1, 1], origin: [5, 2, 0], v: [0, -1, 0]},\n"
               "   springs: {density: 0.5}, pins: [{edge: v0}]}\n"
               "- {grid: {count: [3, 3], size: [1, 1], origin: [0, 0.005, 0], v: [0, 0, 1]},\n"
               "   springs: {density: 0.25}}\n"
               "colliders: [{plane: {point: [0, 0, 0], normal: [0, 1, 0]}}]\n");
    run_weft("sim loads.yaml --fps 10 --time 1 --forces whole.csv", 0);
    read_text("whole.csv", table, sizeof table);
    assert_int_equal(count_lines(table), 1 + 3 * 11);
    assert_contains(table, "frame,time,kind,index,name,fx,fy,fz,tx,ty,tz,cx,cy,cz\n0,0,collider,");
    const struct {
        const char *start;
        double weight;
    } rows[] = {{"\n10,1,collider,0,plane,", 2.5},
                {"\n10,1,pins,0,pins,", 5},
                {"\n10,1,particle,1,pin,", 30}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_contains(table, rows[i].start);
        const char *fx = strstr(table, rows[i].start) + strlen(rows[i].start);
        assert_near(strtod(strchr(fx, ',') + 1, NULL) / rows[i].weight, -1, 0.01);
    }
    run_weft("sim loads.yaml --fps 10 --time 0.3 --forces parts.csv --checkpoint a.ckpt", 0);
    run_weft("sim loads.yaml --fps 10 --time 1 --forces parts.csv --resume a.ckpt", 0);
    assert_file_is("parts.csv", table);
    run_weft("sim loads.yaml --forces loads.yaml", 2);
    assert_contains(program_errors, "may not overwrite the scene");
}

static void the_summary_gives_the_step_used(void **state) {
    (void)state;
    run_weft("sim " SMALL_SHEET "--time 0.2 --fps 10 --dt 0.06", 0);
    assert_contains(program_output, "hang: 64 particles, 3 frames to t = 0.2 s");
    assert_contains(program_output, "4 of 0.05 s by backward-euler, 0 retried");
    assert_contains(program_output, "at the limit of 1");
}

static void a_diverged_run_keeps_its_good_frames(void **state) {
    (void)state;
    run_weft("sim oscillator --integrator forward-euler --dt 1 --time 1000 -o a.csv --json", 1);
    assert_contains(program_errors, "oscillator: diverged at time ");
    const json_t *run = printed_json();
    assert_true(json_is_false(json_object_get(run, "completed")));
    assert_between(number_in(run, "frames"), 1, 1000);
    read_text("a.csv", table, sizeof table);
    assert_int_equal(count_lines(table), 1 + 2 * (int32_t)number_in(run, "frames"));
    assert_true(!strstr(table, "nan") && !strstr(table, "inf"));
}

static void the_summary_of_an_adaptive_run_gives_the_mean_step(void **state) {
    (void)state;
    run_weft("sim oscillator --adaptive --integrator heun --fps 1 --dt 1", 0);
    assert_contains(program_output, " s on average by heun, ");
    assert_contains(program_output, " rejected\n");

    run_weft("sim oscillator --integrator ode45 --fps 1 --dt 1 --tolerance 1e-9 --json", 0);
    const json_t *run = printed_json();
    const double steps = number_in(run, "steps");
    assert_true(json_is_true(json_object_get(run, "adaptive")));
    assert_near(number_in(run, "dt"), 1 / steps, 1e-15);
    run_weft("sim oscillator --integrator ode45 --fps 1 --dt 1 --tolerance 1e-9 --rtol 1e-3 --json",
             0);
    assert_between(number_in(printed_json(), "steps"), 1, steps / 4);
}

static void keep_going_leaves_valid_outputs(void **state) {
    (void)state;
    run_weft("sim spring --integrator forward-euler --dt 1 --time 500 --keep-going --json "
             "-o a.csv -o a.xsp -o a.mat --stats s.csv",
             0);
    const json_t *run = printed_json();
    assert_true(number_in(run, "frames") == 501);
    assert_true(json_is_false(json_object_get(run, "finite")));
    assert_true(json_is_null(json_object_get(run, "final_mean_y")));
    assert_contains(program_errors, "a.xsp: the final state is not finite");
    read_text("a.csv", table, sizeof table);
    assert_int_equal(count_lines(table), 1 + 2 * 501);
    run_weft("info a.xsp", 0);
}

static void a_springies_file_may_be_saved_over_itself(void **state) {
    (void)state;
    write_text("a.xsp", "step 1\nmass 1 630 50 4 0 1 1\n");
    run_weft("sim a.xsp --model xspringies --steps 4 -o ./a.xsp", 0);
    assert_string_equal(program_errors, "");
    read_text("a.xsp", table, sizeof table);
    assert_contains(table, "\nmass 1 635 50 -4 0 1 1\n");
}

static void wait_for_content(const char *path) {
    struct stat info = {0};
    for (int32_t ms = 0; ms < 60000 && (stat(path, &info) != 0 || info.st_size == 0); ms++)
        usleep(1000);
}

static void an_interrupted_run_completes_its_outputs(void **state) {
    (void)state;
    const pid_t child =
        start_weft("sim spring --steps 1e9 -o stopped.xsp -o stopped.csv", "stdout", "stderr");
    wait_for_content("stopped.csv");
    assert_int_equal(kill(child, SIGTERM), 0);
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    read_text("stopped.xsp", table, sizeof table);
    assert_contains(table, "\nmass 1 0 -1.5 0 0 1 1\n");
}

static void warnings_go_to_standard_error(void **state) {
    (void)state;
    write_text("a.xsp", "mass 1 9 9 0 0 1 1\ncolour red\n");
    run_weft("sim a.xsp --json", 0);
    assert_contains(program_errors, "a.xsp:2: 'colour' is no record");
    assert_true(number_in(printed_json(), "time") == 20);
}

static void assert_bar_shows(const char *arguments, const char *first_reading) {
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    run_weft_to(arguments, "stdout", ptsname(terminal), 0);
    char screen[1024] = "";
    assert_true(read(terminal, screen, sizeof screen - 1) > 0);
    close(terminal);
    assert_contains(screen, "#-");
    assert_contains(screen, first_reading);
    assert_contains(screen, " left");
}

static void a_terminal_gets_a_progress_bar(void **state) {
    (void)state;
    assert_bar_shows("sim oscillator --fps 4", " 25%  0:");
    assert_bar_shows("sim " SMALL_SHEET "--steps 5", " 20%  0:");
}

static void a_closed_pipe_loses_no_output(void **state) {
    (void)state;
    run_weft_neglected("sim " SMALL_SHEET "--set cloth.0.rest_angle=flat --time 0.1 -o piped.pc2",
                       0);
    struct stat info;
    assert_int_equal(stat("piped.pc2", &info), 0);
    assert_int_equal(info.st_size, 32 + 7 * 64 * 12);
    run_weft_neglected("sim absent.yaml", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_describes_the_run),
        cmocka_unit_test(peak_strain_includes_frame_zero),
        cmocka_unit_test(options_win_over_the_scene),
        cmocka_unit_test(writes_every_output),
        cmocka_unit_test(forces_are_written_and_resumed),
        cmocka_unit_test(the_summary_gives_the_step_used),
        cmocka_unit_test(a_diverged_run_keeps_its_good_frames),
        cmocka_unit_test(the_summary_of_an_adaptive_run_gives_the_mean_step),
        cmocka_unit_test(keep_going_leaves_valid_outputs),
        cmocka_unit_test(a_springies_file_may_be_saved_over_itself),
        cmocka_unit_test(an_interrupted_run_completes_its_outputs),
        cmocka_unit_test(warnings_go_to_standard_error),
        cmocka_unit_test(a_terminal_gets_a_progress_bar),
        cmocka_unit_test(a_closed_pipe_loses_no_output),
    };
    return run_in_scratch(tests);
}
