/* Every linear multistep method of fixed step, from its coefficients. */
#include "integrate/families.h"

#include "core/error.h"

/* The part of the step that is known beforehand. The differences come first, so that they cancel
 * before y is added, and a fixed particle stays exactly where it is. */
static void list_known_part(const weft_stepper *stepper, const weft_multistep *table, double h,
                            weft_phase out, weft_sum sums[2]) {
    sums[0] = (weft_sum){.out = out.x};
    sums[1] = (weft_sum){.out = out.v};
    for (int32_t j = 0; j < table->steps; j++) {
        const weft_sample *then = j == 0 ? &stepper->now : &stepper->past[j - 1];
        weft_sums_add(sums, table->past[j], then->y);
        weft_sums_add(sums, -table->past[j], stepper->now.y);
        weft_sums_add(sums, h * table->slope[j], weft_slope_of(then));
    }
    weft_sums_add(sums, 1, stepper->now.y);
}

/* No method here has a weight on a state before the last. */
static void integrate(const weft_stepper *stepper, const weft_multistep *table, double h) {
    weft_add_to_integral(stepper, -h * table->past[1], stepper->quadrature.last_mean);
    for (int32_t j = 0; j < table->steps; j++)
        weft_add_to_integral(stepper, h * table->slope[j],
                             j == 0 ? stepper->now.q : stepper->past[j - 1].q);
    weft_add_to_integral(stepper, h * table->new_slope, stepper->next.q);
}

weft_status weft_step_multistep(weft_stepper *stepper, double h, weft_error *error) {
    const weft_multistep *table = stepper->method.multistep;
    if (stepper->history.jumped && table->after_jump) table = table->after_jump;
    if (stepper->must_damp) table = weft_method_of(WEFT_BACKWARD_EULER, NULL).multistep;
    const bool uses_slopes = table->slope[0] != 0, implicit = table->new_slope != 0;
    if (stepper->history.known_steps < table->steps - 1) {
        if (uses_slopes) weft_stepper_evaluate(stepper, stepper->time, &stepper->now, NULL, 0);
        return weft_step_runge_kutta(stepper, h, error);
    }
    weft_sum sums[2];
    list_known_part(stepper, table, h, implicit ? stepper->base : stepper->next.y, sums);
    if (uses_slopes)
        weft_stepper_evaluate(stepper, stepper->time, &stepper->now, sums, 2);
    else
        weft_stepper_sum(stepper, sums, 2);
    if (implicit)
        WEFT_TRY(weft_stepper_solve(stepper, stepper->time + h, h * table->new_slope, stepper->base,
                                    stepper->now.y.v, &stepper->next, error));
    integrate(stepper, table, h);
    return WEFT_OK;
}
