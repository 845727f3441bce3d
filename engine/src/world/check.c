/* Compares the Jacobians with central differences, through the code that a step runs. */
#include "weft/check.h"

#include "core/random.h"
#include "linear/preconditioner.h"
#include "world/constraints.h"
#include "world/mechanics.h"
#include "world/world.h"

#include <string.h>

enum {
    SAMPLES = 12,
    EXPLICIT_SAMPLES = 6,
    STEP_SIZES = 9,
    SAMPLES_PER_FACTOR = 3,
    PROVOKED_PARTICLES = 3
};

static const double IMPLICIT_STEP = 1e-3; /* s */

/* Samples take turns at these sizes, about the centre. */
static const double STRETCHES[] = {1.2, 0.8, 1};

typedef struct checker {
    weft_thread_pool *pool;
    weft_mechanics mechanics;
    weft_matrix exact, approximate;
    weft_preconditioner *factor; /* of `approximate` */
    weft_constraints constraints;
    double *differences; /* [constraint] */
    int32_t size;
    double length; /* m: a typical distance between neighbours */
    uint64_t random;
    weft_evaluation sample; /* of the x and v below */
    double *start_x, *x, *v, *direction, *moved;
    double *at_sample, *ahead, *behind, *predicted; /* forces */
} checker;

typedef struct comparison {
    double error;
    bool on_kink;
} comparison;

static double typical_length(const weft_model *model, const vec3 *positions) {
    double total = 0;
    int64_t count = model->spring_count;
    for (int32_t s = 0; s < model->spring_count; s++)
        total += vec3_distance(positions[model->springs[s].ends[0]],
                               positions[model->springs[s].ends[1]]);
    for (const weft_cloth_record *cloth = model->cloths; cloth < model->cloths + model->cloth_count;
         cloth++)
        for (int32_t e = 0; cloth->material.fabric_count > 0 && e < cloth->edges.count;
             e++, count++)
            total += weft_rest_length(cloth, e);
    const double unit = model->springies.enabled ? 10 : 1;
    return total > 0 ? total / (double)count : unit;
}

static bool create(checker *c, const weft_world *world) {
    weft_mechanics *mechanics = &c->mechanics;
    weft_arena *arena = &mechanics->arena;
    c->pool = weft_thread_pool_create(weft_useful_threads(&world->model, &world->settings),
                                      world->settings.vector_path);
    if (!c->pool || !weft_mechanics_create(mechanics, &world->model, &world->state, c->pool) ||
        !weft_mechanics_need_pattern(mechanics))
        return false;
    const int32_t stride = mechanics->layout.stride;
    c->size = 3 * stride;
    c->length = typical_length(&world->model, world->state.positions);
    c->sample.time = world->state.time;
    double **vectors[] = {&c->start_x,   &c->x,     &c->v,      &c->direction, &c->moved,
                          &c->at_sample, &c->ahead, &c->behind, &c->predicted};
    for (size_t i = 0; i < WEFT_COUNT_OF(vectors); i++)
        *vectors[i] = WEFT_NEW(arena, double, c->size);
    if (!weft_constraints_create(&c->constraints, &mechanics->layout, arena)) return false;
    c->differences = WEFT_NEW(arena, double, c->constraints.count);
    if (!weft_matrix_create(&c->exact, arena, &mechanics->pattern, 3, stride, false) ||
        !weft_matrix_create(&c->approximate, arena, &mechanics->pattern, 3, stride, true))
        return false;
    c->factor = weft_fast_factor_create(&c->approximate, mechanics->places,
                                        &(weft_solver_choices)WEFT_EXACT_CHOICES, mechanics->pool);
    return c->factor != NULL;
}

/* Adds up to `size` to each component of each free particle. */
static void shake(checker *c, double *vector, double size) {
    const weft_layout *layout = &c->mechanics.layout;
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 noise = weft_random_vector(&c->random, layout->model->dimensions);
        if (layout->mass[row] > 0) weft_row_add(layout, vector, row, vec3_scale(size, noise));
    }
}

static void choose_direction(checker *c) {
    memset(c->direction, 0, c->size * sizeof *c->direction);
    shake(c, c->direction, 1);
}

static void provoke(checker *c, const weft_term *term) {
    const weft_layout *layout = &c->mechanics.layout;
    if (!term->type->provoke || layout->fixed_count == layout->rows) return;
    for (int32_t i = 0; i < PROVOKED_PARTICLES; i++) {
        int32_t row = weft_random_below(&c->random, layout->rows);
        while (layout->mass[row] == 0) row = (row + 1) % layout->rows;
        term->type->provoke(term, &c->sample, row, c->length, &c->random, c->x);
    }
}

/* Makes the sample the end of a step of backward Euler, with the contacts that such a step finds.
 * The step is short, so that what touches at its end mostly did at its start. */
