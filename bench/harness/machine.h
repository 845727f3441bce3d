/* What the times were measured on. */
#ifndef BENCH_MACHINE_H
#define BENCH_MACHINE_H

#include <stdbool.h>

typedef struct bench_machine {
    char processor[128];
    char libraries[256];
    const char *blas_core; /* the processor for which OpenBLAS chose its kernels */
    bool blas_fallback;    /* those are its oldest, so the yardstick is unfairly slow */
} bench_machine;

bench_machine describe_machine(void);

#endif
