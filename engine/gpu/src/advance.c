/* An advance on the card. Its substeps go in slices, between which the card is free to draw the
 * desktop and the advance may be cancelled. How it is sliced changes no result. */
#include "card.h"

#include "core/clock.h"

#include <float.h>

static const double SLICE_SECONDS = 8e-3, MOST_STEPS = 1e15;

enum { MOST_FRAMES_PER_SLICE = 1 << 16 };

static weft_status clear_report(weft_gpu *gpu, weft_error *error) {
    return weft_fill_buffer(&gpu->buffers, WEFT_REPORT, &(weft_gpu_report){0},
                            sizeof(weft_gpu_report), error);
}

/* As weft_world_step_size, for the state on the card. */
static weft_status find_stable_step(weft_gpu *gpu, double *step, weft_error *error) {
    const weft_world *world = gpu->world;
    weft_gpu_report rates = {0};
    if (gpu->variant.windy) {
        WEFT_TRY(clear_report(gpu, error));
        WEFT_TRY(weft_dispatch_rates(gpu, error));
        WEFT_TRY(weft_read_buffer(&gpu->buffers, WEFT_REPORT, &rates, error));
    }
    const weft_method method = weft_method_of(WEFT_SYMPLECTIC_EULER, NULL);
    *step = fmin(weft_safe_step(&method, fmax(gpu->frequency_squared, rates.frequency_squared),
                                fmax(gpu->damping_rate, rates.damping_rate)),
                 1 / weft_frame_rate(&world->settings));
    return WEFT_OK;
}

static weft_status divide(weft_gpu *gpu, double until, weft_steps *plan, weft_error *error) {
    const double start = gpu->world->state.time, span = until - start;
    const double rounding = 8 * DBL_EPSILON * fmax(fabs(until), fabs(start));
    double longest = gpu->world->settings.dt;
    if (longest == WEFT_AUTO) WEFT_TRY(find_stable_step(gpu, &longest, error));
    const double count = fmax(1, ceil((span - rounding) / longest - 1e-9));
    if (!(count <= MOST_STEPS))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a step of %g s is too small to cover %g s",
                         longest, span);
    *plan = (weft_steps){start, span / count, (int64_t)count};
    return WEFT_OK;
}

/* A slice doubles or halves its way to the time that it should take. */
static weft_status take_slice(weft_gpu *gpu, const weft_steps *plan, int64_t *done,
                              weft_gpu_report *report, weft_error *error) {
    const weft_model *model = &gpu->world->model;
    const int64_t longest = gpu->slice * weft_substeps_per_dispatch(gpu),
                  left = plan->count - *done;
    const int32_t length = (int32_t)(left < longest ? left : longest);
    const double start = weft_seconds();
    WEFT_TRY(weft_send_moments(gpu, plan, *done, length + 1, error));
    weft_dispatch_steps(gpu, plan, *done, length);
    WEFT_TRY(weft_read_buffer(&gpu->buffers, WEFT_REPORT, report, error));
    *done += length;
    const double seconds = weft_seconds() - start;
    if (seconds > SLICE_SECONDS && gpu->slice > 1)
        gpu->slice /= 2;
    else if (2 * seconds < SLICE_SECONDS && length == longest &&
             longest * (1 + model->collider_count + model->drive_count) < MOST_FRAMES_PER_SLICE)
        gpu->slice *= 2;
    return WEFT_OK;
}

static weft_status explain_blow_up(weft_gpu *gpu, const weft_steps *plan, int64_t done,
                                   weft_error *error) {
    const weft_method method = weft_method_of(WEFT_SYMPLECTIC_EULER, NULL);
    const double stable = weft_safe_step(&method, gpu->frequency_squared, gpu->damping_rate);
    return WEFT_FAIL(error, WEFT_DIVERGED,
                     "diverged by time %.6g: the motion blew up with a step of %.3g s; try one "
                     "under %.3g s%s",
                     weft_time_after(plan, done), plan->h, fmin(stable, plan->h),
                     plan->h > stable ? " (dt auto)" : "");
}

