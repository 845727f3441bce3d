/* Failures of the renderer and the viewer, reported as the engine reports its own. */
#ifndef RENDER_FAILURE_H
#define RENDER_FAILURE_H

#include "weft/base.h"

/* Writes the message and has the value `status`. */
#define FAIL(error, status, ...) (describe_failure(error, __VA_ARGS__), status)

#define FAIL_NO_MEMORY(error) FAIL(error, WEFT_NO_MEMORY, "out of memory")

/* `error` may be NULL. */
void describe_failure(weft_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
