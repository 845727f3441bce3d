/* Reads the JSON specification of GarmentCode (Korosteleva and Sorkine-Hornung 2023), and the older
 * one of Korosteleva and Lee (2021). Members that do not change the shape are passed over. */
#include "core/platform/text.h"
#include "garment/vec2.h"
#include "io/obj/names.h"
#include "io/scene/values.h"
#include "io/yaml/parse.h"
#include "weft/sewing.h"

#include <string.h>

typedef struct loaded_pattern {
    weft_sewing_pattern pattern;
    weft_arena arena; /* holds this too */
} loaded_pattern;

typedef struct pattern_reader {
    weft_scene_reader values;
    weft_arena *arena;
    weft_sewing_pattern *pattern;
    double scale; /* m in one of its units */
    bool is_absolute;
} pattern_reader;

static weft_status find_member(const pattern_reader *self, const weft_node *map, const char *key,
                               weft_node_kind kind, const weft_node **member) {
    static const char *const kinds[] = {"one value", "a list", "a map"};
    if (map->kind != WEFT_NODE_MAP) return WEFT_MISMATCH(&self->values, map, "a map");
    *member = weft_node_find_given(map, key);
    if (!*member) return WEFT_FAIL_AT(map->place, self->values.error, "'%s' is missing", key);
    return (*member)->kind == kind ? WEFT_OK : WEFT_MISMATCH(&self->values, *member, kinds[kind]);
}

static weft_status read_numbers(const pattern_reader *self, const weft_node *list, int32_t count,
                                double scale, double *numbers) {
    WEFT_TRY(weft_require_numbers(&self->values, list, count));
    for (int32_t i = 0; i < count; i++) {
        WEFT_TRY(weft_read_real(&self->values, &list->items[i], &numbers[i]));
        numbers[i] *= scale;
    }
    return WEFT_OK;
}

/* The pair (s, t) is s of the way along the chord, and t chords to its left. */
static weft_status read_control(const pattern_reader *self, const weft_node *pair,
                                const vec2 ends[2], double control[2]) {
    WEFT_TRY(read_numbers(self, pair, 2, 1, control));
    const vec2 p = vec2_add_scaled(vec2_between(ends[0], ends[1], control[0]), control[1],
                                   vec2_left(vec2_subtract(ends[1], ends[0])));
    control[0] = p.u;
    control[1] = p.v;
    return WEFT_OK;
}

/* Files have both 1 and true. */
static weft_status read_switch(const pattern_reader *self, const weft_node *node, bool *flag) {
    double number = 0;
    if (weft_read_real(&self->values, node, &number) != WEFT_OK)
        return weft_read_flag(&self->values, node, flag);
    *flag = number != 0;
    return WEFT_OK;
}

static const char *curve_name(int32_t index) {
    static const char *const names[] = {"quadratic", "cubic", "circle", NULL};
    return names[index];
}

static weft_status read_curve(const pattern_reader *self, const weft_node *node, const vec2 ends[2],
                              weft_panel_edge *edge) {
    if (node->kind != WEFT_NODE_MAP) {
        edge->curve = WEFT_CURVE_QUADRATIC;
        return self->is_absolute ? read_numbers(self, node, 2, self->scale, edge->controls[0])
                                 : read_control(self, node, ends, edge->controls[0]);
    }
    const weft_node *type = NULL, *params = NULL;
    int32_t kind = 0;
    WEFT_TRY(find_member(self, node, "type", WEFT_NODE_SCALAR, &type));
    WEFT_TRY(find_member(self, node, "params", WEFT_NODE_LIST, &params));
    WEFT_TRY(weft_read_choice(&self->values, type, curve_name, &kind));
    edge->curve = (weft_curve)(WEFT_CURVE_QUADRATIC + kind);
    self->pattern->faces_outward = false;
    if (params->count != kind + 1)
        return WEFT_FAIL_AT(params->place, self->values.error, "a %s needs %d 'params', not %d",
                            type->text, kind + 1, params->count);
    if (edge->curve == WEFT_CURVE_ARC) {
        WEFT_TRY(weft_read_real(&self->values, &params->items[0], &edge->radius));
        edge->radius *= self->scale;
        WEFT_TRY(read_switch(self, &params->items[1], &edge->large_arc));
        return read_switch(self, &params->items[2], &edge->anticlockwise);
    }
    for (int32_t i = 0; i < params->count; i++)
        WEFT_TRY(read_control(self, &params->items[i], ends, edge->controls[i]));
    return WEFT_OK;
}

