#include "io/scene/motion.h"

#include "io/scene/values.h"
#include "weft/world.h"

typedef struct motion_definition {
    weft_motion motion;
    weft_motion_key *keys; /* owns those of the motion */
    size_t key_capacity;
} motion_definition;

static bool is_flat(const weft_scene_reader *reader) {
    return weft_world_dimensions(reader->world) == 2;
}

/* Angles about x, y and z. In 2D the one about z may stand alone. */
static weft_status read_angles(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    double *angles = target;
    if (is_flat(reader) && node->count != 3) return weft_read_real(reader, node, &angles[2]);
    return weft_read_real_triple(reader, node, angles);
}

static const weft_key sine_keys[] = {
    {"amplitude", weft_read_vector, offsetof(weft_motion, amplitude), .required = true},
    {"period", weft_read_real, offsetof(weft_motion, period), false},
    {0},
};

static const weft_key spin_keys[] = {
    {"center", weft_read_vector, offsetof(weft_motion, center), false},
    {"axis", weft_read_real_triple, offsetof(weft_motion, axis), false},
    {"rate", weft_read_real, offsetof(weft_motion, rate), .required = true},
    {0},
};

static const weft_key key_keys[] = {
    {"time", weft_read_real, offsetof(weft_motion_key, time), .required = true},
    {"translate", weft_read_vector, offsetof(weft_motion_key, translate), false},
    {"rotate", read_angles, offsetof(weft_motion_key, rotate), false},
    {0},
};

static weft_status read_velocity(const weft_scene_reader *reader, const weft_node *node,
                                 void *target) {
    weft_motion *motion = target;
    motion->kind = WEFT_MOTION_VELOCITY;
    return weft_read_vector(reader, node, motion->velocity);
}

static weft_status read_sine(const weft_scene_reader *reader, const weft_node *node, void *target) {
    weft_motion *motion = target;
    motion->kind = WEFT_MOTION_SINE;
    return weft_read_map(reader, node, sine_keys, motion);
}

static weft_status read_spin(const weft_scene_reader *reader, const weft_node *node, void *target) {
    weft_motion *motion = target;
    motion->kind = WEFT_MOTION_SPIN;
    if (is_flat(reader)) {
        motion->axis[1] = 0;
        motion->axis[2] = 1;
    }
    return weft_read_map(reader, node, spin_keys, motion);
}

static weft_status read_key(const weft_scene_reader *reader, const weft_node *node, void *target) {
    motion_definition *read = target;
    if (!WEFT_RESERVE(read->keys, read->key_capacity, (size_t)read->motion.key_count + 1))
        return WEFT_OUT_OF_MEMORY(reader->error);
    read->motion.keys = read->keys;
    return weft_read_map(reader, node, key_keys, &read->keys[read->motion.key_count++]);
}

static weft_status read_keys(const weft_scene_reader *reader, const weft_node *node, void *target) {
    motion_definition *read = target;
    read->motion.kind = WEFT_MOTION_KEYS;
    return weft_read_list(reader, node, read_key, read);
}

static const weft_key kind_keys[] = {
    {"velocity", read_velocity, offsetof(motion_definition, motion), false},
    {"sine", read_sine, offsetof(motion_definition, motion), false},
    {"spin", read_spin, offsetof(motion_definition, motion), false},
    {.name = "keys", .read = read_keys},
    {0},
};

static weft_status read_motion(const weft_scene_reader *reader, const weft_node *node,
                               motion_definition *read) {
    WEFT_TRY(weft_read_map(reader, node, kind_keys, read));
    if (node->count <= 1) return WEFT_OK;
    return WEFT_FAIL_AT(node->items[1].place, reader->error,
                        "a motion is of one kind, but this has both '%s' and '%s'; 'keys' can "
                        "shift and turn at once",
                        node->items[0].key, node->items[1].key);
}

weft_status weft_read_motion_of(const weft_scene_reader *reader, const weft_node *owner,
                                weft_motion_user *use, void *target) {
    const weft_node *node = weft_node_find(owner, "motion");
    if (!node) return WEFT_OK;
    motion_definition read = {.motion = WEFT_MOTION_INIT};
    weft_status status = read_motion(reader, node, &read);
    if (status == WEFT_OK && read.motion.kind != WEFT_MOTION_NONE)
        status = weft_blame(reader, node, use(reader, &read.motion, target));
    weft_free(read.keys);
    return status;
}
