#include "study/trial.h"

#include <float.h>
#include <math.h>

enum { FEWEST_STEPS = 16, TYPICAL_EVALUATIONS = 4, TYPICAL_ITERATIONS = 3 };

static const double MOST_STEPS = 1e12;
static const double NEWTON_TOLERANCE = 64 * DBL_EPSILON; /* of the scene's scale of speed */

schedule schedule_of(double step, int64_t steps, int32_t most_stops) {
    return (schedule){step, steps, steps < most_stops ? (int32_t)steps : most_stops};
}

schedule schedule_over(double duration, double step, int32_t most_stops) {
    const double steps = fmin(fmax(1, ceil(duration / step - 1e-9)), MOST_STEPS);
    return schedule_of(duration / steps, (int64_t)steps, most_stops);
}

double schedule_time(const schedule *times, int32_t stop) {
    const int64_t steps = times->steps * stop / times->stops;
    return (double)steps * times->step;
}

double schedule_duration(const schedule *times) {
    return schedule_time(times, times->stops);
}

double choose_step(const study *s, double radians) {
    return s->asked.has_dt ? s->scales.dt : fmin(s->scales.dt, radians / s->scales.omega);
}

double choose_duration(const study *s, double step, double most_steps) {
    if (s->asked.has_time) return s->scales.duration;
    return fmin(s->scales.duration, step * fmax(floor(most_steps), FEWEST_STEPS));
}

double affordable_steps(const study *s, bool implicit) {
    const scene_scales *scales = &s->scales;
    return scales->budget / (TYPICAL_EVALUATIONS * scales->evaluation_work +
                             (implicit ? TYPICAL_ITERATIONS * scales->iteration_work : 0));
}

double affordable_steps_of_all(const study *s) {
    bool implicit = false;
    for (int32_t m = 0; m < s->asked.method_count; m++)
        implicit |= s->asked.methods[m].info->implicit;
    return affordable_steps(s, implicit);
}

void note_duration(study *s, const schedule *times) {
    s->found.duration = schedule_duration(times);
    if (s->found.duration < s->scales.duration * (1 - 1e-9))
        study_note(s, "Runs cover the first %.4g s of the scene's %g s; --time chooses otherwise.",
                   s->found.duration, s->scales.duration);
}

schedule plan_display(study *s, int32_t most_stops) {
    const double step = choose_step(s, 1);
    const schedule times =
        schedule_over(choose_duration(s, step, affordable_steps_of_all(s)), step, most_stops);
    study_note(s, "Curves over time take steps of %.4g s; --dt chooses otherwise.", times.step);
    note_duration(s, &times);
    return times;
}

method reference_method(void) {
    return (method){WEFT_ODE45, weft_describe_integrator(WEFT_ODE45), true};
}

static weft_settings settings_for(const study *s, const trial *run) {
    const weft_settings defaults = WEFT_SETTINGS_INIT;
    weft_settings settings = defaults;
    weft_world_get_settings(s->world, &settings);
    const method *integrator = &run->integrator;
    settings.integrator = integrator->id;
    settings.adaptive = integrator->controlled && !integrator->info->error_control;
    settings.dt = run->step;
    settings.keep_going = run->keep_going;
    settings.never_retry = true;
    if (!s->asked.has_newton) settings.newton = defaults.newton;
    if (run->tolerance > 0) {
        settings.tolerance = run->tolerance;
        settings.rtol = 0;
    } else if (!integrator->controlled && !s->asked.has_tolerance) {
        settings.tolerance = NEWTON_TOLERANCE * s->scales.omega * s->scales.size;
    }
    return settings;
}

typedef struct meter {
    const scene_scales *scales;
    const weft_world *world;
    double budget;
    outcome reading;
} meter;

static bool is_over_budget(void *user) {
    meter *gauge = user;
    const weft_stats *stats = &gauge->reading.stats;
    weft_world_get_stats(gauge->world, &gauge->reading.stats);
    gauge->reading.work = (double)stats->force_evaluations * gauge->scales->evaluation_work +
                          (double)stats->newton_iterations * gauge->scales->iteration_work;
    return gauge->budget > 0 && gauge->reading.work > gauge->budget;
}

static ending follow(study *s, weft_world *world, const trial *run, const schedule *times) {
    const double start = weft_world_time(world);
    for (int32_t stop = 0; stop <= times->stops; stop++) {
        const weft_status status =
            weft_world_advance(world, start + schedule_time(times, stop), &s->error);
        if (status == WEFT_CANCELLED) return OVER_BUDGET;
        if (status == WEFT_DIVERGED || !study_check(s, status)) return DIVERGED;
        if (run->visit && !run->visit(run->user, world, stop)) return DIVERGED;
    }
    return FINISHED;
}

outcome trial_run(study *s, const trial *run, const schedule *times) {
    weft_world *world = study_copy_world(s, run->start ? run->start : s->world);
    meter gauge = {&s->scales, world, run->budget, {DIVERGED, WEFT_STATS_INIT, 0}};
    if (!world) return gauge.reading;
    const weft_settings settings = settings_for(s, run);
    if (study_check(s, weft_world_set_settings(world, &settings, &s->error))) {
        weft_world_on_cancel(world, is_over_budget, &gauge);
        weft_world_on_step(world, run->on_step, run->user);
        gauge.reading.end = follow(s, world, run, times);
        is_over_budget(&gauge);
    }
    weft_world_destroy(world);
    return gauge.reading;
}
