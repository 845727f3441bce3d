#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void weft_error_set(weft_error *error, const char *format, ...) {
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void weft_error_prefix(weft_error *error, const char *format, ...) {
    if (!error) return;
    const weft_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s", cause.message);
}
