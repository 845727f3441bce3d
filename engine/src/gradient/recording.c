/* Fills a tape's window, from the world's own advances or by taking them again. */
#include "gradient/tape.h"

#include "weft/force.h"
#include "world/dynamics.h"

/* Of a frame: a step that ends this near to one ends on it. */
static const double FRAME_ROUNDING = 1e-6;

typedef struct recorder {
    weft_tape *tape;
    int64_t step, advance;              /* the next to be taken, and the one that it is of */
    int64_t last_step;                  /* of a replay, or -1 for the world's own advance */
    const weft_tape_checkpoint *resume; /* that a replay has yet to go on from, or NULL */
    weft_taped_step pending;
    uint32_t roughness; /* since the last frame */
} recorder;

static void count_bytes(weft_tape *tape, int64_t more) {
    tape->info.bytes += more;
    if (tape->info.bytes > tape->info.peak_bytes) tape->info.peak_bytes = tape->info.bytes;
}

static void shorten_window(weft_tape *tape, int64_t count) {
    while (tape->window_count > 0 && tape->window_count > count) {
        weft_taped_step *step = &tape->window[--tape->window_count];
        count_bytes(tape, -(int64_t)step->bytes);
        weft_arena_release(&step->arena);
    }
}

static void remove_checkpoint(weft_tape *tape, int64_t index) {
    weft_tape_checkpoint *checkpoint = &tape->checkpoints[index];
    count_bytes(tape, -(int64_t)checkpoint->bytes);
    weft_state_release(&checkpoint->state);
    weft_free(checkpoint->v);
    tape->checkpoint_count--;
    for (int64_t i = index; i < tape->checkpoint_count; i++)
        tape->checkpoints[i] = tape->checkpoints[i + 1];
}

static void remove_checkpoints_from(weft_tape *tape, int64_t step) {
    while (tape->checkpoint_count > 0 && tape->checkpoints[tape->checkpoint_count - 1].step >= step)
        remove_checkpoint(tape, tape->checkpoint_count - 1);
}

void weft_forget_steps(weft_tape *tape, int64_t first) {
    shorten_window(tape, first - tape->window_first);
    remove_checkpoints_from(tape, first);
}

/* Makes room for one at this step. They may have half of the budget, and the one that goes is the
 * one that leaves the shortest gap. */
static void thin_checkpoints(weft_tape *tape, int64_t step) {
    while (tape->checkpoint_count > 1 &&
           (double)(tape->info.bytes + (int64_t)tape->checkpoint_bytes) > tape->budget / 2) {
        int64_t best = 1, least = INT64_MAX;
        for (int64_t i = 1; i < tape->checkpoint_count; i++) {
            const int64_t next =
                i + 1 < tape->checkpoint_count ? tape->checkpoints[i + 1].step : step;
            if (next - tape->checkpoints[i - 1].step >= least) continue;
            least = next - tape->checkpoints[i - 1].step;
            best = i;
        }
        remove_checkpoint(tape, best);
    }
}

typedef struct byte_counter {
    weft_walk walk;
    size_t bytes;
} byte_counter;

static void count_array(weft_walk *walk, const weft_array *array) {
    if (weft_array_items(array))
        ((byte_counter *)walk)->bytes += (size_t)array->count * array->item_size;
}

/* False without memory. */
static bool add_checkpoint(const recorder *self, const weft_world *world,
                           const weft_schedule *schedule) {
    weft_tape *tape = self->tape;
    const weft_cache *cache = world->cache;
    const weft_contact_stage *contact = &cache->mechanics.contact;
    if (!WEFT_RESERVE(tape->checkpoints, tape->capacity.checkpoints, tape->checkpoint_count + 1))
        return false;
    weft_tape_checkpoint *added = &tape->checkpoints[tape->checkpoint_count++];
    *added = (weft_tape_checkpoint){self->step, self->advance, .schedule = *schedule,
                                    .v = weft_allocate(cache->system.size, sizeof(double))};
    if (!weft_state_copy(&added->state, &world->state, &world->model) || !added->v ||
        !weft_store_working_copy(cache, &added->state)) {
        remove_checkpoint(tape, tape->checkpoint_count - 1);
        return false;
    }
    added->state.was_edited = contact->uses_pipeline && contact->pipeline.was_edited;
    WEFT_COPY_ITEMS(added->v, cache->stepper.now.y.v, cache->system.size);
    byte_counter counter = {.walk.visit = count_array};
    weft_walk_state(&counter.walk, &added->state, &world->model);
    added->bytes = sizeof *added + counter.bytes + cache->system.size * sizeof(double);
    if (added->bytes > tape->checkpoint_bytes) tape->checkpoint_bytes = added->bytes;
    count_bytes(tape, (int64_t)added->bytes);
    return true;
}

