/* The integrators, as data. */
#ifndef WEFT_INTEGRATE_METHOD_H
#define WEFT_INTEGRATE_METHOD_H

#include "weft/step.h"

typedef struct weft_stepper weft_stepper;

enum { WEFT_MAX_STAGES = 16 };

/* An explicit Runge-Kutta method. Stage i is at time t + c[i] h and state y + h sum a[i][j] k[j];
 * the step ends at y + h sum b[j] k[j]. */
typedef struct weft_butcher {
    int32_t stages;
    double c[WEFT_MAX_STAGES];
    double a[WEFT_MAX_STAGES][WEFT_MAX_STAGES];
    double b[WEFT_MAX_STAGES];
} weft_butcher;

typedef struct weft_method {
    weft_integrator_info info;
    /* Tries one step from the stepper's `now` to its `next`. */
    weft_status (*step)(weft_stepper *stepper, double h, weft_error *error);
    const weft_butcher *butcher;
    /* An explicit method is stable while (h w / oscillation_limit)^2 + h g / damping_limit < 1, for
     * an angular frequency w and a damping rate g. */
    double oscillation_limit, damping_limit;
    bool
        always_gains_energy; /* on an undamped spring; its oscillation_limit only keeps that slow */
} weft_method;

/* NULL past the last. */
const weft_method *weft_method_of(weft_integrator integrator);

/* Infinite where nothing limits the step. */
double weft_stable_step(const weft_method *method, double frequency_squared, double damping_rate);

#endif
