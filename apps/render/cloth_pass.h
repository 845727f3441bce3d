/* Draws the surfaces of cloths. Triangles are uploaded once a revision, and particles once a
 * frame. */
#ifndef RENDER_CLOTH_PASS_H
#define RENDER_CLOTH_PASS_H

#include "render/program.h"
#include "render/snapshot.h"

typedef struct cloth_pass {
    GLuint program, layout;
    GLuint corner_buffer;
    GLuint surface_buffer, surface_texture;
    struct surface_point *surface; /* [particle_count] */
    uint64_t revision;
    GLsizei corner_count;
} cloth_pass;

weft_status cloth_pass_init(cloth_pass *pass, weft_error *error);
void cloth_pass_release(cloth_pass *pass);

weft_status cloth_pass_upload(cloth_pass *pass, const snapshot *shot, weft_error *error);

void cloth_pass_draw(const cloth_pass *pass, const render_sight *sight);

#endif
