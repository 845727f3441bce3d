/* The triangles of a pattern's panels. The two sides of each seam have matching vertices. */
#ifndef WEFT_GARMENT_PANEL_MESH_H
#define WEFT_GARMENT_PANEL_MESH_H

#include "garment/outlines.h"
#include "model/edges.h"

/* The vertices along one curve of an outline. It has no segments if it is too short for any. */
typedef struct weft_rim {
    int32_t segments;
    int32_t *vertices; /* [segments + 1] */
} weft_rim;

typedef struct weft_panel_mesh {
    const weft_outlines *outlines;
    double edge; /* m */
    int32_t vertex_count, triangle_count;
    vec2 *uvs;          /* [vertex] */
    int32_t *panel_of;  /* [vertex] */
    int32_t *triangles; /* [triangle][3]: panel after panel, and wound as their loops */
    weft_edges edges;
    weft_rim *rims; /* [curve] */

    /* Vertices that are sewn together are one joint, and any other is a joint by itself. */
    int32_t joint_count;
    int32_t *joint_of; /* [vertex] */
} weft_panel_mesh;

/* Refuses an edge length that is absurd for these panels. */
weft_status weft_check_edge_length(const weft_outlines *outlines, double edge, weft_error *error);

weft_status weft_mesh_panels(weft_panel_mesh *mesh, weft_arena *arena,
                             const weft_outlines *outlines, double edge, weft_error *error);

/* Cuts each triangle into four. The vertices keep their numbers, and are followed by one for each
 * edge. False without memory. */
bool weft_subdivide_panels(weft_panel_mesh *fine, weft_arena *arena, const weft_panel_mesh *coarse);

/* The two vertices of a seam's stitch, which is numbered from 0 to its segments. */
void weft_seam_vertices(const weft_panel_mesh *mesh, const weft_outline_seam *seam, int32_t stitch,
                        int32_t vertices[2]);

static inline weft_body_part weft_part_of(const weft_panel_mesh *mesh, int32_t vertex) {
    return mesh->outlines->panels[mesh->panel_of[vertex]].part;
}

/* Where a vertex is placed in the world. */
static inline vec3 weft_placed_vertex(const weft_panel_mesh *mesh, int32_t vertex) {
    return weft_place_panel_point(&mesh->outlines->panels[mesh->panel_of[vertex]],
                                  mesh->uvs[vertex]);
}

#endif
