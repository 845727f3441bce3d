/* What the settings of a .xsp file mean in a world, in both directions. */
#ifndef WEFT_IO_XSP_SETTINGS_H
#define WEFT_IO_XSP_SETTINGS_H

#include "io/xsp/records.h"

enum {
    WEFT_XSP_NO_CENTER = -1,
    WEFT_XSP_COLLISION_FORCE = 4 /* the last `frce`, and the only one without parameters */
};

/* The values of a file with no records. */
weft_xsp_values weft_xsp_defaults(weft_springies_model model);

/* The force of `frce 0` to `frce 3`, or NULL. */
weft_springies_force *weft_xsp_force(weft_springies *springies, int32_t number);

weft_status weft_xsp_apply_settings(const weft_xsp_values *values, weft_world *world,
                                    weft_error *error);

/* The values that come nearest to the world's settings, with no centre. */
weft_xsp_values weft_xsp_settings_of(weft_world *world);

/* Appends the names of what those values leave out to a list such as "a, b". */
void weft_xsp_list_losses(const weft_world *world, char *list, size_t capacity);

#endif
