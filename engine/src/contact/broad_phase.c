#include "contact/broad_phase.h"

#include "contact/leaf_kernels.h"
#include "contact/pair_law.h"
#include "contact/solid_pairs.h"
#include "core/task_ranges.h"

enum { POINTS_PER_TASK = 2048, PAIRS_PER_TASK = 8192 };

/* Shares of a point's own edges. A collider has no slack, as Newton does not move it. */
static const double LOOKAHEAD = 0.015, SLACK = 0.03;

/* So that a pile has no pairs across many layers, slack is no more than this many radii, and a pair
 * looks ahead by no more than its radii and this share of its relative motion. */
static const double SLACK_IN_RADII = 2, SHARE_OF_MOTION = 0.5;

bool weft_broad_phase_create(weft_broad_phase *broad_phase, weft_arena *arena,
                             const weft_paths *paths) {
    const weft_collision_mesh *mesh = &paths->mesh;
    *broad_phase = (weft_broad_phase){
        paths, .has_bvh = mesh->triangle_count > 1 && weft_kinds_meet(mesh->kinds, mesh->kinds),
        .slack = WEFT_NEW(arena, double, mesh->point_count),
        .lookahead = WEFT_NEW(arena, double, mesh->point_count),
        .reach = WEFT_NEW(arena, double, mesh->point_count)};
    for (int32_t i = 0; i < 2; i++)
        broad_phase->listed[i] = WEFT_NEW(arena, vec3, mesh->point_count);
    if (!weft_pair_list_create(&broad_phase->pairs, arena, mesh) ||
        !weft_neighbors_create(&broad_phase->neighbors, arena, mesh) ||
        (broad_phase->has_bvh &&
         !weft_bvh_create(&broad_phase->bvh, arena, mesh, broad_phase->neighbors.home)))
        return false;
    weft_broad_phase_measure(broad_phase);
    return !arena->failed;
}

static double mean_edge_at(const weft_collision_mesh *mesh, const vec3 *home, int32_t point) {
    const int32_t first = mesh->graph.start[point], end = mesh->graph.start[point + 1];
    double mean = first < end ? 0 : mesh->spacing;
    for (int32_t i = first; i < end; i++)
        mean += vec3_distance(home[point], home[mesh->graph.neighbor[i]]) / (end - first);
    return mean;
}

/* A pair goes by one point of each side, so a point's reach must do for its neighbours too. */
static double reach_of(const weft_broad_phase *broad_phase, int32_t point) {
    const weft_graph *graph = &broad_phase->paths->mesh.graph;
    const double *radius = broad_phase->paths->mesh.radius, *lookahead = broad_phase->lookahead;
    double range = radius[point] + lookahead[point], slack = broad_phase->slack[point];
    for (int32_t i = graph->start[point]; i < graph->start[point + 1]; i++) {
        range = fmax(range, radius[graph->neighbor[i]] + lookahead[graph->neighbor[i]]);
        slack = fmax(slack, broad_phase->slack[graph->neighbor[i]]);
    }
    return range + slack;
}

void weft_broad_phase_measure(weft_broad_phase *broad_phase) {
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    for (int32_t point = 0; point < mesh->point_count; point++) {
        const double edge = mean_edge_at(mesh, broad_phase->neighbors.home, point);
        broad_phase->lookahead[point] = LOOKAHEAD * edge;
        broad_phase->slack[point] = weft_is_collider_point(mesh, point)
                                        ? 0
                                        : fmin(SLACK * edge, SLACK_IN_RADII * mesh->radius[point]);
    }
    for (int32_t point = 0; point < mesh->point_count; point++)
        broad_phase->reach[point] = reach_of(broad_phase, point);
    if (broad_phase->has_bvh) weft_neighbors_measure(&broad_phase->neighbors, &broad_phase->bvh);
    weft_broad_phase_forget(broad_phase);
}

void weft_broad_phase_release(weft_broad_phase *broad_phase) {
    weft_pair_list_release(&broad_phase->pairs);
}

void weft_broad_phase_forget(const weft_broad_phase *broad_phase) {
    for (int32_t point = 0; point < broad_phase->paths->mesh.point_count; point++)
        broad_phase->listed[0][point].x = INFINITY;
}

/* The most that it can be on paths within `slack` of these. */
static double lookahead_on(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair,
                           const vec3 *start, const vec3 *end, double slack) {
    const int32_t a = pair->points[0], b = pair->points[3];
    const double *radius = broad_phase->paths->mesh.radius;
    const double most = broad_phase->lookahead[a] + broad_phase->lookahead[b];
    if (most <= radius[a] + radius[b]) return most;
    const double motion =
        vec3_distance(vec3_subtract(end[a], start[a]), vec3_subtract(end[b], start[b]));
    const double wanted = radius[a] + radius[b] + SHARE_OF_MOTION * (motion + 2 * slack);
    return wanted < most ? wanted : most;
}

double weft_pair_lookahead(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair) {
    return lookahead_on(broad_phase, pair, broad_phase->paths->start, broad_phase->paths->end, 0);
}

/* m: how much nearer the pair can come before a point of it is searched for again. */
static double slack_of(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair,
                       weft_pair_kind kind) {
    double most[2] = {0, 0};
    for (int32_t k = 0; k < 4; k++) {
        double *side = &most[k < (int32_t)kind ? 0 : 1];
        if (broad_phase->slack[pair->points[k]] > *side)
            *side = broad_phase->slack[pair->points[k]];
    }
    return most[0] + most[1];
}

