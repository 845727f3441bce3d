#include "integrate/newton.h"

#include "core/error.h"

#include <string.h>

enum { MOST_TRIALS = 12 };

/* A line search ends once the slope is within this fraction of its first value. */
static const double FLAT_ENOUGH = 0.5;

typedef struct iteration {
    const weft_newton *newton;
    const weft_implicit_equation *equation;
    double *x, *v;
} iteration;

bool weft_newton_create(weft_newton *newton, weft_arena *arena, const weft_system *system,
                        weft_stats *stats) {
    *newton = (weft_newton){
        .system = system,
        .stats = stats,
        .imbalance = WEFT_NEW(arena, double, system->size),
        .update = WEFT_NEW(arena, double, system->size),
        .start_v = WEFT_NEW(arena, double, system->size),
    };
    return !arena->failed;
}

static weft_point point_of(const iteration *it) {
    return (weft_point){it->equation->time, it->x, it->v};
}

/* v = from + fraction update, and x to match. */
static void move(const iteration *it, const double *from, double fraction) {
    weft_sum sums[] = {weft_sum_start(it->v, 1, from),
                       weft_sum_of(it->x, it->equation->base_x, it->equation->gamma, it->v)};
    weft_sum_add(&sums[0], fraction, it->newton->update);
    weft_form_sums(it->newton->system->team, it->newton->system->size, sums, 2);
}

/* imbalance = gamma f - M (v - base_v) */
static void weigh(const iteration *it) {
    const weft_system *system = it->newton->system;
    double *imbalance = it->newton->imbalance;
    weft_sum sum = weft_sum_of(imbalance, it->equation->base_v, -1, it->v);
    weft_sum_add(&sum, it->equation->gamma, imbalance);
    system->accelerate(system->self, point_of(it), imbalance, &sum, 1);
    weft_multiply(system->team, system->size, imbalance, imbalance, system->mass);
}

/* How fast the step's potential falls along the update. Where forces have no potential, it is still
 * the part of the imbalance that the update was meant to remove. */
static double descent(const weft_newton *newton) {
    return weft_dot(newton->system->team, newton->system->size, newton->update, newton->imbalance);
}

/* Looks for the point along the update where the descent ends. Slopes, unlike differences of
 * energy, keep their digits near the solution. */
static void search_line(const iteration *it) {
    const weft_newton *newton = it->newton;
    memcpy(newton->start_v, it->v, newton->system->size * sizeof *it->v);
    const double first_slope = descent(newton);
    double low = 0, low_slope = first_slope, high = 1, high_slope = 0, fraction = 1;
    for (int32_t trial = 0; trial < MOST_TRIALS; trial++) {
        move(it, newton->start_v, fraction);
        weigh(it);
        const double slope = descent(newton);
        if (fabs(slope) <= FLAT_ENOUGH * first_slope || (slope > 0 && trial == 0)) return;
        if (slope > 0) {
            low = fraction;
            low_slope = slope;
        } else {
            high = fraction;
            high_slope = slope;
        }
        /* A secant falls short where the slope steepens, so it must cover a quarter at least. */
        const double secant = low_slope / (low_slope - high_slope);
        fraction = low + (high - low) * fmin(fmax(secant, 0.25), 0.75);
    }
}

static weft_status find_update(const iteration *it, double *largest, weft_error *error) {
    const weft_newton *newton = it->newton;
    const weft_system *system = newton->system;
    if (!isfinite(weft_max_abs(system->team, system->size, newton->imbalance)))
        return WEFT_FAIL(error, WEFT_DIVERGED, "a force is not finite");
    /* Later iterations mend the errors of a solve, but the linearised step has none. */
    const bool only = newton->most_iterations == 1;
    const double gamma = it->equation->gamma;
    const weft_linear_problem problem = {
        .at = point_of(it),
        .a = gamma,
        .b = gamma * gamma,
        .accuracy = {newton->tolerance * (only ? 1e-2 : 1e-1), only ? 1e-13 : 1e-2},
        .right_side = newton->imbalance,
        .solution = newton->update,
    };
    newton->stats->newton_iterations++;
    WEFT_TRY(system->solve(system->self, &problem, error));
    *largest = weft_max_abs(system->team, system->size, newton->update);
    if (!isfinite(*largest)) return WEFT_FAIL(error, WEFT_DIVERGED, "an update is not finite");
    return WEFT_OK;
}

weft_status weft_newton_solve(const weft_newton *newton, const weft_implicit_equation *equation,
                              const double *guess, double *x, double *v, weft_error *error) {
    const iteration it = {newton, equation, x, v};
    move(&it, guess, 0);
    weigh(&it);
    for (int32_t count = 0; count < newton->most_iterations; count++) {
        double largest = 0;
        WEFT_TRY(find_update(&it, &largest, error));
        if (largest < newton->tolerance || newton->most_iterations == 1) {
            move(&it, v, 1);
            return WEFT_OK;
        }
        search_line(&it);
    }
    newton->stats->newton_limit_steps++;
    return WEFT_OK;
}
