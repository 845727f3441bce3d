#include "contact/obstacles.h"

#include "model/collider_moment.h"
#include "model/reactions.h"

/* m: the least depth that the penalty gets to work in, under a smaller margin. */
static const double THINNEST_SKIN = 1e-3;

/* m: rounding must not leave a confined particle on the wrong side. */
static const double CLEARANCE = 1e-9;

/* A particle in a wedge between colliders goes from one to the other this often. */
enum { MOST_PASSES = 8 };

void weft_place_obstacles(weft_obstacle *obstacles, const weft_layout *layout, double time) {
    const weft_model *model = layout->model;
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_collider_record *record = &model->colliders[c];
        if (record->shape.shape == WEFT_SHAPE_MESH) continue;
        const vec3 center = weft_shape_center(&record->shape);
        const weft_pose pose = weft_collider_pose_at(record, &layout->state->moves[c], time,
                                                     layout->state->in_preroll);
        obstacles[c] = (weft_obstacle){&record->shape, pose, weft_pose_apply(&pose, center),
                                       mat3_apply(pose.rotation, vec3_from(record->shape.normal)),
                                       weft_shape_circumradius(&record->shape)};
    }
}

weft_surface_point weft_obstacle_surface(const weft_obstacle *obstacle, vec3 x) {
    const weft_pose *pose = &obstacle->pose;
    weft_surface_point surface = weft_shape_surface(obstacle->shape, weft_pose_undo(pose, x));
    surface.normal = mat3_apply(pose->rotation, surface.normal);
    return surface;
}

bool weft_sweep_create(weft_sweep *sweep, const weft_layout *layout, weft_arena *arena) {
    const int32_t count = layout->model->collider_count;
    *sweep =
        (weft_sweep){layout, WEFT_NEW(arena, weft_obstacle, count),
                     WEFT_NEW(arena, weft_obstacle, count), 0, WEFT_NEW(arena, int32_t, 1 + count)};
    if (arena->failed) return false;
    sweep->next_solid[count] = -1;
    for (int32_t c = count - 1; c >= 0; c--) {
        const bool is_solid = layout->model->colliders[c].shape.shape != WEFT_SHAPE_MESH;
        sweep->next_solid[c] = is_solid ? c : sweep->next_solid[c + 1];
        if (is_solid) sweep->solid_count++;
    }
    return true;
}

void weft_sweep_place(const weft_sweep *sweep, double start_time, double end_time) {
    weft_place_obstacles(sweep->before, sweep->layout, start_time);
    weft_place_obstacles(sweep->after, sweep->layout, end_time);
}

double weft_guard_level(const weft_collider *shape, double allowance) {
    const double contact = shape->margin - allowance; /* where the penalty starts */
    const double skin =
        shape->stiffness == WEFT_AUTO ? fmin(contact - THINNEST_SKIN, 0) : -(double)INFINITY;
    return fmax(skin, fmin(contact, 0) - 0.8 * weft_shape_inradius(shape));
}

static double guard_level(const weft_layout *layout, int32_t row, int32_t collider) {
    const weft_solid_contact *touch = weft_find_solid_contact(layout, row, collider);
    return weft_guard_level(&layout->model->colliders[collider].shape,
                            touch ? touch->allowance : 0);
}

/* In a spinning sphere's own frame, a chord would cut through where the particle never went. */
vec3 weft_start_in_own_frame(const weft_obstacle *before, const weft_obstacle *after, vec3 start) {
    if (after->shape->shape != WEFT_SHAPE_SPHERE) return weft_pose_undo(&before->pose, start);
    return weft_pose_undo(&after->pose,
                          vec3_add(start, vec3_subtract(after->center, before->center)));
}

/* A quick test that the path stays away. A ball's turning about its centre changes nothing. */
static bool stays_clear(const weft_obstacle *before, const weft_obstacle *after, vec3 start,
                        vec3 end) {
    if (after->shape->shape == WEFT_SHAPE_PLANE) return weft_is_clear_of(after, end, 0);
    const vec3 way =
        vec3_subtract(vec3_subtract(end, start), vec3_subtract(after->center, before->center));
    return weft_is_clear_of(after, end, fabs(way.x) + fabs(way.y) + fabs(way.z));
}

/* A path may cut a corner. It plunges if it goes halfway from the guard to the middle: the closest
 * point may then be on the wrong side, and `outside` is the plane where it came in. */
static bool plunges(const weft_sweep *sweep, int32_t collider, double level, vec3 start, vec3 end,
                    weft_half_space *outside) {
    const weft_obstacle *before = &sweep->before[collider], *after = &sweep->after[collider];
    if (after->shape->shape == WEFT_SHAPE_PLANE) return false;
    const vec3 from = weft_start_in_own_frame(before, after, start);
    const vec3 to = weft_pose_undo(&after->pose, end);
    const double halfway = (level - weft_shape_inradius(after->shape)) / 2;
    return weft_shape_cast(after->shape, halfway, from, to, outside) &&
           weft_shape_cast(after->shape, level, from, to, outside);
}

