#include "resume.h"

#include "host/draft.h"
#include "run.h"
#include "weft/step.h"

#include "weft/world.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { DEFAULT_INTERVAL = 60 };

static const double SAME_FRAME = 1e-6; /* of a frame's length */

/* A file that the run does not go on from may be all that is left of another run. */
static exit_status plan_to_keep_old(const options *given, const scene *loaded, checkpoints *plan) {
    struct stat info;
    if (stat(plan->path, &info) != 0 || info.st_size == 0) return STATUS_SUCCESS;
    snprintf(plan->old_path, sizeof plan->old_path, "%s.old", plan->path);
    if (given->resume &&
        (same_file(given->resume, plan->path) || same_file(given->resume, plan->old_path))) {
        plan->old_path[0] = '\0';
        return STATUS_SUCCESS;
    }
    if (outputs_check_clash(plan->files, loaded, plan->old_path) != STATUS_SUCCESS)
        return STATUS_REFUSED;
    weft_error error;
    return report(draft_try(plan->old_path, &error), &error);
}

static weft_status keep_old(checkpoints *plan, weft_error *error) {
    if (plan->old_path[0] == '\0') return WEFT_OK;
    const weft_status status = copy_file(plan->path, plan->old_path, error);
    if (status != WEFT_OK) return status;
    print_error("warning: %s: this run does not --resume it, so the earlier one is kept as %s",
                plan->path, plan->old_path);
    plan->old_path[0] = '\0';
    return WEFT_OK;
}

exit_status checkpoints_start(const options *given, const scene *loaded, const outputs *files,
                              const run_summary *run, checkpoints *plan) {
    *plan = (checkpoints){given->checkpoint, DEFAULT_INTERVAL, files, run, .last_frame = -1};
    const char *interval = given->checkpoint_every;
    if (interval && !plan->path)
        return REFUSE("weft sim: --checkpoint-every says when --checkpoint saves, and there is no "
                      "--checkpoint");
    if (!plan->path) return STATUS_SUCCESS;
    char *end = NULL;
    if (interval) plan->interval = strtoll(interval, &end, 10);
    if (interval && (*end || plan->interval < 1))
        return REFUSE("--checkpoint-every %s: give a number of frames, 1 or more", interval);
    if (outputs_check_clash(files, loaded, plan->path) != STATUS_SUCCESS) return STATUS_REFUSED;
    weft_error error;
    const exit_status status =
        report(weft_checkpoint_try_path(plan->path, loaded->world, &error), &error);
    return status == STATUS_SUCCESS ? plan_to_keep_old(given, loaded, plan) : status;
}

/* `frames` have been written. */
static weft_status save(checkpoints *plan, weft_world *world, int64_t frames, weft_error *error) {
    const run_summary *run = plan->run;
    json_t *marks = NULL;
    weft_status status = outputs_mark(plan->files, &marks, error);
    if (status != WEFT_OK) return status;
    json_t *object = json_pack(
        "{sI sf sf sf sf sb so}", "frames", (json_int_t)frames, "fps", run_frame_rate(world),
        "stepping_seconds", run->stepping_seconds, "step", run->step, "peak_mean_strain",
        fmin(run->peak_mean_strain, DBL_MAX), "finite", run->finite, "outputs", marks);
    char *note = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    if (!note) return out_of_memory(error);
    weft_checkpoint *checkpoint = NULL;
    status = weft_world_save(world, note, &checkpoint, error);
    if (status == WEFT_OK) status = keep_old(plan, error);
    if (status == WEFT_OK) status = weft_checkpoint_write(checkpoint, plan->path, error);
    weft_checkpoint_destroy(checkpoint);
    free(note);
    return status;
}

/* Whether a longer run would have this frame at a later time. */
static bool is_cut_short(weft_world *world, int64_t frame) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    if (frame == 0 || frame + 1 < weft_world_frame_count(world)) return false;
    return settings.steps != WEFT_AUTO ||
           (double)frame - weft_world_time(world) * run_frame_rate(world) > SAME_FRAME;
}

/* A frame that is cut short is saved as not yet written, so that a longer run replaces it. */
weft_status checkpoints_record(checkpoints *plan, weft_world *world, int64_t frame,
                               weft_error *error) {
    const bool early = plan->path && is_cut_short(world, frame);
    const bool due = plan->path && !early && frame % plan->interval == 0;
    weft_status status = early ? save(plan, world, frame, error) : WEFT_OK;
    if (status == WEFT_OK) status = outputs_write(plan->files, world, frame, error);
    if (status == WEFT_OK && due) status = save(plan, world, frame + 1, error);
    if (early || due) plan->last_frame = frame;
    return status;
}

