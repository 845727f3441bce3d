/* Moves a world through time: many steps, of which all stand or none. */
#include "core/validate.h"
#include "world/blow_up.h"
#include "world/contact_warnings.h"
#include "world/dynamics.h"
#include "world/mesh_colliders.h"
#include "world/poses.h"
#include "world/step.h"

/* s: a preroll that has less than this left is over. */
static const double PREROLL_ROUNDING = 1e-9;

static weft_default_tolerances default_tolerances(const weft_model *model) {
    const weft_springies *springies = &model->springies;
    const bool own_precision = springies->enabled && springies->precision > 0;
    return (weft_default_tolerances){.newton = 0.01,
                                     .error = own_precision ? springies->precision : 1e-4};
}

/* A step at which the method is stable however the springs turn. It may be infinite. */
static double stable_step(weft_cache *cache) {
    const weft_mechanics *mechanics = &cache->mechanics;
    if (cache->stepper.method.info.implicit) return INFINITY;
    if (!cache->has_rates) {
        const weft_evaluation now = weft_cache_now(cache);
        cache->rates = weft_mechanics_rates(mechanics, &now, &cache->row_rates);
        cache->has_rates = true;
        for (int32_t i = 0; i < mechanics->acting_count; i++)
            if (mechanics->acting[i]->type->rates_vary) cache->has_rates = false;
    }
    return weft_safe_step(&cache->stepper.method, cache->rates.frequency_squared,
                          cache->rates.damping);
}

double weft_world_step_size(weft_world *world) {
    if (world->settings.dt != WEFT_AUTO) return world->settings.dt;
    if (weft_refresh_cache(world, NULL) != WEFT_OK) return NAN;
    const weft_stepper *stepper = &world->cache->stepper;
    const double frame = 1 / weft_frame_rate(&world->settings);
    if (stepper->controller) return frame;
    if (stepper->method.info.always_gains_energy && weft_first_warning(world, WEFT_WARNED_OF_GAIN))
        weft_warn(world,
                  "%s has no stable step on an undamped spring: the automatic step only keeps its "
                  "gain of energy slow",
                  stepper->method.info.name);
    return fmin(stable_step(world->cache), frame);
}

static void warn_of_explicit_cloth(weft_world *world, const weft_integrator_info *method) {
    const weft_model *model = &world->model;
    if (method->implicit || model->dimensions == 2) return;
    for (int32_t c = 0; c < model->cloth_count; c++)
        if (weft_collides_with_cloth(&model->cloths[c].material) &&
            weft_first_warning(world, WEFT_WARNED_OF_EXPLICIT_CLOTH))
            weft_warn(world,
                      "under %s cloth passes through cloth: self_collision needs an implicit "
                      "integrator, such as backward-euler",
                      method->name);
}

/* Gives each moving pin the velocity that takes it to its target. */
static void launch_pins(const weft_cache *cache, double span) {
    const weft_layout *layout = &cache->mechanics.layout;
    const weft_phase now = cache->stepper.now.y;
    for (int32_t i = 0; i < layout->fixed_count; i++) {
        const int32_t row = layout->fixed_rows[i];
        const weft_particle_state *pin = weft_row_state(layout, row);
        if (!pin->moving) continue;
        const vec3 way = vec3_subtract(pin->target, weft_row_get(layout, now.x, row));
        weft_row_set(layout, now.v, row, vec3_scale(1 / span, way));
    }
}

/* Pins that cloth or a collider has held back go on in the next advance. */
static void land_pins(weft_world *world, bool lagging) {
    const weft_layout *layout = &world->cache->mechanics.layout;
    weft_state *state = &world->state;
    for (int32_t i = 0; i < layout->fixed_count; i++) {
        const int32_t index = layout->index_of[layout->fixed_rows[i]];
        if (!state->particles[index].moving) continue;
        weft_note_edits(world, WEFT_EDIT_PIN_TARGETS);
        if (lagging) continue;
        state->positions[index] = state->particles[index].target;
        state->particles[index].moving = false;
        weft_share_phase(state, &world->model, index);
    }
}

/* Puts a remedy after the cause in `error`. The working copy is lost. */
static void suggest_remedy(const weft_world *world, weft_error *error) {
    weft_cache *cache = world->cache;
    const weft_method *method = &cache->stepper.method;
    const weft_error cause = *error;
    if (cache->stepper.controller) {
        weft_error_set(error, "%s; try another tolerance, or backward-euler", cause.message);
        return;
    }
    weft_layout_load(&cache->mechanics.layout, cache->stepper.now.y.x, cache->stepper.now.y.v);
    const double h = world->state.stats.last_step, stable = stable_step(cache);
    if (method->info.implicit)
        weft_error_set(error, "%s; try a smaller dt, or backward-euler with more Newton iterations",
                       cause.message);
    else if (method->info.always_gains_energy)
        weft_error_set(error,
                       "%s with a step of %.3g s: %s has no stable step on an undamped spring, and "
                       "with damping it needs one of about %.3g s (dt auto) or less; "
                       "backward-euler and symplectic-euler do better",
                       cause.message, h, method->info.name, stable);
    else if (h > stable)
        weft_error_set(error,
                       "%s with a step of %.3g s: %s is stable here up to %.3g s; use that (dt "
                       "auto) or backward-euler",
                       cause.message, h, method->info.name, stable);
    else
        weft_error_set(error, "%s with a step of %.3g s; try a smaller dt or backward-euler",
                       cause.message, h);
}

