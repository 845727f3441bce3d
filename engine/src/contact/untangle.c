/* In each round the overlaps are surveyed (sides.h), and what is on the wrong side is moved to the
 * right one (partings.h). That may make new overlaps, as with the next layer. If the rounds do not
 * end clear, all goes back, the intersection contours that are nearest to the trouble are left
 * tangled, and the rest is tried again. So nothing is ever made worse than it was. */
#include "contact/untangle.h"

#include "contact/partings.h"
#include "contact/sides.h"
#include "model/sets.h"

/* An attempt ends after so many rounds that have brought no fewer overlaps than the best. */
enum { MOST_ATTEMPTS = 8, MOST_ROUNDS = 40, IDLE_ROUNDS = 4 };

/* m: a new piece of cloth that is wholly inside a closed collider comes out, if its first point is
 * no deeper than this. */
static const double BURIED = 0.01;

/* Of the plane of a pair with the base's normal. With less, it says nothing of their sides. */
static const double LEAST_COSINE = 0.1;

typedef struct seeded_overlap {
    weft_overlap overlap;
    weft_seed seed;
} seeded_overlap;

typedef struct untangler {
    weft_broad_phase *broad_phase;
    const weft_collision_mesh *mesh;
    bool *tangled;
    weft_tangle *left;
    weft_arena arena;
    weft_pair_list found;
    seeded_overlap *overlaps; /* those of `found` that are not exempt */
    size_t count, capacity;
    weft_pieces pieces;
    weft_survey survey;
    weft_partings partings;
    int32_t *contours; /* [point]: disjoint sets, of the points at and around each contour */
    int32_t *queue;    /* [point] */
    bool *is_queued, *is_troubled; /* [point] */
} untangler;

/* A fixed loose particle meets nothing. */
static bool is_exempt(const untangler *self, const weft_overlap *overlap) {
    const int32_t first = overlap->sides[0].points[0];
    return (weft_is_loose_point(self->mesh, first) && self->mesh->layout->mass[first] == 0) ||
           weft_are_unsorted(self->broad_phase, first, overlap->sides[1].points[0]) ||
           weft_is_marked_overlap(self->tangled, overlap) ||
           weft_is_tied_overlap(&self->broad_phase->neighbors, overlap);
}

static void list_overlaps(untangler *self, const vec3 *positions) {
    self->count = 0;
    for (size_t i = 0; i < self->found.count; i++) {
        const weft_overlap overlap = weft_overlap_of(self->mesh, &self->found.items[i], positions);
        if (!is_exempt(self, &overlap) &&
            WEFT_GROW(&self->arena, self->overlaps, self->capacity, self->count + 1))
            self->overlaps[self->count++].overlap = overlap;
    }
}

static void find_all_overlaps(untangler *self, const vec3 *positions) {
    weft_find_crossings(&self->found, &self->broad_phase->bvh, positions, WEFT_TOUCHING);
    list_overlaps(self, positions);
}

static void find_overlaps_of_moved(untangler *self) {
    const weft_partings *partings = &self->partings;
    for (int32_t i = 0; i < partings->moved_count; i++) {
        const vec3 x = partings->positions[partings->moved[i]];
        weft_bvh_place(&self->broad_phase->bvh, partings->moved[i], x, x, WEFT_TOUCHING);
    }
    weft_search_crossings(&self->found, &self->broad_phase->bvh, partings->positions,
                          WEFT_TOUCHING);
    list_overlaps(self, partings->positions);
}

/* Whether it is no more than a pin that lies on a surface. */
static bool is_at_pin(const weft_collision_mesh *mesh, const weft_overlap *overlap) {
    bool has_free_point = false;
    for (const weft_overlap_side *side = overlap->sides; side < overlap->sides + 2; side++)
        for (int32_t k = 0; k < side->count; k++) {
            if (weft_point_inverse_mass(mesh, side->points[k]) == 0) continue;
            if (side->bears[k]) return false;
            has_free_point = true;
        }
    return has_free_point || !overlap->crosses;
}

