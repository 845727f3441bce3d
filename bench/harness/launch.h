/* Runs a trial in its engine's driver. A process of its own has a peak memory of its own, and
 * inherits no thread pool or warm heap from another trial. */
#ifndef BENCH_LAUNCH_H
#define BENCH_LAUNCH_H

#include "harness/trial.h"

/* A peer's driver is built only where its library is found. */
bool has_driver(const bench_method *method);

bench_outcome launch(const bench_trial *trial);

/* Runs two copies at the same time, and returns the outcome of the slower. */
bench_outcome launch_pair(const bench_trial *trial);

#endif
