/* The solver's Jacobian is a semidefinite approximation, so where cloth buckles, plain Newton
 * converges only linearly. Successive updates are therefore made conjugate, as in Polak and
 * Ribiere's method, and followed to the end of their descent: a force costs a hundredth of a
 * factor. On a hanging sheet that takes a third of the iterations to reach 1e-6 m/s. */
#include "integrate/newton.h"

#include "core/error.h"

enum { MOST_TRIALS = 14 };

static const double FLAT_ENOUGH = 0.1; /* of a line search's first slope */
static const double FARTHEST = 8;      /* times the direction */

/* After an update this small beside the first, the last factor is likely to serve again,
 * unless the contacts have changed. */
static const double SETTLED = 0.01;

/* Later iterations mend the error of a solve. The linearised step has none, and where it compresses
 * a fine cloth it amplifies noise a billion times within a dozen steps. */
static const double LINEARISED_ERROR = 1e-4, ITERATED_ERROR = 0.1; /* of the tolerance */

/* The first update is the step's change of velocity, and the method's own error is a good part of
 * that. So the automatic test asks for no more than this share of it. */
static const double SHARE_OF_CHANGE = 0.07;

/* An unfinished update leaves the velocity near its guess, which can keep a slow swing going for
 * ever. So the automatic tolerance comes down to this share of the speed, and at least the second
 * share of itself. That is worth one more iteration, but no update of the contacts. */
static const double SHARE_OF_SPEED = 0.03, CALMEST = 1e-4;

/* Contacts are updated after this many iterations, or at once after a slight move. An update is
 * vain unless Newton's next is under this share of the least that followed an earlier one. */
enum { ITERATIONS_PER_UPDATE = 3, MOST_VAIN_UPDATES = 4 };
static const double SLIGHT_MOVE = 0.01; /* m/s */
static const double PROGRESS = 0.7;

/* On a curved collider the iterates swing to and fro as they close in, since the matrix does not
 * know how contacts turn. To follow them takes twice the iterations, which only a tolerance as fine
 * as this (m/s) asks for. Once they stall, each move is then relaxed, to no less than this share.
 */
static const double EXACTING_TOLERANCE = 1e-6, LEAST_RELAXATION = 0.1;
enum { VAIN_UNTIL_STALLED = 2, MOST_VAIN_IN_A_ROW = 24 };

typedef struct iteration {
    const weft_newton *newton;
    const weft_implicit_equation *equation;
    weft_phase state;
    int32_t count;
    double tolerance;         /* m/s, of the automatic test */
    double calm;              /* the share of the tolerance that suits the speed */
    bool is_extra;            /* the tolerance itself was met in the last iteration */
    bool is_small_everywhere; /* the latest update */
    int32_t contact_age;      /* iterations since the contacts were updated */
    int32_t vain_updates;
    bool is_exacting, is_stalled;
    double relaxation;       /* the share of the last move that was taken, or 0 before the first */
    bool has_stale_contacts; /* the last update changed them, and was not found to be enough */
    double least_fresh_size; /* of the updates that came right after one of the contacts */
    double first_size, size; /* of the first update and of the latest, over what is allowed */
    double last_descent;     /* of the previous update, or 0 if the forces have changed since */
} iteration;

bool weft_newton_create(weft_newton *newton, weft_arena *arena, const weft_system *system,
                        weft_stats *stats) {
    *newton = (weft_newton){
        .system = system,
        .stats = stats,
        .update = WEFT_NEW(arena, double, system->size),
        .residual = WEFT_NEW(arena, double, system->size),
        .last_residual = WEFT_NEW(arena, double, system->size),
        .direction = WEFT_NEW(arena, double, system->size),
        .last_move = WEFT_NEW(arena, double, system->size),
        .start_v = WEFT_NEW(arena, double, system->size),
    };
    return !arena->failed;
}

static weft_point point_of(const iteration *it) {
    return (weft_point){it->equation->time, it->state.x, it->state.v};
}