static weft_status read_edge(const pattern_reader *self, const weft_node *node,
                             const weft_panel *panel, weft_panel_edge *edge) {
    const weft_node *endpoints = NULL, *curvature = weft_node_find_given(node, "curvature");
    vec2 ends[2];
    *edge = (weft_panel_edge)WEFT_PANEL_EDGE_INIT;
    WEFT_TRY(find_member(self, node, "endpoints", WEFT_NODE_LIST, &endpoints));
    WEFT_TRY(weft_require_numbers(&self->values, endpoints, 2));
    for (int32_t k = 0; k < 2; k++) {
        WEFT_TRY(weft_read_integer(&self->values, &endpoints->items[k], &edge->ends[k]));
        if (edge->ends[k] < 0 || edge->ends[k] >= panel->vertex_count)
            return WEFT_FAIL_AT(endpoints->place, self->values.error,
                                "an edge ends at vertex %d, but there are %d", edge->ends[k],
                                panel->vertex_count);
        const double *at = panel->vertices + 2 * (ptrdiff_t)edge->ends[k];
        ends[k] = (vec2){at[0], at[1]};
    }
    if (weft_node_find(node, "label")) self->pattern->faces_outward = false;
    return curvature ? read_curve(self, curvature, ends, edge) : WEFT_OK;
}

static weft_status read_panel(const pattern_reader *self, const weft_node *node,
                              weft_panel *panel) {
    const weft_node *vertices = NULL, *edges = NULL;
    const weft_node *rotation = weft_node_find_given(node, "rotation");
    const weft_node *translation = weft_node_find_given(node, "translation");
    WEFT_TRY(find_member(self, node, "vertices", WEFT_NODE_LIST, &vertices));
    WEFT_TRY(find_member(self, node, "edges", WEFT_NODE_LIST, &edges));
    double *points = WEFT_NEW(self->arena, double, 2 * (size_t)vertices->count);
    weft_panel_edge *loop = WEFT_NEW(self->arena, weft_panel_edge, edges->count);
    *panel = (weft_panel){.size = sizeof *panel,
                          .name = weft_compose_name(self->arena, node->key),
                          .vertex_count = vertices->count,
                          .edge_count = edges->count,
                          .vertices = points,
                          .edges = loop};
    if (self->arena->failed || !panel->name) return WEFT_OUT_OF_MEMORY(self->values.error);
    if (rotation) WEFT_TRY(read_numbers(self, rotation, 3, 1, panel->rotate));
    if (translation) WEFT_TRY(read_numbers(self, translation, 3, self->scale, panel->translate));
    for (ptrdiff_t i = 0; i < vertices->count; i++)
        WEFT_TRY(read_numbers(self, &vertices->items[i], 2, self->scale, points + 2 * i));
    for (int32_t i = 0; i < edges->count; i++)
        WEFT_TRY(read_edge(self, &edges->items[i], panel, &loop[i]));
    const weft_node *label = weft_node_find_given(node, "label");
    if (!label || label->kind != WEFT_NODE_SCALAR) return WEFT_OK;
    self->pattern->faces_outward = false;
    if (strcmp(label->text, "body") == 0) panel->part = WEFT_PART_TRUNK;
    if (strcmp(label->text, "arm") == 0) panel->part = WEFT_PART_ARM;
    if (strcmp(label->text, "leg") == 0) panel->part = WEFT_PART_LEGS;
    return WEFT_OK;
}

static weft_status read_stitch(const pattern_reader *self, const weft_node *node,
                               const weft_node *panels, weft_seam *seam) {
    *seam = (weft_seam)WEFT_SEAM_INIT;
    if (node->kind != WEFT_NODE_LIST || node->count < 2 || node->count > 3)
        return WEFT_MISMATCH(&self->values, node, "a list of the two sides of a stitch");
    for (int32_t side = 0; side < 2; side++) {
        const weft_node *name = NULL, *edge = NULL;
        WEFT_TRY(find_member(self, &node->items[side], "panel", WEFT_NODE_SCALAR, &name));
        WEFT_TRY(find_member(self, &node->items[side], "edge", WEFT_NODE_SCALAR, &edge));
        WEFT_TRY(weft_read_integer(&self->values, edge, &seam->edges[side]));
        const weft_node *panel = weft_node_find(panels, name->text);
        if (!panel)
            return WEFT_FAIL_AT(name->place, self->values.error,
                                "a stitch goes to panel '%.100s', but there is none of that name",
                                name->text);
        seam->panels[side] = (int32_t)(panel - panels->items);
    }
    if (node->count == 2) return WEFT_OK;
    const weft_node *tag = &node->items[2];
    if (tag->kind != WEFT_NODE_SCALAR || strcmp(tag->text, "right_wrong") != 0)
        return WEFT_MISMATCH(&self->values, tag, "'right_wrong' or nothing after a stitch's sides");
    seam->right_wrong = 1;
    self->pattern->faces_outward = false;
    return WEFT_OK;
}

