/* What a pair's contact does to its collider and its pins. `push` is what its first side gets. */
#ifndef WEFT_CONTACT_PAIR_REACTIONS_H
#define WEFT_CONTACT_PAIR_REACTIONS_H

#include "contact/collision_mesh.h"
#include "model/reactions.h"

/* A collider gets the opposite of each row's share, where that row is. */
static inline void weft_push_pair_collider(const weft_collision_mesh *mesh, vec3 *reactions,
                                           const weft_primitive_pair *pair, const double weights[4],
                                           const vec3 places[4], vec3 push) {
    const int32_t point = weft_collider_point_of(mesh, pair);
    for (int32_t k = 0; point >= 0 && k < 4; k++)
        if (!weft_is_collider_point(mesh, pair->points[k]))
            weft_push_collider(reactions, weft_collider_of(mesh, point), places[k],
                               vec3_scale(-weights[k], push));
}

/* For an impulse that moves only the free rows, so that pins take their shares too. */
static inline void weft_push_pair_holders(const weft_collision_mesh *mesh, vec3 *reactions,
                                          const weft_primitive_pair *pair, const double weights[4],
                                          const vec3 *positions, vec3 push) {
    vec3 places[4];
    weft_gather_pair(pair, positions, places);
    weft_push_pair_collider(mesh, reactions, pair, weights, places, push);
    for (int32_t k = 0; k < 4; k++)
        if (!weft_is_collider_point(mesh, pair->points[k]))
            weft_push_pin(mesh->layout, reactions, pair->points[k], vec3_scale(weights[k], push));
}

#endif
