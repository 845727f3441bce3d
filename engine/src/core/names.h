/* Looking a choice up by its name. */
#ifndef WEFT_CORE_NAMES_H
#define WEFT_CORE_NAMES_H

#include "weft/base.h"

/* The index for which `name_of`, which ends with NULL, gives `name`. Otherwise -1, with a message
 * that lists the choices. */
int32_t weft_find_name(const char *what, const char *name, const char *(*name_of)(int32_t index),
                       weft_error *error);

#endif