static double dot(const iteration *it, const double *a, const double *b) {
    return weft_dot(it->newton->system->pool, it->newton->system->size, a, b);
}

/* Over the particles. */
static double rms_of(const iteration *it, const double *vector) {
    return sqrt(3 * dot(it, vector, vector) / it->newton->system->size);
}

/* v = from + fraction along, and x to match. */
static void move(const iteration *it, const double *from, double fraction, const double *along) {
    const weft_phase state = it->state;
    weft_sum sums[] = {weft_sum_start(state.v, 1, from),
                       weft_sum_of(state.x, it->equation->base_x, it->equation->gamma, state.v)};
    weft_sum_add(&sums[0], fraction, along);
    weft_form_sums(it->newton->system->pool, it->newton->system->size, sums, 2);
}

/* residual = gamma f - M (v - base_v), which is minus the gradient of the step's potential if the
 * forces have one. */
static void find_residual(const iteration *it) {
    const weft_system *system = it->newton->system;
    double *residual = it->newton->residual;
    weft_sum sum = weft_sum_of(residual, it->equation->base_v, -1, it->state.v);
    weft_sum_add(&sum, it->equation->gamma, residual);
    system->accelerate(system->self, point_of(it), residual, &sum, 1);
    weft_multiply(system->pool, system->size, residual, residual, system->mass);
}

static weft_status find_update(iteration *it, weft_error *error) {
    const weft_newton *newton = it->newton;
    const weft_system *system = newton->system;
    if (!isfinite(weft_max_abs(system->pool, system->size, newton->residual)))
        return WEFT_FAIL(error, WEFT_DIVERGED, "a force is not finite");
    const bool linearised = newton->most_iterations == 1;
    const bool is_judged = newton->is_automatic && system->judge_update && !linearised;
    it->calm = 1;
    if (is_judged)
        it->calm =
            fmin(fmax(SHARE_OF_SPEED * rms_of(it, it->state.v) / newton->tolerance, CALMEST), 1);
    const weft_linear_problem problem = {
        .at = point_of(it),
        .a = it->equation->gamma,
        .b = it->equation->gamma * it->equation->gamma,
        .task = {.b = newton->residual,
                 .x = newton->update,
                 .absolute = it->calm * newton->tolerance *
                             (linearised ? LINEARISED_ERROR : ITERATED_ERROR),
                 .relative = linearised ? 1e-13 : ITERATED_ERROR,
                 .thorough = linearised,
                 .near_last = it->last_descent != 0 && it->size < SETTLED * it->first_size},
    };
    newton->stats->newton_iterations++;
    WEFT_TRY(system->solve(system->self, &problem, error));
    it->size =
        weft_max_ratio(system->pool, system->size, newton->update,
                       (weft_allowance){newton->tolerance, newton->rtol, it->state.v, it->state.v});
    const double largest = it->size;
    if (is_judged) {
        if (it->count == 0)
            it->tolerance = fmax(newton->tolerance, SHARE_OF_CHANGE * rms_of(it, newton->update));
        it->size = system->judge_update(system->self, newton->update, newton->residual,
                                        it->tolerance, it->equation->gamma);
    }
    it->is_small_everywhere = largest < 1 && it->size < it->calm;
    if (it->count == 0) it->first_size = it->size;
    return isfinite(it->size) ? WEFT_OK
                              : WEFT_FAIL(error, WEFT_DIVERGED, "an update is not finite");
}

/* Returns the descent along the new direction. */
static double choose_direction(iteration *it, bool is_last) {
    const weft_newton *newton = it->newton;
    const weft_system *system = newton->system;
    const double descent = dot(it, newton->update, newton->residual);
    double beta = 0, carried = 0;
    if (it->last_descent != 0 && !is_last) {
        beta = (descent - dot(it, newton->update, newton->last_residual)) / it->last_descent;
        carried = beta * dot(it, newton->direction, newton->residual);
    }
    if (!(beta > 0 && descent + carried > 0)) beta = carried = 0;
    weft_sum sums[] = {weft_sum_start(newton->direction, 1, newton->update),
                       weft_sum_start(newton->last_residual, 1, newton->residual),
                       weft_sum_start(newton->start_v, 1, it->state.v)};
    weft_sum_add(&sums[0], beta, newton->direction);
    weft_form_sums(system->pool, system->size, sums, 3);
    it->last_descent = descent;
    return descent + carried;
}

