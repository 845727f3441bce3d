/* Making a tape, advancing it, and reading its frames. */
#include "gradient/tape.h"

#include "core/validate.h"
#include "world/tables.h"

#include <inttypes.h>
#include <string.h>

static const double DEFAULT_BUDGET = 1 << 30; /* bytes */

/* Of these, only what weft_controls keeps. */
static const weft_edits CONTROLS = WEFT_EDIT_FORCES | WEFT_EDIT_PIN_TARGETS;

static weft_status refuse(const char *what, weft_error *error) {
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no gradient through %s", what);
}

static weft_status admit_cloths(const weft_model *model, weft_error *error) {
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_material *material = &model->cloths[c].material;
        const char *key = NULL;
        if (material->fabric_count == 0 && material->inextensible > 0) key = "inextensible";
        for (int32_t i = 0; i < material->fabric_count; i++)
            if (material->fabrics[i].yield_curvature > 0) key = "yield_curvature";
        if (key)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "there is no gradient through the '%s' of cloth %d; set it to 0", key,
                             c);
    }
    return WEFT_OK;
}

static weft_status admit(const weft_world *world, weft_error *error) {
    const weft_settings *settings = &world->settings;
    const weft_integrator_info *method = weft_describe_integrator(settings->integrator);
    if (settings->integrator != WEFT_BACKWARD_EULER && settings->integrator != WEFT_BDF2)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "there is no gradient through %s; use backward-euler or bdf2",
                         method ? method->name : "a tableau");
    if (settings->adaptive) return refuse("'adaptive' steps", error);
    if (settings->newton == 1) return refuse("the linearised step, where 'newton' is 1", error);
    if (world->offload.self) return refuse("steps on a GPU", error);
    if (weft_follows_xspringies(&world->model))
        return refuse("the bounces of the xspringies model", error);
    return admit_cloths(&world->model, error);
}

static void note_world(weft_tape *tape, const weft_world *world) {
    memcpy(tape->revisions, world->revisions, sizeof tape->revisions);
    tape->time = world->state.time;
    tape->world_steps = world->state.stats.steps;
}

weft_status weft_tape_create(const weft_world *world, double budget, weft_tape **tape,
                             weft_error *error) {
    *tape = NULL;
    WEFT_TRY(weft_require_positive_or_auto("budget", budget, error));
    WEFT_TRY(admit(world, error));
    weft_tape *made = weft_allocate(1, sizeof *made);
    if (!made) return WEFT_OUT_OF_MEMORY(error);
    if (weft_world_clone(world, &made->origin, NULL) != WEFT_OK ||
        !WEFT_RESERVE(made->frames, made->capacity.frames, 1)) {
        weft_tape_destroy(made);
        return WEFT_OUT_OF_MEMORY(error);
    }
    made->origin->host = (weft_host){0};
    made->budget = budget == WEFT_AUTO ? DEFAULT_BUDGET : budget;
    made->info = (weft_tape_info){sizeof made->info, .frames = 1};
    made->frames[0].time = weft_world_time(world);
    note_world(made, world);
    *tape = made;
    return WEFT_OK;
}

void weft_tape_destroy(weft_tape *tape) {
    if (!tape) return;
    weft_forget_steps(tape, 0);
    weft_world_destroy(tape->origin);
    weft_world_destroy(tape->replayer);
    weft_arena_release(&tape->arena);
    void *const arrays[] = {tape->advances, tape->frames, tape->checkpoints, tape->window, tape};
    for (size_t i = 0; i < WEFT_COUNT_OF(arrays); i++) weft_free(arrays[i]);
}

static weft_edits edits_since(const weft_tape *tape, const weft_world *world) {
    weft_edits edits = 0;
    for (int32_t bit = 0; bit < WEFT_EDIT_KINDS; bit++)
        if (tape->revisions[bit] != world->revisions[bit]) edits |= 1U << bit;
    return edits;
}

static weft_status require_same_run(const weft_tape *tape, const weft_world *world,
                                    weft_error *error) {
    if (world->state.time != tape->time || world->state.stats.steps != tape->world_steps)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the world is not where the tape left it, at time %g",
                         fmax(tape->time, 0));
    weft_edits others = edits_since(tape, world) & ~CONTROLS;
    for (int32_t i = 0; i < weft_surrounding_count; i++) {
        const size_t offset = weft_surroundings[i].offset;
        others |= weft_edits_between(weft_surroundings[i].table,
                                     (const char *)&tape->origin->model + offset,
                                     (const char *)&world->model + offset);
    }
    if (!others && weft_frame_rate(&world->settings) == weft_frame_rate(&tape->origin->settings))
        return admit(world, error);
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "the world has been edited since the tape's last advance, which allows only "
                     "moves of pins and colliders, and external forces; start another tape");
}

