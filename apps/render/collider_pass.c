#include "render/collider_pass.h"

#include <shaders.h>

enum { ARC_CELLS = 8, FACE_CELLS = 2 * ARC_CELLS + 1, CUBE_FACES = 6 };

/* Of half a box's shortest side. Rounded edges catch the light, and stay under the triangles of a
 * cloth whose particles lie on either side. */
static const double BEVEL = 0.15;

weft_status collider_pass_init(collider_pass *pass, weft_error *error) {
    glGenVertexArrays(1, &pass->empty_layout);
    const weft_status status =
        program_build(shader_rectangle_vert, shader_flat_collider_frag, &pass->flat_program, error);
    if (status != WEFT_OK) return status;
    return solid_programs_build(shader_solid_collider_vert, shader_solid_collider_frag,
                                &pass->solid, error);
}

void collider_pass_release(collider_pass *pass) {
    glDeleteProgram(pass->flat_program);
    solid_programs_delete(pass->solid);
    glDeleteVertexArrays(1, &pass->empty_layout);
}

void collider_pass_draw_flat(const collider_pass *pass, const snapshot *shot,
                             const render_domain *domain, const render_camera *camera) {
    const GLuint program = pass->flat_program;
    const render_sight sight = sight_of(camera);
    const double pixel = camera_pixel_size(camera, camera->distance);
    program_use(program, &sight);
    program_set_float(program, "pixel", pixel);
    program_set_float(program, "outline", 1.5 * camera->viewport.density);
    program_set_float(program, "grid_spacing", domain->grid_spacing);
    glBindVertexArray(pass->empty_layout);
    for (int32_t c = 0; c < shot->collider_count; c++) {
        const render_solid *solid = &shot->colliders[c].solid;
        const box region = solid->is_plane ? domain_open_region(&shot->walls, camera)
                                           : box_pad(solid_bounds(solid), pixel);
        program_set_solid(program, solid);
        program_set_int(program, "is_plane", solid->is_plane);
        program_draw_region(program, region);
    }
}

static render_solid bevelled(render_solid solid) {
    const double bevel = BEVEL * fmin(solid.half.x, fmin(solid.half.y, solid.half.z));
    solid.half = vec3_sub(solid.half, (vec3){bevel, bevel, bevel});
    solid.radius += bevel;
    return solid;
}

void collider_pass_draw_solid(const collider_pass *pass, const snapshot *shot,
                              const render_sight *sight) {
    const GLuint program = solid_programs_use(pass->solid, sight);
    program_set_int(program, "arc_cells", ARC_CELLS);
    glBindVertexArray(pass->empty_layout);
    glEnable(GL_CULL_FACE);
    for (int32_t c = 0; c < shot->collider_count; c++) {
        if (shot->colliders[c].solid.is_plane || shot->colliders[c].solid.is_mesh) continue;
        const render_solid solid =
            sight->is_exact ? shot->colliders[c].solid : bevelled(shot->colliders[c].solid);
        program_set_solid(program, &solid);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 2 * (FACE_CELLS + 1), CUBE_FACES * FACE_CELLS);
    }
    glDisable(GL_CULL_FACE);
}