/* Goes this far along the direction, and returns the descent. */
static double slope_at(const iteration *it, double fraction) {
    const weft_newton *newton = it->newton;
    move(it, newton->start_v, fraction, newton->direction);
    find_residual(it);
    return dot(it, newton->direction, newton->residual);
}

/* Looks for the point along the direction where the descent ends. Slopes need no potential, and
 * unlike differences of energy they keep their digits near the solution. */
static void search_line(const iteration *it, double first_slope, double farthest) {
    double low = 0, low_slope = first_slope, high = INFINITY, high_slope = 0, fraction = 1;
    for (int32_t trial = 1;; trial++) {
        const double slope = slope_at(it, fraction);
        if (fabs(slope) <= FLAT_ENOUGH * first_slope || (slope > 0 && fraction >= farthest) ||
            trial == MOST_TRIALS)
            break;
        /* To go far past the least could turn an element inside out, so a secant bounds the way. */
        const double onward =
            slope < low_slope ? (fraction - low) * slope / (low_slope - slope) : fraction;
        if (slope > 0) {
            low = fraction;
            low_slope = slope;
        } else {
            high = fraction;
            high_slope = slope;
        }
        /* A secant falls short where the slope steepens, so it must cover a quarter at least. */
        const double secant = fmin(fmax(low_slope / (low_slope - high_slope), 0.25), 0.75);
        fraction = isfinite(high) ? low + (high - low) * secant : low + fmin(2 * onward, low);
    }
}

/* An exact Jacobian need not be definite, so its update may be no descent. But it does shrink the
 * residual. Where no part of it seems to, rounding hides that, and it is taken whole. */
static void backtrack(const iteration *it) {
    const weft_newton *newton = it->newton;
    const double before = dot(it, newton->residual, newton->residual);
    const weft_sum keep = weft_sum_start(newton->start_v, 1, it->state.v);
    weft_form_sums(newton->system->pool, newton->system->size, &keep, 1);
    for (int32_t trial = 0; trial < MOST_TRIALS; trial++) {
        move(it, newton->start_v, ldexp(1, -trial), newton->update);
        find_residual(it);
        if (dot(it, newton->residual, newton->residual) < before) return;
    }
    move(it, newton->start_v, 1, newton->update);
    find_residual(it);
}

static bool update_contacts(const iteration *it, weft_progress progress) {
    const weft_system *system = it->newton->system;
    const bool is_swinging = it->newton->is_automatic && it->vain_updates > 0;
    return system->update_contacts &&
           system->update_contacts(system->self, point_of(it), progress, is_swinging);
}

/* Of the iteration that follows an update of the contacts. */
static void judge_progress(iteration *it, bool converged) {
    const bool is_vain = it->count > 0 && it->size > PROGRESS * it->least_fresh_size;
    if (is_vain) it->vain_updates++;
    if (!it->is_exacting) {
        if (!is_vain || it->size < it->least_fresh_size) it->least_fresh_size = it->size;
    } else if (is_vain) {
        it->is_stalled |= it->has_stale_contacts && it->vain_updates >= VAIN_UNTIL_STALLED;
    } else {
        it->least_fresh_size = it->size;
        if (!converged) it->vain_updates = 0;
    }
}

/* Aitken's relaxation (Irons and Tuck 1969) shortens moves that swing. One that outgrows the last
 * may be following a buckle, and is taken whole, but less and less so while updates are vain. */
