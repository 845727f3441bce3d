/* A summary of a list of words and numbers, which tells it from another. It is part of the format
 * of checkpoints.
 *
 * No hash can pass over rounding errors: however it rounds, some number lies on a boundary, and a
 * zero that was worked out has no digit right. So a digest also has a sum, which a small change
 * moves only a little. */
#ifndef WEFT_CORE_DIGEST_H
#define WEFT_CORE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A zeroed one is of an empty list. */
typedef struct weft_digest {
    uint64_t hash;      /* of all, with the numbers rounded to 32 bits */
    uint64_t structure; /* a hash of the words, and of where the numbers stand among them */
    double sum;         /* of the numbers on a logarithmic scale, with random weights */
    int64_t count;      /* of the numbers */
} weft_digest;

void weft_digest_word(weft_digest *digest, uint64_t word);

/* NULL stands for none. */
void weft_digest_numbers(weft_digest *digest, const double *numbers, size_t count);

/* Whether the lists have the same words, and numbers that differ by no more than rounding errors
 * do. Among n numbers, it notices one that moves by 1e-10 sqrt(n) of its size plus 0.001. */
bool weft_digest_is_near(const weft_digest *own, const weft_digest *other);

#endif
