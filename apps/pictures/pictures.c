#include "pictures/pictures.h"

#include "offscreen/headless.h"
#include "render/failure.h"

#include <pthread.h>
#include <string.h>

static const double DEGREE = M_PI / 180;

static headless screen;

/* Each picture is a new one to the renderer, since any world may come next, with any edit. */
static uint64_t revision;

typedef struct picture_job {
    snapshot shot;
    render_domain domain;
    render_camera camera;
    render_style style;
    uint8_t *pixels; /* one of these two */
    float *depths;
    weft_status status;
    weft_error *error;
} picture_job;

weft_status weft_pictures_frame(const weft_world *world, pictures_view *view, weft_error *error) {
    snapshot shot = {0};
    const weft_status status = snapshot_capture(&shot, world, 1, error);
    if (status != WEFT_OK) return status;
    const render_domain domain = domain_of(&shot);
    const render_camera camera =
        domain_camera(&domain, &shot, (render_viewport){view->width, view->height, 1});
    snapshot_release(&shot);
    vec3_store(camera_eye(&camera), view->position);
    vec3_store(camera.target, view->target);
    vec3_store(camera_get_axes(&camera).up, view->up);
    view->fov = camera.fov / DEGREE;
    vec3_store(domain.bounds.low, view->low);
    vec3_store(domain.bounds.high, view->high);
    return WEFT_OK;
}

static render_camera camera_of_view(const pictures_view *view, bool flat) {
    render_camera camera = {
        .viewport = {view->width, view->height, 1}, .fov = view->fov * DEGREE, .flat = flat};
    camera_look_at(&camera, vec3_load(view->position), vec3_load(view->target));
    camera_roll_to(&camera, vec3_load(view->up));
    return camera;
}

static weft_status draw(const picture_job *job) {
    if (job->depths)
        return renderer_measure_depth(screen.renderer, &job->shot, &job->domain, &job->camera,
                                      job->depths, job->error);
    const weft_status status = renderer_draw(screen.renderer, &job->shot, &job->domain,
                                             &job->camera, &job->style, NULL, job->error);
    if (status == WEFT_OK) renderer_read_pixels(screen.renderer, job->pixels);
    return status;
}

static void *draw_in_context(void *argument) {
    picture_job *job = argument;
    job->status =
        screen.renderer ? headless_enter(&screen, job->error) : headless_open(&screen, job->error);
    job->status = job->status == WEFT_OK ? draw(job) : WEFT_DEVICE_ERROR;
    if (screen.renderer)
        headless_leave(&screen);
    else
        headless_close(&screen);
    return NULL;
}

static void *close_context(void *unused) {
    if (headless_enter(&screen, NULL) == WEFT_OK) headless_close(&screen);
    return unused;
}

/* The caller's thread may have a context current, of EGL, GLX or OSMesa, which must stay so.
 * Returns an errno. */
static int run_in_own_thread(void *(*work)(void *), void *argument) {
    pthread_t thread; /* NOLINT(cppcoreguidelines-init-variables): its type is opaque */
    const int failure = pthread_create(&thread, NULL, work, argument);
    return failure ? failure : pthread_join(thread, NULL);
}

static weft_status take_picture(const weft_world *world, const pictures_view *view,
                                picture_job *job) {
    const weft_status status = snapshot_capture(&job->shot, world, ++revision, job->error);
    if (status != WEFT_OK) return status;
    if (job->style.contacts) snapshot_add_crossings(&job->shot, world);
    job->domain = domain_in(&job->shot, (box){vec3_load(view->low), vec3_load(view->high)});
    job->camera = camera_of_view(view, job->shot.flat);
    const int failure = run_in_own_thread(draw_in_context, job);
    snapshot_release(&job->shot);
    if (!failure) return job->status;
    return FAIL(job->error, WEFT_NO_MEMORY, "cannot start a thread: %s", strerror(failure));
}

weft_status weft_pictures_color(const weft_world *world, const pictures_view *view,
                                const pictures_style *style, uint8_t *pixels, weft_error *error) {
    picture_job job = {.style = RENDER_STYLE_INIT, .error = error};
    job.pixels = pixels;
    job.style.pattern = (render_pattern)style->pattern;
    job.style.wireframe = style->wireframe;
    job.style.strain = style->strain || style->fit;
    job.style.pins = style->pins;
    job.style.contacts = style->contacts;
    job.style.shadows = style->shadows;
    style_set_fit(&job.style, style->fit);
    return take_picture(world, view, &job);
}

weft_status weft_pictures_depth(const weft_world *world, const pictures_view *view, float *depths,
                                weft_error *error) {
    if (weft_world_dimensions(world) != 3)
        return FAIL(error, WEFT_BAD_INPUT, "a world in 2D has no depth");
    picture_job job = {.error = error};
    job.depths = depths;
    return take_picture(world, view, &job);
}

void weft_pictures_close(void) {
    if (screen.renderer) run_in_own_thread(close_context, NULL);
}