static void relax(iteration *it) {
    const weft_newton *newton = it->newton;
    double *now = newton->direction, *last = newton->last_move;
    weft_add_scaled(newton->system->pool, newton->system->size, now, it->state.v, -1,
                    newton->start_v);
    if (it->relaxation == 0) {
        it->relaxation = 0.5;
    } else {
        const double before = dot(it, last, last), along = dot(it, last, now);
        const double secant = (before - along) / (before - 2 * along + dot(it, now, now));
        it->relaxation = along < before ? it->relaxation * secant : 1;
    }
    const double most = ldexp(1, -(it->vain_updates / MOST_VAIN_UPDATES));
    it->relaxation = fmax(fmin(it->relaxation, most), LEAST_RELAXATION);
    WEFT_COPY_ITEMS(last, now, newton->system->size);
    if (it->relaxation != 1) slope_at(it, it->relaxation);
}

/* Contacts are made linear about an iterate. One that is still far from the solution has gone
 * through things and may show contacts that never happen, so they are kept for a few iterations. In
 * a tight fold updates can go round in circles, and once they stop helping there are no more. */
static bool is_update_due(const iteration *it, bool converged) {
    if (it->vain_updates >= (it->is_exacting ? MOST_VAIN_IN_A_ROW : MOST_VAIN_UPDATES))
        return false;
    return converged || it->is_stalled || it->contact_age >= ITERATIONS_PER_UPDATE ||
           it->size * it->newton->tolerance < SLIGHT_MOVE;
}

/* Returns whether Newton must go on with other forces. */
static bool renew_contacts(iteration *it, bool converged) {
    if (it->contact_age++ == 0) judge_progress(it, converged);
    if (!is_update_due(it, converged)) return false;
    /* A tolerance of the user's own holds for the contacts of the solution itself. */
    const bool may_end = converged && (it->newton->is_automatic || it->contact_age == 1);
    if (converged && it->contact_age == 1) it->vain_updates++;
    it->contact_age = 0;
    const weft_progress progress = it->is_stalled ? WEFT_STALLED : WEFT_MOVED;
    it->has_stale_contacts = update_contacts(it, may_end ? WEFT_CONVERGED : progress);
    if (!it->has_stale_contacts) return false;
    it->last_descent = 0;
    find_residual(it);
    return true;
}

static weft_status iterate(iteration *it, weft_error *error) {
    const weft_newton *newton = it->newton;
    for (; it->count < newton->most_iterations; it->count++) {
        WEFT_TRY(find_update(it, error));
        const bool converged = it->size < 1;
        if (newton->most_iterations == 1 || it->is_small_everywhere)
            move(it, it->state.v, 1, newton->update);
        else if (newton->system->exact_jacobian)
            backtrack(it);
        else
            search_line(it, choose_direction(it, converged), converged ? 1 : FARTHEST);
        if (newton->most_iterations == 1 || it->is_extra) return WEFT_OK;
        if (!converged && it->is_stalled && it->contact_age == 0) relax(it);
        if (renew_contacts(it, converged) || !converged) continue;
        if (it->size < it->calm || it->count + 1 == newton->most_iterations) return WEFT_OK;
        it->is_extra = true;
    }
    newton->stats->newton_limit_steps++;
    /* Contacts that are still changing would do so in a step of any length. */
    return newton->must_converge && it->size >= 1
               ? WEFT_FAIL(error, WEFT_DIVERGED, "Newton did not converge")
               : WEFT_OK;
}

weft_status weft_newton_solve(const weft_newton *newton, const weft_implicit_equation *equation,
                              const double *guess, weft_phase solution, weft_error *error) {
    const weft_system *system = newton->system;
    iteration it = {.newton = newton, .equation = equation, .state = solution};
    it.is_exacting =
        !newton->is_automatic && !newton->must_converge && newton->tolerance <= EXACTING_TOLERANCE;
    move(&it, guess, 0, NULL);
    update_contacts(&it, WEFT_GUESSED);
    find_residual(&it);
    WEFT_TRY(iterate(&it, error));
    if (system->solved)
        system->solved(system->self, equation, solution,
                       it.count < newton->most_iterations && !it.has_stale_contacts);
    return WEFT_OK;
}
