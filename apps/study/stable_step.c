/* Any step lasts a run that is short enough. So the search is repeated on longer and longer runs:
 * a true limit stays where it is, and that of a method that always gains energy keeps falling. */
#include "study/stable_step.h"

#include "study/trial.h"

#include <math.h>

enum { FEWEST_STEPS = 32, FIRST_STEPS = 512, MOST_STEPS = 1 << 19, LENGTHENING = 4 };
enum { ENERGY_CHECKS = 256, RUNS_IN_A_SEARCH = 12, STRIDE = 8, PROBES = 8 };

static const double MOST_RADIANS = 500, LEAST_RADIANS = 1e-5; /* of the fastest motion, a step */
static const double UNMOVED = 1.01, PROBE_RATIO = 1.08;       /* ratios of steps */
static const double BUDGETS = 2;                              /* for one search */

typedef struct precision {
    double step_ratio;
    double newton; /* of the launch's speed */
} precision;

/* The shortest runs can tell no better than roughly. */
static const precision FINE = {1.004, 1e-7}, ROUGH = {1.3, 1e-3};

/* A fall of the limit, as a logarithm, is steady if it is this large, and this much of the last. */
static const double STEADY_FALL = 0.1, STEADY_SHARE = 0.75;

typedef struct search {
    study *s;
    trial run;
    int64_t steps;
    precision aim;
    double work, last_work; /* of all runs, and of the last that lasted */
} search;

static bool is_bounded(void *start, weft_world *world, int32_t stop) {
    (void)stop;
    return energy_gain(start, world) < UNSTABLE_GAIN;
}

static bool lasts(search *hunt, double step) {
    const schedule times = schedule_of(step, hunt->steps, ENERGY_CHECKS);
    hunt->run.step = step;
    const outcome result = trial_run(hunt->s, &hunt->run, &times);
    hunt->work += result.work;
    if (result.end == FINISHED) hunt->last_work = result.work;
    return result.end == FINISHED;
}

static double bisect(search *hunt, double stable, double unstable) {
    while (unstable > hunt->aim.step_ratio * stable) {
        const double middle = sqrt(stable * unstable);
        *(lasts(hunt, middle) ? &stable : &unstable) = middle;
    }
    return stable;
}

/* The limit under a step that does not last, or NaN. Strides start at `stride` and grow. */
static double search_below(search *hunt, double unstable, double stride) {
    while (unstable * hunt->s->scales.omega > LEAST_RADIANS) {
        if (lasts(hunt, unstable / stride)) return bisect(hunt, unstable / stride, unstable);
        unstable /= stride;
        stride = fmin(stride * stride, STRIDE);
    }
    return NAN;
}

static step_limit search_first(search *hunt) {
    const double omega = hunt->s->scales.omega;
    double stable = 1 / omega;
    if (!lasts(hunt, stable))
        return (step_limit){LIMIT_AT_MOST, search_below(hunt, stable, 2), hunt->steps};
    while (stable * omega < MOST_RADIANS) {
        if (!lasts(hunt, STRIDE * stable))
            return (step_limit){LIMIT_AT_MOST, bisect(hunt, stable, STRIDE * stable), hunt->steps};
        stable *= STRIDE;
    }
    return (step_limit){LIMIT_BEYOND, stable, hunt->steps};
}

static bool can_lengthen(const search *hunt) {
    const double next_round = PROBES * LENGTHENING * hunt->last_work;
    return hunt->steps < MOST_STEPS && hunt->work + next_round < BUDGETS * hunt->s->scales.budget;
}

/* A step at or under this one that does not last, or NaN. In a nonlinear scene a step can last
 * although smaller ones do not, and that is no limit to rely on. */
static double find_failure(search *hunt, double step) {
    if (!lasts(hunt, step)) return step;
    for (int32_t i = PROBES; i > 0; i--)
        if (!lasts(hunt, step / pow(PROBE_RATIO, i))) return step / pow(PROBE_RATIO, i);
    return NAN;
}

/* Viscosity damps every mode, so that some step is stable, however far the limit still falls. */
static bool is_viscous(const weft_world *world) {
    weft_fields fields = WEFT_FIELDS_INIT;
    weft_world_get_fields(world, &fields);
    return fields.viscosity > 0;
}

static step_limit confirm(search *hunt, step_limit limit) {
    double last_fall = INFINITY;
    while (!isnan(limit.step) && can_lengthen(hunt)) {
        hunt->steps *= LENGTHENING;
        const double unstable = find_failure(hunt, limit.step);
        if (isnan(unstable)) return (step_limit){LIMIT_FOUND, limit.step, hunt->steps};
        const double step = search_below(hunt, unstable, UNMOVED);
        const double fall = log(limit.step / step);
        if (fall <= log(UNMOVED) && isnan(find_failure(hunt, step)))
            return (step_limit){LIMIT_FOUND, step, hunt->steps};
        const bool steady =
            unstable == limit.step && fall > STEADY_FALL && fall > STEADY_SHARE * last_fall;
        const bool endless = steady && !is_viscous(hunt->run.start);
        limit = (step_limit){endless ? LIMIT_NONE : LIMIT_AT_MOST, step, hunt->steps};
        last_fall = fall;
    }
    if (isnan(limit.step)) limit.kind = LIMIT_NONE;
    return limit;
}

step_limit find_step_limit(study *s, const method *integrator, const launch *start) {
    if (integrator->controlled) return (step_limit){LIMIT_ADAPTIVE, NAN, 0};
    if (!start->world) return (step_limit){LIMIT_UNTRIED, NAN, 0};
    launch judge = *start;
    const double affordable = affordable_steps(s, integrator->info->implicit) / RUNS_IN_A_SEARCH;
    search hunt = {s,
                   {*integrator, .keep_going = true, .start = start->world, .visit = is_bounded,
                    .user = &judge},
                   .steps = (int64_t)fmax(FEWEST_STEPS, fmin(affordable, FIRST_STEPS))};
    hunt.aim = hunt.steps > FEWEST_STEPS ? FINE : ROUGH;
    if (!s->asked.has_tolerance) hunt.run.tolerance = hunt.aim.newton * launch_speed(start);
    const step_limit first = search_first(&hunt);
    return first.kind == LIMIT_BEYOND ? first : confirm(&hunt, first);
}
