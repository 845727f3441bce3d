#include "contact/crossings.h"

/* An edge that comes through by less than this share of its length lies in the triangle's plane. */
static const double FLUSH = 1e-9;

static bool has_point(const int32_t points[3], int32_t point) {
    return points[0] == point || points[1] == point || points[2] == point;
}

int32_t weft_list_owned_pairs(const weft_collision_mesh *mesh, int32_t a, int32_t b,
                              weft_primitive_pair pairs[15]) {
    const weft_collision_triangle *first = &mesh->triangles[a], *second = &mesh->triangles[b];
    int32_t count = 0;
    for (int32_t i = 0; i < 3; i++) {
        if (first->own_points >> i & 1 && second->kind != WEFT_LOOSE &&
            !has_point(second->points, first->points[i]))
            pairs[count++] = weft_vertex_pair(mesh, first->points[i], b);
        if (second->own_points >> i & 1 && first->kind != WEFT_LOOSE &&
            !has_point(first->points, second->points[i]))
            pairs[count++] = weft_vertex_pair(mesh, second->points[i], a);
        for (int32_t j = 0; first->own_edges >> i & 1 && j < 3; j++) {
            if (!(second->own_edges >> j & 1)) continue;
            pairs[count] = weft_edge_pair(mesh, first->edges[i], second->edges[j]);
            const int32_t *p = pairs[count].points;
            count += p[0] != p[2] && p[0] != p[3] && p[1] != p[2] && p[1] != p[3];
        }
    }
    return count;
}

/* The heights of an edge's two ends over a triangle, times twice its area, which is returned. */
static double find_heights(const int32_t ends[2], const int32_t corners[3], const vec3 *x,
                           double heights[2]) {
    const vec3 normal = vec3_cross(vec3_subtract(x[corners[1]], x[corners[0]]),
                                   vec3_subtract(x[corners[2]], x[corners[0]]));
    for (int32_t end = 0; end < 2; end++)
        heights[end] = vec3_dot(normal, vec3_subtract(x[ends[end]], x[corners[0]]));
    return vec3_length(normal);
}

bool weft_passes_through(const int32_t ends[2], const int32_t corners[3], const vec3 *x) {
    if (has_point(corners, ends[0]) || has_point(corners, ends[1])) return false;
    const vec3 way = vec3_subtract(x[ends[1]], x[ends[0]]);
    double heights[2];
    const double least = FLUSH * find_heights(ends, corners, x, heights) * vec3_length(way);
    if (!(fmin(heights[0], heights[1]) < -least && fmax(heights[0], heights[1]) > least))
        return false;
    for (int32_t k = 0; k < 3; k++) {
        const vec3 side = vec3_cross(vec3_subtract(x[corners[k]], x[ends[0]]),
                                     vec3_subtract(x[corners[(k + 1) % 3]], x[ends[0]]));
        if (vec3_dot(side, way) * heights[1] < 0) return false;
    }
    return true;
}

vec3 weft_crossing_place(const weft_collision_mesh *mesh, const weft_primitive_pair *found,
                         const vec3 *positions) {
    double heights[2];
    find_heights(found->points, weft_crossed_points(mesh, found), positions, heights);
    const vec3 from = positions[found->points[0]];
    return vec3_add_scaled(from, heights[0] / (heights[0] - heights[1]),
                           vec3_subtract(positions[found->points[1]], from));
}

typedef struct crossing_job {
    const weft_pair_list *list;
    const vec3 *positions;
    double touches;
} crossing_job;

static void offer_crossings(const crossing_job *job, int32_t owner, int32_t crossed,
                            int32_t worker) {
    const weft_collision_mesh *mesh = job->list->mesh;
    const weft_collision_triangle *triangle = &mesh->triangles[owner];
    for (int32_t k = 0; k < 3; k++) {
        if (!(triangle->own_edges >> k & 1)) continue;
        const int32_t edge = triangle->edges[k], *ends = mesh->edges[edge].points;
        if (!weft_passes_through(ends, mesh->triangles[crossed].points, job->positions)) continue;
        const uint64_t key = (uint64_t)(mesh->point_count + edge) << 32 | (uint32_t)crossed;
        weft_pair_list_offer(job->list, worker,
                             (weft_primitive_pair){key, {ends[0], ends[1], -1, -1}});
    }
}

static void visit(void *context, int32_t a, int32_t b, int32_t worker) {
    const crossing_job *job = context;
    const weft_collision_mesh *mesh = job->list->mesh;
    offer_crossings(job, a, b, worker);
    offer_crossings(job, b, a, worker);
    weft_primitive_pair pairs[15];
    const int32_t count = job->touches > 0 ? weft_list_owned_pairs(mesh, a, b, pairs) : 0;
    for (int32_t i = 0; i < count; i++) {
        vec3 x[4];
        weft_gather_pair(&pairs[i], job->positions, x);
        if (weft_find_closest(weft_kind_of(mesh, &pairs[i]), x).distance < job->touches)
            weft_pair_list_offer(job->list, worker, pairs[i]);
    }
}

void weft_find_crossings(weft_pair_list *list, weft_bvh *bvh, const vec3 *positions,
                         double touches) {
    for (int32_t point = 0; point < list->mesh->point_count; point++)
        weft_bvh_place(bvh, point, positions[point], positions[point], touches);
    weft_search_crossings(list, bvh, positions, touches);
}

void weft_search_crossings(weft_pair_list *list, weft_bvh *bvh, const vec3 *positions,
                           double touches) {
    weft_bvh_search(bvh, visit, &(crossing_job){list, positions, touches});
    weft_pair_list_gather(list);
}
