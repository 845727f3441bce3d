/* weft info for a glTF file: what `animation` and `ignore` can name. */
#include "info.h"
#include "weft/weft.h"

typedef struct character {
    const weft_gltf *gltf;
    int32_t vertex_count, joint_count;
    weft_mesh_report report; /* zeros if it has no triangles */
} character;

static weft_gltf_node node_of(const character *found, int32_t index) {
    weft_gltf_node node = WEFT_GLTF_NODE_INIT;
    weft_gltf_get_node(found->gltf, index, &node, NULL);
    return node;
}

static weft_gltf_clip clip_of(const character *found, int32_t index) {
    weft_gltf_clip clip = WEFT_GLTF_CLIP_INIT;
    weft_gltf_get_clip(found->gltf, index, &clip, NULL);
    return clip;
}

static const char *shown(const char *name) {
    return *name ? name : "(no name)";
}

static void print_children(const character *found, int32_t parent, int32_t depth) {
    for (int32_t i = 0; i < weft_gltf_node_count(found->gltf); i++) {
        const weft_gltf_node node = node_of(found, i);
        if (node.parent != parent) continue;
        print_label(node.is_joint ? "joint" : "node");
        printf("%-4d%*s%s%s\n", i, depth, "", shown(node.name),
               node.has_mesh ? ", with a mesh" : "");
        print_children(found, i, depth + 1);
    }
}

static void print_character(const char *path, const character *found) {
    const weft_mesh_report *report = &found->report;
    const int32_t clips = weft_gltf_clip_count(found->gltf),
                  nodes = weft_gltf_node_count(found->gltf);
    printf("%s: a glTF file with %d clip%s, %d node%s and %d joint%s\n", path, clips, plural(clips),
           nodes, plural(nodes), found->joint_count, plural(found->joint_count));
    print_label("vertices");
    printf("%d, of which the triangles use %d\n", found->vertex_count,
           found->vertex_count - report->unused_vertices);
    print_label("triangles");
    printf("%d\n", report->triangles);
    print_extent(report);
    for (int32_t i = 0; i < clips; i++) {
        const weft_gltf_clip clip = clip_of(found, i);
        print_label("clip");
        printf("%-4d%s, %.4g s\n", i, shown(clip.name), clip.duration);
    }
    print_children(found, -1, 0);
}

static json_t *character_as_json(const character *found) {
    json_t *clips = json_array(), *nodes = json_array(), *joints = json_array();
    for (int32_t i = 0; i < weft_gltf_clip_count(found->gltf); i++) {
        const weft_gltf_clip clip = clip_of(found, i);
        json_array_append_new(clips,
                              json_pack("{ss sf}", "name", clip.name, "duration", clip.duration));
    }
    for (int32_t i = 0; i < weft_gltf_node_count(found->gltf); i++) {
        const weft_gltf_node node = node_of(found, i);
        json_array_append_new(nodes,
                              json_pack("{ss so sb sb}", "name", node.name, "parent",
                                        node.parent < 0 ? json_null() : json_integer(node.parent),
                                        "joint", node.is_joint, "mesh", node.has_mesh));
        if (node.is_joint)
            json_array_append_new(joints, json_pack("{ss si}", "name", node.name, "node", i));
    }
    const weft_mesh_report *report = &found->report;
    return json_pack("{si si si si so so so so}", "vertices", found->vertex_count, "triangles",
                     report->triangles, "pieces", report->pieces, "boundary_edges",
                     report->boundary_edges, "bounds", bounds_as_json(report), "clips", clips,
                     "nodes", nodes, "joints", joints);
}

static exit_status describe(const char *path, const weft_gltf *gltf, const options *given) {
    weft_mesh mesh = WEFT_MESH_INIT;
    weft_gltf_get_mesh(gltf, &mesh);
    character found = {gltf, mesh.vertex_count, 0, WEFT_MESH_REPORT_INIT};
    weft_error error;
    if (mesh.face_count > 0 && weft_inspect_mesh(&mesh, &found.report, &error) != WEFT_OK)
        return REFUSE("%s: %s", path, error.message);
    for (int32_t i = 0; i < weft_gltf_node_count(gltf); i++)
        found.joint_count += node_of(&found, i).is_joint;
    if (given->json) return print_json(character_as_json(&found));
    if (!given->quiet) print_character(path, &found);
    return STATUS_SUCCESS;
}

exit_status describe_gltf(const char *path, const options *given) {
    weft_gltf *gltf = NULL;
    weft_error error;
    const weft_status loaded = weft_gltf_load(path, print_warning, NULL, &gltf, &error);
    const exit_status status =
        loaded == WEFT_OK ? describe(path, gltf, given) : report(loaded, &error);
    weft_gltf_destroy(gltf);
    return status;
}
