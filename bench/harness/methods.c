#include "harness/methods.h"

#include "harness/support.h"

#include <string.h>

static const bench_method METHODS[] = {
    {"auto", ENGINE_WEFT, 1, .solver = WEFT_SOLVER_AUTO},
    {"cholmod", ENGINE_WEFT, 1, .solver = WEFT_SOLVER_CHOLMOD},
    {"cg", ENGINE_WEFT, 1, .solver = WEFT_SOLVER_CG},
    {"auto-rough", ENGINE_WEFT, 1, .solver = WEFT_SOLVER_AUTO, .tolerance = 10},
    {"auto-converged", ENGINE_WEFT, 50, .solver = WEFT_SOLVER_AUTO},
    {"cholmod-converged", ENGINE_WEFT, 50, .solver = WEFT_SOLVER_CHOLMOD},
    {"cg-converged", ENGINE_WEFT, 50, .solver = WEFT_SOLVER_CG},
    {"symplectic-euler", ENGINE_WEFT, 1, .integrator = WEFT_SYMPLECTIC_EULER},
    {"forward-euler", ENGINE_WEFT, 1, .integrator = WEFT_FORWARD_EULER, .unstable = true},
    {"midpoint", ENGINE_WEFT, 1, .integrator = WEFT_MIDPOINT, .unstable = true},
    {"rk4", ENGINE_WEFT, 1, .integrator = WEFT_RK4},
    {"own", ENGINE_WEFT, .keeps_settings = true},
    {"jolt", ENGINE_JOLT, .iterations = 1},
    {"bullet-2", ENGINE_BULLET, .iterations = 2},
    {"bullet-3", ENGINE_BULLET, .iterations = 3},
    {"bullet-4", ENGINE_BULLET, .iterations = 4},
    {"blender", ENGINE_BLENDER, .keeps_settings = true},
    {"addon", ENGINE_ADDON, .keeps_settings = true},
    {"newton-vbd", ENGINE_NEWTON, .keeps_settings = true},
};

static const bench_method YARDSTICKS[] = {
    {"textbook-implicit", ENGINE_TEXTBOOK, 1, .integrator = WEFT_BACKWARD_EULER},
    {"textbook-explicit", ENGINE_TEXTBOOK, 1, .integrator = WEFT_SYMPLECTIC_EULER},
};

const bench_method *method_at(size_t index) {
    return index < COUNT_OF(METHODS) ? &METHODS[index] : NULL;
}

const bench_method *find_method(const char *name) {
    for (size_t i = 0; i < COUNT_OF(METHODS); i++)
        if (strcmp(METHODS[i].name, name) == 0) return &METHODS[i];
    return NULL;
}

bool is_peer(const bench_method *method) {
    return method->engine != ENGINE_WEFT && method->engine != ENGINE_TEXTBOOK;
}

bool is_explicit(const bench_method *method) {
    return !weft_describe_integrator(method->integrator)->implicit;
}

const bench_method *yardstick_of(const bench_method *method) {
    return &YARDSTICKS[is_explicit(method)];
}

bool follows_yardstick(const bench_method *method) {
    return method->integrator == yardstick_of(method)->integrator &&
           method->iterations == yardstick_of(method)->iterations && method->tolerance == 0;
}
