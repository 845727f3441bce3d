#include "garment/outlines.h"

#include "core/error.h"
#include "core/validate.h"
#include "model/motion.h"

#include <string.h>

enum { MOST_PANELS = 1 << 12, MOST_EDGES = 1 << 12, MOST_CURVES = 1 << 16 };

static const double FARTHEST = 1e6; /* m */

/* Of half its chord: files round the radius of a semicircle. */
static const double SHORTEST_RADIUS = 0.999;

/* m: a panel whose plane passes this near the middle of a pattern has no outward side. */
static const double IN_PLANE = 1e-5;

static vec2 point_of_arc(const weft_outline_curve *curve, double t) {
    const vec2 chord = vec2_subtract(curve->ends[1], curve->ends[0]);
    const double sine = fmin(sqrt(vec2_dot(chord, chord)) / (2 * curve->given.radius), 1);
    const double size = curve->given.large_arc ? M_PI - asin(sine) : asin(sine);
    const double half = curve->given.anticlockwise ? size : -size; /* of the angle that it spans */
    /* The chord to the point is shorter than the whole one, and turned back from it. */
    const double scale = sin(t * half) / sin(half), turn = (t - 1) * half;
    return vec2_add_scaled(vec2_add_scaled(curve->ends[0], scale * cos(turn), chord),
                           scale * sin(turn), vec2_left(chord));
}

/* A line is a Bezier curve too, for de Casteljau's algorithm. */
static vec2 point_at(const weft_outline_curve *curve, double t) {
    if (curve->given.curve == WEFT_CURVE_ARC) return point_of_arc(curve, t);
    const int32_t degree = 1 + (int32_t)curve->given.curve;
    vec2 p[4] = {curve->ends[0]};
    for (int32_t i = 1; i < degree; i++)
        p[i] = (vec2){curve->given.controls[i - 1][0], curve->given.controls[i - 1][1]};
    p[degree] = curve->ends[1];
    for (int32_t count = degree; count > 0; count--)
        for (int32_t i = 0; i < count; i++) p[i] = vec2_between(p[i], p[i + 1], t);
    return p[0];
}

vec2 weft_curve_point(const weft_outline_curve *curve, double share) {
    if (curve->is_reversed) share = 1 - share;
    if (share == 0 || share == 1) return curve->ends[(int32_t)share];
    const double length = share * weft_curve_length(curve);
    int32_t i = 0;
    while (i < WEFT_CURVE_SAMPLES - 1 && curve->lengths[i + 1] < length) i++;
    const double step = curve->lengths[i + 1] - curve->lengths[i];
    const double within = step > 0 ? (length - curve->lengths[i]) / step : 0;
    return point_at(curve, (i + within) / WEFT_CURVE_SAMPLES);
}

/* Returns the area that it sweeps about `origin`, along its loop. */
static double measure_curve(weft_outline_curve *curve, vec2 origin) {
    vec2 last = curve->ends[0], last_step = {0};
    double area = 0;
    for (int32_t i = 1; i <= WEFT_CURVE_SAMPLES; i++) {
        const vec2 p = point_at(curve, (double)i / WEFT_CURVE_SAMPLES);
        const vec2 step = vec2_subtract(p, last);
        curve->lengths[i] = curve->lengths[i - 1] + vec2_distance(last, p);
        if (i > 1 && curve->given.curve != WEFT_CURVE_LINE)
            curve->turning += fabs(atan2(vec2_cross(last_step, step), vec2_dot(last_step, step)));
        area += vec2_cross(vec2_subtract(last, origin), step) / 2;
        last = p;
        last_step = step;
    }
    return curve->is_reversed ? -area : area;
}

static bool are_near(const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!(fabs(numbers[i]) < FARTHEST)) return false;
    return true;
}

static weft_status read_edge(const weft_panel *panel, int32_t number, weft_outline_curve *curve,
                             weft_error *error) {
    weft_panel_edge *edge = &curve->given;
    *curve = (weft_outline_curve){.given = WEFT_PANEL_EDGE_INIT, .number = number};
    WEFT_TRY(
        weft_read_sized(edge, weft_sized_item(panel->edges, number), "weft_panel_edge", error));
    for (int32_t end = 0; end < 2; end++) {
        if (edge->ends[end] < 0 || edge->ends[end] >= panel->vertex_count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "edge %d ends at vertex %d, but there are %d",
                             number, edge->ends[end], panel->vertex_count);
        const double *at = panel->vertices + 2 * (ptrdiff_t)edge->ends[end];
        curve->ends[end] = (vec2){at[0], at[1]};
        if (!are_near(at, 2) || !are_near(edge->controls[end], 2))
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "edge %d is not within %g m of its origin",
                             number, FARTHEST);
    }
    if ((uint32_t)edge->curve > WEFT_CURVE_ARC)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "edge %d has an unknown kind of curve", number);
    if (edge->curve != WEFT_CURVE_ARC) return WEFT_OK;
    const double chord = vec2_distance(curve->ends[0], curve->ends[1]);
    if (chord > 1e-9 * edge->radius && 2 * edge->radius >= SHORTEST_RADIUS * chord) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "edge %d has ends %g m apart, which no arc of radius %g m can join", number,
                     chord, edge->radius);
}

