#include "model/stitches.h"

#include "model/fabric_shape.h"
#include "model/rest_shape.h"
#include <stdlib.h>

static const double TOP_SPEED = 1; /* m/s, at which the widest gap closes halfway through */

/* A stitch is this many times as stiff as its cloth, and at least LEAST_STIFFNESS N/m. */
static const double STIFFNESS_RATIO = 10, LEAST_STIFFNESS = 1000;

/* A seam gains its stiffness and its bending between these shares of the time that closing takes.
 */
static const double FIRST_FIRMNESS = 0.9, FULL_FIRMNESS = WEFT_SEWING_OVER;

/* 1/s: until then its stitches together hold the mass of their cloth at this frequency. */
static const double CLOSING_FREQUENCY = 250;

static weft_stitch joining(int32_t a, int32_t b) {
    return a < b ? (weft_stitch){a, {b, b}, 0} : (weft_stitch){b, {a, a}, 0};
}

static weft_stitch normal_form(const weft_stitch *given, const int32_t *leaders) {
    const int32_t a = leaders[given->vertex];
    const int32_t b = leaders[given->between[0]], c = leaders[given->between[1]];
    if (given->along == 0 || b == c) return joining(a, b);
    if (given->along == 1) return joining(a, c);
    return b < c ? (weft_stitch){a, {b, c}, given->along}
                 : (weft_stitch){a, {c, b}, 1 - given->along};
}

static int compare(const void *left, const void *right) {
    const weft_stitch *a = left, *b = right;
    if (a->vertex != b->vertex) return a->vertex - b->vertex;
    for (int32_t i = 0; i < 2; i++)
        if (a->between[i] != b->between[i]) return a->between[i] - b->between[i];
    return (a->along > b->along) - (a->along < b->along);
}

static void sort_without_repeats(weft_stitch_list *list) {
    qsort(list->items, list->count, sizeof *list->items, compare);
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++)
        if (kept == 0 || compare(&list->items[kept - 1], &list->items[i]) != 0)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

/* For each stitch, whether it joins the two ends of an edge. NULL without memory. */
static bool *find_tucks(const weft_stitch_list *list, weft_arena *arena, const weft_edges *edges) {
    bool *is_tuck = WEFT_NEW(arena, bool, list->count);
    for (int32_t e = 0; is_tuck && e < edges->count; e++) {
        const weft_stitch edge = joining(edges->items[e].ends[0], edges->items[e].ends[1]);
        const weft_stitch *found = bsearch(&edge, list->items, list->count, sizeof edge, compare);
        if (found) is_tuck[found - list->items] = true;
    }
    return is_tuck;
}

/* Adds the mesh's lines, which name only two vertices, or else its other stitches. */
static bool add_stitches(weft_stitch_list *list, weft_arena *arena, const weft_surface *surface,
                         const weft_mesh *mesh, bool lines) {
    const bool *used = surface->used;
    for (int32_t i = 0; i < mesh->stitch_count; i++) {
        if ((mesh->stitches[i].between[0] == mesh->stitches[i].between[1]) != lines) continue;
        const weft_stitch stitch = normal_form(&mesh->stitches[i], surface->leaders);
        if (!used[stitch.vertex] && !used[stitch.between[0]] && !used[stitch.between[1]])
            list->stray_count++;
        else if (stitch.vertex != stitch.between[0] && stitch.vertex != stitch.between[1])
            list->items[list->count++] = stitch;
    }
    sort_without_repeats(list);
    list->is_tuck = find_tucks(list, arena, &surface->edges);
    return list->is_tuck != NULL;
}

/* A line along an edge marks a group or an outline. Drawing it shut would crush its faces. */
static void drop_tucks(weft_stitch_list *list) {
    int32_t kept = 0;
    for (int32_t i = 0; i < list->count; i++)
        if (!list->is_tuck[i]) list->items[kept++] = list->items[i];
    list->stray_count += list->count - kept;
    list->count = kept;
}

