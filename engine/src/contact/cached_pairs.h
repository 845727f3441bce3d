/* The working copy of the contact cache, in the numbering of a collision mesh. */
#ifndef WEFT_CONTACT_CACHED_PAIRS_H
#define WEFT_CONTACT_CACHED_PAIRS_H

#include "contact/collision_mesh.h"
#include "contact/obstacles.h"

/* As weft_cached_contact. */
typedef struct weft_cached_pair {
    weft_primitive_pair pair;
    uint8_t bearers;
    double pressure;
    vec3 normal, slip, place, force;
} weft_cached_pair;

typedef struct weft_cached_pairs {
    weft_cached_pair *items; /* in order of their keys */
    size_t count, capacity;
} weft_cached_pairs;

/* Leaves out those of cloths that the mesh does not have. Takes over the contacts that an explicit
 * integrator has left in the layout, by where the solids and the rows are. False without memory. */
bool weft_load_cached_pairs(weft_cached_pairs *pairs, const weft_collision_mesh *mesh,
                            const weft_contact_cache *cache, const weft_obstacle *solids,
                            const double *x);

/* Fills both for every point. */
void weft_load_marks(const weft_collision_mesh *mesh, const weft_contact_cache *cache, vec3 *dents,
                     bool *tangled);

/* False without memory, and then it has changed nothing. */
bool weft_store_contact_cache(const weft_cached_pairs *pairs, const weft_collision_mesh *mesh,
                              const vec3 *dents, const bool *tangled, weft_contact_cache *cache);

/* J: what the barriers hold under these loads, which is all that they can give back. */
double weft_cached_energy(const weft_cached_pairs *pairs, const weft_collision_mesh *mesh);

#endif
