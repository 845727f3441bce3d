#include "core/names.h"

#include "core/error.h"

#include <string.h>

int32_t weft_find_name(const char *what, const char *name, const char *(*name_of)(int32_t index),
                       weft_error *error) {
    int32_t count = 0;
    for (; name_of(count); count++)
        if (strcmp(name, name_of(count)) == 0) return count;
    weft_error_set(error, "%s", name_of(--count));
    while (count > 0) weft_error_prefix(error, "%s, ", name_of(--count));
    weft_error_prefix(error, "unknown %s \"%.100s\"; choose from ", what, name);
    return -1;
}
