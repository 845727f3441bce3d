#include "garment/sewn_mesh.h"

/* `listed` is zeroed scratch, for 1 + the last panel that has had each vertex. */
static void list_groups(weft_mesh *mesh, const weft_panel_mesh *panels, weft_arena *arena,
                        int32_t *listed) {
    const weft_outlines *outlines = panels->outlines;
    weft_group *groups = WEFT_NEW(arena, weft_group, outlines->panel_count);
    int32_t *faces = WEFT_NEW(arena, int32_t, panels->triangle_count);
    int32_t *fabrics = WEFT_NEW(arena, int32_t, panels->triangle_count);
    int32_t *vertices = WEFT_NEW(arena, int32_t, panels->vertex_count);
    if (arena->failed) return;
    for (int32_t t = 0; t < panels->triangle_count; t++) {
        const int32_t panel = panels->panel_of[panels->triangles[3 * (ptrdiff_t)t]];
        weft_group *group = &groups[panel];
        if (group->face_count == 0)
            *group = (weft_group){.size = sizeof *group,
                                  .name = outlines->panels[panel].name,
                                  .faces = faces + t,
                                  .vertices = vertices};
        group->face_count++;
        faces[t] = t;
        fabrics[t] = outlines->panels[panel].fabric;
        for (int32_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            if (listed[mesh->corners[corner]] == panel + 1) continue;
            listed[mesh->corners[corner]] = panel + 1;
            *vertices++ = mesh->corners[corner];
            group->vertex_count++;
        }
    }
    mesh->groups = groups;
    mesh->group_count = outlines->panel_count;
    mesh->face_fabrics = fabrics;
}

static bool describe(weft_mesh *mesh, weft_arena *arena, const weft_panel_mesh *panels,
                     const vec3 *positions, int32_t count, const int32_t *corners) {
    *mesh = (weft_mesh)WEFT_MESH_INIT;
    mesh->vertex_count = count;
    mesh->positions = (const double *)positions;
    mesh->face_count = panels->triangle_count;
    mesh->corners = corners;
    mesh->uv_count = panels->vertex_count;
    mesh->uvs = (const double *)panels->uvs;
    mesh->corner_uvs = panels->triangles;
    mesh->grain = 90;
    list_groups(mesh, panels, arena, WEFT_NEW(arena, int32_t, count));
    return !arena->failed;
}

bool weft_stitch_panels(weft_mesh *mesh, weft_arena *arena, const weft_panel_mesh *panels) {
    const weft_outlines *outlines = panels->outlines;
    const weft_outline_seam *end = outlines->seams + outlines->seam_count;
    size_t most = 0;
    for (const weft_outline_seam *seam = outlines->seams; seam < end; seam++)
        most += panels->rims[seam->curves[0]].segments + 1;
    vec3 *positions = WEFT_NEW(arena, vec3, panels->vertex_count);
    weft_stitch *stitches = WEFT_NEW(arena, weft_stitch, most);
    if (arena->failed ||
        !describe(mesh, arena, panels, positions, panels->vertex_count, panels->triangles))
        return false;
    for (int32_t i = 0; i < panels->vertex_count; i++) positions[i] = weft_placed_vertex(panels, i);
    for (const weft_outline_seam *seam = outlines->seams; seam < end; seam++)
        for (int32_t k = 0; k <= panels->rims[seam->curves[0]].segments; k++) {
            int32_t ends[2];
            weft_seam_vertices(panels, seam, k, ends);
            stitches[mesh->stitch_count++] = (weft_stitch){ends[0], {ends[1], ends[1]}, 0};
        }
    mesh->stitches = stitches;
    return true;
}

bool weft_weld_panels(weft_mesh *mesh, weft_arena *arena, const weft_panel_mesh *panels,
                      const vec3 *joints) {
    int32_t *corners = WEFT_NEW(arena, int32_t, 3 * (size_t)panels->triangle_count);
    if (!corners) return false;
    for (int32_t c = 0; c < 3 * panels->triangle_count; c++)
        corners[c] = panels->joint_of[panels->triangles[c]];
    if (!describe(mesh, arena, panels, joints, panels->joint_count, corners)) return false;
    mesh->rest = WEFT_REST_UV;
    return true;
}