/* Stops early, with WEFT_OK, if the report says that tiles cannot go on. */
static weft_status take_steps(weft_gpu *gpu, const weft_steps *plan, weft_gpu_report *report,
                              weft_error *error) {
    const weft_world *world = gpu->world;
    WEFT_TRY(clear_report(gpu, error));
    WEFT_TRY(weft_begin_kernel(gpu, WEFT_STEP, error));
    weft_set_step_uniforms(gpu, plan->h);
    for (int64_t done = 0; done < plan->count;) {
        if (report->overstretched) break;
        if (world->host.cancel && world->host.cancel(world->host.cancel_user))
            return WEFT_FAIL(error, WEFT_CANCELLED, "cancelled");
        WEFT_TRY(take_slice(gpu, plan, &done, report, error));
        if (report->blown_up && !report->overstretched)
            return explain_blow_up(gpu, plan, done, error);
    }
    return WEFT_OK;
}

static void land_pins(weft_world *world) {
    weft_state *state = &world->state;
    for (int32_t i = 0; i < world->model.particle_count; i++) {
        if (!state->particles[i].moving) continue;
        state->positions[i] = state->particles[i].target;
        state->particles[i].moving = false;
        weft_share_phase(state, &world->model, i);
    }
    weft_note_edits(world, WEFT_EDIT_PIN_TARGETS);
}

/* The end of a preroll and the arrival of a pin are edits of the state, so they need it back. */
static weft_status commit(weft_gpu *gpu, const weft_steps *plan, double until, weft_error *error) {
    weft_world *world = gpu->world;
    const bool pins_arrive = gpu->has_moving_pins && !world->state.in_preroll;
    if (!gpu->options.keep_state || pins_arrive || world->state.in_preroll) {
        bool blown_up = false;
        WEFT_TRY(weft_fetch_sound_state(gpu, until, plan->h, &blown_up, error));
        if (blown_up) return explain_blow_up(gpu, plan, plan->count, error);
    } else {
        gpu->is_ahead = true;
    }
    if (pins_arrive) land_pins(world);
    world->state.time = until;
    world->state.contacts.count = 0;
    world->state.stats.steps += plan->count;
    world->state.stats.force_evaluations += plan->count;
    world->state.stats.last_step = plan->h;
    if (!world->host.observe) return WEFT_OK;
    for (int64_t left = plan->count - 1; left >= 0; left--)
        world->host.observe(world->host.observer, until - (double)left * plan->h, plan->h);
    return WEFT_OK;
}

weft_status weft_advance_on_gpu(weft_gpu *gpu, double until, weft_error *error) {
    weft_world *world = gpu->world;
    WEFT_TRY(weft_check_support(world, error));
    WEFT_TRY(weft_catch_up(gpu, world->state.in_preroll ? 0 : until - world->state.time, error));
    const double start = weft_seconds();
    weft_steps plan;
    WEFT_TRY(divide(gpu, until, &plan, error));
    weft_copy_buffer(&gpu->buffers, WEFT_SAVED_STATE, WEFT_SOURCE);
    weft_copy_buffer(&gpu->buffers, WEFT_SAVED_CONTACTS, WEFT_CONTACTS);
    weft_gpu_report report = {0};
    weft_status status = take_steps(gpu, &plan, &report, error);
    if (status == WEFT_OK && !report.overstretched) status = commit(gpu, &plan, until, error);
    if (status != WEFT_OK || report.overstretched) {
        weft_copy_buffer(&gpu->buffers, WEFT_SOURCE, WEFT_SAVED_STATE);
        weft_copy_buffer(&gpu->buffers, WEFT_CONTACTS, WEFT_SAVED_CONTACTS);
    }
    world->state.stats.force_seconds += weft_seconds() - start;
    world->state.stats.total_seconds += weft_seconds() - start;
    if (status != WEFT_OK || !report.overstretched) return status;
    WEFT_TRY(weft_fetch_state(gpu, error));
    gpu->needs_lists = true;
    world->offload.edits |= WEFT_EDIT_ALL;
    return weft_advance_on_gpu(gpu, until, error);
}
