#include "render/backdrop_pass.h"

#include <shaders.h>

enum { SHADOW_SIZE = 512 };

static const double SHADOW_REACH = 100; /* of the ground's radius: the highest that casts one */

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
        program_build(shader_rectangle_vert, shader_paper_frag, &pass->paper_program, error);
    if (status != WEFT_OK) return status;
    return program_build(shader_rectangle_vert, shader_ground_frag, &pass->ground_program, error);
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

    /* A point slides along the light to the ground, whose disc then fills the texture. What is
     * under the ground is clipped. */
    const vec3 *axes = ground->plane.axes;
    const vec3 light = view->to_light, up = axes[1];
    render_sight shadow = {.eye = view->eye, .to_light = light};
    for (int row = 0; row < 2; row++) {
        const vec3 along = row == 0 ? axes[0] : axes[2];
        const vec3 slid = vec3_add_scaled(along, -vec3_dot(light, along) / vec3_dot(light, up), up);
        const vec3 gradient = vec3_scale(1 / ground->radius, slid);
        mat4_set_row(&shadow.world_to_clip, row, gradient, -vec3_dot(gradient, ground->center));
    }
    const vec3 height = vec3_scale(2 / (SHADOW_REACH * ground->radius), up);
    mat4_set_row(&shadow.world_to_clip, 2, height, -1 - vec3_dot(height, ground->center));
    mat4_set_row(&shadow.world_to_clip, 3, (vec3){0}, 1);
    return shadow;
}

void backdrop_pass_draw_ground(const backdrop_pass *pass, const render_ground *ground,
                               bool has_shadow, const render_sight *view) {
    const render_solid *plane = &ground->plane;
    const bool is_collider = ground->collider >= 0;
    if (is_collider && solid_to_local(plane, view->eye).y <= 0) return;
    glBindTexture(GL_TEXTURE_2D, pass->shadow_texture);
    if (has_shadow) glGenerateMipmap(GL_TEXTURE_2D);

    const GLuint program = pass->ground_program;
    program_use(program, view);
    program_set_solid(program, plane);
    program_set_float(program, "grid_spacing", ground->grid_spacing);
    program_set_int(program, "is_collider", is_collider);
    program_set_int(program, "has_shadow", has_shadow);
    glBindVertexArray(pass->empty_layout);
    if (is_collider) glEnable(GL_DEPTH_TEST);
    program_draw_rectangle(program, ground->center, vec3_scale(ground->radius, plane->axes[0]),
                           vec3_scale(ground->radius, plane->axes[2]));
    glDisable(GL_DEPTH_TEST);
}

void backdrop_pass_draw_paper(const backdrop_pass *pass, const weft_walls *walls,
                              double grid_spacing, const render_camera *camera) {
    const render_sight view = sight_of(camera);
    program_use(pass->paper_program, &view);
    program_set_float(pass->paper_program, "grid_spacing", grid_spacing);
    glBindVertexArray(pass->empty_layout);
    program_draw_region(pass->paper_program, stage_open_region(walls, camera));
}
