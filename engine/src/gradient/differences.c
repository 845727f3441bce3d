#include "gradient/differences.h"

#include "gradient/coloring.h"

static const double POSE_NUDGE = 1e-8; /* m or rad */

weft_status weft_set_requested(weft_adjoint *adjoint, const weft_request *request,
                               int32_t component, double number, weft_error *error) {
    weft_any_struct own;
    weft_leave_advance(adjoint);
    WEFT_TRY(weft_fetch(adjoint->world, &request->at, &own, error));
    weft_set_component(request->row, &own, component, number);
    return request->at.part.set(adjoint->world, &request->at, &own, error);
}

weft_status weft_need_unnudged_work(weft_differences *self, weft_edits edits, weft_error *error) {
    if (self->known_reach == weft_reach_of_edits(edits)) return WEFT_OK;
    self->known_reach = weft_reach_of_edits(edits);
    return weft_measure_work(self->adjoint, self->steps, edits, self->unnudged, error);
}

static double sum_difference(const weft_differences *self, const double *high, const double *low) {
    double sum = 0;
    for (int32_t i = 0; i < weft_work_size(self->adjoint->layout); i++) sum += high[i] - low[i];
    return sum;
}

/* A key acts only between its neighbours, so a path costs the same however many it has. But the
 * first keys also decide where pins take hold. */
static weft_steps steps_of(const weft_differences *self, const weft_request *request) {
    const weft_tape *tape = self->adjoint->tape;
    weft_steps steps = self->steps;
    if (request->at.part.table != &weft_motion_key_table) return steps;
    double span[2] = {-INFINITY, INFINITY};
    for (int32_t side = 0; side < 2; side++) {
        weft_address at = request->at;
        weft_any_struct key;
        at.items[weft_count_items(&at.part) - 1] += side ? 1 : -1;
        if (weft_fetch(tape->origin, &at, &key, NULL) == WEFT_OK)
            span[side] = ((const weft_motion_key *)&key)->time;
    }
    if (span[0] <= weft_world_time(tape->origin)) return steps;
    while (steps.first < steps.end &&
           weft_window_step(tape, steps.first)->time + weft_window_step(tape, steps.first)->h <
               span[0])
        steps.first++;
    while (steps.first < steps.end && weft_window_step(tape, steps.end - 1)->time > span[1])
        steps.end--;
    return steps;
}

static weft_status difference_component(weft_differences *self, const weft_request *request,
                                        const void *owner, int32_t index, weft_error *error) {
    weft_adjoint *adjoint = self->adjoint;
    const int32_t component = request->component + index;
    const weft_edits edits = request->row->edits;
    const weft_steps steps = steps_of(self, request);
    const bool is_whole = steps.first == self->steps.first && steps.end == self->steps.end;
    const double number = weft_component(request->row, owner, component);
    const double *work[2] = {self->work[0], self->work[1]};
    double bracket[2];
    weft_bracket_value(adjoint->tape->origin, request, owner, component, bracket);
    if (bracket[0] == bracket[1] || steps.first == steps.end) return WEFT_OK;
    const int32_t unnudged = bracket[0] == number ? 0 : 1;
    if (is_whole && bracket[unnudged] == number) {
        WEFT_TRY(weft_need_unnudged_work(self, edits, error));
        work[unnudged] = self->unnudged;
    }
    for (int32_t side = 0; side < 2; side++) {
        if (work[side] == self->unnudged) continue;
        WEFT_TRY(weft_set_requested(adjoint, request, component, bracket[side], error));
        WEFT_TRY(weft_measure_work(adjoint, steps, edits, self->work[side], error));
    }
    request->numbers[index] += sum_difference(self, work[1], work[0]) / (bracket[1] - bracket[0]);
    if (edits & WEFT_EDIT_PARTICLES)
        self->known_reach = WEFT_EDIT_ALL; /* masses come back rounded */
    return weft_set_requested(adjoint, request, component, number, error);
}

static weft_status difference_value(weft_differences *self, const weft_request *request,
                                    weft_error *error) {
    weft_any_struct owner;
    WEFT_TRY(weft_fetch(self->adjoint->tape->origin, &request->at, &owner, error));
    for (int32_t i = 0; i < request->count; i++)
        WEFT_TRY(difference_component(self, request, &owner, i, error));
    return WEFT_OK;
}

