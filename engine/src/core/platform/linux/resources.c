#include "core/platform/resources.h"

#include "core/platform/linux/cgroup.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *weft_system_allocate(size_t bytes) {
    const bool huge = bytes >= (size_t)2 * HUGE_PAGE;
    void *block = NULL;
    if (posix_memalign(&block, huge ? HUGE_PAGE : CACHE_LINE, bytes ? bytes : 1)) return NULL;
    /* Factors and matrices are swept whole, and small pages would thrash the TLB. */
    if (huge) madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

void weft_system_free(void *block) {
    free(block);
}

static double machine_free_bytes(void) {
    FILE *file = fopen("/proc/meminfo", "re");
    if (!file) return INFINITY;
    double kib = 0;
    for (char line[128]; fgets(line, sizeof line, file);)
        if (strstr(line, "MemAvailable:") || strstr(line, "SwapFree:"))
            kib += (double)strtoull(strchr(line, ':') + 1, NULL, 10);
    fclose(file);
    return 1024 * kib;
}

double weft_system_free_bytes(void) {
    return fmin(machine_free_bytes(), weft_cgroup_free_bytes(""));
}

int32_t weft_system_cores(void) {
    static atomic_int quota; /* read once, since that takes longer than building a small world */
    if (quota == 0) quota = (int)fmax(1, fmin(ceil(weft_cgroup_cores("")), CPU_SETSIZE));
    cpu_set_t cores;
    const int32_t allowed = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return allowed < quota ? allowed : quota;
}
