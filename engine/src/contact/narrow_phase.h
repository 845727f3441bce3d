/* What parts the two sides of a pair: at their closest points, or where their paths first meet. */
#ifndef WEFT_CONTACT_NARROW_PHASE_H
#define WEFT_CONTACT_NARROW_PHASE_H

#include "contact/paths.h"

/* The gap is normal . (the weighted sum of the pair's points) - offset. */
typedef struct weft_separation {
    double weights[4];
    vec3 normal; /* toward the first side */
    double offset;
    bool is_edge_on; /* an impact within the pair's plane, or of parallel edges */
} weft_separation;

static inline double weft_gap_at(const weft_separation *separation, const weft_primitive_pair *pair,
                                 const vec3 *positions) {
    vec3 x[4];
    weft_gather_pair(pair, positions, x);
    return vec3_dot(separation->normal, weft_weighted_sum(separation->weights, x)) -
           separation->offset;
}

/* The separation at the ends of the paths, if the gap there is under `reach`. Returns the share of
 * a whole contact that the pair stands for, which is 0 where other pairs describe the place better.
 * A vertex that `is_held` counts past the rim of its triangle too. */
double weft_find_proximity(const weft_paths *paths, const weft_primitive_pair *pair, double reach,
                           bool is_held, weft_separation *separation);

/* False proves that the pair's paths are clear. Otherwise it gives the separation where they meet,
 * and when, from 0 to 1. */
bool weft_find_collision(const weft_paths *paths, const weft_primitive_pair *pair,
                         weft_separation *separation, double *time);

/* Whether the surfaces beside an impact have gone through each other before it. */
bool weft_is_through_already(const weft_paths *paths, const weft_primitive_pair *pair,
                             const weft_separation *separation, double time);

/* m: the pair's true gap at the start. */
double weft_first_gap(const weft_paths *paths, const weft_primitive_pair *pair);

/* m: the least gap that a vertex may have from a solid. */
double weft_guard_gap(const weft_paths *paths, const weft_primitive_pair *pair);

/* The weighted sum that the pair would have at the end, had it not slipped since the start. */
vec3 weft_unslipped_sum(const weft_paths *paths, const weft_primitive_pair *pair,
                        const weft_separation *separation);

#endif
