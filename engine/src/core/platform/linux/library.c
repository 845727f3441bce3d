#include "core/platform/library.h"

#include "core/error.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>

weft_library *weft_library_load(const char *name, int version, weft_error *error) {
    char file[128];
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);

    /* Only this thread is confined, where a variable of the environment would reach them all. */
    cpu_set_t allowed, present;
    CPU_ZERO(&present);
    CPU_SET(sched_getcpu(), &present);
    const bool confined = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                          sched_setaffinity(0, sizeof present, &present) == 0;
    weft_library *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) weft_error_set(error, "%s", dlerror());
    if (confined) sched_setaffinity(0, sizeof allowed, &allowed);
    return library;
}
