#include "io/scene/pins.h"

#include "core/platform/text.h"
#include "io/scene/hanging.h"
#include "io/scene/maps.h"
#include "io/scene/mesh.h"
#include "io/scene/motion.h"
#include "io/scene/point_cache.h"
#include "io/scene/values.h"
#include "weft/collider.h"
#include "world/world.h"

/* m: a particle on a face of a box is inside it, whichever way its position was rounded. */
static const double box_slack = 1e-9;

/* The particles that one pin holds. */
typedef struct selection {
    int32_t first_particle, particle_count; /* of the cloth */
    int32_t columns, rows;                  /* of a grid */
    const weft_mesh *mesh;                  /* NULL for a grid */
    int32_t *ids;
    size_t count, capacity;
} selection;

static weft_status select_particle(selection *chosen, int32_t number, weft_error *error) {
    if (!WEFT_RESERVE(chosen->ids, chosen->capacity, chosen->count + 1))
        return WEFT_OUT_OF_MEMORY(error);
    chosen->ids[chosen->count++] = chosen->first_particle + number;
    return WEFT_OK;
}

static weft_status read_below(const weft_scene_reader *reader, const weft_node *node, int32_t limit,
                              int32_t *number) {
    WEFT_TRY(weft_read_integer(reader, node, number));
    if (*number >= 0 && *number < limit) return WEFT_OK;
    return WEFT_FAIL_AT(node->place, reader->error, "this cloth has %s 0 to %d, not %d", node->key,
                        limit - 1, *number);
}

static weft_status select_numbered(const weft_scene_reader *reader, const weft_node *node,
                                   void *target) {
    selection *chosen = target;
    int32_t number = 0;
    WEFT_TRY(read_below(reader, node, chosen->particle_count, &number));
    return select_particle(chosen, number, reader->error);
}

static weft_status select_corner(const weft_scene_reader *reader, const weft_node *node,
                                 void *target) {
    selection *chosen = target;
    int32_t corner = 0;
    WEFT_TRY(read_below(reader, node, 4, &corner));
    const int32_t i = corner % 2 * (chosen->columns - 1);
    const int32_t j = corner / 2 * (chosen->rows - 1);
    return select_particle(chosen, j * chosen->columns + i, reader->error);
}

static weft_status select_list(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    return weft_read_list(reader, node, select_numbered, target);
}

static weft_status require_grid(const weft_scene_reader *reader, const weft_node *node,
                                const selection *chosen) {
    if (!chosen->mesh) return WEFT_OK;
    return WEFT_FAIL_AT(node->place, reader->error,
                        "'%s' is for a grid; pin a mesh by 'box', 'group' or 'particles'",
                        node->key);
}

static weft_status select_corners(const weft_scene_reader *reader, const weft_node *node,
                                  void *target) {
    WEFT_TRY(require_grid(reader, node, target));
    return weft_read_list(reader, node, select_corner, target);
}

static const char *edge_name(int32_t index) {
    static const char *const names[] = {"u0", "u1", "v0", "v1", NULL};
    return names[index];
}

static weft_status select_edge(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    selection *chosen = target;
    WEFT_TRY(require_grid(reader, node, chosen));
    const struct {
        int32_t first, stride, count;
    } edges[] = {
        {0, chosen->columns, chosen->rows},
        {chosen->columns - 1, chosen->columns, chosen->rows},
        {0, 1, chosen->columns},
        {(chosen->rows - 1) * chosen->columns, 1, chosen->columns},
    };
    int32_t edge = 0;
    WEFT_TRY(weft_read_choice(reader, node, edge_name, &edge));
    for (int32_t k = 0; k < edges[edge].count; k++)
        WEFT_TRY(
            select_particle(chosen, edges[edge].first + k * edges[edge].stride, reader->error));
    return WEFT_OK;
}

