/* Seeded pseudo-random numbers: Steele, Lea and Flood's SplitMix64. */
#ifndef WEFT_CORE_RANDOM_H
#define WEFT_CORE_RANDOM_H

#include "core/vec3.h"

#include <stdint.h>

/* Also a good hash of `bits`. */
static inline uint64_t weft_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

static inline uint64_t weft_random_bits(uint64_t *state) {
    return weft_mix(*state += 0x9e3779b97f4a7c15U);
}

static inline int32_t weft_random_below(uint64_t *state, int32_t end) {
    return (int32_t)(weft_random_bits(state) % (uint64_t)end);
}

/* Uniform from -1 to 1. */
static inline double weft_random_signed(uint64_t *state) {
    return (double)(weft_random_bits(state) >> 11) * 0x1p-52 - 1;
}

/* Uniform in that square or cube. */
static inline vec3 weft_random_vector(uint64_t *state, int32_t dimensions) {
    const double x = weft_random_signed(state), y = weft_random_signed(state);
    return (vec3){x, y, dimensions == 3 ? weft_random_signed(state) : 0};
}

#endif