bool weft_list_stitches(weft_stitch_list *list, weft_arena *arena, const weft_surface *surface,
                        const weft_mesh *mesh) {
    *list = (weft_stitch_list){0};
    if (mesh->stitch_count == 0) return true;
    list->items = WEFT_NEW(arena, weft_stitch, mesh->stitch_count);
    if (!list->items || !add_stitches(list, arena, surface, mesh, true)) return false;
    drop_tucks(list);
    return add_stitches(list, arena, surface, mesh, false);
}

double weft_stitch_gap(const weft_stitch *stitch, const vec3 *points) {
    const vec3 from = points[stitch->between[0]];
    const vec3 way = vec3_subtract(points[stitch->between[1]], from);
    return vec3_distance(points[stitch->vertex], vec3_add_scaled(from, stitch->along, way));
}

bool weft_stitch_holds(const weft_model *model, const weft_cloth_record *cloth, int32_t stitch) {
    const weft_particle_record *particles = model->particles + cloth->view.first_particle;
    const weft_stitch *s = &cloth->stitches[stitch];
    return !particles[s->vertex].unused && !particles[s->between[0]].unused &&
           !particles[s->between[1]].unused;
}

int32_t weft_count_idle_stitches(const weft_model *model, const weft_cloth_record *cloth) {
    int32_t count = 0;
    for (int32_t i = 0; i < cloth->stitch_count; i++)
        if (!weft_stitch_holds(model, cloth, i)) count++;
    return count;
}

double weft_stitch_stiffness(const weft_material *material) {
    double cloth = material->fabric_count > 0 ? 0 : material->structural;
    for (int32_t i = 0; i < material->fabric_count; i++)
        cloth = fmax(cloth, fmax(material->fabrics[i].stretch[0], material->fabrics[i].stretch[1]));
    return fmax(STIFFNESS_RATIO * cloth, LEAST_STIFFNESS);
}

double weft_last_length(const weft_cloth_record *cloth, int32_t stitch) {
    const weft_stitch *s = &cloth->stitches[stitch];
    if (!cloth->tucks[stitch]) return 0;
    return WEFT_TUCK * weft_rest_distance(cloth, s->vertex, s->between[0]);
}

weft_closing weft_closing_of(const weft_model *model, const weft_cloth_record *cloth) {
    double widest = 0;
    for (int32_t i = 0; i < cloth->stitch_count; i++)
        if (cloth->stitch_gaps[i] > widest && weft_stitch_holds(model, cloth, i))
            widest = cloth->stitch_gaps[i];
    return (weft_closing){cloth->birth, 1.5 * widest / TOP_SPEED};
}

double weft_closing_fade(weft_closing closing, double age, double from, double to) {
    const double elapsed = age - closing.start;
    if (elapsed >= to * closing.duration) return 0;
    if (elapsed <= from * closing.duration) return 1;
    const double s = (elapsed / closing.duration - from) / (to - from);
    return 1 - s * s * (3 - 2 * s);
}

double weft_seam_looseness(weft_closing closing, double age) {
    return weft_closing_fade(closing, age, FIRST_FIRMNESS, FULL_FIRMNESS);
}

double weft_seam_firmness(const weft_cloth_record *cloth, weft_closing closing, double age) {
    return cloth->material.seam_bending * (1 - weft_seam_looseness(closing, age));
}

/* It goes by the mass without the map, so that a vertex's density changes no force far from it. */
double weft_stitch_softness(const weft_model *model, const weft_cloth_record *cloth) {
    double mass = 0;
    for (int32_t i = 0; i < cloth->view.particle_count; i++) {
        const weft_particle_record *particle = &model->particles[cloth->view.first_particle + i];
        if (!particle->unused && particle->behind_leader == 0)
            mass += particle->mass / weft_map_at(cloth, WEFT_MAP_DENSITY, i);
    }
    const double stiffness = mass / cloth->stitch_count * CLOSING_FREQUENCY * CLOSING_FREQUENCY;
    return fmin(stiffness / weft_stitch_stiffness(&cloth->material), 1);
}

double weft_stitch_firmness(double softness, weft_closing closing, double age) {
    const double left = weft_seam_looseness(closing, age);
    return left > 0 ? pow(softness, left) : 1;
}