static void resume(const weft_tape_checkpoint *checkpoint, weft_cache *cache,
                   weft_schedule *schedule) {
    *schedule = checkpoint->schedule;
    schedule->stepper = &cache->stepper;
    cache->stepper.history = checkpoint->state.history;
    WEFT_COPY_ITEMS(cache->stepper.now.y.v, checkpoint->v, cache->system.size);
}

/* A step is given twice the room of the largest so far. */
static bool has_room(const weft_tape *tape) {
    return tape->window_count == 0 ||
           (double)tape->info.bytes + 2 * (double)tape->largest_step <= tape->budget;
}

static weft_status before_step(void *context, weft_world *world, weft_schedule *schedule,
                               weft_error *error) {
    recorder *self = context;
    weft_tape *tape = self->tape;
    weft_arena_release(&self->pending.arena);
    self->pending = (weft_taped_step){.advance = self->advance};
    if (self->resume) resume(self->resume, world->cache, schedule);
    self->resume = NULL;
    if (tape->checkpoint_count > 0 && tape->window_first + tape->window_count == self->step &&
        has_room(tape))
        return WEFT_OK;
    shorten_window(tape, 0);
    tape->window_first = self->step;
    thin_checkpoints(tape, self->step);
    return add_checkpoint(self, world, schedule) ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}

static void after_solve(void *context, const weft_step *step,
                        const weft_implicit_equation *equation, weft_phase solution,
                        bool converged) {
    weft_tape_stage(&((recorder *)context)->pending, step, equation, solution, converged);
}

static bool ends_frame(const weft_step *step, const weft_schedule *schedule) {
    if (schedule->parts_left > 0) return false;
    const double frames = schedule->end_time * weft_frame_rate(&step->world->settings);
    return schedule->steps_left == 0 ||
           (!step->world->state.in_preroll && fabs(frames - round(frames)) < FRAME_ROUNDING);
}

/* The end of the preroll takes the place of frame 0. False without memory. */
static bool add_frame(recorder *self, const weft_step *step) {
    weft_tape *tape = self->tape;
    if (!WEFT_RESERVE(tape->frames, tape->capacity.frames, tape->info.frames + 1)) return false;
    if (!step->world->state.in_preroll) tape->info.frames++;
    tape->frames[tape->info.frames - 1] =
        (weft_tape_frame){step->cache->stepper.time, self->step, .roughness = self->roughness};
    self->roughness = 0;
    return true;
}

/* False without memory. */
static bool keep_layout(weft_tape *tape, const weft_layout *layout) {
    tape->stride = layout->stride;
    if (!tape->row_of)
        tape->row_of = WEFT_COPY(&tape->arena, layout->row_of, layout->model->particle_count);
    return tape->row_of != NULL;
}

static weft_status after_step(void *context, const weft_step *step, const weft_schedule *schedule,
                              weft_error *error) {
    recorder *self = context;
    weft_tape *tape = self->tape;
    const bool is_frame = ends_frame(step, schedule);
    weft_tape_step_end(&self->pending, step, is_frame);
    const size_t bytes = self->pending.bytes;
    if (self->pending.arena.failed || !keep_layout(tape, &step->cache->mechanics.layout) ||
        !WEFT_RESERVE(tape->window, tape->capacity.window, tape->window_count + 1))
        return WEFT_OUT_OF_MEMORY(error);
    if (bytes > tape->largest_step) tape->largest_step = bytes;
    const double least = 4 * (double)(tape->checkpoint_bytes + tape->largest_step);
    if (self->last_step < 0 && tape->budget < least)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "a budget of %.0f bytes is too small for this world, which needs %.0f",
                         tape->budget, least);
    count_bytes(tape, (int64_t)bytes);
    self->roughness |= self->pending.roughness;
    tape->window[tape->window_count++] = self->pending;
    self->pending = (weft_taped_step){0};
    self->step++;
    if (self->last_step >= 0) {
        tape->info.replayed_steps++;
        return self->step > self->last_step ? WEFT_CANCELLED : WEFT_OK;
    }
    return !is_frame || add_frame(self, step) ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}

