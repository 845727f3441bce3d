/* Each iteration solves (J W J^T + e D) m = C and moves by -W J^T m, where J is the constraints'
 * Jacobian, W the inverse mass and D the diagonal of J W J^T. The step's h^2 cancels out.
 *
 * A taut row between two pins has dependent constraints and a singular J W J^T, and near that the
 * plain iteration overshoots, because it does not know that tension resists sideways moves. Two
 * things mend it. e follows Levenberg and Marquardt: it grows when an iteration fails, and falls
 * when one succeeds. And once a projection struggles, each particle's share of that resistance is
 * added to its mass. On a sheet between still pins, that takes ten iterations a step instead of
 * over a hundred. */
#include "world/projection.h"

#include "core/clock.h"

#include <string.h>

enum { PLAIN_ITERATIONS = 8, MOST_ITERATIONS = 400, ITERATIONS_BEFORE_DOUBT = 30 };

static const double LEAST_DAMPING = 1e-9, MOST_DAMPING = 1e3;

/* At first an iteration may leave |C|^2 this many times its least, since the next usually mends
 * that. */
static const double SETBACK = 100;

/* A row between two pins has no strain only if it is straight, where the iteration is slowest. So a
 * constraint may keep this share of its limit. Any more goes at once: to let it build up to the
 * limit would give a kick that grows as the step shrinks. */
static const double SLACK = 0.3;

static void list_ends(const weft_projection *self) {
    const weft_constraints *constraints = &self->constraints;
    int32_t *next = self->end_start + 1;
    for (int32_t i = 0; i < 2 * constraints->count; i++)
        next[constraints->items[i / 2].ends[i % 2] + 1]++;
    weft_counts_to_offsets(next, constraints->layout->rows);
    for (int32_t i = 0; i < 2 * constraints->count; i++)
        self->constraint_ends[next[constraints->items[i / 2].ends[i % 2]]++] = i;
}

static bool analyze(weft_projection *self, weft_arena *arena, weft_solver solver, int32_t stride) {
    const weft_constraints *constraints = &self->constraints;
    const weft_layout *layout = constraints->layout;
    vec3 *places = constraints->gradient; /* not needed yet */
    weft_pairs pairs = {0};
    for (int32_t i = 0; i < constraints->count; i++)
        places[i] = vec3_add(weft_row_particle(layout, constraints->items[i].ends[0])->home,
                             weft_row_particle(layout, constraints->items[i].ends[1])->home);
    for (int32_t row = 0; row < layout->rows; row++)
        for (int32_t e = self->end_start[row]; e < self->end_start[row + 1]; e++)
            for (int32_t other = self->end_start[row]; other < e; other++)
                weft_pairs_add(&pairs, self->constraint_ends[e] / 2,
                               self->constraint_ends[other] / 2, 1);
    if (!weft_pattern_build(&self->pattern, arena, constraints->count, &pairs) ||
        !weft_matrix_create(&self->matrix, arena, &self->pattern, 1, stride, true))
        return false;
    self->factor =
        solver == WEFT_SOLVER_CHOLMOD
            ? weft_cholmod_create(&self->matrix, places)
            : weft_fast_factor_create(&self->matrix, places,
                                      &(weft_solver_choices)WEFT_EXACT_CHOICES, layout->pool);
    self->stats->analyses++;
    return self->factor != NULL;
}

bool weft_projection_create(weft_projection *projection, weft_arena *arena, const weft_sweep *sweep,
                            weft_solver solver, weft_stats *stats) {
    const weft_layout *layout = sweep->layout;
    *projection = (weft_projection){.sweep = sweep, .stats = stats};
    if (!weft_constraints_create(&projection->constraints, layout, arena)) return false;
    const int32_t count = projection->constraints.count;
    if (count == 0) return true;
    const int32_t stride = (count + WEFT_PACKET - 1) / WEFT_PACKET * WEFT_PACKET;
    projection->end_start = WEFT_NEW(arena, int32_t, layout->rows + 2);
    projection->constraint_ends = WEFT_NEW(arena, int32_t, 2 * count);
    projection->excess = WEFT_NEW(arena, double, stride);
    projection->multipliers = WEFT_NEW(arena, double, stride);
    projection->stiffening = WEFT_NEW(arena, double, layout->rows);
    projection->inverse_mass = WEFT_NEW(arena, double, layout->rows);
    projection->blocked = WEFT_NEW(arena, vec3, layout->rows);
    projection->pulls = WEFT_NEW(arena, vec3, layout->rows);
    projection->borne = WEFT_NEW(arena, vec3, layout->rows);
    projection->unprojected = WEFT_NEW(arena, double, 3 * layout->stride);
    projection->trial = WEFT_NEW(arena, double, 3 * layout->stride);
    if (arena->failed) return false;
    list_ends(projection);
    return analyze(projection, arena, solver, stride);
}

