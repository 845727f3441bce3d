/* The edges of a surface of triangles. Corner 3 t + k is the k-th of triangle t, and faces the edge
 * between the other two. */
#ifndef WEFT_MODEL_EDGES_H
#define WEFT_MODEL_EDGES_H

#include "core/memory.h"

#include <stdint.h>

typedef struct weft_edge {
    int32_t ends[2];    /* vertices, in the order in which its first triangle has them */
    int32_t corners[2]; /* the first two that face it; on a boundary the second is -1 */
} weft_edge;

typedef struct weft_edges {
    int32_t count;
    const weft_edge *items;   /* in order of their lower vertex */
    const int32_t *of_corner; /* the edge that each faces */
} weft_edges;

/* No triangle may have a vertex twice. False without memory. */
bool weft_find_edges(weft_edges *edges, weft_arena *arena, int32_t vertex_count,
                     const int32_t *triangles, int32_t triangle_count);

/* The edge that joins two vertices, or -1. */
int32_t weft_edge_between(const weft_edges *edges, int32_t a, int32_t b);

/* The corner that is `turns` further round the same triangle. */
static inline int32_t weft_next_corner(int32_t corner, int32_t turns) {
    return corner - corner % 3 + (corner + turns) % 3;
}

#endif
