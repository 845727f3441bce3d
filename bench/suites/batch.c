/* What many short runs of a small world cost: a reset, and a batch across the cores. */
#include "suites/suites.h"

#include "harness/support.h"

#include <stdlib.h>

enum { WORLDS = 16, RESETS = 9 };

/* A cotton towel that falls on a tray and two fingers. */
static weft_world *create_towel(int32_t side, weft_vector_path path) {
    char text[512];
    snprintf(text, sizeof text,
             "simulation: {vector: %s}\n"
             "cloth: [{grid: {count: [%d, %d], size: [0.4, 0.4], origin: [0, 0.05, 0]},"
             " fabric: cotton}]\n"
             "colliders: [{box: {center: [0.2, -0.02, 0.2], size: [0.6, 0.04, 0.6]}},"
             " {sphere: {center: [0.1, 0.02, 0.1], radius: 0.02}},"
             " {capsule: {from: [0.3, 0.01, 0.2], to: [0.3, 0.01, 0.3], radius: 0.01}}]",
             weft_vector_path_name(path), side, side);
    weft_world *world = NULL;
    weft_error error;
    require(weft_world_load_text(text, "towel", NULL, &world, &error), &error);
    return world;
}

static double median_of(double *values, int32_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* s */
static double time_steps(weft_world *world, int32_t steps) {
    weft_error error;
    const double start = seconds_now();
    for (int32_t i = 0; i < steps; i++) require(weft_world_step(world, &error), &error);
    return seconds_now() - start;
}

static double setup_seconds(const weft_world *world) {
    weft_stats stats = WEFT_STATS_INIT;
    weft_world_get_stats(world, &stats);
    return stats.setup_seconds;
}

/* An episode pins a corner and moves it. */
static double time_episode(weft_world *world, int32_t steps) {
    weft_error error;
    require(weft_world_set_fixed(world, &(int32_t){0}, 1, true, &error), &error);
    require(weft_world_move_pin(world, 0, (const double[]){0, 0.051, 0}, &error), &error);
    return time_steps(world, steps);
}

/* s: the call, and all that the next step compiles and analyses. */
static double time_reset(weft_world *world, const weft_world *snapshot) {
    weft_error error;
    const double start = seconds_now();
    require(weft_world_assign(world, snapshot, &error), &error);
    const double call = seconds_now() - start;
    time_steps(world, 1);
    return call + setup_seconds(world) - setup_seconds(snapshot);
}

/* s: each world goes from the snapshot through so many frames, with a call for each. */
static double time_batch(weft_world *const worlds[WORLDS], const weft_world *snapshot,
                         int32_t frames, int32_t threads) {
    weft_error error;
    weft_batch_options options = WEFT_BATCH_OPTIONS_INIT;
    options.threads = threads;
    for (int32_t i = 0; i < WORLDS; i++)
        require(weft_world_assign(worlds[i], snapshot, &error), &error);
    const double start = seconds_now();
    for (int32_t frame = 1; frame <= frames; frame++) {
        double until[WORLDS];
        for (int32_t i = 0; i < WORLDS; i++) until[i] = weft_world_frame_time(worlds[i], frame);
        require(weft_worlds_advance(worlds, WORLDS, until, &options, NULL, NULL, &error), &error);
    }
    return seconds_now() - start;
}

static void time_towels(const bench_options *options, bench_report *report, bench_trial trial) {
    weft_world *snapshot = create_towel(trial.side, options->vector_path), *worlds[WORLDS];
    weft_error error;
    for (int32_t i = 0; i < WORLDS; i++)
        require(weft_world_clone(snapshot, &worlds[i], &error), &error);
    time_batch(worlds, snapshot, 1, 1); /* compiles them */

    double steps[RESETS], resets[RESETS], batches[MOST_REPEATS], shares[MOST_REPEATS];
    for (int32_t i = 0; i < RESETS; i++) {
        steps[i] = time_episode(worlds[0], trial.frames) / trial.frames;
        resets[i] = time_reset(worlds[0], snapshot);
    }
    for (int32_t i = 0; i < options->repeats; i++) {
        batches[i] = time_batch(worlds, snapshot, trial.frames, trial.threads);
        shares[i] = batches[i] / time_batch(worlds, snapshot, trial.frames, 1);
    }
    const double step = median_of(steps, RESETS), reset = median_of(resets, RESETS);
    const double batch = median_of(batches, options->repeats);
    bench_entry entry = {trial, .median = blank_outcome(),
                         .spread = (batches[options->repeats - 1] - batches[0]) / batch};
    entry.median.metrics[FRAME_MS] = 1e3 * batch / trial.frames;
    entry.trial.file = "towel";
    entry.trial.side *= trial.side;
    report_row(report, &entry,
               (const bench_cell[]){{"over_one_thread", 2, median_of(shares, options->repeats)},
                                    {"step_ms", 3, 1e3 * step},
                                    {"reset_ms", 3, 1e3 * reset},
                                    {"reset_in_steps", 2, reset / step},
                                    {0}});
    for (int32_t i = 0; i < WORLDS; i++) weft_world_destroy(worlds[i]);
    weft_world_destroy(snapshot);
}

void batch_suite(const bench_options *options, bench_report *report) {
    for (size_t s = 0; s < options->sizes.count; s++)
        for (size_t t = 0; t < options->threads.count; t++)
            time_towels(options, report,
                        plain_trial(options, options->methods.items[0], options->sizes.items[s],
                                    options->threads.items[t]));
    printf("\nA frame is that of %d towels in one call. A step is that of one towel, and a reset\n"
           "includes what its next step compiles. All run in this process.\n",
           WORLDS);
}
