/* The tree of nodes, and which of them are in the scene. */
#include "io/gltf/contents.h"
#include "io/obj/names.h"
#include "model/posing.h"

/* Of a matrix's largest scale: what rounding may leave of a shear. */
static const double LARGEST_SHEAR = 1e-3;

/* Shepperd's method: the row of 4 q q^T that has the largest diagonal. `axes` are the columns. */
static void find_quaternion(const vec3 axes[3], double q[4]) {
    const vec3 x = axes[0], y = axes[1], z = axes[2];
    const double rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                               {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                               {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                               {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int32_t best = 3;
    for (int32_t i = 0; i < 3; i++)
        if (rows[i][i] > rows[best][best]) best = i;
    for (int32_t i = 0; i < 4; i++) q[i] = rows[best][i] / (2 * sqrt(rows[best][best]));
}

/* `m` goes column by column. A mirror is a negative scale. */
static weft_status decompose(const weft_gltf_document *file, const double m[16],
                             weft_transform *to) {
    vec3 axes[3];
    double largest = 0;
    for (ptrdiff_t k = 0; k < 3; k++) {
        to->translation[k] = m[12 + k];
        to->scale[k] = vec3_length(vec3_from(m + 4 * k));
        largest = fmax(largest, to->scale[k]);
        axes[k] = vec3_unit(vec3_from(m + 4 * k));
    }
    for (int32_t k = 0; k < 3; k++)
        if (to->scale[k] == 0) axes[k] = vec3_cross(axes[(k + 1) % 3], axes[(k + 2) % 3]);
    if (vec3_dot(axes[0], vec3_cross(axes[1], axes[2])) < 0) {
        to->scale[0] = -to->scale[0];
        axes[0] = vec3_scale(-1, axes[0]);
    }
    find_quaternion(axes, to->rotation);
    const mat3 turn = weft_rotation_matrix(to->rotation);
    for (ptrdiff_t k = 0; k < 3; k++) {
        const vec3 column = vec3_scale(to->scale[k], vec3_load(turn.at + k, 3));
        if (!(vec3_distance(column, vec3_from(m + 4 * k)) <= LARGEST_SHEAR * largest))
            return WEFT_GLTF_FAIL(file, "its matrix shears, which glTF forbids; apply the object's "
                                        "transform before the export");
    }
    return WEFT_OK;
}

static weft_status read_transform(const weft_gltf_document *file, const json_t *node,
                                  weft_transform *to) {
    double matrix[16] = {0};
    *to = (weft_transform)WEFT_TRANSFORM_INIT;
    WEFT_TRY(weft_gltf_numbers(file, node, "matrix", 16, matrix));
    if (json_object_get(node, "matrix")) WEFT_TRY(decompose(file, matrix, to));
    WEFT_TRY(weft_gltf_numbers(file, node, "translation", 3, to->translation));
    WEFT_TRY(weft_gltf_numbers(file, node, "rotation", 4, to->rotation));
    return weft_gltf_numbers(file, node, "scale", 3, to->scale);
}

static weft_status adopt_children(const weft_gltf_document *file, int32_t node, int32_t *parents) {
    const json_t *children = json_object_get(weft_gltf_item(file, "nodes", node), "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        int32_t child = 0;
        WEFT_TRY(weft_gltf_index(file, json_array_get(children, i), "nodes", &child));
        if (parents[child] >= 0 && parents[child] != node)
            return WEFT_GLTF_FAIL(file, "its child %d has another parent", child);
        parents[child] = node;
    }
    return WEFT_OK;
}

static weft_status mark_joints(const weft_gltf_document *file, const json_t *skin,
                               const weft_gltf *gltf) {
    const json_t *joints = json_object_get(skin, "joints");
    for (size_t i = 0; i < json_array_size(joints); i++) {
        int32_t node = 0;
        WEFT_TRY(weft_gltf_index(file, json_array_get(joints, i), "nodes", &node));
        gltf->nodes[node].is_joint = true;
    }
    return WEFT_OK;
}

/* With no default scene it is the first, and with no scene at all every node. */
static weft_status mark_scene(const weft_gltf_document *file, const weft_gltf *gltf) {
    const json_t *chosen = json_object_get(file->root, "scene");
    int32_t scene = 0;
    if (chosen) WEFT_TRY(weft_gltf_index(file, chosen, "scenes", &scene));
    const json_t *roots = json_object_get(weft_gltf_item(file, "scenes", scene), "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        int32_t root = 0;
        WEFT_TRY(weft_gltf_index(file, json_array_get(roots, i), "nodes", &root));
        gltf->parts[root].in_scene = true;
    }
    const bool takes_all = weft_gltf_count(file, "scenes") == 0;
    for (int32_t node = 0; node < gltf->rig.node_count; node++)
        for (int32_t above = node; above >= 0; above = gltf->rig.parents[above])
            gltf->parts[node].in_scene |= takes_all || gltf->parts[above].in_scene;
    return WEFT_OK;
}

weft_status weft_gltf_read_nodes(weft_gltf_document *file, weft_gltf *gltf) {
    const int32_t count = gltf->rig.node_count = weft_gltf_count(file, "nodes");
    int32_t *parents = WEFT_NEW(&gltf->arena, int32_t, count);
    weft_transform *transforms = WEFT_NEW(&gltf->arena, weft_transform, count);
    gltf->rig.parents = parents;
    gltf->rig.nodes = transforms;
    gltf->nodes = WEFT_NEW(&gltf->arena, weft_gltf_node, count);
    gltf->parts = WEFT_NEW(&gltf->arena, weft_gltf_part, count);
    if (gltf->arena.failed) return WEFT_OUT_OF_MEMORY(file->error);
    for (int32_t i = 0; i < count; i++) parents[i] = -1;
    for (int32_t i = 0; i < count; i++)
        WEFT_TRY(weft_gltf_within(file, "node", i, adopt_children(file, i, parents)));
    WEFT_TRY(weft_check_parents(parents, count, file->error));
    for (int32_t i = 0; i < count; i++) {
        const json_t *node = weft_gltf_item(file, "nodes", i);
        WEFT_TRY(weft_gltf_within(file, "node", i, read_transform(file, node, &transforms[i])));
        gltf->nodes[i] = (weft_gltf_node){
            sizeof(weft_gltf_node), weft_compose_name(&gltf->arena, weft_gltf_text(node, "name")),
            .has_mesh = json_object_get(node, "mesh") != NULL, .parent = parents[i]};
        if (!gltf->nodes[i].name) return WEFT_OUT_OF_MEMORY(file->error);
    }
    for (int32_t i = 0; i < weft_gltf_count(file, "skins"); i++)
        WEFT_TRY(weft_gltf_within(file, "skin", i,
                                  mark_joints(file, weft_gltf_item(file, "skins", i), gltf)));
    const weft_status status = mark_scene(file, gltf);
    if (status != WEFT_OK) weft_error_prefix(file->error, "the scene: ");
    return status;
}
