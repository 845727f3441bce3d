/* Numbers in text. The caller is in the "C" locale, and adds the place to a failure. */
#ifndef WEFT_IO_TEXT_NUMBERS_H
#define WEFT_IO_TEXT_NUMBERS_H

#include "weft/base.h"

#define WEFT_DECIMAL_COMMA_HINT "; write decimals with a point, not a comma"

/* A finite number in C notation, or a fraction of two. `name` is for the message. */
weft_status weft_parse_real(const char *name, const char *text, double *value, weft_error *error);

/* A whole number in any notation of a real one, such as 1e6. */
weft_status weft_parse_integer(const char *name, const char *text, int32_t *value,
                               weft_error *error);

enum { WEFT_LONGEST_NUMBER = 32 };

/* Writes a number that reads back as the same bits, without needless digits. */
void weft_format_real(double value, char text[WEFT_LONGEST_NUMBER]);

#endif
