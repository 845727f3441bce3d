#include "contact/neighbors.h"

#include "contact/crossings.h"
#include "contact/pair_law.h"
#include "model/sets.h"
#include "model/stitches.h"

/* A pair's range is at most this share of its distance at rest, which leaves its cloth room to bend
 * and to stretch. But it keeps a share of the model's. */
static const double SHARE_OF_REST = 0.8, LEAST_SHARE = 0.1;

/* A vertex faces a triangle that it is no more than this slope away from being straight over. */
static const double FACING_COSINE = 0.9;

/* Two parts are about this share as far apart as a path of edges between their nearest corners. */
static const double SHARE_OF_PATH = 0.5;

/* A rim that keeps this share of its length in a seam lies straight along the other. */
static const double UNGATHERED = 0.998;

/* Rows that are sewn into one. Panels that meet at a point are all tied there, though each may be
 * stitched to only one. */
typedef struct joints {
    int32_t *sets;
    int32_t *next; /* [row] of its set, after the root; or 0, as a root is the lowest */
} joints;

static void tie_sets(const joints *sewn, int32_t a, int32_t b, weft_pairs *pairs) {
    int32_t first = weft_root_of(sewn->sets, a);
    do {
        int32_t second = weft_root_of(sewn->sets, b);
        do {
            weft_pairs_add(pairs, first, second, 1);
            second = sewn->next[second];
        } while (second > 0);
        first = sewn->next[first];
    } while (first > 0);
}

static void tie_to_edge(const joints *sewn, const int32_t *row_of, const weft_stitch *stitch,
                        weft_pairs *pairs) {
    tie_sets(sewn, row_of[stitch->vertex], row_of[stitch->between[stitch->along > 0.5 ? 1 : 0]],
             pairs);
}

/* No force holds an implied stitch, so where either side is gathered it puckers off the other. */
static bool lies_on_edge(const weft_cloth_record *cloth, const weft_stitch *implied) {
    return fmin(cloth->gathers[implied->vertex],
                fmin(cloth->gathers[implied->between[0]], cloth->gathers[implied->between[1]])) >
           UNGATHERED;
}

static void join_rows(const weft_layout *layout, const joints *sewn) {
    const weft_model *model = layout->model;
    for (int32_t row = 0; row < layout->rows; row++) sewn->sets[row] = row;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        const int32_t *row_of = layout->row_of + cloth->view.first_particle;
        for (int32_t i = 0; i < cloth->stitch_count; i++) {
            const weft_stitch *stitch = &cloth->stitches[i];
            if (stitch->between[0] == stitch->between[1] && weft_stitch_holds(model, cloth, i))
                weft_unite(sewn->sets, row_of[stitch->vertex], row_of[stitch->between[0]]);
        }
    }
    for (int32_t row = 0; row < layout->rows; row++) {
        const int32_t root = weft_root_of(sewn->sets, row);
        if (root == row) continue;
        sewn->next[row] = sewn->next[root];
        sewn->next[root] = row;
    }
}

static void tie_stitches(const weft_layout *layout, const joints *sewn, weft_pairs *pairs) {
    const weft_model *model = layout->model;
    join_rows(layout, sewn);
    for (int32_t row = 0; row < layout->rows; row++)
        if (sewn->sets[row] == row) tie_sets(sewn, row, row, pairs);
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        const int32_t *row_of = layout->row_of + cloth->view.first_particle;
        for (int32_t i = 0; i < cloth->stitch_count; i++) {
            const weft_stitch *stitch = &cloth->stitches[i];
            if (stitch->between[0] != stitch->between[1] && weft_stitch_holds(model, cloth, i))
                tie_to_edge(sewn, row_of, stitch, pairs);
        }
        for (int32_t i = 0; i < cloth->implied_count; i++)
            if (lies_on_edge(cloth, &cloth->implied_stitches[i]))
                tie_to_edge(sewn, row_of, &cloth->implied_stitches[i], pairs);
    }
}

static void tie_springs(const weft_collision_mesh *mesh, weft_pairs *pairs) {
    const weft_layout *layout = mesh->layout;
    for (int32_t s = 0; s < layout->model->spring_count; s++) {
        const int32_t *ends = layout->model->springs[s].ends;
        const int32_t a = layout->row_of[ends[0]], b = layout->row_of[ends[1]];
        if (weft_is_loose_point(mesh, a) != weft_is_loose_point(mesh, b))
            weft_pairs_add(pairs, a, b, 1);
    }
}

bool weft_neighbors_create(weft_neighbors *neighbors, weft_arena *arena,
                           const weft_collision_mesh *mesh) {
    const int32_t rows = mesh->layout->rows;
    *neighbors = (weft_neighbors){.home = WEFT_NEW(arena, vec3, mesh->point_count),
                                  .wall_gap = WEFT_NEW(arena, double, rows),
                                  .is_crowded = WEFT_NEW(arena, bool, rows),
                                  .radius = WEFT_NEW(arena, double, rows)};
    const joints sewn = {WEFT_NEW(arena, int32_t, rows), WEFT_NEW(arena, int32_t, rows)};
    if (arena->failed) return false;
    weft_collision_mesh_place_at_home(mesh, neighbors->home);
    weft_pairs pairs = {0};
    tie_stitches(mesh->layout, &sewn, &pairs);
    tie_springs(mesh, &pairs);
    return weft_pattern_build(&neighbors->ties, arena, mesh->point_count, &pairs);
}

