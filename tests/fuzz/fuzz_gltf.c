/* A glTF file, which is inspected and then used in a scene that its length chooses. */
#include "fuzz/harness.h"

static void inspect(weft_gltf *gltf) {
    weft_mesh mesh = WEFT_MESH_INIT;
    succeeds(weft_gltf_ignore(gltf, "1", &fuzz_error));
    weft_gltf_get_mesh(gltf, &mesh);
    for (int32_t i = 0; i < 3 * mesh.face_count; i++)
        require(mesh.corners[i] >= 0 && mesh.corners[i] < mesh.vertex_count, "a vertex");
    for (int32_t i = 0; i < weft_gltf_node_count(gltf); i++) {
        weft_gltf_node node = WEFT_GLTF_NODE_INIT;
        require(succeeds(weft_gltf_get_node(gltf, i, &node, &fuzz_error)), "each node");
        require(node.name && node.parent < weft_gltf_node_count(gltf), "a name and a parent");
    }
    for (int32_t i = 0; i < weft_gltf_clip_count(gltf); i++) {
        weft_gltf_clip clip = WEFT_GLTF_CLIP_INIT;
        require(succeeds(weft_gltf_get_clip(gltf, i, &clip, &fuzz_error)), "each clip");
        require(clip.duration >= 0 && clip.rig->vertex_count == mesh.vertex_count,
                "a rig that fits");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const scenes[] = {
        "cloth: [{mesh: cloth.obj, pins: [{particles: [0], attach: 0}]}]\n"
        "colliders: [{mesh: {file: input.glb, animation: 0, loop: true}}]\n",
        "{simulation: {preroll: 0.02}, cloth: [{mesh: cloth.obj}],\n"
        " colliders: [{mesh: {file: input.glb, animation: 0, lead_in: 0.02}}]}\n",
    };
    save_input("input.glb", data, size);
    weft_gltf *gltf = NULL;
    if (!succeeds(weft_gltf_load("input.glb", NULL, NULL, &gltf, &fuzz_error))) return 0;
    inspect(gltf);
    weft_gltf_destroy(gltf);
    save_text("scene.yaml", scenes[size % (sizeof scenes / sizeof *scenes)]);
    load_and_step("scene.yaml", NULL);
    return 0;
}
