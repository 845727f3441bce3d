#include "integrate/stepper.h"

weft_status weft_step_backward_euler(weft_stepper *stepper, double h, weft_error *error) {
    const weft_state now = stepper->now;
    const weft_implicit_equation equation = {stepper->time + h, h, now.x, now.v};
    return weft_newton_solve(&stepper->newton, &equation, now.v, stepper->next, error);
}
