/* The shape of a triangle, without its place. */
#ifndef RENDER_METRIC_H
#define RENDER_METRIC_H

#include "render/geometry.h"

/* The dot products of a triangle's two edges from its first corner. */
typedef struct metric {
    double aa, ab, bb;
} metric;

static inline metric metric_of_edges(vec3 a, vec3 b) {
    return (metric){vec3_dot(a, a), vec3_dot(a, b), vec3_dot(b, b)};
}

/* From the lengths of the edges that its corners face, by the law of cosines. */
static inline metric metric_of_lengths(const double lengths[3]) {
    const double aa = lengths[2] * lengths[2], bb = lengths[1] * lengths[1];
    return (metric){aa, 0.5 * (aa + bb - lengths[0] * lengths[0]), bb};
}

static inline double metric_determinant(metric m) {
    return m.aa * m.bb - m.ab * m.ab;
}

/* 0 for a sliver, whose angle has a sine of under 1e-6. */
static inline double metric_area(metric m) {
    return metric_determinant(m) > 1e-12 * m.aa * m.bb ? 0.5 * sqrt(metric_determinant(m)) : 0;
}

/* Of s a + t b. */
static inline double metric_length(metric m, double s, double t) {
    return sqrt(fmax(s * s * m.aa + 2 * s * t * m.ab + t * t * m.bb, 0));
}

#endif
