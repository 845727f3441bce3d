/* Goldenthal's fast projection: after a step, moves the particles by as little as makes every
 * constraint its length again. */
#ifndef WEFT_WORLD_PROJECTION_H
#define WEFT_WORLD_PROJECTION_H

#include "contact/obstacles.h"
#include "integrate/system.h"
#include "weft/step.h"
#include "world/constraints.h"

typedef struct weft_projection {
    weft_constraints constraints;
    const weft_sweep *sweep;
    weft_stats *stats;
    int32_t *end_start, *constraint_ends; /* each row's list of 2 constraint + end */
    weft_pattern pattern;                 /* constraints that share a particle */
    weft_matrix matrix;
    weft_preconditioner *factor;
    double *excess; /* the part of C that is to go */
    double *multipliers;
    double *stiffening;   /* [row] kg: what the tension so far adds to its mass */
    double *inverse_mass; /* [row] 1/kg: W */
    vec3 *blocked;        /* [row] the normal of a collider that holds it, or 0 */
    bool confines;        /* particles to the outside of solids */
    double *unprojected, *trial;
    vec3 *pulls;      /* [row] kg m: of the constraints, toward the trial */
    vec3 *borne;      /* [row] kg m: the part of all pulls that did not move it */
    double shortfall; /* the last projection's largest strain over its limit: under 1 if it
                         converged */
} weft_projection;

/* Holds on to its arguments. False without memory; release it either way. */
bool weft_projection_create(weft_projection *projection, weft_arena *arena, const weft_sweep *sweep,
                            weft_solver solver, weft_stats *stats);

/* Frees what is not in the arena. A zeroed projection is allowed. */
void weft_projection_release(weft_projection *projection);

/* Projects the end of a step of h, and adds the move over h to its velocities. Sets *moved if
 * anything changed. No row moves along its normal in `held`. If that is NULL, the sweep keeps them
 * out of solids instead, and must have been placed. */
weft_status weft_project(weft_projection *projection, const double *start_x, double h,
                         weft_phase end, const vec3 *held, bool *moved, weft_error *error);

/* Takes back a projection that has just moved something. */
void weft_undo_projection(const weft_projection *projection, double h, weft_phase end);

#endif