static int32_t loop_vertex(const weft_outline_curve *curve, bool at_end) {
    return curve->given.ends[at_end != curve->is_reversed ? 1 : 0];
}

static void swap_curves(weft_outline_curve *a, weft_outline_curve *b) {
    const weft_outline_curve first = *a;
    *a = *b;
    *b = first;
}

/* Puts the curves in the order of the loop that the first one starts. */
static weft_status chain_curves(weft_outline_curve *curves, int32_t count, weft_error *error) {
    for (int32_t i = 1; i <= count; i++) {
        const int32_t vertex = loop_vertex(&curves[i - 1], true);
        if (vertex == loop_vertex(curves, false))
            return i == count ? WEFT_OK
                              : WEFT_FAIL(error, WEFT_BAD_INPUT,
                                          "its outline closes without edge %d; it must be one "
                                          "loop, with no holes",
                                          curves[i].number);
        int32_t next = i;
        while (next < count && curves[next].given.ends[0] != vertex &&
               curves[next].given.ends[1] != vertex)
            next++;
        if (next == count) break;
        swap_curves(&curves[i], &curves[next]);
        curves[i].is_reversed = curves[i].given.ends[0] != vertex;
    }
    int32_t last = 0;
    while (last + 1 < count &&
           loop_vertex(&curves[last], true) == loop_vertex(&curves[last + 1], false))
        last++;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "its outline is open: no edge goes on from edge %d at vertex %d",
                     curves[last].number, loop_vertex(&curves[last], true));
}

static weft_status trace_panel(weft_outlines *outlines, const weft_panel *given, int32_t index,
                               weft_error *error) {
    weft_outline *panel = &outlines->panels[index];
    weft_outline_curve *curves = outlines->curves + panel->first_curve;
    if (!are_near(given->rotate, 3) || !are_near(given->translate, 3))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "its rotation and translation must be under %g",
                         FARTHEST);
    if ((uint32_t)given->part > WEFT_PART_LEGS)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "it is on an unknown part of the body");
    panel->rotation = weft_rotation_of(given->rotate);
    panel->translation = vec3_from(given->translate);
    for (int32_t i = 0; i < panel->curve_count; i++)
        WEFT_TRY(read_edge(given, i, &curves[i], error));
    WEFT_TRY(chain_curves(curves, panel->curve_count, error));
    for (int32_t i = 0; i < panel->curve_count; i++) {
        curves[i].panel = index;
        panel->area += measure_curve(&curves[i], curves[0].ends[0]);
    }
    return WEFT_OK;
}

static weft_status list_panel(weft_outlines *outlines, const weft_panel *given, int32_t index,
                              weft_error *error) {
    if (!given->name || !given->name[0])
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "panel %d needs a name", index);
    for (int32_t i = 0; i < index; i++)
        if (strcmp(outlines->panels[i].name, given->name) == 0)
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "two panels are named '%.100s'", given->name);
    if (given->edge_count < 1 || given->edge_count > MOST_EDGES || !given->edges ||
        !given->vertices)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "panel '%.100s': it needs vertices, and from 1 to %d edges", given->name,
                         MOST_EDGES);
    outlines->panels[index] = (weft_outline){.name = given->name,
                                             .fabric = given->fabric,
                                             .part = given->part,
                                             .first_curve = outlines->curve_count,
                                             .curve_count = given->edge_count};
    outlines->curve_count += given->edge_count;
    if (outlines->curve_count <= MOST_CURVES) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "a pattern can have at most %d edges", MOST_CURVES);
}

/* Of its outline, in the world. */
static vec3 middle_of(const weft_outlines *outlines, const weft_outline *panel) {
    vec2 sum = {0};
    double length = 0;
    for (int32_t i = 0; i < panel->curve_count; i++) {
        const weft_outline_curve *curve = &outlines->curves[panel->first_curve + i];
        sum = vec2_add_scaled(sum, weft_curve_length(curve), weft_curve_point(curve, 0.5));
        length += weft_curve_length(curve);
    }
    return weft_place_panel_point(panel, (vec2){sum.u / length, sum.v / length});
}

