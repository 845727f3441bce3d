#include "world/cloth.h"

#include "core/validate.h"
#include "world/arrays.h"

#include <string.h>

weft_status weft_reserve_cloth(weft_world *world, int64_t particles, weft_error *error) {
    WEFT_TRY(weft_reserve_particles(world, particles, error));
    if (world->next_id + particles - 1 <= INT32_MAX) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "no particle id is left");
}

weft_status weft_keep_cloth(weft_world *world, const weft_cloth_record *draft, int64_t springs,
                            weft_error *error) {
    weft_model *model = &world->model;
    weft_cloth_record cloth = *draft;
    WEFT_TRY(weft_reserve_springs(world, springs, error));
    if (cloth.mesh.group_count == 0) cloth.mesh.groups = NULL;
    weft_walk copy = weft_copying_walk();
    weft_walk_cloth(&copy, &cloth);
    if (copy.failed ||
        !WEFT_RESERVE(model->cloths, world->capacity.cloths, model->cloth_count + 1)) {
        weft_arena_release(&cloth.arena);
        return WEFT_OUT_OF_MEMORY(error);
    }
    cloth.birth = weft_age_at(model, world->state.time);
    cloth.view.first_particle = model->particle_count;
    cloth.view.first_spring = model->spring_count;
    model->cloths[model->cloth_count++] = cloth;
    return WEFT_OK;
}

void weft_finish_cloth(weft_world *world) {
    weft_model *model = &world->model;
    weft_cloth_record *cloth = &model->cloths[model->cloth_count - 1];
    for (int32_t i = cloth->view.first_particle; i < model->particle_count; i++)
        model->particles[i].of_cloth = true;
    cloth->view.spring_count = model->spring_count - cloth->view.first_spring;
    weft_tune_springs(model, cloth);
    weft_warn_of_leaks(world, model->cloth_count - 1);
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | WEFT_EDIT_PHASE);
}

void weft_warn_of_leaks(weft_world *world, int32_t cloth) {
    weft_cloth_record *record = &world->model.cloths[cloth];
    if (record->material.pressure == 0 || record->is_closed || record->warned_of_leaks) return;
    record->warned_of_leaks = true;
    weft_warn(world,
              "cloth %d has pressure but is not closed, so it is pushed along its normals; if it "
              "should be closed, try weld",
              cloth);
}

bool weft_add_fabric_group(weft_cloth_record *cloth, const char *name) {
    const size_t bytes = strlen(name) + 1;
    char *groups = WEFT_NEW(&cloth->arena, char, cloth->group_bytes + bytes);
    if (!groups) return false;
    if (cloth->groups) memcpy(groups, cloth->groups, cloth->group_bytes);
    memcpy(groups + cloth->group_bytes, name, bytes);
    cloth->groups = groups;
    cloth->group_bytes += bytes;
    return true;
}

const char *weft_fabric_group(const weft_cloth_record *cloth, int32_t fabric) {
    size_t start = 0;
    for (int32_t i = 1; start < cloth->group_bytes; i++) {
        if (i == fabric) return cloth->groups + start;
        start += strlen(cloth->groups + start) + 1;
    }
    return NULL;
}

int32_t weft_world_cloth_count(const weft_world *world) {
    return world->model.cloth_count;
}

weft_status weft_world_get_cloth(const weft_world *world, int32_t index, weft_cloth *cloth,
                                 weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", index, world->model.cloth_count, error));
    return weft_write_sized(cloth, &world->model.cloths[index].view, "weft_cloth", error);
}

weft_status weft_world_get_mesh(const weft_world *world, int32_t cloth, weft_mesh *mesh,
                                weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", cloth, world->model.cloth_count, error));
    return weft_write_sized(mesh, &world->model.cloths[cloth].mesh, "weft_mesh", error);
}
