#include "contact/layer_survey.h"

#include "contact/bvh_queries.h"
#include "contact/crossings.h"
#include "contact/outward.h"
#include "contact/sides.h"
#include "model/stitches.h"

#include <string.h>

/* m: cloths that are nearer than this are held apart, as they may meet within the step. */
static const double NEAR = 0.03;

/* m: a vertex sees past its own cloth within this, where a seam has the other panel. */
static const double OWN_SEAM = 1e-3;

/* The cosine of two outward directions, under which they neither agree nor face each other. */
static const double ASKEW = 0.3;

/* Of the mesh's spacing. Vertices are parted by this much, so that the edges between them clear. */
static const double GAP_SHARE = 0.15;

typedef struct surveyor {
    weft_layers *layers;
    const weft_paths *paths;
    weft_arena arena;
    weft_outward outward;
    weft_line_hits hits;
    int32_t (*seen_from)[2]; /* [cloth][behind, ahead]: 1 + the last row that saw it */
} surveyor;

weft_layer_pair *weft_layer_pair_at(const weft_layers *layers, int32_t a, int32_t b) {
    const weft_collision_mesh *mesh = &layers->broad_phase->paths->mesh;
    const int32_t cloths = mesh->layout->model->cloth_count;
    if (mesh->surface_of[a] >= cloths || mesh->surface_of[b] >= cloths) return NULL;
    return layers->pair_of[(size_t)mesh->surface_of[a] * cloths + mesh->surface_of[b]];
}

double weft_time_since_sewing(const weft_layers *layers, const weft_layer_pair *pair) {
    const weft_paths *paths = layers->broad_phase->paths;
    const weft_model *model = paths->mesh.layout->model;
    const int32_t cloths[] = {pair->sorting.outer, pair->sorting.inner};
    double end = -INFINITY;
    for (size_t i = 0; i < WEFT_COUNT_OF(cloths); i++) {
        const weft_closing closing = weft_closing_of(model, &model->cloths[cloths[i]]);
        if (closing.duration > 0) end = fmax(end, closing.start + closing.duration);
    }
    return weft_age_at(model, paths->start_time) - end;
}

static double gap_of(const weft_collision_mesh *mesh, const weft_layer_push *push) {
    return mesh->radius[push->rows[0]] + mesh->radius[push->rows[3]] + GAP_SHARE * mesh->spacing;
}

/* Of the first side, or with a sign of -1 of the second. */
static vec3 outward_of(const surveyor *self, const weft_layer_push *push, double sign) {
    vec3 sum = {0};
    for (int32_t k = 0; k < 4; k++)
        sum = vec3_add_scaled(sum, fmax(sign * push->weights[k], 0),
                              self->outward.directions[push->rows[k]]);
    return vec3_unit(sum);
}

/* 1 if the row's cloth is the higher of the pair, or else -1. */
static double side_of(const surveyor *self, const weft_layer_pair *pair, int32_t row) {
    return self->paths->mesh.surface_of[row] == pair->sorting.outer ? 1 : -1;
}

static void mark_misplaced(const surveyor *self, const int32_t *rows, int32_t count) {
    const weft_graph *ties = &self->layers->broad_phase->neighbors.ties.graph;
    for (const int32_t *row = rows; row < rows + count; row++) {
        self->layers->misplaced[*row] = true;
        for (int32_t i = ties->start[*row]; i < ties->start[*row + 1]; i++)
            self->layers->misplaced[ties->neighbor[i]] = true;
    }
}

static void add_push(const surveyor *self, weft_layer_pair *pair, const weft_layer_push *push,
                     bool is_wrong) {
    const bool is_pinned =
        !pair->sorting.is_over && !weft_add_layer_push(&self->layers->pushes, *push);
    if (!is_wrong) return;
    mark_misplaced(self, push->rows, 4);
    pair->disorder.depth += push->lack;
    pair->disorder.place = self->paths->start[push->rows[0]];
    pair->disorder.is_pinned |= is_pinned;
}

/* Cloth that is far outside other cloth, but close on a collider, is worn on another part of the
 * body, as a hat's brim is over a shoulder. */
static bool is_worn_elsewhere(const surveyor *self, int32_t row, vec3 outermost, double depth) {
    if (depth < NEAR) return false;
    const vec3 away =
        weft_away_from_colliders(self->layers->broad_phase, row, outermost, depth / 2);
    return vec3_dot(away, away) > 0;
}

/* A shirt that is tucked in can hang over the waistband, and both are still on their right sides.
 */