static void leave_tangled(const untangler *self, const weft_overlap *overlap) {
    for (const weft_overlap_side *side = overlap->sides; side < overlap->sides + 2; side++)
        for (int32_t k = 0; k < side->count; k++) self->tangled[side->points[k]] |= side->bears[k];
    if (self->left->exists || is_at_pin(self->mesh, overlap)) return;
    const int32_t a = self->mesh->surface_of[overlap->sides[0].points[0]];
    const int32_t b = self->mesh->surface_of[overlap->sides[1].points[0]];
    *self->left = (weft_tangle){true, overlap->place, {a < b ? a : b, a < b ? b : a}};
}

static bool is_new_cloth(const untangler *self, int32_t surface) {
    const weft_model *model = self->mesh->layout->model;
    return surface >= 0 && surface < model->cloth_count &&
           model->cloths[surface].birth == weft_age_at(model, self->broad_phase->paths->start_time);
}

static bool may_be_buried(const untangler *self) {
    if (!(self->mesh->kinds & WEFT_OF_COLLIDER)) return false;
    return is_new_cloth(self, self->mesh->layout->model->cloth_count - 1);
}

static bool is_first_of_new_piece(const untangler *self, int32_t point) {
    return self->pieces.root[point] == point && is_new_cloth(self, self->mesh->surface_of[point]);
}

static void survey_buried(untangler *self) {
    const vec3 *x = self->partings.positions;
    for (int32_t row = 0; row < self->mesh->layout->rows; row++)
        if (is_first_of_new_piece(self, row))
            weft_bvh_place(&self->broad_phase->bvh, row, x[row], x[row], BURIED);
    weft_search_crossings(&self->found, &self->broad_phase->bvh, x, BURIED);
    /* The pairs of a vertex come first, and together. Its nearest tells which side it is on. */
    const weft_primitive_pair *pair = self->found.items, *end = pair + self->found.count;
    while (pair < end && weft_first_of(pair) < self->mesh->layout->rows) {
        const int32_t row = pair->points[0];
        int32_t nearest = -1;
        double least = INFINITY;
        for (; pair < end && weft_first_of(pair) == row; pair++) {
            vec3 corners[4];
            weft_gather_pair(pair, x, corners);
            const double distance = weft_find_closest(WEFT_VERTEX_TRIANGLE, corners).distance;
            if (!weft_is_collider_point(self->mesh, pair->points[1]) || distance >= least) continue;
            least = distance;
            nearest = weft_second_of(pair);
        }
        if (nearest >= 0 && is_first_of_new_piece(self, row))
            weft_survey_buried(&self->survey, row, nearest);
    }
}

static void survey_overlaps(untangler *self, bool edge_on) {
    for (size_t i = 0; i < self->count; i++) {
        seeded_overlap *item = &self->overlaps[i];
        if (weft_is_edge_on(&self->pieces, &item->overlap) == edge_on &&
            !weft_survey_overlap(&self->survey, &item->overlap, &item->seed))
            return;
    }
}

static void part_sample(untangler *self, const weft_height_sample *sample) {
    if (!sample->is_over || sample->is_stuck || sample->side == 0) return;
    const weft_foot *foot = &sample->foot;
    const weft_primitive_pair pair = weft_vertex_pair(self->mesh, sample->point, foot->triangle);
    const vec3 front = fabs(sample->height) > WEFT_FLUSH
                           ? vec3_scale(1 / sample->height, foot->closest.offset)
                           : foot->normal;
    weft_add_parting(&self->partings, &pair, foot->closest.weights,
                     vec3_scale(sample->side, front));
}

/* A vertex and a face, or two edges, of which one is behind the other. */
typedef struct inversion {
    weft_primitive_pair pair;
    double weights[4];
    vec3 normal;
    double depth; /* m */
} inversion;

