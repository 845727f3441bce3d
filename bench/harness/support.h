/* What every program of the benchmark needs. A failure here ends the program. */
#ifndef BENCH_SUPPORT_H
#define BENCH_SUPPORT_H

#include <stddef.h>

enum { EXIT_BAD_USAGE = 2 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed. Release with free. */
void *allocate(size_t count, size_t size);

/* Of a monotonic clock. */
double seconds_now(void);

#endif