/* A collider that rests in an advance travels from its pose to the same. */
static void nudge_pose(weft_collider_move *move, const weft_controls *controls, bool of_end,
                       int32_t component, double nudge) {
    if (!move->is_posed) move->to = (weft_placement){.rotation = mat3_scalar(1)};
    if (!move->is_posed || move->of_pose.departure < controls->start) move->from = move->to;
    move->is_posed = true;
    move->of_pose = (weft_travel){true, controls->start, controls->until};
    weft_placement *placement = of_end ? &move->to : &move->from;
    double axis[3] = {0};
    axis[component % 3] = 1;
    if (component < 3)
        placement->shift = vec3_add_scaled(placement->shift, nudge, vec3_from(axis));
    else
        placement->rotation =
            mat3_multiply(weft_rotation_about(vec3_from(axis), nudge), placement->rotation);
}

/* By the pose at one end of the advance that these steps are of. */
static weft_status difference_pose(const weft_differences *self, int32_t collider, weft_steps steps,
                                   bool of_end, double gradient[6], weft_error *error) {
    weft_adjoint *adjoint = self->adjoint;
    const int64_t advance = weft_window_step(adjoint->tape, steps.first)->advance;
    for (int32_t c = 0; c < 6; c++) {
        if (adjoint->world->model.dimensions == 2 && c >= 2 && c < 5) continue;
        for (int32_t side = 0; side < 2; side++) {
            if (!weft_enter_advance(adjoint, advance)) return WEFT_OUT_OF_MEMORY(error);
            nudge_pose(&adjoint->world->state.moves[collider], &adjoint->tape->advances[advance],
                       of_end, c, side ? POSE_NUDGE : -POSE_NUDGE);
            WEFT_TRY(
                weft_measure_work(adjoint, steps, WEFT_EDIT_COLLIDERS, self->work[side], error));
            weft_leave_advance(adjoint);
        }
        gradient[c] += sum_difference(self, self->work[1], self->work[0]) / (2 * POSE_NUDGE);
    }
    return WEFT_OK;
}

static weft_status difference_poses(const weft_differences *self, const weft_request *request,
                                    weft_error *error) {
    const weft_tape *tape = self->adjoint->tape;
    for (weft_steps own = {.end = self->steps.first}; own.end < self->steps.end;) {
        own.first = own.end;
        const int64_t advance = weft_window_step(tape, own.first)->advance;
        while (own.end < self->steps.end && weft_window_step(tape, own.end)->advance == advance)
            own.end++;
        const int64_t number = weft_advance_number(tape, advance);
        const int32_t collider = request->at.items[0];
        if (number >= 0)
            WEFT_TRY(
                difference_pose(self, collider, own, true, request->numbers + 6 * number, error));
        if (number > 0)
            WEFT_TRY(difference_pose(self, collider, own, false,
                                     request->numbers + 6 * (number - 1), error));
    }
    return WEFT_OK;
}

static weft_status difference_all(weft_differences *self, const weft_requests *requests,
                                  weft_error *error) {
    for (const weft_request *request = requests->items; request < requests->items + requests->count;
         request++) {
        weft_status status = WEFT_OK;
        if (request->kind == WEFT_BY_POSES) status = difference_poses(self, request, error);
        if (request->kind == WEFT_BY_VALUE && !weft_is_local(request))
            status = difference_value(self, request, error);
        if (status == WEFT_BAD_INPUT)
            weft_error_prefix(error, "there is no gradient by '%.200s': ", request->path);
        WEFT_TRY(status);
    }
    return weft_difference_by_colors(self, requests, error);
}

weft_status weft_add_differences(weft_adjoint *adjoint, weft_steps steps,
                                 const weft_requests *requests, weft_error *error) {
    weft_differences self = {adjoint, steps, .known_reach = WEFT_EDIT_ALL};
    double **vectors[] = {&self.work[0], &self.work[1], &self.unnudged};
    for (size_t i = 0; i < WEFT_COUNT_OF(vectors); i++)
        *vectors[i] = WEFT_NEW(&self.arena, double, weft_work_size(adjoint->layout));
    weft_note_constants(&adjoint->constants);
    weft_status status =
        self.arena.failed ? WEFT_OUT_OF_MEMORY(error) : difference_all(&self, requests, error);
    /* Over no steps, that only takes in the last of the numbers that were put back. */
    if (status == WEFT_OK)
        status = weft_measure_work(adjoint, (weft_steps){0}, 0, self.unnudged, error);
    weft_clear_slopes(&adjoint->constants);
    weft_arena_release(&self.arena);
    return status;
}
