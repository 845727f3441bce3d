/* The `motion` of a collider or a pin. */
#ifndef WEFT_IO_SCENE_MOTION_H
#define WEFT_IO_SCENE_MOTION_H

#include "io/scene/reader.h"
#include "weft/motion.h"

/* Gives the world a motion, which lasts only as long as the call. */
typedef weft_status weft_motion_user(const weft_scene_reader *reader, const weft_motion *motion,
                                     void *target);

/* If `owner` has a `motion` that is not empty, reads it and hands it to `use`. */
weft_status weft_read_motion_of(const weft_scene_reader *reader, const weft_node *owner,
                                weft_motion_user *use, void *target);

#endif
