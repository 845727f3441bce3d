#include "drape_report.h"

#include "weft/weft.h"

#include <math.h>

static const char *const fault_names[] = {"open_seams", "crossed",  "too_tight",
                                          "fell_off",   "restless", "sunken"};

typedef struct panel_fit {
    double area;   /* m^2, as it is cut */
    double strain; /* the mean stretch of its edges; slack counts as none */
} panel_fit;

/* A pattern's faces are its triangles. */
static panel_fit measure_panel(const weft_world *world, const weft_cloth *cloth,
                               const weft_group *panel) {
    const double *positions = weft_world_positions(world) + 3 * (size_t)cloth->first_particle;
    panel_fit fit = {0};
    for (int32_t i = 0; i < panel->face_count; i++) {
        const size_t first = 3 * (size_t)panel->faces[i];
        const double *rest = cloth->rest_lengths + first, half = (rest[0] + rest[1] + rest[2]) / 2;
        fit.area += sqrt(fmax(half * (half - rest[0]) * (half - rest[1]) * (half - rest[2]), 0));
        for (size_t k = 0; k < 3; k++) {
            const double *a = positions + 3 * (size_t)cloth->triangles[first + (k + 1) % 3];
            const double *b = positions + 3 * (size_t)cloth->triangles[first + (k + 2) % 3];
            const double length = hypot(a[0] - b[0], hypot(a[1] - b[1], a[2] - b[2]));
            fit.strain += fmax(length / rest[k] - 1, 0) / (3.0 * panel->face_count);
        }
    }
    return fit;
}

static json_t *as_json(const weft_world *world, const weft_cloth *cloth, const weft_mesh *mesh,
                       const weft_drape_report *drape, double seconds) {
    json_t *faults = json_array(), *panels = json_object();
    for (size_t i = 0; i < sizeof fault_names / sizeof *fault_names; i++)
        if (drape->faults >> i & 1) json_array_append_new(faults, json_string(fault_names[i]));
    for (int32_t i = 0; i < mesh->group_count; i++) {
        const panel_fit fit = measure_panel(world, cloth, &mesh->groups[i]);
        json_object_set_new(panels, mesh->groups[i].name,
                            json_pack("{s:f, s:f}", "area", fit.area, "mean_strain", fit.strain));
    }
    return json_pack("{s:b, s:o, s:i, s:i, s:i, s:i, s:i, s:f, s:f, s:f, s:f, s:f, s:f, s:f, s:o}",
                     "good", drape->faults == 0, "faults", faults, "vertices",
                     cloth->particle_count, "triangles", cloth->triangle_count, "seams",
                     drape->seams, "open_seams", drape->open_seams, "crossings", drape->crossings,
                     "strain", drape->strain, "max_strain", drape->max_strain, "ease", drape->ease,
                     "touching", drape->touching, "drop", drape->drop, "speed", drape->speed,
                     "seconds", seconds, "panels", panels);
}

static void print_text(const scene *loaded, const weft_cloth *cloth, const weft_mesh *mesh,
                       const weft_drape_report *drape, double seconds) {
    const char *tightest = "";
    double most = -1;
    for (int32_t i = 0; i < mesh->group_count; i++) {
        const double strain = measure_panel(loaded->world, cloth, &mesh->groups[i]).strain;
        if (strain > most) tightest = mesh->groups[i].name;
        most = fmax(most, strain);
    }
    printf("%s: %s, in %.1f s\n", loaded->name, drape->faults ? "NOT a good drape" : "a good drape",
           seconds);
    printf("  mesh    %d panel%s, %d triangles\n", mesh->group_count, plural(mesh->group_count),
           cloth->triangle_count);
    printf("  seams   %d of %d shut\n", drape->seams - drape->open_seams, drape->seams);
    printf("  tangles %d crossing%s\n", drape->crossings, plural(drape->crossings));
    printf("  strain  under %.1f%% in 95%% of the edges, and %.0f%% at most; tightest in %s\n",
           100 * drape->strain, 100 * drape->max_strain, tightest);
    printf("  fit     %.0f%% lies on the body, and half is within %.1f cm; its top is %.1f cm %s "
           "than placed\n",
           100 * drape->touching, 100 * drape->ease, 100 * fabs(drape->drop),
           drape->drop < 0 ? "higher" : "lower");
}

exit_status report_drape(const scene *loaded, const options *given, double seconds) {
    weft_drape_report drape = WEFT_DRAPE_REPORT_INIT;
    weft_cloth cloth = WEFT_CLOTH_INIT;
    weft_mesh mesh = WEFT_MESH_INIT;
    weft_error error;
    const weft_status status = weft_world_get_drape_report(loaded->world, 0, &drape, &error);
    if (status != WEFT_OK) return report(status, &error);
    weft_world_get_cloth(loaded->world, 0, &cloth, NULL);
    weft_world_get_mesh(loaded->world, 0, &mesh, NULL);
    const exit_status verdict = drape.faults ? STATUS_FAILED : STATUS_SUCCESS;
    if (given->json)
        return first_failure(print_json(as_json(loaded->world, &cloth, &mesh, &drape, seconds)),
                             verdict);
    if (!given->quiet) print_text(loaded, &cloth, &mesh, &drape, seconds);
    return verdict;
}
