/* Polygon meshes, as modelling programs hold them, and cloths made from them. */
#ifndef WEFT_MESH_H
#define WEFT_MESH_H

#include "weft/cloth.h"

/* Joins a vertex to the point (1 - along) between[0] + along between[1]. */
typedef struct weft_stitch {
    int32_t vertex, between[2];
    double along;
} weft_stitch;

typedef enum weft_group_kind {
    WEFT_GROUP_NAMED,    /* g */
    WEFT_GROUP_MATERIAL, /* usemtl */
    WEFT_GROUP_OBJECT    /* o */
} weft_group_kind;

/* A part of a mesh that has a name. Its vertices include those of its faces. */
typedef struct weft_group {
    size_t size;
    const char *name;
    weft_group_kind kind;
    int32_t face_count, vertex_count;
    const int32_t *faces, *vertices; /* each once */
} weft_group;

#define WEFT_GROUP_INIT \
    { sizeof(weft_group), NULL, WEFT_GROUP_NAMED, 0, 0, NULL, NULL }

/* What gives a cloth the shape in which it has no strain. */
typedef enum weft_rest_source {
    WEFT_REST_POSITIONS = 0,
    /* Each triangle is cut flat, as its own three UVs are. Where two give an edge different
     * lengths, the longer is gathered. The positions still give the rest angles, unless the
     * material has `flat_rest_angle`. */
    WEFT_REST_UV
} weft_rest_source;

typedef struct weft_mesh {
    size_t size;
    int32_t vertex_count, face_count, uv_count, stitch_count;
    const double *positions;   /* [vertex_count][3] */
    const int32_t *face_sizes; /* [face_count] corners of each, or NULL for all triangles */
    const int32_t *corners;    /* the vertex at each corner, face after face */
    const double *uvs;         /* [uv_count][2] */
    const int32_t *corner_uvs; /* the UV at each corner or -1; NULL if there are none */
    /* From its own coordinates to the world's, in this order. Degrees about x, then y, then z. */
    double scale, rotate[3], translate[3];
    double weld; /* m: vertices that are no further apart move as one; negative for none */
    const int32_t *face_fabrics; /* [face_count] into the material's fabrics, or NULL for all 0 */
    double velocity[3];
    /* [vertex_count][3] in the world's coordinates: where a cloth starts, or NULL for its placed
     * positions. */
    const double *start;
    /* A cloth draws these shut from when it is added, at up to 1 m/s, and has no weight until they
     * nearly are. Repeats count once, and a vertex is never sewn to an edge that it lies on. One
     * along an edge is dropped if both of `between` are the same, and otherwise is a tuck. One
     * to a vertex of no face holds while that vertex is pinned. */
    const weft_stitch *stitches; /* [stitch_count], with `along` from 0 to 1 */
    /* For scenes and recordings. A cloth's own may be larger than yours: step by their `size`. */
    const weft_group *groups; /* [group_count] */
    int32_t group_count;
    int32_t rest;    /* a weft_rest_source */
    double uv_scale; /* m in one UV unit of a rest shape: 0 for 1, WEFT_AUTO for the mesh's area */
    double grain;    /* degrees from u toward v, along which the warp runs */
} weft_mesh;

#define WEFT_MESH_INIT                                                                            \
    {                                                                                             \
        sizeof(weft_mesh), 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, 1, {0, 0, 0}, {0, 0, 0}, -1, \
            NULL, {0, 0, 0}, NULL, NULL, NULL, 0, WEFT_REST_POSITIONS, 1, 0                       \
    }

/* Adds a cloth with one particle for each vertex, in their order. What is odd about the mesh is
 * mended, and told in one warning.
 *
 * Welded particles share their position, velocity and pin, and divide their mass evenly. An edit to
 * one reaches them all; where a whole state is set, the first of them counts. A vertex of no face
 * stays where it is, unless a stitch ends there and it is given a pin that moves. */
WEFT_API weft_status weft_world_add_mesh(weft_world *world, const weft_mesh *mesh,
                                         const weft_material *material, weft_error *error);

/* The mesh of a cloth as it was given; for a grid, its quads. Valid as a weft_cloth is. */
WEFT_API weft_status weft_world_get_mesh(const weft_world *world, int32_t cloth, weft_mesh *mesh,
                                         weft_error *error);

/* What a mesh is like once it is placed and welded. */
typedef struct weft_mesh_report {
    size_t size;
    int32_t triangles, pieces, boundary_edges;
    int32_t thin_triangles; /* of next to no area; springs hold their vertices together */
    int32_t duplicate_faces, non_manifold_edges;
    /* Wound against their neighbours, or inward on a closed piece. A whole UV island may be wound
     * against another, as a lapel is. */
    int32_t flipped_faces;
    int32_t unused_vertices, welded_vertices;
    double low[3], high[3]; /* m: the bounds of its faces */
    double area;            /* m^2 */
    /* Edges that two faces would share after a weld of 1e-5 m. Those that are sewn do not count,
     * nor those of faces that lie on each other. */
    int64_t split_edges;
} weft_mesh_report;

#define WEFT_MESH_REPORT_INIT \
    { sizeof(weft_mesh_report), 0, 0, 0, 0, 0, 0, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, 0, 0 }

WEFT_API weft_status weft_inspect_mesh(const weft_mesh *mesh, weft_mesh_report *report,
                                       weft_error *error);

#endif
