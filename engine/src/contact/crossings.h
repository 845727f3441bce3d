/* Edges that pass through triangles. */
#ifndef WEFT_CONTACT_CROSSINGS_H
#define WEFT_CONTACT_CROSSINGS_H

#include "contact/bvh.h"
#include "contact/pair_list.h"

/* Whether an edge passes through a triangle with which it shares no point. */
bool weft_passes_through(const int32_t ends[2], const int32_t corners[3], const vec3 *x);

/* Replaces the list by the crossings. Each has an edge's key, with the triangle for its second
 * part, and the edge's two points. With `touches`, the list also gets the pairs that are within
 * that distance, which have four points. */
void weft_find_crossings(weft_pair_list *list, weft_bvh *bvh, const vec3 *positions,
                         double touches);

/* The same, but only for triangles with a point that has been placed in the BVH since its last
 * search. */
void weft_search_crossings(weft_pair_list *list, weft_bvh *bvh, const vec3 *positions,
                           double touches);

static inline bool weft_is_crossing(const weft_primitive_pair *found) {
    return found->points[2] < 0;
}

static inline const int32_t *weft_crossed_points(const weft_collision_mesh *mesh,
                                                 const weft_primitive_pair *found) {
    return mesh->triangles[(uint32_t)found->key].points;
}

/* Where the edge passes through the triangle. */
vec3 weft_crossing_place(const weft_collision_mesh *mesh, const weft_primitive_pair *found,
                         const vec3 *positions);

/* Lists the pairs that two triangles own, and that share no point. */
int32_t weft_list_owned_pairs(const weft_collision_mesh *mesh, int32_t a, int32_t b,
                              weft_primitive_pair pairs[15]);

#endif
