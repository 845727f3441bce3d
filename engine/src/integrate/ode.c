/* A user's equation as a system. One of first order is held in v, and x is unused. */
#include "weft/ode.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/validate.h"
#include "integrate/schedule.h"
#include "linear/dense.h"

#include <float.h>
#include <string.h>

enum { MOST_UNKNOWNS = 1 << 26, MOST_DENSE_UNKNOWNS = 1 << 14 };

/* Dense Newton converges quadratically, so a tight tolerance costs little. */
static const weft_default_tolerances DEFAULT_TOLERANCES = {.newton = 1e-9, .error = 1e-4};

struct weft_ode {
    weft_arena arena;
    weft_equation equation;
    weft_settings settings;
    weft_butcher tableau;
    weft_stats stats;
    weft_cancel_callback *cancel;
    void *cancel_user;
    weft_system system;
    double time;
    weft_phase state; /* where the last advance ended */

    weft_arena method_arena; /* holds the rest; empty until an advance needs it */
    weft_stepper stepper;
    double *dfdx, *dfdv, *moved, *f, *moved_f;
};

static void evaluate(weft_ode *ode, weft_point at, double *f) {
    const bool first = ode->system.first_order;
    ode->equation.evaluate(ode->equation.user, at.time, first ? at.v : at.x, first ? NULL : at.v,
                           f);
    ode->stats.force_evaluations++;
}

static void accelerate(void *self, weft_point at, double *a, const weft_sum *then, int32_t count) {
    weft_ode *ode = self;
    evaluate(ode, at, a);
    weft_form_sums(ode->system.pool, ode->system.size, then, count);
}

/* Forward differences by x or by v. ode->f holds f at the point. */
static void estimate_jacobian(weft_ode *ode, weft_point at, bool by_x, double *jacobian) {
    const ptrdiff_t n = ode->equation.count;
    const double *from = by_x ? at.x : at.v;
    const double floor = fmax(1e-3 * weft_max_abs(ode->system.pool, ode->system.size, from), 1e-3);
    *(by_x ? &at.x : &at.v) = memcpy(ode->moved, from, n * sizeof *from);
    for (ptrdiff_t j = 0; j < n; j++) {
        ode->moved[j] += sqrt(DBL_EPSILON) * fmax(fabs(from[j]), floor);
        evaluate(ode, at, ode->moved_f);
        for (ptrdiff_t i = 0; i < n; i++)
            jacobian[i * n + j] = (ode->moved_f[i] - ode->f[i]) / (ode->moved[j] - from[j]);
        ode->moved[j] = from[j];
    }
}

static void differentiate(weft_ode *ode, weft_point at) {
    const weft_equation *equation = &ode->equation;
    const size_t bytes = sizeof(double) * equation->count * equation->count;
    memset(ode->dfdx, 0, bytes);
    memset(ode->dfdv, 0, bytes);
    if (!equation->differentiate) {
        evaluate(ode, at, ode->f);
        estimate_jacobian(ode, at, false, ode->dfdv);
        if (!ode->system.first_order) estimate_jacobian(ode, at, true, ode->dfdx);
    } else if (ode->system.first_order) {
        equation->differentiate(equation->user, at.time, at.v, NULL, ode->dfdv, NULL);
    } else {
        equation->differentiate(equation->user, at.time, at.x, at.v, ode->dfdx, ode->dfdv);
    }
}

static weft_status solve(void *self, const weft_linear_problem *problem, weft_error *error) {
    weft_ode *ode = self;
    const int32_t n = ode->equation.count;
    differentiate(ode, problem->at);
    double *matrix = ode->dfdv;
    for (int32_t i = 0; i < n * n; i++)
        matrix[i] = (i % (n + 1) == 0) - problem->a * ode->dfdv[i] - problem->b * ode->dfdx[i];
    memcpy(problem->task.x, problem->task.b, n * sizeof(double));
    ode->stats.factorizations++;
    if (weft_solve_dense(n, matrix, problem->task.x)) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_DIVERGED, "Newton's matrix is singular");
}

