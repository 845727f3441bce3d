/* The motions of a cloth's pins, numbered as a scene's `pins` are: by its groups of pins. */
#ifndef WEFT_WORLD_PIN_MOTIONS_H
#define WEFT_WORLD_PIN_MOTIONS_H

#include "world/world.h"

/* That of pins which stand still, or follow something else, is of no kind. */
weft_status weft_get_pin_motion(const weft_world *world, int32_t cloth, int32_t number,
                                weft_motion *motion, weft_error *error);

/* They follow it from where they are now. */
weft_status weft_set_pin_motion(weft_world *world, int32_t cloth, int32_t number,
                                const weft_motion *motion, weft_error *error);

#endif
