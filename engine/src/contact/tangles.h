/* Where surfaces cross or touch and cannot be moved apart, contact cannot tell their sides apart.
 * The points there are marked as tangled, and a pair with a tangled point on each side is exempt.
 * Every other pair is guarded, so a tangle can come undone but cannot spread. */
#ifndef WEFT_CONTACT_TANGLES_H
#define WEFT_CONTACT_TANGLES_H

#include "contact/broad_phase.h"

/* One place where surfaces have been left crossed. */
typedef struct weft_tangle {
    bool exists;
    vec3 place;
    int32_t surfaces[2]; /* ascending */
} weft_tangle;

/* Clears tangled[point] where it is part of no overlap any more. It searches only around those. */
void weft_release_tangles(bool *tangled, weft_broad_phase *broad_phase);

/* A fixed loose particle is an anchor for springs, and meets nothing. */
static inline bool weft_is_exempt(const weft_collision_mesh *mesh, const bool *tangled,
                                  const weft_primitive_pair *pair) {
    const int32_t *p = pair->points;
    if (weft_is_loose_point(mesh, p[0]) && mesh->layout->mass[p[0]] == 0) return true;
    return weft_is_marked_pair(mesh, tangled, pair);
}

#endif
