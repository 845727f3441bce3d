#include "render/renderer.h"

#include "render/backdrop_pass.h"
#include "render/canvas.h"
#include "render/capsule_pass.h"
#include "render/cloth_pass.h"
#include "render/collider_pass.h"
#include "render/depth_map.h"
#include "render/failure.h"
#include "render/legend.h"
#include "render/mesh_collider_pass.h"
#include "render/png.h"
#include "render/shadow_map.h"

#include <stdlib.h>

struct scene_renderer {
    render_viewport viewport; /* of the last picture */
    render_canvas canvas;
    shadow_map shadows;
    depth_map depths;
    backdrop_pass backdrop;
    cloth_pass cloth;
    collider_pass colliders;
    mesh_collider_pass mesh_colliders;
    capsule_pass capsules;
    render_figure figure;
};

/* All that one picture is made from. */
typedef struct subject {
    const snapshot *shot;
    const render_domain *domain;
    const render_camera *camera;
    const render_style *style;
    render_palette palette;
} subject;

weft_status renderer_create(gl_loader *load, scene_renderer **created, weft_error *error) {
    if (!gladLoadGL(load) || !GLAD_GL_VERSION_3_3)
        return FAIL(error, WEFT_IO_ERROR, "the graphics driver does not offer OpenGL 3.3");
    scene_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) return FAIL_NO_MEMORY(error);

    canvas_init(&renderer->canvas);
    shadow_map_init(&renderer->shadows);
    weft_status status = backdrop_pass_init(&renderer->backdrop, error);
    if (status == WEFT_OK) status = cloth_pass_init(&renderer->cloth, error);
    if (status == WEFT_OK) status = collider_pass_init(&renderer->colliders, error);
    if (status == WEFT_OK) status = mesh_collider_pass_init(&renderer->mesh_colliders, error);
    if (status == WEFT_OK) status = capsule_pass_init(&renderer->capsules, error);
    if (status != WEFT_OK) {
        renderer_destroy(renderer);
        return status;
    }
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    *created = renderer;
    return WEFT_OK;
}

void renderer_destroy(scene_renderer *renderer) {
    if (!renderer) return;
    canvas_release(&renderer->canvas);
    shadow_map_release(&renderer->shadows);
    depth_map_release(&renderer->depths);
    backdrop_pass_release(&renderer->backdrop);
    cloth_pass_release(&renderer->cloth);
    collider_pass_release(&renderer->colliders);
    mesh_collider_pass_release(&renderer->mesh_colliders);
    capsule_pass_release(&renderer->capsules);
    figure_release(&renderer->figure);
    free(renderer);
}

weft_status renderer_reserve(scene_renderer *renderer, render_viewport size, weft_error *error) {
    return canvas_resize(&renderer->canvas, size, error);
}

static weft_status upload_scene(scene_renderer *renderer, const subject *seen, weft_error *error) {
    figure_clear(&renderer->figure);
    figure_add_scene(&renderer->figure, seen->shot, seen->domain, seen->camera, seen->style);
    weft_status status = capsule_pass_upload(&renderer->capsules, &renderer->figure, error);
    if (status == WEFT_OK)
        status = mesh_collider_pass_upload(&renderer->mesh_colliders, seen->shot, error);
    if (status != WEFT_OK) return status;
    return cloth_pass_upload(&renderer->cloth, seen->shot, seen->style, error);
}

static void draw_plane(const scene_renderer *renderer, const subject *seen) {
    canvas_begin(&renderer->canvas, seen->palette.beyond);
    backdrop_pass_draw_paper(&renderer->backdrop, &seen->shot->walls, seen->domain->grid_spacing,
                             seen->camera, &seen->palette);
    collider_pass_draw_flat(&renderer->colliders, seen->shot, seen->domain, seen->camera);
    capsule_pass_draw_flat(&renderer->capsules, seen->camera);
}

static void draw_solids(const scene_renderer *renderer, const subject *seen,
                        const render_sight *sight) {
    glEnable(GL_DEPTH_TEST);
    cloth_pass_draw(&renderer->cloth, seen->shot, sight, seen->style);
    collider_pass_draw_solid(&renderer->colliders, seen->shot, sight);
    mesh_collider_pass_draw(&renderer->mesh_colliders, sight);
    if (seen->style->wireframe && !sight->is_light)
        cloth_pass_draw_wires(&renderer->cloth, seen->camera);
    capsule_pass_draw_solid(&renderer->capsules, sight);
    glDisable(GL_DEPTH_TEST);
}

