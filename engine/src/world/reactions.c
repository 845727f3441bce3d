/* The forces on colliders, pins and groups of pins, as the last step has left them. */
#include "core/validate.h"
#include "world/world.h"

weft_status weft_require_reactions(const weft_world *world, weft_error *error) {
    if (!world->state.lacks_reactions) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "the last step did not measure forces: it was on the GPU, or comes from an "
                     "older checkpoint; take a step on the CPU");
}

static void write_wrench(weft_wrench wrench, vec3 center, double force[3], double torque[3]) {
    if (force) vec3_store(force, 1, wrench.force);
    if (torque)
        vec3_store(torque, 1, vec3_subtract(wrench.torque, vec3_cross(center, wrench.force)));
}

weft_status weft_world_collider_force(const weft_world *world, int32_t index, double force[3],
                                      double torque[3], weft_error *error) {
    double center[3];
    WEFT_TRY(weft_world_collider_center(world, index, center, error));
    WEFT_TRY(weft_require_reactions(world, error));
    write_wrench(world->state.reactions[index], vec3_from(center), force, torque);
    return WEFT_OK;
}

weft_status weft_world_pin_forces(const weft_world *world, double *forces, weft_error *error) {
    WEFT_TRY(weft_require_reactions(world, error));
    for (ptrdiff_t i = 0; i < world->model.particle_count; i++)
        vec3_store(forces + 3 * i, 1,
                   weft_is_pin(&world->model.particles[i]) ? world->state.particles[i].reaction
                                                           : (vec3){0});
    return WEFT_OK;
}

weft_status weft_world_add_pin_group(weft_world *world, const int32_t *ids, int32_t count,
                                     weft_error *error) {
    weft_model *model = &world->model;
    for (int32_t i = 0, index = 0; i < count; i++)
        WEFT_TRY(weft_index_of(world, ids[i], &index, error));
    model->pin_group_count++;
    for (int32_t i = 0; i < count; i++)
        model->particles[weft_leader_of(model, weft_world_find_particle(world, ids[i]))].pin_group =
            model->pin_group_count;
    return WEFT_OK;
}

int32_t weft_world_pin_group_count(const weft_world *world) {
    return world->model.pin_group_count;
}

int32_t weft_world_pin_group_of(const weft_world *world, int32_t id) {
    const int32_t index = weft_world_find_particle(world, id);
    if (index < 0) return -1;
    return world->model.particles[weft_leader_of(&world->model, index)].pin_group - 1;
}

weft_status weft_world_pin_group_force(const weft_world *world, int32_t index, double force[3],
                                       double torque[3], double center[3], weft_error *error) {
    const weft_model *model = &world->model;
    const weft_state *state = &world->state;
    WEFT_TRY(weft_require_index("pin group", index, model->pin_group_count, error));
    WEFT_TRY(weft_require_reactions(world, error));
    weft_wrench sum = {0};
    vec3 middle = {0};
    int32_t count = 0;
    for (int32_t i = 0; i < model->particle_count; i++) {
        if (model->particles[i].pin_group != index + 1 || !weft_is_pin(&model->particles[i]))
            continue;
        weft_add_force_at(&sum, state->positions[i], state->particles[i].reaction);
        middle = vec3_add(middle, state->positions[i]);
        count++;
    }
    if (count > 0) middle = vec3_scale(1.0 / count, middle);
    write_wrench(sum, middle, force, torque);
    if (center) vec3_store(center, 1, middle);
    return WEFT_OK;
}
