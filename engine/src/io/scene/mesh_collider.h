/* The `mesh` of a collider, with what animates it. */
#ifndef WEFT_IO_SCENE_MESH_COLLIDER_H
#define WEFT_IO_SCENE_MESH_COLLIDER_H

#include "io/scene/mesh.h"
#include "weft/collider.h"
#include "weft/gltf.h"

/* Zeroed before it is read, and released afterwards, also after a failure. */
typedef struct weft_scene_body {
    weft_scene_mesh source; /* with no `obj` if it is from a glTF file */
    weft_gltf *gltf;
    weft_point_cache cache;
    const weft_rig *rig;
    bool loop;
    double lead_in;
    bool *ignored;    /* [face] of an OBJ, or NULL */
    weft_arena arena; /* holds the samples, and the faces that are not ignored */
} weft_scene_body;

/* Loads FILE or a map that has `file`, and points the collider at it. */
weft_status weft_read_body(const weft_scene_reader *reader, const weft_node *node,
                           weft_scene_body *body, weft_collider *collider);

void weft_scene_body_release(weft_scene_body *body);

#endif
