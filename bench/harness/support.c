#include "harness/support.h"

#include <err.h>
#include <stdlib.h>
#include <time.h>

void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) errx(EXIT_FAILURE, "out of memory");
    return block;
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
