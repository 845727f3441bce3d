/* The engine allocates only through posix_memalign, which the linker sends here. */
#ifndef WEFT_TESTS_ALLOCATIONS_H
#define WEFT_TESTS_ALLOCATIONS_H

#include "support/testing.h"

extern int64_t allocations; /* so far */

/* Tries again after a refusal, which must have changed nothing. */
#define SURVIVE(call)                                          \
    do {                                                       \
        const weft_status first_try = (call);                  \
        if (first_try != WEFT_OK) {                            \
            assert_fails(first_try, WEFT_NO_MEMORY, "memory"); \
            assert_ok(call);                                   \
        }                                                      \
    } while (0)

/* Runs it once for every `stride`th of its allocations, with that one refused. It must return the
 * same. */
void fail_each_allocation(double (*life)(void), int64_t stride);

#endif
