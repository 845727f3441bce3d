/* Trials that are compared with each other. They take turns, so that a change in the machine's
 * speed reaches them all, and each keeps the medians of its repeats. */
#ifndef BENCH_BATCH_H
#define BENCH_BATCH_H

#include "harness/options.h"
#include "harness/trial.h"

typedef struct bench_entry {
    bench_trial trial;
    bool paired; /* two copies run at the same time */
    bench_outcome median;
    double spread; /* the range of the repeats' times over their median */
} bench_entry;

/* A zeroed batch is empty. */
typedef struct bench_batch {
    size_t count;
    bench_entry *entries;
} bench_batch;

/* The sheet of scenes/hang.yaml, with one implicit step a frame or enough explicit ones. */
bench_trial plain_trial(const bench_options *options, const bench_method *method, int32_t side,
                        int32_t threads);

/* Explicit substeps that are stable on that sheet: 300 at 128 x 128, and more as springs shorten.
 */
int32_t stable_substeps(int32_t side);

/* The result is valid until the next addition. */
bench_entry *batch_add(bench_batch *batch, bench_trial trial);

/* Adds a plain trial for each chosen method and thread count; the thread counts are adjacent. */
void batch_add_methods(bench_batch *batch, const bench_options *options, int32_t side);

/* Adds the yardsticks of the chosen methods. */
void batch_add_yardsticks(bench_batch *batch, const bench_options *options, int32_t side);

void batch_measure(bench_batch *batch, int32_t repeats);

/* NULL if the batch has no such entry. */
const bench_entry *batch_find(const bench_batch *batch, const bench_method *method,
                              int32_t threads);

void batch_release(bench_batch *batch);

/* NaN if the entry is NULL or has no such measurement. */
double reading(const bench_entry *entry, bench_metric metric);

/* How many times as fast as `baseline` the subject is. */
double speedup(const bench_entry *subject, const bench_entry *baseline);

#endif
