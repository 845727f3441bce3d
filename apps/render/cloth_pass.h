/* Draws the surfaces of cloths. Triangles are uploaded once a revision, and particles once a
 * frame unless they are on the card already. Shaders read them through the texture POINTS_UNIT. */
#ifndef RENDER_CLOTH_PASS_H
#define RENDER_CLOTH_PASS_H

#include "render/program.h"
#include "render/surface.h"
#include "render/texture.h"

typedef struct cloth_pass {
    solid_programs programs;
    GLuint wire_program, layout;
    GLuint index_buffer, vertex_buffer, point_buffer, point_texture;
    render_surface surface;
    render_texture *textures; /* of each cloth */
    int32_t texture_count;
    uint64_t revision;
    GLsizei corner_count;
} cloth_pass;

weft_status cloth_pass_init(cloth_pass *pass, weft_error *error);
void cloth_pass_release(cloth_pass *pass);

weft_status cloth_pass_upload(cloth_pass *pass, const snapshot *shot, const render_style *style,
                              weft_error *error);

/* The snapshot is the one that was uploaded. */
void cloth_pass_draw(const cloth_pass *pass, const snapshot *shot, const render_sight *sight,
                     const render_style *style);

/* The edges of the triangles, which fade as they crowd. */
void cloth_pass_draw_wires(const cloth_pass *pass, const render_camera *camera);

#endif