static weft_status check_equation(const weft_equation *equation, weft_error *error) {
    if (equation->order != 1 && equation->order != 2)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "order must be 1 or 2, not %d", equation->order);
    if (equation->count < 1 || equation->count > MOST_UNKNOWNS)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "count must be from 1 to %d, not %d", MOST_UNKNOWNS,
                         equation->count);
    if (equation->evaluate) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "an equation needs an evaluate function");
}

weft_status weft_ode_create(const weft_equation *equation, weft_ode **ode, weft_error *error) {
    weft_equation own = WEFT_EQUATION_INIT;
    *ode = NULL;
    WEFT_TRY(weft_read_sized(&own, equation, "weft_equation", error));
    WEFT_TRY(check_equation(&own, error));
    weft_ode *made = weft_allocate(1, sizeof *made);
    if (!made) return WEFT_OUT_OF_MEMORY(error);
    const int32_t size = (own.count + WEFT_PACKET - 1) / WEFT_PACKET * WEFT_PACKET;
    double *mass = WEFT_NEW(&made->arena, double, size);
    made->equation = own;
    made->settings = (weft_settings)WEFT_SETTINGS_INIT;
    made->stats = (weft_stats)WEFT_STATS_INIT;
    made->state =
        (weft_phase){WEFT_NEW(&made->arena, double, size), WEFT_NEW(&made->arena, double, size)};
    made->system = (weft_system){
        .self = made,
        .size = size,
        .mass = mass,
        .pool = weft_thread_pool_create(1, WEFT_VECTOR_BEST),
        .first_order = own.order == 1,
        .exact_jacobian = true,
        .accelerate = accelerate,
        .solve = solve,
    };
    if (made->arena.failed || !made->system.pool) {
        weft_ode_destroy(made);
        return WEFT_OUT_OF_MEMORY(error);
    }
    for (int32_t i = 0; i < own.count; i++) mass[i] = 1;
    *ode = made;
    return WEFT_OK;
}

void weft_ode_destroy(weft_ode *ode) {
    if (!ode) return;
    weft_thread_pool_destroy(ode->system.pool);
    weft_arena_release(&ode->method_arena);
    weft_arena_release(&ode->arena);
    weft_free(ode);
}

static void copy_state(const weft_ode *ode, weft_phase to, weft_phase from) {
    memcpy(to.x, from.x, ode->equation.count * sizeof(double));
    memcpy(to.v, from.v, ode->equation.count * sizeof(double));
}

weft_status weft_ode_set_state(weft_ode *ode, double time, const double *x, const double *v,
                               weft_error *error) {
    const bool first = ode->system.first_order;
    WEFT_TRY(weft_require_finite("time", time, error));
    for (int32_t i = 0; i < ode->equation.count; i++) {
        WEFT_TRY(weft_require_finite("x", x[i], error));
        if (v && !first) WEFT_TRY(weft_require_finite("v", v[i], error));
    }
    if (first) v = x;
    for (int32_t i = 0; i < ode->equation.count; i++) {
        ode->state.x[i] = x[i];
        ode->state.v[i] = v ? v[i] : 0;
    }
    ode->time = time;
    weft_arena_release(&ode->method_arena);
    return WEFT_OK;
}

void weft_ode_get_state(const weft_ode *ode, double *time, double *x, double *v) {
    const bool first = ode->system.first_order;
    const size_t bytes = ode->equation.count * sizeof(double);
    if (time) *time = ode->time;
    if (x) memcpy(x, first ? ode->state.v : ode->state.x, bytes);
    if (v && !first) memcpy(v, ode->state.v, bytes);
}

weft_status weft_ode_set_settings(weft_ode *ode, const weft_settings *settings, weft_error *error) {
    weft_settings own = ode->settings;
    WEFT_TRY(weft_read_sized(&own, settings, "weft_settings", error));
    WEFT_TRY(weft_check_stepping(&own, &ode->tableau, error));
    const weft_integrator_info info = weft_method_of(own.integrator, &ode->tableau).info;
    if (info.second_order && ode->system.first_order)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s needs an equation of second order", info.name);
    ode->settings = own;
    weft_arena_release(&ode->method_arena);
    return WEFT_OK;
}

