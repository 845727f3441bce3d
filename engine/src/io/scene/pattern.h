/* A cloth's `pattern`. */
#ifndef WEFT_IO_SCENE_PATTERN_H
#define WEFT_IO_SCENE_PATTERN_H

#include "io/scene/mesh.h"
#include "weft/sewing.h"

typedef struct weft_scene_pattern {
    weft_sewing_pattern *loaded; /* or NULL; the caller destroys it, also after a failure */
    weft_sewing_pattern pattern;
} weft_scene_pattern;

/* Reads FILE or a map. The source gets its path, and a mesh that has only a face and a group for
 * each panel, by which `fabrics` finds them. */
weft_status weft_read_pattern(const weft_scene_reader *reader, const weft_node *node,
                              weft_arena *arena, weft_scene_pattern *pattern,
                              weft_scene_mesh *source);

/* Adds the cloth, with the fabrics that those faces have been given. A failure has no place yet. */
weft_status weft_add_scene_pattern(const weft_scene_reader *reader,
                                   const weft_scene_pattern *pattern, const weft_scene_mesh *source,
                                   const weft_material *material);

#endif
