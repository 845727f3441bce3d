#include "render/camera.h"

static const double PITCH_LIMIT = M_PI / 2 - 0.01;
static const double NEAR_PLANE = 0.02; /* of the distance to the target */
static const double MIN_DISTANCE = 1e-6, MAX_DISTANCE = 1e9;

render_camera camera_of_screen(render_viewport viewport) {
    const vec3 middle =
        vec3_scale(0.5 / viewport.density, (vec3){viewport.width, viewport.height, 0});
    return (render_camera){.viewport = viewport,
                           .target = middle,
                           .distance = middle.y,
                           .fov = M_PI / 2,
                           .flat = true};
}

camera_axes camera_get_axes(const render_camera *camera) {
    const double level = cos(camera->pitch);
    const vec3 forward = {-level * sin(camera->yaw), -sin(camera->pitch),
                          -level * cos(camera->yaw)};
    const vec3 across = {cos(camera->yaw), 0, -sin(camera->yaw)};
    const vec3 right = vec3_add_scaled(vec3_scale(cos(camera->roll), across), sin(camera->roll),
                                       vec3_cross(forward, across));
    return (camera_axes){right, vec3_cross(right, forward), forward};
}

vec3 camera_eye(const render_camera *camera) {
    return vec3_add_scaled(camera->target, -camera->distance, camera_get_axes(camera).forward);
}

double camera_depth(const render_camera *camera, vec3 point) {
    const vec3 offset = vec3_sub(point, camera->target);
    return camera->distance + vec3_dot(offset, camera_get_axes(camera).forward);
}

/* The tangents of half the horizontal and half the vertical field of view. */
static vec2 half_slopes(const render_camera *camera) {
    const double vertical = tan(camera->fov / 2);
    return (vec2){vertical * camera->viewport.width / camera->viewport.height, vertical};
}

double camera_pixel_size(const render_camera *camera, double depth) {
    const double half_height = (camera->flat ? camera->distance : depth) * half_slopes(camera).y;
    return 2 * half_height / camera->viewport.height;
}

vec2 camera_project(const render_camera *camera, vec3 point) {
    const camera_axes axes = camera_get_axes(camera);
    const vec3 offset = vec3_sub(point, camera->target);
    const double size = camera_pixel_size(camera, camera_depth(camera, point));
    return (vec2){0.5 * camera->viewport.width + vec3_dot(offset, axes.right) / size,
                  0.5 * camera->viewport.height - vec3_dot(offset, axes.up) / size};
}

/* `point`, moved across the view by a number of pixels of this size. */
static vec3 shift(const render_camera *camera, vec3 point, vec2 pixels, double size) {
    const camera_axes axes = camera_get_axes(camera);
    return vec3_add_scaled(vec3_add_scaled(point, size * pixels.x, axes.right), -size * pixels.y,
                           axes.up);
}

vec3 camera_unproject(const render_camera *camera, vec2 pixel, double depth) {
    const vec3 middle =
        vec3_add_scaled(camera->target, depth - camera->distance, camera_get_axes(camera).forward);
    const vec2 from_middle = {pixel.x - 0.5 * camera->viewport.width,
                              pixel.y - 0.5 * camera->viewport.height};
    return shift(camera, middle, from_middle, camera_pixel_size(camera, depth));
}

double camera_near_plane(const render_camera *camera) {
    return NEAR_PLANE * camera->distance;
}

mat4 camera_world_to_clip(const render_camera *camera) {
    const camera_axes axes = camera_get_axes(camera);
    const vec2 slopes = half_slopes(camera);
    const vec3 eye = camera_eye(camera);
    const vec3 x = vec3_scale(1 / slopes.x, axes.right);
    const vec3 y = vec3_scale(1 / slopes.y, axes.up);

    mat4 matrix = {0};
    mat4_set_row(&matrix, 0, x, -vec3_dot(x, eye));
    mat4_set_row(&matrix, 1, y, -vec3_dot(y, eye));
    if (camera->flat) {
        mat4_set_row(&matrix, 3, (vec3){0}, camera->distance);
    } else { /* w = depth and z = depth - 2 near, which puts the far plane at infinity */
        const double offset = -vec3_dot(axes.forward, eye);
        mat4_set_row(&matrix, 2, axes.forward, offset - 2 * camera_near_plane(camera));
        mat4_set_row(&matrix, 3, axes.forward, offset);
    }
    return matrix;
}

void camera_look_at(render_camera *camera, vec3 eye, vec3 target) {
    const vec3 back = vec3_sub(eye, target);
    camera->target = target;
    camera->distance = fmax(vec3_length(back), MIN_DISTANCE);
    camera->yaw = atan2(back.x, back.z);
    camera->pitch = atan2(back.y, hypot(back.x, back.z));
}

void camera_roll_to(render_camera *camera, vec3 up) {
    const camera_axes axes = camera_get_axes(camera);
    camera->roll += atan2(vec3_dot(up, axes.right), vec3_dot(up, axes.up));
}

void camera_fit(render_camera *camera, box bounds, double fill) {
    const camera_axes axes = camera_get_axes(camera);
    const vec2 slopes = half_slopes(camera);
    camera->target = box_center(bounds);
    camera->distance = MIN_DISTANCE;
    for (int corner = 0; corner < 8; corner++) {
        const vec3 offset = vec3_sub(box_corner(bounds, corner), camera->target);
        const double least_depth = fmax(fabs(vec3_dot(offset, axes.right)) / slopes.x,
                                        fabs(vec3_dot(offset, axes.up)) / slopes.y);
        camera->distance =
            fmax(camera->distance, least_depth / fill - vec3_dot(offset, axes.forward));
    }
}

void camera_orbit(render_camera *camera, vec2 movement) {
    if (camera->flat) return;
    const double turn_per_pixel = M_PI / camera->viewport.height;
    camera->yaw -= turn_per_pixel * movement.x;
    camera->pitch = clamp(camera->pitch + turn_per_pixel * movement.y, -PITCH_LIMIT, PITCH_LIMIT);
}

void camera_pan(render_camera *camera, vec2 movement) {
    const double size = camera_pixel_size(camera, camera->distance);
    camera->target = shift(camera, camera->target, movement, -size);
}

void camera_zoom(render_camera *camera, vec2 pixel, double factor) {
    const vec3 anchor = camera_unproject(camera, pixel, camera->distance);
    const double distance = clamp(camera->distance / factor, MIN_DISTANCE, MAX_DISTANCE);
    camera->target =
        vec3_add_scaled(anchor, distance / camera->distance, vec3_sub(camera->target, anchor));
    camera->distance = distance;
}
