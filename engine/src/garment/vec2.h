/* Points of a flat panel. */
#ifndef WEFT_GARMENT_VEC2_H
#define WEFT_GARMENT_VEC2_H

#include "core/vec3.h"

typedef struct vec2 {
    double u, v;
} vec2;

static inline vec2 vec2_subtract(vec2 a, vec2 b) {
    return (vec2){a.u - b.u, a.v - b.v};
}

/* a + s b */
static inline vec2 vec2_add_scaled(vec2 a, double s, vec2 b) {
    return (vec2){a.u + s * b.u, a.v + s * b.v};
}

static inline vec2 vec2_between(vec2 a, vec2 b, double share) {
    return vec2_add_scaled(a, share, vec2_subtract(b, a));
}

static inline double vec2_dot(vec2 a, vec2 b) {
    return a.u * b.u + a.v * b.v;
}

static inline double vec2_cross(vec2 a, vec2 b) {
    return a.u * b.v - a.v * b.u;
}

static inline double vec2_distance(vec2 a, vec2 b) {
    const vec2 way = vec2_subtract(b, a);
    return sqrt(vec2_dot(way, way));
}

/* Turned anticlockwise by a right angle. */
static inline vec2 vec2_left(vec2 a) {
    return (vec2){-a.v, a.u};
}

#endif
