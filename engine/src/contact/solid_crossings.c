#include "contact/solid_crossings.h"

/* m: what lies on a surface is not in it. */
static const double ROUNDING = 1e-7;

typedef struct solid_count {
    const weft_collision_mesh *mesh;
    const vec3 *positions;
    const weft_obstacle *solid;
    const weft_surface_start *skeleton;
    double level;    /* m: the signed distance at which it begins */
    double *heights; /* [row] m: over that level */
} solid_count;

static bool meets(const solid_count *job, int32_t row) {
    return weft_row_meets(job->mesh->layout, row, job->solid->shape);
}

static bool is_buried_pin(const solid_count *job, int32_t row) {
    return job->mesh->layout->mass[row] == 0 && job->heights[row] + job->level < ROUNDING;
}

static bool find_entry(const solid_count *job, const int32_t ends[2], vec3 *entry) {
    const double *heights = job->heights;
    const int32_t outer = heights[ends[0]] > heights[ends[1]] ? 0 : 1;
    const vec3 start = job->positions[ends[outer]], end = job->positions[ends[1 - outer]];
    const vec3 way = vec3_subtract(end, start);
    const double sum = heights[ends[0]] + heights[ends[1]];
    if (heights[ends[outer]] < 0 || (sum > 0 && sum * sum > vec3_dot(way, way))) return false;
    const vec3 from = weft_pose_undo(&job->solid->pose, start);
    const vec3 to = weft_pose_undo(&job->solid->pose, end);
    weft_half_space outside;
    if (!weft_shape_cast(job->solid->shape, job->level, from, to, &outside)) return false;
    const double first = vec3_dot(outside.normal, from), last = vec3_dot(outside.normal, to);
    *entry = vec3_add_scaled(start, (first - outside.level) / (first - last), way);
    return true;
}

/* A point of the plane that is inside the solid, if any is. It is on the way from the centre to the
 * skeleton's point that reaches furthest through the plane, and straight on from there. */
static vec3 find_section(const solid_count *job, vec3 origin, vec3 normal) {
    const vec3 center = job->solid->center;
    const double over = vec3_dot(normal, vec3_subtract(center, origin));
    const vec3 up = vec3_scale(copysign(1, over), normal);
    vec3 lowest = center;
    for (int32_t point = job->skeleton->point; point < job->skeleton[1].point; point++)
        if (vec3_dot(up, vec3_subtract(job->positions[point], lowest)) < 0)
            lowest = job->positions[point];
    const double height = vec3_dot(up, vec3_subtract(lowest, origin));
    if (height >= 0) return vec3_add_scaled(lowest, -height, up);
    return vec3_add_scaled(center, fabs(over) / (fabs(over) - height),
                           vec3_subtract(lowest, center));
}

/* If no edge enters a convex solid, its section is wholly within the face or wholly without. */
static bool find_poke(const solid_count *job, const weft_collision_triangle *triangle,
                      vec3 *place) {
    const int32_t *p = triangle->points;
    vec3 x[4] = {{0}, job->positions[p[0]], job->positions[p[1]], job->positions[p[2]]};
    const vec3 u = vec3_subtract(x[2], x[1]), v = vec3_subtract(x[3], x[1]);
    const double height = job->heights[p[0]];
    if (height * height > vec3_dot(u, u) && height * height > vec3_dot(v, v)) return false;
    for (int32_t k = 0; k < 3; k++)
        if (job->heights[p[k]] < 0 || is_buried_pin(job, p[k]) ||
            find_entry(job, job->mesh->edges[triangle->edges[k]].points, place))
            return false;
    *place = x[0] = find_section(job, x[1], vec3_unit(vec3_cross(u, v)));
    double weights[4];
    return weft_project_on_plane(WEFT_VERTEX_TRIANGLE, x, weights) && weights[1] < 0 &&
           weights[2] < 0 && weights[3] < 0 &&
           weft_obstacle_surface(job->solid, *place).distance < job->level;
}

static void add_crossings(weft_places *places, const solid_count *job) {
    const weft_collision_mesh *mesh = job->mesh;
    const weft_surface_start *end = weft_collider_start(mesh, 0);
    vec3 place;
    for (int32_t row = 0; row < mesh->layout->rows; row++)
        job->heights[row] =
            weft_obstacle_surface(job->solid, job->positions[row]).distance - job->level;
    for (int32_t e = 0; e < end->edge; e++) {
        const int32_t *ends = mesh->edges[e].points;
        if (meets(job, ends[0]) && find_entry(job, ends, &place) && !is_buried_pin(job, ends[0]) &&
            !is_buried_pin(job, ends[1]))
            weft_add_place(places, place);
    }
    if (job->solid->shape->shape == WEFT_SHAPE_PLANE) return;
    for (int32_t t = 0; t < end->triangle; t++)
        if (meets(job, mesh->triangles[t].points[0]) && find_poke(job, &mesh->triangles[t], &place))
            weft_add_place(places, place);
}

bool weft_add_solid_crossings(weft_places *places, weft_arena *arena,
                              const weft_collision_mesh *mesh, const weft_obstacle *solids,
                              const vec3 *positions) {
    const weft_model *model = mesh->layout->model;
    double *heights = WEFT_NEW(arena, double, mesh->layout->rows);
    if (arena->failed) return false;
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_collider *shape = &model->colliders[c].shape;
        if (shape->shape == WEFT_SHAPE_MESH) continue;
        const double level = weft_guard_level(shape, 0) - ROUNDING;
        if (isfinite(level))
            add_crossings(places, &(solid_count){mesh, positions, &solids[c],
                                                 weft_collider_start(mesh, c), level, heights});
    }
    return true;
}
