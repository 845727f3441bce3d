/* weft sim: a run with no display. */
#include "command.h"
#include "interrupt.h"
#include "outputs.h"
#include "resume.h"
#include "run.h"

#include "weft/world.h"

static weft_status write_frame(void *user, weft_world *world, int64_t frame, weft_error *error) {
    return checkpoints_record(user, world, frame, error);
}

static exit_status record_run(const scene *loaded, const options *given) {
    outputs files = {0};
    run_summary run = {0};
    checkpoints plan = {0};
    interrupt_defer();
    exit_status status = device_open(loaded, given, &run.device);
    if (status == STATUS_SUCCESS) status = outputs_open(given, loaded, &files);
    if (status == STATUS_SUCCESS) status = checkpoints_start(given, loaded, &files, &run, &plan);
    if (status == STATUS_SUCCESS && given->resume)
        status = resume_run(given->resume, loaded, &files, &run);
    if (status == STATUS_SUCCESS)
        status = run_frames(loaded, given->quiet, write_frame, &plan, &run);
    if (run.is_at_frame) status = first_failure(checkpoints_finish(&plan, loaded->world), status);
    status = first_failure(outputs_close(&files), status);
    device_close(&run.device);
    interrupt_deliver();
    return run_conclude(loaded, given, &run, status);
}

/* A run that began on an earlier release's form of a bundled scene goes on in that. */
static exit_status simulate(const scene *loaded, const options *given) {
    scene released = {0};
    const bool is_earlier = given->resume && scene_open_released(loaded, given, &released) &&
                            resume_fits(given->resume, released.world) &&
                            !resume_fits(given->resume, loaded->world);
    if (is_earlier) weft_world_on_warning(released.world, print_warning, NULL);
    const exit_status status = record_run(is_earlier ? &released : loaded, given);
    weft_world_destroy(released.world);
    return status;
}

static const char *const examples[] = {
    "hang --time 1 -o hang.csv",
    "hang --set 'cloth.0.grid.count=[128,128]' --time 0.5 --json",
    "oscillator --integrator midpoint --dt 1/240 --stats energy.csv",
    "incline --time 1 --forces forces.csv",
    "hang --integrator bdf2 --time 1 -o hang.mat",
    "flag --fps 24 -o flag.glb -o flag.pc2 -o flag%04d.obj",
    "flag --time 1 -o 'flag-{cloth}.pc2'",
    "sheet --device gpu --time 1 -o sheet.pc2",
    "flag --time 1 -o flag.pc2 --checkpoint flag.ckpt",
    NULL,
};

const command sim_command = {
    .name = "sim",
    .operand = "SCENE",
    .summary = "Simulate with no display, and record the frames",
    .examples = examples,
    .option_groups =
        OPTIONS_SCENE | OPTIONS_DEVICE | OPTIONS_CARD | OPTIONS_RECORD | OPTIONS_REPORT,
    .run = simulate,
};
