#include "study/sweep.h"

#include <math.h>

enum { UNBUDGETED_RUNGS = 3, MOST_FINISHED = 10 };

static const double LOOSEST = 1e-3; /* of the scene's size */
static const double NEAR_FLOOR = 10;

typedef struct comparison {
    const reference *truth;
    double error;
} comparison;

static bool compare(void *user, weft_world *world, int32_t stop) {
    comparison *so_far = user;
    so_far->error = fmax(so_far->error, reference_error(so_far->truth, world, stop));
    return isfinite(so_far->error);
}

static trial first_trial(const study *s, const method *integrator, const schedule *times) {
    trial run = {*integrator, times->step, .visit = compare};
    if (!integrator->controlled) return run;
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(s->world, &settings);
    run.tolerance = s->asked.has_tolerance && settings.tolerance != WEFT_AUTO
                        ? settings.tolerance
                        : pow(10, floor(log10(LOOSEST * s->scales.size)));
    if (!s->asked.has_dt) run.step = schedule_duration(times);
    return run;
}

static rung describe(const trial *run, const outcome *result, const comparison *compared) {
    const bool controlled = run->integrator.controlled, finished = result->end == FINISHED;
    const double steps = (double)result->stats.steps;
    const double mean_step = finished ? schedule_duration(&compared->truth->times) / steps : NAN;
    rung described = {.step = controlled ? mean_step : run->step,
                      .tolerance = controlled ? run->tolerance : NAN,
                      .error = finished ? compared->error : NAN,
                      .floor = finished ? reference_floor(compared->truth, steps) : NAN,
                      .stats = result->stats};
    described.at_floor = described.error <= NEAR_FLOOR * described.floor;
    return described;
}

sweep sweep_method(study *s, const method *integrator, const reference *truth) {
    sweep runs = {.count = 0};
    trial run = first_trial(s, integrator, &truth->times);
    double left = s->scales.budget;
    for (int32_t finished = 0; finished < MOST_FINISHED && runs.count < MOST_RUNGS;) {
        comparison compared = {truth, 0};
        run.user = &compared;
        run.budget = runs.count < UNBUDGETED_RUNGS ? 0 : left;
        const outcome result = trial_run(s, &run, &truth->times);
        if (result.end == OVER_BUDGET || s->status != WEFT_OK) break;
        const rung reached = describe(&run, &result, &compared);
        runs.rungs[runs.count++] = reached;
        finished += result.end == FINISHED;
        left -= result.work;
        if (reached.at_floor || (runs.count >= UNBUDGETED_RUNGS && left <= result.work)) break;
        if (integrator->controlled)
            run.tolerance /= 10;
        else
            run.step /= 2;
    }
    return runs;
}

const char *rung_remark(const rung *run) {
    if (isnan(run->error)) return "diverged";
    return run->at_floor ? "at the floor" : "";
}
