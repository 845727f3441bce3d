#include "render/depth_map.h"

#include "render/failure.h"

void depth_map_release(depth_map *map) {
    glDeleteFramebuffers(1, &map->framebuffer);
    glDeleteRenderbuffers(1, &map->buffer);
    *map = (depth_map){0};
}

static bool allocate(depth_map *map, render_viewport viewport) {
    glGenFramebuffers(1, &map->framebuffer);
    glGenRenderbuffers(1, &map->buffer);
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, map->buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT32F, viewport.width, viewport.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, map->buffer);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    return glGetError() == GL_NO_ERROR &&
           glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

weft_status depth_map_begin(depth_map *map, render_viewport viewport, weft_error *error) {
    if (viewport.width != map->width || viewport.height != map->height) {
        depth_map_release(map);
        if (!allocate(map, viewport))
            return FAIL(error, WEFT_NO_MEMORY, "the graphics driver cannot draw %d x %d depths",
                        viewport.width, viewport.height);
        map->width = viewport.width;
        map->height = viewport.height;
    }
    glBindFramebuffer(GL_FRAMEBUFFER, map->framebuffer);
    glViewport(0, 0, map->width, map->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    return WEFT_OK;
}

/* With the far plane at infinity, OpenGL stores 1 - near / depth. */
static float depth_of(float stored, double near) {
    return stored < 1 ? (float)(near / (1.0 - stored)) : INFINITY;
}

/* A picture shows a disc a little under a plane. Here it is endless, and in its place. */
static void add_plane(const render_solid *plane, const render_camera *camera, float *depths) {
    const double height = solid_to_local(plane, camera_eye(camera)).y;
    if (height <= 0) return;
    const camera_axes axes = camera_get_axes(camera);
    const vec3 normal = plane->axes[1];
    const double pixel = camera_pixel_size(camera, 1);
    const render_viewport size = camera->viewport;
    for (int32_t row = 0; row < size.height; row++) {
        const vec3 middle =
            vec3_add_scaled(axes.forward, pixel * (0.5 * (size.height - 1) - row), axes.up);
        for (int32_t column = 0; column < size.width; column++) {
            const vec3 ray =
                vec3_add_scaled(middle, pixel * (column - 0.5 * (size.width - 1)), axes.right);
            const double descent = -vec3_dot(ray, normal);
            float *depth = &depths[(size_t)row * size.width + column];
            if (descent > 0) *depth = fminf(*depth, (float)(height / descent));
        }
    }
}

void depth_map_read(const depth_map *map, const snapshot *shot, const render_camera *camera,
                    float *depths) {
    glReadPixels(0, 0, map->width, map->height, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    const double near = camera_near_plane(camera);
    for (GLsizei row = 0; 2 * row < map->height; row++) { /* OpenGL's first row is the lowest */
        float *upper = depths + (size_t)row * map->width;
        float *lower = depths + (size_t)(map->height - 1 - row) * map->width;
        for (GLsizei i = 0; i < map->width; i++) {
            const float from_upper = upper[i], from_lower = lower[i];
            upper[i] = depth_of(from_lower, near);
            lower[i] = depth_of(from_upper, near);
        }
    }
    for (int32_t c = 0; c < shot->collider_count; c++)
        if (shot->colliders[c].solid.is_plane) add_plane(&shot->colliders[c].solid, camera, depths);
}
