#include "gradient/work.h"

#include "model/attachment.h"
#include "world/dynamics.h"

#include <string.h>

weft_edits weft_reach_of_edits(weft_edits edits) {
    return (edits & WEFT_EDITS_OF_CLOTH ? WEFT_EDITS_OF_CLOTH : 0) | (edits & WEFT_EDIT_COLLIDERS);
}

/* Contacts are evaluated by runs instead. */
static bool needs_evaluating(const weft_force_type *type, weft_edits edits) {
    return type != &weft_contact_force && !type->add_slopes &&
           (!type->is_internal || edits & WEFT_EDITS_OF_CLOTH);
}

static void add_force_work(const weft_adjoint *self, const weft_taped_step *step,
                           const weft_taped_stage *stage, double *work) {
    const weft_layout *layout = self->layout;
    const weft_evaluation at = weft_stage_evaluation(self, step, stage);
    weft_sum residual = weft_sum_start(self->product, stage->gamma, self->product);
    weft_sum_add(&residual, -1, stage->change);
    weft_mechanics_accelerate(self->mechanics, &at, self->product, &residual, 1);
    for (int32_t row = 0; row < layout->rows; row++)
        work[row] += layout->mass[row] * vec3_dot(weft_row_get(layout, stage->multiplier, row),
                                                  weft_row_get(layout, self->product, row));
}

static void add_drive_work(const weft_layout *layout, const weft_taped_stage *stage, double *work) {
    weft_drive_cursor cursor;
    weft_start_cursor(&cursor, stage->time);
    for (ptrdiff_t i = 0; i < layout->fixed_count; i++) {
        const int32_t row = layout->fixed_rows[i];
        if (!weft_row_particle(layout, row)->drive) continue;
        const weft_moving_point place = weft_pin_target(&cursor, layout, row);
        work[row] += vec3_dot(vec3_from(stage->pin_adjoints.x + 3 * i),
                              vec3_subtract(place.x, weft_row_get(layout, stage->x, row))) +
                     vec3_dot(vec3_from(stage->pin_adjoints.v + 3 * i), place.v);
    }
}

/* False without memory. */
static bool add_step_work(weft_adjoint *self, const weft_taped_step *step, weft_edits edits,
                          double *work) {
    if (!weft_enter_advance(self, step->advance)) return false;
    for (const weft_taped_stage *stage = step->stages; stage < step->stages + step->stage_count;
         stage++) {
        add_force_work(self, step, stage, work);
        if (!(edits & WEFT_EDIT_COLLIDERS)) continue;
        add_drive_work(self->layout, stage, work);
        if (stage->contact_count == 0) continue;
        if (!weft_place_stage(&self->contact.runs, step, stage)) return false;
        weft_add_contact_work(&self->contact.runs, work);
    }
    return !weft_mechanics_ran_out_of_memory(self->mechanics);
}

weft_status weft_measure_work(weft_adjoint *self, weft_steps steps, weft_edits edits, double *work,
                              weft_error *error) {
    weft_world *world = self->world;
    if (world->stale & WEFT_EDIT_TOPOLOGY)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a small change to it rebuilds the world");
    if (!weft_mechanics_update_terms(self->mechanics, world->stale))
        return WEFT_OUT_OF_MEMORY(error);
    /* The contacts are the tape's, so the search for them is left as it is. */
    if (self->mechanics->contact.uses_pipeline && weft_reach_of_edits(world->stale))
        weft_collision_mesh_measure(&self->mechanics->contact.pipeline.paths.mesh);
    world->stale = 0;
    weft_select_terms(self, needs_evaluating, edits);
    memset(work, 0, weft_work_size(self->layout) * sizeof *work);
    if (edits & WEFT_EDITS_OF_CLOTH)
        weft_add_work_of_constants(&self->constants, work + self->layout->rows);
    for (int64_t i = steps.first; i < steps.end; i++) {
        WEFT_TRY(weft_check_interruptions(world, error));
        if (!add_step_work(self, weft_window_step(self->tape, i), edits, work))
            return WEFT_OUT_OF_MEMORY(error);
    }
    return WEFT_OK;
}

void weft_leave_advance(weft_adjoint *self) {
    self->world->state.time = self->tape->origin->state.time;
    self->world->state.in_preroll = self->tape->origin->state.in_preroll;
    self->advance = -1;
}
