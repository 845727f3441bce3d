/* The backward pass. reverse_run, near the end, is the whole of it. */
#include "core/validate.h"
#include "gradient/differences.h"
#include "gradient/roughness.h"
#include "model/attachment.h"
#include "world/dynamics.h"

#include <inttypes.h>
#include <string.h>

typedef struct backward_pass {
    weft_backward job;
    weft_requests requests;
    weft_adjoint adjoint;
    int64_t frame;     /* the last that has not been given its loss */
    double *arrays[4]; /* [particle][3], as weft_loss_frame has them */
    vec3 *resting;     /* [row]: by a pin's places in the advances before it is first moved */
    vec3 *kept;        /* [row]: by the velocity that a pin keeps, and does not move by */
} backward_pass;

/* A welded particle moves with its leader. Until the first step, a driven pin too keeps the
 * velocity that it was given. */
static weft_status add_loss(backward_pass *self, weft_error *error) {
    const weft_adjoint *adjoint = &self->adjoint;
    const weft_layout *layout = adjoint->layout;
    const int32_t count = layout->model->particle_count;
    const weft_loss_frame frame = {self->frame,     adjoint->tape->frames[self->frame].time,
                                   self->arrays[0], self->arrays[1],
                                   self->arrays[2], self->arrays[3]};
    const bool is_start = adjoint->tape->frames[self->frame].steps == 0;
    weft_read_taped_frame(adjoint->tape, self->frame--, self->arrays[0], self->arrays[1]);
    memset(frame.by_positions, 0, count * sizeof(vec3));
    memset(frame.by_velocities, 0, count * sizeof(vec3));
    self->job.loss(self->job.user, &frame);
    WEFT_TRY(weft_check_interruptions(adjoint->world, error));
    for (ptrdiff_t i = 0; i < count; i++) {
        const int32_t row = layout->row_of[i];
        vec3 by_x = vec3_from(frame.by_positions + 3 * i),
             by_v = vec3_from(frame.by_velocities + 3 * i);
        if (!isfinite(vec3_length(by_x) + vec3_length(by_v)))
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "the loss's derivative by particle %d in frame %" PRId64
                             " is not finite",
                             (int32_t)i, frame.frame);
        if (layout->model->dimensions == 2) by_x.z = by_v.z = 0;
        weft_row_add(layout, adjoint->now.x, row, by_x);
        if (layout->mass[row] > 0 || (weft_row_particle(layout, row)->drive && !is_start))
            weft_row_add(layout, adjoint->now.v, row, by_v);
        else
            self->kept[row] = vec3_add(self->kept[row], by_v);
    }
    return WEFT_OK;
}

static void add_to_particle(double *numbers, int64_t index, vec3 more) {
    vec3_store(numbers + 3 * index, 1, vec3_add(vec3_from(numbers + 3 * index), more));
}

/* An external force acts on its row as it is. */
static void add_force_gradients(const backward_pass *self, const weft_taped_step *step) {
    const weft_layout *layout = self->adjoint.layout;
    const int32_t count = layout->model->particle_count;
    const int64_t number = weft_advance_number(self->adjoint.tape, step->advance);
    for (const weft_request *request = self->requests.items;
         request < self->requests.items + self->requests.count; request++) {
        if (request->kind != WEFT_BY_FORCES &&
            (request->kind != WEFT_BY_ADVANCE_FORCES || request->count == 0))
            continue;
        /* The preroll has the forces of the first advance. */
        const int64_t first = request->kind == WEFT_BY_FORCES || number < 0 ? 0 : number * count;
        for (const weft_taped_stage *stage = step->stages; stage < step->stages + step->stage_count;
             stage++)
            for (int32_t i = 0; i < count; i++)
                add_to_particle(request->numbers, first + i,
                                vec3_scale(stage->gamma, weft_row_get(layout, stage->multiplier,
                                                                      layout->row_of[i])));
    }
}

/* A soft pin is placed at `start`, and its drive carries that place on. Its pull, as
 * forces/soft_pins.c has it, is affine in the place, so a difference over a whole metre is exact.
 */