weft_status weft_ode_set_tableau(weft_ode *ode, const weft_tableau *tableau, weft_error *error) {
    WEFT_TRY(weft_read_tableau(tableau, &ode->tableau, error));
    ode->settings.integrator = WEFT_TABLEAU;
    weft_arena_release(&ode->method_arena);
    return WEFT_OK;
}

void weft_ode_on_cancel(weft_ode *ode, weft_cancel_callback *cancel, void *user) {
    ode->cancel = cancel;
    ode->cancel_user = user;
}

void weft_ode_get_stats(const weft_ode *ode, weft_stats *stats) {
    weft_copy_sized(stats, &ode->stats);
}

static weft_status prepare(weft_ode *ode, weft_error *error) {
    weft_arena *arena = &ode->method_arena;
    if (arena->newest) return WEFT_OK;
    const weft_method method = weft_method_of(ode->settings.integrator, &ode->tableau);
    const size_t n = method.info.implicit ? ode->equation.count : 0;
    if (ode->settings.dt == WEFT_AUTO && !method.controller && !ode->settings.adaptive)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s needs a dt: an equation has no automatic step",
                         method.info.name);
    if (n > MOST_DENSE_UNKNOWNS)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s solves by dense LU, for at most %d unknowns",
                         method.info.name, MOST_DENSE_UNKNOWNS);
    ode->dfdx = WEFT_NEW(arena, double, n *n);
    ode->dfdv = WEFT_NEW(arena, double, n *n);
    ode->moved = WEFT_NEW(arena, double, n);
    ode->f = WEFT_NEW(arena, double, n);
    ode->moved_f = WEFT_NEW(arena, double, n);
    if (!weft_stepper_create(&ode->stepper, arena, &ode->system, method, ode->settings.adaptive,
                             &ode->stats))
        return WEFT_OUT_OF_MEMORY(error);
    weft_stepper_tune(&ode->stepper, &ode->settings, DEFAULT_TOLERANCES);
    copy_state(ode, ode->stepper.now.y, ode->state);
    ode->stepper.time = ode->time;
    return WEFT_OK;
}

static weft_status check_finite(const weft_ode *ode, weft_error *error) {
    const weft_system *system = &ode->system;
    const weft_phase now = ode->stepper.now.y;
    if (ode->settings.keep_going || (isfinite(weft_max_abs(system->pool, system->size, now.v)) &&
                                     isfinite(weft_max_abs(system->pool, system->size, now.x))))
        return WEFT_OK;
    return WEFT_FAIL(error, WEFT_DIVERGED, "the solution is not finite");
}

static weft_status take_steps(weft_ode *ode, double until, weft_error *error) {
    const double dt = ode->settings.dt == WEFT_AUTO ? (double)INFINITY : ode->settings.dt;
    weft_schedule schedule;
    WEFT_TRY(weft_schedule_start(&schedule, &ode->stepper, until, dt, error));
    while (weft_schedule_next(&schedule)) {
        bool stands = false;
        const weft_status outcome = weft_stepper_try(&ode->stepper, schedule.h, error);
        if (ode->cancel && ode->cancel(ode->cancel_user))
            return WEFT_FAIL(error, WEFT_CANCELLED, "cancelled");
        WEFT_TRY(weft_schedule_judge(&schedule, outcome, &stands, error));
        if (stands) weft_stepper_accept(&ode->stepper, schedule.h, schedule.end_time, false);
        if (weft_schedule_wants_check(&schedule)) WEFT_TRY(check_finite(ode, error));
    }
    return WEFT_OK;
}

weft_status weft_ode_advance(weft_ode *ode, double until, weft_error *error) {
    WEFT_TRY(weft_require_later(ode->time, until, error));
    const double start = weft_seconds();
    weft_status status = prepare(ode, error);
    if (status == WEFT_OK) status = take_steps(ode, until, error);
    if (status == WEFT_DIVERGED)
        weft_error_prefix(error, "diverged at time %.6g: ", ode->stepper.time);
    if (status == WEFT_OK) {
        copy_state(ode, ode->state, ode->stepper.now.y);
        ode->time = until;
    } else {
        weft_arena_release(&ode->method_arena);
    }
    ode->stats.total_seconds += weft_seconds() - start;
    return status;
}
