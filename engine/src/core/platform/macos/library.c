#include "core/platform/library.h"

#include "core/error.h"

#include <dlfcn.h>
#include <stdio.h>

weft_library *weft_library_load(const char *name, int version, weft_error *error) {
    char file[128];
    snprintf(file, sizeof file, "lib%s.%d.dylib", name, version);
    weft_library *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library) weft_error_set(error, "%s", dlerror());
    return library;
}
