/* Contact of particles with solid colliders under explicit integrators, as on the GPU. friction.h
 * has the law; this finds the contacts, suits the constants to each particle, and keeps each
 * particle's part of the contact cache. */
#ifndef WEFT_CONTACT_SOLIDS_H
#define WEFT_CONTACT_SOLIDS_H

#include "contact/obstacles.h"
#include "model/evaluation.h"

/* What a row met in the last evaluation, so that its reaction need not be found again. */
typedef struct weft_solid_push {
    int32_t count, collider; /* of its contacts; and the last one's, */
    vec3 force;              /* N: with that one's force on the row */
} weft_solid_push;

typedef struct weft_solids {
    const weft_layout *layout;
    weft_obstacle *obstacles; /* where they were last placed */
    weft_sweep sweep;
    weft_solid_push *pushes; /* [row], kept while it `is_watched` */
    bool is_watched;
} weft_solids;

/* False without memory. */
bool weft_solids_create(weft_solids *solids, weft_arena *arena, const weft_layout *layout);

/* N/m: of a row against a solid whose stiffness is WEFT_AUTO. */
WEFT_FOR_GPU double weft_contact_stiffness(const weft_layout *layout, int32_t row);

/* At the end of a step of h. */
void weft_solids_cache(const weft_solids *solids, const weft_evaluation *end, double h);

/* After an edit: whatever depth it added is allowed, and is taken back slowly. */
void weft_solids_allow_overlaps(const weft_solids *solids, const weft_evaluation *now);

/* Adds the forces on the solids in the last evaluation, which was watched: see model/reactions.h.
 */
void weft_solids_add_reactions(const weft_solids *solids, const weft_evaluation *at, vec3 *forces);

/* The contacts as a force: see forces/force.h. The first comes before the next two. */
void weft_solids_place(const weft_solids *solids, double time);
void weft_solids_add_force(const weft_solids *solids, const weft_evaluation *at, weft_range rows,
                           double *f);
void weft_solids_add_jacobian(const weft_solids *solids, const weft_evaluation *at, weft_range rows,
                              const weft_assembly *assembly);
double weft_solids_energy(const weft_solids *solids, const weft_evaluation *at);
void weft_solids_add_rates(const weft_solids *solids, const weft_rates *rates);
void weft_solids_provoke(const weft_solids *solids, const weft_evaluation *at, int32_t row,
                         double length, uint64_t *random, double *x);

#endif
