/* Gathers the meshes of the scene into one, with its rig. A mesh with no skin has one joint: its
 * own node. */
#include "io/gltf/contents.h"

#include <stdio.h>

enum { TRIANGLES = 4, STRIP, FAN };
enum { MOST_ITEMS = 1 << 28 };

typedef struct list {
    void *items;
    size_t count, capacity;
} list;

typedef struct joint_range {
    int32_t first, count;
} joint_range;

typedef struct gathering {
    weft_gltf_document *file;
    list positions, corners, joint_nodes, inverse_binds, influences, weights, offsets;
    joint_range *skins; /* [skin] with a count of 0 until it is used */
    /* Of the node that is being read. */
    weft_gltf_part *part;
    joint_range joints;
    bool is_skinned;
    weft_arena scratch;
} gathering;

static weft_status append(const gathering *g, list *to, const void *items, size_t count,
                          size_t size) {
    if (count == 0) return WEFT_OK;
    if (to->count + count > MOST_ITEMS) return WEFT_GLTF_FAIL(g->file, "the scene is too large");
    if (!weft_reserve(&to->items, &to->capacity, to->count + count, size))
        return WEFT_OUT_OF_MEMORY(g->file->error);
    weft_copy_bytes((char *)to->items + to->count * size, items, count * size);
    to->count += count;
    return WEFT_OK;
}

#define APPEND(g, name, items, count) append(g, &(g)->name, items, count, sizeof *(items))

/* `columns` is a 4 by 4 matrix, or NULL for the identity. */
static weft_status add_joint(gathering *g, int32_t node, const double *columns) {
    double rows[12];
    for (int32_t i = 0; i < 12; i++)
        rows[i] = columns ? columns[i % 4 * 4 + i / 4] : i % 4 == i / 4;
    WEFT_TRY(APPEND(g, joint_nodes, &node, 1));
    return APPEND(g, inverse_binds, rows, 12);
}

static weft_status read_skin(gathering *g, const json_t *skin, joint_range *range) {
    const json_t *joints = json_object_get(skin, "joints");
    const json_t *matrices = json_object_get(skin, "inverseBindMatrices");
    *range = (joint_range){(int32_t)g->joint_nodes.count, (int32_t)json_array_size(joints)};
    weft_gltf_array binds = {range->count, NULL};
    if (matrices)
        WEFT_TRY(weft_gltf_read_array(g->file, matrices, "inverseBindMatrices", 16, &g->scratch,
                                      &binds));
    if (range->count == 0 || binds.count < range->count)
        return WEFT_GLTF_FAIL(g->file, "it has %d joints and %d inverse bind matrices",
                              range->count, binds.count);
    for (ptrdiff_t i = 0; i < range->count; i++) {
        int32_t node = 0;
        WEFT_TRY(weft_gltf_index(g->file, json_array_get(joints, i), "nodes", &node));
        WEFT_TRY(add_joint(g, node, binds.numbers ? binds.numbers + 16 * i : NULL));
    }
    return WEFT_OK;
}

static weft_status read_attribute(gathering *g, const json_t *attributes, const char *name,
                                  int32_t width, int32_t count, weft_gltf_array *array) {
    WEFT_TRY(weft_gltf_read_array(g->file, json_object_get(attributes, name), name, width,
                                  &g->scratch, array));
    if (array->count == count) return WEFT_OK;
    return WEFT_GLTF_FAIL(g->file, "%s has %d elements for %d vertices", name, array->count, count);
}

typedef struct weight_set {
    weft_gltf_array joints, weights;
} weight_set;

/* One with no weight at all follows the first joint. */
static weft_status add_influences(gathering *g, const weight_set *sets, size_t set_count,
                                  int32_t first, int32_t vertex) {
    const size_t before = g->influences.count;
    for (size_t k = 0; k < 4 * set_count; k++) {
        const size_t at = 4 * (size_t)vertex + k % 4;
        const double joint = sets[k / 4].joints.numbers[at],
                     weight = sets[k / 4].weights.numbers[at];
        if (weight <= 0) continue;
        if (joint < 0 || joint >= g->joints.count)
            return WEFT_GLTF_FAIL(g->file, "vertex %d follows joint %g, and its skin has %d",
                                  vertex, joint, g->joints.count);
        const weft_influence influence = {first + vertex, g->joints.first + (int32_t)joint, weight};
        WEFT_TRY(APPEND(g, influences, &influence, 1));
    }
    const weft_influence whole = {first + vertex, g->joints.first, 1};
    return g->influences.count > before ? WEFT_OK : APPEND(g, influences, &whole, 1);
}

