/* What lies along a line, or near a point. The BVH must be fitted to the paths' start, and the
 * solids placed there. Each sees only what the filters let `row` meet. */
#ifndef WEFT_CONTACT_BVH_QUERIES_H
#define WEFT_CONTACT_BVH_QUERIES_H

#include "contact/broad_phase.h"

typedef struct weft_line_hit {
    int32_t triangle;
    double distance; /* m, along the line's direction; negative behind its origin */
    double weights[3];
} weft_line_hit;

typedef struct weft_line_hits {
    weft_line_hit *items; /* the nearest to the origin first */
    size_t count, capacity;
} weft_line_hits;

/* Lists the triangles that a whole line passes through. The arena says if memory ran out. */
void weft_cast_line(const weft_broad_phase *broad_phase, int32_t row, vec3 origin, vec3 direction,
                    weft_arena *arena, weft_line_hits *hits);

/* Whether the segment goes deeper into some solid than its ends are. */
bool weft_passes_through_solid(const weft_paths *paths, int32_t row, vec3 from, vec3 to);

/* The direction away from the nearest collider, or 0 if none is within reach. */
vec3 weft_away_from_colliders(const weft_broad_phase *broad_phase, int32_t row, vec3 x,
                              double reach);

#endif
