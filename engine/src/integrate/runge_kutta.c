#include "integrate/stepper.h"

/* Each evaluation also forms the next stage's state, so a stage costs one pass and one barrier. */
weft_status weft_step_runge_kutta(weft_stepper *stepper, double h, weft_error *error) {
    (void)error;
    const weft_butcher *table = stepper->method->butcher;
    const weft_system *system = stepper->system;
    weft_state *stage = stepper->stage;
    stage[0] = stepper->now;
    for (int32_t i = 0; i < table->stages; i++) {
        const bool last = i + 1 == table->stages;
        const double *weights = last ? table->b : table->a[i + 1];
        const weft_state to = last ? stepper->next : stage[i + 1];
        weft_sum sums[] = {weft_sum_start(to.x, 1, stage[0].x),
                           weft_sum_start(to.v, 1, stage[0].v)};
        for (int32_t j = 0; j <= i; j++) {
            weft_sum_add(&sums[0], h * weights[j], stage[j].v);
            weft_sum_add(&sums[1], h * weights[j], stepper->acceleration[j]);
        }
        const weft_point at = {stepper->time + h * table->c[i], stage[i].x, stage[i].v};
        system->accelerate(system->self, at, stepper->acceleration[i], sums, 2);
    }
    return WEFT_OK;
}
