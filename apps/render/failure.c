#include "render/failure.h"

#include <stdarg.h>
#include <stdio.h>

void describe_failure(weft_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error) vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
