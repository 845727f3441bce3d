/* What wind, contact and inextensible threads cost, in frames of the implicit yardstick. */
#include "suites/suites.h"

#include "scenes/scenes.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

/* Gives the trial the scene's own size, and at most its length. */
static bench_trial fit_to_scene(bench_trial trial) {
    weft_world *world = NULL;
    weft_error error;
    if (create_scene(&trial, &world, &error) != WEFT_OK) errx(EXIT_FAILURE, "%s", error.message);
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    trial.frames = (int32_t)fmin(trial.frames, round(settings.duration / frame_length(&trial)));
    trial.side = (int32_t)lround(sqrt(weft_world_particle_count(world)));
    weft_world_destroy(world);
    return trial;
}

static void add_scenes(bench_batch *batch, const bench_options *options, int32_t first,
                       int32_t end) {
    for (int32_t scene = first; scene < end; scene++) {
        for (size_t t = 0; t < options->threads.count; t++) {
            bench_trial trial =
                plain_trial(options, options->methods.items[0], 0, options->threads.items[t]);
            trial.scene = scene;
            batch_add(batch, fit_to_scene(trial));
        }
    }
}

static void report_cost(bench_report *report, const bench_entry *entry,
                        const bench_entry *yardstick) {
    report_row(report, entry,
               (const bench_cell[]){{"yardsticks", 2, 1 / speedup(entry, yardstick)},
                                    {"steps", 1, reading(entry, STEPS)},
                                    {"newton", 1, reading(entry, NEWTON_ITERATIONS)},
                                    {"projection", 1, reading(entry, PROJECTION_ITERATIONS)},
                                    {"projection_ms", 3, reading(entry, PROJECTION_MS)},
                                    {"contact_ms", 1, reading(entry, CONTACT_MS)},
                                    {"analyses", 0, reading(entry, ANALYSES)},
                                    {"setup_ms", 1, reading(entry, SETUP_MS)},
                                    {0}});
}

static void time_scenes(const bench_options *options, bench_report *report, int32_t first,
                        int32_t end) {
    bench_batch batch = {0};
    batch_add_yardsticks(&batch, options, largest(&options->sizes));
    batch.entries[0].trial.frames = (int32_t)fmin(options->frames, YARDSTICK_FRAMES);
    add_scenes(&batch, options, first, end);
    batch_measure(&batch, options->repeats);
    for (size_t i = 0; i < batch.count; i++)
        report_cost(report, &batch.entries[i], &batch.entries[0]);
    batch_release(&batch);
    puts("\nyardsticks is a frame's time over the textbook's. Steps and iterations are for a "
         "frame,\n"
         "and analyses for the run. side is that of a square with as many particles.");
}

void world_suite(const bench_options *options, bench_report *report) {
    time_scenes(options, report, COTTON_SCENE + 1, FIRST_CONTACT_SCENE);
}

void contact_suite(const bench_options *options, bench_report *report) {
    time_scenes(options, report, FIRST_CONTACT_SCENE, SCENE_COUNT);
}
