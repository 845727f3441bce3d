/* Shared libraries that are loaded while the program runs. */
#ifndef WEFT_CORE_PLATFORM_LIBRARY_H
#define WEFT_CORE_PLATFORM_LIBRARY_H

#include "weft/base.h"

typedef struct weft_library weft_library;
typedef void weft_function(void); /* to be cast to its real type */

/* Loads a major version of a library for good. On Linux, it and the libraries that it needs see a
 * machine with one core while they start up, and so start no threads. NULL on failure, with the
 * reason. */
weft_library *weft_library_load(const char *name, int version, weft_error *error);

/* Also searches the libraries that it needs. NULL if none has the function. */
weft_function *weft_library_function(weft_library *library, const char *name);

#endif
