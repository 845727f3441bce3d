/* A polygon mesh, placed in the world and mended into triangles that a cloth can be made of. */
#ifndef WEFT_MODEL_SURFACE_H
#define WEFT_MODEL_SURFACE_H

#include "model/model.h"

typedef struct weft_surface {
    int32_t vertex_count;
    vec3 *points;     /* [vertex]; a welded one is at its leader */
    int32_t *leaders; /* [vertex] the first of those that it is welded to */
    bool *used;       /* [vertex] */

    int32_t triangle_count;
    int32_t *triangles; /* [triangle][3] leaders */
    int32_t *sources;   /* [triangle][3] corners of the mesh */
    int32_t *faces;     /* [triangle] of the mesh */
    bool *thin;         /* [triangle] */
    weft_edges edges;

    /* Only where the UVs are the rest shape. */
    vec3 *flat_corners;       /* [triangle][3], as a cloth's */
    double matching_uv_scale; /* that would give them the area of the points */
    int32_t bare_face;        /* the first that has an area while its UVs have none, or -1 */

    int32_t line_count; /* of triangles that have a vertex twice */
    int32_t *lines;     /* [line][2] their two leaders */

    weft_mesh_report report;
} weft_surface;

/* The mesh must be valid. False without memory. */
bool weft_surface_create(weft_surface *surface, weft_arena *arena, const weft_mesh *mesh);

/* Winds the triangles of each piece alike, finds the edges, and counts for the report what is odd
 * about them. False without memory. */
bool weft_orient_surface(weft_surface *surface, weft_arena *arena, const weft_mesh *mesh);

/* The longest side of its bounds. */
static inline double weft_surface_size(const weft_surface *surface) {
    const vec3 span =
        vec3_subtract(vec3_from(surface->report.high), vec3_from(surface->report.low));
    return fmax(span.x, fmax(span.y, span.z));
}

/* Its length is twice the area. */
static inline vec3 weft_surface_normal(const weft_surface *surface, int32_t triangle) {
    const int32_t *corners = surface->triangles + 3 * (ptrdiff_t)triangle;
    const vec3 a = surface->points[corners[0]];
    return vec3_cross(vec3_subtract(surface->points[corners[1]], a),
                      vec3_subtract(surface->points[corners[2]], a));
}

/* At rest. Only the corners of one triangle can be compared. */
static inline vec3 weft_surface_corner(const weft_surface *surface, int32_t corner) {
    return surface->flat_corners ? surface->flat_corners[corner]
                                 : surface->points[surface->triangles[corner]];
}

/* Of the edge that a corner faces, at rest. */
static inline double weft_facing_length(const weft_surface *surface, int32_t corner) {
    return vec3_distance(weft_surface_corner(surface, weft_next_corner(corner, 1)),
                         weft_surface_corner(surface, weft_next_corner(corner, 2)));
}

/* The corner of a triangle that faces its longest edge. */
static inline int32_t weft_widest_corner(const weft_surface *surface, int32_t triangle) {
    int32_t widest = 3 * triangle;
    for (int32_t c = widest + 1; c < 3 * triangle + 3; c++)
        if (weft_facing_length(surface, c) > weft_facing_length(surface, widest)) widest = c;
    return widest;
}

/* A length that is under this share of another is next to nothing beside it. */
#define WEFT_THIN 1e-3

#endif
