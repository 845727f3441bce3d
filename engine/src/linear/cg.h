/* Preconditioned conjugate gradients, in double precision. */
#ifndef WEFT_LINEAR_CG_H
#define WEFT_LINEAR_CG_H

#include "linear/preconditioner.h"

/* A solve ends once its estimated error, in the entry where that is largest, is under `absolute` or
 * under `relative` times the solution's largest entry. */
typedef struct weft_accuracy {
    double absolute, relative;
} weft_accuracy;

typedef struct weft_cg {
    const weft_matrix *matrix;
    weft_team *team;
    double *residual, *preconditioned, *direction, *product;
    int32_t iterations; /* of the last solve */
} weft_cg;

/* False without memory. */
bool weft_cg_create(weft_cg *cg, weft_arena *arena, const weft_matrix *matrix, weft_team *team);

/* Solves A x = b from x = 0. WEFT_DIVERGED if it breaks down or needs too many iterations. */
weft_status weft_cg_solve(weft_cg *cg, weft_preconditioner *preconditioner, weft_accuracy accuracy,
                          int32_t most_iterations, const double *b, double *x);

#endif
