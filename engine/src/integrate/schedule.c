#include "integrate/schedule.h"

#include "core/error.h"
#include "integrate/families.h"

#include <float.h>

enum { MOST_HALVINGS = 10, TRIES_PER_CHECK = 32 };

static const double MOST_STEPS = 1e15;

/* Of a step. A larger change is meant, even where it is under the rounding of the time. */
static const double SAME_STEP = 1e-3;

/* Error control gives up if the pace of this many tries would need too many to arrive. */
enum { TRIES_PER_FORECAST = 1 << 18 };
static const double MOST_TRIES = 1e9;

/* The fewest equal steps of at most `longest` that reach `until`. Where rounding is all that would
 * set their length apart from that or from the last step's, it does not. */
static double divide_evenly(const weft_stepper *stepper, double until, double longest,
                            double *count) {
    const double span = until - stepper->time;
    const double rounding = 8 * DBL_EPSILON * fmax(fabs(until), fabs(stepper->time));
    *count = fmax(1, ceil((span - rounding) / longest - 1e-9));
    if (fabs(span - *count * longest) <= rounding) return longest;
    const double last = stepper->history.step;
    const double slack = fmin(rounding, SAME_STEP * last);
    return last > 0 && fabs(span - *count * last) <= *count * slack ? last : span / *count;
}

weft_status weft_schedule_start(weft_schedule *schedule, weft_stepper *stepper, double until,
                                double longest, weft_error *error) {
    *schedule = (weft_schedule){stepper, until, longest, .last_forecast = stepper->time};
    const double span = until - stepper->time;
    if (span == 0) return WEFT_OK;
    if (stepper->controller) {
        if (stepper->history.wanted_step == 0)
            stepper->history.wanted_step = isfinite(longest) ? longest : span;
        return WEFT_OK;
    }
    double count = 0;
    schedule->whole_step = divide_evenly(stepper, until, longest, &count);
    if (!(count <= MOST_STEPS))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a step of %g s is too small to cover %g s",
                         longest, span);
    schedule->steps_left = (int64_t)count;
    return WEFT_OK;
}

static bool has_arrived(const weft_schedule *schedule) {
    if (schedule->stepper->controller) return schedule->stepper->time >= schedule->until;
    return schedule->steps_left == 0 && schedule->parts_left == 0;
}

static void choose_fixed_step(weft_schedule *schedule) {
    weft_history *history = &schedule->stepper->history;
    const int32_t parts = schedule->stepper->never_retry ? 1 : 1 << MOST_HALVINGS;
    const double whole = schedule->whole_step;
    if (schedule->parts_left == 0) {
        schedule->steps_left--;
        schedule->parts_left = schedule->parts_to_try = parts;
    }
    schedule->h = whole * schedule->parts_to_try / parts;
    schedule->end_time = schedule->until - (double)schedule->steps_left * whole -
                         whole * (schedule->parts_left - schedule->parts_to_try) / parts;
    if (schedule->h != history->step) history->known_steps = 0;
}

static void choose_controlled_step(weft_schedule *schedule) {
    weft_stepper *stepper = schedule->stepper;
    weft_history *history = &stepper->history;
    double count = 0;
    history->wanted_step = fmin(history->wanted_step, schedule->longest);
    schedule->h = divide_evenly(stepper, schedule->until, history->wanted_step, &count);
    if (count > 1 && !stepper->controller->equal_steps) schedule->h = history->wanted_step;
    schedule->end_time = count > 1 ? stepper->time + schedule->h : schedule->until;
}

bool weft_schedule_next(weft_schedule *schedule) {
    if (has_arrived(schedule)) return false;
    schedule->tries++;
    if (schedule->stepper->controller)
        choose_controlled_step(schedule);
    else
        choose_fixed_step(schedule);
    return true;
}

static weft_status judge_fixed_step(weft_schedule *schedule, weft_status outcome, bool *accepted) {
    *accepted = outcome == WEFT_OK;
    if (*accepted) {
        schedule->parts_left -= schedule->parts_to_try;
        /* The lowest bit: the other half of the step that was last halved. */
        schedule->parts_to_try = schedule->parts_left & -schedule->parts_left;
        return WEFT_OK;
    }
    if (schedule->parts_to_try == 1) return outcome;
    schedule->parts_to_try /= 2;
    return WEFT_OK;
}

static weft_status check_pace(weft_schedule *schedule, weft_error *error) {
    const double time = schedule->stepper->time;
    const double mean_step = (time - schedule->last_forecast) / TRIES_PER_FORECAST;
    schedule->last_forecast = time;
    if (schedule->until - time <= MOST_TRIES * mean_step) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_DIVERGED, "the tolerance holds the step at %.3g s", mean_step);
}

static weft_status judge_controlled_step(weft_schedule *schedule, weft_status outcome,
                                         bool *accepted, weft_error *error) {
    weft_stepper *stepper = schedule->stepper;
    const double ratio =
        outcome == WEFT_OK ? weft_error_ratio(stepper, stepper->error) : (double)INFINITY;
    *accepted = stepper->controller->judge(stepper, schedule->h, ratio);
    const double wanted = stepper->history.wanted_step;
    const double shortest = 8 * DBL_EPSILON * fmax(fabs(stepper->time), 1e-9 * schedule->until);
    if (wanted < schedule->h && wanted <= shortest) {
        if (outcome != WEFT_OK) return outcome;
        if (!isfinite(ratio)) return WEFT_FAIL(error, WEFT_DIVERGED, "a force is not finite");
        return WEFT_FAIL(error, WEFT_DIVERGED, "no step meets the tolerance, down to %.3g s",
                         schedule->h);
    }
    return schedule->tries % TRIES_PER_FORECAST == 0 ? check_pace(schedule, error) : WEFT_OK;
}

weft_status weft_schedule_judge(weft_schedule *schedule, weft_status outcome, bool *accepted,
                                weft_error *error) {
    if (outcome != WEFT_OK && outcome != WEFT_DIVERGED) return outcome;
    if (schedule->stepper->controller)
        WEFT_TRY(judge_controlled_step(schedule, outcome, accepted, error));
    else
        WEFT_TRY(judge_fixed_step(schedule, outcome, accepted));
    if (!*accepted) schedule->stepper->stats->retried_steps++;
    return WEFT_OK;
}

void weft_schedule_skip(weft_schedule *schedule) {
    weft_stepper *stepper = schedule->stepper;
    judge_fixed_step(schedule, WEFT_OK, &(bool){false});
    stepper->time = schedule->end_time;
    stepper->history.step = stepper->stats->last_step = schedule->h;
    stepper->stats->steps++;
}

bool weft_schedule_can_refine(const weft_schedule *schedule, int32_t halvings) {
    return schedule->parts_to_try > 1 << (MOST_HALVINGS - halvings);
}

bool weft_schedule_wants_check(const weft_schedule *schedule) {
    return schedule->tries % TRIES_PER_CHECK == 0 || has_arrived(schedule);
}