static void draw_space(const scene_renderer *renderer, const subject *seen) {
    const snapshot *shot = seen->shot;
    const render_ground ground = ground_under(shot, seen->domain);
    render_sight view = sight_of(seen->camera);
    if (seen->style->shadows) {
        const render_sight light = shadow_map_begin(&renderer->shadows, &ground, &view);
        draw_solids(renderer, seen, &light);
        shadow_map_end(&renderer->shadows);
    }
    canvas_begin(&renderer->canvas, seen->palette.beyond);
    backdrop_pass_draw_ground(&renderer->backdrop, &ground, seen->style->shadows, &view,
                              &seen->palette);
    for (int32_t c = 0; c < shot->collider_count; c++) {
        if (!shot->colliders[c].solid.is_plane || c == ground.collider) continue;
        const render_ground other = ground_of_plane(shot, c, seen->domain);
        backdrop_pass_draw_ground(&renderer->backdrop, &other, false, &view, &seen->palette);
    }
    draw_solids(renderer, seen, &view);
}

static weft_status draw_on_top(scene_renderer *renderer, const render_figure *figure,
                               const render_camera *camera, weft_error *error) {
    const weft_status status = capsule_pass_upload(&renderer->capsules, figure, error);
    if (status != WEFT_OK) return status;
    const render_sight sight = sight_of(camera);
    if (camera->flat)
        capsule_pass_draw_flat(&renderer->capsules, camera);
    else
        capsule_pass_draw_solid(&renderer->capsules, &sight);
    return WEFT_OK;
}

static weft_status draw_legend(scene_renderer *renderer, const subject *seen, weft_error *error) {
    const render_camera screen = camera_of_screen(renderer->viewport);
    figure_clear(&renderer->figure);
    legend_add(&renderer->figure, renderer->viewport, seen->style, &seen->palette);
    return draw_on_top(renderer, &renderer->figure, &screen, error);
}

weft_status renderer_draw(scene_renderer *renderer, const snapshot *shot,
                          const render_domain *domain, const render_camera *camera,
                          const render_style *style, const render_figure *extra,
                          weft_error *error) {
    const subject seen = {shot, domain, camera, style, style_palette(style, shot->flat)};
    weft_status status = canvas_resize(&renderer->canvas, camera->viewport, error);
    if (status == WEFT_OK) status = upload_scene(renderer, &seen, error);
    if (status != WEFT_OK) return status;
    renderer->viewport = camera->viewport;
    if (shot->flat)
        draw_plane(renderer, &seen);
    else
        draw_space(renderer, &seen);
    if (extra) status = draw_on_top(renderer, extra, camera, error);
    if (status == WEFT_OK && style->strain) status = draw_legend(renderer, &seen, error);
    canvas_end(&renderer->canvas);
    if (shot->point_buffer) glFinish(); /* another context may refill it once we return */
    return status;
}

weft_status renderer_measure_depth(scene_renderer *renderer, const snapshot *shot,
                                   const render_domain *domain, const render_camera *camera,
                                   float *depths, weft_error *error) {
    const render_style bare = {0};
    const subject seen = {shot, domain, camera, &bare, style_palette(&bare, shot->flat)};
    weft_status status = upload_scene(renderer, &seen, error);
    if (status == WEFT_OK) status = depth_map_begin(&renderer->depths, camera->viewport, error);
    if (status != WEFT_OK) return status;
    render_sight sight = sight_of(camera);
    sight.is_light = sight.is_exact = true;
    draw_solids(renderer, &seen, &sight);
    depth_map_read(&renderer->depths, shot, camera, depths);
    return WEFT_OK;
}

/* It reads a copy: a driver may move a buffer that is read into the host's memory for good. */
void renderer_read_positions(const snapshot *shot) {
    if (!shot->point_buffer) return;
    const GLsizeiptr size = (GLsizeiptr)sizeof(surface_point) * shot->particle_count;
    GLuint staging = 0;
    glGenBuffers(1, &staging);
    glBindBuffer(GL_COPY_READ_BUFFER, shot->point_buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, staging);
    glBufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    const surface_point *points = glMapBuffer(GL_COPY_WRITE_BUFFER, GL_READ_ONLY);
    if (points) {
        for (int32_t i = 0; i < shot->particle_count; i++) {
            const float *position = points[i].position;
            shot->positions[i] = (vec3){position[0], position[1], position[2]};
        }
    }
    glDeleteBuffers(1, &staging); /* which unmaps it */
}

void renderer_read_pixels(const scene_renderer *renderer, uint8_t *pixels) {
    canvas_read(&renderer->canvas, pixels);
}

weft_status renderer_save_png(const scene_renderer *renderer, const char *path, weft_error *error) {
    const render_viewport size = renderer->viewport;
    uint8_t *pixels = calloc(size.height, 3 * (size_t)size.width);
    if (!pixels) return FAIL_NO_MEMORY(error);
    renderer_read_pixels(renderer, pixels);
    const weft_status status = save_png(path, size.width, size.height, pixels, error);
    free(pixels);
    return status;
}

weft_status renderer_present(scene_renderer *renderer, int32_t left, const render_figure *overlay,
                             weft_error *error) {
    const render_camera screen = camera_of_screen(renderer->viewport);
    canvas_present(&renderer->canvas, left);
    return draw_on_top(renderer, overlay, &screen, error);
}
