/* Fills a polygon with triangles of about one size, and adds no point to its sides. */
#ifndef WEFT_GARMENT_POLYGON_MESH_H
#define WEFT_GARMENT_POLYGON_MESH_H

#include "core/memory.h"
#include "garment/vec2.h"

#include <stdint.h>

typedef struct weft_polygon_mesh {
    int32_t point_count, triangle_count;
    vec2 *points;       /* the polygon's come first */
    int32_t *triangles; /* [triangle][3], anticlockwise */
    int32_t crossing;   /* -1, or a point from which the polygon goes on to cross or touch itself */
} weft_polygon_mesh;

/* The polygon has at least three points, and runs either way. False without memory. */
bool weft_mesh_polygon(weft_polygon_mesh *mesh, weft_arena *arena, const vec2 *polygon,
                       int32_t count, double edge);

#endif
