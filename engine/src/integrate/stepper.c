/* A stepper's storage and settings, and what all methods do with them. */
#include "integrate/families.h"

#include "core/error.h"
#include "core/validate.h"

#include <float.h>

/* No tolerance can be met that is finer than this share of the value itself. */
static const double FINEST_RTOL = 50 * DBL_EPSILON;

/* Under error control, Newton's share of the error allowed. */
static const double NEWTON_SHARE = 0.1;

weft_status weft_check_stepping(const weft_settings *settings, const weft_butcher *tableau,
                                weft_error *error) {
    const weft_integrator_info *info = weft_describe_integrator(settings->integrator);
    if (!info && (settings->integrator != WEFT_TABLEAU || tableau->stages == 0))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no integrator %d", settings->integrator);
    if (settings->adaptive && info && info->multistep && !info->error_control)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "adaptive needs a one-step method, and %s needs earlier steps; ode15s and "
                         "ode45 have error control of their own",
                         info->name);
    WEFT_TRY(weft_require_positive_or_auto("dt", settings->dt, error));
    WEFT_TRY(weft_require_positive_or_auto("tolerance", settings->tolerance, error));
    WEFT_TRY(weft_require_not_negative("rtol", settings->rtol, error));
    return weft_require_positive("newton", settings->newton, error);
}

static weft_phase new_state(weft_arena *arena, int32_t size) {
    return (weft_phase){WEFT_NEW(arena, double, size), WEFT_NEW(arena, double, size)};
}

static weft_sample new_sample(weft_arena *arena, int32_t size) {
    return (weft_sample){new_state(arena, size), WEFT_NEW(arena, double, size), false, NULL};
}

bool weft_stepper_create(weft_stepper *stepper, weft_arena *arena, const weft_system *system,
                         weft_method method, bool adaptive, weft_stats *stats) {
    const int32_t size = system->size;
    const bool doubled = adaptive && !method.controller;
    *stepper = (weft_stepper){
        .system = system,
        .method = method,
        .controller = doubled ? &weft_doubling_controller : method.controller,
        .stats = stats,
        .now = new_sample(arena, size),
        .next = new_sample(arena, size),
    };
    const int32_t stages = method.butcher ? method.butcher->stages : 1;
    if (method.butcher || method.info.second_order)
        for (int32_t i = 0; i < stages; i++) stepper->stages[i] = new_sample(arena, size);
    for (int32_t i = 0; i < method.past_steps; i++) stepper->past[i] = new_sample(arena, size);
    if (method.step == weft_step_ndf)
        for (size_t i = 0; i < WEFT_COUNT_OF(stepper->differences); i++)
            stepper->differences[i] = new_state(arena, size);
    if (doubled) stepper->halfway = new_sample(arena, size);
    if (stepper->controller) stepper->error = new_state(arena, size);
    if (!method.info.implicit) return !arena->failed;
    stepper->base = new_state(arena, size);
    return weft_newton_create(&stepper->newton, arena, system, stats);
}

void weft_stepper_tune(weft_stepper *stepper, const weft_settings *settings,
                       weft_default_tolerances defaults) {
    const bool controlled = stepper->controller != NULL;
    const double automatic = controlled ? defaults.error : defaults.newton;
    stepper->tolerance = settings->tolerance == WEFT_AUTO ? automatic : settings->tolerance;
    stepper->rtol = fmax(settings->rtol, FINEST_RTOL);
    stepper->never_retry = settings->never_retry;
    weft_newton *newton = &stepper->newton;
    newton->most_iterations = settings->newton;
    newton->must_converge = controlled;
    newton->is_automatic = !controlled && settings->tolerance == WEFT_AUTO;
    newton->tolerance = controlled ? NEWTON_SHARE * stepper->tolerance : stepper->tolerance;
    newton->rtol = controlled ? fmax(NEWTON_SHARE * settings->rtol, FINEST_RTOL) : FINEST_RTOL;
}

bool weft_hands_on_acceleration(const weft_method *method) {
    if (method->multistep) return method->info.implicit && method->multistep->slope[0] != 0;
    if (method->butcher) return method->butcher->ends_on_last_stage;
    return method->step != weft_step_symplectic_euler;
}