/* `way` is roughly where the pair's first side belongs. */
static void keep_shallower(const untangler *self, weft_primitive_pair pair, vec3 way,
                           inversion *best) {
    const weft_pair_kind kind = weft_kind_of(self->mesh, &pair);
    inversion own = {.pair = pair};
    vec3 x[4];
    weft_gather_pair(&pair, self->partings.positions, x);
    for (int32_t a = 0; a < (int32_t)kind; a++)
        for (int32_t b = (int32_t)kind; b < 4; b++)
            if (pair.points[a] == pair.points[b]) return;
    if (!weft_project_on_plane(kind, x, own.weights)) return;
    for (int32_t k = 0; k < 4; k++)
        if ((k < (int32_t)kind ? own.weights[k] : -own.weights[k]) < -WEFT_TOUCHING) return;
    const vec3 normal = vec3_unit(vec3_cross(vec3_subtract(x[1], x[kind == WEFT_EDGE_EDGE ? 0 : 2]),
                                             vec3_subtract(x[3], x[2])));
    const double cosine = vec3_dot(normal, way);
    own.normal = vec3_scale(copysign(1, cosine), normal);
    own.depth = -vec3_dot(own.normal, weft_weighted_sum(own.weights, x));
    if (fabs(cosine) > LEAST_COSINE && own.depth > -WEFT_TOUCHING && own.depth < best->depth)
        *best = own;
}

/* Two triangles can cross though no corner of the sheet's is on the wrong side, as over a ridge. */
static void part_triangles(untangler *self, int32_t sheet, int32_t base, double side) {
    const weft_collision_mesh *mesh = self->mesh;
    const weft_pieces *pieces = &self->pieces;
    const weft_collision_triangle *upper = &mesh->triangles[sheet], *lower = &mesh->triangles[base];
    const double reach = weft_reach_of(pieces, upper->points[0]);
    inversion best = {.depth = reach};
    for (int32_t k = 0; k < 3; k++) {
        const int32_t point = lower->points[k], edge = lower->edges[k];
        keep_shallower(self, weft_vertex_pair(mesh, upper->points[k], base),
                       vec3_scale(side, pieces->face_normals[base]), &best);
        keep_shallower(self, weft_vertex_pair(mesh, point, sheet),
                       vec3_scale(-side, pieces->point_normals[point]), &best);
        for (int32_t j = 0; j < 3; j++)
            keep_shallower(
                self, weft_edge_pair(mesh, upper->edges[j], edge),
                vec3_scale(upper->edges[j] < edge ? side : -side, pieces->edge_normals[edge]),
                &best);
    }
    if (best.depth < reach)
        weft_add_parting(&self->partings, &best.pair, best.weights, best.normal);
}

static void part_overlap(untangler *self, const seeded_overlap *item) {
    const weft_overlap_side *sheet = &item->overlap.sides[item->seed.sheet];
    const weft_overlap_side *base = &item->overlap.sides[1 - item->seed.sheet];
    const weft_height_sample *samples = self->survey.samples;
    bool has_wrong_point = false;
    for (int32_t k = 0; k < sheet->count; k++) {
        const weft_height_sample *sample = &samples[item->seed.samples[k]];
        has_wrong_point |= sample->is_over && sample->side * sample->height < WEFT_FLUSH &&
                           weft_point_inverse_mass(self->mesh, sample->point) > 0;
    }
    if (!has_wrong_point && sheet->triangle >= 0 && !is_at_pin(self->mesh, &item->overlap))
        part_triangles(self, sheet->triangle, base->triangle, samples[item->seed.samples[0]].side);
}

static bool is_stuck(const untangler *self, const seeded_overlap *item) {
    for (int32_t k = 0; k < item->overlap.sides[item->seed.sheet].count; k++)
        if (self->survey.samples[item->seed.samples[k]].is_stuck) return true;
    return false;
}

