/* Where a rig has its vertices at one point of its playback. Nothing is allocated. */
#ifndef WEFT_MODEL_POSING_H
#define WEFT_MODEL_POSING_H

#include "core/vec3.h"
#include "model/rig.h"

/* A time of an animation, blended with another pose. */
typedef struct weft_playhead {
    double time, pace;        /* s, and s a second */
    double blend, blend_rate; /* the other pose's share, and its change a second */
    bool to_rest;             /* that pose is the one with no animation; or else the first frame */
} weft_playhead;

typedef struct weft_affine {
    mat3 linear;
    vec3 shift;
} weft_affine;

enum { WEFT_POSING_SLOTS = 128 };

/* It keeps the nodes and weights that it has worked out, each in the slot of its number's
 * remainder. So it serves a rig of any size, and what it holds changes no result. */
typedef struct weft_posing {
    const weft_indexed_rig *rig;
    weft_playhead playhead;
    double ahead;
    int32_t node_in[WEFT_POSING_SLOTS], target_in[WEFT_POSING_SLOTS];
    weft_affine nodes[WEFT_POSING_SLOTS];
    double weights[WEFT_POSING_SLOTS];
} weft_posing;

/* The pose is that of `ahead` seconds later, had no channel met another key. The difference from
 * the pose with 0 is then a velocity with no jump in it. */
void weft_start_posing(weft_posing *posing, const weft_indexed_rig *rig, weft_playhead playhead,
                       double ahead);

vec3 weft_posed_vertex(weft_posing *posing, int32_t vertex);

/* Of a quaternion x, y, z, w of any length. */
mat3 weft_rotation_matrix(const double q[4]);

/* A 3 by 4 matrix, row by row, times a point. */
static inline vec3 weft_apply_rows(const double m[12], vec3 p) {
    return (vec3){vec3_dot(vec3_from(m), p) + m[3], vec3_dot(vec3_from(m + 4), p) + m[7],
                  vec3_dot(vec3_from(m + 8), p) + m[11]};
}

#endif