static weft_status take_advance(recorder *self, weft_world *world, weft_error *error) {
    const weft_step_hooks hooks = {self, before_step, after_solve, after_step};
    world->hooks = &hooks;
    const weft_status status =
        weft_repeat_advance(&self->tape->advances[self->advance], world, error);
    world->hooks = NULL;
    weft_arena_release(&self->pending.arena);
    return status;
}

weft_status weft_record_advance(weft_tape *tape, weft_world *world, weft_error *error) {
    recorder self = {tape, tape->info.steps, tape->advance_count - 1, .last_step = -1};
    const int64_t frames = tape->info.frames;
    const weft_tape_frame first_frame = tape->frames[0];
    const weft_status status = take_advance(&self, world, error);
    if (status == WEFT_OK) {
        tape->info.steps = self.step;
        tape->frames[tape->info.frames - 1].lands_pins =
            weft_have_pins_landed(&tape->advances[self.advance], world);
        return WEFT_OK;
    }
    weft_forget_steps(tape, tape->info.steps);
    tape->info.frames = frames;
    tape->frames[0] = first_frame;
    return status;
}

static weft_status load_checkpoint(const weft_tape_checkpoint *checkpoint, weft_world *world,
                                   weft_error *error) {
    weft_state state;
    if (!weft_state_copy(&state, &checkpoint->state, &world->model)) {
        weft_state_release(&state);
        return WEFT_OUT_OF_MEMORY(error);
    }
    weft_state_release(&world->state);
    world->state = state;
    world->stale |= WEFT_EDIT_PHASE | WEFT_EDIT_COLLIDERS;
    return WEFT_OK;
}

static weft_status replay_advance(recorder *self, weft_world *world, weft_error *error) {
    const weft_controls *controls = &self->tape->advances[self->advance];
    WEFT_TRY(
        weft_world_set_external_forces(world, (const double *)controls->external_forces, error));
    if (self->resume) {
        WEFT_TRY(load_checkpoint(self->resume, world, error));
    } else {
        if (!weft_repeat_moves(controls, world)) return WEFT_OUT_OF_MEMORY(error);
        weft_repeat_pins(controls, world);
        weft_note_edits(world, controls->edits);
    }
    return take_advance(self, world, error);
}

weft_status weft_recall_step(weft_tape *tape, int64_t step, const weft_host *host,
                             weft_error *error) {
    if (step >= tape->window_first && step < tape->window_first + tape->window_count)
        return WEFT_OK;
    if (!tape->replayer) WEFT_TRY(weft_world_clone(tape->origin, &tape->replayer, error));
    tape->replayer->host = host ? *host : (weft_host){0};
    shorten_window(tape, 0);
    remove_checkpoints_from(tape, step + 1);
    const weft_tape_checkpoint *from = &tape->checkpoints[tape->checkpoint_count - 1];
    const int64_t first = tape->window_first = from->step;
    recorder self = {tape, from->step, from->advance, step, .resume = from};
    weft_status status = WEFT_OK;
    for (; status == WEFT_OK && self.advance < tape->advance_count; self.advance++)
        status = replay_advance(&self, tape->replayer, error);
    /* A custom force that has failed says so by cancelling, and its steps are then wrong. */
    if (self.step > step) status = weft_check_interruptions(tape->replayer, error);
    if (self.step > step && status == WEFT_OK) return WEFT_OK;
    weft_forget_steps(tape, first + 1);
    shorten_window(tape, 0);
    if (status != WEFT_OK) return status;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "the run did not repeat itself: a custom force must be a pure function");
}
