/* The questions that weft-bench answers. Each prints one table. */
#ifndef BENCH_SUITES_H
#define BENCH_SUITES_H

#include "harness/report.h"

enum { YARDSTICK_FRAMES = 20 }; /* enough, since each of its frames costs the same */

typedef void suite_function(const bench_options *options, bench_report *report);

suite_function methods_suite, sizes_suite, threads_suite, together_suite, factor_suite,
    scenes_suite, crossover_suite, peers_suite, fabric_suite, world_suite, contact_suite,
    garments_suite, drape_suite, batch_suite, gpu_suite;

#endif
