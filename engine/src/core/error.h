/* Reporting failures. */
#ifndef WEFT_CORE_ERROR_H
#define WEFT_CORE_ERROR_H

#include "weft/base.h"

/* Returns from the calling function if `call` fails. */
#define WEFT_TRY(call)                                \
    do {                                              \
        const weft_status try_status = (call);        \
        if (try_status != WEFT_OK) return try_status; \
    } while (0)

/* Writes the message and has the value `status`: return WEFT_FAIL(error, WEFT_BAD_INPUT, ...). */
#define WEFT_FAIL(error, status, ...) (weft_error_set(error, __VA_ARGS__), status)

#define WEFT_OUT_OF_MEMORY(error) WEFT_FAIL(error, WEFT_NO_MEMORY, "out of memory")

/* Has the compiler check a format, whose arguments follow it. To MinGW, `printf` is not C99's. */
#if defined(__MINGW32__) && !defined(__clang__)
#define WEFT_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#else
#define WEFT_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#endif

/* Both accept a NULL error. */
void weft_error_set(weft_error *error, const char *format, ...) WEFT_PRINTF(2);

/* Puts text, such as "file:line: ", before the message. */
void weft_error_prefix(weft_error *error, const char *format, ...) WEFT_PRINTF(2);

#endif
