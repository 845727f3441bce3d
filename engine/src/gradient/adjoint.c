/* A stage solves M (v - base_v) = gamma f(x, v) with x = base_x + gamma v. Given the adjoints x'
 * and v' of its solution, its multiplier l solves
 *
 *     A^T l = v' + gamma x',     A = M - gamma df/dv - gamma^2 df/dx,
 *
 * and then base_v' = M l and base_x' = x' + gamma df/dx^T l. */
#include "gradient/adjoint.h"

#include "gradient/multiplier.h"
#include "world/poses.h"

#include <string.h>

weft_status weft_adjoint_create(weft_adjoint *self, weft_tape *tape, weft_edits edits,
                                weft_error *error) {
    *self = (weft_adjoint){.tape = tape, .advance = -1};
    WEFT_TRY(weft_world_clone(tape->origin, &self->world, error));
    weft_settings settings = self->world->settings;
    settings.solver = WEFT_SOLVER_AUTO;
    WEFT_TRY(weft_world_set_settings(self->world, &settings, error));
    self->world->state.contacts.sorting_count = 0;
    WEFT_TRY(weft_refresh_cache(self->world, error));
    self->mechanics = &self->world->cache->mechanics;
    self->layout = &self->mechanics->layout;
    weft_arena *arena = &self->arena;
    const int32_t size = 3 * self->layout->stride;
    double **vectors[] = {&self->now.x,     &self->now.v,   &self->earlier.x,
                          &self->earlier.v, &self->start.x, &self->start.v,
                          &self->right,     &self->product, &self->damped};
    for (size_t i = 0; i < WEFT_COUNT_OF(vectors); i++) *vectors[i] = WEFT_NEW(arena, double, size);
    self->gmres = (weft_gmres){size, self->layout->pool, .arena = arena};
    weft_contact_stage *contact = &self->mechanics->contact;
    if (weft_matrix_create(&self->exact, arena, &self->mechanics->pattern, 3, self->layout->stride,
                           false) &&
        (!(edits & WEFT_EDITS_OF_CLOTH) ||
         weft_constants_create(&self->constants, arena, self->mechanics)) &&
        (!contact->uses_pipeline ||
         weft_contact_adjoint_create(&self->contact, arena, &contact->pipeline)))
        return WEFT_OK;
    return WEFT_OUT_OF_MEMORY(error);
}

void weft_adjoint_release(weft_adjoint *self) {
    weft_arena_release(&self->arena);
    weft_world_destroy(self->world);
}

bool weft_enter_advance(weft_adjoint *self, int64_t advance) {
    if (advance == self->advance) return true;
    const weft_controls *controls = &self->tape->advances[advance];
    weft_state *state = &self->world->state;
    if (!weft_repeat_moves(controls, self->world)) return false;
    for (int32_t i = 0; i < controls->pin_count; i++) {
        const weft_pin_control *pin = &controls->pins[i];
        const weft_drive *drives = self->world->model.drives;
        const int32_t drive = self->world->model.particles[pin->index].drive;
        /* A nudge of a motion has its pins take hold anew, and their targets must stay so. */
        const bool keeps_hold =
            drive && drives[drive - 1].motion.kind != WEFT_MOTION_NONE &&
            vec3_distance(pin->target, self->tape->origin->state.particles[pin->index].target) == 0;
        if (!keeps_hold) state->particles[pin->index].target = pin->target;
    }
    state->in_preroll = controls->is_preroll;
    state->time = controls->start;
    if (!controls->is_preroll) weft_schedule_collider_moves(self->world, controls->until);
    self->advance = advance;
    return true;
}

void weft_select_terms(const weft_adjoint *self, weft_term_test *test, weft_edits edits) {
    weft_mechanics *mechanics = self->mechanics;
    weft_mechanics_choose_terms(mechanics, true);
    int32_t kept = 0;
    for (int32_t i = 0; i < mechanics->acting_count; i++)
        if (!test || test(mechanics->acting[i]->type, edits))
            mechanics->acting[kept++] = mechanics->acting[i];
    mechanics->acting_count = kept;
}

weft_evaluation weft_stage_evaluation(const weft_adjoint *self, const weft_taped_step *step,
                                      const weft_taped_stage *stage) {
    const weft_step taken = {
        .world = self->world, .h = step->h, .implicit = true, .start.x = step->start_x};
    return weft_step_evaluation(&taken, (weft_point){stage->time, stage->x, stage->v});
}

static bool is_no_contact(const weft_force_type *type, weft_edits edits) {
    (void)edits;
    return type != &weft_contact_force;
}

static bool reads_start(const weft_force_type *type, weft_edits edits) {
    (void)edits;
    return type->reads_start;
}

static void assemble_exactly(weft_adjoint *self, const weft_evaluation *at, double mass_weight,
                             weft_assembly weights) {
    weights.matrix = &self->exact;
    weights.has_fixed_columns = true;
    weft_mechanics_assemble(self->mechanics, at, mass_weight, &weights);
}

static void multiply_transposed(weft_adjoint *self, const double *x, double *y) {
    weft_matrix_transpose(&self->exact, self->layout->pool);
    weft_matrix_multiply(&self->exact, self->layout->pool, x, y);
}

/* `product` is A^T l, and `damped` is -df/dv^T l. A free row takes df/dx^T l from the equation for
 * l, since to multiply would magnify the solve's error by the stiffness. A pin that the host moves
 * goes on at its velocity, and a driven one passes its adjoints to its drive. */