static void explain_divergence(const weft_world *world, const weft_step *last, weft_error *error) {
    const double time = world->cache->stepper.time;
    if (!last->out_of_reach) suggest_remedy(world, error);
    if (world->state.in_preroll)
        weft_error_prefix(error,
                          "diverged %.6g s into the preroll: ", weft_age_at(&world->model, time));
    else
        weft_error_prefix(error, "diverged at time %.6g: ", time);
}

static weft_status check_run(const weft_world *world, weft_error *error) {
    weft_cache *cache = world->cache;
    const weft_evaluation now = weft_cache_now(cache);
    const bool blown_up = !world->settings.keep_going && !cache->rest.is_asleep &&
                          weft_has_blown_up(&cache->budget, &cache->mechanics, &now,
                                            &cache->stepper.method, cache->stepper.history.step);
    WEFT_TRY(weft_check_interruptions(world, error));
    return blown_up ? WEFT_FAIL(error, WEFT_DIVERGED, "the motion blew up") : WEFT_OK;
}

/* Leaves the last one in `step`. */
static weft_status take_steps(weft_world *world, double until, weft_step *step, weft_error *error) {
    weft_cache *cache = world->cache;
    const weft_evaluation now = weft_cache_now(cache);
    if (!cache->budget.is_open) cache->budget = weft_open_budget(&cache->mechanics, &now);
    weft_stepper_tune(&cache->stepper, &world->settings, default_tolerances(&world->model));
    weft_schedule schedule;
    WEFT_TRY(
        weft_schedule_start(&schedule, &cache->stepper, until, weft_world_step_size(world), error));
    bool has_moved = false;
    cache->impulses.span = 0;
    while (weft_schedule_next(&schedule)) {
        WEFT_TRY(weft_take_step(step, world, &schedule, error));
        has_moved |= !step->slept;
        if (weft_schedule_wants_check(&schedule)) WEFT_TRY(check_run(world, error));
    }
    if (!has_moved) {
        weft_store_time(cache, &world->state);
        return WEFT_OK;
    }
    return weft_store_working_copy(cache, &world->state) ? WEFT_OK : WEFT_OUT_OF_MEMORY(error);
}

/* The state is as it was, so only the working copy needs to be loaded again. */
static void roll_back(weft_world *world, weft_status status) {
    weft_unschedule_collider_moves(world);
    world->stale |= WEFT_EDIT_PHASE;
    if (status == WEFT_NO_MEMORY) weft_drop_cache(world);
}

static weft_status advance_elsewhere(weft_world *world, double until, weft_error *error) {
    if (!world->state.in_preroll) weft_schedule_collider_moves(world, until);
    const weft_status status = world->offload.advance(world->offload.self, until, error);
    if (status != WEFT_OK) weft_unschedule_collider_moves(world);
    world->state.lacks_reactions |= status == WEFT_OK;
    return status;
}

/* Stays within the preroll, or after it. The host's moves wait until it is over. */
static weft_status advance(weft_world *world, double until, weft_error *error) {
    weft_state *state = &world->state;
    weft_warn_of_thin_solids(world);
    if (world->offload.self && until > state->time) return advance_elsewhere(world, until, error);
    WEFT_TRY(weft_refresh_cache(world, error));
    const weft_integrator_info *method = &world->cache->stepper.method.info;
    WEFT_TRY(weft_admit_mesh_colliders(world, method, error));
    warn_of_explicit_cloth(world, method);
    if (until <= state->time) return WEFT_OK;

    const double start = weft_start_clock(world);
    if (!state->in_preroll) {
        launch_pins(world->cache, until - state->time);
        weft_schedule_collider_moves(world, until);
    }
    weft_step last = {0};
    const weft_status status = take_steps(world, until, &last, error);
    if (status == WEFT_DIVERGED && error) explain_divergence(world, &last, error);
    if (status != WEFT_OK)
        roll_back(world, status);
    else if (!state->in_preroll)
        land_pins(world, last.pins_lag);
    weft_stop_clock(world, start);
    return status;
}

double weft_world_preroll_left(const weft_world *world) {
    return world->state.in_preroll ? -world->state.time : 0;
}

weft_status weft_world_preroll(weft_world *world, double seconds, weft_error *error) {
    weft_state *state = &world->state;
    WEFT_TRY(weft_require_not_negative("seconds", seconds, error));
    if (!state->in_preroll) return WEFT_OK;
    if (state->time + seconds < -PREROLL_ROUNDING)
        return advance(world, state->time + seconds, error);
    WEFT_TRY(advance(world, 0, error));
    state->in_preroll = false;
    weft_note_edits(world, WEFT_EDIT_PHASE); /* the motions start */
    return WEFT_OK;
}

weft_status weft_world_advance(weft_world *world, double until, weft_error *error) {
    WEFT_TRY(weft_require_later(weft_world_time(world), until, error));
    WEFT_TRY(weft_world_preroll(world, weft_world_preroll_left(world), error));
    return advance(world, until, error);
}

weft_status weft_world_step(weft_world *world, weft_error *error) {
    WEFT_TRY(weft_refresh_cache(world, error));
    return weft_world_advance(world, weft_world_time(world) + weft_world_step_size(world), error);
}
