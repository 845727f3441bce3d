/* Every Runge-Kutta method, from its tableau. */
#include "integrate/families.h"

#include "core/error.h"

/* The first stage of most methods is the present state, whose acceleration may be known. */
static weft_sample *stage_of(weft_stepper *stepper, int32_t i) {
    const weft_butcher *table = stepper->method.butcher;
    return i == 0 && table->a[0][0] == 0 ? &stepper->now : &stepper->stages[i];
}

/* out = start y + h sum weights[j] k[j], over the first `count` stages. */
static void combine(weft_sum pair[2], weft_stepper *stepper, weft_phase out, double start, double h,
                    const double *weights, int32_t count) {
    weft_sums_start(pair, out, start, stepper->now.y);
    for (int32_t j = 0; j < count; j++)
        weft_sums_add(pair, h * weights[j], weft_slope_of(stage_of(stepper, j)));
}

/* Lists what follows from stage i: the known part of the next stage, or the end of the step. */
static int32_t list_sums(weft_stepper *stepper, double h, int32_t i, weft_sum sums[5]) {
    const weft_butcher *table = stepper->method.butcher;
    const int32_t done = i + 1;
    if (done < table->stages) {
        const weft_phase to = table->a[done][done] != 0 ? stepper->base : stepper->stages[done].y;
        stepper->stages[done].has_a = false;
        combine(sums, stepper, to, 1, h, table->a[done], done);
        return 2;
    }
    combine(sums, stepper, stepper->next.y, 1, h, table->b, done);
    if (!table->has_error) return 2;
    combine(sums + 2, stepper, stepper->error, 0, h, table->error, done);
    if (!table->ends_on_last_stage) return 4;
    sums[4] = weft_sum_start(stepper->next.a, 1, stepper->stages[i].a);
    stepper->next.has_a = true;
    return 5;
}

/* Each evaluation also forms what follows from it, so a stage costs one pass and one barrier. */
weft_status weft_step_runge_kutta(weft_stepper *stepper, double h, weft_error *error) {
    const weft_butcher *table = stepper->method.butcher;
    for (int32_t i = 0; i < table->stages; i++) {
        const double time = stepper->time + h * table->c[i];
        weft_sample *stage = stage_of(stepper, i);
        if (table->a[i][i] != 0)
            WEFT_TRY(weft_stepper_solve(
                stepper, time, h * table->a[i][i], i == 0 ? stepper->now.y : stepper->base,
                i == 0 ? stepper->now.y.v : stage_of(stepper, i - 1)->y.v, stage, error));
        weft_sum sums[5];
        weft_stepper_evaluate(stepper, time, stage, sums, list_sums(stepper, h, i, sums));
    }
    for (int32_t i = 0; i < table->stages; i++)
        weft_add_to_integral(stepper, h * table->b[i], stage_of(stepper, i)->q);
    if (stepper->next.has_a)
        weft_copy_integrand(stepper, stepper->next.q, stepper->stages[table->stages - 1].q);
    return WEFT_OK;
}