/* Given the bounds on its distance at the end, and at any time. */
static bool is_wanted(const weft_broad_phase *broad_phase, const weft_primitive_pair *pair,
                      double last, double least) {
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    const weft_pair_kind kind = weft_kind_of(mesh, pair);
    const double slack = slack_of(broad_phase, pair, kind);
    const double near =
        weft_pair_range(mesh, pair) + slack +
        lookahead_on(broad_phase, pair, broad_phase->listed[0], broad_phase->listed[1], slack);
    const double impact = 2 * weft_pair_clearance(mesh, pair) + slack;
    if ((last >= near && least > impact) || weft_are_tied(&broad_phase->neighbors, pair, kind))
        return false;
    if (last < near) return true;
    weft_path path;
    path.kind = kind;
    weft_gather_pair(pair, broad_phase->listed[0], path.from);
    weft_gather_pair(pair, broad_phase->listed[1], path.to);
    return weft_may_come_within(&path, impact);
}

static bool is_changing_sides(const weft_broad_phase *broad_phase,
                              const weft_primitive_pair *pair) {
    return weft_are_unsorted(broad_phase, pair->points[0], pair->points[3]) &&
           weft_is_marked_pair(&broad_phase->paths->mesh, broad_phase->misplaced, pair);
}

static void visit_pairs(void *context, const weft_primitive_pair *pairs, int32_t count,
                        int32_t worker) {
    const weft_broad_phase *broad_phase = context;
    const double *reach = broad_phase->reach;
    weft_pair_bounds bounds;
    weft_bound_pairs(&broad_phase->paths->mesh, pairs, count, broad_phase->listed[0],
                     broad_phase->listed[1], &bounds);
    for (int32_t i = 0; i < count; i++)
        if (bounds.least[i] < reach[pairs[i].points[0]] + reach[pairs[i].points[3]] &&
            !is_changing_sides(broad_phase, &pairs[i]) &&
            is_wanted(broad_phase, &pairs[i], bounds.last[i], bounds.least[i]))
            weft_pair_list_offer(&broad_phase->pairs, worker, pairs[i]);
}

static void visit_leaves(void *context, const weft_leaf_meeting *meeting) {
    const weft_bvh *bvh = &((const weft_broad_phase *)context)->bvh;
    WEFT_KERNELS(weft_leaf, weft_thread_pool_path(bvh->mesh->layout->pool))
        ->find_pairs(bvh, meeting, visit_pairs, context);
}

static bool is_within(vec3 a, vec3 b, double distance) {
    const vec3 offset = vec3_subtract(a, b);
    return vec3_dot(offset, offset) <= distance * distance;
}

typedef struct placing {
    const weft_broad_phase *broad_phase;
    atomic_bool any;
} placing;

/* Gives new boxes to the points that have used their slack up. */
static void place_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    placing *job = context;
    const weft_broad_phase *broad_phase = job->broad_phase;
    const weft_paths *paths = broad_phase->paths;
    const weft_range points = weft_task_range(task, POINTS_PER_TASK, paths->mesh.point_count);
    bool any = false;
    for (int32_t point = points.first; point < points.end; point++) {
        const vec3 start = paths->start[point], end = paths->end[point];
        const double slack = broad_phase->slack[point];
        if (paths->mesh.surface_of[point] < 0 ||
            (is_within(start, broad_phase->listed[0][point], slack) &&
             is_within(end, broad_phase->listed[1][point], slack)))
            continue;
        broad_phase->listed[0][point] = start;
        broad_phase->listed[1][point] = end;
        weft_bvh_place(&broad_phase->bvh, point, start, end, broad_phase->reach[point]);
        any = true;
    }
    if (any) atomic_store_explicit(&job->any, true, memory_order_relaxed);
}

/* Offers again the pairs that no search will find. */
static void keep_task(void *context, int32_t task, int32_t worker) {
    const weft_broad_phase *broad_phase = context;
    const weft_pair_list *pairs = &broad_phase->pairs;
    const bool *changed = broad_phase->bvh.changed;
    const weft_range range = weft_task_range(task, PAIRS_PER_TASK, (int32_t)pairs->count);
    for (int32_t i = range.first; i < range.end; i++) {
        const int32_t *p = pairs->items[i].points;
        if (!(changed[p[0]] | changed[p[1]] | changed[p[2]] | changed[p[3]]) &&
            !weft_is_with_solid(pairs->mesh, &pairs->items[i]))
            weft_pair_list_offer(pairs, worker, pairs->items[i]);
    }
}

void weft_broad_phase_update(weft_broad_phase *broad_phase) {
    const weft_paths *paths = broad_phase->paths;
    weft_thread_pool *pool = paths->mesh.layout->pool;
    weft_pair_list *pairs = &broad_phase->pairs;
    placing placed = {broad_phase, false};
    if (broad_phase->has_bvh)
        weft_parallel_for(pool, weft_task_count(POINTS_PER_TASK, paths->mesh.point_count),
                          place_task, &placed);
    if (!placed.any && paths->sweep.solid_count == 0) return;
    if (broad_phase->has_bvh)
        weft_parallel_for(pool, weft_task_count(PAIRS_PER_TASK, (int32_t)pairs->count), keep_task,
                          broad_phase);
    if (placed.any) weft_bvh_search_leaves(&broad_phase->bvh, visit_leaves, broad_phase);
    if (paths->sweep.solid_count > 0) weft_offer_solid_pairs(pairs, paths);
    weft_pair_list_gather(pairs);
}
