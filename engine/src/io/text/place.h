/* Saying where in the input something is wrong. */
#ifndef WEFT_IO_TEXT_PLACE_H
#define WEFT_IO_TEXT_PLACE_H

#include "core/error.h"

/* For the line of a scene's key whose source ends with the key's path instead. */
enum { WEFT_BY_PATH = -1 };

typedef struct weft_place {
    const char *source; /* a path or an override; NULL for a function's argument */
    int32_t line;       /* from 1; 0 where lines mean nothing, or WEFT_BY_PATH */
} weft_place;

/* WEFT_FAIL with WEFT_BAD_INPUT and "file:line: " before the message. */
#define WEFT_FAIL_AT(place, error, ...) \
    (weft_error_set(error, __VA_ARGS__), weft_prefix_place(place, error), WEFT_BAD_INPUT)

void weft_prefix_place(weft_place place, weft_error *error);

/* Returns `status`, and puts the place before the message if that is a failure. */
weft_status weft_locate(weft_place place, weft_status status, weft_error *error);

/* Sets the message "path: cannot <action>: <errno in words>". */
void weft_describe_errno(const char *path, const char *action, weft_error *error);

#define WEFT_FAIL_ON_FILE(path, action, error) \
    (weft_describe_errno(path, action, error), WEFT_IO_ERROR)

#endif
