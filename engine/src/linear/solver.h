/* Solves with a symmetric positive definite matrix whose values change and whose pattern stays. */
#ifndef WEFT_LINEAR_SOLVER_H
#define WEFT_LINEAR_SOLVER_H

#include "linear/cg.h"
#include "weft/step.h"

typedef struct weft_linear_solver {
    weft_solver kind;
    const vec3 *places;
    weft_stats *stats;
    weft_cg cg;
    weft_solver_choices choices;
    weft_preconditioner *preconditioner; /* made from the choices when it is first needed */
    /* A run that is taken back, as by a reset, starts with the same analysis each time. So from
     * then on one is kept for it, and `preconditioner` may be that one. */
    weft_preconditioner *kept;
    weft_solver_choices kept_choices;
    bool keeps_next;
    bool factored;
    bool fresh; /* its analysis was chosen in this solve */
} weft_linear_solver;

/* Holds on to all of its arguments; `places` guides the ordering and may be NULL. False without
 * memory. */
bool weft_linear_solver_create(weft_linear_solver *solver, weft_arena *arena, weft_solver kind,
                               const weft_matrix *matrix, const vec3 *places,
                               weft_thread_pool *pool, weft_stats *stats);

/* Frees what is not in the arena. A zeroed solver is allowed. */
void weft_linear_solver_release(weft_linear_solver *solver);

/* Goes on from a copy of these choices. False without memory. */
bool weft_linear_solver_adopt(weft_linear_solver *solver, const weft_solver_choices *choices);

/* Whether the next solve reads the pattern's stiffnesses, which must then be up to date. */
bool weft_linear_solver_reads_stiffness(const weft_linear_solver *solver);

/* Only makes `preconditioner` that of the matrix's present values. WEFT_DIVERGED if it breaks down,
 * which changes no choice. */
weft_status weft_linear_factor(weft_linear_solver *solver);

/* Solves A x = b with the matrix's present values. */
weft_status weft_linear_solve(weft_linear_solver *solver, const weft_linear_task *task,
                              weft_error *error);

#endif
