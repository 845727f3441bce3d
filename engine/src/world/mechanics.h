/* A model's forces and contacts, compiled: their sum, and the matrix of their Jacobians. */
#ifndef WEFT_WORLD_MECHANICS_H
#define WEFT_WORLD_MECHANICS_H

#include "contact/stage.h"
#include "core/export.h"
#include "forces/force.h"
#include "weft/step.h"

typedef struct weft_mechanics {
    weft_arena arena;
    weft_thread_pool *pool;
    weft_layout layout;
    weft_contact_stage contact;
    weft_term *terms; /* one for every kind of force, and for each custom one */
    int32_t term_count;
    const weft_term **acting; /* the terms that are summed */
    int32_t acting_count;

    /* While it watches the pins, each evaluation leaves f here for the tiles that have one. */
    bool watches_pins;
    double *pin_forces;

    bool has_pattern;
    bool has_stiffness; /* the pattern's is that of the present model */
    weft_pattern pattern;
    vec3 *places; /* [row] for ordering the pattern */
} weft_mechanics;

/* The threads that are worth having for this model. */
int32_t weft_useful_threads(const weft_model *model, const weft_settings *settings);

/* Holds on to its arguments, and must stay at its address. False without memory. Release it either
 * way; a zeroed one may be released too. */
bool weft_mechanics_create(weft_mechanics *mechanics, const weft_model *model,
                           const weft_state *state, weft_thread_pool *pool);
void weft_mechanics_release(weft_mechanics *mechanics);

/* Takes in any edits but of the topology and the threads. False without memory. */
bool weft_mechanics_update(weft_mechanics *mechanics, weft_edits edits);

/* The same, but for the contact pipeline. */
bool weft_mechanics_update_terms(weft_mechanics *mechanics, weft_edits edits);

/* Makes the terms that are present the acting ones. Implicit and explicit methods differ
 * in their contacts. */
void weft_mechanics_choose_terms(weft_mechanics *mechanics, bool implicit);

/* For the checker: also those that only explicit methods have. */
void weft_mechanics_add_explicit_terms(weft_mechanics *mechanics);

/* Builds the pattern, which only implicit methods need, or brings its stiffnesses up to date. False
 * without memory. */
bool weft_mechanics_need_pattern(weft_mechanics *mechanics);
bool weft_mechanics_need_stiffness(weft_mechanics *mechanics);

/* Lists grow during a step, where they have no way to report a failure. */
bool weft_mechanics_ran_out_of_memory(const weft_mechanics *mechanics);

/* a = M^-1 f, which is 0 where fixed, and then the sums, as weft_system's accelerate. */
void weft_mechanics_accelerate(const weft_mechanics *mechanics, const weft_evaluation *at,
                               double *a, const weft_sum *then, int32_t count);

/* Fills `pin_forces` alone. */
void weft_mechanics_load_pins(const weft_mechanics *mechanics, const weft_evaluation *at);

/* The matrix becomes mass_weight M - a df/dv - b df/dx, with the identity's rows and columns for
 * fixed particles. */
void weft_mechanics_assemble(const weft_mechanics *mechanics, const weft_evaluation *at,
                             double mass_weight, const weft_assembly *assembly);

/* Fills `rates` for every row. */
weft_largest_rates weft_mechanics_rates(const weft_mechanics *mechanics, const weft_evaluation *at,
                                        const weft_rates *rates);

/* Puts the pins that follow a motion where it has them at this time. */
WEFT_FOR_GPU void weft_mechanics_drive(const weft_mechanics *mechanics, double time, double *x,
                                       double *v);

#endif
