/* A .pc2 file, or a sequence of OBJ files, that animates a mesh. */
#ifndef WEFT_IO_SCENE_POINT_CACHE_H
#define WEFT_IO_SCENE_POINT_CACHE_H

#include "io/scene/reader.h"
#include "weft/collider.h"

/* Loads FILE or {file, fps}, with its samples in the arena. It must have a point for each of the
 * vertices of `owner`, which names the mesh in a message. */
weft_status weft_read_point_cache(const weft_scene_reader *reader, const weft_node *node,
                                  const char *owner, int32_t vertices, weft_arena *arena,
                                  weft_point_cache *cache);

#endif