static weft_status read_influences(gathering *g, const json_t *attributes, int32_t first,
                                   int32_t count) {
    weight_set *sets = WEFT_NEW(&g->scratch, weight_set, json_object_size(attributes));
    if (!sets) return WEFT_OUT_OF_MEMORY(g->file->error);
    size_t set_count = 0;
    for (; g->is_skinned; set_count++) {
        char name[32];
        snprintf(name, sizeof name, "JOINTS_%zu", set_count);
        if (set_count > 0 && !json_object_get(attributes, name)) break;
        WEFT_TRY(read_attribute(g, attributes, name, 4, count, &sets[set_count].joints));
        snprintf(name, sizeof name, "WEIGHTS_%zu", set_count);
        WEFT_TRY(read_attribute(g, attributes, name, 4, count, &sets[set_count].weights));
    }
    for (int32_t i = 0; i < count; i++) WEFT_TRY(add_influences(g, sets, set_count, first, i));
    return WEFT_OK;
}

static weft_status read_offsets(gathering *g, const json_t *targets, int32_t first, int32_t count) {
    const int32_t target_count = (int32_t)json_array_size(targets);
    weft_gltf_array *arrays = WEFT_NEW(&g->scratch, weft_gltf_array, target_count);
    if (!arrays) return WEFT_OUT_OF_MEMORY(g->file->error);
    for (int32_t t = 0; t < target_count; t++) {
        const json_t *target = json_array_get(targets, t);
        if (json_object_get(target, "POSITION"))
            WEFT_TRY(weft_gltf_within(g->file, "morph target", t,
                                      read_attribute(g, target, "POSITION", 3, count, &arrays[t])));
    }
    for (int32_t i = 0; i < count; i++)
        for (int32_t t = 0; t < target_count; t++) {
            const double *d = arrays[t].numbers ? arrays[t].numbers + 3 * (ptrdiff_t)i : NULL;
            if (!d || (d[0] == 0 && d[1] == 0 && d[2] == 0)) continue;
            const weft_morph_offset offset = {
                first + i, g->part->first_target + t, {d[0], d[1], d[2]}};
            WEFT_TRY(APPEND(g, offsets, &offset, 1));
        }
    return WEFT_OK;
}

static weft_status read_triangles(gathering *g, const json_t *indices, int64_t mode, int32_t first,
                                  int32_t count) {
    weft_gltf_array order = {count, NULL};
    if (indices)
        WEFT_TRY(weft_gltf_read_array(g->file, indices, "indices", 1, &g->scratch, &order));
    for (int32_t i = 0; i < order.count - 2; i += mode == TRIANGLES ? 3 : 1) {
        const int32_t swap = mode == STRIP ? i % 2 : 0;
        int32_t corners[3] = {mode == FAN ? 0 : i, i + 1 + swap, i + 2 - swap};
        for (int32_t k = 0; k < 3; k++) {
            const double vertex = order.numbers ? order.numbers[corners[k]] : corners[k];
            if (vertex < 0 || vertex >= count)
                return WEFT_GLTF_FAIL(g->file, "a triangle has vertex %g of %d", vertex, count);
            corners[k] = first + (int32_t)vertex;
        }
        WEFT_TRY(APPEND(g, corners, corners, 3));
    }
    return WEFT_OK;
}

/* Points and lines are no surface, and are left out. */
static weft_status read_primitive(gathering *g, const json_t *primitive) {
    const json_t *attributes = json_object_get(primitive, "attributes");
    const json_t *position = json_object_get(attributes, "POSITION");
    int64_t mode = TRIANGLES;
    WEFT_TRY(weft_gltf_whole(g->file, primitive, "mode", &mode));
    if (mode > FAN) return WEFT_GLTF_FAIL(g->file, "its 'mode' is not one of glTF's");
    if (mode < TRIANGLES || !position) return WEFT_OK;
    const int32_t first = (int32_t)(g->positions.count / 3);
    weft_gltf_array points = {0};
    WEFT_TRY(weft_gltf_read_array(g->file, position, "POSITION", 3, &g->scratch, &points));
    const json_t *accessor =
        weft_gltf_item(g->file, "accessors", (int32_t)json_number_value(position));
    if (!json_object_get(accessor, "bufferView") && !json_object_get(accessor, "sparse"))
        return WEFT_GLTF_FAIL(g->file, "its positions are only in an extension, such as "
                                       "KHR_draco_mesh_compression; export it without compression");
    WEFT_TRY(APPEND(g, positions, points.numbers, 3 * (size_t)points.count));
    g->part->vertex_count += points.count;
    WEFT_TRY(read_influences(g, attributes, first, points.count));
    WEFT_TRY(read_offsets(g, json_object_get(primitive, "targets"), first, points.count));
    return read_triangles(g, json_object_get(primitive, "indices"), mode, first, points.count);
}