static weft_status select_group(const weft_scene_reader *reader, const weft_node *node,
                                void *target) {
    selection *chosen = target;
    const char *name = NULL;
    weft_group group = WEFT_GROUP_INIT;
    WEFT_TRY(weft_read_word(reader, node, &name));
    WEFT_TRY(weft_find_scene_group(reader, node, chosen->mesh, name, &group));
    for (int32_t i = 0; i < group.vertex_count; i++)
        WEFT_TRY(select_particle(chosen, group.vertices[i], reader->error));
    return WEFT_OK;
}

/* One name, or a list of them. */
static weft_status select_groups(const weft_scene_reader *reader, const weft_node *node,
                                 void *target) {
    if (node->kind != WEFT_NODE_LIST) return select_group(reader, node, target);
    return weft_read_list(reader, node, select_group, target);
}

typedef struct box {
    double min[3], max[3];
} box;

static const weft_key box_keys[] = {
    {"min", weft_read_vector, offsetof(box, min), .required = true},
    {"max", weft_read_vector, offsetof(box, max), .required = true},
    {0},
};

static bool contains(const box *bounds, const double point[3]) {
    for (int32_t axis = 0; axis < 3; axis++)
        if (point[axis] < bounds->min[axis] - box_slack ||
            point[axis] > bounds->max[axis] + box_slack)
            return false;
    return true;
}

static weft_status select_box(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    selection *chosen = target;
    box bounds = {0};
    WEFT_TRY(weft_read_map(reader, node, box_keys, &bounds));
    const double *positions = weft_world_positions(reader->world);
    for (int32_t number = 0; number < chosen->particle_count; number++)
        if (contains(&bounds, &positions[(size_t)3 * (chosen->first_particle + number)]))
            WEFT_TRY(select_particle(chosen, number, reader->error));
    return WEFT_OK;
}

static const weft_key pin_keys[] = {
    {.name = "corners", .read = select_corners},
    {.name = "edge", .read = select_edge},
    {.name = "particles", .read = select_list},
    {.name = "box", .read = select_box},
    {.name = "group", .read = select_groups},
    {.name = "motion"},
    {.name = "attach"},
    {.name = "follow"},
    {.name = "response"},
    {.name = "weights"},
    {0},
};

static weft_status drive_selection(const weft_scene_reader *reader, const weft_motion *motion,
                                   void *target) {
    const selection *chosen = target;
    return weft_world_drive_pins(reader->world, chosen->ids, (int32_t)chosen->count, motion,
                                 reader->error);
}

static weft_status attach_selection(const weft_scene_reader *reader, const weft_node *pin,
                                    const selection *chosen) {
    const weft_node *node = weft_node_find(pin, "attach"), *motion = weft_node_find(pin, "motion");
    int32_t collider = 0;
    if (!node || weft_node_is_null(node)) return WEFT_OK;
    if (motion && motion->count > 0)
        return WEFT_FAIL_AT(
            node->place, reader->error,
            "a pin has 'attach' or 'motion', not both; give the motion to the collider");
    WEFT_TRY(weft_read_integer(reader, node, &collider));
    return weft_locate(node->place,
                       weft_world_attach_pins(reader->world, chosen->ids, (int32_t)chosen->count,
                                              collider, reader->error),
                       reader->error);
}

static weft_status animate_selection(const weft_scene_reader *reader, const weft_node *pin,
                                     const selection *chosen, weft_arena *scratch) {
    const weft_node *node = weft_node_find_given(pin, "follow");
    const weft_node *motion = weft_node_find(pin, "motion");
    if (!node) return WEFT_OK;
    if ((motion && motion->count > 0) || weft_node_find_given(pin, "attach"))
        return WEFT_FAIL_AT(node->place, reader->error,
                            "a pin has only one of 'follow', 'attach' and 'motion'");
    weft_point_cache cache;
    WEFT_TRY(
        weft_read_point_cache(reader, node, "the cloth", chosen->particle_count, scratch, &cache));
    return weft_locate(node->place,
                       weft_world_animate_pins(reader->world, chosen->ids, (int32_t)chosen->count,
                                               &cache, reader->error),
                       reader->error);
}

/* Vertices of no weight leave the selection, and keep any pin that they have. Welded ones go by the
 * first of them. */
