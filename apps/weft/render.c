/* weft render: pictures and video with no display. */
#include "command.h"
#include "interrupt.h"
#include "look_options.h"
#include "offscreen/picture_writer.h"
#include "offscreen/render_job.h"
#include "outputs.h"
#include "play.h"
#include "progress.h"
#include "render/image.h"
#include "render/snapshot.h"
#include "run.h"
#include "weft/weft.h"

#include <inttypes.h>
#include <stdlib.h>

/* 0 if none is given. */
static exit_status read_speed(const char *text, double *speed) {
    *speed = 0;
    if (!text) return STATUS_SUCCESS;
    char *end = NULL;
    *speed = strtod(text, &end);
    if (*end == '/') *speed /= strtod(end + 1, &end);
    if (!*end && *speed >= 1e-6 && *speed <= 1e6) return STATUS_SUCCESS;
    return REFUSE("--speed %s: give a number from 1e-6 to 1e6, such as 1/4 for slow motion", text);
}

static double usual_speed(const weft_world *world, const char *path) {
    return picture_kind_of(path) == PICTURE_GIF ? natural_speed(world) : 1;
}

static exit_status open_job(const weft_world *world, double frame_rate, const options *given,
                            render_job **made) {
    look chosen;
    double speed = 0;
    if (look_read(given, &chosen) || read_speed(given->speed, &speed) ||
        spare_textures(world, &given->outputs))
        return STATUS_REFUSED;
    if (given->outputs.count == 0)
        return REFUSE("weft render: needs an output, as in '-o picture.png'");
    if (given->play && chosen.style.contacts)
        print_warning(NULL, "a recording has no contacts to show");
    if (given->play && chosen.style.forces)
        print_warning(NULL, "a recording has no forces to show");
    /* A larger picture has the same lines and legend, in finer detail. */
    chosen.size.density = fmax(1, fmin(chosen.size.width / 1280.0, chosen.size.height / 720.0));
    chosen.style.spring_width /= chosen.size.density;

    weft_error error;
    weft_status status = image_check_textures(world, &error);
    if (status == WEFT_OK) status = render_job_create(chosen.size, &chosen.style, made, &error);
    if (status != WEFT_OK) return report(status, &error);
    for (int32_t i = 0; i < given->outputs.count; i++) {
        const char *path = given->outputs.words[i];
        const double rate = frame_rate * (speed > 0 ? speed : usual_speed(world, path));
        status = render_job_add_output(*made, path, rate, &error);
        if (status != WEFT_OK) break;
    }
    return report(status, &error);
}

static weft_status take_frame(void *user, weft_world *world, int64_t frame, weft_error *error) {
    (void)frame;
    return render_job_add_frame(user, world, error);
}

typedef struct drawing {
    progress bar;
    int32_t interrupts; /* that ended the simulation, and so do not end the drawing */
} drawing;

static bool watch_drawing(void *user, double share) {
    drawing *work = user;
    progress_show(&work->bar, share);
    return interrupt_count() == work->interrupts;
}

static exit_status draw_frames(render_job *made, bool blew_up, bool quiet) {
    drawing work = {progress_start(!quiet), interrupt_count()};
    work.bar.label = "drawing ";
    weft_error error;
    const weft_status status = render_job_draw(made, blew_up, watch_drawing, &work, &error);
    progress_erase();
    return report(status, &error);
}

static exit_status render_run(const scene *loaded, const options *given) {
    render_job *made = NULL;
    run_summary run = {0};
    interrupt_defer();
    exit_status status = device_open(loaded, given, &run.device);
    if (status == STATUS_SUCCESS)
        status = open_job(loaded->world, run_frame_rate(loaded->world), given, &made);
    if (status == STATUS_SUCCESS) status = run_frames(loaded, given->quiet, take_frame, made, &run);
    if (status != STATUS_REFUSED && run.frames > 0) {
        const bool blew_up = !run.finite || (status == STATUS_FAILED && !interrupt_is_pending());
        status = first_failure(draw_frames(made, blew_up, given->quiet), status);
    }
    device_close(&run.device);
    render_job_destroy(made);
    interrupt_deliver();
    return run_conclude(loaded, given, &run, status);
}

static exit_status take_recording(render_job *made, const weft_world *world, play *recorded,
                                  bool quiet) {
    const int64_t frames = recorded->frame_count;
    progress bar = progress_start(!quiet);
    bar.label = "reading ";
    weft_error error;
    weft_status status = WEFT_OK;
    for (int64_t frame = 0; frame < frames && status == WEFT_OK && !interrupt_is_pending();
         frame++) {
        status = play_read(recorded, frame, &error);
        if (status == WEFT_OK)
            status = render_job_add_recorded(made, world, play_time(recorded, frame),
                                             recorded->positions, &error);
        progress_show(&bar, (double)(frame + 1) / (double)frames);
    }
    progress_erase();
    return first_failure(report(status, &error),
                         interrupt_is_pending() ? STATUS_FAILED : STATUS_SUCCESS);
}

static exit_status summarize_recording(const scene *loaded, const options *given,
                                       const play *recorded) {
    const int32_t particles = weft_world_particle_count(loaded->world);
    const int64_t frames = recorded->frame_count;
    const double time = play_time(recorded, frames - 1);
    if (given->json)
        return print_json(json_pack("{sb si sI sf}", "completed", true, "particles", particles,
                                    "frames", (json_int_t)frames, "time", time));
    if (!given->quiet)
        printf("%s: %d particle%s, %" PRId64 " frame%s to t = %g s\n  played  %s\n", loaded->name,
               particles, plural(particles), frames, plural(frames), time, given->play);
    return STATUS_SUCCESS;
}

static exit_status render_recording(const scene *loaded, const options *given) {
    render_job *made = NULL;
    play recorded;
    exit_status status = play_open(&recorded, loaded->world, given);
    interrupt_defer();
    if (status == STATUS_SUCCESS)
        status = open_job(loaded->world, recorded.frame_rate, given, &made);
    if (status == STATUS_SUCCESS)
        status = take_recording(made, loaded->world, &recorded, given->quiet);
    if (status == STATUS_SUCCESS) status = draw_frames(made, false, given->quiet);
    render_job_destroy(made);
    interrupt_deliver();
    if (status == STATUS_SUCCESS) status = summarize_recording(loaded, given, &recorded);
    play_close(&recorded);
    return status;
}

static exit_status render(const scene *loaded, const options *given) {
    const exit_status status =
        given->play ? render_recording(loaded, given) : render_run(loaded, given);
    if (status == STATUS_SUCCESS && !given->quiet && !given->json)
        for (int32_t i = 0; i < given->outputs.count; i++)
            printf("  wrote   %s\n", given->outputs.words[i]);
    return status;
}

static const char *const examples[] = {
    "hang -o hang.png",
    "flag -o flag.mp4",
    "sweep --show strain,contacts --size 640x360 -o sweep.gif",
    "flag --play flag.pc2 -o flag.mp4",
    "jelly --time 2 --fps 5 -o jelly%04d.png",
    NULL,
};

const command render_command = {
    .name = "render",
    .operand = "SCENE",
    .summary = "Make pictures and video, with no display",
    .examples = examples,
    .option_groups = OPTIONS_SCENE | OPTIONS_DEVICE | OPTIONS_CARD | OPTIONS_RENDER | OPTIONS_LOOK |
                     OPTIONS_REPORT,
    .run = render,
};
