/* The sheet of scenes/hang.yaml in cotton, under the rule of trial.h, beside the yardstick's
 * springs.
 */
#include "suites/suites.h"

#include "scenes/scenes.h"

static void time_cotton(const bench_options *options, bench_report *report, int32_t side) {
    bench_batch batch = {0};
    batch_add_yardsticks(&batch, options, side);
    batch.entries[0].trial.frames = YARDSTICK_FRAMES;
    batch_add_methods(&batch, options, side);
    for (size_t i = 1; i < batch.count; i++) {
        batch.entries[i].trial.scene = COTTON_SCENE;
        batch.entries[i].trial.ruled = true;
    }
    batch_measure(&batch, options->repeats);
    for (const bench_entry *entry = batch.entries; entry < batch.entries + batch.count; entry++)
        report_row(report, entry,
                   (const bench_cell[]){{"speedup", 2, speedup(entry, batch.entries)},
                                        {"strain_%", 3, 100 * reading(entry, PEAK_MEAN_STRAIN)},
                                        {"newton", 1, reading(entry, NEWTON_ITERATIONS)},
                                        {"cg", 1, reading(entry, CG_ITERATIONS)},
                                        {"assembly_ms", 1, reading(entry, ASSEMBLY_MS)},
                                        {"factor_ms", 1, reading(entry, FACTOR_MS)},
                                        {"solve_ms", 1, reading(entry, SOLVE_MS)},
                                        {0}});
    batch_release(&batch);
}

void fabric_suite(const bench_options *options, bench_report *report) {
    for (size_t s = 0; s < options->sizes.count; s++)
        time_cotton(options, report, options->sizes.items[s]);
    puts("\nOne step a frame. A row fails if it breaks the rule of the suite `peers`.");
}
