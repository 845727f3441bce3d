/* Contact under implicit integrators, of cloths, loose particles, mesh colliders and solids.
 * Nothing but the contact cache lasts from one step to the next. */
#ifndef WEFT_CONTACT_PIPELINE_H
#define WEFT_CONTACT_PIPELINE_H

#include "contact/impact_zones.h"
#include "contact/layers.h"
#include "contact/loads.h"
#include "contact/tangles.h"
#include "integrate/system.h"
#include "model/evaluation.h"

typedef struct weft_pipeline {
    weft_arena arena;
    weft_paths paths;
    weft_broad_phase broad_phase;
    weft_contacts contacts;
    weft_incidence incidence, next_incidence; /* of the contacts' `now` and `next` */
    weft_pinches pinches;
    weft_loads loads;
    weft_impact_zones zones;
    weft_layers layers;

    /* With the loads' `cache` and the layers' pairs, the working copy of the contact cache. */
    vec3 *dents;     /* [point] */
    bool *tangled;   /* [point] */
    bool was_edited; /* anything may overlap */

    vec3 *unresolved;          /* [point]: the paths' end before the fail-safe */
    weft_impact_report report; /* of the fail-safe, */
    bool is_resolved;          /* if it has run for this end */
    bool is_clear;             /* the paths, as they are, have been proved so */
    bool has_end;              /* the colliders are placed for the paths' end time */
    bool awaits_solve;         /* no solve has begun on the contacts */
} weft_pipeline;

/* It must stay at its address. False without memory. Release it either way; a zeroed one may be
 * released too. */
bool weft_pipeline_create(weft_pipeline *pipeline, const weft_layout *layout);
void weft_pipeline_release(weft_pipeline *pipeline);

/* Whether the model has anything that can touch. If not, no other function may be called. */
bool weft_pipeline_has_work(const weft_pipeline *pipeline);

/* Takes in new thicknesses and margins. */
void weft_pipeline_measure(weft_pipeline *pipeline);

/* Between the state and its working copy. Both are false without memory, and then the second has
 * changed nothing. */
bool weft_pipeline_load(weft_pipeline *pipeline, const weft_state *state, const double *x);
bool weft_pipeline_store(const weft_pipeline *pipeline, weft_state *state);

/* Starts a step of h, which is 0 for an instant. */
void weft_pipeline_begin(weft_pipeline *pipeline, double time, const double *x, double h);

typedef struct weft_recovery {
    bool moved;               /* x has changed */
    weft_tangle tangle;       /* that is left */
    weft_tangle wrong_layers; /* two that have been given up, the outer first */
} weft_recovery;

/* Comes next in a step. It mends what overlaps at its start, and goes on with sorting the layers.
 */
weft_recovery weft_pipeline_recover(weft_pipeline *pipeline, double *x);

/* Ends the paths here, without a search. */
void weft_pipeline_place_end(weft_pipeline *pipeline, double time, const double *x);

/* Finds the contacts along straight paths from the start to here, and makes them linear here. */
void weft_pipeline_detect(weft_pipeline *pipeline, double time, const double *x);

/* As weft_system's update_contacts. */
bool weft_pipeline_update(weft_pipeline *pipeline, double time, const double *x,
                          weft_progress progress, bool is_swinging);

/* Whether the solution has cloth caught on cloth that it slides over by more than an element in the
 * step. Such straight paths cut through bumps that it would have ridden over. */
bool weft_pipeline_has_snagged(const weft_pipeline *pipeline, const double *start_v);

/* Adds the forces of the present contacts on the colliders: see model/reactions.h. */
void weft_pipeline_add_reactions(const weft_pipeline *pipeline, weft_phase at, vec3 *forces);

/* Takes the integrator's result: caches its contacts, and stops hard impacts from bouncing. Adds
 * the reactions to that, and returns whether it has changed a velocity. */
bool weft_pipeline_settle(weft_pipeline *pipeline, double end_time, double gamma, weft_phase end,
                          vec3 *impulses);

/* Whether the fail-safe would have to move some cloth by enough to give it this strain, given this
 * end. */
bool weft_pipeline_would_stretch(weft_pipeline *pipeline, double time, const double *x,
                                 double strain);

/* Comes after that, and changes the end of the step until no path has an impact. */
weft_impact_report weft_pipeline_resolve(weft_pipeline *pipeline, weft_phase end, vec3 *impulses);

/* A pair's part of a state vector, which is 0 for a collider's points. */
static inline void weft_gather_rows(const weft_layout *layout, const weft_primitive_pair *pair,
                                    const double *vector, vec3 own[4]) {
    for (int32_t k = 0; k < 4; k++)
        own[k] = pair->points[k] < layout->rows ? weft_row_get(layout, vector, pair->points[k])
                                                : (vec3){0};
}

/* 1/kg: the speed that a unit impulse gives its two sides apart. */
static inline double weft_contact_inverse_mass(const weft_collision_mesh *mesh,
                                               const weft_contact *contact) {
    const double *weights = contact->separation.weights;
    double sum = 0;
    for (int32_t k = 0; k < 4; k++)
        sum += weights[k] * weights[k] * weft_point_inverse_mass(mesh, contact->pair.points[k]);
    return sum;
}

/* N s on its first side: what ends its motion along the normal, and its sliding as far as friction
 * can. The solve has left the points at these positions, and has let the contact's force act for
 * gamma. The second applies the impulse to v. */
vec3 weft_stopping_impulse(const weft_collision_mesh *mesh, const weft_contact *contact,
                           const vec3 *positions, double gamma, const vec3 v[4]);
vec3 weft_stop_contact(const weft_collision_mesh *mesh, const weft_contact *contact,
                       const vec3 *positions, double gamma, double *v);

/* The law of one of the present contacts. */
static inline weft_contact_law weft_law_at(const weft_layout *layout, const weft_contact *contact,
                                           const double *x, const double *v) {
    vec3 sum = contact->collider_sum, velocity = contact->collider_velocity;
    for (int32_t k = 0; k < 4; k++) {
        const int32_t row = contact->pair.points[k];
        const double weight = contact->separation.weights[k];
        if (row >= layout->rows) continue;
        sum = vec3_add_scaled(sum, weight, weft_row_get(layout, x, row));
        if (contact->damping > 0)
            velocity = vec3_add_scaled(velocity, weight, weft_row_get(layout, v, row));
    }
    return weft_law_of_contact(contact, sum, velocity);
}

#endif
