#include "io/scene/mesh_collider.h"

#include "io/record/sources.h"
#include "io/scene/point_cache.h"
#include "io/scene/values.h"
#include "io/text/words.h"
#include "model/model.h"

static weft_status read_file(const weft_scene_reader *reader, const weft_node *node, void *target) {
    weft_scene_body *body = target;
    char *path = body->source.path;
    WEFT_TRY(weft_read_path(reader, node, path));
    if (weft_has_extension(path, ".obj") || weft_has_extension(path, ".obj.gz"))
        return weft_read_mesh_file(reader, node, &body->source);
    if (!weft_has_extension(path, ".glb") && !weft_has_extension(path, ".gltf"))
        return WEFT_MISMATCH(reader, node, "a .obj, .obj.gz, .glb or .gltf file");
    WEFT_TRY(weft_note_source(reader->world, path, reader->error));
    const weft_status status =
        weft_gltf_load(path, weft_warn_once, reader->warnings, &body->gltf, reader->error);
    if (status == WEFT_OK) weft_gltf_get_mesh(body->gltf, &body->source.mesh);
    return weft_locate(node->place, status, reader->error);
}

static weft_status read_cache(const weft_scene_reader *reader, const weft_node *node,
                              void *target) {
    weft_scene_body *body = target;
    if (weft_node_is_null(node)) return WEFT_OK;
    return weft_read_point_cache(reader, node, body->source.path, body->source.mesh.vertex_count,
                                 &body->arena, &body->cache);
}

static weft_status read_animation(const weft_scene_reader *reader, const weft_node *node,
                                  void *target) {
    weft_scene_body *body = target;
    if (weft_node_is_null(node)) return WEFT_OK;
    if (!body->gltf || body->cache.sample_count > 0)
        return WEFT_FAIL_AT(node->place, reader->error,
                            "'animation' is a clip of a .glb or .gltf file, and 'cache' moves any "
                            "other mesh; give the one that fits");
    const char *name = NULL;
    weft_gltf_clip clip = WEFT_GLTF_CLIP_INIT;
    WEFT_TRY(weft_read_word(reader, node, &name));
    const weft_status status = weft_gltf_find_clip(body->gltf, name, &clip, reader->error);
    body->rig = clip.rig;
    return weft_locate(node->place, status, reader->error);
}

static weft_status ignore_part(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    weft_scene_body *body = target;
    const char *name = NULL;
    WEFT_TRY(weft_read_word(reader, node, &name));
    if (body->gltf)
        return weft_locate(node->place, weft_gltf_ignore(body->gltf, name, reader->error),
                           reader->error);
    weft_group group = WEFT_GROUP_INIT;
    WEFT_TRY(weft_locate(node->place,
                         weft_obj_find_group(body->source.obj, name, &group, reader->error),
                         reader->error));
    for (int32_t i = 0; i < group.face_count; i++) body->ignored[group.faces[i]] = true;
    /* A group of loose vertices takes the faces that have no others. */
    bool *inside = WEFT_NEW(&body->arena, bool, body->source.mesh.vertex_count);
    if (!inside) return WEFT_OUT_OF_MEMORY(reader->error);
    for (int32_t i = 0; i < group.vertex_count; i++) inside[group.vertices[i]] = true;
    const weft_mesh *mesh = &body->source.mesh;
    for (int32_t face = 0, corner = 0; group.face_count == 0 && face < mesh->face_count; face++) {
        bool all = true;
        for (int32_t k = 0; k < weft_face_size(mesh, face); k++)
            all &= inside[mesh->corners[corner++]];
        body->ignored[face] |= all;
    }
    return WEFT_OK;
}

/* False without memory. */
static bool drop_ignored_faces(weft_scene_body *body) {
    const weft_mesh all = body->source.mesh;
    weft_mesh *kept = &body->source.mesh;
    int32_t *sizes = WEFT_NEW(&body->arena, int32_t, all.face_count);
    int32_t *corners = WEFT_NEW(&body->arena, int32_t, weft_count_corners(&all));
    if (body->arena.failed) return false;
    *kept = (weft_mesh)WEFT_MESH_INIT;
    kept->vertex_count = all.vertex_count;
    kept->positions = all.positions;
    kept->face_sizes = sizes;
    kept->corners = corners;
    for (int32_t face = 0, first = 0; face < all.face_count;
         first += weft_face_size(&all, face++)) {
        if (body->ignored[face]) continue;
        const int32_t size = sizes[kept->face_count++] = weft_face_size(&all, face);
        WEFT_COPY_ITEMS(corners, all.corners + first, size);
        corners += size;
    }
    return true;
}

/* It is read before the mesh's placement. */
static weft_status read_ignore(const weft_scene_reader *reader, const weft_node *node,
                               void *target) {
    weft_scene_body *body = target;
    if (weft_node_is_null(node)) return WEFT_OK;
    body->ignored = WEFT_NEW(&body->arena, bool, body->source.mesh.face_count);
    if (!body->ignored) return WEFT_OUT_OF_MEMORY(reader->error);
    WEFT_TRY(node->kind == WEFT_NODE_SCALAR ? ignore_part(reader, node, body)
                                            : weft_read_list(reader, node, ignore_part, body));
    if (body->gltf)
        weft_gltf_get_mesh(body->gltf, &body->source.mesh);
    else if (!drop_ignored_faces(body))
        return WEFT_OUT_OF_MEMORY(reader->error);
    if (body->source.mesh.face_count > 0) return WEFT_OK;
    return WEFT_FAIL_AT(node->place, reader->error, "'ignore' leaves no face of the mesh");
}

static const weft_key body_keys[] = {
    {"file", read_file, 0, .required = true},
    {"cache", read_cache, 0, false},
    {"animation", read_animation, 0, false},
    {"ignore", read_ignore, 0, false},
    {"loop", weft_read_flag, offsetof(weft_scene_body, loop), false},
    {"lead_in", weft_read_real, offsetof(weft_scene_body, lead_in), false},
    {0},
};

static void warn_of_idle_key(const weft_scene_reader *reader, const weft_node *key) {
    weft_error text;
    weft_error_set(&text, "'%s' has no effect without an 'animation' or a 'cache'", key->key);
    weft_prefix_place(key->place, &text);
    weft_warn_once(reader->warnings, text.message);
}

weft_status weft_read_body(const weft_scene_reader *reader, const weft_node *node,
                           weft_scene_body *body, weft_collider *collider) {
    body->source.mesh = (weft_mesh)WEFT_MESH_INIT;
    WEFT_TRY(node->kind == WEFT_NODE_SCALAR
                 ? read_file(reader, node, body)
                 : weft_read_mesh(reader, node, body_keys, body, &body->source));
    collider->mesh = &body->source.mesh;
    if (body->cache.sample_count > 0) collider->cache = &body->cache;
    collider->rig = body->rig;
    collider->loop = body->loop;
    collider->lead_in = body->lead_in;
    if (!collider->cache && !collider->rig && (body->loop || body->lead_in > 0))
        warn_of_idle_key(reader, weft_node_find(node, body->loop ? "loop" : "lead_in"));
    return WEFT_OK;
}

void weft_scene_body_release(weft_scene_body *body) {
    weft_obj_destroy(body->source.obj);
    weft_gltf_destroy(body->gltf);
    weft_arena_release(&body->arena);
}
