/* The public functions on a glTF file. */
#include "core/validate.h"
#include "io/gltf/contents.h"
#include "io/obj/names.h"
#include "io/text/words.h"

#include <stdlib.h>
#include <string.h>

static weft_status read_contents(weft_gltf_document *file, weft_gltf *gltf) {
    WEFT_TRY(weft_gltf_read_nodes(file, gltf));
    WEFT_TRY(weft_gltf_read_meshes(file, gltf));
    WEFT_TRY(weft_gltf_join_vertices(gltf, &file->arena, file->error));
    return weft_gltf_read_clips(file, gltf);
}

weft_status weft_gltf_load(const char *path, weft_warning_callback *warn, void *user,
                           weft_gltf **gltf, weft_error *error) {
    *gltf = NULL;
    weft_gltf *made = weft_allocate(1, sizeof *made);
    if (!made) return WEFT_OUT_OF_MEMORY(error);
    made->rig = (weft_rig)WEFT_RIG_INIT;
    weft_gltf_document file = {.path = path, .error = error};
    weft_status status = weft_gltf_open(&file, warn, user);
    if (status == WEFT_OK)
        status = weft_locate((weft_place){path, 0}, read_contents(&file, made), error);
    weft_gltf_close(&file);
    if (status == WEFT_OK)
        *gltf = made;
    else
        weft_gltf_destroy(made);
    return status;
}

void weft_gltf_destroy(weft_gltf *gltf) {
    if (gltf) weft_arena_release(&gltf->arena);
    weft_free(gltf);
}

void weft_gltf_get_mesh(const weft_gltf *gltf, weft_mesh *mesh) {
    weft_mesh own = WEFT_MESH_INIT;
    weft_copy_sized(&own, mesh);
    own.vertex_count = gltf->rig.vertex_count;
    own.face_count = gltf->triangle_count;
    own.uv_count = 0;
    own.positions = gltf->standing;
    own.corners = gltf->corners;
    own.face_sizes = own.corner_uvs = NULL;
    own.uvs = NULL;
    weft_copy_sized(mesh, &own);
}

int32_t weft_gltf_node_count(const weft_gltf *gltf) {
    return gltf->rig.node_count;
}

int32_t weft_gltf_clip_count(const weft_gltf *gltf) {
    return gltf->clip_count;
}

static weft_status require_item(const char *kind, long index, int32_t count, weft_error *error) {
    if (index >= 0 && index < count) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "there is no %s %ld: the file has %d, numbered from 0",
                     kind, index, count);
}

weft_status weft_gltf_get_node(const weft_gltf *gltf, int32_t index, weft_gltf_node *node,
                               weft_error *error) {
    WEFT_TRY(require_item("node", index, gltf->rig.node_count, error));
    return weft_write_sized(node, &gltf->nodes[index], "weft_gltf_node", error);
}

weft_status weft_gltf_get_clip(const weft_gltf *gltf, int32_t index, weft_gltf_clip *clip,
                               weft_error *error) {
    WEFT_TRY(require_item("clip", index, gltf->clip_count, error));
    return weft_write_sized(clip, &gltf->clips[index], "weft_gltf_clip", error);
}

typedef struct names {
    const char *kind;
    int32_t count;
    const char *(*of)(const weft_gltf *gltf, int32_t index);
} names;

static const char *node_name(const weft_gltf *gltf, int32_t index) {
    return gltf->nodes[index].name;
}

static const char *clip_name(const weft_gltf *gltf, int32_t index) {
    return gltf->clips[index].name;
}

/* The first of this name, or else of this number. */
static weft_status find(const weft_gltf *gltf, names list, const char *name, int32_t *index,
                        weft_error *error) {
    const char *nearest = NULL;
    for (*index = 0; *index < list.count; ++*index) {
        const char *known = list.of(gltf, *index);
        if (!*known) continue;
        if (strcmp(known, name) == 0) return WEFT_OK;
        if (!nearest || weft_edit_distance(name, known) < weft_edit_distance(name, nearest))
            nearest = known;
    }
    char *end = NULL;
    const long number = strtol(name, &end, 10);
    if (end > name && !*end) {
        WEFT_TRY(require_item(list.kind, number, list.count, error));
        *index = (int32_t)number;
        return WEFT_OK;
    }
    if (!nearest)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "unknown %s '%.100s': the file %s", list.kind, name,
                         list.count > 0 ? "names none; give a number, from 0" : "has none");
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "unknown %s '%.100s'; the nearest in the file is '%.100s', and 'weft info' "
                     "lists them all",
                     list.kind, name, nearest);
}

weft_status weft_gltf_find_clip(const weft_gltf *gltf, const char *name, weft_gltf_clip *clip,
                                weft_error *error) {
    weft_arena scratch = {0};
    const char *composed = weft_compose_name(&scratch, name);
    int32_t index = 0;
    const weft_status status =
        composed ? find(gltf, (names){"clip", gltf->clip_count, clip_name}, composed, &index, error)
                 : WEFT_OUT_OF_MEMORY(error);
    weft_arena_release(&scratch);
    return status == WEFT_OK ? weft_gltf_get_clip(gltf, index, clip, error) : status;
}

/* Of each vertex: the share of its weight that is on those nodes, or 1 if it is in their meshes. */
static void find_shares(const weft_gltf *gltf, const bool *nodes, double *shares, double *totals) {
    const weft_rig *rig = &gltf->rig;
    for (int32_t i = 0; i < rig->influence_count; i++) {
        const weft_influence *each = &rig->influences[i];
        totals[each->vertex] += each->weight;
        if (nodes[rig->joint_nodes[each->joint]]) shares[each->vertex] += each->weight;
    }
    for (int32_t i = 0; i < rig->vertex_count; i++) shares[i] /= totals[i];
    for (int32_t node = 0; node < rig->node_count; node++)
        for (int32_t i = 0; nodes[node] && i < gltf->parts[node].vertex_count; i++)
            shares[gltf->parts[node].first_vertex + i] = 1;
}

static weft_status ignore(weft_gltf *gltf, const char *given, weft_arena *scratch,
                          weft_error *error) {
    const weft_rig *rig = &gltf->rig;
    const char *name = weft_compose_name(scratch, given);
    bool *nodes = WEFT_NEW(scratch, bool, rig->node_count);
    double *shares = WEFT_NEW(scratch, double, 2 * (size_t)rig->vertex_count);
    if (!name || scratch->failed) return WEFT_OUT_OF_MEMORY(error);
    int32_t found = 0, kept = 0;
    WEFT_TRY(find(gltf, (names){"node", rig->node_count, node_name}, name, &found, error));
    for (int32_t node = 0; node < rig->node_count; node++)
        for (int32_t above = node; above >= 0; above = rig->parents[above])
            nodes[node] |= above == found || strcmp(gltf->nodes[above].name, name) == 0;
    find_shares(gltf, nodes, shares, shares + rig->vertex_count);
    for (ptrdiff_t t = 0; t < gltf->triangle_count; t++) {
        const int32_t *corners = gltf->corners + 3 * t;
        if (shares[corners[0]] + shares[corners[1]] + shares[corners[2]] > 1.5) continue;
        memmove(gltf->corners + 3 * (ptrdiff_t)kept++, corners, 3 * sizeof *corners);
    }
    gltf->triangle_count = kept;
    return WEFT_OK;
}

weft_status weft_gltf_ignore(weft_gltf *gltf, const char *node, weft_error *error) {
    weft_arena scratch = {0};
    const weft_status status = ignore(gltf, node, &scratch, error);
    weft_arena_release(&scratch);
    return status;
}
