/* The derivatives of a stage's contacts, by differences of each run on its own few points. So they
 * are those of the code that the step ran, with its normals, shares, easing and friction. */
#ifndef WEFT_GRADIENT_CONTACT_ADJOINT_H
#define WEFT_GRADIENT_CONTACT_ADJOINT_H

#include "gradient/constants.h"
#include "gradient/contact_runs.h"

/* Of what one contact has in the cache. */
typedef struct weft_cache_adjoint {
    uint64_t key;
    vec3 slip;
    double pressure;
} weft_cache_adjoint;

typedef struct weft_contact_adjoint {
    weft_contact_runs runs;
    weft_cache_adjoint *cache; /* at the start of the step that was last begun */
    size_t cache_count, cache_capacity;

    /* Of the run at hand: the rows that bear it, and then others that it may depend on. */
    weft_range run;
    bool is_smooth; /* a vertex on planes and round solids, which feels no neighbour and no rim */
    int32_t *rows, bearer_count, row_count;
    int32_t *place_of;     /* [row]: 1 + its place among those, or 0 */
    vec3 *responses[3];    /* [bearer] the forces: as they are, and after a nudge either way */
    double values[3];      /* likewise */
    double work;           /* once the stage has its multiplier */
    mat3 *blocks;          /* [bearer] */
    double *row_pressures; /* [row] adjoints */
} weft_contact_adjoint;

static inline double *weft_component_of(vec3 *vector, int32_t c) {
    double *const components[] = {&vector->x, &vector->y, &vector->z};
    return components[c];
}

/* False without memory. */
bool weft_contact_adjoint_create(weft_contact_adjoint *self, weft_arena *arena,
                                 weft_pipeline *pipeline);

/* Hands the cache's adjoints to the contacts that end this step, and starts those of its own cache.
 * False without memory. */
bool weft_reverse_cache(weft_contact_adjoint *self, const weft_taped_step *step);

/* Makes each run in turn the one at hand, with its bearers listed. The smooth ones read and write
 * only what belongs to their vertex, so those come first, on all threads, each with a copy. */
typedef void weft_run_differentiator(weft_contact_adjoint *self, void *context);
void weft_differentiate_runs(weft_contact_adjoint *self, weft_run_differentiator *differentiate,
                             void *context);

/* The rest are for the stage that is placed and restored, in this order. The first takes the
 * adjoint of v back through its hard impacts. */
void weft_reverse_impacts(const weft_contact_adjoint *self, double *v_adjoint, double *scratch);

/* Adds their part of M - gamma df/dv - gamma^2 df/dx to the matrix, and what they leave to later
 * steps to the adjoint of the stage's x. */
void weft_differentiate_ends(weft_contact_adjoint *self, weft_matrix *matrix, double *x_adjoint);

/* Once the stage has its multiplier: adds to the adjoints of the step's start and of its cache, and
 * to the constants' slopes. */
void weft_differentiate_starts(weft_contact_adjoint *self, const weft_constants *constants,
                               double *start_adjoint);

#endif
