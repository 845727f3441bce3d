#include "render/cloth_pass.h"

#include "render/failure.h"

#include <shaders.h>
#include <stdlib.h>

/* Two RGBA texels: OpenGL 3.3 has no buffer texture of three channels. */
typedef struct surface_point {
    float position[4];
    float normal[4]; /* of any length */
} surface_point;

weft_status cloth_pass_init(cloth_pass *pass, weft_error *error) {
    glGenVertexArrays(1, &pass->layout);
    glGenBuffers(1, &pass->corner_buffer);
    glBindVertexArray(pass->layout);
    glBindBuffer(GL_ARRAY_BUFFER, pass->corner_buffer);
    glEnableVertexAttribArray(0);
    glVertexAttribIPointer(0, 1, GL_INT, sizeof(snapshot_corner),
                           buffer_offset(offsetof(snapshot_corner, particle)));
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, sizeof(snapshot_corner),
                          buffer_offset(offsetof(snapshot_corner, uv)));

    glGenBuffers(1, &pass->surface_buffer);
    glGenTextures(1, &pass->surface_texture);
    glBindBuffer(GL_TEXTURE_BUFFER, pass->surface_buffer);
    glBindTexture(GL_TEXTURE_BUFFER, pass->surface_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, pass->surface_buffer);
    return program_build(shader_cloth_vert, shader_cloth_frag, &pass->program, error);
}

void cloth_pass_release(cloth_pass *pass) {
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->layout);
    glDeleteBuffers(1, &pass->corner_buffer);
    glDeleteBuffers(1, &pass->surface_buffer);
    glDeleteTextures(1, &pass->surface_texture);
    free(pass->surface);
}

static bool upload_triangles(cloth_pass *pass, const snapshot *shot) {
    surface_point *surface = realloc(pass->surface, shot->particle_count * sizeof *surface);
    if (!surface) return false;
    pass->surface = surface;
    pass->revision = shot->revision;
    glBindBuffer(GL_ARRAY_BUFFER, pass->corner_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(pass->corner_count * sizeof *shot->corners),
                 shot->corners, GL_STATIC_DRAW);
    return true;
}

/* A particle's normal is the sum of its triangles' normals, weighted by area. */
static void compute_surface(surface_point *surface, const snapshot *shot) {
    for (int32_t i = 0; i < shot->particle_count; i++) {
        surface[i] = (surface_point){0};
        vec3_store_float(shot->positions[i], surface[i].position);
    }
    for (int32_t t = 0; t < shot->triangle_count; t++) {
        const snapshot_corner *corners = &shot->corners[3 * (size_t)t];
        const vec3 origin = shot->positions[corners[0].particle];
        float normal[3];
        vec3_store_float(vec3_cross(vec3_sub(shot->positions[corners[1].particle], origin),
                                    vec3_sub(shot->positions[corners[2].particle], origin)),
                         normal);
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                surface[corners[k].particle].normal[axis] += normal[axis];
    }
}

weft_status cloth_pass_upload(cloth_pass *pass, const snapshot *shot, weft_error *error) {
    pass->corner_count = 3 * shot->triangle_count;
    if (pass->corner_count == 0) return WEFT_OK;
    if (pass->revision != shot->revision && !upload_triangles(pass, shot))
        return FAIL_NO_MEMORY(error);
    compute_surface(pass->surface, shot);
    glBindBuffer(GL_TEXTURE_BUFFER, pass->surface_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(shot->particle_count * sizeof *pass->surface),
                 pass->surface, GL_STREAM_DRAW);
    return WEFT_OK;
}

void cloth_pass_draw(const cloth_pass *pass, const render_sight *sight) {
    program_use(pass->program, sight);
    glBindTexture(GL_TEXTURE_BUFFER, pass->surface_texture);
    glBindVertexArray(pass->layout);
    glDrawArrays(GL_TRIANGLES, 0, pass->corner_count);
}
