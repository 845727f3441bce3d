#include "panels.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static weft_world *meshed;

void cut_polygon(cutting *self, const char *name, const double *corners, int32_t count) {
    memcpy(self->vertices, corners, count * sizeof *self->vertices);
    for (int32_t k = 0; k < count; k++)
        self->edges[k] =
            (weft_panel_edge){.size = sizeof *self->edges, .ends = {k, (k + 1) % count}};
    self->panel = (weft_panel){.size = sizeof self->panel,
                               .name = name,
                               .vertex_count = count,
                               .edge_count = count,
                               .vertices = (const double *)self->vertices,
                               .edges = self->edges};
}

void bend_to_arc(weft_panel_edge *edge, double radius, bool large, bool anticlockwise) {
    edge->curve = WEFT_CURVE_ARC;
    edge->radius = radius;
    edge->large_arc = large;
    edge->anticlockwise = anticlockwise;
}

weft_sewing_pattern pattern_of(const weft_panel *panels, int32_t count, double edge) {
    return (weft_sewing_pattern){
        .size = sizeof(weft_sewing_pattern), .panel_count = count, .panels = panels, .edge = edge};
}

weft_status add_in_cotton(weft_world *world, const weft_sewing_pattern *pattern) {
    const weft_fabric fabric = WEFT_FABRIC_INIT;
    weft_material material = WEFT_MATERIAL_INIT;
    material.fabrics = &fabric;
    material.fabric_count = 1;
    return weft_world_add_pattern(world, pattern, &material, &test_error);
}

int forget_mesh(void **state) {
    (void)state;
    weft_world_destroy(meshed);
    meshed = NULL;
    return 0;
}

weft_mesh mesh_pattern(const weft_sewing_pattern *pattern) {
    weft_mesh mesh = WEFT_MESH_INIT;
    forget_mesh(NULL);
    assert_ok(weft_world_create(3, &meshed, &test_error));
    assert_ok(add_in_cotton(meshed, pattern));
    assert_ok(weft_world_get_mesh(meshed, 0, &mesh, &test_error));
    assert_int_equal(mesh.group_count, pattern->panel_count);
    return mesh;
}

static double complex point_of(const double *pairs, ptrdiff_t index) {
    return pairs[2 * index] + (double complex)I * pairs[2 * index + 1];
}

static double cross(double complex a, double complex b) {
    return cimag(conj(a) * b);
}

static double area_swept(const weft_panel *panel, const weft_panel_edge *edge) {
    const double complex a = point_of(panel->vertices, edge->ends[0]);
    const double complex b = point_of(panel->vertices, edge->ends[1]);
    const double complex p = point_of(edge->controls[0], 0), q = point_of(edge->controls[1], 0);
    const double chord = cross(a, b) / 2;
    if (edge->curve == WEFT_CURVE_LINE) return chord;
    if (edge->curve == WEFT_CURVE_QUADRATIC) return chord + cross(p - a, b - a) / 3;
    if (edge->curve == WEFT_CURVE_CUBIC)
        return chord + 0.15 * (cross(p - a, q - a) + cross(p - a, b - a) + 2 * cross(q - a, b - a));
    const double small = 2 * asin(fmin(cabs(b - a) / (2 * edge->radius), 1));
    const double angle = edge->large_arc ? 2 * M_PI - small : small;
    const double segment = edge->radius * edge->radius * (angle - sin(angle)) / 2;
    return edge->anticlockwise ? chord + segment : chord - segment;
}

double exact_area(const weft_panel *panel) {
    const weft_panel_edge *edge = panel->edges;
    double area = 0;
    for (int32_t k = 0, vertex = edge->ends[0]; k < panel->edge_count; k++) {
        const bool forward = edge->ends[0] == vertex;
        area += forward ? area_swept(panel, edge) : -area_swept(panel, edge);
        vertex = edge->ends[forward ? 1 : 0];
        const weft_panel_edge *next = panel->edges;
        while (next == edge || (next->ends[0] != vertex && next->ends[1] != vertex)) next++;
        edge = next;
    }
    return area;
}

static int compare_sides(const void *left, const void *right) {
    return memcmp(left, right, 2 * sizeof(int32_t));
}

panel_measures measure_panel(const weft_mesh *mesh, int32_t panel) {
    const weft_group *group = &mesh->groups[panel];
    const int32_t count = 3 * group->face_count;
    int32_t(*sides)[2] = calloc(count, sizeof *sides);
    panel_measures found = {.least_angle = 180};
    assert_non_null(sides);
    for (int32_t c = 0; c < count; c++) {
        const int32_t *corners = mesh->corner_uvs + 3 * (ptrdiff_t)group->faces[c / 3];
        sides[c][0] = corners[c % 3];
        sides[c][1] = corners[(c + 1) % 3];
        const double complex a = point_of(mesh->uvs, sides[c][0]);
        const double complex side = point_of(mesh->uvs, sides[c][1]) - a;
        const double complex other = point_of(mesh->uvs, corners[(c + 2) % 3]) - a;
        assert_true(c == 0 || cross(side, other) * found.area > 0);
        found.area += cross(side, other) / 6;
        found.least_angle = fmin(found.least_angle, fabs(carg(other * conj(side))) * 180 / M_PI);
        found.longest_edge = fmax(found.longest_edge, cabs(side));
    }
    qsort(sides, count, sizeof *sides, compare_sides);
    int32_t rim = 0;
    for (int32_t c = 0; c < count; c++) {
        const int32_t back[2] = {sides[c][1], sides[c][0]};
        if (bsearch(back, sides, count, sizeof *sides, compare_sides)) continue;
        found.perimeter += cabs(point_of(mesh->uvs, back[0]) - point_of(mesh->uvs, back[1]));
        rim++;
    }
    free(sides);
    assert_int_equal(group->vertex_count - (count + rim) / 2 + group->face_count, 1);
    return found;
}
