#include "trial_run.h"

#include "progress.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>

/* m/s, in a scene that is a metre wide. Without contact a difference must be far more exact. */
static const double contact_tolerance = 1e-10, smooth_tolerance = 1e-12;
enum { NEWTON_ITERATIONS = 1000 }; /* a step in which cloth buckles takes hundreds */

/* Particles times Newton's iterations: about a second, and yet the same on every machine. */
static const double most_work = 7e5;

static bool is_given(const options *given, const char *key) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "simulation[.=]*%s*", key);
    for (int32_t i = 0; i < given->overrides.count; i++)
        if (fnmatch(pattern, given->overrides.words[i], 0) == 0) return true;
    return options_setting(given, key) != NULL;
}

static double length_of(const weft_world *world) {
    const double *positions = weft_world_positions(world);
    double length = 1;
    for (int64_t i = 0; i < 3 * (int64_t)weft_world_particle_count(world); i++)
        length = fmax(length, fabs(positions[i]));
    return length;
}

static double work_of(const weft_world *world) {
    weft_stats stats = WEFT_STATS_INIT;
    weft_world_get_stats(world, &stats);
    return (double)stats.newton_iterations * weft_world_particle_count(world);
}

/* Step by step, since a contact may come and go between two frames. The run ends with the last step
 * that `work` pays for, but has the preroll and one more at least. */
static weft_status try_run(weft_world *world, double work, progress *bar, trial_run *trial,
                           weft_error *error) {
    const double work_before = work_of(world);
    while (trial->time < trial->whole_time) {
        const double step = weft_world_step_size(world);
        const double until =
            trial->time + 1.5 * step < trial->whole_time ? trial->time + step : trial->whole_time;
        const bool is_preroll = weft_world_preroll_left(world) > 0;
        int32_t contacts = 0;
        weft_status status = is_preroll ? weft_world_preroll(world, step, error)
                                        : weft_world_advance(world, until, error);
        if (status == WEFT_OK) status = weft_world_get_contacts(world, NULL, 0, &contacts, error);
        if (status != WEFT_OK) return status;
        const double spent = (work_of(world) - work_before) / work;
        if (spent > 1 && trial->time > 0) break;
        trial->has_contact |= contacts > 0;
        if (!is_preroll) trial->time = until;
        progress_show(bar, fmin(fmax(spent, trial->time / trial->whole_time), 1));
    }
    return WEFT_OK;
}

/* What has no gradient is refused before any step is taken. */
static weft_status take_trial(weft_world *start, const options *given, trial_run *trial,
                              weft_error *error) {
    const bool may_shorten = !is_given(given, "time") && !is_given(given, "steps");
    weft_tape *tape = NULL;
    weft_world *world = NULL;
    progress bar = progress_start(!given->quiet);
    bar.label = "trying ";
    weft_status status = weft_tape_create(start, WEFT_AUTO, &tape, error);
    weft_tape_destroy(tape);
    if (status == WEFT_OK) status = weft_world_clone(start, &world, error);
    if (status != WEFT_OK) return status;
    weft_world_on_warning(world, NULL, NULL); /* the recorded run gives them */
    trial->whole_time = weft_world_frame_time(world, weft_world_frame_count(world) - 1);
    status = try_run(world, may_shorten ? most_work : (double)INFINITY, &bar, trial, error);
    progress_erase();
    weft_world_destroy(world);
    return status;
}

weft_status prepare_runs(weft_world *world, const options *given, trial_run *trial,
                         weft_error *error) {
    *trial = (trial_run){.length = length_of(world)};
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    const bool has_tolerance = is_given(given, "tolerance");
    if (!has_tolerance) settings.tolerance = contact_tolerance * trial->length;
    if (!is_given(given, "newton")) settings.newton = NEWTON_ITERATIONS;
    weft_status status = weft_world_set_settings(world, &settings, error);
    if (status == WEFT_OK) status = take_trial(world, given, trial, error);
    if (status != WEFT_OK) return status;
    if (!has_tolerance && !trial->has_contact)
        settings.tolerance = smooth_tolerance * trial->length;
    if (trial->time < trial->whole_time && settings.steps != WEFT_AUTO)
        settings.steps = llround(trial->time / weft_world_step_size(world));
    else if (trial->time < trial->whole_time)
        settings.duration = trial->time;
    return weft_world_set_settings(world, &settings, error);
}
