#include "linear/cg.h"

#include "core/error.h"

#include <string.h>

bool weft_cg_create(weft_cg *cg, weft_arena *arena, const weft_matrix *matrix, weft_team *team) {
    const int32_t size = weft_matrix_vector_size(matrix);
    *cg = (weft_cg){
        .matrix = matrix,
        .team = team,
        .residual = WEFT_NEW(arena, double, size),
        .preconditioned = WEFT_NEW(arena, double, size),
        .direction = WEFT_NEW(arena, double, size),
        .product = WEFT_NEW(arena, double, size),
    };
    return !arena->failed;
}

/* The error is A^-1 r, but to apply even P^-1 once more just to learn that the work is done would
 * add half to its cost. So the error is taken as |r| times the largest gain |step| / |r| that any
 * iteration has shown. */
weft_status weft_cg_solve(weft_cg *cg, weft_preconditioner *preconditioner, weft_accuracy accuracy,
                          int32_t most_iterations, const double *b, double *x) {
    weft_team *team = cg->team;
    const int32_t size = weft_matrix_vector_size(cg->matrix);
    double *p = cg->direction, *q = cg->product;
    const double *r = b;
    double residual_norm = sqrt(weft_dot(team, size, b, b)), last_rz = 0, gain = 0;
    cg->iterations = 0;
    if (residual_norm == 0) {
        memset(x, 0, size * sizeof *x);
        return WEFT_OK;
    }
    while (cg->iterations < most_iterations) {
        const bool first = cg->iterations++ == 0;
        double *z = first ? p : cg->preconditioned;
        WEFT_TRY(preconditioner->apply(preconditioner, r, z));
        const double rz = weft_dot(team, size, r, z);
        if (!first) weft_add_scaled(team, size, p, z, rz / last_rz, p);
        weft_matrix_multiply(cg->matrix, team, p, q);
        const double alpha = rz / weft_dot(team, size, p, q);
        if (!(alpha > 0 && isfinite(alpha))) return WEFT_DIVERGED;
        const weft_sum moves[] = {first ? weft_sum_start(x, alpha, p) : weft_sum_of(x, x, alpha, p),
                                  weft_sum_of(cg->residual, r, -alpha, q)};
        weft_form_sums(team, size, moves, 2);
        r = cg->residual;
        last_rz = rz;

        gain = fmax(gain, alpha * weft_max_abs(team, size, p) / residual_norm);
        residual_norm = sqrt(weft_dot(team, size, r, r));
        const double error = gain * residual_norm;
        if (error <= accuracy.absolute || error <= accuracy.relative * weft_max_abs(team, size, x))
            return WEFT_OK;
    }
    return WEFT_DIVERGED;
}
