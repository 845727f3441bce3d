/* File formats have a decimal point, whatever the host program's locale has. */
#ifndef WEFT_IO_TEXT_C_LOCALE_H
#define WEFT_IO_TEXT_C_LOCALE_H

#include "weft/base.h"

#include <locale.h>

/* Puts the calling thread in the "C" locale until `previous` is given back. */
weft_status weft_enter_c_locale(locale_t *previous, weft_error *error);
void weft_leave_c_locale(locale_t previous);

#endif
