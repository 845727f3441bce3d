/* A vector of doubles as wide as the path being compiled. For *_kernels.c files only. */
#ifndef WEFT_CORE_LANES_H
#define WEFT_CORE_LANES_H

#include "core/dispatch.h"

#include <math.h>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__AVX512F__)
#define WEFT_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define WEFT_VECTOR_BYTES 32
#elif !defined(WEFT_VECTOR_BYTES) /* the tests also run plain code at the widest size */
#define WEFT_VECTOR_BYTES 16
#endif

/* Every 64-bit Arm processor has NEON, so there it is the plain path. */
#if defined(__aarch64__) && WEFT_VECTOR_BYTES == 16
#define WEFT_NEON
#endif

enum { LANES = WEFT_VECTOR_BYTES / sizeof(double) };

typedef double lanes __attribute__((vector_size(WEFT_VECTOR_BYTES)));
typedef double unaligned_lanes __attribute__((vector_size(WEFT_VECTOR_BYTES), aligned(8)));
typedef int64_t lane_mask __attribute__((vector_size(WEFT_VECTOR_BYTES)));

typedef struct lanes3 {
    lanes x, y, z;
} lanes3;

/* Asks for the memory `distance` bytes on, which need not exist. */
static inline void prefetch(const void *from, ptrdiff_t distance) {
    __builtin_prefetch((const char *)from + distance);
}

static inline lanes lanes_load(const double *from) {
    return *(const unaligned_lanes *)from;
}

static inline void lanes_store(double *to, lanes value) {
    *(unaligned_lanes *)to = value;
}

static inline lanes lanes_gather(const double *array, const int32_t *index) {
    lanes result = {0};
    WEFT_UNROLL
    for (int32_t i = 0; i < LANES; i++) result[i] = array[index[i]];
    return result;
}

/* max(value, 0) */
static inline lanes lanes_positive(lanes value) {
    return (lanes)((lane_mask)value & (lane_mask)(value > 0));
}

/* `value` where the condition holds, and otherwise 0. */
static inline lanes lanes_where(lane_mask condition, lanes value) {
    return (lanes)((lane_mask)value & condition);
}

static inline lanes lanes_max(lanes a, lanes b) {
    return (lanes)(((lane_mask)a & (lane_mask)(a > b)) | ((lane_mask)b & ~(lane_mask)(a > b)));
}

static inline lanes lanes_abs(lanes value) {
    return (lanes)((lane_mask)value & INT64_MAX);
}

static inline bool lanes_any(lane_mask condition) {
#if defined(WEFT_NEON)
    return vmaxvq_u32((uint32x4_t)condition) != 0;
#else
    int64_t any = 0;
    for (int32_t i = 0; i < LANES; i++) any |= condition[i];
    return any != 0;
#endif
}

static inline double lanes_sum(lanes value) {
    double sum = 0;
    for (int32_t i = 0; i < LANES; i++) sum += value[i];
    return sum;
}

static inline lanes lanes_sqrt(lanes s) {
#if defined(__AVX512F__)
    return _mm512_sqrt_pd(s);
#elif defined(__AVX2__)
    return _mm256_sqrt_pd(s);
#elif defined(WEFT_NEON)
    return vsqrtq_f64(s);
#else
    for (int32_t i = 0; i < LANES; i++) s[i] = sqrt(s[i]);
    return s;
#endif
}

/* 1 / sqrt(s) to double precision, for s up to 1e38, without the divider. With an estimate y and
 * e = 1 - s y^2, it is y (1 - e)^(-1/2), and a few terms of that series are enough. */
static inline lanes lanes_rsqrt(lanes s) {
#if defined(__AVX512F__)
    const lanes y = _mm512_rsqrt14_pd(s);
    const lanes e = 1 - s * y * y;
    return y + y * e * (1.0 / 2 + e * (3.0 / 8 + e * (5.0 / 16)));
#elif defined(__AVX2__)
    const lanes y = _mm256_cvtps_pd(_mm_rsqrt_ps(_mm256_cvtpd_ps(s)));
    const lanes e = 1 - s * y * y;
    return y + y * e * (1.0 / 2 + e * (3.0 / 8 + e * (5.0 / 16 + e * (35.0 / 128))));
#else
    return 1 / lanes_sqrt(s);
#endif
}

/* From a planar array: all x, then all y at `stride`, then all z. */
static inline lanes3 lanes3_load(const double *from, ptrdiff_t stride) {
    return (lanes3){lanes_load(from), lanes_load(from + stride), lanes_load(from + 2 * stride)};
}

static inline void lanes3_store(double *to, ptrdiff_t stride, lanes3 value) {
    lanes_store(to, value.x);
    lanes_store(to + stride, value.y);
    lanes_store(to + 2 * stride, value.z);
}

static inline lanes3 lanes3_gather(const double *array, ptrdiff_t stride, const int32_t *index) {
    return (lanes3){lanes_gather(array, index), lanes_gather(array + stride, index),
                    lanes_gather(array + 2 * stride, index)};
}

static inline lanes3 lanes3_subtract(lanes3 a, lanes3 b) {
    return (lanes3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline lanes3 lanes3_scale(lanes s, lanes3 a) {
    return (lanes3){s * a.x, s * a.y, s * a.z};
}

/* a + s b */
static inline lanes3 lanes3_add_scaled(lanes3 a, lanes s, lanes3 b) {
    return (lanes3){a.x + s * b.x, a.y + s * b.y, a.z + s * b.z};
}

static inline lanes lanes3_dot(lanes3 a, lanes3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline lanes3 lanes3_cross(lanes3 a, lanes3 b) {
    return (lanes3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* |a|^2, but never quite zero, so that its inverse root is finite. */
static inline lanes lanes3_square(lanes3 a) {
    return 1e-36 + a.x * a.x + a.y * a.y + a.z * a.z;
}

#endif
