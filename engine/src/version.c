/* The versions of this library and of those that it uses. */
#include "core/export.h"
#include "linear/preconditioner.h"

#include <stdio.h>

#if WEFT_WITH_FORMATS
#include "io/text/matio_library.h"

#include <jansson.h>
#include <utf8proc.h>
#include <yaml.h>
#include <zlib.h>
#endif

const char *weft_version(void) {
    return WEFT_VERSION_TEXT;
}

void weft_dependency_versions(char *text, size_t capacity) {
    char solvers[256];
    weft_cholmod_versions(solvers, sizeof solvers);
#if WEFT_WITH_FORMATS
    char matio[64] = "no matio";
    if (weft_load_matio("", NULL) == WEFT_OK) {
        int version[3] = {0};
        weft_matio.GetLibraryVersion(&version[0], &version[1], &version[2]);
        snprintf(matio, sizeof matio, "matio %d.%d.%d", version[0], version[1], version[2]);
    }
    snprintf(text, capacity, "%s, %s, Jansson %s, libyaml %s, zlib %s, utf8proc %s", solvers, matio,
             jansson_version_str(), yaml_get_version_string(), zlibVersion(), utf8proc_version());
#else
    snprintf(text, capacity, "%s", solvers);
#endif
}
