#include "render/canvas.h"

#include "render/failure.h"

enum { SAMPLES = 4 /* the most that every OpenGL 3.3 has */, CHANNELS = 3 };

void canvas_init(render_canvas *canvas) {
    glGenFramebuffers(1, &canvas->sampled);
    glGenFramebuffers(1, &canvas->resolved);
    glGenRenderbuffers(1, &canvas->sampled_color);
    glGenRenderbuffers(1, &canvas->sampled_depth);
    glGenRenderbuffers(1, &canvas->resolved_color);
}

void canvas_release(render_canvas *canvas) {
    glDeleteFramebuffers(2, (const GLuint[]){canvas->sampled, canvas->resolved});
    glDeleteRenderbuffers(
        3, (const GLuint[]){canvas->sampled_color, canvas->sampled_depth, canvas->resolved_color});
}

static void attach(GLuint buffer, GLenum attachment, GLenum format, GLsizei samples,
                   render_viewport viewport) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, viewport.width,
                                     viewport.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

weft_status canvas_resize(render_canvas *canvas, render_viewport viewport, weft_error *error) {
    if (viewport.width == canvas->width && viewport.height == canvas->height) return WEFT_OK;
    canvas->width = canvas->height = 0; /* a failure loses the old size too */
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->resolved);
    attach(canvas->resolved_color, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, viewport);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->sampled);
    attach(canvas->sampled_color, GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES, viewport);
    attach(canvas->sampled_depth, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, SAMPLES, viewport);
    if (glGetError() != GL_NO_ERROR ||
        glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return FAIL(error, WEFT_NO_MEMORY, "the graphics driver cannot draw %d x %d pixels",
                    viewport.width, viewport.height);
    canvas->width = viewport.width;
    canvas->height = viewport.height;
    return WEFT_OK;
}

void canvas_begin(const render_canvas *canvas, render_color background) {
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->sampled);
    glViewport(0, 0, canvas->width, canvas->height);
    glClearColor((GLfloat)background.red / 255, (GLfloat)background.green / 255,
                 (GLfloat)background.blue / 255, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void copy_pixels(const render_canvas *canvas, GLuint from, GLuint to, GLint left) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, canvas->width, canvas->height, left, 0, left + canvas->width,
                      canvas->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void canvas_end(const render_canvas *canvas) {
    copy_pixels(canvas, canvas->sampled, canvas->resolved, 0);
}

void canvas_present(const render_canvas *canvas, int32_t left) {
    copy_pixels(canvas, canvas->resolved, 0, left);
    glViewport(left, 0, canvas->width, canvas->height);
}

void canvas_read(const render_canvas *canvas, uint8_t *pixels) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->resolved);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, canvas->width, canvas->height, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    const size_t row_size = CHANNELS * (size_t)canvas->width;
    for (GLsizei row = 0; row < canvas->height / 2; row++) { /* OpenGL's first row is the lowest */
        uint8_t *restrict upper = pixels + row * row_size;
        uint8_t *restrict lower = pixels + (canvas->height - 1 - row) * row_size;
        for (size_t i = 0; i < row_size; i++) {
            const uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
}
