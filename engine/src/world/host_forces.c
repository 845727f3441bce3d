/* The forces that the host gives: custom ones, and an external one for each particle. */
#include "core/validate.h"
#include "world/arrays.h"

static weft_status check_force(const weft_world *world, const weft_force *force,
                               weft_error *error) {
    if (!force->name || !force->evaluate)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a force needs a name and an evaluate function");
    if (force->stencil_size < 1 || force->stencil_size > WEFT_MAX_STENCIL)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "stencil_size must be from 1 to %d, not %d",
                         WEFT_MAX_STENCIL, force->stencil_size);
    if (force->element_count < 1 || force->element_count > WEFT_MAX_SPRINGS / force->stencil_size ||
        !force->particles)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "a force needs the particles of 1 to %d elements",
                         WEFT_MAX_SPRINGS / force->stencil_size);
    for (int32_t i = 0, index = 0; i < force->element_count * force->stencil_size; i++)
        WEFT_TRY(weft_index_of(world, force->particles[i], &index, error));
    return WEFT_OK;
}

weft_status weft_world_add_force(weft_world *world, const weft_force *force, weft_error *error) {
    weft_model *model = &world->model;
    weft_force_record own = {.force = WEFT_FORCE_INIT};
    WEFT_TRY(weft_read_sized(&own.force, force, "weft_force", error));
    WEFT_TRY(check_force(world, &own.force, error));
    weft_walk copy = weft_copying_walk();
    weft_walk_force(&copy, &own);
    if (copy.failed ||
        !WEFT_RESERVE(model->forces, world->capacity.forces, model->force_count + 1)) {
        weft_arena_release(&own.arena);
        return WEFT_OUT_OF_MEMORY(error);
    }
    int32_t *particles = (int32_t *)own.force.particles; /* the record's own */
    for (int32_t i = 0; i < own.force.element_count * own.force.stencil_size; i++)
        particles[i] = weft_world_find_particle(world, particles[i]);
    model->forces[model->force_count++] = own;
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | WEFT_EDIT_FORCES);
    return WEFT_OK;
}

weft_status weft_world_bind_force(weft_world *world, int32_t index,
                                  void (*evaluate)(void *user, weft_element *element), void *user,
                                  weft_error *error) {
    WEFT_TRY(weft_require_index("force", index, world->model.force_count, error));
    if (!evaluate) return WEFT_FAIL(error, WEFT_BAD_INPUT, "a force needs an evaluate function");
    world->model.forces[index].force.evaluate = evaluate;
    world->model.forces[index].force.user = user;
    return WEFT_OK;
}

weft_status weft_require_bound_forces(const weft_world *world, weft_error *error) {
    for (int32_t i = 0; i < world->model.force_count; i++)
        if (!world->model.forces[i].force.evaluate)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "custom force %d, `%s`, has had no function since the world was "
                             "deserialised; give it one with weft_world_bind_force",
                             i, world->model.forces[i].force.name);
    return WEFT_OK;
}

int32_t weft_world_force_count(const weft_world *world) {
    return world->model.force_count;
}

weft_status weft_world_remove_force(weft_world *world, int32_t index, weft_error *error) {
    weft_model *model = &world->model;
    WEFT_TRY(weft_require_index("force", index, model->force_count, error));
    weft_arena_release(&model->forces[index].arena);
    model->force_count--;
    for (int32_t i = index; i < model->force_count; i++) model->forces[i] = model->forces[i + 1];
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | WEFT_EDIT_FORCES);
    return WEFT_OK;
}

const double *weft_world_external_forces(const weft_world *world) {
    return (const double *)world->model.external_forces;
}

static void clear_external_forces(weft_world *world) {
    if (!world->model.external_forces) return;
    weft_free(world->model.external_forces);
    world->model.external_forces = NULL;
    world->capacity.external_forces = 0;
    weft_note_edits(world, WEFT_EDIT_FORCES);
}

weft_status weft_world_set_external_forces(weft_world *world, const double *forces,
                                           weft_error *error) {
    weft_model *model = &world->model;
    const size_t count = forces ? model->particle_count : 0;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        WEFT_TRY(
            weft_require_vector("an external force", forces + 3 * i, model->dimensions, error));
        if (vec3_length(vec3_from(forces + 3 * i)) > 0) any = true;
    }
    if (!any) {
        clear_external_forces(world);
        return WEFT_OK;
    }
    if (!WEFT_RESERVE(model->external_forces, world->capacity.external_forces, count))
        return WEFT_OUT_OF_MEMORY(error);
    if (WEFT_SAME_ITEMS(model->external_forces, forces, count)) return WEFT_OK;
    WEFT_COPY_ITEMS(model->external_forces, forces, count);
    weft_note_edits(world, WEFT_EDIT_FORCES);
    return WEFT_OK;
}
