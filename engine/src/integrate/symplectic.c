#include "integrate/stepper.h"

weft_status weft_step_symplectic_euler(weft_stepper *stepper, double h, weft_error *error) {
    (void)error;
    const weft_system *system = stepper->system;
    const weft_state now = stepper->now, next = stepper->next;
    double *a = stepper->acceleration[0];
    const weft_sum sums[] = {weft_sum_of(next.v, now.v, h, a),
                             weft_sum_of(next.x, now.x, h, next.v)};
    system->accelerate(system->self, weft_stepper_point(stepper), a, sums, 2);
    return WEFT_OK;
}
