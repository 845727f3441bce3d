#include "core/platform/library.h"

#include <dlfcn.h>
#include <string.h>

weft_function *weft_library_function(weft_library *library, const char *name) {
    const void *address = dlsym(library, name);
    weft_function *function = NULL;
    memcpy(&function, &address, sizeof function); /* C has no cast from data to code */
    return function;
}