static weft_closest closest_at_home(const weft_neighbors *neighbors,
                                    const weft_collision_mesh *mesh,
                                    const weft_primitive_pair *pair) {
    vec3 x[4];
    weft_gather_pair(pair, neighbors->home, x);
    return weft_find_closest(weft_kind_of(mesh, pair), x);
}

typedef struct crowding_search {
    const weft_neighbors *neighbors;
    weft_pair_list *found;
} crowding_search;

static void visit(void *context, int32_t a, int32_t b, int32_t worker) {
    const crowding_search *job = context;
    const weft_collision_mesh *mesh = job->found->mesh;
    const weft_model *model = mesh->layout->model;
    const int32_t surface = mesh->triangles[a].surface;
    if (surface != mesh->triangles[b].surface) return;
    /* Cloth that was cut flat may be draped at home. Only its distances along it count. */
    if (surface < model->cloth_count && model->cloths[surface].flat_corners) return;
    weft_primitive_pair pairs[15];
    const int32_t count = weft_list_owned_pairs(mesh, a, b, pairs);
    for (const weft_primitive_pair *pair = pairs; pair < pairs + count; pair++)
        if (SHARE_OF_REST * closest_at_home(job->neighbors, mesh, pair).distance <
                weft_pair_range(mesh, pair) &&
            !weft_are_tied(job->neighbors, pair, weft_kind_of(mesh, pair)))
            weft_pair_list_offer(job->found, worker, *pair);
}

static void note_crowded_pair(const weft_neighbors *neighbors, const weft_collision_mesh *mesh,
                              const weft_primitive_pair *pair) {
    const int32_t *p = pair->points;
    const vec3 *home = neighbors->home;
    const weft_closest closest = closest_at_home(neighbors, mesh, pair);
    const vec3 normal = vec3_unit(
        vec3_cross(vec3_subtract(home[p[2]], home[p[1]]), vec3_subtract(home[p[3]], home[p[1]])));
    const bool faces = weft_kind_of(mesh, pair) == WEFT_VERTEX_TRIANGLE &&
                       fabs(vec3_dot(normal, closest.offset)) > FACING_COSINE * closest.distance;
    for (int32_t k = 0; k < 4; k++) {
        neighbors->is_crowded[p[k]] = true;
        if (faces) neighbors->wall_gap[p[k]] = fmin(neighbors->wall_gap[p[k]], closest.distance);
    }
}

static void find_crowding(const weft_neighbors *neighbors, weft_bvh *bvh) {
    const weft_collision_mesh *mesh = bvh->mesh;
    for (int32_t row = 0; row < mesh->layout->rows; row++) {
        neighbors->wall_gap[row] = INFINITY;
        neighbors->is_crowded[row] = false;
    }
    if (!(mesh->kinds & WEFT_SELF_COLLIDING)) return;
    weft_arena scratch = {0};
    weft_pair_list found;
    if (weft_pair_list_create(&found, &scratch, mesh)) {
        for (int32_t point = 0; point < mesh->point_count; point++)
            weft_bvh_place(bvh, point, neighbors->home[point], neighbors->home[point],
                           mesh->radius[point] / SHARE_OF_REST);
        weft_bvh_search(bvh, visit, &(crowding_search){neighbors, &found});
        weft_pair_list_gather(&found);
        for (size_t i = 0; i < found.count; i++)
            note_crowded_pair(neighbors, mesh, &found.items[i]);
    }
    bvh->arena->failed |= scratch.failed;
    weft_pair_list_release(&found);
    weft_arena_release(&scratch);
}

void weft_neighbors_measure(weft_neighbors *neighbors, weft_bvh *bvh) {
    const weft_collision_mesh *mesh = bvh->mesh;
    if (mesh->kinds & WEFT_SELF_COLLIDING)
        weft_measure_seam_distances(&neighbors->seam_distances, bvh->arena, mesh,
                                    2 / (SHARE_OF_REST * SHARE_OF_PATH));
    if (WEFT_SAME_ITEMS(neighbors->radius, mesh->radius, mesh->layout->rows)) return;
    WEFT_COPY_ITEMS(neighbors->radius, mesh->radius, mesh->layout->rows);
    find_crowding(neighbors, bvh);
}

double weft_range_at_rest(const weft_neighbors *neighbors, const weft_collision_mesh *mesh,
                          const weft_primitive_pair *pair) {
    const int32_t *p = pair->points;
    const double range = weft_pair_range(mesh, pair);
    if (mesh->surface_of[p[0]] != mesh->surface_of[p[3]]) return range;
    double rest = SHARE_OF_PATH * weft_distance_across_seams(&neighbors->seam_distances, pair,
                                                             weft_kind_of(mesh, pair));
    if (neighbors->is_crowded[p[0]]) {
        const double wall = fmax(neighbors->wall_gap[p[0]], neighbors->wall_gap[p[3]]);
        rest = fmin(rest, fmin(closest_at_home(neighbors, mesh, pair).distance, wall));
    }
    return fmin(range, fmax(SHARE_OF_REST * rest, LEAST_SHARE * range));
}
