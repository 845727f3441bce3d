#include "contact/solid_pairs.h"

#include "contact/pair_law.h"

enum { TRIANGLES_PER_TASK = 256 };

typedef struct solid_search {
    const weft_pair_list *list;
    const weft_paths *paths;
    int32_t worker, collider;
} solid_search;

/* How far the solid reaches along a direction. */
static double support(const solid_search *job, const vec3 *positions, vec3 direction) {
    const weft_surface_start *start = weft_collider_start(&job->paths->mesh, job->collider);
    double most = -INFINITY;
    for (int32_t point = start->point; point < start[1].point; point++) {
        const double reach = vec3_dot(direction, positions[point]);
        if (reach > most) most = reach;
    }
    return most + weft_core_radius(job->paths->sweep.after[job->collider].shape);
}

static void offer_if_near(const solid_search *job, weft_primitive_pair pair) {
    const weft_collision_mesh *mesh = &job->paths->mesh;
    const weft_path path = weft_path_of(job->paths, &pair);
    const double core = weft_core_radius(job->paths->sweep.after[job->collider].shape);
    if (weft_may_come_within(&path, core + weft_pair_range(mesh, &pair)))
        weft_pair_list_offer(job->list, job->worker, pair);
}

/* A face or an edge with a vertex inside the solid is left to that vertex. */
static void offer_skeleton(const solid_search *job, int32_t t) {
    const weft_collision_mesh *mesh = &job->paths->mesh;
    const weft_collision_triangle *triangle = &mesh->triangles[t];
    const weft_surface_start *start = weft_collider_start(mesh, job->collider);
    bool outside[3];
    for (int32_t k = 0; k < 3; k++)
        outside[k] = weft_obstacle_surface(&job->paths->sweep.before[job->collider],
                                           job->paths->start[triangle->points[k]])
                         .distance > 0;
    if (outside[0] && outside[1] && outside[2])
        for (int32_t point = start->point; point < start[1].point; point++)
            offer_if_near(job, weft_vertex_pair(mesh, point, t));
    for (int32_t k = 0; k < 3; k++) {
        if (!(triangle->own_edges >> k & 1 && outside[(k + 1) % 3] && outside[(k + 2) % 3]))
            continue;
        for (int32_t edge = start->edge; edge < start[1].edge; edge++)
            offer_if_near(job, weft_edge_pair(mesh, triangle->edges[k], edge));
    }
}

/* Heights are over the tangent plane that faces the first corner's end. */
static void search_triangle(const solid_search *job, int32_t t) {
    const weft_paths *paths = job->paths;
    const weft_collision_mesh *mesh = &paths->mesh;
    const weft_collision_triangle *triangle = &mesh->triangles[t];
    const weft_obstacle *solid = &paths->sweep.after[job->collider];
    const bool is_plane = solid->shape->shape == WEFT_SHAPE_PLANE;
    const bool has_skeleton = !is_plane && triangle->kind & WEFT_OF_CLOTH;
    if ((!has_skeleton && !triangle->own_points) ||
        !weft_row_meets(mesh->layout, triangle->points[0], solid->shape))
        return;
    const vec3 normal = is_plane
                            ? solid->normal
                            : weft_obstacle_surface(solid, paths->end[triangle->points[0]]).normal;
    const double first_level = support(job, paths->start, normal);
    const double last_level = support(job, paths->end, normal);
    const double edge_range = WEFT_EDGE_RANGE * fmax(solid->shape->margin, WEFT_THINNEST_MARGIN);
    bool is_parted = true;
    for (int32_t k = 0; k < 3; k++) {
        const int32_t row = triangle->points[k];
        const bool starts_above =
            is_plane || vec3_dot(normal, paths->start[row]) - first_level > 1e-4;
        const double height = vec3_dot(normal, paths->end[row]) - last_level;
        if (triangle->own_points >> k & 1 && mesh->layout->mass[row] > 0 &&
            !(starts_above && height > solid->shape->margin + WEFT_SOLID_LOOKAHEAD))
            weft_pair_list_offer(job->list, job->worker, weft_solid_pair(mesh, row, job->collider));
        is_parted &= starts_above && height > edge_range;
    }
    if (has_skeleton && !is_parted) offer_skeleton(job, t);
}

/* A ball that holds the paths of some triangles. */
typedef struct ball {
    vec3 center;
    double radius;
} ball;

static ball bound_paths(const weft_paths *paths, weft_range triangles) {
    const weft_collision_triangle *items = paths->mesh.triangles;
    const vec3 center = paths->end[items[(triangles.first + triangles.end) / 2].points[0]];
    double most = 0;
    for (int32_t t = triangles.first; t < triangles.end; t++)
        for (int32_t k = 0; k < 3; k++) {
            const vec3 from = vec3_subtract(paths->start[items[t].points[k]], center);
            const vec3 to = vec3_subtract(paths->end[items[t].points[k]], center);
            if (vec3_dot(from, from) > most) most = vec3_dot(from, from);
            if (vec3_dot(to, to) > most) most = vec3_dot(to, to);
        }
    return (ball){center, sqrt(most)};
}

static void search_triangles(solid_search job, weft_range triangles) {
    const weft_sweep *sweep = &job.paths->sweep;
    if (triangles.first >= triangles.end) return;
    const ball bound = bound_paths(job.paths, triangles);
    for (int32_t c = weft_next_solid(sweep, -1); c >= 0; c = weft_next_solid(sweep, c)) {
        const weft_obstacle *solid = &sweep->after[c];
        const double reach = bound.radius + solid->shape->margin + WEFT_THINNEST_MARGIN +
                             WEFT_SOLID_LOOKAHEAD +
                             vec3_distance(solid->center, sweep->before[c].center);
        if (weft_is_clear_of(solid, bound.center, reach)) continue;
        job.collider = c;
        for (int32_t t = triangles.first; t < triangles.end; t++) search_triangle(&job, t);
    }
}

/* The cloths' triangles come before the colliders', and the loose particles after them. */
static void search_task(void *context, int32_t task, int32_t worker) {
    solid_search job = *(const solid_search *)context;
    const weft_collision_mesh *mesh = &job.paths->mesh;
    const int32_t first = task * TRIANGLES_PER_TASK, end = first + TRIANGLES_PER_TASK;
    const int32_t cloth_end = weft_collider_start(mesh, 0)->triangle;
    const int32_t first_loose = mesh->starts[mesh->surface_count - 1].triangle;
    job.worker = worker;
    search_triangles(job, (weft_range){first, end < cloth_end ? end : cloth_end});
    search_triangles(job, (weft_range){first > first_loose ? first : first_loose,
                                       end < mesh->triangle_count ? end : mesh->triangle_count});
}

void weft_offer_solid_pairs(const weft_pair_list *list, const weft_paths *paths) {
    const weft_collision_mesh *mesh = &paths->mesh;
    weft_parallel_for(mesh->layout->pool,
                      (mesh->triangle_count + TRIANGLES_PER_TASK - 1) / TRIANGLES_PER_TASK,
                      search_task, &(solid_search){list, paths, .collider = -1});
}
