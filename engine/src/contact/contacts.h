/* The contacts of a step, each made linear: a normal, weights and a tangent to its barrier, which
 * stay as they are while Newton works on them. So an iterate may pass through a surface and still
 * be pushed back the right way. They are found again as the iterates move. */
#ifndef WEFT_CONTACT_CONTACTS_H
#define WEFT_CONTACT_CONTACTS_H

#include "contact/barrier.h"
#include "contact/broad_phase.h"
#include "contact/cached_pairs.h"
#include "contact/friction.h"
#include "contact/narrow_phase.h"

typedef struct weft_contact {
    weft_primitive_pair pair;
    weft_separation separation;
    double share;          /* pairs that describe one contact fade in and out */
    double time_of_impact; /* of a pair whose paths are not clear, or else WEFT_NO_IMPACT */
    bool from_impact;      /* it stands for one, and is kept while it has a load */
    bool is_held;          /* past the rim of its triangle, if it goes there */
    bool was_loaded;       /* when the step began */
    bool was_absorbed;     /* once it has ended: as a hard impact, which lost its speed */

    double mass; /* kg of cloth that bear it */
    weft_barrier barrier;
    weft_tangent tangent;
    double damping, grip_damping; /* N s/m */
    double bearing;               /* m/s^2: the pressure that limits its friction */
    double friction_limit;        /* N */
    vec3 unslipped;               /* the weighted sum at which friction would pull with nothing */
    vec3 collider_sum, collider_velocity; /* the collider's part of the weighted sums */
} weft_contact;

#define WEFT_NO_IMPACT 2.0

typedef struct weft_contact_list {
    weft_contact *items; /* in order of their keys */
    size_t count, capacity;
} weft_contact_list;

/* m: friction reaches its limit over this slip. Any less is finer than Newton's usual tolerance,
 * and only costs iterations. */
#define WEFT_GRIP_LENGTH 1e-4

/* The pressure of the linear contact, at these positions of the points. */
static inline double weft_contact_pressure(const weft_contact *contact, const vec3 *positions) {
    const double depth =
        contact->barrier.range - weft_gap_at(&contact->separation, &contact->pair, positions);
    const weft_tangent *tangent = &contact->tangent;
    return fmax(tangent->pressure + tangent->stiffness * (depth - tangent->depth), 0);
}

/* Its law, given the weighted sums of its points' positions and velocities. */
static inline weft_contact_law weft_law_of_contact(const weft_contact *contact, vec3 sum,
                                                   vec3 velocity) {
    const weft_separation *separation = &contact->separation;
    const weft_tangent *tangent = &contact->tangent;
    const double gap = vec3_dot(separation->normal, sum) - separation->offset;
    return (weft_contact_law){.normal = separation->normal,
                              .depth = contact->barrier.range - gap - tangent->depth +
                                       tangent->pressure / tangent->stiffness,
                              .stiffness = contact->mass * tangent->stiffness,
                              .damping = contact->damping,
                              .velocity = velocity,
                              .anchored = true,
                              .slip = vec3_subtract(sum, contact->unslipped),
                              .grip_stiffness = contact->friction_limit / WEFT_GRIP_LENGTH,
                              .grip_damping = contact->grip_damping,
                              .lagged = true,
                              .limit = contact->friction_limit};
}

typedef struct weft_contacts {
    weft_broad_phase *broad_phase;
    const bool *tangled; /* [point] */
    weft_contact_list now, next;
    /* In a valley a loaded contact ends at a rim, and there may be no solution on either side of
     * that jump. With this, those of `now` do not end there. */
    bool holds;
    atomic_bool has_impacts; /* the last search found one, whether or not it made a contact of it */
    struct weft_first_impact *first_impacts; /* [point], scratch */
    struct weft_contact_bin *bins;           /* [worker], scratch */
    struct weft_contact_task *tasks;         /* scratch */
    size_t task_capacity;
} weft_contacts;

/* False without memory; release it either way. */
bool weft_contacts_create(weft_contacts *contacts, weft_arena *arena, weft_broad_phase *broad_phase,
                          const bool *tangled);
void weft_contacts_release(weft_contacts *contacts);

/* Makes `next` for the present paths, as far as each one's separation. With `solved`, `now` is what
 * Newton has been working on in this step. */
void weft_find_contacts(weft_contacts *contacts, bool solved);

/* Whether contacts with this pair's first part may describe one place, and so share a load. */
static inline bool weft_may_share_load(const weft_collision_mesh *mesh,
                                       const weft_primitive_pair *pair) {
    const int32_t own = weft_first_of(pair);
    return own < mesh->point_count &&
           !(weft_is_collider_point(mesh, own) && weft_is_with_solid(mesh, pair));
}

static inline bool weft_shares_run(const weft_collision_mesh *mesh, const weft_primitive_pair *a,
                                   const weft_primitive_pair *b) {
    return weft_first_of(a) == weft_first_of(b) && weft_may_share_load(mesh, a);
}

/* Lessens the shares of all the contacts of one such vertex, as far as they are one. */
void weft_share_load(const weft_paths *paths, weft_contact *run, int32_t count);

/* Makes `next` the present list. */
void weft_adopt_contacts(weft_contacts *contacts);

/* The first of some items, which start with their keys, whose key is not below this one. */
size_t weft_find_key(const void *items, size_t count, size_t size, uint64_t key);

#endif