static void reverse_to_base(const weft_adjoint *self, const weft_taped_stage *stage) {
    const weft_layout *layout = self->layout;
    const double gamma = stage->gamma;
    for (int32_t row = 0, fixed = 0; row < layout->rows; row++) {
        const vec3 damped = vec3_scale(gamma, weft_row_get(layout, self->damped, row));
        vec3 x = weft_row_get(layout, self->now.x, row);
        vec3 v = vec3_subtract(weft_row_get(layout, self->now.v, row), damped);
        if (layout->mass[row] > 0) {
            const vec3 momentum =
                vec3_scale(layout->mass[row], weft_row_get(layout, stage->multiplier, row));
            weft_row_set(layout, self->now.x, row,
                         vec3_scale(1 / gamma, vec3_subtract(momentum, v)));
            weft_row_set(layout, self->now.v, row, momentum);
            continue;
        }
        x = vec3_add_scaled(x, 1 / gamma,
                            vec3_subtract(damped, weft_row_get(layout, self->product, row)));
        if (weft_row_particle(layout, row)->drive) {
            vec3_store(stage->pin_adjoints.x + 3 * (ptrdiff_t)fixed, 1, x);
            vec3_store(stage->pin_adjoints.v + 3 * (ptrdiff_t)fixed, 1, v);
            x = v = (vec3){0};
        }
        fixed++;
        weft_row_set(layout, self->now.x, row, x);
        weft_row_set(layout, self->now.v, row, vec3_add_scaled(v, gamma, x));
    }
}

/* Takes `now` from the stage's solution to its base, and adds to `start` what else it used of the
 * step's start. */
static weft_status reverse_stage(weft_adjoint *self, weft_taped_step *step,
                                 const weft_taped_stage *stage, weft_error *error) {
    const weft_evaluation at = weft_stage_evaluation(self, step, stage);
    const bool has_contact = self->mechanics->contact.uses_pipeline;
    weft_thread_pool *pool = self->layout->pool;
    const int32_t size = self->gmres.size;
    const double gamma = stage->gamma;
    if (has_contact && !(weft_place_stage(&self->contact.runs, step, stage) &&
                         weft_restore_contacts(&self->contact.runs)))
        return WEFT_OUT_OF_MEMORY(error);
    if (has_contact) weft_reverse_impacts(&self->contact, self->now.v, self->product);

    weft_select_terms(self, is_no_contact, 0);
    assemble_exactly(self, &at, 1, (weft_assembly){.a = gamma, .b = gamma * gamma});
    bool is_saddle = false;
    WEFT_TRY(weft_factor_stage(self, &at, gamma, &is_saddle, error));
    if (has_contact) weft_differentiate_ends(&self->contact, &self->exact, self->now.x);
    weft_matrix_transpose(&self->exact, self->layout->pool);
    weft_add_scaled(pool, size, self->right, self->now.v, gamma, self->now.x);
    weft_clear_fixed_rows(self->layout, self->right);
    WEFT_TRY(weft_find_multiplier(self, stage, is_saddle, &step->roughness, error));
    weft_matrix_multiply(&self->exact, pool, stage->multiplier, self->product);

    weft_select_terms(self, NULL, 0);
    weft_add_slopes(&self->constants, &at, stage->multiplier, gamma);
    assemble_exactly(self, &at, 0, (weft_assembly){.a = 1});
    multiply_transposed(self, stage->multiplier, self->damped);
    reverse_to_base(self, stage);

    if (has_contact) weft_differentiate_starts(&self->contact, &self->constants, self->start.x);
    weft_select_terms(self, reads_start, 0);
    if (self->mechanics->acting_count > 0 && at.lag > 0) {
        assemble_exactly(self, &at, 0, (weft_assembly){.c = 1});
        multiply_transposed(self, stage->multiplier, self->product);
        weft_add_scaled(pool, size, self->start.x, self->start.x, -gamma, self->product);
    }
    const bool failed = self->arena.failed || weft_mechanics_ran_out_of_memory(self->mechanics) ||
                        self->world->cache->method_arena.failed;
    return failed ? WEFT_OUT_OF_MEMORY(error) : WEFT_OK;
}

static void swap_phases(weft_phase *a, weft_phase *b) {
    const weft_phase kept = *a;
    *a = *b;
    *b = kept;
}

weft_status weft_reverse_step(weft_adjoint *self, weft_taped_step *step, weft_error *error) {
    const int32_t size = self->gmres.size;
    if (step->roughness & WEFT_ROUGH_ASLEEP) memset(self->now.v, 0, size * sizeof(double));
    if (step->stage_count == 0) return WEFT_OK;
    if (!weft_enter_advance(self, step->advance) ||
        (self->mechanics->contact.uses_pipeline && !weft_reverse_cache(&self->contact, step)))
        return WEFT_OUT_OF_MEMORY(error);
    swap_phases(&self->start, &self->earlier);
    for (int32_t s = step->stage_count - 1; s >= 0; s--) {
        const double share = step->stages[s].earlier_share;
        WEFT_TRY(reverse_stage(self, step, &step->stages[s], error));
        const weft_sum sums[] = {weft_sum_of(self->start.x, self->start.x, 1 - share, self->now.x),
                                 weft_sum_of(self->start.v, self->start.v, 1 - share, self->now.v),
                                 weft_sum_start(self->now.x, share, self->now.x),
                                 weft_sum_start(self->now.v, share, self->now.v)};
        weft_form_sums(self->layout->pool, size, sums, 4);
    }
    swap_phases(&self->earlier, &self->now);
    swap_phases(&self->now, &self->start);
    return WEFT_OK;
}
