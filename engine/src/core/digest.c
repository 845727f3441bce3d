#include "core/digest.h"

#include "core/random.h"

#include <float.h>
#include <math.h>
#include <string.h>

static uint64_t chain(uint64_t hash, uint64_t word) {
    return weft_mix(hash + 0x9e3779b97f4a7c15U + word);
}

static uint64_t bits_of(double number) {
    uint64_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

/* About log2(1 + |x| / 0.001), with x's sign. It is read off the bits, so it is the same on every
 * platform, and finite for any x. */
static double on_log_scale(double x) {
    const double knee = 0x1p-10;
    const uint64_t steps = bits_of(isfinite(x) ? fabs(x) + knee : INFINITY) - bits_of(knee);
    return (x < 0 ? -DBL_EPSILON : DBL_EPSILON) * (double)(int64_t)steps;
}

/* From 1 to 2 in size, with either sign. */
static double weight_of(uint64_t random) {
    const double size = 1 + DBL_EPSILON * (double)(int64_t)(random >> 12);
    return random & 1 ? -size : size;
}

void weft_digest_word(weft_digest *digest, uint64_t word) {
    digest->hash = chain(digest->hash, word);
    digest->structure = chain(digest->structure, word);
}

void weft_digest_numbers(weft_digest *digest, const double *numbers, size_t count) {
    enum { DROPPED = DBL_MANT_DIG - 32 };
    for (size_t i = 0; numbers && i < count; i++) {
        const uint64_t bits = bits_of(numbers[i] == 0 ? 0 : numbers[i]);
        digest->hash = chain(digest->hash, (bits + (1U << (DROPPED - 1))) >> DROPPED);
        digest->structure = chain(digest->structure, UINT64_MAX);
        digest->sum += weight_of(digest->structure) * on_log_scale(numbers[i]);
        digest->count++;
    }
}

/* With random signs, the errors of n numbers add up to sqrt(n) times that of one. */
bool weft_digest_is_near(const weft_digest *own, const weft_digest *other) {
    return own->structure == other->structure &&
           fabs(own->sum - other->sum) <= 1e-10 * sqrt((double)own->count);
}
