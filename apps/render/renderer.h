/* Turns snapshots into pictures. It knows no window: any OpenGL 3.3 core context will do, and must
 * be current in every call. */
#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "render/figure.h"

typedef struct scene_renderer scene_renderer;

typedef void gl_function(void);

/* Finds a function of the context by name, as glfwGetProcAddress and eglGetProcAddress do. */
typedef gl_function *gl_loader(const char *name);

weft_status renderer_create(gl_loader *load, scene_renderer **created, weft_error *error);

/* NULL is allowed. */
void renderer_destroy(scene_renderer *renderer);

/* Learns before any drawing whether the driver can make a picture of this size. */
weft_status renderer_reserve(scene_renderer *renderer, render_viewport size, weft_error *error);

/* Makes a picture of the camera's viewport, off the screen. The snapshots given to one renderer
 * must have the same contents whenever they have the same revision. `extra` is NULL, or a figure in
 * the world that is drawn over the scene. */
weft_status renderer_draw(scene_renderer *renderer, const snapshot *shot,
                          const render_domain *domain, const render_camera *camera,
                          const render_style *style, const render_figure *extra, weft_error *error);

/* Writes [height][width], with the top row first: how far in front of the eye the cloth, colliders,
 * loose masses and springs are at the centre of each pixel, or INFINITY. Not for a flat camera. */
weft_status renderer_measure_depth(scene_renderer *renderer, const snapshot *shot,
                                   const render_domain *domain, const render_camera *camera,
                                   float *depths, weft_error *error);

/* Brings the positions of a snapshot that has a point_buffer up to date, in single precision. */
void renderer_read_positions(const snapshot *shot);

/* The picture as RGB, [height][width][3], with the top row first. */
void renderer_read_pixels(const scene_renderer *renderer, uint8_t *pixels);

weft_status renderer_save_png(const scene_renderer *renderer, const char *path, weft_error *error);

/* Copies the picture to the default framebuffer, `left` pixels from its edge, and draws `overlay`
 * over it, in the units of camera_of_screen. */
weft_status renderer_present(scene_renderer *renderer, int32_t left, const render_figure *overlay,
                             weft_error *error);

#endif
