/* A `mesh`: a file, and its place in the world. */
#ifndef WEFT_IO_SCENE_MESH_H
#define WEFT_IO_SCENE_MESH_H

#include "core/platform/file.h"
#include "io/scene/reader.h"
#include "weft/obj.h"

typedef struct weft_scene_mesh {
    char path[WEFT_PATH_BYTES];
    weft_obj *obj; /* or NULL; the caller destroys it, also after a failure */
    weft_mesh mesh;
    bool has_scale;
} weft_scene_mesh;

/* NULL for a grid. */
static inline const weft_mesh *weft_mesh_of(const weft_scene_mesh *source) {
    return source->mesh.face_count > 0 ? &source->mesh : NULL;
}

/* char[WEFT_PATH_BYTES]: a path from the scene's folder, or in an override from the working
 * directory. */
weft_node_reader weft_read_path;

/* weft_scene_mesh: loads the file that the node names. */
weft_node_reader weft_read_mesh_file;

/* Reads FILE, or a map of a mesh's placement and of `keys`, which go to `target`. */
weft_status weft_read_mesh(const weft_scene_reader *reader, const weft_node *node,
                           const weft_key *keys, void *target, weft_scene_mesh *source);

/* The same for a cloth, which may also have a `start`. Its positions go to `arena`. */
weft_status weft_read_cloth_mesh(const weft_scene_reader *reader, const weft_node *node,
                                 weft_arena *arena, weft_scene_mesh *source);

/* Gives the mesh the stitches of its file, in `arena`. `node` is the key that asks for them. */
weft_status weft_sew_scene_mesh(const weft_scene_reader *reader, const weft_node *node,
                                weft_arena *arena, weft_scene_mesh *source);

/* Finds the group that `node` gives as `name`. `mesh` is NULL for a grid, which has none. */
weft_status weft_find_scene_group(const weft_scene_reader *reader, const weft_node *node,
                                  const weft_mesh *mesh, const char *name, weft_group *group);

/* Adds a cloth, with the file's name before any warning. A failure has no place yet. */
weft_status weft_add_scene_mesh(const weft_scene_reader *reader, const weft_scene_mesh *source,
                                const weft_material *material);

#endif
