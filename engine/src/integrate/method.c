#include "integrate/method.h"

#include "core/names.h"
#include "integrate/stepper.h"

static const weft_butcher EULER = {.stages = 1, .b = {1}};

static const weft_butcher MIDPOINT = {.stages = 2, .c = {0, 0.5}, .a = {{0}, {0.5}}, .b = {0, 1}};

static const weft_butcher RK4 = {
    .stages = 4,
    .c = {0, 0.5, 0.5, 1},
    .a = {{0}, {0.5}, {0, 0.5}, {0, 0, 1}},
    .b = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
};

static const weft_method METHODS[] = {
    [WEFT_BACKWARD_EULER] = {.info = {"backward-euler", "stable at any step; damps motion", 1,
                                      true},
                             .step = weft_step_backward_euler},
    [WEFT_FORWARD_EULER] = {.info = {"forward-euler", "the simplest; gains energy", 1, false},
                            .step = weft_step_runge_kutta,
                            .butcher = &EULER,
                            .oscillation_limit = 0.05,
                            .damping_limit = 2,
                            .always_gains_energy = true},
    [WEFT_SYMPLECTIC_EULER] = {.info = {"symplectic-euler", "the cheapest that keeps its energy", 1,
                                        false},
                               .step = weft_step_symplectic_euler,
                               .oscillation_limit = 2,
                               .damping_limit = 2},
    [WEFT_MIDPOINT] = {.info = {"midpoint", "two stages; gains energy slowly", 2, false},
                       .step = weft_step_runge_kutta,
                       .butcher = &MIDPOINT,
                       .oscillation_limit = 0.3,
                       .damping_limit = 2,
                       .always_gains_energy = true},
    [WEFT_RK4] = {.info = {"rk4", "the classical Runge-Kutta method", 4, false},
                  .step = weft_step_runge_kutta,
                  .butcher = &RK4,
                  .oscillation_limit = 2.6,
                  .damping_limit = 2.6},
};

const weft_method *weft_method_of(weft_integrator integrator) {
    return (size_t)integrator < WEFT_COUNT_OF(METHODS) ? &METHODS[integrator] : NULL;
}

const weft_integrator_info *weft_describe_integrator(weft_integrator integrator) {
    const weft_method *method = weft_method_of(integrator);
    return method ? &method->info : NULL;
}

static const char *integrator_name(int32_t index) {
    const weft_method *method = weft_method_of((weft_integrator)index);
    return method ? method->info.name : NULL;
}

weft_status weft_find_integrator(const char *name, weft_integrator *integrator, weft_error *error) {
    const int32_t index = weft_find_name("integrator", name, integrator_name, error);
    if (index < 0) return WEFT_BAD_INPUT;
    *integrator = (weft_integrator)index;
    return WEFT_OK;
}

double weft_stable_step(const weft_method *method, double frequency_squared, double damping_rate) {
    if (method->info.implicit) return INFINITY;
    const double quadratic = frequency_squared / pow(method->oscillation_limit, 2);
    const double linear = damping_rate / method->damping_limit;
    const double inverse = (linear + sqrt(linear * linear + 4 * quadratic)) / 2;
    return inverse > 0 ? 1 / inverse : (double)INFINITY;
}
