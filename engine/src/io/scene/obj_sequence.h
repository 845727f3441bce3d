/* Numbered OBJ files as a point cache. */
#ifndef WEFT_IO_SCENE_OBJ_SEQUENCE_H
#define WEFT_IO_SCENE_OBJ_SEQUENCE_H

#include "io/scene/reader.h"
#include "weft/collider.h"

/* From the lowest number that there is to the highest. The cache comes with its point count, which
 * is that of `owner`, and gets its samples in the arena. */
weft_status weft_read_obj_sequence(const weft_scene_reader *reader, const char *pattern,
                                   const char *owner, weft_arena *arena, weft_point_cache *cache);

#endif
