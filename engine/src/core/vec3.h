/* Vectors and matrices of three dimensions, by value. */
#ifndef WEFT_CORE_VEC3_H
#define WEFT_CORE_VEC3_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#ifndef M_PI /* which is POSIX's, not C's */
#define M_PI 3.14159265358979323846
#endif

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct mat3 {
    double at[9]; /* row by row */
} mat3;

static inline vec3 vec3_from(const double from[3]) {
    return (vec3){from[0], from[1], from[2]};
}

/* From and to a planar array: all x, then all y at `stride`, then all z. */
static inline vec3 vec3_load(const double *from, ptrdiff_t stride) {
    return (vec3){from[0], from[stride], from[2 * stride]};
}

static inline void vec3_store(double *to, ptrdiff_t stride, vec3 a) {
    to[0] = a.x;
    to[stride] = a.y;
    to[2 * stride] = a.z;
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_subtract(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(double s, vec3 a) {
    return (vec3){s * a.x, s * a.y, s * a.z};
}

/* a + s b */
static inline vec3 vec3_add_scaled(vec3 a, double s, vec3 b) {
    return vec3_add(a, vec3_scale(s, b));
}

static inline double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(vec3 a) {
    return sqrt(vec3_dot(a, a));
}

static inline double vec3_distance(vec3 a, vec3 b) {
    return vec3_length(vec3_subtract(a, b));
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

/* Zero stays zero. */
static inline vec3 vec3_unit(vec3 a) {
    const double length = vec3_length(a);
    return length > 0 ? vec3_scale(1 / length, a) : a;
}

/* s I */
static inline mat3 mat3_scalar(double s) {
    return (mat3){{s, 0, 0, 0, s, 0, 0, 0, s}};
}

/* m + s a b^T */
static inline mat3 mat3_add_outer(mat3 m, double s, vec3 a, vec3 b) {
    const double left[3] = {s * a.x, s * a.y, s * a.z}, right[3] = {b.x, b.y, b.z};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) m.at[3 * i + j] += left[i] * right[j];
    return m;
}

/* m + s n */
static inline mat3 mat3_add_scaled(mat3 m, double s, mat3 n) {
    for (int i = 0; i < 9; i++) m.at[i] += s * n.at[i];
    return m;
}

static inline mat3 mat3_scale(double s, mat3 m) {
    for (int i = 0; i < 9; i++) m.at[i] *= s;
    return m;
}

static inline mat3 mat3_transpose(mat3 m) {
    const double *e = m.at;
    return (mat3){{e[0], e[3], e[6], e[1], e[4], e[7], e[2], e[5], e[8]}};
}

/* The matrix that takes b to a x b. */
static inline mat3 mat3_cross(vec3 a) {
    return (mat3){{0, -a.z, a.y, a.z, 0, -a.x, -a.y, a.x, 0}};
}

static inline mat3 mat3_multiply(mat3 m, mat3 n) {
    mat3 product;
    for (ptrdiff_t i = 0; i < 3; i++)
        for (ptrdiff_t j = 0; j < 3; j++)
            product.at[3 * i + j] = vec3_dot(vec3_from(m.at + 3 * i), vec3_load(n.at + j, 3));
    return product;
}

static inline vec3 mat3_apply(mat3 m, vec3 a) {
    return (vec3){vec3_dot(vec3_from(m.at), a), vec3_dot(vec3_from(m.at + 3), a),
                  vec3_dot(vec3_from(m.at + 6), a)};
}

#endif
