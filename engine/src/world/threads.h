/* The structural springs of inextensible cloths, as constraints C = l / rest - 1 = 0. */
#ifndef WEFT_WORLD_THREADS_H
#define WEFT_WORLD_THREADS_H

#include "core/error.h"
#include "model/layout.h"

typedef struct weft_thread {
    int32_t ends[2];    /* rows */
    double rest, limit; /* m, and the strain allowed */
} weft_thread;

typedef struct weft_threads {
    const weft_layout *layout;
    int32_t count;
    weft_thread *items;
    /* At the last positions measured. */
    double *strain; /* C */
    vec3 *gradient; /* dC/dx of the second end; the first end's is its negative */
} weft_threads;

/* False without memory. */
bool weft_threads_create(weft_threads *threads, const weft_layout *layout, weft_arena *arena);

/* Returns the largest ratio of a thread's |C| to its limit. */
double weft_threads_measure(const weft_threads *threads, const double *x);

/* One thread's row of the Jacobian, times a planar vector. */
double weft_thread_derivative(const weft_threads *threads, int32_t index, const double *direction);

/* Fails if two pins are further apart than the threads between them can reach. `distance` is
 * scratch for each row. */
weft_status weft_threads_check_reach(const weft_threads *threads, const double *x, double *distance,
                                     weft_error *error);

#endif
