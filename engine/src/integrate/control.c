/* Error control for one-step methods. */
#include "integrate/families.h"

#include "core/error.h"

/* Over the tolerance, halve and try again. Double after more than three successes in a row. */
static bool judge_by_halving(weft_stepper *stepper, double h, double ratio) {
    weft_history *history = &stepper->history;
    if (ratio > 1) {
        history->wanted_step = h / 2;
        history->streak = 0;
        return false;
    }
    if (++history->streak > 3) {
        history->wanted_step *= 2;
        history->streak = 0;
    }
    return true;
}

const weft_controller weft_halving_controller = {judge_by_halving, false};

/* The estimate grows as h^order, so aim at 0.8 of the step that would just meet the tolerance. The
 * first success after a failure does not lengthen it. */
static bool judge_by_power(weft_stepper *stepper, double h, double ratio) {
    weft_history *history = &stepper->history;
    const double factor = 0.8 * pow(ratio, -1.0 / stepper->method.info.order);
    const double longest = history->streak < 0 ? h : fmax(5 * h, history->wanted_step);
    history->wanted_step = fmin(h * fmax(factor, 0.1), longest);
    history->streak = ratio > 1 ? -1 : 0;
    return ratio <= 1;
}

const weft_controller weft_power_controller = {judge_by_power, true};

static bool judge_doubled_step(weft_stepper *stepper, double h, double ratio) {
    if (ratio > 1) stepper->history.wanted_step = h / 2;
    if (ratio < 0.5) stepper->history.wanted_step = fmax(2 * h, stepper->history.wanted_step);
    return ratio <= 2;
}

const weft_controller weft_doubling_controller = {judge_doubled_step, false};

static void swap(weft_sample *a, weft_sample *b) {
    const weft_sample old_a = *a;
    *a = *b;
    *b = old_a;
}

static weft_status step_afresh(weft_stepper *stepper, double h, weft_error *error) {
    stepper->history.known_steps = 0;
    stepper->next.has_a = false;
    return stepper->method.step(stepper, h, error);
}

weft_status weft_step_doubled(weft_stepper *stepper, double h, weft_error *error) {
    weft_sum sums[2];
    WEFT_TRY(step_afresh(stepper, h, error));
    weft_sums_start(sums, stepper->error, 1, stepper->next.y);
    weft_stepper_sum(stepper, sums, 2);

    weft_clear_integral(stepper);
    WEFT_TRY(step_afresh(stepper, h / 2, error));
    const double start = stepper->time;
    swap(&stepper->halfway, &stepper->next);
    swap(&stepper->halfway, &stepper->now);
    stepper->time = start + h / 2;
    const weft_status status = step_afresh(stepper, h / 2, error);
    swap(&stepper->halfway, &stepper->now);
    stepper->time = start;

    weft_sums_start(sums, stepper->error, 1, stepper->error);
    weft_sums_add(sums, -1, stepper->next.y);
    weft_stepper_sum(stepper, sums, 2);
    return status;
}
