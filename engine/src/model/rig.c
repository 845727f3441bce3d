#include "model/rig.h"

#include "core/checksum.h"
#include "core/error.h"
#include "core/validate.h"

#include <math.h>

#define OWN(owner, member, count) \
    walk->visit(walk,             \
                &(weft_array){#member, &(owner)->member, count, sizeof *(owner)->member, arena})

static void walk_skeleton(weft_walk *walk, weft_arena *arena, weft_rig *rig) {
    OWN(rig, positions, 3 * (int64_t)rig->vertex_count);
    OWN(rig, parents, rig->node_count);
    OWN(rig, nodes, rig->node_count);
    OWN(rig, joint_nodes, rig->joint_count);
    OWN(rig, inverse_binds, 12 * (int64_t)rig->joint_count);
    OWN(rig, influences, rig->influence_count);
    OWN(rig, morph_weights, rig->target_count);
    OWN(rig, offsets, rig->offset_count);
}

static weft_channel *walk_channels(weft_walk *walk, weft_arena *arena, weft_rig *rig) {
    OWN(rig, channels, rig->channel_count);
    return (weft_channel *)rig->channels; /* the rig's own */
}

static void walk_keys(weft_walk *walk, weft_arena *arena, weft_channel *channel) {
    OWN(channel, times, channel->key_count);
    OWN(channel, values, (int64_t)channel->key_count * weft_key_width(channel));
}

void weft_walk_rig(weft_walk *walk, weft_arena *arena, weft_rig *rig) {
    walk_skeleton(walk, arena, rig);
    weft_channel *channels = walk_channels(walk, arena, rig);
    for (int32_t i = 0; channels && i < rig->channel_count; i++)
        walk_keys(walk, arena, &channels[i]);
}

/* Copies a rig's arrays, and remembers the first that is missing. */
typedef struct copier {
    weft_walk walk;
    uint32_t checksum;
    const char *missing;
} copier;

static void copy_array(weft_walk *walk, const weft_array *array) {
    copier *to = (copier *)walk;
    const void *items = array->count > 0 ? weft_array_items(array) : NULL;
    const size_t bytes = items ? array->count * array->item_size : 0;
    if (array->count != 0 && !items && !to->missing) to->missing = array->name;
    if (items) to->checksum = weft_checksum(to->checksum, items, bytes);
    weft_replace_array(walk, array, items, bytes);
}

static void copy_arrays(copier *to, weft_arena *arena, weft_rig *rig) {
    walk_skeleton(&to->walk, arena, rig);
    const uint32_t before = to->checksum; /* the channels' pointers must not count */
    weft_channel *channels = walk_channels(&to->walk, arena, rig);
    to->checksum = before;
    for (int32_t i = 0; channels && i < rig->channel_count; i++) {
        to->checksum = weft_checksum(to->checksum, &channels[i], offsetof(weft_channel, times));
        walk_keys(&to->walk, arena, &channels[i]);
    }
}

static weft_status check_finite(const char *name, const double *numbers, int64_t count,
                                weft_error *error) {
    for (int64_t i = 0; i < count; i++) WEFT_TRY(weft_require_finite(name, numbers[i], error));
    return WEFT_OK;
}

static weft_status check_index(const char *name, int32_t index, int32_t count, weft_error *error) {
    if (index >= 0 && index < count) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "a rig has no %s %d, of %d", name, index, count);
}

static weft_status check_rotation(const double q[4], weft_error *error) {
    if (isnormal(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "(%g, %g, %g, %g) is no rotation", q[0], q[1], q[2],
                     q[3]);
}

weft_status weft_check_parents(const int32_t *parents, int32_t count, weft_error *error) {
    for (int32_t node = 0; node < count; node++)
        for (int32_t at = node, length = 1; parents[at] != -1; at = parents[at], length++) {
            WEFT_TRY(check_index("parent node", parents[at], count, error));
            if (length == WEFT_LONGEST_CHAIN)
                return WEFT_FAIL(error, WEFT_BAD_INPUT,
                                 "the parents of node %d go in a circle, or are over %d deep", node,
                                 WEFT_LONGEST_CHAIN);
        }
    return WEFT_OK;
}

static weft_status check_skeleton(const weft_rig *rig, weft_error *error) {
    WEFT_TRY(weft_check_parents(rig->parents, rig->node_count, error));
    for (int32_t i = 0; i < rig->node_count; i++) {
        WEFT_TRY(check_finite("a node's translation", rig->nodes[i].translation, 3, error));
        WEFT_TRY(check_rotation(rig->nodes[i].rotation, error));
        WEFT_TRY(check_finite("a node's scale", rig->nodes[i].scale, 3, error));
    }
    for (int32_t i = 0; i < rig->joint_count; i++)
        WEFT_TRY(check_index("node", rig->joint_nodes[i], rig->node_count, error));
    return check_finite("an inverse bind matrix", rig->inverse_binds,
                        12 * (int64_t)rig->joint_count, error);
}

/* Counts an item of a list that is in order of vertex. */
static weft_status count_item(const weft_rig *rig, int32_t vertex, int32_t *latest, int32_t *first,
                              weft_error *error) {
    WEFT_TRY(check_index("vertex", vertex, rig->vertex_count, error));
    if (vertex < *latest)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "influences and offsets go in order of vertex, but %d comes after %d",
                         vertex, *latest);
    *latest = vertex;
    first[vertex + 1]++;
    return WEFT_OK;
}

static weft_status index_vertices(const weft_rig *rig, int32_t *first_influence,
                                  int32_t *first_offset, weft_error *error) {
    WEFT_TRY(check_finite("a position", rig->positions, 3 * (int64_t)rig->vertex_count, error));
    WEFT_TRY(check_finite("a morph weight", rig->morph_weights, rig->target_count, error));
    for (int32_t i = 0, latest = 0; i < rig->influence_count; i++) {
        const weft_influence *each = &rig->influences[i];
        WEFT_TRY(count_item(rig, each->vertex, &latest, first_influence, error));
        WEFT_TRY(check_index("joint", each->joint, rig->joint_count, error));
        WEFT_TRY(weft_require_not_negative("a joint's weight", each->weight, error));
    }
    for (int32_t i = 0, latest = 0; i < rig->offset_count; i++) {
        const weft_morph_offset *each = &rig->offsets[i];
        WEFT_TRY(count_item(rig, each->vertex, &latest, first_offset, error));
        WEFT_TRY(check_index("morph target", each->target, rig->target_count, error));
        WEFT_TRY(check_finite("a morph offset", each->offset, 3, error));
    }
    for (int32_t i = 0; i < rig->vertex_count; i++) {
        first_influence[i + 1] += first_influence[i];
        first_offset[i + 1] += first_offset[i];
    }
    return WEFT_OK;
}

static weft_status check_keys(const weft_channel *channel, weft_error *error) {
    const int64_t width = weft_key_width(channel);
    if (channel->key_count == 0) return WEFT_FAIL(error, WEFT_BAD_INPUT, "it has no keys");
    WEFT_TRY(check_finite("a time", channel->times, channel->key_count, error));
    WEFT_TRY(check_finite("a value", channel->values, channel->key_count * width, error));
    const double *values =
        channel->values + (channel->interpolation == WEFT_INTERPOLATION_CUBIC ? width / 3 : 0);
    for (int32_t k = 0; k < channel->key_count; k++) {
        if (k > 0 && channel->times[k] < channel->times[k - 1])
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "its time goes back at key %d", k);
        if (channel->property == WEFT_PROPERTY_ROTATION)
            WEFT_TRY(check_rotation(values + k * width, error));
    }
    return WEFT_OK;
}

