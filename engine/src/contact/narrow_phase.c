/* Two surfaces that lie on each other have many close pairs, and most of them lean: a vertex is
 * near the rim of the next triangle too. Their forces would act along the surface, as a friction
 * that nobody asked for. So a pair counts only where its points are the nearest around them, as in
 * Offset Geometric Contact (Chen et al. 2025). */
#include "contact/narrow_phase.h"

#include "contact/pair_law.h"

#include <string.h>

/* Slopes of the surface beside a closest point, toward the other side. Under the first it is level
 * but for rounding. Edges and the colliders' vertices fade out by the second. Past the third,
 * the surface there has gone through. */
static const double LEVEL_SLOPE = 1e-4, FADING_SLOPE = 0.2, STEEP_SLOPE = 0.7;

/* Two edges fade out within this share of an end, where its vertex takes over. */
static const double FADING_END = 0.02;

/* The plane of a pair parts it at an impact only if it leans from the closest way by less than
 * this cosine allows. */
static const double LEAST_COSINE = 0.1;

static const weft_obstacle *solid_after(const weft_paths *paths, const weft_primitive_pair *pair) {
    return &paths->sweep
                .after[weft_collider_of(&paths->mesh, weft_collider_point_of(&paths->mesh, pair))];
}

static const weft_obstacle *solid_before(const weft_paths *paths, const weft_primitive_pair *pair) {
    return paths->sweep.before + (solid_after(paths, pair) - paths->sweep.after);
}

static double core_of(const weft_collision_mesh *mesh, const weft_primitive_pair *pair) {
    const weft_collider *collider = weft_pair_collider(mesh, pair);
    return collider ? weft_core_radius(collider) : 0;
}

/* The steepest slope from `foot` to any of these points, along a direction. Never below 0. */
static double rise(const vec3 *positions, vec3 foot, vec3 direction, const int32_t *points,
                   int32_t count) {
    double most = 0;
    for (int32_t i = 0; i < count; i++) {
        const vec3 way = vec3_subtract(positions[points[i]], foot);
        const double height = vec3_dot(direction, way);
        if (height > 0 && height * height > most * vec3_dot(way, way))
            most = height * height / vec3_dot(way, way);
    }
    return sqrt(most);
}

static double rise_around(const weft_paths *paths, int32_t point, vec3 direction) {
    const weft_graph *graph = &paths->mesh.graph;
    return rise(paths->end, paths->end[point], direction, graph->neighbor + graph->start[point],
                graph->start[point + 1] - graph->start[point]);
}

/* Of any length and either sign. */
static vec3 plane_normal(weft_pair_kind kind, const vec3 x[4]) {
    return vec3_cross(vec3_subtract(x[1], x[kind == WEFT_EDGE_EDGE ? 0 : 2]),
                      vec3_subtract(x[3], x[2]));
}

static vec3 turned_toward(vec3 a, vec3 direction) {
    return vec3_dot(a, direction) < 0 ? vec3_scale(-1, a) : a;
}

/* A vertex that overhangs a rim is pushed as the nearest part of its own faces is, so a flat sheet
 * slides over a rim freely. The normal turns by no more than `most`, which is 0 where the vertex
 * comes over a face, so that it is continuous there. */
static vec3 normal_of_fan(const weft_paths *paths, int32_t point, vec3 normal, double distance,
                          double most) {
    const weft_collision_mesh *mesh = &paths->mesh;
    if (rise_around(paths, point, vec3_scale(-1, normal)) == 0) return normal;
    vec3 x[4] = {vec3_add_scaled(paths->end[point], -distance, normal)};
    weft_closest nearest = {.offset = vec3_scale(-distance, normal), .distance = distance};
    for (int32_t i = mesh->fans.start[point]; i < mesh->fans.start[point + 1]; i++) {
        for (int32_t k = 0; k < 3; k++)
            x[1 + k] = paths->end[mesh->triangles[mesh->fans.neighbor[i]].points[k]];
        const weft_closest closest = weft_find_closest(WEFT_VERTEX_TRIANGLE, x);
        if (closest.distance < nearest.distance) nearest = closest;
    }
    if (nearest.distance < LEAST_COSINE * distance) return normal;
    const vec3 turn = vec3_subtract(vec3_scale(-1 / nearest.distance, nearest.offset), normal);
    const double size = vec3_length(turn);
    return vec3_unit(vec3_add_scaled(normal, size > most ? most / size : 1, turn));
}

