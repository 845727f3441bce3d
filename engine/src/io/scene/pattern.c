#include "io/scene/pattern.h"

#include "io/record/sources.h"
#include "io/scene/values.h"

#include <string.h>

typedef struct pattern_keys {
    char path[WEFT_PATH_BYTES];
    double edge, translate[3];
    bool drape;
} pattern_keys;

static const weft_key keys[] = {
    {"file", weft_read_path, offsetof(pattern_keys, path), .required = true},
    {"edge", weft_read_real, offsetof(pattern_keys, edge), false},
    {"translate", weft_read_vector, offsetof(pattern_keys, translate), false},
    {"drape", weft_read_flag, offsetof(pattern_keys, drape), false},
    {0},
};

/* The panels are copied, so that they can be moved and given fabrics. */
static bool take_panels(weft_scene_pattern *self, const double translate[3], weft_arena *arena,
                        weft_mesh *mesh) {
    const int32_t count = self->pattern.panel_count;
    weft_panel *panels = WEFT_COPY(arena, self->pattern.panels, count);
    weft_group *groups = WEFT_NEW(arena, weft_group, count);
    int32_t *faces = WEFT_NEW(arena, int32_t, count);
    if (arena->failed) return false;
    for (int32_t i = 0; i < count; i++) {
        for (int32_t c = 0; c < 3; c++) panels[i].translate[c] += translate[c];
        faces[i] = i;
        groups[i] = (weft_group){
            .size = sizeof *groups, .name = panels[i].name, .face_count = 1, .faces = faces + i};
    }
    self->pattern.panels = panels;
    *mesh = (weft_mesh)WEFT_MESH_INIT;
    mesh->groups = groups;
    mesh->group_count = mesh->face_count = count;
    return true;
}

weft_status weft_read_pattern(const weft_scene_reader *reader, const weft_node *node,
                              weft_arena *arena, weft_scene_pattern *pattern,
                              weft_scene_mesh *source) {
    pattern_keys given = {.edge = ((weft_sewing_pattern)WEFT_SEWING_PATTERN_INIT).edge};
    WEFT_TRY(node->kind == WEFT_NODE_SCALAR ? weft_read_path(reader, node, given.path)
                                            : weft_read_map(reader, node, keys, &given));
    memcpy(source->path, given.path, sizeof given.path);
    WEFT_TRY(weft_note_source(reader->world, given.path, reader->error));
    const weft_status status =
        weft_sewing_pattern_load(given.path, &pattern->loaded, reader->error);
    /* A fault within the file has its own line. */
    WEFT_TRY(status == WEFT_IO_ERROR ? weft_locate(node->place, status, reader->error) : status);
    pattern->pattern = *pattern->loaded;
    pattern->pattern.edge = given.edge;
    pattern->pattern.drape = given.drape;
    return take_panels(pattern, given.translate, arena, &source->mesh)
               ? WEFT_OK
               : WEFT_OUT_OF_MEMORY(reader->error);
}

weft_status weft_add_scene_pattern(const weft_scene_reader *reader,
                                   const weft_scene_pattern *pattern, const weft_scene_mesh *source,
                                   const weft_material *material) {
    weft_panel *panels = (weft_panel *)pattern->pattern.panels;
    for (int32_t i = 0; source->mesh.face_fabrics && i < source->mesh.face_count; i++)
        panels[i].fabric = source->mesh.face_fabrics[i];
    const weft_status status =
        weft_world_add_pattern(reader->world, &pattern->pattern, material, reader->error);
    if (status == WEFT_BAD_INPUT) weft_error_prefix(reader->error, "%s: ", source->path);
    return status;
}
