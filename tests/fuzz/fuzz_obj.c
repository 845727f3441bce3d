/* An OBJ file, which is inspected and then used in scenes that its length chooses. */
#include "fuzz/harness.h"

static void inspect(const weft_obj *obj) {
    weft_mesh mesh = WEFT_MESH_INIT;
    weft_mesh_report report = WEFT_MESH_REPORT_INIT;
    weft_obj_get_mesh(obj, &mesh);
    succeeds(weft_inspect_mesh(&mesh, &report, &fuzz_error));
    require(weft_obj_likely_scale(obj) > 0, "a positive scale");
    for (int32_t i = 0; i < weft_obj_group_count(obj); i++) {
        weft_group group = WEFT_GROUP_INIT;
        require(succeeds(weft_obj_get_group(obj, i, &group, &fuzz_error)), "each group");
        for (int32_t k = 0; k < group.vertex_count; k++)
            require(group.vertices[k] >= 0 && group.vertices[k] < mesh.vertex_count, "a vertex");
        for (int32_t k = 0; k < group.face_count; k++)
            require(group.faces[k] >= 0 && group.faces[k] < mesh.face_count, "a face");
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const scenes[] = {
        "cloth: [{mesh: input.obj, pins: auto}]",
        "cloth: [{mesh: {file: input.obj, weld: 1e-3}, springs: {}, pressure: 1}]",
        "cloth: [{mesh: input.obj, sew: true}]",
        "{cloth: [{mesh: cloth.obj}], colliders: [{mesh: input.obj}]}",
    };
    save_input("input.obj", data, size);
    weft_obj *obj = NULL;
    if (!succeeds(weft_obj_load("input.obj", NULL, NULL, &obj, &fuzz_error))) return 0;
    inspect(obj);
    weft_obj_destroy(obj);
    save_text("scene.yaml", scenes[size % (sizeof scenes / sizeof *scenes)]);
    load_and_step("scene.yaml", NULL);
    save_text("scene.yaml",
              size % 2 ? "cloth: [{mesh: {file: input.obj, rest: uv, weld: 1e-3}, springs: {}}]"
                       : "cloth: [{mesh: {file: input.obj, rest: uv, uv_scale: auto, grain: 90}}]");
    load_and_step("scene.yaml", NULL);
    return 0;
}