static void end_implicit_step(checker *c) {
    weft_add_scaled(c->pool, c->size, c->start_x, c->x, -IMPLICIT_STEP, c->v);
    c->sample = (weft_evaluation){
        c->sample.time, c->x, c->v, .implicit = true, c->start_x, IMPLICIT_STEP, IMPLICIT_STEP / 2};
}

static void choose_state(checker *c, int32_t sample) {
    const weft_layout *layout = &c->mechanics.layout;
    weft_layout_load(layout, c->x, c->v);
    c->sample = (weft_evaluation){c->sample.time, c->x, c->v, .implicit = false};
    vec3 center = {0};
    for (int32_t row = 0; row < layout->rows; row++)
        center = vec3_add_scaled(center, 1.0 / layout->rows, weft_row_get(layout, c->x, row));
    const double stretch = STRETCHES[sample % WEFT_COUNT_OF(STRETCHES)];
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 offset = vec3_subtract(weft_row_get(layout, c->x, row), center);
        weft_row_set(layout, c->x, row, vec3_add_scaled(center, stretch, offset));
        /* Fast particles would leave every damped contact. */
        if (sample % 2) weft_row_set(layout, c->v, row, (vec3){0});
    }
    shake(c, c->x, 0.1 * c->length);
    shake(c, c->v, sample % 4 == 1 ? 0.01 * c->length : c->length);
    for (int32_t i = 0; i < c->mechanics.acting_count; i++) provoke(c, c->mechanics.acting[i]);
    if (sample >= EXPLICIT_SAMPLES) end_implicit_step(c);
    weft_contact_stage *contact = &c->mechanics.contact;
    if (!contact->uses_pipeline) return;
    weft_pipeline_begin(&contact->pipeline, c->sample.time, c->x, IMPLICIT_STEP);
    weft_pipeline_detect(&contact->pipeline, c->sample.time + IMPLICIT_STEP, c->x);
}

static double norm(const checker *c, const double *a) {
    return sqrt(weft_dot(c->mechanics.pool, c->size, a, a));
}

/* The force on the free particles, with x or v moved along the direction. */
static void find_force(const checker *c, bool of_x, double step, double *f) {
    const weft_mechanics *mechanics = &c->mechanics;
    weft_add_scaled(mechanics->pool, c->size, c->moved, of_x ? c->x : c->v, step, c->direction);
    weft_evaluation at = c->sample;
    if (of_x)
        at.x = c->moved;
    else
        at.v = c->moved;
    weft_mechanics_accelerate(mechanics, &at, f, NULL, 0);
    weft_multiply(mechanics->pool, c->size, f, f, mechanics->layout.mass);
}

/* Across a kink, the second difference stays as large as the error however small the step. With a
 * wrong Jacobian of a smooth force, it vanishes and the error stays. */
static comparison compare(checker *c, bool of_x) {
    weft_thread_pool *pool = c->mechanics.pool;
    choose_direction(c);
    weft_mechanics_assemble(&c->mechanics, &c->sample, 0,
                            &(weft_assembly){&c->exact, of_x ? 0 : -1, .b = of_x ? -1 : 0});
    weft_matrix_multiply(&c->exact, pool, c->direction, c->predicted);
    const double predicted_norm = norm(c, c->predicted);

    double error = INFINITY, bend = INFINITY;
    for (int32_t i = 0; i < STEP_SIZES; i++) {
        const double step = c->length * pow(10, -i);
        find_force(c, of_x, step, c->ahead);
        find_force(c, of_x, -step, c->behind);
        const weft_sum sums[] = {
            {c->moved, 3, {1, 1, -2}, {c->ahead, c->behind, c->at_sample}},
            weft_sum_of(c->ahead, c->ahead, -1, c->behind),
            weft_sum_of(c->behind, c->ahead, -2 * step, c->predicted),
        };
        weft_form_sums(pool, c->size, sums, 3);
        const double size = fmax(2 * step * predicted_norm, norm(c, c->ahead));
        /* A small step may be lost in rounding, so only the largest can show that both are zero. */
        if (size == 0 && i == 0) return (comparison){0, false};
        error = fmin(error, norm(c, c->behind) / size);
        if (norm(c, c->ahead) > 0) bend = fmin(bend, norm(c, c->moved) / size);
    }
    return (comparison){error, error > WEFT_CHECK_TOLERANCE && isfinite(bend) && bend > error / 2};
}

/* Whether a Cholesky factor exists once the diagonal is raised by a rounding error. That cannot see
 * what lies outside the pattern, so the last direction must not have negative curvature either. */
static bool is_semidefinite(checker *c, bool of_x) {
    const weft_layout *layout = &c->mechanics.layout;
    weft_mechanics_assemble(&c->mechanics, &c->sample, 0,
                            &(weft_assembly){&c->approximate, !of_x, .b = of_x});
    double largest = 0;
    for (int32_t row = 0; row < layout->rows; row++) {
        if (layout->mass[row] == 0) continue;
        const double *diagonal = weft_matrix_diagonal(&c->approximate, row);
        for (int32_t i = 0; i < 9; i++) largest = fmax(largest, fabs(diagonal[i]));
    }
    weft_matrix_multiply(&c->approximate, c->mechanics.pool, c->direction, c->predicted);
    if (weft_dot(c->mechanics.pool, c->size, c->direction, c->predicted) < -1e-10 * largest)
        return false;
    if (largest == 0) return true;
    const weft_assembly shift = {.matrix = &c->approximate};
    for (int32_t row = 0; row < layout->rows; row++)
        weft_add_diagonal(&shift, row, mat3_scalar(1e-10 * largest));
    return c->factor->factor(c->factor) == WEFT_OK;
}

