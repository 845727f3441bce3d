#include "core/platform/text.h"

#include "core/error.h"

#include <locale.h>
#include <string.h>
#include <strings.h>
#if defined(__APPLE__)
#include <xlocale.h>
#endif

weft_status weft_enter_c_locale(weft_locale **previous, weft_error *error) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return WEFT_OUT_OF_MEMORY(error);
    *previous = (weft_locale *)uselocale(plain);
    return WEFT_OK;
}

void weft_leave_c_locale(weft_locale *previous) {
    freelocale(uselocale((locale_t)previous));
}

bool weft_same_word(const char *a, const char *b) {
    return strcasecmp(a, b) == 0;
}

bool weft_same_start(const char *a, const char *b, size_t length) {
    return strncasecmp(a, b, length) == 0;
}

char *weft_split(char **text, const char *separators) {
    return strsep(text, separators);
}
