#include "io/scene/mesh.h"

#include "core/platform/file.h"
#include "io/obj/names.h"
#include "io/record/sources.h"
#include "io/scene/fields.h"
#include "io/scene/values.h"
#include "io/text/words.h"
#include "weft/world.h"

#include <stdio.h>
#include <string.h>

weft_status weft_read_path(const weft_scene_reader *reader, const weft_node *node, void *target) {
    const char *name = NULL;
    WEFT_TRY(weft_read_word(reader, node, &name));
    const char *scene = node->place.source;
    const bool beside_scene = node->place.line != 0 && !weft_path_is_absolute(name);
    const int folder_length = beside_scene ? (int)(weft_path_name(scene) - scene) : 0;
    if (snprintf(target, WEFT_PATH_BYTES, "%.*s%s", folder_length, scene, name) < WEFT_PATH_BYTES)
        return WEFT_OK;
    return WEFT_FAIL_AT(node->place, reader->error, "the path is over %d bytes long",
                        WEFT_PATH_BYTES - 1);
}

weft_status weft_read_mesh_file(const weft_scene_reader *reader, const weft_node *node,
                                void *target) {
    weft_scene_mesh *source = target;
    WEFT_TRY(weft_read_path(reader, node, source->path));
    if (!weft_has_extension(source->path, ".obj") && !weft_has_extension(source->path, ".obj.gz"))
        return WEFT_MISMATCH(reader, node, "a .obj or .obj.gz file");
    WEFT_TRY(weft_note_source(reader->world, source->path, reader->error));
    const weft_status status =
        weft_obj_load(source->path, weft_warn_once, reader->warnings, &source->obj, reader->error);
    if (status == WEFT_OK) weft_obj_get_mesh(source->obj, &source->mesh);
    /* A fault within the file has its own line. */
    const bool named_by_scene = strcmp(node->place.source, source->path) != 0;
    if (status != WEFT_IO_ERROR || !named_by_scene) return status;
    return weft_locate(node->place, status, reader->error);
}

static weft_status read_weld(const weft_scene_reader *reader, const weft_node *node, void *target) {
    double *distance = target;
    if (weft_node_is_null(node)) return WEFT_OK;
    if (weft_read_real(reader, node, distance) == WEFT_OK && *distance >= 0) return WEFT_OK;
    return WEFT_MISMATCH(reader, node, "a distance in metres, such as 1e-5");
}

static const weft_key mesh_keys[] = {
    {.name = "start"},
    {"weld", read_weld, offsetof(weft_scene_mesh, mesh.weld), false},
    {"file", weft_read_mesh_file, 0, .required = true},
    {0},
};

static weft_status read_by_table(const weft_scene_reader *reader, const weft_node *node,
                                 const weft_table *table, const weft_key *keys, void *target,
                                 weft_scene_mesh *source) {
    source->mesh = (weft_mesh)WEFT_MESH_INIT;
    source->has_scale = weft_node_find(node, "scale") != NULL;
    if (node->kind == WEFT_NODE_SCALAR) return weft_read_mesh_file(reader, node, source);
    return weft_read_checked(reader, node,
                             (weft_struct_reader){table, &source->mesh, keys, .target = target});
}

weft_status weft_read_mesh(const weft_scene_reader *reader, const weft_node *node,
                           const weft_key *keys, void *target, weft_scene_mesh *source) {
    return read_by_table(reader, node, &weft_collider_mesh_table, keys, target, source);
}

static weft_status take_start(const weft_scene_reader *reader, const weft_node *node,
                              weft_arena *arena, const weft_scene_mesh *start,
                              weft_scene_mesh *source) {
    const int32_t count = source->mesh.vertex_count;
    if (start->mesh.vertex_count != count)
        return WEFT_FAIL_AT(node->place, reader->error,
                            "'start' has %d vertices, but 'file' has %d; they must be the same "
                            "mesh, as 'weft sim --cloth N -o FILE.obj' writes it",
                            start->mesh.vertex_count, count);
    source->mesh.start = WEFT_COPY(arena, start->mesh.positions, 3 * (size_t)count);
    return source->mesh.start ? WEFT_OK : WEFT_OUT_OF_MEMORY(reader->error);
}