static void turn_outward(const weft_outlines *outlines) {
    weft_outline *const end = outlines->panels + outlines->panel_count;
    vec3 middle = {0};
    for (const weft_outline *panel = outlines->panels; panel < end; panel++)
        middle = vec3_add_scaled(middle, 1.0 / outlines->panel_count, middle_of(outlines, panel));
    for (weft_outline *panel = outlines->panels; panel < end; panel++) {
        const vec3 face = mat3_apply(panel->rotation, (vec3){0, 0, copysign(1, panel->area)});
        const vec3 outward = vec3_subtract(middle_of(outlines, panel), middle);
        if (!(vec3_dot(face, outward) < -IN_PLANE)) continue;
        weft_outline_curve *curves = outlines->curves + panel->first_curve;
        for (int32_t i = 0; i < panel->curve_count / 2; i++)
            swap_curves(&curves[i], &curves[panel->curve_count - 1 - i]);
        for (int32_t i = 0; i < panel->curve_count; i++)
            curves[i].is_reversed = !curves[i].is_reversed;
        panel->area = -panel->area;
    }
}

static weft_status read_seam(const weft_outlines *outlines, const weft_seam *from, int32_t index,
                             weft_error *error) {
    weft_seam given = WEFT_SEAM_INIT;
    weft_outline_seam *seam = &outlines->seams[index];
    WEFT_TRY(weft_read_sized(&given, from, "weft_seam", error));
    for (int32_t side = 0; side < 2; side++) {
        if (given.panels[side] < 0 || given.panels[side] >= outlines->panel_count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "stitch %d goes to panel %d, but there are %d",
                             index, given.panels[side], outlines->panel_count);
        const weft_outline *panel = &outlines->panels[given.panels[side]];
        if (given.edges[side] < 0 || given.edges[side] >= panel->curve_count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "panel '%.100s': stitch %d goes to edge %d, but its edges are 0 to %d",
                             panel->name, index, given.edges[side], panel->curve_count - 1);
        seam->curves[side] = panel->first_curve;
        while (outlines->curves[seam->curves[side]].number != given.edges[side])
            seam->curves[side]++;
    }
    seam->right_wrong = given.right_wrong != 0;
    if (seam->curves[0] != seam->curves[1]) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "panel '%.100s': stitch %d joins edge %d to itself",
                     outlines->panels[given.panels[0]].name, index, given.edges[0]);
}

weft_status weft_trace_outlines(weft_outlines *outlines, weft_arena *arena,
                                const weft_sewing_pattern *pattern, weft_error *error) {
    const int32_t count = pattern->panel_count;
    if (count < 1 || count > MOST_PANELS || !pattern->panels)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a pattern needs from 1 to %d panels", MOST_PANELS);
    if (pattern->seam_count < 0 || pattern->seam_count > MOST_CURVES ||
        (pattern->seam_count > 0 && !pattern->seams))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a pattern needs an array of 0 to %d stitches",
                         MOST_CURVES);
    weft_panel *given = WEFT_NEW(arena, weft_panel, count);
    *outlines = (weft_outlines){.panel_count = count,
                                .seam_count = pattern->seam_count,
                                .panels = WEFT_NEW(arena, weft_outline, count),
                                .seams = WEFT_NEW(arena, weft_outline_seam, pattern->seam_count)};
    if (arena->failed) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < count; i++) {
        given[i] = (weft_panel)WEFT_PANEL_INIT;
        WEFT_TRY(
            weft_read_sized(&given[i], weft_sized_item(pattern->panels, i), "weft_panel", error));
        WEFT_TRY(list_panel(outlines, &given[i], i, error));
    }
    outlines->curves = WEFT_NEW(arena, weft_outline_curve, outlines->curve_count);
    if (!outlines->curves) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < count; i++) {
        const weft_status status = trace_panel(outlines, &given[i], i, error);
        if (status != WEFT_OK) weft_error_prefix(error, "panel '%.100s': ", given[i].name);
        WEFT_TRY(status);
    }
    if (pattern->faces_outward) turn_outward(outlines);
    for (int32_t i = 0; i < pattern->seam_count; i++)
        WEFT_TRY(read_seam(outlines, weft_sized_item(pattern->seams, i), i, error));
    return WEFT_OK;
}
