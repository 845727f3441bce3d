/* How near the factorisation comes to the machine's peak. */
#include "suites/suites.h"

#include "harness/peak.h"

static void report_share(bench_report *report, const bench_entry *entry, double single_peak) {
    const bool single = entry->trial.method->solver == WEFT_SOLVER_AUTO;
    const double peak = single ? single_peak : single_peak / 2;
    const double gflops = reading(entry, FACTOR_GFLOPS), factor_ms = reading(entry, FACTOR_MS);
    report_row(report, entry,
               (const bench_cell[]){{"factor_ms", 2, factor_ms},
                                    {"gflop", 3, 1e-3 * factor_ms * gflops},
                                    {"gflop/s", 1, gflops},
                                    {"bits", 0, single ? 32 : 64},
                                    {"peak", 1, peak},
                                    {"share_%", 1, 100 * gflops / peak},
                                    {"fallbacks", 2, reading(entry, FALLBACKS)},
                                    {0}});
}

void factor_suite(const bench_options *options, bench_report *report) {
    const number_list *threads = &options->threads;
    double peaks[LIST_CAPACITY] = {0};
    for (size_t t = 0; t < threads->count; t++) peaks[t] = measure_peak_gflops(threads->items[t]);
    for (size_t s = 0; s < options->sizes.count; s++) {
        bench_batch batch = {0};
        batch_add_methods(&batch, options, options->sizes.items[s]);
        batch_measure(&batch, options->repeats);
        for (size_t m = 0; m < options->methods.count; m++)
            for (size_t t = 0; t < threads->count; t++)
                report_share(report, &batch.entries[m * threads->count + t], peaks[t]);
        batch_release(&batch);
    }
    puts("\npeak is the measured GFLOP/s of multiply-adds on as many threads, in the factor's\n"
         "precision. After a fallback, `auto` may have used a more exact factor.");
}
