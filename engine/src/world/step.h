/* One step of a world. */
#ifndef WEFT_WORLD_STEP_H
#define WEFT_WORLD_STEP_H

#include "integrate/schedule.h"
#include "world/cache.h"

typedef struct weft_step {
    weft_world *world;
    weft_cache *cache;
    double h;     /* s */
    double gamma; /* s: of its last implicit solve */
    bool implicit;
    weft_point start;
    weft_point end; /* as predicted, then as solved for, then as corrected */

    vec3 *impulses; /* on colliders and pins, which corrections add to; or NULL: see impulses.h */

    int64_t earlier_limit_steps; /* the statistics' count when it began */
    bool slept;                  /* the world slept through it */
    bool has_assembled;          /* a matrix, at the cache's `assembled_x` */
    bool jumped;        /* the end has been corrected, so that it is not on the integrator's path */
    bool was_displaced; /* its start or its end has been moved, by no force */
    bool pins_lag;      /* behind their targets */
    bool out_of_reach;  /* it failed because pins are too far apart, and its error says so */
} weft_step;

/* What a tape hears of each step. A failure ends the advance. */
typedef struct weft_step_hooks {
    void *self;
    /* Comes before each try, and may replace the schedule by one that it has kept. */
    weft_status (*before)(void *self, weft_world *world, weft_schedule *schedule,
                          weft_error *error);
    void (*solved)(void *self, const weft_step *step, const weft_implicit_equation *equation,
                   weft_phase solution, bool converged);
    /* The step stands, and the stepper is at its end. */
    weft_status (*after)(void *self, const weft_step *step, const weft_schedule *schedule,
                         weft_error *error);
} weft_step_hooks;

/* Tries the schedule's next step, on the working copy of the state. It is no failure that one is
 * rejected: time then stands still, and the schedule's next is shorter. */
weft_status weft_take_step(weft_step *step, weft_world *world, weft_schedule *schedule,
                           weft_error *error);

/* What forces are told of a point of the step. */
static inline weft_evaluation weft_step_evaluation(const weft_step *step, weft_point at) {
    if (!step->implicit) return (weft_evaluation){at.time, at.x, at.v, .implicit = false};
    const bool lags = step->world->settings.integrator == WEFT_BACKWARD_EULER;
    return (weft_evaluation){
        at.time, at.x, at.v, .implicit = true, step->start.x, step->h, lags ? step->h / 2 : 0};
}

#endif
