/* The driver of `garments`: runs a scene's file on Weft or on a peer, and judges both alike.
 * Given a body too, it is the driver of `drape`. */
#include "drivers/judge.h"
#include "drivers/readings.h"
#include "drivers/script.h"
#include "harness/support.h"

#include <err.h>
#include <jansson.h>
#include <stdlib.h>

/* The preroll goes in one piece, so that the steps are those of `weft sim`. */
static weft_status advance(weft_world *world, const bench_timeline *timeline, weft_error *error) {
    weft_status status = WEFT_OK;
    if (timeline->preroll_frames > 0)
        status =
            weft_world_preroll(world, timeline->preroll_frames * timeline->frame_seconds, error);
    for (int32_t frame = timeline->preroll_frames + 1; frame <= timeline->frames; frame++) {
        if (status != WEFT_OK) break;
        status = weft_world_advance(world, time_after(world, timeline, frame), error);
    }
    return status;
}

static bool run_weft(weft_world *world, const bench_timeline *timeline, bench_outcome *outcome) {
    weft_error error;
    const double setup_before = stats_of(world).setup_seconds, start = seconds_now();
    if (advance(world, timeline, &error) != WEFT_OK) {
        outcome->failure = error;
        return false;
    }
    outcome->metrics[FRAME_MS] = 1e3 * (seconds_now() - start) / timeline->frames;
    outcome->metrics[ANALYSIS_MS] =
        1e3 * (stats_of(world).setup_seconds - setup_before) / timeline->frames;
    record_work(world, timeline->frames, outcome->metrics);
    return true;
}

static weft_world *load(const bench_trial *trial) {
    weft_world *world = NULL;
    weft_error error;
    require(weft_world_load(trial->file, NULL, &world, &error), &error);
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    settings.threads = is_peer(trial->method) ? 1 : trial->threads;
    settings.vector_path = trial->vector_path;
    require(weft_world_set_settings(world, &settings, &error), &error);
    return world;
}

/* As `weft drape` does it, with the reading of both files. */
static bench_outcome time_drape(const bench_trial *trial) {
    json_t *body = json_pack("[{s:{s:s}, s:f}]", "mesh", "file", trial->body, "friction", 0.5);
    char *text = json_dumps(body, 0), *colliders = NULL, settings[64];
    if (!text || asprintf(&colliders, "colliders=%s", text) < 0)
        errx(EXIT_BAD_USAGE, "%s: the name is not UTF-8", trial->body);
    snprintf(settings, sizeof settings, "simulation={threads: %d, vector: %s}", trial->threads,
             weft_vector_path_name(trial->vector_path));
    const char *const overrides[] = {"cloth.0.pattern.drape=true", colliders, settings};
    weft_load_options options = WEFT_LOAD_OPTIONS_INIT;
    options.overrides = overrides;
    options.override_count = COUNT_OF(overrides);

    bench_outcome outcome = blank_outcome();
    weft_world *world = NULL;
    weft_error error;
    const double start = seconds_now();
    if (weft_world_load(trial->file, &options, &world, &error) == WEFT_OK) {
        outcome.metrics[FRAME_MS] = 1e3 * (seconds_now() - start);
        weft_drape_report report = WEFT_DRAPE_REPORT_INIT;
        require(weft_world_get_drape_report(world, 0, &report, &error), &error);
        outcome.metrics[DRAPED_PARTICLES] = weft_world_particle_count(world);
        outcome.metrics[DRAPE_IS_GOOD] = report.faults == 0;
        outcome.metrics[FINAL_CROSSINGS] = report.crossings;
    } else {
        outcome.failure = error;
    }
    weft_world_destroy(world);
    json_decref(body);
    free(text);
    free(colliders);
    return outcome;
}

int main(int argc, char *argv[]) {
    bench_trial trial = {0};
    if (argc < 3 || argc > 4 || !decode_trial(argv[1], &trial))
        errx(EXIT_BAD_USAGE, "takes a trial as JSON and a scene; weft-bench is the program to run");
    trial.file = argv[2];
    trial.body = argv[3];
    if (trial.body) {
        const bench_outcome draped = time_drape(&trial);
        write_outcome(stdout, &draped);
        return EXIT_SUCCESS;
    }
    weft_world *world = load(&trial);
    const bench_timeline timeline = timeline_of(world, trial.frames);

    bench_outcome outcome = blank_outcome();
    const bool ran = is_peer(trial.method) ? run_script(world, &trial, &timeline, &outcome)
                                           : run_weft(world, &timeline, &outcome);
    if (ran) judge(world, &outcome);
    write_outcome(stdout, &outcome);
    weft_world_destroy(world);
    return EXIT_SUCCESS;
}
