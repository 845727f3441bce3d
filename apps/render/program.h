/* Shader programs, and the uniforms that they all have. */
#ifndef RENDER_PROGRAM_H
#define RENDER_PROGRAM_H

#include "render/camera.h"
#include "render/solid.h"
#include "render/style.h"

#include <glad/gl.h>

/* How one pass sees the world: the uniforms of common.glsl. */
typedef struct render_sight {
    mat4 world_to_clip;
    vec3 eye;
    vec3 to_light; /* a unit vector that points above the horizon */
    bool is_light; /* the pass only casts shadows, or measures depth: it shades nothing */
    bool is_exact; /* boxes keep their sharp edges */
    mat4 world_to_shadow;
    double shadow_texel; /* its size in the world, or 0 with no shadows */
    double density;      /* pixels in a point */
} render_sight;

enum { SHADOW_HEIGHTS_UNIT = 1, POINTS_UNIT = 2, IMAGE_UNIT = 3 }; /* of textures */

/* The light is over the viewer's left shoulder, wherever the camera goes. */
render_sight sight_of(const render_camera *camera);

/* The sources come from "shaders.h". The caller deletes the program, after a failure too. */
weft_status program_build(const char *vertex_source, const char *fragment_source, GLuint *program,
                          weft_error *error);

void program_use(GLuint program, const render_sight *sight);

/* A solid is drawn with one program for the eye, and a cheaper one for the light. */
typedef struct solid_programs {
    GLuint lit, caster;
} solid_programs;

weft_status solid_programs_build(const char *vertex_source, const char *fragment_source,
                                 solid_programs *programs, weft_error *error);
void solid_programs_delete(solid_programs programs);

/* Uses the one that suits the sight, and returns it. */
GLuint solid_programs_use(solid_programs programs, const render_sight *sight);

/* These act on the program in use. */
void program_set_int(GLuint program, const char *name, GLint value);
void program_set_float(GLuint program, const char *name, double value);
void program_set_color(GLuint program, const char *name, render_color color);
void program_set_solid(GLuint program, const render_solid *solid); /* the uniform `solid` */

/* For a program in use that starts with rectangle.vert. A layout must be bound. `half_x` and
 * `half_y` reach from the centre to two sides; a region is seen along z, and may be empty. */
void program_draw_rectangle(GLuint program, vec3 center, vec3 half_x, vec3 half_y);
void program_draw_region(GLuint program, box region);

/* Of floats, in the array buffer that is bound. */
void declare_attribute(GLuint location, GLint components, GLsizei stride, size_t offset);

/* Replaces its contents, and leaves the bindings of a layout alone. */
void fill_buffer(GLuint buffer, const void *items, size_t count, size_t size, GLenum usage);

/* OpenGL takes an offset into a buffer as a pointer. */
static inline const void *buffer_offset(size_t bytes) {
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
}

#endif
