#include "model/motion.h"

/* Rodrigues' formula. */
mat3 weft_rotation_about(vec3 axis, double angle) {
    const mat3 in_plane = mat3_add_scaled(mat3_scalar(cos(angle)), sin(angle), mat3_cross(axis));
    return mat3_add_outer(in_plane, 1 - cos(angle), axis, axis);
}

/* The last key that is before `time`, or the first. On a key, the motion is the one that arrives.
 */
static int32_t find_key(const weft_motion *motion, double time) {
    int32_t low = 0;
    for (int32_t high = motion->key_count; high - low > 1;) {
        const int32_t middle = low + (high - low) / 2;
        *(motion->keys[middle].time < time ? &low : &high) = middle;
    }
    return low;
}

static void follow_keys(weft_pose *pose, const weft_motion *motion, double time) {
    const int32_t index = find_key(motion, time);
    const weft_motion_key *from = &motion->keys[index];
    const bool held = index + 1 == motion->key_count || time <= from->time;
    const weft_motion_key *to = held ? from : from + 1;
    const double rate = held ? 0 : 1 / (to->time - from->time), elapsed = time - from->time;
    pose->velocity =
        vec3_scale(rate, vec3_subtract(vec3_from(to->translate), vec3_from(from->translate)));
    pose->shift = vec3_add_scaled(vec3_from(from->translate), elapsed, pose->velocity);
    for (int32_t c = 0; c < 3; c++) {
        const vec3 axis = {c == 0, c == 1, c == 2};
        const double turning = rate * (to->rotate[c] - from->rotate[c]) * M_PI / 180;
        const mat3 turn =
            weft_rotation_about(axis, from->rotate[c] * M_PI / 180 + elapsed * turning);
        pose->rotation = mat3_multiply(turn, pose->rotation);
        pose->spin = vec3_add_scaled(mat3_apply(turn, pose->spin), turning, axis);
    }
}

weft_pose weft_pose_at(const weft_motion *motion, vec3 center, double time) {
    weft_pose pose = {.rotation = mat3_scalar(1), .pivot = center};
    switch (motion->kind) {
    case WEFT_MOTION_NONE: break;
    case WEFT_MOTION_VELOCITY:
        pose.velocity = vec3_from(motion->velocity);
        pose.shift = vec3_scale(time, pose.velocity);
        break;
    case WEFT_MOTION_SINE: {
        const double frequency = 2 * M_PI / motion->period;
        pose.shift = vec3_scale(sin(frequency * time), vec3_from(motion->amplitude));
        pose.velocity = vec3_scale(frequency * cos(frequency * time), vec3_from(motion->amplitude));
        break;
    }
    case WEFT_MOTION_SPIN:
        pose.pivot = vec3_from(motion->center);
        pose.spin = vec3_scale(motion->rate, vec3_unit(vec3_from(motion->axis)));
        pose.rotation =
            weft_rotation_about(vec3_unit(vec3_from(motion->axis)), motion->rate * time);
        break;
    case WEFT_MOTION_KEYS: follow_keys(&pose, motion, time); break;
    }
    return pose;
}

weft_pose weft_pose_unless_held(const weft_motion *motion, vec3 center, double time, bool held) {
    weft_pose pose = weft_pose_at(motion, center, held ? 0 : time);
    if (held) pose.velocity = pose.spin = (vec3){0};
    return pose;
}

mat3 weft_rotation_of(const double degrees[3]) {
    const weft_motion_key key = {.rotate = {degrees[0], degrees[1], degrees[2]}};
    const weft_motion turn = {.kind = WEFT_MOTION_KEYS, .keys = &key, .key_count = 1};
    return weft_pose_at(&turn, (vec3){0}, 0).rotation;
}

/* The turn about x is what is left once that about z is undone, so it is right in gimbal lock. */
vec3 weft_angles_of(mat3 rotation) {
    const double z = atan2(rotation.at[3], rotation.at[0]);
    const mat3 rest = mat3_multiply(weft_rotation_about((vec3){0, 0, 1}, -z), rotation);
    return vec3_scale(180 / M_PI,
                      (vec3){atan2(-rest.at[5], rest.at[4]), atan2(-rest.at[6], rest.at[0]), z});
}

/* By way of its quaternion q. Of the rows of 4 q q^T, that with the largest diagonal entry is far
 * from zero at any angle (Shepperd 1978). */
vec3 weft_rotation_vector(mat3 rotation) {
    const double *m = rotation.at, trace = m[0] + m[4] + m[8];
    const double rows[4][4] = {{1 + trace, m[7] - m[5], m[2] - m[6], m[3] - m[1]},
                               {m[7] - m[5], 1 + 2 * m[0] - trace, m[1] + m[3], m[2] + m[6]},
                               {m[2] - m[6], m[1] + m[3], 1 + 2 * m[4] - trace, m[5] + m[7]},
                               {m[3] - m[1], m[2] + m[6], m[5] + m[7], 1 + 2 * m[8] - trace}};
    int32_t best = 0;
    for (int32_t i = 1; i < 4; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    const vec3 axis = vec3_from(rows[best] + 1);
    const double angle = 2 * atan2(vec3_length(axis), fabs(rows[best][0]));
    return vec3_scale(copysign(angle, rows[best][0]), vec3_unit(axis));
}

weft_pose weft_compose_poses(const weft_pose *outer, const weft_pose *inner) {
    const vec3 pivot_now = weft_pose_apply(outer, vec3_add(inner->pivot, inner->shift));
    return (weft_pose){mat3_multiply(outer->rotation, inner->rotation), inner->pivot,
                       vec3_subtract(pivot_now, inner->pivot),
                       vec3_add(weft_pose_velocity(outer, pivot_now),
                                mat3_apply(outer->rotation, inner->velocity)),
                       vec3_add(outer->spin, mat3_apply(outer->rotation, inner->spin))};
}
