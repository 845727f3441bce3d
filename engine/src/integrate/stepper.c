#include "integrate/stepper.h"

#include "core/error.h"

#include <float.h>

enum { MOST_HALVINGS = 10, STEPS_PER_WATCH = 32 };

static const double MOST_STEPS = 1e15;

static weft_state new_state(weft_arena *arena, int32_t size) {
    return (weft_state){WEFT_NEW(arena, double, size), WEFT_NEW(arena, double, size)};
}

bool weft_stepper_create(weft_stepper *stepper, weft_arena *arena, const weft_system *system,
                         const weft_method *method, weft_stats *stats) {
    *stepper = (weft_stepper){
        .system = system,
        .method = method,
        .stats = stats,
        .now = new_state(arena, system->size),
        .next = new_state(arena, system->size),
    };
    if (method->info.implicit) return weft_newton_create(&stepper->newton, arena, system, stats);
    for (int32_t i = 0; i < (method->butcher ? method->butcher->stages : 1); i++) {
        if (i > 0) stepper->stage[i] = new_state(arena, system->size);
        stepper->acceleration[i] = WEFT_NEW(arena, double, system->size);
    }
    return !arena->failed;
}

static weft_status take_step(weft_stepper *stepper, double h, double end_time, weft_error *error) {
    const weft_system *system = stepper->system;
    const weft_point start = weft_stepper_point(stepper);
    if (system->begin_step)
        system->begin_step(system->self, start, h, stepper->method->info.implicit);
    WEFT_TRY(stepper->method->step(stepper, h, error));
    const weft_state reached = stepper->next;
    if (system->accept_step) system->accept_step(system->self, start, h, reached);
    stepper->next = stepper->now;
    stepper->now = reached;
    stepper->time = end_time;
    stepper->stats->steps++;
    stepper->stats->last_step = h;
    return WEFT_OK;
}

/* A step that fails is taken as two halves, and so on. Progress is counted in the smallest. */
static weft_status take_step_or_parts(weft_stepper *stepper, double h, double end_time,
                                      weft_error *error) {
    const int32_t whole = 1 << MOST_HALVINGS;
    for (int32_t left = whole, part = whole; left > 0;) {
        const weft_status status =
            take_step(stepper, h * part / whole, end_time - h * (left - part) / whole, error);
        if (status == WEFT_OK) {
            left -= part;
            part = left & -left;
        } else if (status == WEFT_DIVERGED && part > 1) {
            stepper->stats->retried_steps++;
            part /= 2;
        } else {
            return status;
        }
    }
    return WEFT_OK;
}

weft_status weft_stepper_advance(weft_stepper *stepper, double until, double dt,
                                 weft_error *error) {
    const weft_system *system = stepper->system;
    const double span = until - stepper->time, rounding = 4 * DBL_EPSILON * fabs(until);
    if (span <= 0) return WEFT_OK;
    const double parts = fmax(1, ceil((span - rounding) / dt - 1e-9));
    if (!(parts <= MOST_STEPS))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a step of %g s is too small to cover %g s", dt,
                         span);
    const double h = fabs(span - parts * dt) <= rounding ? dt : span / parts;
    for (int64_t left = (int64_t)parts - 1; left >= 0; left--) {
        WEFT_TRY(take_step_or_parts(stepper, h, until - (double)left * h, error));
        if (system->watch && left % STEPS_PER_WATCH == 0)
            WEFT_TRY(system->watch(system->self, weft_stepper_point(stepper), error));
    }
    return WEFT_OK;
}
