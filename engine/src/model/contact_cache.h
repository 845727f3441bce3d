/* The contact cache: what the next step needs to know of the contacts that stood when the last one
 * ended. Their loads limit its friction and choose its stiffnesses, and friction pulls toward their
 * anchors. */
#ifndef WEFT_MODEL_CONTACT_CACHE_H
#define WEFT_MODEL_CONTACT_CACHE_H

#include "core/vec3.h"
#include "weft/reaction.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of a particle with a solid collider, under an explicit integrator. */
typedef struct weft_solid_contact {
    int32_t collider;
    vec3 anchor;      /* of its friction, in the collider's own frame */
    double load;      /* N */
    double allowance; /* m: the part of a deep start that it has not yet been eased out of */
    double depth;     /* m, beyond the allowance */
} weft_solid_contact;

/* With more, the rest have only the friction of a first touch. */
enum { WEFT_MAX_SOLID_CONTACTS = 4 };

typedef struct weft_solid_contacts {
    int32_t count;
    weft_solid_contact with[WEFT_MAX_SOLID_CONTACTS];
} weft_solid_contacts;

/* A vertex, an edge or a triangle, by its number within its own cloth or collider. That stays the
 * same whatever else is added or removed. A whole solid counts as its triangle 0. */
typedef struct weft_primitive {
    weft_owner_kind owner_kind;
    int32_t owner, number;
} weft_primitive;

/* Of a vertex and a triangle, or of two edges. */
typedef struct weft_cached_contact {
    weft_primitive sides[2];
    bool of_edges;
    uint8_t bearers; /* a bit for each of its four points that bore the load */
    double pressure; /* m/s^2: the load over the mass that bore it */
    vec3 normal;
    vec3 slip; /* from the anchor of its friction */
    vec3 place;
    vec3 force; /* N: on its first side, without damping. No step reads it. */
} weft_cached_contact;

/* A vertex that is part of a tangle, or one of a mesh collider that has given way. */
typedef struct weft_vertex_mark {
    weft_primitive vertex;
    bool tangled;
    vec3 dent;
} weft_vertex_mark;

/* How far two cloths of different layers are with their sorting. */
typedef struct weft_sorting {
    int32_t outer, inner;
    bool is_over;       /* they are sorted, or have been given up */
    double least_depth; /* m: their disorder when it last fell much, */
    double since;       /* s: at this time */
} weft_sorting;

/* Under an implicit integrator. Start it as zero. */
typedef struct weft_contact_cache {
    weft_cached_contact *items;
    weft_vertex_mark *marks;
    weft_sorting *sortings;
    size_t count, capacity, mark_count, mark_capacity, sorting_count, sorting_capacity;
} weft_contact_cache;

/* These are false without memory. */
bool weft_reserve_contact_cache(weft_contact_cache *cache, size_t contacts, size_t marks);
bool weft_reserve_sortings(weft_contact_cache *cache, size_t count);
void weft_release_contact_cache(weft_contact_cache *cache);

/* Drops all that is of one cloth, collider or particle. The second also moves those after it down.
 */
void weft_forget_owner(weft_contact_cache *cache, weft_owner_kind kind, int32_t owner);
void weft_remove_owner(weft_contact_cache *cache, weft_owner_kind kind, int32_t owner);

/* numbers[index] is each particle's new index, or negative if it has gone. */
void weft_renumber_loose_particles(weft_contact_cache *cache, const int32_t *numbers);

#endif
