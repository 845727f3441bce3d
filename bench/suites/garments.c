/* What garments and drapes cost, on Weft and on its peers, and how good the cloth is at the end. */
#include "suites/suites.h"

#include "harness/support.h"
#include "scenes/timeline.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char ALL_SCENES[] = "dress,dancer,tablecloth,stack,banner";

typedef struct garment {
    bench_path file;
    int32_t particles, frames; /* 0 if it is skipped */
} garment;

/* Their meshes are other people's, and are not in this tree. */
static bool needs_data(const char *name) {
    return strcmp(name, "dress") == 0 || strcmp(name, "dancer") == 0;
}

/* A name with a dot is a path. */
static bench_path locate(const char *name) {
    const char *data = getenv("WEFT_TEST_DATA");
    bench_path path;
    if (strchr(name, '.')) {
        snprintf(path.text, sizeof path.text, "%s", name);
    } else if (needs_data(name)) {
        snprintf(path.text, sizeof path.text, "%s/../scenes/%s.yaml", data ? data : "", name);
    } else {
        snprintf(path.text, sizeof path.text, "%s.yaml", name);
        path = installed_path("share/weft/bench/garments", path.text);
        if (access(path.text, F_OK) != 0)
            errx(EXIT_BAD_USAGE, "--scenes: no scene \"%s\"; give a file, or any of %s", name,
                 ALL_SCENES);
    }
    return path;
}

static garment find_garment(const char *name, int32_t most_frames) {
    garment found = {.file = locate(name)};
    if (needs_data(name) && (!getenv("WEFT_TEST_DATA") || access(found.file.text, F_OK) != 0))
        return found;
    weft_world *world = NULL;
    weft_error error;
    if (weft_world_load(found.file.text, NULL, &world, &error) != WEFT_OK)
        errx(EXIT_BAD_USAGE, "%s", error.message);
    found.particles = weft_world_particle_count(world);
    found.frames = timeline_of(world, most_frames).frames;
    if (weft_world_cloth_count(world) == 0 || found.frames == 0)
        errx(EXIT_BAD_USAGE, "%s has no cloth, or no frames", name);
    weft_world_destroy(world);
    return found;
}

/* All are read before any is timed, so that a mistake shows at once. Returns how many. */
static size_t find_garments(const bench_options *options, garment found[LIST_CAPACITY]) {
    const char *rest = options->scenes ? options->scenes : ALL_SCENES;
    size_t count = 0;
    do {
        if (count == LIST_CAPACITY)
            errx(EXIT_BAD_USAGE, "--scenes: more than %d values", LIST_CAPACITY);
        const size_t length = strcspn(rest, ",");
        char name[PATH_MAX / 2];
        snprintf(name, sizeof name, "%.*s", (int)length, rest);
        found[count++] = find_garment(name, options->frames);
        rest += length;
    } while (*rest++ == ',');
    return count;
}

static bench_trial trial_of(const bench_options *options, const garment *scene, size_t method,
                            int32_t threads) {
    bench_trial trial =
        plain_trial(options, options->methods.items[method], scene->particles, threads);
    trial.file = scene->file.text;
    trial.frames = scene->frames;
    trial.substeps = options->substeps.items[method];
    return trial;
}

static void report_garment(bench_report *report, const bench_entry *entry,
                           const bench_entry *yardstick) {
    const double steps = reading(entry, STEPS);
    report_row(
        report, entry,
        (const bench_cell[]){{"run_frames", 0, entry->trial.frames},
                             {"yardsticks", 3, 1 / speedup(entry, yardstick)},
                             {"yardstick_ms", 1, reading(yardstick, FRAME_MS)},
                             {"forces", 1, reading(entry, FORCE_MS)},
                             {"assembly", 1, reading(entry, ASSEMBLY_MS)},
                             {"factor", 1, reading(entry, FACTOR_MS)},
                             {"solve", 1, reading(entry, SOLVE_MS)},
                             {"contact", 1, reading(entry, CONTACT_MS)},
                             {"analysis", 1, reading(entry, ANALYSIS_MS)},
                             {"newton", 1, reading(entry, NEWTON_ITERATIONS) / steps},
                             {"limit_%", 1, 100 * reading(entry, NEWTON_LIMIT_STEPS) / steps},
                             {"serial_%", 1, 100 * reading(entry, SERIAL_SHARE)},
                             {"crossings", 0, reading(entry, FINAL_CROSSINGS)},
                             {"strain99_%", 2, 100 * reading(entry, FINAL_STRAIN_99)},
                             {"strain_max_%", 2, 100 * reading(entry, FINAL_MAX_STRAIN)},
                             {"seam_mm", 1, 1e3 * reading(entry, FINAL_SEAM_GAP)},
                             {"mean_y", 3, reading(entry, FINAL_MEAN_Y)},
                             {0}});
}

static void report_skipped(const bench_options *options, bench_report *report,
                           const garment *scene) {
    bench_entry entry = {.trial = trial_of(options, scene, 0, largest(&options->threads)),
                         .median = blank_outcome(),
                         .spread = NAN};
    snprintf(entry.median.note, sizeof entry.median.note,
             "skipped: it is read from $WEFT_TEST_DATA/../scenes");
    report_garment(report, &entry, NULL);
}

/* Each scene has a yardstick run beside it, since the machine's speed drifts over a long suite. */
static void time_garment(const bench_options *options, bench_report *report, const garment *scene) {
    bench_batch batch = {0};
    batch_add_yardsticks(&batch, options, largest(&options->sizes));
    batch.entries[0].trial.frames = (int32_t)fmin(scene->frames, YARDSTICK_FRAMES);
    for (size_t m = 0; m < options->methods.count; m++)
        for (size_t t = 0; t < options->threads.count; t++)
            batch_add(&batch, trial_of(options, scene, m, options->threads.items[t]));
    batch_measure(&batch, options->repeats);
    for (size_t i = 1; i < batch.count; i++)
        report_garment(report, &batch.entries[i], &batch.entries[0]);
    batch_release(&batch);
}

void garments_suite(const bench_options *options, bench_report *report) {
    garment *scenes = allocate(LIST_CAPACITY, sizeof *scenes);
    const size_t count = find_garments(options, scenes);
    for (size_t s = 0; s < count; s++) {
        if (scenes[s].frames > 0)
            time_garment(options, report, &scenes[s]);
        else
            report_skipped(options, report, &scenes[s]);
    }
    free(scenes);
    printf(
        "\nyardsticks is the run's time over its frames, a preroll's too, in frames of the\n"
        "textbook at side %d. The phases are in ms a frame; analysis is Weft's set-up within\n"
        "the run, and counts. newton is iterations a step, and limit_%% the steps that used all.\n"
        "The rest is of the last frame: strain is the stretch of edges, at the 99th percentile\n"
        "and at most, and seam_mm the widest stitch.\n",
        largest(&options->sizes));
}