static bool is_at_overhang(const surveyor *self, int32_t row, int32_t triangle) {
    const weft_graph *fans = &self->paths->mesh.fans;
    const vec3 out = self->outward.directions[row];
    for (int32_t i = fans->start[row]; i < fans->start[row + 1]; i++)
        if (vec3_dot(out, weft_outer_normal(&self->outward, fans->neighbor[i])) < 0) return true;
    return vec3_dot(out, weft_outer_normal(&self->outward, triangle)) < 0;
}

static void survey_hit(const surveyor *self, weft_layer_pair *pair, int32_t row,
                       const weft_line_hit *hit) {
    const int32_t *corners = self->paths->mesh.triangles[hit->triangle].points;
    const vec3 x = self->paths->start[row], out = self->outward.directions[row];
    const vec3 there = vec3_add_scaled(x, hit->distance, out);
    weft_layer_push push = {.rows = {row, corners[0], corners[1], corners[2]},
                            .weights = {1, -hit->weights[0], -hit->weights[1], -hit->weights[2]}};
    const double cosine = vec3_dot(out, outward_of(self, &push, -1));
    const bool agrees = cosine > 0;
    const double side = agrees ? side_of(self, pair, row) : -1, depth = side * hit->distance;
    if (fabs(cosine) < ASKEW || depth < -NEAR || (!agrees && depth > NEAR) ||
        weft_passes_through_solid(self->paths, row, x, there) ||
        is_worn_elsewhere(self, row, hit->distance > 0 ? there : x, depth))
        return;
    push.normal = vec3_scale(side, out);
    push.lack = depth + gap_of(&self->paths->mesh, &push);
    add_push(self, pair, &push,
             agrees && depth > -WEFT_FLUSH && !is_at_overhang(self, row, hit->triangle));
}

static void survey_vertex(surveyor *self, int32_t row) {
    const weft_collision_mesh *mesh = &self->paths->mesh;
    const vec3 out = self->outward.directions[row];
    if (vec3_dot(out, out) == 0) return;
    weft_cast_line(self->layers->broad_phase, row, self->paths->start[row], out, &self->arena,
                   &self->hits);
    bool is_blocked[2] = {false, false};
    for (size_t i = 0; i < self->hits.count; i++) {
        const weft_line_hit *hit = &self->hits.items[i];
        const weft_collision_triangle *triangle = &mesh->triangles[hit->triangle];
        const int32_t way = hit->distance < 0 ? 0 : 1;
        is_blocked[way] |=
            triangle->kind == WEFT_OF_COLLIDER ||
            (triangle->surface == mesh->surface_of[row] && fabs(hit->distance) > OWN_SEAM);
        weft_layer_pair *pair = weft_layer_pair_at(self->layers, row, triangle->points[0]);
        if (is_blocked[way] || !pair || !pair->is_surveyed ||
            self->seen_from[triangle->surface][way] == 1 + row)
            continue;
        self->seen_from[triangle->surface][way] = 1 + row;
        survey_hit(self, pair, row, hit);
    }
}

/* An edge and a triangle are five points, so the push leaves the furthest corner out. */
static weft_layer_push push_of_crossing(const weft_paths *paths, const weft_primitive_pair *found) {
    const vec3 *x = paths->start;
    const int32_t *ends = found->points, *corners = weft_crossed_points(&paths->mesh, found);
    const vec3 place = weft_crossing_place(&paths->mesh, found, x);
    const double along = vec3_distance(x[ends[0]], place) / vec3_distance(x[ends[0]], x[ends[1]]);
    const weft_closest foot = weft_find_closest(
        WEFT_VERTEX_TRIANGLE, (vec3[]){place, x[corners[0]], x[corners[1]], x[corners[2]]});
    const double *w = foot.weights + 1;
    int32_t furthest = 0;
    for (int32_t k = 1; k < 3; k++)
        if (w[k] > w[furthest]) furthest = k;
    const int32_t a = (furthest + 1) % 3, b = (furthest + 2) % 3;
    return (weft_layer_push){
        .rows = {ends[0], ends[1], corners[a], corners[b]},
        .weights = {1 - along, along, -w[a] / (w[a] + w[b]), -w[b] / (w[a] + w[b])}};
}