void weft_projection_release(weft_projection *projection) {
    if (projection->factor) projection->factor->destroy(projection->factor);
    projection->factor = NULL;
}

/* dC/dx at one entry of a row's list. */
static vec3 gradient_at(const weft_projection *self, int32_t entry) {
    const int32_t end = self->constraint_ends[entry];
    return vec3_scale(end % 2 ? 1 : -1, self->constraints.gradient[end / 2]);
}

/* W times an impulse. A row that a collider holds does not move along its normal. */
static vec3 yield_to(const weft_projection *self, int32_t row, vec3 impulse) {
    const vec3 n = self->blocked[row];
    return vec3_scale(self->inverse_mass[row], vec3_add_scaled(impulse, -vec3_dot(impulse, n), n));
}

static void assemble_rows(void *context, int32_t task, int32_t worker) {
    (void)worker;
    weft_projection *self = context;
    const weft_range constraints = weft_row_task(self->constraints.count, task);
    weft_matrix_clear_rows(&self->matrix, constraints);
    for (int32_t i = 2 * constraints.first; i < 2 * constraints.end; i++) {
        const int32_t row = self->constraints.items[i / 2].ends[i % 2];
        const vec3 move =
            yield_to(self, row, vec3_scale(i % 2 ? 1 : -1, self->constraints.gradient[i / 2]));
        for (int32_t e = self->end_start[row]; e < self->end_start[row + 1]; e++)
            if (self->constraint_ends[e] / 2 >= i / 2)
                self->matrix.blocks[weft_pattern_slot(&self->pattern, i / 2,
                                                      self->constraint_ends[e] / 2)] +=
                    vec3_dot(move, gradient_at(self, e));
    }
}

/* D leaves the colliders out, so that it is positive. A constraint between two pins is a row by
 * itself.
 */
static void damp(const weft_projection *self, double damping) {
    for (int32_t i = 0; i < self->constraints.count; i++) {
        const weft_constraint *constraint = &self->constraints.items[i];
        const double inverse_mass =
            self->inverse_mass[constraint->ends[0]] + self->inverse_mass[constraint->ends[1]];
        *weft_matrix_diagonal(&self->matrix, i) +=
            inverse_mass > 0 ? damping * inverse_mass / (constraint->rest * constraint->rest) : 1;
    }
}

/* Writes `trial` from x, at which the constraints were last measured. */
static weft_status propose(weft_projection *self, const double *x, double damping) {
    const weft_layout *layout = self->constraints.layout;
    self->stats->projection_iterations++;
    weft_parallel_for(layout->pool, weft_row_task_count(self->constraints.count), assemble_rows,
                      self);
    damp(self, damping);
    WEFT_TRY(self->factor->factor(self->factor));
    WEFT_TRY(self->factor->apply(self->factor, self->excess, self->multipliers));
    for (int32_t row = 0; row < layout->rows; row++) {
        vec3 impulse = {0};
        for (int32_t e = self->end_start[row]; e < self->end_start[row + 1]; e++)
            impulse = vec3_add_scaled(impulse, -self->multipliers[self->constraint_ends[e] / 2],
                                      gradient_at(self, e));
        self->pulls[row] = impulse;
        weft_row_set(layout, self->trial, row,
                     vec3_add(weft_row_get(layout, x, row), yield_to(self, row, impulse)));
    }
    return WEFT_OK;
}

/* Takes `trial` as x, as far as the colliders let it. */
static void adopt_trial(const weft_projection *self, const double *start_x, double *x) {
    const weft_layout *layout = self->constraints.layout;
    for (int32_t row = 0; row < layout->rows; row++) {
        self->borne[row] = vec3_add(self->borne[row], self->pulls[row]);
        if (layout->mass[row] == 0) continue;
        vec3 to = weft_row_get(layout, self->trial, row);
        const vec3 pushes = self->confines
                                ? weft_sweep_confine(self->sweep, row,
                                                     weft_row_get(layout, start_x, row), &to, NULL)
                                : (vec3){0};
        if (vec3_dot(pushes, pushes) > 0) self->blocked[row] = vec3_unit(pushes);
        self->borne[row] = vec3_add_scaled(self->borne[row], -1 / self->inverse_mass[row],
                                           vec3_subtract(to, weft_row_get(layout, x, row)));
        weft_row_set(layout, x, row, to);
    }
}