/* Of a vertex whose gap is known. */
static weft_separation separation_from_solid(const weft_paths *paths,
                                             const weft_primitive_pair *pair, vec3 normal,
                                             double gap) {
    weft_separation separation = {{1, -1, 0, 0}, normal, .offset = 0};
    separation.offset = weft_gap_at(&separation, pair, paths->end) - gap;
    return separation;
}

static double near_solid(const weft_paths *paths, const weft_primitive_pair *pair, double reach,
                         weft_separation *separation) {
    const weft_obstacle *solid = solid_after(paths, pair);
    const weft_surface_point surface = weft_obstacle_surface(solid, paths->end[pair->points[0]]);
    if (!(surface.distance < reach)) return 0;
    vec3 normal = surface.normal;
    if (solid->shape->shape == WEFT_SHAPE_BOX && surface.distance > 0) {
        const vec3 own = mat3_apply(mat3_transpose(solid->pose.rotation), normal);
        const double cosine = fmax(fmax(fabs(own.x), fabs(own.y)), fabs(own.z));
        if (cosine < 1 - 1e-14)
            normal = normal_of_fan(paths, pair->points[0], normal, surface.distance,
                                   sqrt(2 - 2 * cosine));
    }
    *separation = separation_from_solid(paths, pair, normal, surface.distance);
    return 1;
}

/* The rim of a triangle counts only where the surface falls away from there. */
static bool is_nearest_rim(const weft_paths *paths, const weft_primitive_pair *pair,
                           const weft_closest *closest, vec3 normal) {
    const weft_collision_mesh *mesh = &paths->mesh;
    const double *w = closest->weights + 1;
    for (int32_t k = 0; k < 3; k++)
        if (w[k] == -1) return rise_around(paths, pair->points[1 + k], normal) <= LEVEL_SLOPE;
    const int32_t k = w[0] == 0 ? 0 : (w[1] == 0 ? 1 : 2);
    const vec3 foot = vec3_subtract(paths->end[pair->points[0]], closest->offset);
    const int32_t *tips = mesh->edges[mesh->triangles[weft_second_of(pair)].edges[k]].tips;
    return rise(paths->end, foot, normal, tips, 2) <= LEVEL_SLOPE;
}

static bool is_on_rim(const weft_closest *closest) {
    const double *w = closest->weights;
    return w[0] == 0 || w[1] == 0 || w[2] == 0 || w[3] == 0;
}

static double share_of_vertex(const weft_paths *paths, const weft_primitive_pair *pair,
                              const vec3 x[4], const weft_closest *closest, bool is_held,
                              vec3 *normal) {
    const int32_t point = pair->points[0];
    const bool on_rim = is_on_rim(closest);
    if (on_rim && !is_held && !is_nearest_rim(paths, pair, closest, *normal)) return 0;
    double share = 1;
    if (weft_is_collider_point(&paths->mesh, point))
        share -= rise_around(paths, point, vec3_scale(-1, *normal)) / FADING_SLOPE;
    if (on_rim && share > 0) {
        const vec3 face = turned_toward(vec3_unit(plane_normal(WEFT_VERTEX_TRIANGLE, x)), *normal);
        *normal =
            normal_of_fan(paths, point, *normal, closest->distance, vec3_distance(face, *normal));
    }
    return share;
}

static double slope_beside_edges(const weft_paths *paths, const weft_primitive_pair *pair,
                                 const vec3 x[4], const weft_closest *closest, vec3 normal) {
    const weft_collision_mesh *mesh = &paths->mesh;
    const vec3 first = vec3_add_scaled(x[0], closest->weights[1], vec3_subtract(x[1], x[0]));
    const vec3 second = vec3_subtract(first, closest->offset);
    return fmax(rise(paths->end, first, vec3_scale(-1, normal),
                     mesh->edges[weft_first_of(pair) - mesh->point_count].tips, 2),
                rise(paths->end, second, normal, mesh->edges[weft_second_of(pair)].tips, 2));
}

/* Edges that are so near to parallel that they part by less than their gap have no sure normal.
 * Their vertices stand for them. */
