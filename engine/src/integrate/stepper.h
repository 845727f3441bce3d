/* Takes a system through time with one method. */
#ifndef WEFT_INTEGRATE_STEPPER_H
#define WEFT_INTEGRATE_STEPPER_H

#include "integrate/method.h"
#include "integrate/newton.h"

enum { WEFT_MAX_NDF_ORDER = 5 };

/* A state, and its acceleration once that is known. */
typedef struct weft_sample {
    weft_phase y;
    double *a;
    bool has_a;
    double *q; /* the integrand that goes with a */
} weft_sample;

/* See integrate/quadrature.h. */
typedef struct weft_quadrature {
    int32_t size, capacity;
    bool is_on;        /* for this try */
    bool knows_past;   /* the integrands of earlier steps */
    double *integral;  /* over the try */
    double *last_mean; /* over the step before */
} weft_quadrature;

/* What earlier steps have left for the next, beside the vectors. A restart zeroes it. */
typedef struct weft_history {
    int32_t known_steps; /* in a row, up to now */
    bool jumped;         /* at the end of the last step */
    double step;         /* their length */
    double wanted_step;  /* by the controller, or 0 before the first */
    int32_t streak;      /* steps since the controller last changed its mind */
    int32_t order;       /* of ode15s */
} weft_history;

struct weft_stepper {
    const weft_system *system;
    weft_method method;
    const weft_controller *controller; /* or NULL for fixed steps */
    weft_stats *stats;
    double tolerance, rtol; /* of a step's error */
    bool never_retry;

    double time;
    weft_sample now, past[WEFT_MAX_STEPS - 1];
    weft_phase differences[WEFT_MAX_NDF_ORDER + 2]; /* ode15s: the first backward one, and so on */
    weft_history history;
    weft_quadrature quadrature;

    /* The rest holds nothing between steps, but for Newton's `update`. Each method has only what it
     * needs. */
    bool must_damp; /* an implicit multistep method then takes this try by backward Euler */
    weft_sample next, stages[WEFT_MAX_STAGES], halfway;
    weft_phase base, error;
    weft_newton newton;
};

/* The tolerances that WEFT_AUTO stands for. */
typedef struct weft_default_tolerances {
    double newton, error;
} weft_default_tolerances;

/* Checks what concerns the integrator. `tableau` is as for weft_method_of. */
weft_status weft_check_stepping(const weft_settings *settings, const weft_butcher *tableau,
                                weft_error *error);

/* Holds on to the system and the statistics. The caller fills `time` and `now`. False without
 * memory. */
bool weft_stepper_create(weft_stepper *stepper, weft_arena *arena, const weft_system *system,
                         weft_method method, bool adaptive, weft_stats *stats);

/* Takes in the settings that need no new stepper. */
void weft_stepper_tune(weft_stepper *stepper, const weft_settings *settings,
                       weft_default_tolerances defaults);

/* Whether a step leaves the next one its first acceleration, or leapfrog's half-step velocity. */
bool weft_hands_on_acceleration(const weft_method *method);

/* The most vectors that weft_list_history can give. */
enum { WEFT_MAX_HISTORY_VECTORS = 2 + 3 * WEFT_MAX_STEPS + 2 * (WEFT_MAX_NDF_ORDER + 2) };

/* Lists the vectors that the next step reads, beside the present x and v, and counts them. The
 * method alone decides which they are. Their order is part of the format of checkpoints. */
int32_t weft_list_history(const weft_stepper *stepper, double *vectors[WEFT_MAX_HISTORY_VECTORS]);

/* Tries a step of h from `now` to `next`. */
weft_status weft_stepper_try(weft_stepper *stepper, double h, weft_error *error);

/* Makes `next` the present. `jumped` says that something has changed its x or v since the try, so
 * that earlier steps do not lead up to it. */
void weft_stepper_accept(weft_stepper *stepper, double h, double end_time, bool jumped);

static inline weft_point weft_stepper_point(const weft_stepper *stepper) {
    return (weft_point){stepper->time, stepper->now.y.x, stepper->now.y.v};
}

#endif
