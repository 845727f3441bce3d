/* Where the vertices of a mesh collider are at one time. Its cache, its rig or the host deforms it,
 * the host's pose places it, and its motion then carries it. */
#ifndef WEFT_MODEL_COLLIDER_MOMENT_H
#define WEFT_MODEL_COLLIDER_MOMENT_H

#include "model/motion.h"
#include "model/state.h"

typedef struct weft_moving_point {
    vec3 x, v;
} weft_moving_point;

/* Spares a rig's joints from being worked out again for each vertex. */
typedef struct weft_joint_memo {
    weft_posing now, before;
} weft_joint_memo;

typedef struct weft_collider_moment {
    weft_pose pose;
    const weft_collider_source *source; /* NULL for another shape, which has only the pose */
    bool is_copy;                       /* it is of no collider, but of a cloth that pins follow */
    /* It is on its way between two shapes: these arrays, or if they are NULL these samples. */
    const vec3 *from, *to;
    int32_t samples[2];
    double share, rate;     /* of the way that it has gone, and that it goes in a second */
    weft_playhead playhead; /* of a rig, instead */
    weft_joint_memo *memo;  /* or NULL */
} weft_collider_moment;

/* Where any collider is, by the host's poses and by its motion. The arguments are as below. */
weft_pose weft_collider_pose_at(const weft_collider_record *collider,
                                const weft_collider_move *move, double time, bool held);

/* On a sample or at the end of a move, the velocity is the one that arrives. One that is `held`
 * rests where it is at time 0, but for its lead-in. `move` may be NULL for none. */
weft_collider_moment weft_collider_at(const weft_collider_record *collider,
                                      const weft_collider_move *move, double time, bool held);

/* Writes where each vertex of its surface is. */
void weft_place_mesh_collider(const weft_collider_record *collider,
                              const weft_collider_moment *moment, vec3 *positions);

/* For a moment that is asked for many vertices. The memo need not be initialised. */
void weft_remember_joints(weft_collider_moment *moment, weft_joint_memo *memo);

/* The vertex is numbered as in the mesh. */
vec3 weft_collider_position(const weft_collider_moment *moment, int32_t vertex);
weft_moving_point weft_collider_vertex(const weft_collider_moment *moment, int32_t vertex);

#endif
