#include "io/scene/fabrics.h"

#include "io/scene/fields.h"
#include "io/scene/values.h"
#include "world/cloth.h"

#include <string.h>

static weft_status read_preset(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    const char *name = NULL;
    WEFT_TRY(weft_read_word(reader, node, &name));
    return weft_locate(node->place, weft_find_fabric(name, target, reader->error), reader->error);
}

static weft_status read_readings(const weft_scene_reader *reader, const weft_node *node,
                                 void *target) {
    if (weft_node_is_null(node)) return WEFT_OK;
    weft_readings readings = WEFT_READINGS_INIT;
    readings.instrument = strcmp(node->key, "fast") == 0 ? WEFT_FAST : WEFT_KES;
    WEFT_TRY(weft_read_checked(
        reader, node,
        (weft_struct_reader){&weft_readings_tables[readings.instrument], .self = &readings}));
    return weft_locate(node->place, weft_convert_readings(&readings, target, reader->error),
                       reader->error);
}

static const weft_key fabric_keys[] = {{.name = "base", .read = read_preset},
                                       {.name = "fast", .read = read_readings},
                                       {.name = "kes", .read = read_readings},
                                       {0}};

/* Changes what the node gives, and leaves the rest. */
static weft_status read_fabric(const weft_scene_reader *reader, const weft_node *node,
                               weft_fabric *fabric) {
    if (node->kind == WEFT_NODE_SCALAR && !weft_node_is_null(node))
        return read_preset(reader, node, fabric);
    const weft_node *kes = weft_node_find_given(node, "kes");
    if (kes && weft_node_find_given(node, "fast"))
        return WEFT_FAIL_AT(kes->place, reader->error, "a fabric has 'fast' or 'kes', not both");
    return weft_read_checked(
        reader, node,
        (weft_struct_reader){&weft_fabric_table, fabric, fabric_keys, .target = fabric});
}

static weft_status assign_group(const weft_scene_reader *reader, const weft_node *node,
                                const weft_mesh *mesh, int32_t fabric, int32_t *face_fabrics) {
    weft_group group = WEFT_GROUP_INIT;
    WEFT_TRY(weft_find_scene_group(reader, node, mesh, node->key, &group));
    if (group.face_count == 0)
        return WEFT_FAIL_AT(node->place, reader->error,
                            "the group '%.100s' has no faces to make of a fabric", node->key);
    for (int32_t i = 0; i < group.face_count; i++) face_fabrics[group.faces[i]] = fabric;
    return WEFT_OK;
}

weft_status weft_read_fabrics(const weft_scene_reader *reader, const weft_node *cloth,
                              weft_arena *arena, weft_scene_mesh *source, weft_material *material) {
    const weft_node *main_fabric = weft_node_find_given(cloth, "fabric");
    const weft_node *by_group = weft_node_find_given(cloth, "fabrics");
    if (by_group && by_group->kind != WEFT_NODE_MAP)
        return WEFT_MISMATCH(reader, by_group, "a map of 'group: fabric' pairs");
    const int32_t group_count = by_group ? by_group->count : 0;
    weft_fabric *fabrics = WEFT_NEW(arena, weft_fabric, 1 + group_count);
    int32_t *face_fabrics = WEFT_NEW(arena, int32_t, source->mesh.face_count);
    if (arena->failed) return WEFT_OUT_OF_MEMORY(reader->error);

    fabrics[0] = (weft_fabric)WEFT_FABRIC_INIT;
    if (main_fabric) WEFT_TRY(read_fabric(reader, main_fabric, &fabrics[0]));
    int32_t count = 1;
    for (int32_t i = 0; i < group_count; i++) {
        const weft_node *item = &by_group->items[i];
        if (weft_node_is_null(item)) continue;
        fabrics[count] = fabrics[0];
        WEFT_TRY(read_fabric(reader, item, &fabrics[count]));
        WEFT_TRY(assign_group(reader, item, weft_mesh_of(source), count++, face_fabrics));
    }
    material->fabrics = fabrics;
    material->fabric_count = count;
    if (source->mesh.rest == WEFT_REST_UV && !weft_node_find_given(cloth, "rest_angle"))
        material->flat_rest_angle = true;
    source->mesh.face_fabrics = count > 1 ? face_fabrics : NULL;
    return WEFT_OK;
}

weft_status weft_name_fabrics(const weft_scene_reader *reader, const weft_node *cloth) {
    const weft_node *by_group = weft_node_find_given(cloth, "fabrics");
    weft_cloth_record *record = &reader->world->model.cloths[reader->world->model.cloth_count - 1];
    if (!by_group || record->material.fabric_count == 0) return WEFT_OK;
    for (int32_t i = 0; i < by_group->count; i++)
        if (!weft_node_is_null(&by_group->items[i]) &&
            !weft_add_fabric_group(record, by_group->items[i].key))
            return WEFT_OUT_OF_MEMORY(reader->error);
    return WEFT_OK;
}
