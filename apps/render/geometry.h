/* Vectors and boxes, passed by value. */
#ifndef RENDER_GEOMETRY_H
#define RENDER_GEOMETRY_H

#include <math.h>

typedef struct vec2 {
    double x, y;
} vec2;

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct box {
    vec3 low, high;
} box;

/* As OpenGL takes it. */
typedef struct mat4 {
    float columns[4][4];
} mat4;

static inline vec3 vec3_load(const double v[3]) {
    return (vec3){v[0], v[1], v[2]};
}

static inline void vec3_store(vec3 v, double out[3]) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static inline void vec3_store_float(vec3 v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

/* a + s b */
static inline vec3 vec3_add_scaled(vec3 a, double s, vec3 b) {
    return (vec3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return vec3_add_scaled(a, 1, b);
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return vec3_add_scaled(a, -1, b);
}

static inline vec3 vec3_scale(double s, vec3 v) {
    return (vec3){s * v.x, s * v.y, s * v.z};
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3 v) {
    return sqrt(vec3_dot(v, v));
}

static inline double vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_sub(a, b));
}

/* Zero stays zero. */
static inline vec3 vec3_unit(vec3 v) {
    const double length = vec3_length(v);
    return length > 0 ? vec3_scale(1 / length, v) : v;
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
}

static inline double clamp(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

#define BOX_EMPTY ((box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline box box_include(box b, vec3 point) {
    return (box){vec3_min(b.low, point), vec3_max(b.high, point)};
}

static inline box box_union(box a, box b) {
    return (box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline box box_pad(box b, double margin) {
    const vec3 padding = {margin, margin, margin};
    return (box){vec3_sub(b.low, padding), vec3_add(b.high, padding)};
}

static inline double box_diagonal(box b) {
    return vec3_distance(b.low, b.high);
}

static inline vec3 box_center(box b) {
    return vec3_scale(0.5, vec3_add(b.low, b.high));
}

/* Bits 0, 1 and 2 of `corner` choose the high side in x, y and z. */
static inline vec3 box_corner(box b, int corner) {
    return (vec3){corner & 1 ? b.high.x : b.low.x, corner & 2 ? b.high.y : b.low.y,
                  corner & 4 ? b.high.z : b.low.z};
}

/* The point of the box that is nearest to `point`. */
static inline vec3 box_nearest(box b, vec3 point) {
    return vec3_min(vec3_max(point, b.low), b.high);
}

/* Sets one row of a matrix to the function p -> gradient . p + offset. */
static inline void mat4_set_row(mat4 *m, int row, vec3 gradient, double offset) {
    const double entries[4] = {gradient.x, gradient.y, gradient.z, offset};
    for (int column = 0; column < 4; column++) m->columns[column][row] = (float)entries[column];
}

#endif