static weft_status read_mesh(gathering *g, const json_t *node, const json_t *mesh) {
    const json_t *primitives = json_object_get(mesh, "primitives");
    size_t target_count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const size_t targets = json_array_size(json_object_get(primitive, "targets"));
        if (targets > target_count) target_count = targets;
        WEFT_TRY(weft_gltf_within(g->file, "primitive", i, read_primitive(g, primitive)));
        weft_arena_release(&g->scratch);
    }
    g->part->target_count = (int32_t)target_count;
    double *weights = WEFT_NEW(&g->scratch, double, target_count);
    if (!weights) return WEFT_OUT_OF_MEMORY(g->file->error);
    WEFT_TRY(weft_gltf_numbers(g->file, mesh, "weights", target_count, weights));
    WEFT_TRY(weft_gltf_numbers(g->file, node, "weights", target_count, weights));
    return APPEND(g, weights, weights, target_count);
}

static weft_status read_node(gathering *g, int32_t index) {
    const json_t *node = weft_gltf_item(g->file, "nodes", index);
    int32_t mesh = 0, skin = 0;
    WEFT_TRY(weft_gltf_index(g->file, json_object_get(node, "mesh"), "meshes", &mesh));
    g->part->first_vertex = (int32_t)(g->positions.count / 3);
    g->part->first_target = (int32_t)g->weights.count;
    g->is_skinned = json_object_get(node, "skin") != NULL;
    if (g->is_skinned) {
        WEFT_TRY(weft_gltf_index(g->file, json_object_get(node, "skin"), "skins", &skin));
        if (g->skins[skin].count == 0)
            WEFT_TRY(weft_gltf_within(
                g->file, "skin", skin,
                read_skin(g, weft_gltf_item(g->file, "skins", skin), &g->skins[skin])));
        g->joints = g->skins[skin];
    } else {
        g->joints = (joint_range){(int32_t)g->joint_nodes.count, 1};
        WEFT_TRY(add_joint(g, index, NULL));
    }
    return weft_gltf_within(g->file, "mesh", mesh,
                            read_mesh(g, node, weft_gltf_item(g->file, "meshes", mesh)));
}

/* Moves a list's items to the arena. */
static void *keep(weft_arena *arena, const list *from, size_t size) {
    void *items = weft_arena_copy(arena, from->items, from->count, size);
    weft_free(from->items);
    return items;
}

static void hand_over(const gathering *g, weft_gltf *gltf) {
    weft_arena *arena = &gltf->arena;
    weft_rig *rig = &gltf->rig;
    rig->vertex_count = (int32_t)(g->positions.count / 3);
    rig->joint_count = (int32_t)g->joint_nodes.count;
    rig->influence_count = (int32_t)g->influences.count;
    rig->target_count = (int32_t)g->weights.count;
    rig->offset_count = (int32_t)g->offsets.count;
    gltf->triangle_count = (int32_t)(g->corners.count / 3);
    rig->positions = keep(arena, &g->positions, sizeof(double));
    rig->joint_nodes = keep(arena, &g->joint_nodes, sizeof(int32_t));
    rig->inverse_binds = keep(arena, &g->inverse_binds, sizeof(double));
    rig->influences = keep(arena, &g->influences, sizeof(weft_influence));
    rig->morph_weights = keep(arena, &g->weights, sizeof(double));
    rig->offsets = keep(arena, &g->offsets, sizeof(weft_morph_offset));
    gltf->corners = keep(arena, &g->corners, sizeof(int32_t));
}

weft_status weft_gltf_read_meshes(weft_gltf_document *file, weft_gltf *gltf) {
    gathering g = {file,
                   .skins = WEFT_NEW(&file->arena, joint_range, weft_gltf_count(file, "skins"))};
    if (!g.skins) return WEFT_OUT_OF_MEMORY(file->error);
    weft_status status = WEFT_OK;
    for (int32_t i = 0; status == WEFT_OK && i < gltf->rig.node_count; i++) {
        g.part = &gltf->parts[i];
        if (g.part->in_scene && gltf->nodes[i].has_mesh)
            status = weft_gltf_within(file, "node", i, read_node(&g, i));
        weft_arena_release(&g.scratch);
    }
    hand_over(&g, gltf);
    return status == WEFT_OK && gltf->arena.failed ? WEFT_OUT_OF_MEMORY(file->error) : status;
}
