#include "io/text/place.h"

#include <errno.h>
#include <string.h>

void weft_prefix_place(weft_place place, weft_error *error) {
    if (place.line > 0)
        weft_error_prefix(error, "%s:%d: ", place.source, place.line);
    else if (place.source)
        weft_error_prefix(error, "%s: ", place.source);
}

weft_status weft_locate(weft_place place, weft_status status, weft_error *error) {
    if (status != WEFT_OK) weft_prefix_place(place, error);
    return status;
}

void weft_describe_errno(const char *path, const char *action, weft_error *error) {
    weft_error_set(error, "%s: cannot %s: %s", path, action, strerror(errno));
}