/* Returns whether anything has moved. Only at first is all where it started, and can be left so. */
static bool run_round(untangler *self, bool is_first, bool with_buried) {
    weft_survey *survey = &self->survey;
    weft_survey_clear(survey);
    survey_overlaps(self, true);
    survey_overlaps(self, false);
    if (is_first && with_buried) survey_buried(self);
    if (self->arena.failed || !weft_choose_sides(survey)) return false;
    for (size_t i = 0; i < self->count; i++)
        if (is_first && is_stuck(self, &self->overlaps[i]))
            leave_tangled(self, &self->overlaps[i].overlap);
    for (size_t i = 0; i < self->count; i++)
        if (!is_stuck(self, &self->overlaps[i]) && !is_exempt(self, &self->overlaps[i].overlap))
            part_overlap(self, &self->overlaps[i]);
    for (int32_t i = 0; i < survey->count; i++) part_sample(self, &survey->samples[i]);
    return weft_project_partings(&self->partings);
}

static void run_rounds(untangler *self, bool with_buried) {
    size_t least = SIZE_MAX;
    int32_t best_round = 0;
    for (int32_t round = 0; round < MOST_ROUNDS; round++) {
        if (!run_round(self, round == 0, with_buried)) break;
        find_overlaps_of_moved(self);
        if (self->count < least) {
            least = self->count;
            best_round = round;
        }
        if (self->count == 0 || round - best_round == IDLE_ROUNDS) break;
    }
    if (self->partings.moved_count > 0) find_all_overlaps(self, self->partings.positions);
}

/* Marks the points that are distorted, or have moved and are in an overlap. Returns whether any is.
 */
static bool find_trouble(const untangler *self) {
    const weft_partings *partings = &self->partings;
    bool any = false;
    for (int32_t point = 0; point < self->mesh->point_count; point++) {
        self->is_troubled[point] = partings->has_moved[point] && weft_is_distorted(partings, point);
        any |= self->is_troubled[point];
    }
    for (size_t i = 0; i < self->count; i++) {
        const weft_overlap *overlap = &self->overlaps[i].overlap;
        if (is_at_pin(self->mesh, overlap)) continue;
        for (const weft_overlap_side *side = overlap->sides; side < overlap->sides + 2; side++)
            for (int32_t k = 0; k < side->count; k++) {
                self->is_troubled[side->points[k]] |= partings->has_moved[side->points[k]];
                any |= partings->has_moved[side->points[k]];
            }
    }
    return any;
}

/* A point of cloth, which every overlap has. */
static int32_t row_of(const weft_collision_mesh *mesh, const weft_overlap *overlap) {
    const int32_t first = overlap->sides[0].points[0];
    return weft_is_collider_point(mesh, first) ? overlap->sides[1].points[0] : first;
}

/* Joins the rows of each contour, and to them every row that is fewest edges away from it. */
static void group_by_contour(const untangler *self) {
    const weft_collision_mesh *mesh = self->mesh;
    int32_t count = 0;
    for (int32_t point = 0; point < mesh->point_count; point++) {
        self->contours[point] = point;
        self->is_queued[point] = false;
    }
    for (size_t i = 0; i < self->count; i++) {
        const weft_overlap *overlap = &self->overlaps[i].overlap;
        for (const weft_overlap_side *side = overlap->sides; side < overlap->sides + 2; side++)
            for (const int32_t *row = side->points; row < side->points + side->count; row++) {
                if (weft_is_collider_point(mesh, *row)) continue;
                weft_unite(self->contours, row_of(mesh, overlap), *row);
                if (!self->is_queued[*row]) self->queue[count++] = *row;
                self->is_queued[*row] = true;
            }
    }
    for (int32_t next = 0; next < count; next++) {
        const int32_t row = self->queue[next];
        for (int32_t i = mesh->graph.start[row]; i < mesh->graph.start[row + 1]; i++) {
            const int32_t other = mesh->graph.neighbor[i];
            if (self->is_queued[other]) continue;
            self->is_queued[other] = true;
            self->queue[count++] = other;
            weft_unite(self->contours, row, other);
        }
    }
}

