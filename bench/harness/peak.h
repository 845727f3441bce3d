/* The most arithmetic that this machine can do. */
#ifndef BENCH_PEAK_H
#define BENCH_PEAK_H

#include <stdint.h>

/* Measures the rate of single-precision multiply-adds in registers, with the widest vectors, on
 * this many threads at once. The peak in double precision is half of it. */
double measure_peak_gflops(int32_t threads);

#endif