static void survey_crossing(const surveyor *self, const weft_primitive_pair *found) {
    const weft_collision_mesh *mesh = &self->paths->mesh;
    weft_layer_pair *pair =
        weft_layer_pair_at(self->layers, found->points[0], weft_crossed_points(mesh, found)[0]);
    if (!pair || !pair->is_surveyed) return;
    weft_layer_push push = push_of_crossing(self->paths, found);
    const vec3 first = outward_of(self, &push, 1), second = outward_of(self, &push, -1);
    const bool face = vec3_dot(first, second) < -ASKEW;
    const vec3 out = vec3_unit(face ? vec3_subtract(second, first) : vec3_add(first, second));
    const vec3 own = weft_outer_normal(&self->outward, weft_second_of(found));
    push.normal = vec3_scale(face ? 1 : side_of(self, pair, push.rows[0]),
                             vec3_unit(vec3_add_scaled(own, 0.5, out)));
    push.lack = gap_of(mesh, &push);
    pair->disorder.of_crossings += push.lack;
    mark_misplaced(self, weft_crossed_points(mesh, found), 3);
    add_push(self, pair, &push, true);
}

/* A seam must be able to shut through a fold of the other cloth, or it would catch that. */
static void free_cloths_in_sewing(const surveyor *self) {
    const weft_layers *layers = self->layers;
    const weft_collision_mesh *mesh = &self->paths->mesh;
    for (const weft_layer_pair *pair = layers->pairs; pair < layers->pairs + layers->count;
         pair++) {
        if (pair->sorting.is_over || weft_time_since_sewing(layers, pair) >= 0) continue;
        for (int32_t row = 0; row < mesh->layout->rows; row++)
            layers->misplaced[row] |= mesh->surface_of[row] == pair->sorting.outer ||
                                      mesh->surface_of[row] == pair->sorting.inner;
    }
}

/* Elsewhere, ordinary contact holds the cloths apart. An overhang beside a misplaced point is a
 * fold that has come through, and must be let back. */
static void keep_pushes_at_misplaced(const surveyor *self) {
    weft_layers *layers = self->layers;
    weft_layer_pushes *pushes = &layers->pushes;
    size_t kept = 0;
    for (size_t i = 0; i < pushes->count; i++) {
        bool any = false;
        for (int32_t k = 0; k < 4; k++) any |= layers->misplaced[pushes->items[i].rows[k]];
        if (!any) continue;
        const weft_layer_push *push = &pushes->items[i];
        if (push->lack > gap_of(&self->paths->mesh, push)) mark_misplaced(self, push->rows, 4);
        pushes->items[kept++] = *push;
    }
    pushes->count = kept;
}

static void survey(surveyor *self, weft_pair_list *crossings) {
    weft_layers *layers = self->layers;
    const weft_paths *paths = self->paths;
    const weft_collision_mesh *mesh = &paths->mesh;
    bool *looks = WEFT_NEW(&self->arena, bool, mesh->surface_count);
    self->seen_from = weft_arena_allocate(&self->arena, mesh->surface_count, sizeof(int32_t[2]));
    weft_sweep_place(&paths->sweep, paths->start_time, paths->start_time);
    weft_find_crossings(crossings, &layers->broad_phase->bvh, paths->start, 0);
    if (!weft_find_outward(&self->outward, &self->arena, layers->broad_phase)) return;
    for (const weft_layer_pair *pair = layers->pairs; pair < layers->pairs + layers->count; pair++)
        if (pair->is_surveyed) looks[pair->sorting.outer] = looks[pair->sorting.inner] = true;
    for (int32_t row = 0; row < mesh->layout->rows; row++)
        if (mesh->surface_of[row] >= 0 && looks[mesh->surface_of[row]]) survey_vertex(self, row);
    for (size_t i = 0; i < crossings->count; i++) survey_crossing(self, &crossings->items[i]);
    free_cloths_in_sewing(self);
    keep_pushes_at_misplaced(self);
}

void weft_survey_layers(weft_layers *layers) {
    bool any = false;
    layers->pushes.count = 0;
    for (int32_t i = 0; i < layers->count; i++) {
        layers->pairs[i].disorder = (weft_disorder){0};
        any |= layers->pairs[i].is_surveyed;
    }
    if (!any) return;
    memset(layers->misplaced, 0, layers->broad_phase->paths->mesh.layout->rows * sizeof(bool));
    surveyor self = {.layers = layers, .paths = layers->broad_phase->paths};
    weft_pair_list crossings;
    if (weft_pair_list_create(&crossings, &self.arena, &self.paths->mesh))
        survey(&self, &crossings);
    layers->pushes.arena->failed |= self.arena.failed;
    weft_pair_list_release(&crossings);
    weft_arena_release(&self.arena);
}
