/* The one nonlinear solver of all implicit methods. */
#ifndef WEFT_INTEGRATE_NEWTON_H
#define WEFT_INTEGRATE_NEWTON_H

#include "integrate/system.h"
#include "weft/step.h"

typedef struct weft_newton {
    const weft_system *system;
    weft_stats *stats;
    double tolerance, rtol; /* a full update must be under tolerance + rtol |v| in every entry */
    bool is_automatic; /* the tolerance is not the user's, and the system judges updates instead */
    bool must_converge;
    int32_t most_iterations; /* 1 takes the linearised step whole */
    double *update;          /* the linearised step starts its solve from its last one */
    double *residual, *last_residual, *direction, *last_move, *start_v;
} weft_newton;

/* False without memory. */
bool weft_newton_create(weft_newton *newton, weft_arena *arena, const weft_system *system,
                        weft_stats *stats);

/* Solves for v from `guess`, and gives x = base_x + gamma v. To run out of iterations is counted,
 * and is a failure only with `must_converge`. */
weft_status weft_newton_solve(const weft_newton *newton, const weft_implicit_equation *equation,
                              const double *guess, weft_phase solution, weft_error *error);

#endif
