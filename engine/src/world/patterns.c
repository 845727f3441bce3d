/* Builds a cloth from a sewing pattern. */
#include "core/validate.h"
#include "garment/sewn_mesh.h"
#include "world/cloth.h"
#include "world/drape.h"

#include <stdio.h>
#include <string.h>

static void warn_of_drape(const weft_world *world, const weft_drape_report *report) {
    char causes[6][128], text[sizeof causes] = "";
    snprintf(causes[0], sizeof *causes, "%d of its %d seams cannot shut", report->open_seams,
             report->seams);
    snprintf(causes[1], sizeof *causes, "%d edges pass through it or the body", report->crossings);
    snprintf(causes[2], sizeof *causes,
             "it is too tight, with a twentieth of its edges stretched by over %.0f%%",
             100 * report->strain);
    snprintf(causes[3], sizeof *causes, "it falls off, and was stopped %.2g m under its place",
             report->drop);
    snprintf(causes[4], sizeof *causes, "it still moves at %.2g m/s", report->speed);
    snprintf(causes[5], sizeof *causes,
             "it has sunk into the body, as one does that is far too small");
    for (uint32_t i = 0; i < WEFT_COUNT_OF(causes); i++) {
        const size_t length = strlen(text);
        if (report->faults >> i & 1)
            snprintf(text + length, sizeof text - length, "%s%.120s", length ? "; " : "",
                     causes[i]);
    }
    if (text[0]) weft_warn(world, "cloth %d does not fit: %s", world->model.cloth_count - 1, text);
}

static weft_status check_fabrics(const weft_outlines *outlines, int32_t count, weft_error *error) {
    for (const weft_outline *panel = outlines->panels;
         count > 0 && panel < outlines->panels + outlines->panel_count; panel++)
        if (panel->fabric < 0 || panel->fabric >= count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "panel '%.100s': it has fabric %d, but the material has %d",
                             panel->name, panel->fabric, count);
    return WEFT_OK;
}

static weft_status add_pattern(weft_world *world, const weft_sewing_pattern *pattern,
                               const weft_material *given, weft_arena *scratch, weft_error *error) {
    weft_material material;
    weft_outlines outlines;
    weft_mesh mesh;
    WEFT_TRY(weft_read_material(world, given, scratch, &material, error));
    WEFT_TRY(weft_trace_outlines(&outlines, scratch, pattern, error));
    WEFT_TRY(check_fabrics(&outlines, material.fabric_count, error));
    WEFT_TRY(weft_check_edge_length(&outlines, pattern->edge, error));
    material.flat_rest_angle = true;
    if (!pattern->drape) {
        weft_panel_mesh panels;
        WEFT_TRY(weft_mesh_panels(&panels, scratch, &outlines, pattern->edge, error));
        if (!weft_stitch_panels(&mesh, scratch, &panels)) return WEFT_OUT_OF_MEMORY(error);
        return weft_world_add_mesh(world, &mesh, &material, error);
    }
    weft_drape_report report;
    WEFT_TRY(
        weft_drape(world, &outlines, pattern->edge, &material, scratch, &mesh, &report, error));
    WEFT_TRY(weft_world_add_mesh(world, &mesh, &material, error));
    world->model.cloths[world->model.cloth_count - 1].drape = report;
    warn_of_drape(world, &report);
    return WEFT_OK;
}

weft_status weft_world_add_pattern(weft_world *world, const weft_sewing_pattern *pattern,
                                   const weft_material *material, weft_error *error) {
    weft_sewing_pattern own = WEFT_SEWING_PATTERN_INIT;
    WEFT_TRY(weft_read_sized(&own, pattern, "weft_sewing_pattern", error));
    if (world->model.dimensions != 3)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a pattern needs a 3D world");
    weft_arena scratch = {0};
    const weft_status status = add_pattern(world, &own, material, &scratch, error);
    weft_arena_release(&scratch);
    return status;
}

weft_status weft_world_get_drape_report(const weft_world *world, int32_t cloth,
                                        weft_drape_report *report, weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    const weft_drape_report *own = &world->model.cloths[cloth].drape;
    if (own->size == 0) return WEFT_FAIL(error, WEFT_BAD_INPUT, "cloth %d was not draped", cloth);
    return weft_write_sized(report, own, "weft_drape_report", error);
}