static weft_status index_channel(const weft_indexed_rig *rig, const weft_channel *channel,
                                 weft_error *error) {
    const int32_t index = channel->index;
    WEFT_TRY(check_index("property", (int32_t)channel->property, WEFT_PROPERTY_WEIGHT + 1, error));
    WEFT_TRY(check_index("interpolation", (int32_t)channel->interpolation,
                         WEFT_INTERPOLATION_CUBIC + 1, error));
    if (channel->property == WEFT_PROPERTY_WEIGHT) {
        WEFT_TRY(check_index("morph target", index, rig->arrays.target_count, error));
        rig->morph_channels[index] = channel;
    } else {
        WEFT_TRY(check_index("node", index, rig->arrays.node_count, error));
        rig->node_channels[WEFT_NODE_PROPERTIES * (ptrdiff_t)index + channel->property] = channel;
    }
    return check_keys(channel, error);
}

weft_status weft_index_rig(weft_indexed_rig *indexed, weft_arena *arena, const weft_rig *rig,
                           const double *positions, int32_t vertex_count, weft_error *error) {
    weft_rig own = WEFT_RIG_INIT;
    WEFT_TRY(weft_read_sized(&own, rig, "weft_rig", error));
    if (own.vertex_count != vertex_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "the rig has %d vertices, and its mesh has %d",
                         own.vertex_count, vertex_count);
    if (!own.positions) own.positions = positions;
    copier copy = {.walk = {copy_array, .replaces = true}};
    copy_arrays(&copy, arena, &own);
    if (copy.missing)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the rig's `%s` is NULL, or has a count that is negative", copy.missing);
    int32_t *first_influence = WEFT_NEW(arena, int32_t, (size_t)vertex_count + 1);
    int32_t *first_offset = WEFT_NEW(arena, int32_t, (size_t)vertex_count + 1);
    *indexed = (weft_indexed_rig){
        own,
        first_influence,
        first_offset,
        WEFT_NEW(arena, const weft_channel *, WEFT_NODE_PROPERTIES *(size_t)own.node_count),
        WEFT_NEW(arena, const weft_channel *, own.target_count),
        copy.checksum};
    if (arena->failed) return WEFT_OUT_OF_MEMORY(error);
    WEFT_TRY(check_skeleton(&own, error));
    WEFT_TRY(index_vertices(&own, first_influence, first_offset, error));
    for (int32_t i = 0; i < own.channel_count; i++) {
        if (index_channel(indexed, &own.channels[i], error) == WEFT_OK) continue;
        weft_error_prefix(error, "channel %d of the clip: ", i);
        return WEFT_BAD_INPUT;
    }
    return WEFT_OK;
}