/* Of the overlaps at the start. */
static void leave_troubled_contours(untangler *self) {
    group_by_contour(self);
    for (int32_t row = 0; row < self->mesh->layout->rows; row++)
        self->is_troubled[weft_root_of(self->contours, row)] |= self->is_troubled[row];
    for (size_t i = 0; i < self->count; i++) {
        const weft_overlap *overlap = &self->overlaps[i].overlap;
        if (self->is_troubled[weft_root_of(self->contours, row_of(self->mesh, overlap))])
            leave_tangled(self, overlap);
    }
    list_overlaps(self, self->partings.positions);
}

static bool adopt_moves(const untangler *self, double *x, vec3 *dents) {
    const weft_partings *partings = &self->partings;
    vec3 *start = self->broad_phase->paths->start;
    bool changed = false;
    for (int32_t i = 0; i < partings->moved_count; i++) {
        const int32_t point = partings->moved[i];
        const vec3 to = partings->positions[point];
        if (weft_is_collider_point(self->mesh, point)) {
            dents[point] = vec3_add(dents[point], vec3_subtract(to, start[point]));
        } else {
            weft_row_set(self->mesh->layout, x, point, to);
            changed = true;
        }
        start[point] = to;
    }
    return changed;
}

/* False without memory. */
static bool prepare(untangler *self) {
    const weft_paths *paths = self->broad_phase->paths;
    weft_arena *arena = &self->arena;
    self->contours = WEFT_NEW(arena, int32_t, self->mesh->point_count);
    self->queue = WEFT_NEW(arena, int32_t, self->mesh->point_count);
    self->is_queued = WEFT_NEW(arena, bool, self->mesh->point_count);
    self->is_troubled = WEFT_NEW(arena, bool, self->mesh->point_count);
    weft_sweep_place(&paths->sweep, paths->start_time, paths->start_time);
    return weft_find_pieces(&self->pieces, arena, self->mesh, paths->start) &&
           weft_partings_create(&self->partings, arena, self->broad_phase, self->tangled,
                                self->pieces.is_on_rim) &&
           weft_survey_create(&self->survey, arena, &self->pieces, &self->broad_phase->neighbors,
                              self->tangled, self->partings.positions);
}

static void mend(untangler *self) {
    for (int32_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        run_rounds(self, attempt == 0 && may_be_buried(self));
        if (self->arena.failed) return;
        if (!find_trouble(self)) break;
        weft_undo_partings(&self->partings);
        find_all_overlaps(self, self->partings.positions);
        leave_troubled_contours(self);
    }
    for (size_t i = 0; i < self->count; i++) leave_tangled(self, &self->overlaps[i].overlap);
}

bool weft_untangle(weft_broad_phase *broad_phase, double *x, vec3 *dents, bool *tangled,
                   weft_tangle *left) {
    if (!broad_phase->has_bvh) return false;
    untangler self = {.broad_phase = broad_phase, .mesh = &broad_phase->paths->mesh, .left = left};
    self.tangled = tangled;
    bool moved = false;
    if (weft_pair_list_create(&self.found, &self.arena, self.mesh)) {
        find_all_overlaps(&self, broad_phase->paths->start);
        if ((self.count > 0 || may_be_buried(&self)) && prepare(&self)) mend(&self);
        moved = !self.arena.failed && adopt_moves(&self, x, dents);
        weft_broad_phase_forget(broad_phase);
    }
    broad_phase->pairs.arena->failed |= self.arena.failed;
    weft_pair_list_release(&self.found);
    weft_arena_release(&self.arena);
    return moved;
}
