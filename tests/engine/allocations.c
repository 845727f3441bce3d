#include "allocations.h"

#include <errno.h>

int real_allocate(void **block, size_t alignment, size_t size) __asm__("__real_posix_memalign");
int counted_allocate(void **block, size_t alignment, size_t size) __asm__("__wrap_posix_memalign");

int64_t allocations;
static int64_t doomed_allocation = -1;

int counted_allocate(void **block, size_t alignment, size_t size) {
    return allocations++ == doomed_allocation ? ENOMEM : real_allocate(block, alignment, size);
}

void fail_each_allocation(double (*life)(void), int64_t stride) {
    allocations = 0;
    const double expected = life();
    const int64_t total = allocations;
    assert_true(total > 100);
    for (doomed_allocation = 0; doomed_allocation < total; doomed_allocation += stride) {
        allocations = 0;
        assert_true(life() == expected);
    }
    doomed_allocation = -1;
}
