#include "model/attachment.h"

/* A point of a triangle, and orthonormal axes: along its first side, across that, and its normal.
 * Every vector here carries its rate of change. */
typedef struct frame {
    weft_moving_point origin, axes[3];
} frame;

static weft_moving_point add_scaled(weft_moving_point a, double s, weft_moving_point b) {
    return (weft_moving_point){vec3_add_scaled(a.x, s, b.x), vec3_add_scaled(a.v, s, b.v)};
}

static weft_moving_point cross(weft_moving_point a, weft_moving_point b) {
    return (weft_moving_point){vec3_cross(a.x, b.x),
                               vec3_add(vec3_cross(a.v, b.x), vec3_cross(a.x, b.v))};
}

/* Zero where a triangle has collapsed. */
static weft_moving_point unit(weft_moving_point a) {
    const double length = vec3_length(a.x);
    if (length == 0) return (weft_moving_point){{0, 0, 0}, {0, 0, 0}};
    const vec3 direction = vec3_scale(1 / length, a.x);
    return (weft_moving_point){
        direction,
        vec3_scale(1 / length, vec3_add_scaled(a.v, -vec3_dot(a.v, direction), direction))};
}

static frame frame_at(const weft_collider_moment *moment, weft_barycentric barycentric) {
    const int32_t *corners = moment->source->triangles + 3 * (ptrdiff_t)barycentric.triangle;
    const weft_moving_point a = weft_collider_vertex(moment, corners[0]);
    const weft_moving_point ab = add_scaled(weft_collider_vertex(moment, corners[1]), -1, a);
    const weft_moving_point ac = add_scaled(weft_collider_vertex(moment, corners[2]), -1, a);
    const weft_moving_point along = unit(ab), normal = unit(cross(ab, ac));
    return (frame){add_scaled(add_scaled(a, barycentric.u, ab), barycentric.v, ac),
                   {along, cross(normal, along), normal}};
}

weft_collider_moment weft_drive_moment(const weft_model *model, const weft_state *state,
                                       int32_t drive, double time) {
    const int32_t collider = model->drives[drive].collider - 1;
    if (collider >= 0)
        return weft_collider_at(&model->colliders[collider], &state->moves[collider], time,
                                state->in_preroll);
    if (model->drives[drive].copy.source) {
        const weft_collider_record copy = {.surface = model->drives[drive].copy};
        weft_collider_moment moment = weft_collider_at(&copy, NULL, time, state->in_preroll);
        moment.is_copy = true;
        return moment;
    }
    return (weft_collider_moment){.pose = weft_pose_unless_held(&model->drives[drive].motion,
                                                                state->drive_centers[drive], time,
                                                                state->in_preroll)};
}

vec3 weft_driven_offset(const weft_collider_moment *moment, const weft_particle_state *pin,
                        vec3 x) {
    if (!moment->source) return weft_pose_undo(&moment->pose, x);
    if (moment->is_copy) return vec3_subtract(x, weft_collider_vertex(moment, pin->copy_vertex).x);
    const frame local = frame_at(moment, pin->attachment);
    const vec3 offset = vec3_subtract(x, local.origin.x);
    return (vec3){vec3_dot(offset, local.axes[0].x), vec3_dot(offset, local.axes[1].x),
                  vec3_dot(offset, local.axes[2].x)};
}

weft_moving_point weft_driven_point(const weft_collider_moment *moment,
                                    const weft_particle_state *pin) {
    if (!moment->source) {
        const vec3 x = weft_pose_apply(&moment->pose, pin->target);
        return (weft_moving_point){x, weft_pose_velocity(&moment->pose, x)};
    }
    if (moment->is_copy) {
        const weft_moving_point vertex = weft_collider_vertex(moment, pin->copy_vertex);
        return (weft_moving_point){vec3_add(vertex.x, pin->target), vertex.v};
    }
    const frame local = frame_at(moment, pin->attachment);
    const double offset[3] = {pin->target.x, pin->target.y, pin->target.z};
    weft_moving_point point = local.origin;
    for (int32_t k = 0; k < 3; k++) point = add_scaled(point, offset[k], local.axes[k]);
    return point;
}

weft_moving_point weft_pin_target(weft_drive_cursor *cursor, const weft_layout *layout,
                                  int32_t row) {
    const int32_t drive = weft_row_particle(layout, row)->drive;
    if (drive != cursor->drive) {
        cursor->moment = weft_drive_moment(layout->model, layout->state, drive - 1, cursor->time);
        weft_remember_joints(&cursor->moment, &cursor->memo);
    }
    cursor->drive = drive;
    return weft_driven_point(&cursor->moment, weft_row_state(layout, row));
}
