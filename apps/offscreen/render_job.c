#include "offscreen/render_job.h"

#include "offscreen/framing.h"
#include "offscreen/headless.h"
#include "offscreen/picture_writer.h"
#include "offscreen/spool.h"
#include "render/failure.h"

#include <stdlib.h>

typedef struct render_job_output {
    picture_writer *writer;
    bool is_still;
} render_job_output;

struct render_job {
    render_viewport size;
    render_style style;
    headless screen;
    uint8_t *pixels;
    render_job_output *outputs;
    int32_t output_count;
    FILE *spool; /* NULL while every output is a still */
    int64_t frames;
    snapshot shot;
    camera_framing framing;
    render_domain domain;
    render_camera camera;
};

static weft_status draw(render_job *made, weft_error *error) {
    const weft_status status = renderer_draw(made->screen.renderer, &made->shot, &made->domain,
                                             &made->camera, &made->style, NULL, error);
    if (status == WEFT_OK) renderer_read_pixels(made->screen.renderer, made->pixels);
    return status;
}

weft_status render_job_create(render_viewport size, const render_style *style, render_job **created,
                              weft_error *error) {
    render_job *made = malloc(sizeof *made);
    if (!made) return FAIL_NO_MEMORY(error);
    *made = (render_job){
        .size = size, .style = *style, .pixels = calloc(size.height, 3 * (size_t)size.width)};
    weft_status status = made->pixels ? headless_open(&made->screen, error) : FAIL_NO_MEMORY(error);
    if (status == WEFT_OK) status = renderer_reserve(made->screen.renderer, size, error);
    if (status == WEFT_OK)
        *created = made;
    else
        render_job_destroy(made);
    return status;
}

weft_status render_job_add_output(render_job *made, const char *path, double rate,
                                  weft_error *error) {
    render_job_output *grown = reallocarray(made->outputs, made->output_count + 1, sizeof *grown);
    if (!grown) return FAIL_NO_MEMORY(error);
    made->outputs = grown;
    render_job_output added = {.is_still = picture_kind_of(path) == PICTURE_STILL};
    const weft_status status = picture_writer_open(path, made->size, rate, &added.writer, error);
    if (status != WEFT_OK) return status;
    made->outputs[made->output_count++] = added;
    if (!added.is_still && !made->spool) made->spool = tmpfile();
    return added.is_still || made->spool ? WEFT_OK : spool_failure(error);
}

static weft_status keep_shot(render_job *made, weft_error *error) {
    if (made->frames++ == 0) made->framing = framing_start(&made->shot, made->size);
    framing_include(&made->framing, &made->shot);
    return made->spool ? spool_write(made->spool, &made->shot, error) : WEFT_OK;
}

weft_status render_job_add_frame(render_job *made, const weft_world *world, weft_error *error) {
    const weft_status status = snapshot_capture(&made->shot, world, 1, error);
    if (status != WEFT_OK) return status;
    if (made->style.contacts) snapshot_add_crossings(&made->shot, world);
    return keep_shot(made, error);
}

weft_status render_job_add_recorded(render_job *made, const weft_world *world, double time,
                                    const double *positions, weft_error *error) {
    const weft_status status =
        made->frames == 0 ? snapshot_capture_setting(&made->shot, world, 1, error) : WEFT_OK;
    if (status != WEFT_OK) return status;
    snapshot_pose(&made->shot, world, time, positions);
    return keep_shot(made, error);
}

/* Gives the snapshot to the stills or to the rest, and draws it only if one of them keeps it. */
static weft_status write_pictures(render_job *made, bool stills, weft_error *error) {
    weft_status status = WEFT_OK;
    bool drawn = false;
    for (int32_t i = 0; i < made->output_count; i++) {
        const render_job_output *output = &made->outputs[i];
        if (output->is_still != stills) continue;
        if (!drawn && picture_writer_keeps_next(output->writer)) {
            status = draw(made, error);
            drawn = true;
        }
        if (status == WEFT_OK) status = picture_writer_write(output->writer, made->pixels, error);
        if (status != WEFT_OK) break;
    }
    return status;
}

static weft_status replay(render_job *made, render_job_watcher *watch, void *user,
                          weft_error *error) {
    if (fseek(made->spool, 0, SEEK_SET) != 0) return spool_failure(error);
    weft_status status = WEFT_OK;
    for (int64_t frame = 1; frame <= made->frames; frame++) {
        status = spool_read(made->spool, &made->shot, error);
        if (status == WEFT_OK) status = write_pictures(made, false, error);
        if (!watch(user, (double)frame / (double)made->frames)) break;
        if (status != WEFT_OK) break;
    }
    return status;
}

weft_status render_job_draw(render_job *made, bool blew_up, render_job_watcher *watch, void *user,
                            weft_error *error) {
    framing_finish(&made->framing, &made->shot, blew_up, &made->domain, &made->camera);
    weft_status status = write_pictures(made, true, error);
    if (status == WEFT_OK && made->spool) status = replay(made, watch, user, error);
    if (status != WEFT_OK) return status;
    for (int32_t i = 0; i < made->output_count; i++) {
        status = picture_writer_close(made->outputs[i].writer, error);
        made->outputs[i].writer = NULL;
        if (status != WEFT_OK) return status;
    }
    return WEFT_OK;
}

void render_job_destroy(render_job *made) {
    if (!made) return;
    for (int32_t i = 0; i < made->output_count; i++)
        picture_writer_discard(made->outputs[i].writer);
    if (made->spool) fclose(made->spool);
    snapshot_release(&made->shot);
    headless_close(&made->screen);
    free(made->outputs);
    free(made->pixels);
    free(made);
}
