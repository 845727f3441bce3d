/* A rig that has been checked and copied, with its items listed by what they move. */
#ifndef WEFT_MODEL_RIG_H
#define WEFT_MODEL_RIG_H

#include "core/walk.h"
#include "weft/rig.h"

enum { WEFT_NODE_PROPERTIES = 3, WEFT_LONGEST_CHAIN = 1000 };

/* All zero for none. */
typedef struct weft_indexed_rig {
    weft_rig arrays;                     /* always with positions */
    const int32_t *first_influence;      /* [vertex + 1] */
    const int32_t *first_offset;         /* [vertex + 1] */
    const weft_channel **node_channels;  /* [node][WEFT_NODE_PROPERTIES], or NULL where none */
    const weft_channel **morph_channels; /* [target] likewise */
    uint32_t checksum;                   /* of its arrays */
} weft_indexed_rig;

/* `positions` are those of the mesh. The arrays go to the arena. */
weft_status weft_index_rig(weft_indexed_rig *indexed, weft_arena *arena, const weft_rig *rig,
                           const double *positions, int32_t vertex_count, weft_error *error);

void weft_walk_rig(weft_walk *walk, weft_arena *arena, weft_rig *rig);

/* Refuses a parent that is no node, a cycle, and a chain that is too long. */
weft_status weft_check_parents(const int32_t *parents, int32_t count, weft_error *error);

static inline int32_t weft_property_width(weft_property property) {
    return property == WEFT_PROPERTY_WEIGHT ? 1 : property == WEFT_PROPERTY_ROTATION ? 4 : 3;
}

/* The numbers of one key. */
static inline int32_t weft_key_width(const weft_channel *channel) {
    return weft_property_width(channel->property) *
           (channel->interpolation == WEFT_INTERPOLATION_CUBIC ? 3 : 1);
}

#endif
