/* Takes a system through time with one method. */
#ifndef WEFT_INTEGRATE_STEPPER_H
#define WEFT_INTEGRATE_STEPPER_H

#include "integrate/method.h"
#include "integrate/newton.h"

struct weft_stepper {
    const weft_system *system;
    const weft_method *method;
    weft_stats *stats;
    double time;
    weft_state now, next;
    weft_newton newton;                /* implicit methods */
    weft_state stage[WEFT_MAX_STAGES]; /* Runge-Kutta methods; [0] is unused */
    double *acceleration[WEFT_MAX_STAGES];
};

/* Holds on to its arguments. The caller fills `time`, `now` and the limits of `newton`. False
 * without memory. */
bool weft_stepper_create(weft_stepper *stepper, weft_arena *arena, const weft_system *system,
                         const weft_method *method, weft_stats *stats);

/* Goes to the time `until` in equal steps of at most `dt`. */
weft_status weft_stepper_advance(weft_stepper *stepper, double until, double dt, weft_error *error);

static inline weft_point weft_stepper_point(const weft_stepper *stepper) {
    return (weft_point){stepper->time, stepper->now.x, stepper->now.v};
}

/* The families of methods, for the table in method.c. */
weft_status weft_step_runge_kutta(weft_stepper *stepper, double h, weft_error *error);
weft_status weft_step_symplectic_euler(weft_stepper *stepper, double h, weft_error *error);
weft_status weft_step_backward_euler(weft_stepper *stepper, double h, weft_error *error);

#endif
