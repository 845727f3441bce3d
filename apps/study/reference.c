#include "study/reference.h"

#include "study/oscillator.h"
#include "study/vector.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* An error is the worst of several times: at one alone, a method's leading error may vanish. */
enum { STOPS = 7, STATE_VECTORS = 2 * (STOPS + 1) };

enum { TIGHTENINGS = 4, MOST_CUTS = 4, FEWEST_STEPS = 8 };

/* Of the scene's size. */
static const double LOOSEST = 1e-6, TRUSTED = 1e-9;
static const double TIGHTENING = 100;
static const double BUDGETS = 1.5; /* one run may cost this many methods' budgets */

static double *positions_at(const reference *truth, int32_t stop) {
    return truth->states + (size_t)stop * 6 * truth->particles;
}

static double *velocities_at(const reference *truth, int32_t stop) {
    return positions_at(truth, stop) + 3 * truth->particles;
}

static double error_of(const reference *truth, int32_t stop, const double *x, const double *v) {
    const double *true_x = positions_at(truth, stop), *true_v = velocities_at(truth, stop);
    double worst = 0;
    for (int32_t i = 0; i < 3 * truth->particles; i += 3) {
        const double error =
            hypot(distance(x + i, true_x + i), distance(v + i, true_v + i) / truth->omega);
        if (isnan(error)) return INFINITY;
        worst = fmax(worst, error);
    }
    return worst;
}

double reference_error(const reference *truth, const weft_world *world, int32_t stop) {
    return error_of(truth, stop, weft_world_positions(world), weft_world_velocities(world));
}

double reference_floor(const reference *truth, double steps) {
    return truth->uncertainty + DBL_EPSILON * truth->size * sqrt(steps);
}

/* Puts `better` in the place of `truth`, and returns how far apart they were. */
static double adopt(reference *truth, const reference *better) {
    double gap = 0;
    for (int32_t stop = 0; stop <= truth->times.stops; stop++)
        gap = fmax(gap,
                   error_of(truth, stop, positions_at(better, stop), velocities_at(better, stop)));
    memcpy(truth->states, better->states, sizeof(double[STATE_VECTORS][3]) * truth->particles);
    return gap;
}

static bool record(void *user, weft_world *world, int32_t stop) {
    const reference *draft = user;
    const size_t bytes = 3 * sizeof(double) * draft->particles;
    memcpy(positions_at(draft, stop), weft_world_positions(world), bytes);
    memcpy(velocities_at(draft, stop), weft_world_velocities(world), bytes);
    return true;
}

/* Tightens the tolerance while runs finish. Each tells the error of the one before, and its own is
 * taken to be a tenth of that. Returns the last tolerance. */
static double integrate(study *s, reference *truth, reference *draft) {
    trial run = {reference_method(), .tolerance = LOOSEST * s->scales.size, .visit = record,
                 .user = draft};
    truth->uncertainty = INFINITY;
    for (int32_t i = 0; i <= TIGHTENINGS; i++) {
        run.step =
            truth->times.step / (1 + i / 3.0); /* bounces after a step depend on this alone */
        run.budget = i > 1 ? BUDGETS * s->scales.budget : 0;
        if (trial_run(s, &run, &truth->times).end != FINISHED) break;
        const double gap = adopt(truth, draft);
        if (i > 0) truth->uncertainty = fmax(gap / 10, run.tolerance);
        run.tolerance /= TIGHTENING;
    }
    return run.tolerance * TIGHTENING;
}

/* The closed form holds if the run agrees: then no other force acts, and the ends never cross. */
static bool try_closed_form(study *s, reference *truth, reference *draft) {
    oscillator spring;
    if (!oscillator_recognize(s->world, &spring)) return false;
    for (int32_t stop = 0; stop <= truth->times.stops; stop++) {
        double *x = positions_at(draft, stop), *v = velocities_at(draft, stop);
        oscillator_state(&spring, schedule_time(&truth->times, stop), x, v);
        if (error_of(truth, stop, x, v) > 100 * truth->uncertainty) return false;
    }
    adopt(truth, draft);
    truth->uncertainty = 0;
    s->found.reference = "closed form";
    study_note(s, "Errors are against the closed form of a single %s spring.",
               oscillator_regime(&spring));
    return true;
}

static double largest_entry(const reference *truth) {
    double size = 0;
    for (int32_t stop = 0; stop <= truth->times.stops; stop++)
        for (int32_t i = 0; i < 3 * truth->particles; i++)
            size = fmax(size, fmax(fabs(positions_at(truth, stop)[i]),
                                   fabs(velocities_at(truth, stop)[i]) / truth->omega));
    return size;
}

static void solve(study *s, double duration, double step, reference *truth, reference *draft) {
    double tolerance = NAN;
    for (int32_t cut = 0; cut <= MOST_CUTS; cut++) {
        const double span = ldexp(duration, -2 * cut);
        truth->times =
            schedule_over(span, s->asked.has_dt ? step : fmin(step, span / FEWEST_STEPS), STOPS);
        tolerance = integrate(s, truth, draft);
        if (s->asked.has_time || truth->uncertainty < TRUSTED * s->scales.size) break;
        if (s->asked.has_dt && span / 4 < step) break;
    }
    if (isinf(truth->uncertainty)) {
        study_fail(s, WEFT_DIVERGED, "the reference run of ode45 diverged; try a shorter --time");
    } else if (!try_closed_form(s, truth, draft)) {
        s->found.reference = "ode45";
        study_note(s, "Errors are against ode45 at a tolerance of %.1e, good to about %.1e.",
                   tolerance, truth->uncertainty);
    }
}

bool reference_create(study *s, double duration, double step, reference *truth) {
    *truth =
        (reference){.particles = weft_world_particle_count(s->world), .omega = s->scales.omega};
    reference draft = *truth;
    truth->states = study_allocate_vectors(s, STATE_VECTORS);
    draft.states = study_allocate_vectors(s, STATE_VECTORS);
    if (truth->states && draft.states) solve(s, duration, step, truth, &draft);
    reference_release(&draft);
    if (s->status != WEFT_OK) return false;
    truth->size = largest_entry(truth);
    study_note(s, "An error is the largest in (x, v/omega) at %d times, with omega = %.4g/s.",
               truth->times.stops, truth->omega);
    note_duration(s, &truth->times);
    return true;
}

void reference_release(reference *truth) {
    free(truth->states);
}