int32_t weft_list_history(const weft_stepper *stepper, double *vectors[WEFT_MAX_HISTORY_VECTORS]) {
    const weft_method *method = &stepper->method;
    int32_t count = 0;
    if (weft_hands_on_acceleration(method)) vectors[count++] = stepper->now.a;
    for (int32_t i = 0; i < method->past_steps; i++) {
        vectors[count++] = stepper->past[i].y.x;
        vectors[count++] = stepper->past[i].y.v;
        if (method->multistep && method->multistep->slope[0] != 0)
            vectors[count++] = stepper->past[i].a;
    }
    if (method->step == weft_step_ndf)
        for (size_t i = 0; i < WEFT_COUNT_OF(stepper->differences); i++) {
            vectors[count++] = stepper->differences[i].x;
            vectors[count++] = stepper->differences[i].v;
        }
    if (method->info.implicit) vectors[count++] = stepper->newton.update;
    return count;
}

weft_status weft_stepper_try(weft_stepper *stepper, double h, weft_error *error) {
    stepper->next.has_a = false;
    weft_clear_integral(stepper);
    if (stepper->controller == &weft_doubling_controller)
        return weft_step_doubled(stepper, h, error);
    return stepper->method.step(stepper, h, error);
}

void weft_stepper_accept(weft_stepper *stepper, double h, double end_time, bool jumped) {
    weft_sample arrived = stepper->next, leaving = stepper->now;
    if (jumped) arrived.has_a = false;
    for (int32_t i = 0; i < stepper->method.past_steps; i++) {
        const weft_sample older = stepper->past[i];
        stepper->past[i] = leaving;
        leaving = older;
    }
    stepper->next = leaving;
    stepper->now = arrived;
    stepper->time = end_time;
    weft_accept_integral(stepper, h);

    weft_history *history = &stepper->history;
    history->step = h;
    history->jumped = jumped;
    if (jumped)
        history->known_steps = 0;
    else if (history->known_steps < WEFT_MAX_STEPS)
        history->known_steps++;
    stepper->stats->steps++;
    stepper->stats->last_step = h;
}

void weft_stepper_sum(const weft_stepper *stepper, const weft_sum *sums, int32_t count) {
    if (count > 0) weft_form_sums(stepper->system->pool, stepper->system->size, sums, count);
}

void weft_stepper_evaluate(weft_stepper *stepper, double time, weft_sample *sample,
                           const weft_sum *then, int32_t count) {
    const weft_system *system = stepper->system;
    if (sample->has_a) {
        weft_stepper_sum(stepper, then, count);
        return;
    }
    const weft_point at = {time, sample->y.x, sample->y.v};
    system->accelerate(system->self, at, sample->a, then, count);
    weft_take_integrand(stepper, at, false, sample->q);
    sample->has_a = true;
}

/* The system sets prescribed entries itself, so no method's formula holds for them. */
static void clear_prescribed(const weft_system *system, double *vector) {
    for (int32_t i = 0; i < system->size; i++) vector[i] = system->mass[i] > 0 ? vector[i] : 0;
}

/* The acceleration comes from the equation. To evaluate it would multiply what error Newton leaves
 * by the stiffness. */
weft_status weft_stepper_solve(weft_stepper *stepper, double time, double gamma, weft_phase base,
                               const double *guess, weft_sample *solution, weft_error *error) {
    const weft_implicit_equation equation = {time, gamma, base.x, base.v};
    WEFT_TRY(weft_newton_solve(&stepper->newton, &equation, guess, solution->y, error));
    const weft_sum sums[] = {weft_sum_of(solution->a, solution->y.v, -1, base.v),
                             weft_sum_start(solution->a, 1 / gamma, solution->a)};
    weft_stepper_sum(stepper, sums, 2);
    clear_prescribed(stepper->system, solution->a);
    solution->has_a = true;
    weft_take_integrand(stepper, (weft_point){time, solution->y.x, solution->y.v}, true,
                        solution->q);
    return WEFT_OK;
}

double weft_error_ratio(const weft_stepper *stepper, weft_phase error) {
    const weft_system *system = stepper->system;
    const weft_phase now = stepper->now.y, next = stepper->next.y;
    clear_prescribed(system, error.x);
    clear_prescribed(system, error.v);
    const double of_v =
        weft_max_ratio(system->pool, system->size, error.v,
                       (weft_allowance){stepper->tolerance, stepper->rtol, now.v, next.v});
    if (system->first_order) return of_v;
    return fmax(of_v,
                weft_max_ratio(system->pool, system->size, error.x,
                               (weft_allowance){stepper->tolerance, stepper->rtol, now.x, next.x}));
}