exit_status checkpoints_finish(checkpoints *plan, weft_world *world) {
    if (!plan->path || plan->last_frame == plan->run->frames - 1) return STATUS_SUCCESS;
    weft_error error;
    return report(save(plan, world, plan->run->frames, &error), &error);
}

static exit_status check_frames(const char *path, weft_world *world, int64_t frames, double fps) {
    const double time = weft_world_time(world), rate = run_frame_rate(world);
    if (frames > 1 && fabs(fps - rate) > 1e-9 * rate)
        return REFUSE("%s: the checkpoint has %.10g frames a second, and this run %.10g; give the "
                      "same --fps",
                      path, fps, rate);
    const int64_t count = weft_world_frame_count(world);
    const double end = weft_world_frame_time(world, count - 1);
    if (frames < count ? weft_world_frame_time(world, frames) >= time
                       : frames == count && fabs(end - time) * rate <= SAME_FRAME)
        return STATUS_SUCCESS;
    if (end < time)
        return REFUSE("%s: the checkpoint is at time %g, and this run ends at %g; give a later "
                      "--time",
                      path, time, end);
    return REFUSE("%s: a run of --steps and one of --time have different frames; resume with the "
                  "option that saved the checkpoint",
                  path);
}

/* A checkpoint of another program goes on with the first frame after its time, or with frame 0. */
static exit_status go_on_from_time(const char *path, weft_world *world, outputs *files,
                                   run_summary *run) {
    weft_stats stats = WEFT_STATS_INIT;
    weft_world_get_stats(world, &stats);
    run->stepping_seconds = stats.total_seconds - stats.setup_seconds;
    run->step = stats.last_step;
    run->finite = true;
    const double time = weft_world_time(world), rate = run_frame_rate(world);
    const int64_t count = weft_world_frame_count(world);
    while (time > 0 && run->frames < count &&
           (weft_world_frame_time(world, run->frames) - time) * rate <= SAME_FRAME)
        run->frames++;
    const exit_status status = check_frames(path, world, run->frames, rate);
    return status == STATUS_SUCCESS ? outputs_resume(files, NULL, world, run->frames) : status;
}

static exit_status take_note(const char *path, json_t *note, weft_world *world, outputs *files,
                             run_summary *run) {
    json_int_t frames = 0;
    double fps = 0;
    int finite = 0;
    json_t *marks = NULL;
    if (json_unpack(note, "{sI sF sF sF sF sb so}", "frames", &frames, "fps", &fps,
                    "stepping_seconds", &run->stepping_seconds, "step", &run->step,
                    "peak_mean_strain", &run->peak_mean_strain, "finite", &finite, "outputs",
                    &marks) != 0 ||
        frames < 1)
        return go_on_from_time(path, world, files, run);
    run->frames = frames;
    run->finite = finite;
    const exit_status status = check_frames(path, world, frames, fps);
    return status == STATUS_SUCCESS ? outputs_resume(files, marks, world, frames) : status;
}

bool resume_fits(const char *path, const weft_world *world) {
    weft_checkpoint *checkpoint = NULL;
    weft_world *trial = NULL;
    bool fits = weft_checkpoint_read(path, &checkpoint, NULL) == WEFT_OK &&
                weft_world_clone(world, &trial, NULL) == WEFT_OK;
    if (fits) weft_world_on_warning(trial, NULL, NULL);
    fits = fits && weft_world_restore(trial, checkpoint, NULL) == WEFT_OK;
    weft_world_destroy(trial);
    weft_checkpoint_destroy(checkpoint);
    return fits;
}

exit_status resume_run(const char *path, const scene *loaded, outputs *files, run_summary *run) {
    weft_checkpoint *checkpoint = NULL;
    weft_error error;
    exit_status status = report(weft_checkpoint_read(path, &checkpoint, &error), &error);
    if (status != STATUS_SUCCESS) return status;
    json_t *note = json_loads(weft_checkpoint_note(checkpoint), 0, NULL);
    if (weft_world_restore(loaded->world, checkpoint, &error) != WEFT_OK)
        status = REFUSE("%s: %s", path, error.message);
    weft_checkpoint_destroy(checkpoint);
    if (status == STATUS_SUCCESS) status = take_note(path, note, loaded->world, files, run);
    json_decref(note);
    return status;
}