/* Takes in the constraints at x, and returns the sum of the squares of their excess. */
static double measure(weft_projection *self, const double *x) {
    double total = 0;
    self->shortfall = weft_constraints_measure(&self->constraints, x);
    for (int32_t i = 0; i < self->constraints.count; i++) {
        const double strain = self->constraints.strain[i],
                     beyond = fabs(strain) - SLACK * self->constraints.items[i].limit;
        self->excess[i] = beyond < 0 ? 0 : copysign(beyond, strain);
        total += self->excess[i] * self->excess[i];
    }
    return total;
}

/* Counts the tension of the last multipliers, and if `struggling`, takes it into W. */
static void stiffen(const weft_projection *self, bool struggling) {
    const weft_layout *layout = self->constraints.layout;
    for (int32_t i = 0; i < 2 * self->constraints.count; i++) {
        const weft_constraint *constraint = &self->constraints.items[i / 2];
        self->stiffening[constraint->ends[i % 2]] +=
            self->multipliers[i / 2] / (constraint->rest * constraint->rest);
    }
    for (int32_t row = 0; struggling && row < layout->rows; row++)
        if (layout->mass[row] > 0)
            self->inverse_mass[row] = 1 / (layout->mass[row] + fabs(self->stiffening[row]));
}

static weft_status iterate(weft_projection *self, const double *start_x, double *x,
                           weft_error *error) {
    double damping = LEAST_DAMPING, squares = measure(self, x), least = squares;
    for (int32_t count = 1;
         count <= MOST_ITERATIONS && (count == 1 || self->shortfall >= 1) && damping < MOST_DAMPING;
         count++) {
        const weft_status status = propose(self, x, damping);
        if (status == WEFT_NO_MEMORY) return WEFT_OUT_OF_MEMORY(error);
        least = fmin(least, squares);
        const double allowed = count < MOST_ITERATIONS / 2 ? SETBACK * least : squares;
        const bool better = status == WEFT_OK && measure(self, self->trial) < allowed;
        if (better) {
            adopt_trial(self, start_x, x);
            stiffen(self, count >= PLAIN_ITERATIONS);
        }
        damping = better ? fmax(damping / 4, LEAST_DAMPING) : 10 * damping;
        squares = measure(self, x);
        if (count == ITERATIONS_BEFORE_DOUBT)
            WEFT_TRY(weft_constraints_check_reach(&self->constraints, x, self->trial, error));
    }
    return self->shortfall < 1
               ? WEFT_OK
               : weft_constraints_check_reach(&self->constraints, x, self->trial, error);
}

weft_status weft_project(weft_projection *projection, const double *start_x, double h,
                         weft_phase end, const vec3 *held, bool *moved, weft_error *error) {
    const weft_layout *layout = projection->sweep->layout;
    projection->shortfall = weft_constraints_measure(&projection->constraints, end.x);
    if (projection->shortfall <= SLACK || isinf(projection->shortfall)) return WEFT_OK;

    const double start = weft_seconds();
    memcpy(projection->unprojected, end.x, sizeof(double) * 3 * layout->stride);
    memcpy(projection->inverse_mass, layout->inverse_mass, sizeof(double) * layout->rows);
    memset(projection->stiffening, 0, sizeof(double) * layout->rows);
    memset(projection->borne, 0, sizeof(vec3) * layout->rows);
    projection->confines = !held;
    for (int32_t row = 0; row < layout->rows; row++)
        projection->blocked[row] = held ? held[row] : (vec3){0};
    const weft_status status = iterate(projection, start_x, end.x, error);
    const weft_sum sums[] = {
        weft_sum_of(projection->unprojected, end.x, -1, projection->unprojected),
        weft_sum_of(end.v, end.v, 1 / h, projection->unprojected)};
    weft_form_sums(layout->pool, 3 * layout->stride, sums, 2);
    *moved = true;
    projection->stats->projection_seconds += weft_seconds() - start;
    return status;
}

void weft_undo_projection(const weft_projection *projection, double h, weft_phase end) {
    const weft_layout *layout = projection->constraints.layout;
    const double *move = projection->unprojected;
    const weft_sum sums[] = {weft_sum_of(end.x, end.x, -1, move),
                             weft_sum_of(end.v, end.v, -1 / h, move)};
    weft_form_sums(layout->pool, 3 * layout->stride, sums, 2);
}
