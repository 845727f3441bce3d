/* A cloth's `color` and `texture`. */
#ifndef WEFT_IO_SCENE_LOOK_H
#define WEFT_IO_SCENE_LOOK_H

#include "io/scene/reader.h"

/* Gives the newest cloth the look that its map has. */
weft_status weft_read_look(const weft_scene_reader *reader, const weft_node *cloth);

#endif
