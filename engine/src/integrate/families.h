/* The steps and controllers that the table of methods is made of. */
#ifndef WEFT_INTEGRATE_FAMILIES_H
#define WEFT_INTEGRATE_FAMILIES_H

#include "integrate/quadrature.h"

typedef weft_status weft_step_function(weft_stepper *stepper, double h, weft_error *error);

weft_step_function weft_step_runge_kutta;
weft_step_function weft_step_multistep;
weft_step_function weft_step_ndf;
weft_step_function weft_step_symplectic_euler, weft_step_verlet, weft_step_stormer_verlet,
    weft_step_leapfrog, weft_step_yoshida;

/* Any one-step method's step, taken whole and in halves, with their difference as the error. */
weft_step_function weft_step_doubled;

extern const weft_controller weft_halving_controller, weft_power_controller, weft_ndf_controller,
    weft_doubling_controller;

/* Gives a sample its acceleration if it has none, and then forms the sums. */
void weft_stepper_evaluate(weft_stepper *stepper, double time, weft_sample *sample,
                           const weft_sum *then, int32_t count);

void weft_stepper_sum(const weft_stepper *stepper, const weft_sum *sums, int32_t count);

/* Solves y = base + gamma y'(time, y) from the guess at v, and gives y its acceleration. */
weft_status weft_stepper_solve(weft_stepper *stepper, double time, double gamma, weft_phase base,
                               const double *guess, weft_sample *solution, weft_error *error);

/* The largest ratio of `error` to what the tolerances allow between `now` and `next`. Clears its
 * prescribed entries. */
double weft_error_ratio(const weft_stepper *stepper, weft_phase error);

/* Two sums that go together: one for x and one for v. */
static inline void weft_sums_start(weft_sum pair[2], weft_phase out, double weight,
                                   weft_phase term) {
    pair[0] = weft_sum_start(out.x, weight, term.x);
    pair[1] = weft_sum_start(out.v, weight, term.v);
}

static inline void weft_sums_add(weft_sum pair[2], double weight, weft_phase term) {
    weft_sum_add(&pair[0], weight, term.x);
    weft_sum_add(&pair[1], weight, term.v);
}

/* y' = (v, a) */
static inline weft_phase weft_slope_of(const weft_sample *sample) {
    return (weft_phase){sample->y.v, sample->a};
}

#endif
