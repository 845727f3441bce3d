#include "core/platform/resources.h"

#include <malloc.h>
#include <math.h>
#include <windows.h>

enum { CACHE_LINE = 64 };

void *weft_system_allocate(size_t bytes) {
    return _aligned_malloc(bytes ? bytes : 1, CACHE_LINE);
}

void weft_system_free(void *block) {
    _aligned_free(block);
}

/* Windows grants only what it can back, and may grow its page file to do so. */
double weft_system_free_bytes(void) {
    return INFINITY;
}

bool weft_addresses_are_free(size_t bytes) {
    void *trial = VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (trial) VirtualFree(trial, 0, MEM_RELEASE);
    return trial != NULL;
}

bool weft_addresses_are_limited(void) {
    return false;
}

/* The mask covers one group of up to 64, and is empty for a process that spans several. */
int32_t weft_system_cores(void) {
    DWORD_PTR allowed = 0, present = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    if (allowed != 0) return __builtin_popcountll(allowed);
    return (int32_t)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
