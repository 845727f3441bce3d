/* A sewing pattern, which is read and then meshed coarsely enough to be quick. */
#include "fuzz/harness.h"

#include <math.h>

/* m: of the furthest point from a panel's origin. */
static double reach_of(const weft_sewing_pattern *pattern) {
    double reach = 0;
    for (const weft_panel *panel = pattern->panels; panel < pattern->panels + pattern->panel_count;
         panel++) {
        for (int32_t i = 0; i < 2 * panel->vertex_count; i++)
            reach = fmax(reach, fabs(panel->vertices[i]));
        for (const weft_panel_edge *edge = panel->edges; edge < panel->edges + panel->edge_count;
             edge++)
            for (int32_t k = 0; k < 2; k++)
                reach = fmax(fmax(reach, edge->radius),
                             hypot(edge->controls[k][0], edge->controls[k][1]));
    }
    return reach;
}

static void check_mesh(const weft_world *world, const weft_sewing_pattern *pattern) {
    weft_mesh mesh = WEFT_MESH_INIT;
    loaded_scenes++;
    require(succeeds(weft_world_get_mesh(world, 0, &mesh, &fuzz_error)), "a mesh");
    require(mesh.group_count == pattern->panel_count, "a group for each panel");
    for (int32_t i = 0; i < mesh.group_count; i++)
        require(mesh.groups[i].face_count > 0, "triangles in each panel");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    save_input("input.json", data, size);
    weft_sewing_pattern *loaded = NULL;
    if (!succeeds(weft_sewing_pattern_load("input.json", &loaded, &fuzz_error))) return 0;
    weft_sewing_pattern pattern = *loaded;
    pattern.edge = reach_of(loaded) / (double)(8 << size % 3);
    const weft_fabric fabric = WEFT_FABRIC_INIT;
    weft_material material = WEFT_MATERIAL_INIT;
    material.fabrics = &fabric;
    material.fabric_count = 1;
    weft_world *world = NULL;
    if (succeeds(weft_world_create(3, &world, &fuzz_error)) &&
        succeeds(weft_world_add_pattern(world, &pattern, &material, &fuzz_error)))
        check_mesh(world, &pattern);
    weft_world_destroy(world);
    weft_sewing_pattern_destroy(loaded);
    return 0;
}
