/* What an integrator steps: x' = v, v' = a(t, x, v) = M^-1 f. It never sees a spring or a matrix.
 */
#ifndef WEFT_INTEGRATE_SYSTEM_H
#define WEFT_INTEGRATE_SYSTEM_H

#include "core/vectors.h"
#include "linear/cg.h"

/* Positions and velocities. */
typedef struct weft_phase {
    double *x, *v;
} weft_phase;

typedef struct weft_point {
    double time;
    double *x, *v; /* a system may write the entries whose motion it prescribes */
} weft_point;

/* One linear system of Newton's method: its matrix is M - a df/dv - b df/dx. */
typedef struct weft_linear_problem {
    weft_point at;
    double a, b;
    weft_linear_task task;
} weft_linear_problem;

/* How far Newton has come with an equation. */
typedef enum weft_progress { WEFT_GUESSED, WEFT_MOVED, WEFT_STALLED, WEFT_CONVERGED } weft_progress;

/* M (v - base_v) = gamma f(time, base_x + gamma v, v) */
typedef struct weft_implicit_equation {
    double time, gamma;
    const double *base_x, *base_v;
} weft_implicit_equation;

typedef struct weft_system {
    void *self;
    int32_t size;       /* of x and of v: a multiple of WEFT_PACKET */
    const double *mass; /* [size]; 0 where the motion is prescribed, and a is then 0 */
    weft_thread_pool *pool;
    bool first_order;    /* v' = a(t, v) is all that matters, and x is unused */
    bool exact_jacobian; /* `solve` uses it, and not a semidefinite approximation */

    /* Writes a, and forms the sums in `then` piece by piece while a is in the cache. They must not
     * write to `at`. */
    void (*accelerate)(void *self, weft_point at, double *a, const weft_sum *then, int32_t count);

    weft_status (*solve)(void *self, const weft_linear_problem *problem, weft_error *error);

    /* Under 1 if an update of v, which moves x by gamma times as much, is within the tolerance on
     * the whole and does no harm anywhere. It may be NULL. */
    double (*judge_update)(void *self, const double *update, const double *residual,
                           double tolerance, double gamma);

    /* Contacts are made linear about an iterate, and may be found again here. Returns whether the
     * forces have changed, in which case Newton goes on. It `is_swinging` once an update has
     * failed to help, and will soon ask for no more. It may be NULL. */
    bool (*update_contacts)(void *self, weft_point at, weft_progress progress, bool is_swinging);

    /* Hears where Newton has ended, and whether that solves the equation with contacts that are up
     * to date. It may be NULL. */
    void (*solved)(void *self, const weft_implicit_equation *equation, weft_phase solution,
                   bool converged);

    /* Writes what integrate/quadrature.h integrates, right after `accelerate` at the same point, or
     * right after a solve that ended there. Only a system that turns that on needs it. */
    void (*integrand)(void *self, weft_point at, bool is_solution, double *q);
} weft_system;

#endif
