/* A skeleton, skin, morph targets and one clip that animate a mesh, with the meanings of glTF 2.0.
 */
#ifndef WEFT_RIG_H
#define WEFT_RIG_H

#include "weft/base.h"

/* From a node's coordinates to its parent's: the scale, then the rotation, then the translation. */
typedef struct weft_transform {
    double translation[3];
    double rotation[4]; /* a quaternion x, y, z, w of any length but 0 */
    double scale[3];
} weft_transform;

#define WEFT_TRANSFORM_INIT        \
    {                              \
        {0, 0, 0}, {0, 0, 0, 1}, { \
            1, 1, 1                \
        }                          \
    }

/* The weights of a vertex are divided by their sum. One that has none follows no joint. */
typedef struct weft_influence {
    int32_t vertex, joint;
    double weight;
} weft_influence;

/* The offset, times the target's weight, moves the vertex before its joints do. */
typedef struct weft_morph_offset {
    int32_t vertex, target;
    double offset[3];
} weft_morph_offset;

typedef enum weft_property {
    WEFT_PROPERTY_TRANSLATION = 0, /* of a node: 3 numbers */
    WEFT_PROPERTY_ROTATION,        /* 4 */
    WEFT_PROPERTY_SCALE,           /* 3 */
    WEFT_PROPERTY_WEIGHT           /* of a morph target: 1 */
} weft_property;

typedef enum weft_interpolation {
    WEFT_INTERPOLATION_LINEAR = 0, /* along the shorter arc, for a rotation */
    WEFT_INTERPOLATION_STEP,
    WEFT_INTERPOLATION_CUBIC /* a key is its slope in, its value and its slope out, a second */
} weft_interpolation;

/* One property through time. It is held before the first key and after the last. */
typedef struct weft_channel {
    weft_property property;
    weft_interpolation interpolation;
    int32_t index; /* of the node or the morph target */
    int32_t key_count;
    const double *times;  /* [key_count] s, in order */
    const double *values; /* the property's numbers, key after key */
} weft_channel;

typedef struct weft_rig {
    size_t size;
    int32_t vertex_count, node_count, joint_count, influence_count;
    int32_t target_count, offset_count, channel_count;
    const double *positions;     /* [vertex_count][3] as they were bound, or NULL for the mesh's */
    const int32_t *parents;      /* [node_count], or -1; no chain is longer than 1000 */
    const weft_transform *nodes; /* [node_count] as they stand with no clip */
    const int32_t *joint_nodes;  /* [joint_count] */
    /* [joint_count][3][4] row by row: from `positions` to the coordinates of the joint's node. */
    const double *inverse_binds;
    const weft_influence *influences; /* [influence_count], in order of vertex */
    const double *morph_weights;      /* [target_count] with no clip */
    const weft_morph_offset *offsets; /* [offset_count], in order of vertex */
    const weft_channel *channels; /* [channel_count]: the clip. Of two alike, the last counts. */
} weft_rig;

#define WEFT_RIG_INIT \
    { sizeof(weft_rig), 0, 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL }

#endif
