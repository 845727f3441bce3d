#include "world/drives.h"

#include "core/validate.h"
#include "model/attachment.h"
#include "model/nearest.h"
#include "world/motions.h"

void weft_release_drive(const weft_drive *drive) {
    weft_release_motion(&drive->motion);
    weft_mesh_collider_release(&drive->copy);
}

static void remove_drive(weft_world *world, int32_t drive) {
    weft_model *model = &world->model;
    weft_release_drive(&model->drives[drive]);
    model->drive_count--;
    model->has_lost_drives = true;
    for (int32_t i = drive; i < model->drive_count; i++) {
        model->drives[i] = model->drives[i + 1];
        world->state.drive_centers[i] = world->state.drive_centers[i + 1];
    }
    for (int32_t i = 0; i < model->particle_count; i++)
        if (model->particles[i].drive > drive) model->particles[i].drive--;
}

weft_edits weft_leave_drive(weft_world *world, int32_t index) {
    const int32_t drive = world->model.particles[index].drive - 1;
    if (drive < 0) return 0;
    world->model.particles[index].drive = 0;
    world->model.particles[index].pin_frequency = 0;
    world->model.drives[drive].pin_count--;
    if (world->model.drives[drive].pin_count == 0) remove_drive(world, drive);
    return WEFT_EDIT_PARTICLES;
}

static weft_status check_ids(const weft_world *world, const int32_t *ids, int32_t count,
                             weft_error *error) {
    for (int32_t i = 0, index = 0; i < count; i++)
        WEFT_TRY(weft_index_of(world, ids[i], &index, error));
    return WEFT_OK;
}

static int32_t leader_with_id(const weft_world *world, int32_t id) {
    return weft_leader_of(&world->model, weft_world_find_particle(world, id));
}

static bool reserve_drive(weft_world *world) {
    weft_model *model = &world->model;
    return WEFT_RESERVE(model->drives, world->capacity.drives, model->drive_count + 1) &&
           weft_state_reserve(&world->state, model->particle_count, model->collider_count,
                              model->drive_count + 1);
}

/* The particle has none, and gets the newest drive. */
static void join_drive(weft_world *world, int32_t index) {
    world->model.particles[index].drive = world->model.drive_count;
    world->model.drives[world->model.drive_count - 1].pin_count++;
}

static void open_drive(weft_world *world, weft_drive drive, vec3 center) {
    world->state.drive_centers[world->model.drive_count] = center;
    world->model.drives[world->model.drive_count++] = drive;
}

/* It stays only if it has got a pin. */
static void close_drive(weft_world *world) {
    weft_model *model = &world->model;
    if (model->drives[model->drive_count - 1].pin_count == 0)
        remove_drive(world, model->drive_count - 1);
}

/* Where a drive takes hold of its pins. */
typedef struct hold {
    vec3 center;                    /* that its keys turn about */
    const weft_triangle_tree *tree; /* of its mesh collider, if it has one */
    int32_t first_particle;         /* of the cloth that it has a copy of */
} hold;

static void take_hold(weft_world *world, const weft_collider_moment *moment, hold by,
                      int32_t index) {
    weft_state *state = &world->state;
    weft_particle_state *pin = &state->particles[index];
    if (by.tree) pin->attachment = weft_nearest_surface_point(by.tree, state->positions[index]);
    pin->copy_vertex = moment->is_copy ? index - by.first_particle : 0;
    pin->target =
        moment->is_copy ? (vec3){0} : weft_driven_offset(moment, pin, state->positions[index]);
    if (!world->model.particles[index].fixed) return;
    const weft_moving_point place = weft_driven_point(moment, pin);
    if (moment->is_copy) state->positions[index] = place.x;
    state->velocities[index] = place.v;
    weft_share_phase(state, &world->model, index);
}

/* Gives the particles the drive, and fixes all but the soft pins. The drive's motion is copied, and
 * the drive becomes an owner of its copy of a cloth. */
