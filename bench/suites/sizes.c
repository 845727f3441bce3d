/* How time and memory grow with the sheet. */
#include "suites/suites.h"

#include <math.h>

/* Beyond this side the yardstick takes gigabytes, and many seconds for a frame. */
enum { LARGEST_YARDSTICK = 256 };

/* Small sheets live in the cache, so the overall exponent starts here where it can. */
enum { GROWTH_BASE = 128 };

/* The p in: time is proportional to particles^p, from the same method in a batch of another size.
 */
static double growth_exponent(const bench_batch *smaller, const bench_entry *large) {
    const bench_entry *small = batch_find(smaller, large->trial.method, large->trial.threads);
    if (!small) return NAN;
    return log(speedup(small, large)) / (2 * log((double)large->trial.side / small->trial.side));
}

static void report_size(bench_report *report, const bench_batch *current,
                        const bench_batch *previous) {
    for (size_t i = 0; i < current->count; i++) {
        const bench_entry *entry = &current->entries[i];
        const bench_entry *yardstick = batch_find(current, yardstick_of(entry->trial.method), 1);
        const double memory = reading(entry, PEAK_MEGABYTES);
        report_row(
            report, entry,
            (const bench_cell[]){{"force", 2, reading(entry, FORCE_MS)},
                                 {"assembly", 2, reading(entry, ASSEMBLY_MS)},
                                 {"factor", 2, reading(entry, FACTOR_MS)},
                                 {"solve", 2, reading(entry, SOLVE_MS)},
                                 {"setup_ms", 0, reading(entry, SETUP_MS)},
                                 {"speedup", 2, speedup(entry, yardstick)},
                                 {"growth", 2, growth_exponent(previous, entry)},
                                 {"peak_MB", 0, memory},
                                 {"memory_%", 0, 100 * memory / reading(yardstick, PEAK_MEGABYTES)},
                                 {0}});
    }
}

static void report_growth(const number_list *sizes, const bench_batch batches[]) {
    if (sizes->count < 2) return;
    size_t base = 0;
    while (base + 2 < sizes->count && sizes->items[base] < GROWTH_BASE) base++;
    const bench_batch *last = &batches[sizes->count - 1];
    for (size_t i = 0; i < last->count; i++) {
        const bench_entry *entry = &last->entries[i];
        printf("From side %d to %d, threads %d: %s grows as particles^%.2f\n", sizes->items[base],
               entry->trial.side, entry->trial.threads, entry->trial.method->name,
               growth_exponent(&batches[base], entry));
    }
}

void sizes_suite(const bench_options *options, bench_report *report) {
    const number_list *sizes = &options->sizes;
    const bench_batch none = {0};
    bench_batch batches[LIST_CAPACITY] = {{0}};
    for (size_t s = 0; s < sizes->count; s++) {
        if (sizes->items[s] <= LARGEST_YARDSTICK)
            batch_add_yardsticks(&batches[s], options, sizes->items[s]);
        batch_add_methods(&batches[s], options, sizes->items[s]);
        batch_measure(&batches[s], options->repeats);
        report_size(report, &batches[s], s > 0 ? &batches[s - 1] : &none);
    }
    puts("\nPhases are in ms a frame. speedup and memory_% are against the textbook.\n"
         "growth is the exponent of the particle count, from the size before.");
    report_growth(sizes, batches);
    for (size_t s = 0; s < sizes->count; s++) batch_release(&batches[s]);
}
