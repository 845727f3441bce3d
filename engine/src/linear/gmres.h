/* Flexible GMRES (Saad 1993), for a matrix that need not be symmetric or definite. It allows a
 * preconditioner that rounds to single precision. */
#ifndef WEFT_LINEAR_GMRES_H
#define WEFT_LINEAR_GMRES_H

#include "linear/preconditioner.h"

enum { WEFT_GMRES_RESTART = 80 };

/* Start the vectors as NULL. They are taken from the arena as they are needed. */
typedef struct weft_gmres {
    int32_t size;
    weft_thread_pool *pool;
    weft_arena *arena;
    void (*multiply)(void *self, const double *x, double *y); /* y = A x */
    void *self;
    double *basis[WEFT_GMRES_RESTART + 1], *directions[WEFT_GMRES_RESTART];
} weft_gmres;

/* Improves x until the residual is under `relative` times b. WEFT_DIVERGED if it stops short of
 * that, and x is then the best that it found. */
weft_status weft_gmres_solve(weft_gmres *gmres, weft_preconditioner *preconditioner,
                             const double *b, double *x, double relative);

#endif
