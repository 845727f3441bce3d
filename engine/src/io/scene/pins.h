/* The `pins` of a cloth. */
#ifndef WEFT_IO_SCENE_PINS_H
#define WEFT_IO_SCENE_PINS_H

#include "io/scene/reader.h"

/* Fixes particles of the grid that starts at `first_particle`. In a scene, ids are indices. */
weft_status weft_read_pins(const weft_scene_reader *reader, const weft_node *list,
                           int32_t first_particle, const int32_t grid_count[2]);

#endif
