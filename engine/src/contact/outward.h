/* Which way is out, at each vertex of cloth.
 *
 * Each piece of a cloth has one outer side, however it is wound: the one that mostly faces away
 * from the nearest collider. Where that says little, it is the side that faces away from the middle
 * of its cloth, and for a flat one the upper side. Its normals are then turned away from the body
 * and smoothed, so that they lead out of wrinkles and not into their walls. */
#ifndef WEFT_CONTACT_OUTWARD_H
#define WEFT_CONTACT_OUTWARD_H

#include "contact/broad_phase.h"
#include "contact/pieces.h"

typedef struct weft_outward {
    weft_pieces pieces;
    double *votes;    /* [root]: negative where the piece's normals point inward */
    vec3 *directions; /* [row], of unit length */
} weft_outward;

/* It asks what bvh_queries.h does. False without memory. */
bool weft_find_outward(weft_outward *outward, weft_arena *arena,
                       const weft_broad_phase *broad_phase);

/* A cloth's face's own normal, on its outer side. */
vec3 weft_outer_normal(const weft_outward *outward, int32_t triangle);

#endif