weft_status weft_read_cloth_mesh(const weft_scene_reader *reader, const weft_node *node,
                                 weft_arena *arena, weft_scene_mesh *source) {
    WEFT_TRY(read_by_table(reader, node, &weft_mesh_table, mesh_keys, source, source));
    const weft_node *file = weft_node_find_given(node, "start");
    if (!file) return WEFT_OK;
    weft_scene_mesh start = {.mesh = WEFT_MESH_INIT};
    weft_status status = weft_read_mesh_file(reader, file, &start);
    if (status == WEFT_OK) status = take_start(reader, file, arena, &start, source);
    weft_obj_destroy(start.obj);
    return status;
}

weft_status weft_sew_scene_mesh(const weft_scene_reader *reader, const weft_node *node,
                                weft_arena *arena, weft_scene_mesh *source) {
    if (!source->obj)
        return WEFT_FAIL_AT(node->place, reader->error,
                            "only a 'mesh' has seams to sew, not a 'grid'");
    weft_obj_seams seams = WEFT_OBJ_SEAMS_INIT;
    weft_obj_get_seams(source->obj, &seams);
    const int32_t count = seams.stitch_count + seams.edge_count;
    if (count == 0)
        return WEFT_FAIL_AT(
            node->place, reader->error,
            "there is nothing to sew: %.200s has no loose edges ('l') and no 'stitch' records",
            source->path);
    weft_stitch *stitches = WEFT_NEW(arena, weft_stitch, count);
    if (!stitches) return WEFT_OUT_OF_MEMORY(reader->error);
    for (int32_t i = 0; i < seams.stitch_count; i++) stitches[i] = seams.stitches[i];
    const int32_t *ends = seams.edges;
    for (int32_t i = seams.stitch_count; i < count; i++, ends += 2)
        stitches[i] = (weft_stitch){ends[0], {ends[1], ends[1]}, 0};
    source->mesh.stitches = stitches;
    source->mesh.stitch_count = count;
    return WEFT_OK;
}

weft_status weft_find_scene_group(const weft_scene_reader *reader, const weft_node *node,
                                  const weft_mesh *mesh, const char *name, weft_group *group) {
    if (!mesh)
        return WEFT_FAIL_AT(node->place, reader->error,
                            "unknown group '%.100s': only a 'mesh' has groups, not a 'grid'", name);
    int32_t index = 0;
    WEFT_TRY(weft_locate(
        node->place, weft_find_group(mesh->groups, mesh->group_count, name, &index, reader->error),
        reader->error));
    *group = mesh->groups[index];
    return WEFT_OK;
}

typedef struct named_warnings {
    const char *path;
    weft_warnings *warnings;
} named_warnings;

static void warn_with_name(void *user, const char *message) {
    const named_warnings *named = user;
    weft_error text;
    weft_error_set(&text, "%s: %s", named->path, message);
    weft_warn_once(named->warnings, text.message);
}

static void doubt_units(named_warnings *named, const weft_scene_mesh *source) {
    const double scale = source->has_scale || !source->obj ? 1 : weft_obj_likely_scale(source->obj);
    if (scale == 1) return;
    weft_error text;
    weft_error_set(
        &text, "this is %s for a cloth in metres; try 'scale: %g', or 'scale: 1' if it is right",
        scale < 1 ? "large" : "small", scale);
    warn_with_name(named, text.message);
}

weft_status weft_add_scene_mesh(const weft_scene_reader *reader, const weft_scene_mesh *source,
                                const weft_material *material) {
    named_warnings named = {source->path, reader->warnings};
    doubt_units(&named, source);
    weft_world_on_warning(reader->world, warn_with_name, &named);
    const weft_status status =
        weft_world_add_mesh(reader->world, &source->mesh, material, reader->error);
    weft_world_on_warning(reader->world, reader->warnings->warn, reader->warnings->user);
    return status;
}
