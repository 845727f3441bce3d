/* Differential equations of your own, on the same integrators as a world. */
#ifndef WEFT_ODE_H
#define WEFT_ODE_H

#include "weft/step.h"

typedef struct weft_ode weft_ode;

/* Of order 2, it is x'' = f(t, x, v). Of order 1, it is x' = f(t, x): then v and dfdv are NULL. */
typedef struct weft_equation {
    size_t size;
    int32_t order;
    int32_t count; /* of unknowns */
    void (*evaluate)(void *user, double time, const double *x, const double *v, double *f);
    /* Fills matrices of [count][count], row by row, which start as zero. If it is NULL, implicit
     * methods use finite differences. They solve by dense LU. */
    void (*differentiate)(void *user, double time, const double *x, const double *v, double *dfdx,
                          double *dfdv);
    void *user;
} weft_equation;

#define WEFT_EQUATION_INIT \
    { sizeof(weft_equation), 1, 1, NULL, NULL, NULL }

/* It starts at time 0, with all unknowns 0 and the settings of WEFT_SETTINGS_INIT. */
WEFT_API weft_status weft_ode_create(const weft_equation *equation, weft_ode **ode,
                                     weft_error *error);

/* NULL is allowed. */
WEFT_API void weft_ode_destroy(weft_ode *ode);

/* `v` may be NULL for zeros. Call this too after changing what the equation computes. */
WEFT_API weft_status weft_ode_set_state(weft_ode *ode, double time, const double *x,
                                        const double *v, weft_error *error);

/* Any of the three may be NULL. */
WEFT_API void weft_ode_get_state(const weft_ode *ode, double *time, double *x, double *v);

/* The solver, the threads and the frames do not apply. A dt of WEFT_AUTO needs error control, and
 * then sets no largest step. Without error control, a tolerance of WEFT_AUTO is 1e-9. */
WEFT_API weft_status weft_ode_set_settings(weft_ode *ode, const weft_settings *settings,
                                           weft_error *error);

/* These are as for a world. */
WEFT_API weft_status weft_ode_set_tableau(weft_ode *ode, const weft_tableau *tableau,
                                          weft_error *error);
WEFT_API weft_status weft_ode_advance(weft_ode *ode, double until, weft_error *error);
WEFT_API void weft_ode_on_cancel(weft_ode *ode, weft_cancel_callback *cancel, void *user);
WEFT_API void weft_ode_get_stats(const weft_ode *ode, weft_stats *stats);

#endif