static vec3 by_soft_pin(const weft_layout *layout, const weft_taped_stage *stage, double start,
                        int32_t row) {
    const weft_particle_record *record = weft_row_particle(layout, row);
    const weft_particle_state *pin = weft_row_state(layout, row);
    const weft_collider_moment placed =
        weft_drive_moment(layout->model, layout->state, record->drive - 1, start);
    const weft_collider_moment now =
        weft_drive_moment(layout->model, layout->state, record->drive - 1, stage->time);
    const vec3 place = weft_driven_point(&placed, pin).x;
    const weft_moving_point target = weft_driven_point(&now, pin);
    const double w = record->pin_frequency;
    double gradient[3] = {0};
    for (int32_t c = 0; c < layout->model->dimensions; c++) {
        weft_particle_state moved = *pin;
        moved.target =
            weft_driven_offset(&placed, pin, vec3_add(place, (vec3){c == 0, c == 1, c == 2}));
        const weft_moving_point shifted = weft_driven_point(&now, &moved);
        const vec3 pull = vec3_add_scaled(vec3_scale(w * w, vec3_subtract(shifted.x, target.x)),
                                          2 * w, vec3_subtract(shifted.v, target.v));
        gradient[c] = vec3_dot(pull, weft_row_get(layout, stage->multiplier, row));
    }
    return vec3_scale(stage->gamma * layout->mass[row], vec3_from(gradient));
}

/* The adjoint's world must be in the step's advance. The preroll has the places of the first. */
static void add_soft_pin_gradients(const backward_pass *self, const weft_taped_step *step,
                                   double *numbers) {
    const weft_layout *layout = self->adjoint.layout;
    const weft_controls *controls = &self->adjoint.tape->advances[step->advance];
    const int64_t number = weft_advance_number(self->adjoint.tape, step->advance);
    const int64_t first = number < 0 ? 0 : number * layout->model->particle_count;
    for (int32_t i = 0; i < controls->pin_count; i++) {
        const int32_t index = controls->pins[i].index, row = layout->row_of[index];
        if (layout->index_of[row] != index || !weft_is_soft_pin(weft_row_particle(layout, row)))
            continue;
        for (int32_t s = 0; s < step->stage_count; s++)
            add_to_particle(numbers, first + index,
                            by_soft_pin(layout, &step->stages[s], controls->start, row));
    }
}

/* An advance gives each pin the velocity (target - x) / span, which is 0 for one that rests. */
static void reverse_launch(const backward_pass *self, int64_t advance) {
    const weft_adjoint *adjoint = &self->adjoint;
    const weft_layout *layout = adjoint->layout;
    const weft_controls *controls = &adjoint->tape->advances[advance];
    const int64_t number = weft_advance_number(adjoint->tape, advance);
    for (int32_t i = 0; i < layout->fixed_count; i++) {
        const int32_t row = layout->fixed_rows[i], index = layout->index_of[row];
        if (weft_row_particle(layout, row)->drive) continue;
        const vec3 by_target = vec3_scale(1 / (controls->until - controls->start),
                                          weft_row_get(layout, adjoint->now.v, row));
        weft_row_set(layout, adjoint->now.v, row, (vec3){0});
        if (number < 0) continue;
        weft_row_add(layout, adjoint->now.x, row, vec3_scale(-1, by_target));
        self->resting[row] = vec3_add(self->resting[row], by_target);
        for (size_t r = 0; r < self->requests.count; r++)
            if (self->requests.items[r].kind == WEFT_BY_PINS)
                add_to_particle(self->requests.items[r].numbers,
                                number * layout->model->particle_count + index, by_target);
    }
    for (int32_t i = 0; number >= 0 && i < controls->pin_count; i++)
        self->resting[layout->row_of[controls->pins[i].index]] = (vec3){0};
}

static weft_status reverse_window(backward_pass *self, weft_steps steps, weft_error *error) {
    weft_tape *tape = self->adjoint.tape;
    for (int64_t i = steps.end - 1; i >= steps.first; i--) {
        weft_taped_step *step = weft_window_step(tape, i);
        WEFT_TRY(weft_check_interruptions(self->adjoint.world, error));
        if (self->frame >= 0 && tape->frames[self->frame].steps == i + 1)
            WEFT_TRY(add_loss(self, error));
        WEFT_TRY(weft_reverse_step(&self->adjoint, step, error));
        tape->frames[self->frame + 1].roughness |= step->roughness;
        add_force_gradients(self, step);
        for (size_t r = 0; r < self->requests.count; r++)
            if (self->requests.items[r].kind == WEFT_BY_PINS && self->requests.items[r].count > 0)
                add_soft_pin_gradients(self, step, self->requests.items[r].numbers);
        if (tape->advances[step->advance].first_step == i) reverse_launch(self, step->advance);
    }
    return weft_add_differences(&self->adjoint, steps, &self->requests, error);
}

