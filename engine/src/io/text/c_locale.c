#include "io/text/c_locale.h"

#include "core/error.h"

weft_status weft_enter_c_locale(locale_t *previous, weft_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return WEFT_OUT_OF_MEMORY(error);
    *previous = uselocale(plain);
    return WEFT_OK;
}

void weft_leave_c_locale(locale_t previous) {
    freelocale(uselocale(previous));
}
