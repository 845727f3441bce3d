#include "garment/fit.h"

#include <stdlib.h>

static const double MOST_STRAIN = 0.25, BURSTING_STRAIN = 1;

/* Of the body's height, which for an adult is 25 cm, 5 mm, 5 mm and 17 mm. */
static const double LONGEST_DROP = 0.145, WIDEST_GAP = 0.003, TOUCHING = 0.003, DEEPEST = 0.01;

static int compare(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double weft_quantile(double *values, int32_t count, double share) {
    qsort(values, count, sizeof *values, compare);
    return values[(int32_t)(share * (count - 1))];
}

/* The tiers of a wide skirt are arcs, whose ends may be placed higher than the head. */
double weft_measure_drop(const weft_panel_mesh *mesh, const vec3 *joints) {
    int32_t top = 0;
    for (int32_t i = 1; i < mesh->vertex_count; i++)
        if (joints[mesh->joint_of[i]].y > joints[mesh->joint_of[top]].y) top = i;
    double placed = -INFINITY;
    for (int32_t i = 0; i < mesh->vertex_count; i++)
        if (weft_part_of(mesh, i) != WEFT_PART_LEGS || mesh->panel_of[i] == mesh->panel_of[top])
            placed = fmax(placed, weft_placed_vertex(mesh, i).y);
    return placed - joints[mesh->joint_of[top]].y;
}

bool weft_has_fallen_off(const weft_body *body, double drop) {
    return drop > LONGEST_DROP * body->height;
}

/* `bursts` is zeroed scratch for each vertex. */
static void measure_strain(weft_drape_report *report, const weft_panel_mesh *mesh,
                           const vec3 *joints, double widest_gap, double *strains, bool *bursts) {
    for (int32_t e = 0; e < mesh->edges.count; e++) {
        const int32_t *ends = mesh->edges.items[e].ends;
        const double rest = vec2_distance(mesh->uvs[ends[0]], mesh->uvs[ends[1]]);
        const double length =
            vec3_distance(joints[mesh->joint_of[ends[0]]], joints[mesh->joint_of[ends[1]]]);
        strains[e] = fmax(length / rest - 1, 0);
        if (length > (1 + BURSTING_STRAIN) * rest + widest_gap)
            bursts[ends[0]] = bursts[ends[1]] = true;
    }
    report->strain = weft_quantile(strains, mesh->edges.count, 0.95);
    report->max_strain = strains[mesh->edges.count - 1];
    report->seams = mesh->outlines->seam_count;
    report->open_seams = 0;
    for (int32_t s = 0; s < report->seams; s++) {
        const weft_outline_seam *seam = &mesh->outlines->seams[s];
        bool is_open = false;
        for (int32_t k = 0; k <= mesh->rims[seam->curves[0]].segments; k++) {
            int32_t ends[2];
            weft_seam_vertices(mesh, seam, k, ends);
            is_open |= bursts[ends[0]] || bursts[ends[1]];
        }
        if (is_open) report->open_seams++;
    }
}

static void measure_ease(weft_drape_report *report, const vec3 *joints, int32_t count,
                         const weft_body *body, double *distances) {
    int32_t touching = 0;
    for (int32_t i = 0; i < count; i++) {
        distances[i] = weft_nearest_of_body(body, joints[i], -(double)INFINITY).distance;
        if (distances[i] < TOUCHING * body->height) touching++;
    }
    report->ease = weft_quantile(distances, count, 0.5);
    report->touching = (double)touching / count;
    if (weft_quantile(distances, count, 0.05) < -DEEPEST * body->height)
        report->faults |= WEFT_DRAPE_SUNKEN;
}

bool weft_measure_fit(weft_drape_report *report, const weft_panel_mesh *mesh, const vec3 *joints,
                      const weft_body *body) {
    weft_arena scratch = {0};
    double *values = WEFT_NEW(&scratch, double, mesh->edges.count);
    bool *bursts = WEFT_NEW(&scratch, bool, mesh->vertex_count);
    const bool done = !scratch.failed;
    if (done) {
        measure_strain(report, mesh, joints, WIDEST_GAP * body->height, values, bursts);
        measure_ease(report, joints, mesh->joint_count, body, values);
        report->drop = weft_measure_drop(mesh, joints);
        if (report->open_seams > 0) report->faults |= WEFT_DRAPE_OPEN_SEAMS;
        if (report->strain > MOST_STRAIN) report->faults |= WEFT_DRAPE_TOO_TIGHT;
        if (weft_has_fallen_off(body, report->drop)) report->faults |= WEFT_DRAPE_FELL_OFF;
    }
    weft_arena_release(&scratch);
    return done;
}
