#include "render/backdrop_pass.h"

#include <shaders.h>

enum { SHADOW_SIZE = 512 };

render_ground ground_under(const snapshot *shot, const render_stage *stage) {
    vec3 center = box_center(stage->bounds);
    center.y = fmin(stage->bounds.low.y - 0.05 * stage->size,
                    snapshot_bounds(shot).low.y - 0.01 * stage->size);
    return (render_ground){center, 1.1 * stage->size, stage->grid_spacing};
}

static void create_shadow_target(backdrop_pass *pass) {
    glGenTextures(1, &pass->shadow_texture);
    glBindTexture(GL_TEXTURE_2D, pass->shadow_texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SHADOW_SIZE, SHADOW_SIZE, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenerateMipmap(GL_TEXTURE_2D);
    glGenFramebuffers(1, &pass->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, pass->shadow_framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           pass->shadow_texture, 0);
}

weft_status backdrop_pass_init(backdrop_pass *pass, weft_error *error) {
    glGenVertexArrays(1, &pass->empty_layout);
    create_shadow_target(pass);
    const weft_status status =
        program_build(shader_backdrop_vert, shader_paper_frag, &pass->paper_program, error);
    if (status != WEFT_OK) return status;
    return program_build(shader_backdrop_vert, shader_ground_frag, &pass->ground_program, error);
}

void backdrop_pass_release(backdrop_pass *pass) {
    glDeleteProgram(pass->paper_program);
    glDeleteProgram(pass->ground_program);
    glDeleteVertexArrays(1, &pass->empty_layout);
    glDeleteFramebuffers(1, &pass->shadow_framebuffer);
    glDeleteTextures(1, &pass->shadow_texture);
}

render_sight backdrop_pass_begin_shadow(const backdrop_pass *pass, const render_ground *ground,
                                        const render_sight *view) {
    glBindFramebuffer(GL_FRAMEBUFFER, pass->shadow_framebuffer);
    glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
    glClearBufferfv(GL_COLOR, 0, (const GLfloat[4]){0});

    /* A point slides along the light to the ground, whose x and z then fill the texture. */
    const vec3 light = view->to_light;
    const vec3 x = vec3_scale(1 / ground->radius, (vec3){1, -light.x / light.y, 0});
    const vec3 z = vec3_scale(1 / ground->radius, (vec3){0, -light.z / light.y, 1});
    render_sight shadow = {.eye = view->eye, .to_light = light};
    mat4_set_row(&shadow.world_to_clip, 0, x, -vec3_dot(x, ground->center));
    mat4_set_row(&shadow.world_to_clip, 1, z, -vec3_dot(z, ground->center));
    mat4_set_row(&shadow.world_to_clip, 3, (vec3){0}, 1);
    return shadow;
}

/* Draws with `program`, which is in use. */
static void draw_rectangle(const backdrop_pass *pass, GLuint program, vec3 center,
                           const vec3 axes[2], double grid_spacing) {
    program_set_vec3(program, "center", center);
    program_set_vec3(program, "axes[0]", axes[0]);
    program_set_vec3(program, "axes[1]", axes[1]);
    program_set_float(program, "grid_spacing", grid_spacing);
    glBindVertexArray(pass->empty_layout);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void backdrop_pass_draw_ground(const backdrop_pass *pass, const render_ground *ground,
                               const render_sight *view) {
    const vec3 axes[2] = {{ground->radius, 0, 0}, {0, 0, ground->radius}};
    glBindTexture(GL_TEXTURE_2D, pass->shadow_texture);
    glGenerateMipmap(GL_TEXTURE_2D);
    program_use(pass->ground_program, view);
    draw_rectangle(pass, pass->ground_program, ground->center, axes, ground->grid_spacing);
}

void backdrop_pass_draw_paper(const backdrop_pass *pass, const weft_walls *walls,
                              double grid_spacing, const render_camera *camera) {
    const box open = stage_open_region(walls, camera);
    const vec3 half = vec3_sub(open.high, box_center(open));
    if (half.x <= 0 || half.y <= 0) return;
    const vec3 axes[2] = {{half.x, 0, 0}, {0, half.y, 0}};
    const render_sight view = sight_of(camera);
    program_use(pass->paper_program, &view);
    draw_rectangle(pass, pass->paper_program, box_center(open), axes, grid_spacing);
}