static double share_of_edges(const weft_paths *paths, const weft_primitive_pair *pair,
                             const vec3 x[4], const weft_closest *closest, vec3 normal,
                             double gap) {
    const double *w = closest->weights;
    const double inward = fmin(fmin(w[0], w[1]), fmin(-w[2], -w[3]));
    if (inward <= 0) return 0;
    const vec3 u = vec3_subtract(x[1], x[0]), v = vec3_subtract(x[3], x[2]), n = vec3_cross(u, v);
    const double parting = vec3_dot(n, n) / fmax(vec3_dot(u, u), vec3_dot(v, v)); /* m^2 */
    return fmin(inward / FADING_END, 1) * fmin(parting / (gap * gap), 1) *
           (1 - slope_beside_edges(paths, pair, x, closest, normal) / FADING_SLOPE);
}

/* A box's skeleton is on its surface, so cloth that cuts a corner off is behind it. */
static bool is_behind_box(const weft_obstacle *box, const weft_collision_mesh *mesh,
                          const weft_primitive_pair *pair, const vec3 x[4],
                          const weft_closest *closest) {
    const vec3 on_cloth =
        weft_kind_of(mesh, pair) == WEFT_EDGE_EDGE
            ? vec3_add_scaled(x[0], closest->weights[1], vec3_subtract(x[1], x[0]))
            : vec3_subtract(x[0], closest->offset);
    return weft_obstacle_surface(box, on_cloth).distance < 0;
}

static bool is_with_box(const weft_collision_mesh *mesh, const weft_primitive_pair *pair) {
    const weft_collider *collider = weft_pair_collider(mesh, pair);
    return collider && collider->shape == WEFT_SHAPE_BOX;
}

double weft_find_proximity(const weft_paths *paths, const weft_primitive_pair *pair, double reach,
                           bool is_held, weft_separation *separation) {
    const weft_collision_mesh *mesh = &paths->mesh;
    if (weft_is_vertex_solid(mesh, pair)) return near_solid(paths, pair, reach, separation);
    const weft_pair_kind kind = weft_kind_of(mesh, pair);
    vec3 x[4];
    weft_gather_pair(pair, paths->end, x);
    const weft_closest closest = weft_find_closest(kind, x);
    const bool behind =
        is_with_box(mesh, pair) && is_behind_box(solid_after(paths, pair), mesh, pair, x, &closest);
    const double distance = behind ? -closest.distance : closest.distance;
    const double gap = distance - core_of(mesh, pair);
    if (!(gap < reach && closest.distance > 0)) return 0;
    vec3 normal = vec3_scale(1 / distance, closest.offset);
    const double share = kind == WEFT_EDGE_EDGE
                             ? share_of_edges(paths, pair, x, &closest, normal, gap)
                             : share_of_vertex(paths, pair, x, &closest, is_held, &normal);
    if (!(share > 0)) return 0;
    memcpy(separation->weights, closest.weights, sizeof closest.weights);
    separation->normal = normal;
    separation->offset = vec3_dot(normal, closest.offset) - gap;
    return share;
}

/* The steepest slope, at a time on the paths, from one side of a pair up to the other. */
static double rise_at(const weft_paths *paths, const weft_primitive_pair *pair,
                      const weft_separation *separation, double time, weft_range side) {
    const weft_graph *graph = &paths->mesh.graph;
    const vec3 toward = vec3_scale(side.first == 0 ? -1 : 1, separation->normal);
    vec3 foot = {0};
    int32_t heaviest = side.first;
    for (int32_t k = side.first; k < side.end; k++) {
        foot = vec3_add_scaled(foot, fabs(separation->weights[k]),
                               weft_point_at(paths, pair->points[k], time));
        if (fabs(separation->weights[k]) > fabs(separation->weights[heaviest])) heaviest = k;
    }
    double most = 0;
    const int32_t point = pair->points[heaviest];
    for (int32_t i = graph->start[point]; i < graph->start[point + 1]; i++)
        most = fmax(most,
                    vec3_dot(toward, vec3_unit(vec3_subtract(
                                         weft_point_at(paths, graph->neighbor[i], time), foot))));
    return most;
}

/* The steepest slope of a box toward the cloth, from the corner or the edge that they meet at. It
 * is 0 for cloth that comes from outside. */
static double rise_of_box(const weft_paths *paths, const weft_primitive_pair *pair, vec3 normal) {
    const int32_t corner = weft_collider_point_of(&paths->mesh, pair);
    return rise_around(paths, corner, vec3_scale(corner == pair->points[0] ? -1 : 1, normal));
}

