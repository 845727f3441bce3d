#include "world/disturbances.h"

#include "contact/shape.h"
#include "model/attachment.h"
#include "model/stitches.h"

bool weft_forces_vary(const weft_step *step) {
    const weft_model *model = &step->world->model;
    const weft_wind *wind = &model->wind;
    if (model->force_count > 0) return true;
    if (wind->enabled &&
        (wind->gust_strength + wind->turbulence_strength) * vec3_length(vec3_from(wind->velocity)) >
            0 &&
        !step->world->state.in_preroll)
        return true;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        if (model->cloths[c].stitch_count == 0) continue;
        const weft_closing closing = weft_closing_of(model, &model->cloths[c]);
        if (weft_age_at(model, step->start.time) <
            closing.start + WEFT_SEWING_OVER * closing.duration)
            return true;
    }
    return false;
}

static bool differ(vec3 a, vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

/* The stepper's `next` is free between steps. */
static bool any_pin_moves(const weft_step *step) {
    const weft_mechanics *mechanics = &step->cache->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_phase now = step->cache->stepper.now.y, end = step->cache->stepper.next.y;
    weft_mechanics_drive(mechanics, step->end.time, end.x, end.v);
    for (int32_t i = 0; i < layout->fixed_count; i++) {
        const int32_t row = layout->fixed_rows[i];
        if (differ(weft_row_get(layout, now.v, row), (vec3){0})) return true;
        if (weft_row_particle(layout, row)->drive &&
            (differ(weft_row_get(layout, end.v, row), (vec3){0}) ||
             differ(weft_row_get(layout, end.x, row), weft_row_get(layout, now.x, row))))
            return true;
    }
    return false;
}

static bool any_soft_pin_moves(const weft_step *step) {
    const weft_layout *layout = &step->cache->mechanics.layout;
    weft_drive_cursor start, end;
    weft_start_cursor(&start, step->start.time);
    weft_start_cursor(&end, step->end.time);
    for (int32_t row = 0; layout->model->drive_count > 0 && row < layout->rows; row++)
        if (weft_is_soft_pin(weft_row_particle(layout, row)) &&
            differ(weft_pin_target(&start, layout, row).x, weft_pin_target(&end, layout, row).x))
            return true;
    return false;
}

static bool poses_differ(const weft_pose *a, const weft_pose *b) {
    for (int32_t i = 0; i < 9; i++)
        if (a->rotation.at[i] != b->rotation.at[i]) return true;
    return differ(a->shift, b->shift);
}

static bool may_move(const weft_collider_moment ends[2]) {
    return poses_differ(&ends[0].pose, &ends[1].pose) || ends[0].share != ends[1].share ||
           ends[0].samples[0] != ends[1].samples[0] ||
           ends[0].playhead.time != ends[1].playhead.time ||
           ends[0].playhead.blend != ends[1].playhead.blend;
}

/* m: all of a cloth, with its thickness, is within this of one of its vertices. */
static double reach_of_vertices(const weft_collision_mesh *mesh, const double *x) {
    const weft_layout *layout = mesh->layout;
    double longest = 0, thickest = 0;
    for (int32_t e = 0; e < mesh->edge_count; e++) {
        const int32_t *ends = mesh->edges[e].points;
        if (weft_is_collider_point(mesh, ends[0])) continue;
        const vec3 edge =
            vec3_subtract(weft_row_get(layout, x, ends[0]), weft_row_get(layout, x, ends[1]));
        if (vec3_dot(edge, edge) > longest) longest = vec3_dot(edge, edge);
    }
    for (int32_t row = 0; row < layout->rows; row++)
        if (mesh->radius[row] > thickest) thickest = mesh->radius[row];
    return sqrt(longest) + thickest;
}

/* Each particle's path is taken in the frame of the solid. */
static bool solid_comes_within(double reach, const weft_collider *shape,
                               const weft_collider_moment ends[2], const weft_layout *layout,
                               const double *x) {
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 from = weft_pose_undo(&ends[0].pose, weft_row_get(layout, x, row));
        const vec3 to = weft_pose_undo(&ends[1].pose, weft_row_get(layout, x, row));
        if (weft_shape_surface(shape, from).distance <= reach + vec3_distance(from, to) &&
            weft_row_meets(layout, row, shape))
            return true;
    }
    return false;
}

static vec3 lower(vec3 a, vec3 b) {
    return (vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static vec3 higher(vec3 a, vec3 b) {
    return (vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

/* A mesh of which any vertex moves stands for the box around all its paths. */
static bool mesh_comes_within(double reach, const weft_collider *shape,
                              const weft_collider_moment ends[2], const weft_layout *layout,
                              const double *x) {
    vec3 low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    weft_collider_moment start = ends[0], end = ends[1];
    weft_joint_memo memos[2];
    weft_remember_joints(&start, &memos[0]);
    weft_remember_joints(&end, &memos[1]);
    bool moves = false;
    for (int32_t i = 0; i < ends[0].source->mesh.vertex_count; i++) {
        const vec3 from = weft_collider_position(&start, i);
        const vec3 to = weft_collider_position(&end, i);
        moves |= differ(from, to);
        low = lower(low, lower(from, to));
        high = higher(high, higher(from, to));
    }
    if (!moves) return false;
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 point = weft_row_get(layout, x, row);
        if (vec3_distance(point, higher(low, lower(point, high))) <= reach &&
            weft_row_meets(layout, row, shape))
            return true;
    }
    return false;
}

static bool any_collider_comes_near(const weft_step *step) {
    const weft_mechanics *mechanics = &step->cache->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_state *state = layout->state;
    const double *x = step->cache->stepper.now.y.x;
    if (!mechanics->contact.uses_pipeline) return false;
    double reach = 0; /* until it is needed */
    for (int32_t c = 0; c < layout->model->collider_count; c++) {
        const weft_collider_record *collider = &layout->model->colliders[c];
        const weft_collider_moment ends[2] = {
            weft_collider_at(collider, &state->moves[c], step->start.time, state->in_preroll),
            weft_collider_at(collider, &state->moves[c], step->end.time, state->in_preroll)};
        if (!may_move(ends)) continue;
        if (reach == 0) reach = reach_of_vertices(&mechanics->contact.pipeline.paths.mesh, x);
        const double near = reach + collider->shape.margin;
        if (ends[0].source ? mesh_comes_within(near, &collider->shape, ends, layout, x)
                           : solid_comes_within(near, &collider->shape, ends, layout, x))
            return true;
    }
    return false;
}

bool weft_is_reached(const weft_step *step) {
    return any_pin_moves(step) || any_soft_pin_moves(step) || any_collider_comes_near(step);
}
