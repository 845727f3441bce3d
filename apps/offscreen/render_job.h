/* Renders a run with no display. The frames are first stored, while the world is stepped, and then
 * drawn, when it is known where the camera must stand. */
#ifndef OFFSCREEN_RENDER_JOB_H
#define OFFSCREEN_RENDER_JOB_H

#include "render/camera.h"
#include "render/style.h"
#include "weft/base.h"

typedef struct render_job render_job;

/* Starts OpenGL, and makes sure that it can draw this size. */
weft_status render_job_create(render_viewport size, const render_style *style, render_job **created,
                              weft_error *error);

/* As picture_writer_open. All outputs are added before the first frame is taken. */
weft_status render_job_add_output(render_job *made, const char *path, double rate,
                                  weft_error *error);

/* Stores the next frame. The world's contents must not change between frames. */
weft_status render_job_add_frame(render_job *made, const weft_world *world, weft_error *error);

/* The same for a frame of a recording of that world. `positions` is [particle_count][3]. */
weft_status render_job_add_recorded(render_job *made, const weft_world *world, double time,
                                    const double *positions, weft_error *error);

/* Hears the share of the frames that is drawn. False ends the videos there. */
typedef bool render_job_watcher(void *user, double share);

/* Draws the frames, of which there must be one, and completes the outputs. Call it once. */
weft_status render_job_draw(render_job *made, bool blew_up, render_job_watcher *watch, void *user,
                            weft_error *error);

/* An output that was not completed is left as it was found. NULL is allowed. */
void render_job_destroy(render_job *made);

#endif