static weft_status soften_selection(const weft_scene_reader *reader, const weft_node *pin,
                                    selection *chosen, weft_arena *scratch) {
    const weft_model *model = &reader->world->model;
    const weft_node *node = weft_node_find_given(pin, "response");
    const weft_node *weights = weft_node_find_given(pin, "weights");
    double response = 0;
    const double *of_vertex = NULL;
    WEFT_TRY(weft_read_real(reader, node, &response));
    if (weights) WEFT_TRY(weft_read_weights(reader, weights, scratch, &of_vertex));
    double *own = WEFT_NEW(scratch, double, chosen->count);
    if (!own) return WEFT_OUT_OF_MEMORY(reader->error);
    size_t kept = 0;
    for (size_t i = 0; i < chosen->count; i++) {
        const int32_t leader = weft_leader_of(model, chosen->ids[i]);
        own[kept] = of_vertex ? of_vertex[leader - chosen->first_particle] : 1;
        if (own[kept] > 0) chosen->ids[kept++] = leader;
    }
    chosen->count = kept;
    return weft_locate(node->place,
                       weft_world_soften_pins(reader->world, chosen->ids, (int32_t)kept, response,
                                              own, reader->error),
                       reader->error);
}

static weft_status hold_selection(const weft_scene_reader *reader, const weft_node *pin,
                                  selection *chosen, weft_arena *scratch) {
    const weft_node *weights = weft_node_find_given(pin, "weights");
    if (weft_node_find_given(pin, "response"))
        WEFT_TRY(soften_selection(reader, pin, chosen, scratch));
    else if (weights)
        return WEFT_FAIL_AT(weights->place, reader->error,
                            "'weights' are for a soft pin; give it a 'response' in seconds too");
    else
        WEFT_TRY(
            weft_locate_within(pin,
                               weft_world_set_fixed(reader->world, chosen->ids,
                                                    (int32_t)chosen->count, true, reader->error),
                               reader->error));
    WEFT_TRY(animate_selection(reader, pin, chosen, scratch));
    WEFT_TRY(attach_selection(reader, pin, chosen));
    return weft_read_motion_of(reader, pin, drive_selection, chosen);
}

/* Weights alone select the whole cloth. */
static weft_status read_pin(const weft_scene_reader *reader, const weft_node *node, void *target) {
    selection *chosen = target;
    chosen->count = 0;
    WEFT_TRY(weft_read_map(reader, node, pin_keys, chosen));
    bool is_whole = weft_node_find_given(node, "weights") != NULL;
    for (const weft_key *key = pin_keys; key->read; key++)
        is_whole &= !weft_node_find(node, key->name);
    for (int32_t i = 0; is_whole && i < chosen->particle_count; i++)
        WEFT_TRY(select_particle(chosen, i, reader->error));
    if (chosen->count == 0)
        return weft_locate_within(
            node, WEFT_FAIL(reader->error, WEFT_BAD_INPUT, "this pin selects nothing"),
            reader->error);
    weft_arena scratch = {0};
    const weft_status status = hold_selection(reader, node, chosen, &scratch);
    weft_arena_release(&scratch);
    WEFT_TRY(status);
    return weft_world_add_pin_group(reader->world, chosen->ids, (int32_t)chosen->count,
                                    reader->error);
}

weft_status weft_read_pins(const weft_scene_reader *reader, const weft_node *list) {
    weft_cloth cloth = WEFT_CLOTH_INIT;
    const int32_t newest = weft_world_cloth_count(reader->world) - 1;
    WEFT_TRY(weft_world_get_cloth(reader->world, newest, &cloth, reader->error));
    if (list->kind == WEFT_NODE_SCALAR && weft_same_word(list->text, "auto"))
        return weft_hang_cloth(reader->world, &cloth, reader->error);

    const weft_cloth_record *record = &reader->world->model.cloths[newest];
    selection chosen = {cloth.first_particle, cloth.particle_count, record->grid.count[0],
                        record->grid.count[1], .mesh = record->is_grid ? NULL : &record->mesh};
    const weft_status status = weft_read_list(reader, list, read_pin, &chosen);
    weft_free(chosen.ids);
    return status;
}
