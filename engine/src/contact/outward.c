#include "contact/outward.h"

#include "contact/bvh_queries.h"

/* About so many vertices of a piece look for the nearest collider. */
enum { VOTERS = 64 };

/* Smoothing then reaches over some 7% of the square root of a cloth's area, on any mesh. */
enum { VERTICES_PER_PASS = 100, FEWEST_PASSES = 2, MOST_PASSES = 256 };

/* A stitch stands for the edges that a rim's vertex lacks. */
enum { SEAM_WEIGHT = 3 };
static const double NEARLY_SHUT = 0.1; /* m */

/* m: cloth that is further from the colliders is not turned away from them. */
static const double WORN = 0.1;

/* The weights of a piece's convexity and of its tilt, where that of the colliders is 1. */
static const double CONVEXITY = 0.5, TILT = 0.05;

/* Added to "up", so that an upright sheet has an upper side too. */
static const vec3 ASKEW = {0.1, 0.03, 0.3};

/* Sums over a piece, of the cosines of its normals with three directions. */
typedef struct ballot {
    int32_t count, seen, voters;
    double from_colliders, from_middle, up;
} ballot;

/* Of the row, or -1. */
static int32_t cloth_of(const weft_collision_mesh *mesh, int32_t row) {
    return weft_is_loose_point(mesh, row) ? -1 : mesh->surface_of[row];
}

static void count_votes(const weft_outward *outward, const weft_broad_phase *broad_phase,
                        const vec3 *middles, ballot *ballots) {
    const weft_collision_mesh *mesh = outward->pieces.mesh;
    const vec3 *x = broad_phase->paths->start;
    const vec3 up = vec3_subtract(ASKEW, vec3_unit(vec3_from(mesh->layout->model->fields.gravity)));
    for (int32_t row = 0; row < mesh->layout->rows; row++) {
        if (cloth_of(mesh, row) < 0) continue;
        ballot *own = &ballots[outward->pieces.root[row]];
        const vec3 normal = outward->pieces.point_normals[row];
        own->up += vec3_dot(normal, up);
        own->from_middle +=
            vec3_dot(normal, vec3_unit(vec3_subtract(x[row], middles[cloth_of(mesh, row)])));
        if (own->seen++ % (own->count / VOTERS + 1) != 0) continue;
        own->voters++;
        own->from_colliders +=
            vec3_dot(normal, weft_away_from_colliders(broad_phase, row, x[row], INFINITY));
    }
    for (int32_t root = 0; root < mesh->layout->rows; root++) {
        const ballot *own = &ballots[root];
        if (own->count == 0) continue;
        const double convexity = own->from_middle / own->count;
        outward->votes[root] = own->from_colliders / own->voters +
                               CONVEXITY * convexity * fabs(convexity) +
                               TILT * own->up / own->count;
    }
}

static vec3 turned_outward(const weft_outward *outward, int32_t row, vec3 normal) {
    return vec3_scale(outward->votes[outward->pieces.root[row]] < 0 ? -1 : 1, normal);
}

/* Over the row and its neighbours, among which are those across a seam that is nearly shut. */
static vec3 mean_around(const weft_broad_phase *broad_phase, const vec3 *directions, int32_t row) {
    const weft_graph *edges = &broad_phase->paths->mesh.graph,
                     *ties = &broad_phase->neighbors.ties.graph;
    const vec3 *x = broad_phase->paths->start;
    vec3 sum = directions[row];
    int32_t count = 1 + edges->start[row + 1] - edges->start[row];
    for (int32_t i = edges->start[row]; i < edges->start[row + 1]; i++)
        sum = vec3_add(sum, directions[edges->neighbor[i]]);
    for (int32_t i = ties->start[row]; i < ties->start[row + 1]; i++) {
        if (vec3_distance(x[row], x[ties->neighbor[i]]) > NEARLY_SHUT) continue;
        sum = vec3_add_scaled(sum, SEAM_WEIGHT, directions[ties->neighbor[i]]);
        count += SEAM_WEIGHT;
    }
    return vec3_scale(1.0 / count, sum);
}

/* `sizes` are the cloths' counts of rows. Returns whether any cloth still takes this pass. */
static bool smooth(const weft_outward *outward, const weft_broad_phase *broad_phase,
                   const int32_t *sizes, int32_t pass, vec3 *before) {
    const weft_collision_mesh *mesh = outward->pieces.mesh;
    bool any = false;
    WEFT_COPY_ITEMS(before, outward->directions, mesh->layout->rows);
    for (int32_t row = 0; row < mesh->layout->rows; row++) {
        const int32_t cloth = cloth_of(mesh, row);
        if (cloth < 0 || pass >= FEWEST_PASSES + sizes[cloth] / VERTICES_PER_PASS) continue;
        outward->directions[row] = mean_around(broad_phase, before, row);
        any = true;
    }
    return any;
}

/* Halfway between its normal and the way from the body, which is all that a fold's wall has to go
 * by. A collider that it faces is not the one that it is worn on. */
static vec3 first_direction(const weft_outward *outward, const weft_broad_phase *broad_phase,
                            int32_t row) {
    const vec3 normal = turned_outward(outward, row, outward->pieces.point_normals[row]);
    const vec3 away =
        weft_away_from_colliders(broad_phase, row, broad_phase->paths->start[row], WORN);
    return vec3_add_scaled(normal, fmin(1 + vec3_dot(normal, away), 1), away);
}

bool weft_find_outward(weft_outward *outward, weft_arena *arena,
                       const weft_broad_phase *broad_phase) {
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    const vec3 *x = broad_phase->paths->start;
    const int32_t rows = mesh->layout->rows, cloths = mesh->layout->model->cloth_count;
    outward->votes = WEFT_NEW(arena, double, rows);
    outward->directions = WEFT_NEW(arena, vec3, rows);
    ballot *ballots = WEFT_NEW(arena, ballot, rows);
    vec3 *before = WEFT_NEW(arena, vec3, rows), *middles = WEFT_NEW(arena, vec3, cloths);
    int32_t *sizes = WEFT_NEW(arena, int32_t, cloths);
    if (!weft_find_pieces(&outward->pieces, arena, mesh, x)) return false;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t cloth = cloth_of(mesh, row);
        if (cloth < 0) continue;
        ballots[outward->pieces.root[row]].count++;
        middles[cloth] = vec3_add_scaled(middles[cloth], 1.0 / ++sizes[cloth],
                                         vec3_subtract(x[row], middles[cloth]));
    }
    count_votes(outward, broad_phase, middles, ballots);
    for (int32_t row = 0; row < rows; row++)
        if (cloth_of(mesh, row) >= 0)
            outward->directions[row] = first_direction(outward, broad_phase, row);
    for (int32_t pass = 0; pass < MOST_PASSES; pass++)
        if (!smooth(outward, broad_phase, sizes, pass, before)) break;
    for (int32_t row = 0; row < rows; row++)
        outward->directions[row] = vec3_unit(outward->directions[row]);
    return true;
}

vec3 weft_outer_normal(const weft_outward *outward, int32_t triangle) {
    return turned_outward(outward, outward->pieces.mesh->triangles[triangle].points[0],
                          outward->pieces.face_normals[triangle]);
}
