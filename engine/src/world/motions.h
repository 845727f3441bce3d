/* Taking in a caller's motion. */
#ifndef WEFT_WORLD_MOTIONS_H
#define WEFT_WORLD_MOTIONS_H

#include "world/world.h"

/* Checks `from`, which may be NULL for none, and copies its keys to the world's arena. Keys that
 * `motion` has already are not copied again. */
weft_status weft_read_motion(weft_world *world, const weft_motion *from, weft_motion *motion,
                             weft_error *error);

#endif
