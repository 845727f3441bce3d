/* A picture of how a garment fits. */
#ifndef WEFT_APP_FIT_MAP_H
#define WEFT_APP_FIT_MAP_H

#include "weft/base.h"

/* Writes a .png of the world as it stands, seen from +z and from -z side by side, with its cloths
 * coloured from slack to tight. */
weft_status draw_fit_map(weft_world *world, const char *path, weft_error *error);

#endif
