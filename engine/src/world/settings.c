/* How a world is stepped, and when its frames are. */
#include "world/world.h"

#include "integrate/stepper.h"
#include "linear/preconditioner.h"
#include "world/tables.h"

static const double MOST_FRAMES = 1e9;

void weft_world_get_settings(const weft_world *world, weft_settings *settings) {
    weft_copy_sized(settings, &world->settings);
}

double weft_frame_rate(const weft_settings *settings) {
    if (settings->fps != WEFT_AUTO) return settings->fps;
    return settings->dt > 1.0 / 60 ? 1 / settings->dt : 60;
}

static const char *integrator_name(int32_t index) {
    const weft_integrator_info *info = weft_describe_integrator((weft_integrator)index);
    return info ? info->name : NULL;
}

static const char *solver_name(int32_t index) {
    return weft_solver_name((weft_solver)index);
}

static const char *vector_path_name(int32_t index) {
    return weft_vector_path_name((weft_vector_path)index);
}

static const char *device_name(int32_t index) {
    static const char *const names[] = {[WEFT_DEVICE_CPU] = "cpu", [WEFT_DEVICE_GPU] = "gpu"};
    return (size_t)index < WEFT_COUNT_OF(names) ? names[index] : NULL;
}

static weft_status method_suits(const weft_world *world, const void *self, weft_error *error) {
    return weft_check_stepping(self, &world->tableau, error);
}

static weft_status solver_loads(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    const weft_settings *settings = self;
    return settings->solver == WEFT_SOLVER_CHOLMOD ? weft_load_cholmod(error) : WEFT_OK;
}

static weft_status path_runs(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    if (((const weft_settings *)self)->vector_path <= weft_best_vector_path()) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "this processor has no wider vector path than %s",
                     weft_vector_path_name(weft_best_vector_path()));
}

static weft_status frames_fit(const weft_world *world, const void *self, weft_error *error) {
    (void)world;
    const weft_settings *settings = self;
    const double frames = fmax(settings->duration, settings->preroll) * weft_frame_rate(settings);
    if (frames <= MOST_FRAMES) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "%g frames are too many: the limit is %g", frames,
                     MOST_FRAMES);
}

static const weft_field SETTINGS[] = {
    {WEFT_MEMBER(weft_settings, integrator), "integrator", "", WEFT_FROM(WEFT_TABLEAU, INFINITY),
     WEFT_EDIT_METHOD, "The method that takes a step.", WEFT_ON_GPU, .choice = integrator_name},
    {WEFT_MEMBER(weft_settings, solver), "solver", "", WEFT_NOT_NEGATIVE, WEFT_EDIT_METHOD,
     "How implicit methods solve their linear systems.", WEFT_ON_GPU, .choice = solver_name,
     .rule = solver_loads},
    {WEFT_MEMBER(weft_settings, dt), "dt", "s", WEFT_POSITIVE, WEFT_EDIT_STEP_SIZE,
     "The largest step. Automatically it is a stable one.", WEFT_OR_AUTO | WEFT_ON_GPU,
     .usual = {1e-5, 0.1}},
    {WEFT_MEMBER(weft_settings, duration), "time", "s", WEFT_NOT_NEGATIVE, 0,
     "The length of a run.", WEFT_ON_GPU, .rule = frames_fit},
    {WEFT_MEMBER(weft_settings, preroll), "preroll", "s", WEFT_NOT_NEGATIVE, 0,
     "Settling before time 0, with motions, caches and gusts held.", WEFT_ON_GPU,
     .rule = frames_fit},
    {WEFT_MEMBER(weft_settings, fps), "fps", "1/s", WEFT_POSITIVE, 0,
     "Frames a second. Automatically 60, or fewer for a longer step.", WEFT_OR_AUTO | WEFT_ON_GPU,
     .rule = frames_fit},
    {WEFT_MEMBER(weft_settings, steps), "steps", "", WEFT_NOT_NEGATIVE, 0,
     "Makes the run this many steps long, whatever its time.", WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_settings, tolerance), "tolerance", "", WEFT_POSITIVE, 0,
     "The error allowed in a step, or the change of velocity at which Newton stops.",
     WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_settings, rtol), "rtol", "", WEFT_NOT_NEGATIVE, 0,
     "The error allowed in a step besides, as a share of each value.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_settings, adaptive), "adaptive", "", WEFT_ANY, WEFT_EDIT_METHOD,
     "Gives a one-step method error control, by step doubling.", .rule = method_suits},
    {WEFT_MEMBER(weft_settings, keep_going), "keep-going", "", WEFT_ANY, 0,
     "A blow-up is no failure."},
    {WEFT_MEMBER(weft_settings, newton), "newton", "", WEFT_POSITIVE, 0,
     "The most iterations of Newton's method in a step.", WEFT_ON_GPU},
    {WEFT_MEMBER(weft_settings, sleep), "sleep", "", WEFT_FROM(0, 1), 0,
     "Cloth at rest costs next to nothing. Automatically on, unless a tolerance is given.",
     WEFT_TRISTATE | WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_settings, threads), "threads", "", WEFT_POSITIVE, WEFT_EDIT_THREADS,
     "Results do not depend on it. Automatically it is the cores available.",
     WEFT_OR_AUTO | WEFT_ON_GPU},
    {WEFT_MEMBER(weft_settings, vector_path), "vector", "", WEFT_NOT_NEGATIVE, WEFT_EDIT_THREADS,
     "The instruction set of the vector kernels.", WEFT_ON_GPU, .choice = vector_path_name,
     .rule = path_runs},
    {WEFT_MEMBER(weft_settings, device), "device", "", WEFT_NOT_NEGATIVE, 0,
     "Where the scene asks to run.", WEFT_ON_GPU, .choice = device_name},
    {WEFT_MEMBER(weft_settings, never_retry), "never_retry", "", WEFT_ANY,
     .traits = WEFT_NO_KEY | WEFT_ON_GPU},
};
const weft_table weft_settings_table = {WEFT_TABLE(weft_settings, WEFT_SETTINGS_INIT, SETTINGS)};