/* Checks the sum of the acting terms. */
static weft_check_result check_acting(checker *c, const char *name) {
    weft_check_result result = {.name = name, .semidefinite = true};
    for (int32_t sample = 0; sample < SAMPLES; sample++) {
        choose_state(c, sample);
        find_force(c, true, 0, c->at_sample);
        if (norm(c, c->at_sample) == 0) continue;
        const comparison by_x = compare(c, true), by_v = compare(c, false);
        if (by_x.on_kink || by_v.on_kink) continue;
        result.error_x = fmax(result.error_x, by_x.error);
        result.error_v = fmax(result.error_v, by_v.error);
        result.active_samples++;
        if (sample % SAMPLES_PER_FACTOR == 0 || result.active_samples == 1)
            result.semidefinite &= is_semidefinite(c, true) && is_semidefinite(c, false);
    }
    result.passed = result.active_samples > 0 && result.semidefinite &&
                    fmax(result.error_x, result.error_v) <= WEFT_CHECK_TOLERANCE;
    return result;
}

/* Leaves the central differences of the constraints' strain along the direction in `differences`.
 */
static void difference_constraints(checker *c, double step) {
    for (int32_t side = 0; side < 2; side++) {
        weft_add_scaled(c->mechanics.pool, c->size, c->moved, c->x, side ? step : -step,
                        c->direction);
        weft_constraints_measure(&c->constraints, c->moved);
        for (int32_t i = 0; i < c->constraints.count; i++)
            c->differences[i] = side ? (c->constraints.strain[i] - c->differences[i]) / (2 * step)
                                     : c->constraints.strain[i];
    }
}

/* The constraints are smooth, so one step size serves. Their matrix J W J^T is semidefinite by its
 * form. */
static weft_check_result check_constraints(checker *c) {
    weft_check_result result = {.name = "inextensible", .semidefinite = true};
    for (; result.active_samples < SAMPLES; result.active_samples++) {
        choose_state(c, result.active_samples);
        choose_direction(c);
        difference_constraints(c, 1e-5 * c->length);
        weft_constraints_measure(&c->constraints, c->x);
        double error = 0, predicted = 0, found = 0;
        for (int32_t i = 0; i < c->constraints.count; i++) {
            const double derivative = weft_constraint_derivative(&c->constraints, i, c->direction);
            error = hypot(error, derivative - c->differences[i]);
            predicted = hypot(predicted, derivative);
            found = hypot(found, c->differences[i]);
        }
        if (error > 0) result.error_x = fmax(result.error_x, error / fmax(predicted, found));
    }
    result.passed = result.error_x <= WEFT_CHECK_TOLERANCE;
    return result;
}

/* Each force by itself, then the constraints, then all forces together. */
static void check_all(checker *c, weft_check_callback *report, void *user) {
    weft_mechanics *mechanics = &c->mechanics;
    weft_mechanics_choose_terms(mechanics, true);
    weft_mechanics_add_explicit_terms(mechanics);
    const weft_term **present = mechanics->acting;
    const int32_t count = mechanics->acting_count;
    weft_check_result result;
    for (int32_t i = 0; i < count; i += mechanics->acting_count) {
        /* With solids alone, the explicit and the implicit contact are one force to the user. */
        const bool both = present[i]->type == &weft_solid_contact_force &&
                          mechanics->contact.uses_pipeline &&
                          !mechanics->contact.pipeline.broad_phase.has_bvh;
        mechanics->acting = present + i;
        mechanics->acting_count = both ? 2 : 1;
        result = check_acting(c, present[i]->name);
        report(user, &result);
    }
    mechanics->acting = present;
    mechanics->acting_count = count;
    if (c->constraints.count > 0) {
        result = check_constraints(c);
        report(user, &result);
    }
    result = check_acting(c, "assembled");
    result.passed |= count == 0; /* there is nothing to be wrong */
    report(user, &result);
}

weft_status weft_world_check(const weft_world *world, uint64_t seed, weft_check_callback *report,
                             void *user, weft_error *error) {
    checker c = {.random = seed};
    weft_mechanics *mechanics = &c.mechanics;
    const bool ready = create(&c, world);
    if (ready) {
        check_all(&c, report, user);
        c.factor->destroy(c.factor);
    }
    const bool done = ready && !weft_mechanics_ran_out_of_memory(mechanics);
    weft_mechanics_release(mechanics);
    weft_thread_pool_destroy(c.pool);
    return done ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}
