/* weft info FILE.obj */
#include "info.h"
#include "summary.h"
#include "weft/weft.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {[WEFT_GROUP_NAMED] = "group",
                                         [WEFT_GROUP_MATERIAL] = "material",
                                         [WEFT_GROUP_OBJECT] = "object"};

/* A count of a weft_mesh_report that is 0 for a clean mesh. */
typedef struct fault {
    int64_t count;
    const char *key, *one, *many;
} fault;

enum { FAULT_COUNT = 6 };

typedef struct fault_list {
    fault items[FAULT_COUNT];
} fault_list;

static fault_list faults_of(const weft_mesh_report *report) {
    return (fault_list){{
        {report->split_edges, "split_edges", "split edge, which 'weld: 1e-5' joins",
         "split edges, which 'weld: 1e-5' joins"},
        {report->thin_triangles, "thin_triangles", "triangle of no area", "triangles of no area"},
        {report->duplicate_faces, "duplicate_faces", "duplicate face", "duplicate faces"},
        {report->non_manifold_edges, "non_manifold_edges", "non-manifold edge",
         "non-manifold edges"},
        {report->flipped_faces, "flipped_faces", "face with reversed winding",
         "faces with reversed winding"},
        {report->unused_vertices, "unused_vertices", "unused vertex", "unused vertices"},
    }};
}

typedef struct survey {
    const weft_obj *obj;
    weft_mesh mesh;
    weft_mesh_report report;
    weft_obj_seams seams;
    weft_world *alone; /* the mesh as a cloth by itself, or empty if it makes none */
} survey;

static weft_group group_of(const survey *found, int32_t index) {
    weft_group group = WEFT_GROUP_INIT;
    weft_obj_get_group(found->obj, index, &group, NULL);
    return group;
}

static const char *vertices_word(int32_t count) {
    return count == 1 ? "vertex" : "vertices";
}

void print_extent(const weft_mesh_report *report) {
    const double *low = report->low, *high = report->high;
    print_label("surface");
    printf("%d piece%s, %d boundary edge%s, an area of %g\n", report->pieces,
           plural(report->pieces), report->boundary_edges, plural(report->boundary_edges),
           report->area);
    print_label("bounds");
    printf("(%g, %g, %g) to (%g, %g, %g)\n", low[0], low[1], low[2], high[0], high[1], high[2]);
    print_label("size");
    printf("%g by %g by %g\n", high[0] - low[0], high[1] - low[1], high[2] - low[2]);
}

json_t *bounds_as_json(const weft_mesh_report *report) {
    const double *low = report->low, *high = report->high;
    return json_pack("{s[fff] s[fff]}", "min", low[0], low[1], low[2], "max", high[0], high[1],
                     high[2]);
}

static void print_geometry(const survey *found) {
    const weft_mesh_report *report = &found->report;
    print_label("vertices");
    printf("%d, with %d UV%s", found->mesh.vertex_count, found->mesh.uv_count,
           plural(found->mesh.uv_count));
    if (found->mesh.weld >= 0) printf("; %d welded to others", report->welded_vertices);
    putchar('\n');
    print_label("faces");
    printf("%d, which make %d triangle%s\n", found->mesh.face_count, report->triangles,
           plural(report->triangles));
    print_extent(report);
    if (found->seams.edge_count == 0 && found->seams.stitch_count == 0) return;
    print_label("seams");
    printf("%d loose edge%s, %d stitch%s\n", found->seams.edge_count,
           plural(found->seams.edge_count), found->seams.stitch_count,
           found->seams.stitch_count == 1 ? "" : "es");
}

static void print_faults(const survey *found) {
    const char *label = "faults";
    const fault_list faults = faults_of(&found->report);
    for (const fault *each = faults.items; each < faults.items + FAULT_COUNT; each++) {
        if (each->count == 0) continue;
        print_label(label);
        printf("%" PRId64 " %s\n", each->count, each->count == 1 ? each->one : each->many);
        label = "";
    }
    if (*label == '\0') return;
    print_label(label);
    puts("none");
}

static void print_survey(const char *path, const survey *found) {
    printf("%s: a mesh\n", path);
    print_geometry(found);
    print_faults(found);
    print_crossings(found->alone, "tangles     ");
    for (int32_t i = 0; i < weft_obj_group_count(found->obj); i++) {
        const weft_group group = group_of(found, i);
        print_label(kind_names[group.kind]);
        printf("%s: %d face%s, %d %s\n", group.name, group.face_count, plural(group.face_count),
               group.vertex_count, vertices_word(group.vertex_count));
    }
}

/* JSON holds only UTF-8, so the other letters of a name in another encoding become '?'. */
static json_t *name_as_json(const char *name) {
    json_t *text = json_string(name);
    char *plain = text ? NULL : strdup(name);
    if (!plain) return text;
    for (char *letter = plain; *letter; letter++)
        if ((unsigned char)*letter > 127) *letter = '?';
    text = json_string(plain);
    free(plain);
    return text;
}

