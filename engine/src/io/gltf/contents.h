/* What has been read of a glTF file, and the stages that read it, in their order. */
#ifndef WEFT_IO_GLTF_CONTENTS_H
#define WEFT_IO_GLTF_CONTENTS_H

#include "io/gltf/document.h"
#include "weft/gltf.h"

/* What a node has in the mesh and the rig. */
typedef struct weft_gltf_part {
    bool in_scene;
    int32_t first_vertex, vertex_count;
    int32_t first_target, target_count;
} weft_gltf_part;

struct weft_gltf {
    weft_arena arena;
    weft_rig rig; /* with no clip */
    weft_gltf_node *nodes;
    weft_gltf_part *parts; /* [node] */
    double *standing;      /* [vertex][3] */
    int32_t *corners, triangle_count;
    weft_gltf_clip *clips;
    int32_t clip_count;
};

weft_status weft_gltf_read_nodes(weft_gltf_document *file, weft_gltf *gltf);
weft_status weft_gltf_read_meshes(weft_gltf_document *file, weft_gltf *gltf);

/* Finds where the vertices stand, and has the triangles use the first of those that always move as
 * one. */
weft_status weft_gltf_join_vertices(weft_gltf *gltf, weft_arena *scratch, weft_error *error);

weft_status weft_gltf_read_clips(weft_gltf_document *file, weft_gltf *gltf);

#endif
