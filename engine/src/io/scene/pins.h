/* The `pins` of a cloth. */
#ifndef WEFT_IO_SCENE_PINS_H
#define WEFT_IO_SCENE_PINS_H

#include "io/scene/reader.h"

/* Fixes particles of the newest cloth. In a scene, ids are indices. */
weft_status weft_read_pins(const weft_scene_reader *reader, const weft_node *list);

#endif