static weft_status add_advance(weft_tape *tape, weft_world *world, double until,
                               weft_error *error) {
    if (!WEFT_RESERVE(tape->advances, tape->capacity.advances, tape->advance_count + 1))
        return WEFT_OUT_OF_MEMORY(error);
    weft_controls *controls = &tape->advances[tape->advance_count];
    *controls = (weft_controls){world->state.time, until, world->state.in_preroll, tape->info.steps,
                                .edits = edits_since(tape, world)};
    tape->arena.failed = false;
    if (!weft_keep_controls(controls, &tape->arena, world,
                            tape->advance_count > 0 ? controls - 1 : NULL))
        return WEFT_OUT_OF_MEMORY(error);
    tape->advance_count++;
    const weft_status status = weft_record_advance(tape, world, error);
    if (status != WEFT_OK) tape->advance_count--;
    tape->world_steps = world->state.stats.steps; /* which count those of a failure too */
    WEFT_TRY(status);
    if (!controls->is_preroll) tape->info.advances++;
    note_world(tape, world);
    return WEFT_OK;
}

weft_status weft_tape_advance(weft_tape *tape, weft_world *world, double until, weft_error *error) {
    WEFT_TRY(weft_require_later(weft_world_time(world), until, error));
    WEFT_TRY(require_same_run(tape, world, error));
    if (world->state.in_preroll) WEFT_TRY(add_advance(tape, world, 0, error));
    if (until > world->state.time) return add_advance(tape, world, until, error);
    return weft_world_advance(world, until, error);
}

void weft_tape_get_info(const weft_tape *tape, weft_tape_info *info) {
    weft_copy_sized(info, &tape->info);
}

static bool has_frame(const weft_tape *tape, int64_t frame) {
    return frame >= 0 && frame < tape->info.frames;
}

double weft_tape_frame_time(const weft_tape *tape, int64_t frame) {
    return has_frame(tape, frame) ? tape->frames[frame].time : (double)NAN;
}

uint32_t weft_tape_frame_roughness(const weft_tape *tape, int64_t frame) {
    return has_frame(tape, frame) ? tape->frames[frame].roughness : 0;
}

static void land_pins(const weft_model *model, const weft_controls *controls, double *positions) {
    for (const weft_pin_control *pin = controls->pins; pin < controls->pins + controls->pin_count;
         pin++)
        if (model->particles[pin->index].fixed)
            vec3_store(positions + 3 * (ptrdiff_t)pin->index, 1, pin->target);
    for (ptrdiff_t i = 0; i < model->particle_count; i++)
        vec3_store(positions + 3 * i, 1,
                   vec3_from(positions + 3 * (ptrdiff_t)weft_leader_of(model, (int32_t)i)));
}

/* As in a world, a fixed particle that is not driven keeps the velocity that it was given. */
void weft_read_taped_frame(const weft_tape *tape, int64_t frame, double *positions,
                           double *velocities) {
    const weft_model *model = &tape->origin->model;
    const weft_state *start = &tape->origin->state;
    const int64_t steps = tape->frames[frame].steps;
    const weft_phase *end = steps > 0 ? &weft_window_step(tape, steps - 1)->end : NULL;
    for (int32_t i = 0; i < model->particle_count; i++) {
        const weft_particle_record *leader = &model->particles[weft_leader_of(model, i)];
        vec3 x = start->positions[i], v = start->velocities[i];
        if (end) x = vec3_load(end->x + tape->row_of[i], tape->stride);
        if (end && (!leader->fixed || leader->drive))
            v = vec3_load(end->v + tape->row_of[i], tape->stride);
        if (positions) vec3_store(positions + 3 * (ptrdiff_t)i, 1, x);
        if (velocities) vec3_store(velocities + 3 * (ptrdiff_t)i, 1, v);
    }
    if (positions && end && tape->frames[frame].lands_pins)
        land_pins(model, &tape->advances[weft_window_step(tape, steps - 1)->advance], positions);
}

weft_status weft_tape_read(weft_tape *tape, int64_t frame, double *positions, double *velocities,
                           weft_cancel_callback *cancel, void *cancel_user, weft_error *error) {
    const weft_host host = {.cancel = cancel, .cancel_user = cancel_user};
    if (!has_frame(tape, frame))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "there is no frame %" PRId64 ": the tape has %" PRId64, frame,
                         tape->info.frames);
    if (tape->frames[frame].steps > 0)
        WEFT_TRY(weft_recall_step(tape, tape->frames[frame].steps - 1, &host, error));
    weft_read_taped_frame(tape, frame, positions, velocities);
    return WEFT_OK;
}
