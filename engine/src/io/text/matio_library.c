#include "io/text/matio_library.h"

#include "core/error.h"
#include "core/platform/library.h"
#include "core/platform/thread.h"

struct weft_matio_functions weft_matio;

#define FIND(name)                                                                               \
    weft_matio.name = (__typeof__(weft_matio.name))weft_library_function(library, "Mat_" #name); \
    if (!weft_matio.name) return weft_error_set(error, "it lacks Mat_" #name), false;

static bool load(weft_error *error) {
    weft_library *library = weft_library_load("matio", WEFT_MATIO_SOVERSION, error);
    if (!library) return false;
    WEFT_MATIO_FUNCTIONS(FIND)
    return true;
}

weft_status weft_load_matio(const char *path, weft_error *error) {
    static weft_monitor monitor = WEFT_MONITOR_INIT;
    static bool loaded;
    weft_monitor_lock(&monitor);
    const bool ready = loaded = loaded || load(error);
    weft_monitor_unlock(&monitor);
    if (ready) return WEFT_OK;
    weft_error_prefix(error,
                      "%s: a .mat file needs the library matio, which cannot be loaded: ", path);
    return WEFT_BAD_INPUT;
}
