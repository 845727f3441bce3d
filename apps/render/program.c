#include "render/program.h"

#include "render/failure.h"

#include <shaders.h>

enum { LOG_CAPACITY = 900 };

render_sight sight_of(const render_camera *camera) {
    const double azimuth = camera->yaw - 0.9;
    return (render_sight){.world_to_clip = camera_world_to_clip(camera),
                          .eye = camera_eye(camera),
                          .density = camera->viewport.density,
                          .to_light = vec3_unit((vec3){sin(azimuth), 1.3, cos(azimuth)})};
}

static bool attach_shader(GLuint program, GLenum kind, const char *source, char log[LOG_CAPACITY]) {
    const GLuint shader = glCreateShader(kind);
    const char *const parts[] = {shader_common_glsl, "#line 1\n", source};
    glShaderSource(shader, sizeof parts / sizeof *parts, parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, LOG_CAPACITY, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader); /* it lives as long as the program */
    return compiled;
}

static bool link_program(GLuint program, char log[LOG_CAPACITY]) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, LOG_CAPACITY, NULL, log);
    return linked;
}

weft_status program_build(const char *vertex_source, const char *fragment_source, GLuint *program,
                          weft_error *error) {
    char log[LOG_CAPACITY] = "";
    *program = glCreateProgram();
    if (attach_shader(*program, GL_VERTEX_SHADER, vertex_source, log) &&
        attach_shader(*program, GL_FRAGMENT_SHADER, fragment_source, log) &&
        link_program(*program, log))
        return WEFT_OK;
    return FAIL(error, WEFT_IO_ERROR, "the graphics driver rejects a shader: %s", log);
}

static void set_vec3(GLuint program, const char *name, vec3 value) {
    glUniform3f(glGetUniformLocation(program, name), (float)value.x, (float)value.y,
                (float)value.z);
}

void program_use(GLuint program, const render_sight *sight) {
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "world_to_clip"), 1, GL_FALSE,
                       &sight->world_to_clip.columns[0][0]);
    set_vec3(program, "eye", sight->eye);
    set_vec3(program, "to_light", sight->to_light);
    glUniformMatrix4fv(glGetUniformLocation(program, "world_to_shadow"), 1, GL_FALSE,
                       &sight->world_to_shadow.columns[0][0]);
    program_set_float(program, "shadow_texel", sight->shadow_texel);
    program_set_int(program, "shadow_heights", SHADOW_HEIGHTS_UNIT);
    program_set_int(program, "particle_points", POINTS_UNIT);
}

weft_status solid_programs_build(const char *vertex_source, const char *fragment_source,
                                 solid_programs *programs, weft_error *error) {
    const weft_status status = program_build(vertex_source, fragment_source, &programs->lit, error);
    if (status != WEFT_OK) return status;
    return program_build(vertex_source, shader_caster_frag, &programs->caster, error);
}

void solid_programs_delete(solid_programs programs) {
    glDeleteProgram(programs.lit);
    glDeleteProgram(programs.caster);
}

GLuint solid_programs_use(solid_programs programs, const render_sight *sight) {
    const GLuint program = sight->is_light ? programs.caster : programs.lit;
    program_use(program, sight);
    return program;
}

void program_set_int(GLuint program, const char *name, GLint value) {
    glUniform1i(glGetUniformLocation(program, name), value);
}

void program_set_float(GLuint program, const char *name, double value) {
    glUniform1f(glGetUniformLocation(program, name), (float)value);
}

void program_set_color(GLuint program, const char *name, render_color color) {
    set_vec3(program, name, vec3_scale(1.0 / 255, (vec3){color.red, color.green, color.blue}));
}

void program_set_solid(GLuint program, const render_solid *solid) {
    set_vec3(program, "solid.center", solid->center);
    set_vec3(program, "solid.axes[0]", solid->axes[0]);
    set_vec3(program, "solid.axes[1]", solid->axes[1]);
    set_vec3(program, "solid.axes[2]", solid->axes[2]);
    set_vec3(program, "solid.half_size", solid->half);
    program_set_float(program, "solid.radius", solid->radius);
}

void program_draw_rectangle(GLuint program, vec3 center, vec3 half_x, vec3 half_y) {
    set_vec3(program, "center", center);
    set_vec3(program, "axes[0]", half_x);
    set_vec3(program, "axes[1]", half_y);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void program_draw_region(GLuint program, box region) {
    const vec3 center = box_center(region), half = vec3_sub(region.high, center);
    if (half.x > 0 && half.y > 0)
        program_draw_rectangle(program, center, (vec3){half.x, 0, 0}, (vec3){0, half.y, 0});
}

void declare_attribute(GLuint location, GLint components, GLsizei stride, size_t offset) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, stride, buffer_offset(offset));
}

void fill_buffer(GLuint buffer, const void *items, size_t count, size_t size, GLenum usage) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(count * size), items, usage);
}