static weft_status add_drive(weft_world *world, const int32_t *ids, int32_t count, weft_drive drive,
                             hold by, weft_error *error) {
    weft_model *model = &world->model;
    WEFT_TRY(check_ids(world, ids, count, error));
    if (!reserve_drive(world) || !weft_own_motion(&drive.motion)) return WEFT_OUT_OF_MEMORY(error);
    weft_mesh_collider_retain(&drive.copy);
    open_drive(world, drive, by.center);
    const weft_collider_moment moment =
        weft_drive_moment(model, &world->state, model->drive_count - 1, world->state.time);
    for (int32_t i = 0; i < count; i++) {
        const int32_t index = leader_with_id(world, ids[i]);
        weft_particle_record *record = &model->particles[index];
        const double frequency = record->pin_frequency;
        if (record->drive == model->drive_count) continue;
        if (weft_is_soft_pin(record))
            weft_leave_drive(world, index);
        else
            WEFT_TRY(weft_world_set_fixed(world, &ids[i], 1, true, error));
        if (record->unused) continue;
        record->pin_frequency = frequency;
        join_drive(world, index);
        take_hold(world, &moment, by, index);
    }
    close_drive(world);
    weft_note_edits(world, WEFT_EDIT_PARTICLES | WEFT_EDIT_PHASE);
    return WEFT_OK;
}

weft_status weft_world_drive_pins(weft_world *world, const int32_t *ids, int32_t count,
                                  const weft_motion *motion, weft_error *error) {
    weft_drive drive = {0};
    WEFT_TRY(weft_read_motion(world, motion, &drive.motion, error));
    if (drive.motion.kind == WEFT_MOTION_NONE)
        return weft_world_set_fixed(world, ids, count, true, error);
    vec3 center = {0};
    for (int32_t i = 0, index = 0; i < count; i++) {
        WEFT_TRY(weft_index_of(world, ids[i], &index, error));
        center = vec3_add_scaled(center, 1.0 / count, world->state.positions[index]);
    }
    /* Turning leaves the centre in place, so only the shift needs undoing. */
    center =
        vec3_subtract(center, weft_pose_at(&drive.motion, center, weft_world_time(world)).shift);
    return add_drive(world, ids, count, drive, (hold){.center = center}, error);
}

static weft_status attach_to_mesh(weft_world *world, const int32_t *ids, int32_t count,
                                  const weft_drive *drive, weft_arena *scratch, weft_error *error) {
    const weft_collider_record *collider = &world->model.colliders[drive->collider - 1];
    weft_triangle_tree tree;
    vec3 *points = WEFT_NEW(scratch, vec3, collider->surface.vertex_count);
    if (!points) return WEFT_OUT_OF_MEMORY(error);
    const weft_collider_moment moment =
        weft_collider_at(collider, &world->state.moves[drive->collider - 1], world->state.time,
                         world->state.in_preroll);
    weft_place_mesh_collider(collider, &moment, points);
    if (!weft_triangle_tree_create(&tree, scratch, &collider->surface, points))
        return WEFT_OUT_OF_MEMORY(error);
    if (tree.count > 0) return add_drive(world, ids, count, *drive, (hold){.tree = &tree}, error);
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "collider %d has no face with an area to attach to",
                     drive->collider - 1);
}

weft_status weft_world_attach_pins(weft_world *world, const int32_t *ids, int32_t count,
                                   int32_t collider, weft_error *error) {
    const weft_model *model = &world->model;
    WEFT_TRY(weft_require_index("collider", collider, model->collider_count, error));
    const weft_drive drive = {.motion = WEFT_MOTION_INIT, .collider = collider + 1};
    if (!model->colliders[collider].surface.source)
        return add_drive(world, ids, count, drive, (hold){0}, error);
    weft_arena scratch = {0};
    const weft_status status = attach_to_mesh(world, ids, count, &drive, &scratch, error);
    weft_arena_release(&scratch);
    return status;
}

static bool is_of_cloth(const weft_cloth *cloth, int32_t index) {
    return index >= cloth->first_particle && index < cloth->first_particle + cloth->particle_count;
}

/* NULL unless one cloth has them all. */
static const weft_cloth_record *find_cloth_of(const weft_world *world, const int32_t *ids,
                                              int32_t count) {
    for (int32_t c = 0; c < world->model.cloth_count; c++) {
        const weft_cloth_record *cloth = &world->model.cloths[c];
        int32_t own = 0;
        while (own < count && is_of_cloth(&cloth->view, weft_world_find_particle(world, ids[own])))
            own++;
        if (own == count) return cloth;
    }
    return NULL;
}

