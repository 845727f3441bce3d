/* Parts that are near each other by their making, and so must not push each other away. */
#ifndef WEFT_CONTACT_NEIGHBORS_H
#define WEFT_CONTACT_NEIGHBORS_H

#include "contact/bvh.h"
#include "contact/seam_distances.h"

typedef struct weft_neighbors {
    /* Points that count as one: those that a stitch joins, with the nearer end of an edge as a weld
     * would have it, and a loose particle with the far end of each of its springs. Like two parts
     * that share a point, two that a tie joins are no pair. */
    weft_pattern ties;
    vec3 *home; /* [point] */
    /* [row] m: the least distance, as the cloth was made, from a part at this row to a part of the
     * same cloth that faces it. Infinite unless that is within their range. */
    double *wall_gap;
    bool *is_crowded; /* [row]: some part of its own cloth was then within range */
    double *radius;   /* [row] m: for which those two were found; 0 until they are */
    weft_seam_distances seam_distances;
} weft_neighbors;

/* False without memory. */
bool weft_neighbors_create(weft_neighbors *neighbors, weft_arena *arena,
                           const weft_collision_mesh *mesh);

/* Takes in the thicknesses. It uses the BVH, whose boxes are lost. */
void weft_neighbors_measure(weft_neighbors *neighbors, weft_bvh *bvh);

static inline bool weft_is_tied(const weft_neighbors *neighbors, int32_t point) {
    return neighbors->ties.graph.start[point] < neighbors->ties.graph.start[point + 1];
}

static inline bool weft_are_tied(const weft_neighbors *neighbors, const weft_primitive_pair *pair,
                                 weft_pair_kind kind) {
    for (int32_t a = 0; a < (int32_t)kind; a++) {
        if (!weft_is_tied(neighbors, pair->points[a])) continue;
        for (int32_t b = (int32_t)kind; b < 4; b++)
            if (weft_pattern_slot(&neighbors->ties, pair->points[a], pair->points[b]) >= 0)
                return true;
    }
    return false;
}

/* m: the pair's range, or less if it would be in contact as its cloth was made and sewn. */
double weft_range_at_rest(const weft_neighbors *neighbors, const weft_collision_mesh *mesh,
                          const weft_primitive_pair *pair);

#endif
