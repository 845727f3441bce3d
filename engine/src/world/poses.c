#include "world/poses.h"

#include "contact/shape.h"
#include "core/validate.h"
#include "model/collider_moment.h"

#include <string.h>

/* Four decimals pass, and so does a long product of single precision. */
static const double ROTATION_TOLERANCE = 1e-3;

void weft_schedule_collider_moves(weft_world *world, double arrival) {
    const weft_travel travel = {true, world->state.time, arrival};
    for (int32_t c = 0; c < world->model.collider_count; c++) {
        weft_collider_move *move = &world->state.moves[c];
        if (move->ends && !move->of_vertices.is_scheduled) move->of_vertices = travel;
        if (move->is_posed && !move->of_pose.is_scheduled) move->of_pose = travel;
    }
}

void weft_unschedule_collider_moves(weft_world *world) {
    for (int32_t c = 0; c < world->model.collider_count; c++) {
        weft_collider_move *move = &world->state.moves[c];
        if (move->of_vertices.departure >= world->state.time) move->of_vertices = (weft_travel){0};
        if (move->of_pose.departure >= world->state.time) move->of_pose = (weft_travel){0};
    }
}

/* R^T R - I */
static mat3 distortion_of(mat3 matrix) {
    return mat3_add_scaled(mat3_multiply(mat3_transpose(matrix), matrix), -1, mat3_scalar(1));
}

bool weft_is_rotation(mat3 matrix, double tolerance) {
    const mat3 distortion = distortion_of(matrix);
    for (int32_t i = 0; i < 9; i++)
        if (!(fabs(distortion.at[i]) <= tolerance)) return false;
    return vec3_dot(vec3_cross(vec3_from(matrix.at), vec3_from(matrix.at + 3)),
                    vec3_from(matrix.at + 6)) > 0;
}

/* Takes the nearest rotation, by Newton and Schulz's iteration. Each pass squares the distortion.
 */
static weft_status read_rotation(const double given[9], mat3 *rotation, weft_error *error) {
    memcpy(rotation->at, given, sizeof rotation->at);
    for (int32_t i = 0; i < 9; i++) WEFT_TRY(weft_require_finite("rotation", given[i], error));
    if (!weft_is_rotation(*rotation, ROTATION_TOLERANCE))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "the matrix is no rotation: its rows must be of unit length, at right "
                         "angles and right-handed");
    for (int32_t pass = 0; pass < 3; pass++)
        *rotation =
            mat3_add_scaled(*rotation, -0.5, mat3_multiply(*rotation, distortion_of(*rotation)));
    return WEFT_OK;
}

static bool is_in_plane(const weft_placement *placement) {
    const double *m = placement->rotation.at;
    return placement->shift.z == 0 && m[2] == 0 && m[5] == 0 && m[6] == 0 && m[7] == 0 && m[8] > 0;
}

static bool is_same_placement(const weft_placement *a, const weft_placement *b) {
    for (int32_t i = 0; i < 9; i++)
        if (a->rotation.at[i] != b->rotation.at[i]) return false;
    return vec3_distance(a->shift, b->shift) == 0;
}

/* It is no edit: steps follow it as they do a motion, and it wakes only what it comes near. */
weft_status weft_world_move_collider_to(weft_world *world, int32_t index,
                                        const double translation[3], const double rotation[9],
                                        weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    weft_collider_move *move = &world->state.moves[index];
    const weft_placement last =
        move->is_posed ? move->to : (weft_placement){.rotation = mat3_scalar(1)};
    weft_placement next = last;
    for (int32_t i = 0; translation && i < 3; i++)
        WEFT_TRY(weft_require_finite("translation", translation[i], error));
    if (translation) next.shift = vec3_from(translation);
    if (rotation) WEFT_TRY(read_rotation(rotation, &next.rotation, error));
    if (world->model.dimensions == 2 && !is_in_plane(&next))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "in a 2D world a collider moves only along x and y, and turns about z");
    if (is_same_placement(&last, &next)) return WEFT_OK;
    if (!move->is_posed || move->of_pose.is_scheduled) move->from = last;
    move->is_posed = true;
    move->to = next;
    move->of_pose = (weft_travel){0};
    return WEFT_OK;
}

weft_status weft_world_collider_pose(const weft_world *world, int32_t index, double time,
                                     double rotation[9], double translation[3], weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    const weft_pose pose = weft_collider_pose_at(&world->model.colliders[index],
                                                 &world->state.moves[index], time, false);
    memcpy(rotation, pose.rotation.at, sizeof pose.rotation.at);
    vec3_store(translation, 1, weft_pose_apply(&pose, (vec3){0}));
    return WEFT_OK;
}

weft_status weft_world_collider_center(const weft_world *world, int32_t index, double center[3],
                                       weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    const weft_collider_record *record = &world->model.colliders[index];
    const weft_pose pose =
        weft_collider_pose_at(record, &world->state.moves[index], weft_world_time(world), false);
    vec3_store(center, 1, weft_pose_apply(&pose, weft_shape_center(&record->shape)));
    return WEFT_OK;
}
