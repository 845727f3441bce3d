/* Methods that alternate a drift of x with a kick of v. The Verlet forms evaluate the force at the
 * end of a drift with the velocity of its middle, which is all they know by then. That is why
 * damping costs them their order. */
#include "integrate/families.h"

static void accelerate(weft_stepper *stepper, weft_point at, double *a, double *q,
                       const weft_sum *then, int32_t count) {
    stepper->system->accelerate(stepper->system->self, at, a, then, count);
    weft_take_integrand(stepper, at, false, q);
}

/* Half of a step's kick comes at each end. */
static weft_status integrate_kicks(const weft_stepper *stepper, double h) {
    weft_add_to_integral(stepper, h / 2, stepper->now.q);
    weft_add_to_integral(stepper, h / 2, stepper->next.q);
    return WEFT_OK;
}

weft_status weft_step_symplectic_euler(weft_stepper *stepper, double h, weft_error *error) {
    (void)error;
    const weft_phase now = stepper->now.y, next = stepper->next.y;
    double *a = stepper->stages[0].a; /* the same array in every step, so that it stays cached */
    const weft_sum sums[] = {weft_sum_of(next.v, now.v, h, a),
                             weft_sum_of(next.x, now.x, h, next.v)};
    accelerate(stepper, weft_stepper_point(stepper), a, stepper->now.q, sums, 2);
    weft_add_to_integral(stepper, h, stepper->now.q);
    return WEFT_OK;
}

/* `to` has its x. Gives it its acceleration, and v = drift + h a / 2. */
static void finish_kick(weft_stepper *stepper, double time, double h, double *drift,
                        weft_sample *to) {
    const weft_sum kick = weft_sum_of(to->y.v, drift, h / 2, to->a);
    accelerate(stepper, (weft_point){time, to->y.x, drift}, to->a, to->q, &kick, 1);
    to->has_a = true;
}

/* `to` may be `from` if that has its acceleration. */
static void kick_drift_kick(weft_stepper *stepper, double time, double h, weft_sample *from,
                            weft_sample *to) {
    double *drift = stepper->stages[0].y.v;
    const weft_sum sums[] = {weft_sum_of(drift, from->y.v, h / 2, from->a),
                             weft_sum_of(to->y.x, from->y.x, h, drift)};
    weft_stepper_evaluate(stepper, time, from, sums, 2);
    finish_kick(stepper, time + h, h, drift, to);
}

weft_status weft_step_verlet(weft_stepper *stepper, double h, weft_error *error) {
    (void)error;
    kick_drift_kick(stepper, stepper->time, h, &stepper->now, &stepper->next);
    return integrate_kicks(stepper, h);
}

/* The middle step goes back just far enough to cancel the others' errors of third order. */
weft_status weft_step_yoshida(weft_stepper *stepper, double h, weft_error *error) {
    (void)error;
    const double outer = h / (2 - cbrt(2)), time = stepper->time;
    kick_drift_kick(stepper, time, outer, &stepper->now, &stepper->next);
    weft_add_to_integral(stepper, (h - outer) / 2, stepper->next.q);
    kick_drift_kick(stepper, time + outer, h - 2 * outer, &stepper->next, &stepper->next);
    weft_add_to_integral(stepper, (h - outer) / 2, stepper->next.q);
    kick_drift_kick(stepper, time + h - outer, outer, &stepper->next, &stepper->next);
    return integrate_kicks(stepper, outer);
}

/* x' = 2 x - x'' + h^2 a, where x'' is the last position. The velocity is only reported. */
weft_status weft_step_stormer_verlet(weft_stepper *stepper, double h, weft_error *error) {
    if (stepper->history.known_steps == 0) return weft_step_verlet(stepper, h, error);
    const weft_sample *now = &stepper->now;
    double *drift = stepper->stages[0].y.v;
    const weft_sum sums[] = {
        {drift, 3, {1, -1, h * h}, {now->y.x, stepper->past[0].y.x, now->a}},
        weft_sum_of(stepper->next.y.x, now->y.x, 1, drift),
        weft_sum_start(drift, 1 / h, drift),
    };
    weft_stepper_sum(stepper, sums, 3);
    finish_kick(stepper, stepper->time + h, h, drift, &stepper->next);
    return integrate_kicks(stepper, h);
}

/* Steps the velocity of half a step later, which it keeps where other methods keep a. */
weft_status weft_step_leapfrog(weft_stepper *stepper, double h, weft_error *error) {
    (void)error;
    const weft_sample *now = &stepper->now, *next = &stepper->next;
    double *a = stepper->stages[0].a, *ahead = now->a;
    if (stepper->history.known_steps == 0) {
        const weft_sum half_kick = weft_sum_of(ahead, now->y.v, h / 2, a);
        accelerate(stepper, weft_stepper_point(stepper), a, now->q, &half_kick, 1);
    }
    const weft_sum drift = weft_sum_of(next->y.x, now->y.x, h, ahead);
    weft_stepper_sum(stepper, &drift, 1);
    const weft_sum kicks[] = {weft_sum_of(next->a, ahead, h, a),
                              weft_sum_of(next->y.v, ahead, h / 2, a)};
    accelerate(stepper, (weft_point){stepper->time + h, next->y.x, ahead}, a, next->q, kicks, 2);
    return integrate_kicks(stepper, h);
}
