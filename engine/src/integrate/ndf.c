/* ode15s: the numerical differentiation formulas of Shampine and Reichelt (1997), orders 1 to 5.
 *
 * The history is a polynomial, held as backward differences D[1..k] at the present step. It
 * predicts p = y + sum D[j], and the step solves (1 - kappa) g[k] (y' - p) + sum g[j] D[j] = h
 * f(y'),     where g[j] = 1 + 1/2 + ... + 1/j. A new step length resamples the polynomial. */
#include "integrate/families.h"

#include "core/error.h"

static const double KAPPA[] = {0, -0.185, -1.0 / 9, -0.0823, -0.0415, 0};
static const double HARMONIC[] = {0, 1, 3.0 / 2, 11.0 / 6, 25.0 / 12, 137.0 / 60};

static const double SAFETY = 0.85, LEAST_FACTOR = 0.1, MOST_FACTOR = 10;
static const double WORTH_GROWING = 1.2; /* because a change of step delays any change of order */

/* The error of order k is this times the difference of order k + 1. */
static double error_constant(int32_t k) {
    return KAPPA[k] * HARMONIC[k] + 1.0 / (k + 1);
}

static weft_phase difference(const weft_stepper *stepper, int32_t j) {
    return stepper->differences[j - 1];
}

/* The polynomial is the sum over i of D[i] times this, at s steps from now. */
static double basis(int32_t i, double s) {
    double product = 1;
    for (int32_t l = 0; l < i; l++) product *= (s + l) / (l + 1);
    return product;
}

/* The j-th backward difference of basis i, at steps `ratio` times as long. */
static double resampling_weight(int32_t j, int32_t i, double ratio) {
    double sum = 0;
    for (int32_t m = 0; m <= j; m++) sum += basis(m, -j) * basis(i, -m * ratio);
    return sum;
}

/* A new difference draws only on those of its order and above, so it can replace the old one. */
static void resample(const weft_stepper *stepper, double ratio) {
    for (int32_t j = 1; j <= stepper->history.order; j++) {
        weft_sum sums[2];
        weft_sums_start(sums, difference(stepper, j), pow(ratio, j), difference(stepper, j));
        for (int32_t i = j + 1; i <= stepper->history.order; i++)
            weft_sums_add(sums, resampling_weight(j, i, ratio), difference(stepper, i));
        weft_stepper_sum(stepper, sums, 2);
    }
}

static void fit_history(weft_stepper *stepper, double h) {
    weft_history *history = &stepper->history;
    if (history->known_steps == 0) {
        weft_sum sums[2];
        weft_sums_start(sums, difference(stepper, 1), h, weft_slope_of(&stepper->now));
        weft_stepper_evaluate(stepper, stepper->time, &stepper->now, sums, 2);
        history->order = 1;
    } else if (h != history->step) {
        resample(stepper, h / history->step);
    } else {
        return;
    }
    history->step = h;
    history->streak = 0;
}

/* Leaves y' - p in `base`, for the controller. */
weft_status weft_step_ndf(weft_stepper *stepper, double h, weft_error *error) {
    fit_history(stepper, h);
    const int32_t k = stepper->history.order;
    const double leading = (1 - KAPPA[k]) * HARMONIC[k];
    const weft_phase predicted = stepper->error;
    weft_sum sums[4];
    weft_sums_start(sums, predicted, 1, stepper->now.y);
    weft_sums_start(sums + 2, stepper->base, 1, stepper->now.y);
    for (int32_t j = 1; j <= k; j++) {
        weft_sums_add(sums, 1, difference(stepper, j));
        weft_sums_add(sums + 2, 1 - HARMONIC[j] / leading, difference(stepper, j));
    }
    weft_stepper_sum(stepper, sums, 4);
    WEFT_TRY(weft_stepper_solve(stepper, stepper->time + h, h / leading, stepper->base, predicted.v,
                                &stepper->next, error));
    /* The trapezoidal rule, where the method is of second order or more. */
    weft_add_to_integral(stepper, k > 1 ? h / 2 : 0, stepper->now.q);
    weft_add_to_integral(stepper, k > 1 ? h / 2 : h, stepper->next.q);
    weft_sums_start(sums, stepper->base, 1, stepper->next.y);
    weft_sums_add(sums, -1, predicted);
    weft_sums_start(sums + 2, stepper->error, error_constant(k), stepper->base);
    weft_stepper_sum(stepper, sums, 4);
    return WEFT_OK;
}

/* The correction is the new difference of order k + 1, and the others follow from it. */
static void extend_history(const weft_stepper *stepper) {
    const int32_t k = stepper->history.order;
    weft_sum sums[2 * (WEFT_MAX_NDF_ORDER + 2)], *pair = sums;
    weft_sums_start(pair, difference(stepper, k + 2), 1, stepper->base);
    weft_sums_add(pair, -1, difference(stepper, k + 1));
    weft_sums_start(pair += 2, difference(stepper, k + 1), 1, stepper->base);
    for (int32_t j = k; j >= 1; j--) {
        weft_sums_start(pair += 2, difference(stepper, j), 1, difference(stepper, j));
        weft_sums_add(pair, 1, difference(stepper, j + 1));
    }
    weft_stepper_sum(stepper, sums, 2 * (k + 2));
}

static double step_factor(int32_t k, double ratio) {
    return SAFETY * pow(ratio, -1.0 / (k + 1));
}

/* Takes the order, within one of the present, that allows the longest step. */
static double choose_order(weft_stepper *stepper, double ratio) {
    const int32_t present = stepper->history.order;
    double best = step_factor(present, ratio);
    for (int32_t k = present - 1; k <= present + 1; k += 2) {
        if (k < 1 || k > WEFT_MAX_NDF_ORDER) continue;
        const double factor = step_factor(
            k, error_constant(k) * weft_error_ratio(stepper, difference(stepper, k + 1)));
        if (factor <= best) continue;
        best = factor;
        stepper->history.order = k;
        stepper->history.streak = 0;
    }
    return best;
}

static bool judge(weft_stepper *stepper, double h, double ratio) {
    weft_history *history = &stepper->history;
    if (ratio > 1) {
        history->wanted_step = h * fmax(step_factor(history->order, ratio), LEAST_FACTOR);
        return false;
    }
    extend_history(stepper);
    /* Where every step ends in a jump, this is the only chance to grow. */
    if (history->jumped)
        history->wanted_step = fmax(history->wanted_step, h * fmin(step_factor(1, ratio), 2));
    /* The higher differences mean something only after k + 1 equal steps. */
    if (++history->streak <= history->order) return true;
    history->streak = history->order + 1;
    const double factor = fmin(choose_order(stepper, ratio), MOST_FACTOR);
    if (factor < 1 || factor > WORTH_GROWING) history->wanted_step = h * factor;
    return true;
}

const weft_controller weft_ndf_controller = {judge, true};