/* How far `end` must go along *normal to be back on a guard. It need not move unless that is
 * positive. */
static double find_trespass(const weft_sweep *sweep, int32_t collider, int32_t row, vec3 start,
                            vec3 end, vec3 *normal) {
    const weft_obstacle *obstacle = &sweep->after[collider];
    if (stays_clear(&sweep->before[collider], obstacle, start, end) ||
        !weft_row_meets(sweep->layout, row, obstacle->shape))
        return 0;
    const double level = guard_level(sweep->layout, row, collider);
    weft_half_space outside;
    if (plunges(sweep, collider, level, start, end, &outside)) {
        *normal = mat3_apply(obstacle->pose.rotation, outside.normal);
        return outside.level - vec3_dot(outside.normal, weft_pose_undo(&obstacle->pose, end));
    }
    const weft_surface_point surface = weft_obstacle_surface(obstacle, end);
    *normal = surface.normal;
    return level - surface.distance;
}

static void stop(vec3 *v, const weft_obstacle *obstacle, vec3 x, vec3 normal) {
    const vec3 relative = vec3_subtract(*v, weft_pose_velocity(&obstacle->pose, x));
    const double closing = -vec3_dot(relative, normal);
    if (closing <= 0) return;
    const vec3 sliding = vec3_add_scaled(relative, closing, normal);
    const double loss = fmin(obstacle->shape->friction * closing, vec3_length(sliding));
    *v = vec3_add_scaled(vec3_add_scaled(*v, closing, normal), -loss, vec3_unit(sliding));
}

static bool confine_once(const weft_sweep *sweep, int32_t row, vec3 start, vec3 *x, vec3 *v,
                         vec3 *pushes, vec3 *impulses) {
    bool moved = false;
    for (int32_t c = weft_next_solid(sweep, -1); c >= 0; c = weft_next_solid(sweep, c)) {
        vec3 normal = {0};
        const double depth = find_trespass(sweep, c, row, start, *x, &normal);
        if (!(depth > 0)) continue;
        *x = vec3_add_scaled(*x, depth + CLEARANCE, normal);
        *pushes = vec3_add(*pushes, normal);
        moved = true;
        if (!v) continue;
        const vec3 before = *v;
        stop(v, &sweep->after[c], *x, normal);
        if (impulses)
            weft_push_collider(impulses, c, *x,
                               vec3_scale(sweep->layout->mass[row], vec3_subtract(before, *v)));
    }
    return moved;
}

static vec3 confine(const weft_sweep *sweep, int32_t row, vec3 start, vec3 *x, vec3 *v,
                    vec3 *impulses) {
    vec3 pushes = {0};
    for (int32_t pass = 0;
         pass < MOST_PASSES && confine_once(sweep, row, start, x, v, &pushes, impulses); pass++) {
    }
    return pushes;
}

vec3 weft_sweep_confine(const weft_sweep *sweep, int32_t row, vec3 start, vec3 *x, vec3 *v) {
    return confine(sweep, row, start, x, v, NULL);
}

typedef struct confinement {
    const weft_sweep *sweep;
    const double *start_x;
    double *x, *v;
    vec3 *impulses;
    atomic_bool moved;
} confinement;

static void confine_tile(void *context, int32_t tile, int32_t worker) {
    (void)worker;
    confinement *job = context;
    const weft_layout *layout = job->sweep->layout;
    const weft_range rows = weft_layout_tile(layout, tile);
    for (int32_t row = rows.first; row < rows.end; row++) {
        if (layout->mass[row] == 0) continue;
        vec3 x = weft_row_get(layout, job->x, row), v = weft_row_get(layout, job->v, row);
        const vec3 pushes = confine(job->sweep, row, weft_row_get(layout, job->start_x, row), &x,
                                    &v, job->impulses);
        if (vec3_dot(pushes, pushes) == 0) continue;
        weft_row_set(layout, job->x, row, x);
        weft_row_set(layout, job->v, row, v);
        atomic_store_explicit(&job->moved, true, memory_order_relaxed);
    }
}

bool weft_sweep_confine_all(const weft_sweep *sweep, const double *start_x, double *x, double *v,
                            vec3 *impulses) {
    const weft_layout *layout = sweep->layout;
    confinement job = {.sweep = sweep, .start_x = start_x};
    job.x = x;
    job.v = v;
    job.impulses = impulses;
    if (sweep->solid_count == 0) return false;
    if (impulses) /* whose sums must be in the order of the rows */
        for (int32_t tile = 0; tile < layout->tile_count; tile++) confine_tile(&job, tile, 0);
    else
        weft_parallel_for(layout->pool, layout->tile_count, confine_tile, &job);
    return job.moved;
}
