/* Draws what lies behind a scene: squared paper in 2D, and a ground with a shadow in 3D. Neither
 * is part of the simulation, and neither hides anything. */
#ifndef RENDER_BACKDROP_PASS_H
#define RENDER_BACKDROP_PASS_H

#include "render/program.h"
#include "render/stage.h"

typedef struct backdrop_pass {
    GLuint paper_program, ground_program;
    GLuint empty_layout;
    GLuint shadow_framebuffer, shadow_texture;
} backdrop_pass;

/* A level disc. */
typedef struct render_ground {
    vec3 center;
    double radius;
    double grid_spacing;
} render_ground;

/* A little below the stage, and below every particle. */
render_ground ground_under(const snapshot *shot, const render_stage *stage);

weft_status backdrop_pass_init(backdrop_pass *pass, weft_error *error);
void backdrop_pass_release(backdrop_pass *pass);

/* Until another framebuffer is bound, whatever is drawn with the returned sight casts a shadow. */
render_sight backdrop_pass_begin_shadow(const backdrop_pass *pass, const render_ground *ground,
                                        const render_sight *view);

void backdrop_pass_draw_ground(const backdrop_pass *pass, const render_ground *ground,
                               const render_sight *view);

void backdrop_pass_draw_paper(const backdrop_pass *pass, const weft_walls *walls,
                              double grid_spacing, const render_camera *camera);

#endif
