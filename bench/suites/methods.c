/* Each integrator and solver beside the yardstick. */
#include "suites/suites.h"

#include <err.h>
#include <math.h>

/* m: between the final mean heights of two programs that solve the same equations. */
static const double HEIGHT_TOLERANCE = 1e-3;

static void compare_with_yardstick(bench_report *report, const bench_batch *batch,
                                   const bench_entry *entry) {
    const bench_method *method = entry->trial.method;
    const bench_entry *yardstick = batch_find(batch, yardstick_of(method), 1);
    const double difference = reading(entry, FINAL_MEAN_Y) - reading(yardstick, FINAL_MEAN_Y);
    report_row(report, entry,
               (const bench_cell[]){{"speedup", 2, speedup(entry, yardstick)},
                                    {"dy_mm", 3, 1e3 * difference},
                                    {"strain_%", 3, 100 * reading(entry, PEAK_MEAN_STRAIN)},
                                    {"substeps", 0, entry->trial.substeps},
                                    {"newton", 1, reading(entry, NEWTON_ITERATIONS)},
                                    {"cg", 1, reading(entry, CG_ITERATIONS)},
                                    {"setup_ms", 1, reading(entry, SETUP_MS)},
                                    {0}});
    if (follows_yardstick(method) && !(fabs(difference) <= HEIGHT_TOLERANCE)) {
        warnx("%s: the final mean height is not the yardstick's to %g mm", method->name,
              1e3 * HEIGHT_TOLERANCE);
        report->failed = true;
    }
}

void methods_suite(const bench_options *options, bench_report *report) {
    for (size_t s = 0; s < options->sizes.count; s++) {
        bench_batch batch = {0};
        batch_add_yardsticks(&batch, options, options->sizes.items[s]);
        batch_add_methods(&batch, options, options->sizes.items[s]);
        batch_measure(&batch, options->repeats);
        for (size_t i = 0; i < batch.count; i++)
            compare_with_yardstick(report, &batch, &batch.entries[i]);
        batch_release(&batch);
    }
    puts("\nspeedup and dy_mm (final mean height) are against the implicit or explicit textbook.");
    for (size_t m = 0; m < options->methods.count; m++)
        if (options->methods.items[m]->unstable)
            printf("%s has no stable step here, and is timed on as many substeps, far shorter.\n",
                   options->methods.items[m]->name);
}
