/* What more threads give, and what happens when two programs want the same cores. */
#include "suites/suites.h"

void threads_suite(const bench_options *options, bench_report *report) {
    const int32_t fewest = options->threads.items[0];
    for (size_t s = 0; s < options->sizes.count; s++) {
        bench_batch batch = {0};
        batch_add_methods(&batch, options, options->sizes.items[s]);
        batch_measure(&batch, options->repeats);
        for (size_t i = 0; i < batch.count; i++) {
            const bench_entry *entry = &batch.entries[i];
            const double gain = speedup(entry, batch_find(&batch, entry->trial.method, fewest));
            report_row(report, entry,
                       (const bench_cell[]){
                           {"speedup", 2, gain},
                           {"efficiency_%", 0, 100 * gain * fewest / entry->trial.threads},
                           {0}});
        }
        batch_release(&batch);
    }
    printf("\nspeedup is against the same method with threads %d.\n", fewest);
}

void together_suite(const bench_options *options, bench_report *report) {
    for (size_t s = 0; s < options->sizes.count; s++) {
        bench_batch batch = {0};
        batch_add_methods(&batch, options, options->sizes.items[s]);
        const size_t count = batch.count;
        for (size_t i = 0; i < count; i++) batch_add(&batch, batch.entries[i].trial)->paired = true;
        batch_measure(&batch, options->repeats);
        for (size_t i = 0; i < count; i++) {
            const bench_entry *alone = &batch.entries[i], *paired = &batch.entries[count + i];
            report_row(report, alone,
                       (const bench_cell[]){{"paired_ms", 3, reading(paired, FRAME_MS)},
                                            {"slowdown", 2, speedup(alone, paired)},
                                            {0}});
        }
        batch_release(&batch);
    }
    puts("\npaired_ms is the slower of two runs at once. When each asks for all the cores, a fair\n"
         "share is a slowdown of 2; far more means that waiting threads spin.");
}
