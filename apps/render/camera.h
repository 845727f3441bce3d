/* A camera that orbits a target, with y up. Pixels count right and down from the top left. */
#ifndef RENDER_CAMERA_H
#define RENDER_CAMERA_H

#include "render/geometry.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct render_viewport {
    int32_t width, height; /* pixels, at least 1 */
    double density;        /* pixels in a point: 2 on a typical high-density screen */
} render_viewport;

typedef struct render_camera {
    render_viewport viewport;
    vec3 target;
    double distance;   /* from the eye to the target */
    double yaw, pitch; /* rad; with both 0 the eye is on the +z side, and pitch lifts it */
    double fov;        /* rad, vertical */
    bool flat;   /* for 2D: it cannot orbit, and shows every depth at the scale of the target's */
    double roll; /* rad, about the line of sight: it turns the top of the view to the right */
} render_camera;

/* Right, up and forward, as the camera sees them. */
typedef struct camera_axes {
    vec3 right, up, forward;
} camera_axes;

/* A flat camera in which one unit is one point, with the origin at the bottom left. */
render_camera camera_of_screen(render_viewport viewport);

camera_axes camera_get_axes(const render_camera *camera);
vec3 camera_eye(const render_camera *camera);

/* How far a point is in front of the eye. */
double camera_depth(const render_camera *camera, vec3 point);

/* The length in the world that one pixel covers at this depth. */
double camera_pixel_size(const render_camera *camera, double depth);

/* These two undo each other. The depth must be positive. */
vec2 camera_project(const render_camera *camera, vec3 point);
vec3 camera_unproject(const render_camera *camera, vec2 pixel, double depth);

/* Nothing is seen at a lesser depth. */
double camera_near_plane(const render_camera *camera);

mat4 camera_world_to_clip(const render_camera *camera);

void camera_look_at(render_camera *camera, vec3 eye, vec3 target);

/* Rolls until `up` points to the top of the view. */
void camera_roll_to(render_camera *camera, vec3 up);

/* Aims at the centre of the box from the same direction, as near as shows all of it inside
 * `fill` times the width and height. The box must be more than a point. */
void camera_fit(render_camera *camera, box bounds, double fill);

/* The scene follows a pointer that has moved this many pixels. */
void camera_orbit(render_camera *camera, vec2 movement);
void camera_pan(render_camera *camera, vec2 movement);

/* Magnifies by `factor`. What is under `pixel` at the target's depth stays there. */
void camera_zoom(render_camera *camera, vec2 pixel, double factor);

#endif