static double wanted_preroll(const weft_world *world) {
    double length = world->settings.preroll;
    for (int32_t c = 0; c < world->model.collider_count; c++) {
        const weft_collider_record *collider = &world->model.colliders[c];
        if (collider->surface.source && weft_is_animated(collider->surface.source))
            length = fmax(length, collider->given.lead_in);
    }
    return length;
}

void weft_schedule_preroll(weft_world *world) {
    if (world->state.time > 0) return;
    const double done = weft_age_at(&world->model, world->state.time);
    world->model.preroll = fmax(done, wanted_preroll(world));
    world->state.time = done - world->model.preroll;
    world->state.in_preroll = world->state.time < 0;
    weft_note_edits(world, WEFT_EDIT_PHASE);
}

weft_status weft_world_set_settings(weft_world *world, const weft_settings *settings,
                                    weft_error *error) {
    const weft_settings old = world->settings;
    weft_settings own = old;
    WEFT_TRY(weft_read_fields(&weft_settings_table, world, settings, &own, error));
    world->settings = own;
    if (own.preroll != old.preroll) weft_schedule_preroll(world);
    weft_note_edits(world, weft_edits_between(&weft_settings_table, &old, &own));
    return WEFT_OK;
}

weft_status weft_world_set_tableau(weft_world *world, const weft_tableau *tableau,
                                   weft_error *error) {
    WEFT_TRY(weft_read_tableau(tableau, &world->tableau, error));
    world->settings.integrator = WEFT_TABLEAU;
    weft_note_edits(world, WEFT_EDIT_METHOD);
    return WEFT_OK;
}

int64_t weft_world_frame_count(const weft_world *world) {
    const weft_settings *settings = &world->settings;
    if (settings->steps != WEFT_AUTO) return settings->steps > 0 ? 2 : 1;
    if (settings->duration == 0) return 1;
    const double intervals = settings->duration * weft_frame_rate(settings);
    return 1 + (int64_t)fmax(1, ceil(intervals * (1 - 1e-15) - 1e-9));
}

double weft_world_frame_time(weft_world *world, int64_t frame) {
    const weft_settings *settings = &world->settings;
    if (frame <= 0) return 0;
    if (settings->steps != WEFT_AUTO) return (double)settings->steps * weft_world_step_size(world);
    if (frame + 1 >= weft_world_frame_count(world)) return settings->duration;
    return (double)frame / weft_frame_rate(settings);
}