static json_t *survey_as_json(const survey *found) {
    json_t *groups = json_array(), *counts = json_object();
    for (int32_t i = 0; i < weft_obj_group_count(found->obj); i++) {
        const weft_group group = group_of(found, i);
        json_array_append_new(groups, json_pack("{so ss si si}", "name", name_as_json(group.name),
                                                "kind", kind_names[group.kind], "faces",
                                                group.face_count, "vertices", group.vertex_count));
    }
    const fault_list faults = faults_of(&found->report);
    for (const fault *each = faults.items; each < faults.items + FAULT_COUNT; each++)
        json_object_set_new(counts, each->key, json_integer(each->count));
    const weft_mesh_report *report = &found->report;
    json_t *object = json_pack("{si si si si}", "vertices", found->mesh.vertex_count, "uvs",
                               found->mesh.uv_count, "faces", found->mesh.face_count, "triangles",
                               report->triangles);
    json_object_update_new(object,
                           json_pack("{si si si so?}", "pieces", report->pieces, "boundary_edges",
                                     report->boundary_edges, "welded_vertices",
                                     report->welded_vertices, "area", json_real(report->area)));
    json_object_set_new(object, "bounds", bounds_as_json(report));
    json_object_update_new(
        object, json_pack("{sf si si so so}", "likely_scale", weft_obj_likely_scale(found->obj),
                          "loose_edges", found->seams.edge_count, "stitches",
                          found->seams.stitch_count, "faults", counts, "groups", groups));
    json_object_set_new(object, "crossings", crossings_as_json(found->alone));
    return object;
}

static void doubt_units(const char *path, const survey *found) {
    const double scale = weft_obj_likely_scale(found->obj);
    if (scale == 1 || found->mesh.scale != 1) return;
    char text[PATH_MAX + 200];
    snprintf(text, sizeof text, "%s: its size suggests other units than metres; try 'scale: %g'%s",
             path, scale, scale == 0.1 || scale == 0.01 ? ", or 0.0254 for inches" : "");
    print_warning(NULL, text);
}

/* An edge that the file says to sew is not split. */
static weft_status inspect_with_seams(survey *found, weft_error *error) {
    const weft_obj_seams *seams = &found->seams;
    weft_mesh sewn = found->mesh;
    weft_stitch *stitches =
        calloc(1 + (size_t)seams->edge_count + seams->stitch_count, sizeof *stitches);
    if (!stitches) return out_of_memory(error);
    sewn.stitches = stitches;
    sewn.stitch_count = 0;
    for (size_t i = 0; i < (size_t)seams->edge_count; i++) {
        const int32_t *ends = seams->edges + 2 * i;
        stitches[sewn.stitch_count++] = (weft_stitch){ends[0], {ends[1], ends[1]}, 0};
    }
    for (int32_t i = 0; i < seams->stitch_count; i++) {
        stitches[sewn.stitch_count] = seams->stitches[i];
        stitches[sewn.stitch_count++].along = 0; /* which only sewing judges */
    }
    const weft_status status = weft_inspect_mesh(&sewn, &found->report, error);
    free(stitches);
    return status;
}

/* `world` is NULL, or has the mesh as its first cloth. */
static exit_status describe(const char *path, const weft_obj *obj, const weft_world *world,
                            const options *given) {
    survey found = {obj, WEFT_MESH_INIT, WEFT_MESH_REPORT_INIT, WEFT_OBJ_SEAMS_INIT, NULL};
    weft_obj_get_mesh(obj, &found.mesh);
    weft_obj_get_seams(obj, &found.seams);
    weft_error error;
    weft_status status = world ? weft_world_get_mesh(world, 0, &found.mesh, &error) : WEFT_OK;
    if (status == WEFT_OK) status = inspect_with_seams(&found, &error);
    if (status == WEFT_OK) status = weft_world_create(3, &found.alone, &error);
    if (status != WEFT_OK) return REFUSE("%s: %s", path, error.message);
    doubt_units(path, &found);
    weft_world_add_mesh(found.alone, &found.mesh, &(weft_material)WEFT_MATERIAL_INIT, NULL);
    const exit_status printed = given->json ? print_json(survey_as_json(&found)) : STATUS_SUCCESS;
    if (!given->json && !given->quiet) print_survey(path, &found);
    weft_world_destroy(found.alone);
    return printed;
}

exit_status describe_mesh(const char *path, const options *given) {
    weft_obj *obj = NULL;
    scene placed = {0};
    weft_error error;
    weft_status loaded = weft_obj_load(path, print_warning, NULL, &obj, &error);
    if (loaded == WEFT_OK && given->overrides.count > 0)
        loaded = scene_open(path, given, NULL, NULL, &placed, &error);
    const exit_status status =
        loaded == WEFT_OK ? describe(path, obj, placed.world, given) : report(loaded, &error);
    weft_world_destroy(placed.world);
    weft_obj_destroy(obj);
    return status;
}