/* The first impact of two surfaces is at their nearest points. Cloth that has gone in through a
 * face of a box meets its edges from within, and would be hooked on them. */
bool weft_is_through_already(const weft_paths *paths, const weft_primitive_pair *pair,
                             const weft_separation *separation, double time) {
    if (weft_is_with_solid(&paths->mesh, pair))
        return is_with_box(&paths->mesh, pair) && !weft_is_vertex_solid(&paths->mesh, pair) &&
               rise_of_box(paths, pair, separation->normal) > STEEP_SLOPE;
    if (!separation->is_edge_on) return false;
    const int32_t split = (int32_t)weft_kind_of(&paths->mesh, pair);
    return rise_at(paths, pair, separation, time, (weft_range){0, split}) > STEEP_SLOPE ||
           rise_at(paths, pair, separation, time, (weft_range){split, 4}) > STEEP_SLOPE;
}

double weft_first_gap(const weft_paths *paths, const weft_primitive_pair *pair) {
    const weft_collision_mesh *mesh = &paths->mesh;
    if (weft_is_vertex_solid(mesh, pair))
        return weft_obstacle_surface(solid_before(paths, pair), paths->start[pair->points[0]])
            .distance;
    vec3 x[4];
    weft_gather_pair(pair, paths->start, x);
    const weft_closest closest = weft_find_closest(weft_kind_of(mesh, pair), x);
    if (is_with_box(mesh, pair) &&
        is_behind_box(solid_before(paths, pair), mesh, pair, x, &closest))
        return -closest.distance;
    return closest.distance - core_of(mesh, pair);
}

/* One that starts deeper than the guard may go no deeper, if its stiffness is automatic. */
double weft_guard_gap(const weft_paths *paths, const weft_primitive_pair *pair) {
    const weft_collider *shape = weft_pair_collider(&paths->mesh, pair);
    const double first_gap = weft_first_gap(paths, pair), guard = weft_guard_level(shape, 0);
    return first_gap >= guard ? guard : weft_guard_level(shape, shape->margin - first_gap);
}

static bool collides_with_solid(const weft_paths *paths, const weft_primitive_pair *pair,
                                weft_separation *separation, double *time) {
    const weft_obstacle *before = solid_before(paths, pair), *after = solid_after(paths, pair);
    const vec3 start = paths->start[pair->points[0]], end = paths->end[pair->points[0]];
    const double guard = weft_guard_gap(paths, pair);
    if (!isfinite(guard)) return false;
    weft_half_space outside;
    const vec3 from = weft_start_in_own_frame(before, after, start);
    const vec3 to = weft_pose_undo(&after->pose, end);
    if (!weft_shape_cast(after->shape, guard, from, to, &outside)) return false;
    const double first = vec3_dot(outside.normal, from) - outside.level;
    const double last = vec3_dot(outside.normal, to) - outside.level;
    *time = first > 0 ? first / (first - last) : 0;
    *separation = separation_from_solid(
        paths, pair, mat3_apply(after->pose.rotation, outside.normal), last + guard);
    return true;
}

/* When a pair that meets at `time` stops overlapping, seen along the normal of its plane. Its
 * weights are taken to change at a steady rate. */
static double find_parting_time(const weft_path *path, const weft_impact *impact) {
    double last[4], share = 1;
    if (!weft_project_on_plane(path->kind, path->to, last)) return 1;
    for (int32_t k = 0; k < 4; k++) {
        const double sign = k < (int32_t)path->kind ? 1 : -1;
        const double from = sign * impact->closest.weights[k], to = sign * last[k];
        if (to < 0) share = fmin(share, from / (from - to));
    }
    return impact->time + share * (1 - impact->time);
}

/* A pair that slides off each other is deepest as it does, and need be clear only then. To keep it
 * above its plane to the end would turn a bump into a ramp. But the surface most likely goes on, so
 * it is taken to fall away by no more than a slope. False where the plane does not part the pair.
 */
