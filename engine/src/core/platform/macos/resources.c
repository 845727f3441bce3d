#include "core/platform/resources.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { CACHE_LINE = 128 }; /* that of Apple's own processors */

void *weft_system_allocate(size_t bytes) {
    void *block = NULL;
    return posix_memalign(&block, CACHE_LINE, bytes ? bytes : 1) == 0 ? block : NULL;
}

void weft_system_free(void *block) {
    free(block);
}

/* macOS compresses memory and adds swap files as it needs them. */
double weft_system_free_bytes(void) {
    return INFINITY;
}

int32_t weft_system_cores(void) {
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int32_t)online : 1;
}