weft_status weft_world_animate_pins(weft_world *world, const int32_t *ids, int32_t count,
                                    const weft_point_cache *cache, weft_error *error) {
    WEFT_TRY(check_ids(world, ids, count, error));
    if (count <= 0) return WEFT_OK;
    const weft_cloth_record *cloth = find_cloth_of(world, ids, count);
    if (!cloth || !cache || world->model.dimensions != 3)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "pins that follow a copy of their cloth need a cache, a 3D world, and to "
                         "be of one cloth");
    weft_drive drive = {.motion = WEFT_MOTION_INIT};
    WEFT_TRY(weft_mesh_collider_create(&drive.copy, &cloth->mesh, cache, NULL, error));
    const weft_status status = add_drive(
        world, ids, count, drive, (hold){.first_particle = cloth->view.first_particle}, error);
    weft_mesh_collider_release(&drive.copy);
    return status;
}

/* One that has no drive yet gets the newest, which stands still. */
static weft_edits soften_pin(weft_world *world, int32_t index, double frequency) {
    weft_particle_record *record = &world->model.particles[index];
    weft_particle_state *pin = &world->state.particles[index];
    if (weft_is_soft_pin(record) && record->pin_frequency == frequency) return 0;
    if (!record->drive) {
        join_drive(world, index);
        pin->target = world->state.positions[index];
        pin->moving = false;
    }
    record->fixed = false;
    record->pin_frequency = frequency;
    return WEFT_EDIT_PARTICLES;
}

weft_status weft_world_soften_pins(weft_world *world, const int32_t *ids, int32_t count,
                                   double response, const double *weights, weft_error *error) {
    weft_model *model = &world->model;
    WEFT_TRY(check_ids(world, ids, count, error));
    WEFT_TRY(weft_require_positive("response", response, error));
    for (int32_t i = 0; i < count; i++) {
        if (weights) WEFT_TRY(weft_require_not_negative("a weight", weights[i], error));
        if (model->particles[leader_with_id(world, ids[i])].is_sewn_point)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "particle %d is in no face, so it has no mass for a soft pin to pull",
                             ids[i]);
    }
    if (!reserve_drive(world)) return WEFT_OUT_OF_MEMORY(error);
    const bool had_lost_drives = model->has_lost_drives;
    open_drive(world, (weft_drive){.motion = WEFT_MOTION_INIT}, (vec3){0});
    weft_edits edits = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t index = leader_with_id(world, ids[i]);
        if (!model->particles[index].unused)
            edits |= soften_pin(world, index, sqrt(weights ? weights[i] : 1) / response);
    }
    close_drive(world);
    model->has_lost_drives = had_lost_drives;
    weft_note_edits(world, edits);
    return WEFT_OK;
}

weft_edits weft_move_soft_pin(weft_world *world, int32_t index, vec3 position) {
    weft_particle_state *pin = &world->state.particles[index];
    const weft_collider_moment moment = weft_drive_moment(
        &world->model, &world->state, world->model.particles[index].drive - 1, world->state.time);
    const vec3 before = pin->target;
    pin->target = weft_driven_offset(&moment, pin, position);
    return vec3_distance(before, pin->target) > 0 ? WEFT_EDIT_FORCES : 0;
}

weft_edits weft_detach_pins(weft_world *world, int32_t collider) {
    weft_model *model = &world->model;
    weft_state *state = &world->state;
    weft_edits edits = 0;
    for (int32_t i = 0; i < model->particle_count; i++) {
        const int32_t drive = model->particles[i].drive;
        if (!drive || model->drives[drive - 1].collider != collider + 1) continue;
        edits |= WEFT_EDIT_PARTICLES;
        if (weft_is_soft_pin(&model->particles[i])) {
            const weft_collider_moment moment =
                weft_drive_moment(model, state, drive - 1, state->time);
            state->particles[i].target = weft_driven_point(&moment, &state->particles[i]).x;
            continue;
        }
        weft_leave_drive(world, i);
        state->velocities[i] = (vec3){0};
        weft_share_phase(state, model, i);
    }
    for (int32_t i = 0; i < model->drive_count; i++)
        if (model->drives[i].collider == collider + 1) model->drives[i].collider = 0;
    return edits;
}

bool weft_world_is_driven_pin(const weft_world *world, int32_t id) {
    if (weft_world_find_particle(world, id) < 0) return false;
    const weft_particle_record *record = &world->model.particles[leader_with_id(world, id)];
    return record->fixed && record->drive;
}

bool weft_world_is_soft_pin(const weft_world *world, int32_t id) {
    return weft_world_find_particle(world, id) >= 0 &&
           weft_is_soft_pin(&world->model.particles[leader_with_id(world, id)]);
}