static bool separate_by_plane(const weft_path *path, const weft_impact *impact,
                              weft_separation *separation) {
    vec3 x[4];
    weft_place_on_path(path, impact->time, x);
    const vec3 first = vec3_unit(plane_normal(path->kind, x));
    const double cosine = vec3_dot(first, vec3_unit(impact->closest.offset));
    const double time = find_parting_time(path, impact);
    weft_place_on_path(path, time, x);
    const vec3 last = vec3_unit(plane_normal(path->kind, x));
    if (!(fabs(cosine) > LEAST_COSINE && vec3_dot(first, last) > 0.5 && time > 0)) return false;
    const weft_closest closest = weft_find_closest(path->kind, x);
    memcpy(separation->weights, closest.weights, sizeof closest.weights);
    separation->normal = vec3_scale(cosine < 0 ? -1 : 1, last);
    const vec3 end = weft_weighted_sum(closest.weights, path->to);
    const double slide =
        vec3_length(vec3_add_scaled(end, -vec3_dot(end, separation->normal), separation->normal));
    const double first_gap =
        vec3_dot(separation->normal, weft_weighted_sum(closest.weights, path->from));
    separation->offset = -fmin(first_gap * (1 - time) / time, FADING_SLOPE * slide);
    return true;
}

/* Parallel edges have no plane, and graze each other across their way. */
static bool separate_sideways(const weft_path *path, const weft_impact *impact,
                              weft_separation *separation) {
    const double *weights = impact->closest.weights;
    const vec3 way = vec3_unit(vec3_subtract(weft_weighted_sum(weights, path->to),
                                             weft_weighted_sum(weights, path->from)));
    const vec3 aside =
        vec3_add_scaled(impact->closest.offset, -vec3_dot(impact->closest.offset, way), way);
    memcpy(separation->weights, weights, sizeof separation->weights);
    separation->normal = vec3_unit(aside);
    separation->offset = 0;
    return vec3_length(aside) > LEAST_COSINE * impact->closest.distance;
}

/* An impact that only grazes a rim has a normal that leans, and a long slide after it would make
 * that a deep contact. So the pair's own plane serves where it asks for less. */
bool weft_find_collision(const weft_paths *paths, const weft_primitive_pair *pair,
                         weft_separation *separation, double *time) {
    const weft_collision_mesh *mesh = &paths->mesh;
    if (weft_is_vertex_solid(mesh, pair)) return collides_with_solid(paths, pair, separation, time);
    const weft_path path = weft_path_of(paths, pair);
    double core = 0;
    if (weft_is_with_solid(mesh, pair)) {
        const weft_collider *solid = weft_pair_collider(mesh, pair);
        const bool starts_outside = weft_first_gap(paths, pair) > 0;
        if (!starts_outside && solid->shape == WEFT_SHAPE_BOX) return false;
        if (starts_outside && solid->stiffness == WEFT_AUTO) core = weft_core_radius(solid);
    }
    weft_impact impact;
    if (!weft_find_impact(&path, core, weft_pair_clearance(mesh, pair), &impact)) return false;
    *time = impact.time;
    memcpy(separation->weights, impact.closest.weights, sizeof separation->weights);
    separation->normal = vec3_unit(impact.closest.offset);
    separation->offset = core_of(mesh, pair);
    if (separation->offset > 0) return true;
    weft_separation plane = {0};
    separation->is_edge_on = !separate_by_plane(&path, &impact, &plane);
    if ((!separation->is_edge_on || separate_sideways(&path, &impact, &plane)) &&
        weft_gap_at(&plane, pair, paths->end) > weft_gap_at(separation, pair, paths->end))
        *separation = plane;
    return true;
}

/* The gap turns with the surfaces, or else cloth would roll on its margin. */
vec3 weft_unslipped_sum(const weft_paths *paths, const weft_primitive_pair *pair,
                        const weft_separation *separation) {
    vec3 start[4];
    weft_gather_pair(pair, paths->start, start);
    const vec3 sum = weft_weighted_sum(separation->weights, start);
    if (weft_is_with_solid(&paths->mesh, pair))
        return mat3_apply(
            solid_after(paths, pair)->pose.rotation,
            mat3_apply(mat3_transpose(solid_before(paths, pair)->pose.rotation), sum));
    const weft_path path = weft_path_of(paths, pair);
    const vec3 first = vec3_unit(plane_normal(path.kind, path.from));
    const vec3 last = turned_toward(vec3_unit(plane_normal(path.kind, path.to)), first);
    return vec3_add_scaled(sum, vec3_dot(first, sum), vec3_subtract(last, first));
}