static const char *coordinates_name(int32_t index) {
    static const char *const names[] = {"relative", "absolute", NULL};
    return names[index];
}

static weft_status read_properties(pattern_reader *self, const weft_node *root) {
    const weft_node *properties = weft_node_find_given(root, "properties");
    const weft_node *units = properties ? weft_node_find_given(properties, "units_in_meter") : NULL;
    const weft_node *coordinates =
        properties ? weft_node_find_given(properties, "curvature_coords") : NULL;
    double in_metre = 100;
    int32_t kind = 0;
    if (units) WEFT_TRY(weft_read_real(&self->values, units, &in_metre));
    if (units && !(in_metre > 0)) return WEFT_MISMATCH(&self->values, units, "a positive number");
    if (coordinates)
        WEFT_TRY(weft_read_choice(&self->values, coordinates, coordinates_name, &kind));
    self->scale = 1 / in_metre;
    self->is_absolute = kind == 1;
    return WEFT_OK;
}

/* No member names the form. A file is of the older one unless it uses something of the newer. */
static weft_status read_pattern(pattern_reader *self, const weft_node *root) {
    const weft_node *body = NULL, *panels = NULL;
    WEFT_TRY(find_member(self, root, "pattern", WEFT_NODE_MAP, &body));
    WEFT_TRY(find_member(self, body, "panels", WEFT_NODE_MAP, &panels));
    WEFT_TRY(read_properties(self, root));
    const weft_node *stitches = weft_node_find_given(body, "stitches");
    if (stitches) WEFT_TRY(find_member(self, body, "stitches", WEFT_NODE_LIST, &stitches));
    const int32_t seam_count = stitches ? stitches->count : 0;
    weft_panel *own_panels = WEFT_NEW(self->arena, weft_panel, panels->count);
    weft_seam *seams = WEFT_NEW(self->arena, weft_seam, seam_count);
    if (self->arena->failed) return WEFT_OUT_OF_MEMORY(self->values.error);
    weft_sewing_pattern *pattern = self->pattern;
    *pattern = (weft_sewing_pattern)WEFT_SEWING_PATTERN_INIT;
    pattern->panels = own_panels;
    pattern->panel_count = panels->count;
    pattern->seams = seams;
    pattern->seam_count = seam_count;
    pattern->faces_outward = !weft_node_find(body, "panel_order");
    for (int32_t i = 0; i < panels->count; i++) {
        const weft_status status = read_panel(self, &panels->items[i], &own_panels[i]);
        if (status == WEFT_OK) continue;
        if (!self->values.error) return status;
        const weft_error cause = *self->values.error;
        return WEFT_FAIL(self->values.error, status, "%.800s, in panel '%.100s'", cause.message,
                         panels->items[i].key);
    }
    for (int32_t i = 0; i < seam_count; i++)
        WEFT_TRY(read_stitch(self, &stitches->items[i], panels, &seams[i]));
    return WEFT_OK;
}

static weft_status read_file(const char *path, loaded_pattern *loaded, weft_error *error) {
    weft_document document = {.root = weft_null_node("pattern", (weft_place){path, 1})};
    pattern_reader reader = {
        .values = {.error = error}, .arena = &loaded->arena, .pattern = &loaded->pattern};
    weft_locale *host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    weft_status status = weft_parse_yaml_file(&document, &document.root, error);
    if (status == WEFT_OK) status = read_pattern(&reader, &document.root);
    weft_leave_c_locale(host_locale);
    weft_document_release(&document);
    return status;
}

weft_status weft_sewing_pattern_load(const char *path, weft_sewing_pattern **pattern,
                                     weft_error *error) {
    weft_arena arena = {0};
    loaded_pattern *loaded = WEFT_NEW(&arena, loaded_pattern, 1);
    *pattern = NULL;
    if (!loaded) return WEFT_OUT_OF_MEMORY(error);
    loaded->arena = arena;
    const weft_status status = read_file(path, loaded, error);
    if (status == WEFT_OK)
        *pattern = &loaded->pattern;
    else
        weft_sewing_pattern_destroy(&loaded->pattern);
    return status;
}

void weft_sewing_pattern_destroy(weft_sewing_pattern *pattern) {
    if (!pattern) return;
    weft_arena arena = ((loaded_pattern *)pattern)->arena;
    weft_arena_release(&arena);
}
