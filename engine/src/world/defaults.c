/* The initialisers of the public structs, for callers that have no preprocessor. */
#include "weft/weft.h"

#include "core/error.h"
#include "world/parts.h"

#include <string.h>

#define STRUCT(name, ...) \
    { .type = #name, .size = sizeof(name), .defaults = &(const name)__VA_ARGS__ }

/* Those with no table. */
static const weft_table OTHERS[] = {
    STRUCT(weft_cloth, WEFT_CLOTH_INIT),
    STRUCT(weft_readings, WEFT_READINGS_INIT),
    STRUCT(weft_point_cache, WEFT_POINT_CACHE_INIT),
    STRUCT(weft_collider_surface, WEFT_COLLIDER_SURFACE_INIT),
    STRUCT(weft_load_options, WEFT_LOAD_OPTIONS_INIT),
    STRUCT(weft_record_options, WEFT_RECORD_OPTIONS_INIT),
    STRUCT(weft_contact_info, WEFT_CONTACT_INFO_INIT),
    STRUCT(weft_record_mark, WEFT_RECORD_MARK_INIT),
    STRUCT(weft_replay_options, WEFT_REPLAY_OPTIONS_INIT),
    STRUCT(weft_force, WEFT_FORCE_INIT),
    STRUCT(weft_mesh_report, WEFT_MESH_REPORT_INIT),
    STRUCT(weft_group, WEFT_GROUP_INIT),
    STRUCT(weft_obj_seams, WEFT_OBJ_SEAMS_INIT),
    STRUCT(weft_panel_edge, WEFT_PANEL_EDGE_INIT),
    STRUCT(weft_panel, WEFT_PANEL_INIT),
    STRUCT(weft_seam, WEFT_SEAM_INIT),
    STRUCT(weft_sewing_pattern, WEFT_SEWING_PATTERN_INIT),
    STRUCT(weft_drape_report, WEFT_DRAPE_REPORT_INIT),
    STRUCT(weft_equation, WEFT_EQUATION_INIT),
    STRUCT(weft_tableau, WEFT_TABLEAU_INIT),
    STRUCT(weft_batch_options, WEFT_BATCH_OPTIONS_INIT),
    STRUCT(weft_gltf_node, WEFT_GLTF_NODE_INIT),
    STRUCT(weft_gltf_clip, WEFT_GLTF_CLIP_INIT),
    STRUCT(weft_rig, WEFT_RIG_INIT),
    STRUCT(weft_tape_info, WEFT_TAPE_INFO_INIT),
    STRUCT(weft_backward, WEFT_BACKWARD_INIT),
    STRUCT(weft_look, WEFT_LOOK_INIT),
    STRUCT(weft_stats, WEFT_STATS_INIT),
    STRUCT(weft_measures, WEFT_MEASURES_INIT),
};

static const weft_table *find_struct(const char *type) {
    for (int32_t i = 0; i < weft_part_count(); i++)
        if (strcmp(type, weft_part_at(i).table->type) == 0) return weft_part_at(i).table;
    for (size_t i = 0; i < WEFT_COUNT_OF(OTHERS); i++)
        if (strcmp(type, OTHERS[i].type) == 0) return &OTHERS[i];
    return NULL;
}

weft_status weft_struct_defaults(const char *type, void *to, size_t size, weft_error *error) {
    const weft_table *table = find_struct(type);
    if (!table || table == &weft_motion_key_table)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no struct '%.100s' that has a `size`",
                         type);
    if (size <= sizeof size || size > table->size)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a %s has up to %zu bytes in this version, not %zu",
                         type, table->size, size);
    memcpy(to, table->defaults, size);
    memcpy(to, &size, sizeof size);
    return WEFT_OK;
}
