/* Where a prescribed motion is at a given time. */
#ifndef WEFT_MODEL_MOTION_H
#define WEFT_MODEL_MOTION_H

#include "core/vec3.h"
#include "weft/motion.h"

/* A point that was at p is at rotation (p - pivot) + pivot + shift. */
typedef struct weft_pose {
    mat3 rotation;
    vec3 pivot, shift;
    vec3 velocity, spin; /* of the pivot, and rad/s about it */
} weft_pose;

/* Where the host puts a collider: turned about its centre, and shifted. */
typedef struct weft_placement {
    mat3 rotation;
    vec3 shift;
} weft_placement;

/* For a unit axis. */
mat3 weft_rotation_about(vec3 axis, double angle);

/* rad: a rotation's axis times its angle, which is at most half a turn. */
vec3 weft_rotation_vector(mat3 rotation);

/* Between a rotation and its degrees about x, then y, then z. */
mat3 weft_rotation_of(const double degrees[3]);
vec3 weft_angles_of(mat3 rotation);

/* Keys turn about `center`. */
weft_pose weft_pose_at(const weft_motion *motion, vec3 center, double time);

/* One that is held rests where it is at time 0. */
weft_pose weft_pose_unless_held(const weft_motion *motion, vec3 center, double time, bool held);

/* First `inner`, and then `outer`. */
weft_pose weft_compose_poses(const weft_pose *outer, const weft_pose *inner);

static inline vec3 weft_pose_apply(const weft_pose *pose, vec3 p) {
    const vec3 arm = vec3_subtract(p, pose->pivot);
    /* Written as a change to p, which is then exact where nothing moves. */
    return vec3_add(p, vec3_add(vec3_subtract(mat3_apply(pose->rotation, arm), arm), pose->shift));
}

static inline vec3 weft_pose_undo(const weft_pose *pose, vec3 x) {
    const vec3 unshifted = vec3_subtract(x, pose->shift),
               arm = vec3_subtract(unshifted, pose->pivot);
    return vec3_add(unshifted, vec3_subtract(mat3_apply(mat3_transpose(pose->rotation), arm), arm));
}

/* Of the point that is now at x. */
static inline vec3 weft_pose_velocity(const weft_pose *pose, vec3 x) {
    return vec3_add(pose->velocity,
                    vec3_cross(pose->spin, vec3_subtract(x, vec3_add(pose->pivot, pose->shift))));
}

#endif
