/* One column of a strip, as a vector. The including file sets WEFT_FRONT_DOUBLE to 0 or 1. */
#ifndef WEFT_LINEAR_FRONT_STRIP_H
#define WEFT_LINEAR_FRONT_STRIP_H

#include "core/lanes.h"
#include "linear/fronts.h"

#include <string.h>

#if WEFT_FRONT_DOUBLE
typedef double real;
#define REAL_SQRT sqrt
#else
typedef float real;
#define REAL_SQRT sqrtf
#endif

enum { ROWS = WEFT_VECTOR_BYTES / sizeof(real) };

typedef real column __attribute__((vector_size(WEFT_VECTOR_BYTES)));
typedef real unaligned_column __attribute__((vector_size(WEFT_VECTOR_BYTES), aligned(4)));

static inline column column_load(const real *from) {
    return *(const unaligned_column *)from;
}

static inline void column_store(real *to, column value) {
    *(unaligned_column *)to = value;
}

static inline int32_t smaller(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* An expander spreads consecutive numbers over the lanes of a mask, with zero in the others. This
 * is how a child's rows find their places in its parent. It may read a whole vector. */
#if defined(__AVX2__) && !defined(__AVX512F__)

typedef struct expander {
    __m256i source, keep;
} expander;

static inline expander make_expander(uint32_t mask) {
    /* For each 32-bit lane: its bit of the mask, and how many set bits are below that. */
#if WEFT_FRONT_DOUBLE
    const __m256i bit = _mm256_setr_epi32(1, 1, 2, 2, 4, 4, 8, 8);
    const __m256i below = _mm256_setr_epi32(0, 0, 1, 1, 3, 3, 7, 7);
#else
    const __m256i bit = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    const __m256i below = _mm256_setr_epi32(0, 1, 3, 7, 15, 31, 63, 127);
#endif
    const __m256i bits_in_nibble =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i all = _mm256_set1_epi32((int)mask), lower = all & below;
    const __m256i low_count = _mm256_shuffle_epi8(bits_in_nibble, lower & _mm256_set1_epi32(15));
#if WEFT_FRONT_DOUBLE
    const __m256i source = _mm256_slli_epi32(low_count, 1) | _mm256_set1_epi64x(1LL << 32);
#else
    const __m256i source = _mm256_add_epi32(
        low_count, _mm256_shuffle_epi8(bits_in_nibble, _mm256_srli_epi32(lower, 4)));
#endif
    return (expander){source, _mm256_cmpeq_epi32(all & bit, bit)};
}

static inline column expand(const real *from, expander how) {
    return (column)(_mm256_permutevar8x32_epi32((__m256i)column_load(from), how.source) & how.keep);
}

#else

typedef uint32_t expander;

static inline expander make_expander(uint32_t mask) {
    return mask;
}

static inline column expand(const real *from, expander mask) {
#if defined(__AVX512F__) && WEFT_FRONT_DOUBLE
    return _mm512_maskz_expand_pd((__mmask8)mask, column_load(from));
#elif defined(__AVX512F__)
    return _mm512_maskz_expand_ps((__mmask16)mask, column_load(from));
#else
    if (mask == (1U << ROWS) - 1) return column_load(from);
    column result = {0};
    for (; mask; mask &= mask - 1) result[__builtin_ctz(mask)] = *from++;
    return result;
#endif
}

#endif

#endif
