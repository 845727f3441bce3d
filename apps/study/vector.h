/* Vectors of three doubles, as the public API holds them. */
#ifndef STUDY_VECTOR_H
#define STUDY_VECTOR_H

#include <math.h>
#include <stdbool.h>

static inline double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double distance(const double a[3], const double b[3]) {
    const double gap[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return sqrt(dot(gap, gap));
}

/* Also true if either is zero. */
static inline bool are_parallel(const double a[3], const double b[3]) {
    return dot(a, b) * dot(a, b) >= (1 - 1e-12) * dot(a, a) * dot(b, b);
}

#endif
