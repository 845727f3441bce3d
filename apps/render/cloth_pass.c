#include "render/cloth_pass.h"

#include "render/failure.h"

#include <shaders.h>
#include <stdio.h>
#include <stdlib.h>

static const double SEAM_WIDTH = 1.7; /* points */

weft_status cloth_pass_init(cloth_pass *pass, weft_error *error) {
    glGenVertexArrays(1, &pass->layout);
    glGenBuffers(1, &pass->index_buffer);
    glGenBuffers(1, &pass->vertex_buffer);
    glGenBuffers(1, &pass->point_buffer);
    glGenTextures(1, &pass->point_texture);
    glBindVertexArray(pass->layout);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, pass->index_buffer);
    glBindBuffer(GL_ARRAY_BUFFER, pass->vertex_buffer);
    glEnableVertexAttribArray(0);
    glVertexAttribIPointer(0, 1, GL_INT, sizeof(snapshot_corner),
                           buffer_offset(offsetof(snapshot_corner, particle)));
    declare_attribute(1, 2, sizeof(snapshot_corner), offsetof(snapshot_corner, uv));
    glEnableVertexAttribArray(2);
    glVertexAttribIPointer(2, 1, GL_INT, sizeof(snapshot_corner),
                           buffer_offset(offsetof(snapshot_corner, seams)));

    const weft_status status =
        solid_programs_build(shader_cloth_vert, shader_cloth_frag, &pass->programs, error);
    if (status != WEFT_OK) return status;
    return program_build(shader_cloth_vert, shader_wire_frag, &pass->wire_program, error);
}

void cloth_pass_release(cloth_pass *pass) {
    solid_programs_delete(pass->programs);
    glDeleteProgram(pass->wire_program);
    glDeleteVertexArrays(1, &pass->layout);
    glDeleteBuffers(3,
                    (const GLuint[]){pass->index_buffer, pass->vertex_buffer, pass->point_buffer});
    glDeleteTextures(1, &pass->point_texture);
    surface_release(&pass->surface);
    for (int32_t c = 0; c < pass->texture_count; c++) texture_release(&pass->textures[c]);
    free(pass->textures);
}

static void show_points(const cloth_pass *pass, GLuint buffer) {
    glActiveTexture(GL_TEXTURE0 + POINTS_UNIT);
    glBindTexture(GL_TEXTURE_BUFFER, pass->point_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, 0); /* so that a buffer that was resized is seen anew */
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, buffer);
    glActiveTexture(GL_TEXTURE0);
}

static weft_status update_textures(cloth_pass *pass, const snapshot *shot, weft_error *error) {
    if (shot->cloth_count > pass->texture_count) {
        render_texture *grown = reallocarray(pass->textures, shot->cloth_count, sizeof *grown);
        if (!grown) return FAIL_NO_MEMORY(error);
        pass->textures = grown;
        while (pass->texture_count < shot->cloth_count)
            grown[pass->texture_count++] = (render_texture){0};
    }
    weft_status status = WEFT_OK;
    for (int32_t c = 0; c < pass->texture_count && status == WEFT_OK; c++)
        status = texture_update(&pass->textures[c],
                                c < shot->cloth_count ? shot->cloths[c].texture : NULL, error);
    return status;
}

weft_status cloth_pass_upload(cloth_pass *pass, const snapshot *shot, const render_style *style,
                              weft_error *error) {
    render_surface *surface = &pass->surface;
    pass->corner_count = 3 * shot->triangle_count;
    if (pass->revision != shot->revision) pass->revision = 0;
    if (shot->point_buffer) show_points(pass, shot->point_buffer);
    if (pass->corner_count == 0) return WEFT_OK;
    if (pass->revision == 0) {
        const weft_status status = update_textures(pass, shot, error);
        if (status != WEFT_OK) return status;
        if (!surface_build(surface, shot)) return FAIL_NO_MEMORY(error);
        fill_buffer(pass->index_buffer, surface->indices, pass->corner_count,
                    sizeof *surface->indices, GL_STATIC_DRAW);
        fill_buffer(pass->vertex_buffer, surface->vertices, surface->vertex_count,
                    sizeof *surface->vertices, GL_STATIC_DRAW);
        pass->revision = shot->revision;
    }
    if (shot->point_buffer) return WEFT_OK;
    surface_update(surface, shot, style->strain);
    fill_buffer(pass->point_buffer, surface->points, shot->particle_count, sizeof *surface->points,
                GL_STREAM_DRAW);
    show_points(pass, pass->point_buffer);
    return WEFT_OK;
}

static void draw_triangles(const cloth_pass *pass, int32_t first, int32_t count) {
    glBindVertexArray(pass->layout);
    glDrawElements(GL_TRIANGLES, 3 * count, GL_UNSIGNED_INT,
                   buffer_offset(sizeof(uint32_t[3]) * first));
}

static void set_style(GLuint program, const render_style *style) {
    program_set_int(program, "pattern", (GLint)style->pattern);
    program_set_float(program, "strain_range", style->strain ? style->strain_range : 0);
    program_set_int(program, "shows_fit", style->fit);
    for (int32_t i = 0; i < STRAIN_STOP_COUNT; i++) {
        char name[32];
        snprintf(name, sizeof name, "strain_stops[%d]", i);
        program_set_color(program, name, style_scale_color(style, i / (STRAIN_STOP_COUNT - 1.0)));
    }
}

static void set_look(GLuint program, const snapshot_cloth *cloth, const render_texture *texture) {
    program_set_color(program, "front_dye", cloth->dye.front);
    program_set_color(program, "back_dye", cloth->dye.back);
    program_set_int(program, "is_solid", cloth->dye.is_solid);
    program_set_int(program, "has_image", cloth->texture != NULL);
    program_set_int(program, "image", IMAGE_UNIT);
    program_set_float(program, "image_aspect", cloth->is_to_scale ? texture->aspect : 1);
    glActiveTexture(GL_TEXTURE0 + IMAGE_UNIT);
    glBindTexture(GL_TEXTURE_2D, texture->name);
    glActiveTexture(GL_TEXTURE0);
}

void cloth_pass_draw(const cloth_pass *pass, const snapshot *shot, const render_sight *sight,
                     const render_style *style) {
    if (pass->corner_count == 0) return;
    const GLuint program = solid_programs_use(pass->programs, sight);
    set_style(program, style);
    program_set_float(program, "seam_width", SEAM_WIDTH * sight->density);
    if (style->wireframe && !sight->is_light) glEnable(GL_POLYGON_OFFSET_FILL);
    glPolygonOffset(1.5f, 2); /* behind the wires */
    for (int32_t c = 0; c < shot->cloth_count; c++) {
        const snapshot_cloth *cloth = &shot->cloths[c];
        set_look(program, cloth, &pass->textures[c]);
        draw_triangles(pass, cloth->first_triangle, cloth->triangle_count);
    }
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void cloth_pass_draw_wires(const cloth_pass *pass, const render_camera *camera) {
    const render_sight sight = sight_of(camera);
    const double pixels = pass->surface.edge_length / camera_pixel_size(camera, camera->distance);
    program_use(pass->wire_program, &sight);
    program_set_float(pass->wire_program, "opacity", clamp(pixels / 24, 0.03, 0.6));
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    draw_triangles(pass, 0, pass->corner_count / 3);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}