/* Where BDF2 was under way, the state before the start moves with it. */
static void write_start(const backward_pass *self, const weft_request *request) {
    const weft_adjoint *adjoint = &self->adjoint;
    const weft_layout *layout = adjoint->layout;
    const double h = adjoint->tape->origin->state.history.step;
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 earlier_x = weft_row_get(layout, adjoint->earlier.x, row);
        const vec3 by_x = vec3_add(vec3_add(weft_row_get(layout, adjoint->now.x, row), earlier_x),
                                   self->resting[row]);
        const vec3 by_v =
            layout->mass[row] == 0
                ? self->kept[row]
                : vec3_add_scaled(vec3_add(weft_row_get(layout, adjoint->now.v, row),
                                           weft_row_get(layout, adjoint->earlier.v, row)),
                                  -h, earlier_x);
        add_to_particle(request->numbers, layout->index_of[row],
                        request->kind == WEFT_BY_POSITIONS ? by_x : by_v);
    }
}

/* From the last window to the first: the adjoint of its steps, and then their part of each
 * gradient. */
static weft_status reverse_run(backward_pass *self, weft_error *error) {
    weft_tape *tape = self->adjoint.tape;
    const weft_host host = {.cancel = self->job.cancel, .cancel_user = self->job.cancel_user};
    self->frame = tape->info.frames - 1;
    for (int64_t end = tape->info.steps; end > 0; end = tape->window_first) {
        WEFT_TRY(weft_recall_step(tape, end - 1, &host, error));
        WEFT_TRY(reverse_window(self, (weft_steps){tape->window_first, end}, error));
    }
    if (self->frame == 0) WEFT_TRY(add_loss(self, error));
    for (size_t i = 0; i < self->requests.count; i++)
        if (self->requests.items[i].kind <= WEFT_BY_VELOCITIES)
            write_start(self, &self->requests.items[i]);
    return WEFT_OK;
}

static weft_status run_pass(backward_pass *self, weft_tape *tape, weft_error *error) {
    const weft_backward *job = &self->job;
    if (!job->loss || !job->receive)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a backward pass needs `loss` and `receive`");
    WEFT_TRY(weft_list_requests(&self->requests, tape, job->paths, job->path_count, error));
    WEFT_TRY(
        weft_adjoint_create(&self->adjoint, tape, weft_edits_of_requests(&self->requests), error));
    weft_world *world = self->adjoint.world;
    weft_arena *arena = &self->adjoint.arena;
    for (size_t i = 0; i < WEFT_COUNT_OF(self->arrays); i++)
        self->arrays[i] = WEFT_NEW(arena, double, 3 * (size_t)world->model.particle_count);
    self->resting = WEFT_NEW(arena, vec3, self->adjoint.layout->rows);
    self->kept = WEFT_NEW(arena, vec3, self->adjoint.layout->rows);
    if (arena->failed) return WEFT_OUT_OF_MEMORY(error);
    weft_world_on_cancel(world, job->cancel, job->cancel_user);
    WEFT_TRY(reverse_run(self, error));
    weft_world_on_warning(world, job->warn, job->warn_user);
    weft_warn_of_roughness(tape, world);
    for (size_t i = 0; i < self->requests.count; i++) {
        const weft_request *request = &self->requests.items[i];
        job->receive(job->user, request->path, request->numbers, request->count);
    }
    return WEFT_OK;
}

weft_status weft_tape_backward(weft_tape *tape, const weft_backward *backward, weft_error *error) {
    backward_pass self = {.job = WEFT_BACKWARD_INIT};
    WEFT_TRY(weft_read_sized(&self.job, backward, "weft_backward", error));
    const weft_status status = run_pass(&self, tape, error);
    weft_adjoint_release(&self.adjoint);
    weft_arena_release(&self.requests.arena);
    return status;
}
