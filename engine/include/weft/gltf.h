/* Reading the characters of glTF 2.0 files, both .glb and .gltf. */
#ifndef WEFT_GLTF_H
#define WEFT_GLTF_H

#include "weft/mesh.h"
#include "weft/rig.h"

/* What was read. It owns every array and string that the functions below show. */
typedef struct weft_gltf weft_gltf;

/* `warn`, which may be NULL, hears of what would change the shape or the motion, and is left out.
 */
WEFT_API weft_status weft_gltf_load(const char *path, weft_warning_callback *warn, void *user,
                                    weft_gltf **gltf, weft_error *error);

/* NULL is allowed. */
WEFT_API void weft_gltf_destroy(weft_gltf *gltf);

/* Sets the counts and the arrays of the geometry: the triangles of the default scene, as its nodes
 * stand. The vertices are in the order of their nodes, and then of the file. Of those that were
 * split only for their normals or UVs, the triangles use the first. */
WEFT_API void weft_gltf_get_mesh(const weft_gltf *gltf, weft_mesh *mesh);

/* Takes out of the mesh what belongs to the nodes of this name, or else of this number, and to all
 * below them: their meshes, and the triangles that have over half their weight on such joints. The
 * vertices stay. Get the mesh again afterwards. */
WEFT_API weft_status weft_gltf_ignore(weft_gltf *gltf, const char *node, weft_error *error);

typedef struct weft_gltf_node {
    size_t size;
    const char *name; /* "" if it has none */
    bool is_joint;
    bool has_mesh;
    int32_t parent; /* or -1 */
} weft_gltf_node;

#define WEFT_GLTF_NODE_INIT \
    { sizeof(weft_gltf_node), NULL, false, false, -1 }

WEFT_API int32_t weft_gltf_node_count(const weft_gltf *gltf);

WEFT_API weft_status weft_gltf_get_node(const weft_gltf *gltf, int32_t index, weft_gltf_node *node,
                                        weft_error *error);

typedef struct weft_gltf_clip {
    size_t size;
    const char *name;    /* "" if it has none */
    double duration;     /* s: the time of its last key */
    const weft_rig *rig; /* which plays it on the mesh */
} weft_gltf_clip;

#define WEFT_GLTF_CLIP_INIT \
    { sizeof(weft_gltf_clip), NULL, 0, NULL }

WEFT_API int32_t weft_gltf_clip_count(const weft_gltf *gltf);

WEFT_API weft_status weft_gltf_get_clip(const weft_gltf *gltf, int32_t index, weft_gltf_clip *clip,
                                        weft_error *error);

/* The first clip of this name, or else of this number. A failure names the nearest. */
WEFT_API weft_status weft_gltf_find_clip(const weft_gltf *gltf, const char *name,
                                         weft_gltf_clip *clip, weft_error *error);

#endif
