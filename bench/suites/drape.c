/* What it costs to drape a sewing pattern on a body, from the two files to the cloth at rest. */
#include "suites/suites.h"

#include "harness/support.h"

#include <err.h>
#include <math.h>
#include <unistd.h>

/* All are tried before any is timed, so that a mistake shows at once. */
static void check_operands(const bench_options *options) {
    if (options->operand_count == 0 || options->operand_count % 2 != 0)
        errx(EXIT_BAD_USAGE, "`drape` takes PATTERN BODY [PATTERN BODY...]");
    for (int32_t i = 0; i < options->operand_count; i += 2) {
        weft_sewing_pattern *pattern = NULL;
        weft_error error;
        if (weft_sewing_pattern_load(options->operands[i], &pattern, &error) != WEFT_OK)
            errx(EXIT_BAD_USAGE, "%s", error.message);
        weft_sewing_pattern_destroy(pattern);
        const char *body = options->operands[i + 1];
        if (access(body, R_OK) != 0) err(EXIT_BAD_USAGE, "%s", body);
    }
}

/* Each has a yardstick run beside it. Returns its cost on the most threads. */
static double time_drape(const bench_options *options, bench_report *report, const char *pattern,
                         const char *body) {
    bench_batch batch = {0};
    batch_add_yardsticks(&batch, options, largest(&options->sizes));
    batch.entries[0].trial.frames = (int32_t)fmin(options->frames, YARDSTICK_FRAMES);
    for (size_t t = 0; t < options->threads.count; t++) {
        bench_trial trial =
            plain_trial(options, options->methods.items[0], 0, options->threads.items[t]);
        trial.file = pattern;
        trial.body = body;
        trial.frames = 1;
        batch_add(&batch, trial);
    }
    batch_measure(&batch, options->repeats);
    const bench_entry *yardstick = &batch.entries[0];
    double cost = NAN;
    for (bench_entry *entry = batch.entries + 1; entry < batch.entries + batch.count; entry++) {
        cost = 1 / speedup(entry, yardstick);
        entry->trial.side = (int32_t)fmax(reading(entry, DRAPED_PARTICLES), 0);
        report_row(report, entry,
                   (const bench_cell[]){{"yardsticks", 1, cost},
                                        {"yardstick_ms", 1, reading(yardstick, FRAME_MS)},
                                        {"good", 0, reading(entry, DRAPE_IS_GOOD)},
                                        {"crossings", 0, reading(entry, FINAL_CROSSINGS)},
                                        {"peak_MB", 0, reading(entry, PEAK_MEGABYTES)},
                                        {0}});
    }
    batch_release(&batch);
    return cost;
}

void drape_suite(const bench_options *options, bench_report *report) {
    check_operands(options);
    double sum = 0;
    for (int32_t i = 0; i < options->operand_count; i += 2)
        sum += time_drape(options, report, options->operands[i], options->operands[i + 1]);
    printf("\nA whole drape at edges of 1 cm, with the reading of its files, counts as one frame.\n"
           "yardsticks is its time in frames of the textbook at side %d: %.1f on average.\n",
           largest(&options->sizes), 2 * sum / options->operand_count);
}
