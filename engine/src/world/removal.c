/* Taking things out of a world. All that can fail comes before the first change. */
#include "world/world.h"

#include "core/validate.h"
#include "world/drives.h"
#include "world/motions.h"

/* A renumbering has the new index of each item, or GONE. It starts as zero, for all to stay. */
enum { GONE = -1 };

static void number_the_rest(int32_t *renumbering, int32_t count) {
    for (int32_t i = 0, next = 0; i < count; i++)
        if (renumbering[i] != GONE) renumbering[i] = next++;
}

static weft_status check_cloths(const weft_model *model, const int32_t *particles,
                                weft_error *error) {
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth *cloth = &model->cloths[c].view;
        int32_t gone = 0, example = 0;
        for (int32_t i = 0; i < cloth->particle_count; i++)
            if (particles[cloth->first_particle + i] == GONE) {
                if (gone == 0) example = model->ids[cloth->first_particle + i];
                gone++;
            }
        if (gone > 0 && gone < cloth->particle_count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "particle %d belongs to cloth %d, which can only be removed whole",
                             example, c);
    }
    return WEFT_OK;
}

static weft_status check_forces(const weft_model *model, const int32_t *particles,
                                weft_error *error) {
    for (int32_t f = 0; f < model->force_count; f++) {
        const weft_force *force = &model->forces[f].force;
        for (int32_t i = 0; i < force->element_count * force->stencil_size; i++)
            if (particles[force->particles[i]] == GONE)
                return WEFT_FAIL(error, WEFT_BAD_INPUT,
                                 "the force '%s' acts on particle %d, which cannot be removed",
                                 force->name, model->ids[force->particles[i]]);
    }
    return WEFT_OK;
}

static void close_up_springs(weft_model *model, const int32_t *springs) {
    int32_t kept = 0;
    for (int32_t i = 0; i < model->spring_count; i++)
        if (springs[i] != GONE) model->springs[kept++] = model->springs[i];
    model->spring_count = kept;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        weft_cloth *cloth = &model->cloths[c].view;
        if (cloth->spring_count > 0) cloth->first_spring = springs[cloth->first_spring];
    }
}

static void close_up_cloths(weft_world *world, const int32_t *particles) {
    weft_model *model = &world->model;
    int32_t kept = 0;
    for (int32_t c = 0; c < model->cloth_count; c++) {
        weft_cloth *cloth = &model->cloths[c].view;
        cloth->first_particle = particles[cloth->first_particle];
        if (cloth->first_particle != GONE) {
            model->cloths[kept++] = model->cloths[c];
            continue;
        }
        weft_remove_creases(&world->state, weft_count_edges_before(model, kept),
                            model->cloths[c].edges.count);
        weft_arena_release(&model->cloths[c].arena);
        weft_remove_owner(&world->state.contacts, WEFT_OWNER_CLOTH, kept);
    }
    model->cloth_count = kept;
}

static void move_particle(weft_world *world, int32_t from, int32_t to) {
    weft_model *model = &world->model;
    weft_state *state = &world->state;
    const size_t vectors = state->history_count;
    model->ids[to] = model->ids[from];
    model->particles[to] = model->particles[from];
    if (model->external_forces) model->external_forces[to] = model->external_forces[from];
    state->positions[to] = state->positions[from];
    state->velocities[to] = state->velocities[from];
    state->particles[to] = state->particles[from];
    if (model->collider_count > 0) state->solid_contacts[to] = state->solid_contacts[from];
    for (size_t k = 0; k < vectors; k++)
        state->history_vectors[to * vectors + k] = state->history_vectors[from * vectors + k];
}

static void close_up_particles(weft_world *world, const int32_t *particles) {
    int32_t kept = 0;
    for (int32_t i = 0; i < world->model.particle_count; i++)
        if (particles[i] == GONE) weft_leave_drive(world, i);
    for (int32_t i = 0; i < world->model.particle_count; i++)
        if (particles[i] != GONE) move_particle(world, i, kept++);
    world->model.particle_count = kept;
    weft_renumber_loose_particles(&world->state.contacts, particles);
}

/* Whether a force on the particles that stay depends on those that go, contacts aside. */
static bool is_missed(const weft_model *model, const int32_t *particles) {
    for (int32_t i = 0; i < model->spring_count; i++) {
        const int32_t *ends = model->springs[i].ends;
        if ((particles[ends[0]] == GONE) != (particles[ends[1]] == GONE)) return true;
    }
    return model->fields.pairwise_strength != 0 || model->springies.enabled;
}

/* Switches off what refers to a particle that has gone. */
static void follow(const int32_t *particles, int32_t *index, bool *enabled) {
    *enabled = *enabled && particles[*index] != GONE;
    *index = *enabled ? particles[*index] : 0;
}

static void renumber_references(weft_model *model, const int32_t *particles) {
    for (int32_t i = 0; i < model->spring_count; i++)
        for (int32_t end = 0; end < 2; end++)
            model->springs[i].ends[end] = particles[model->springs[i].ends[end]];
    for (int32_t f = 0; f < model->force_count; f++) {
        const weft_force *force = &model->forces[f].force;
        int32_t *own = (int32_t *)force->particles; /* the record's own */
        for (int32_t i = 0; i < force->element_count * force->stencil_size; i++)
            own[i] = particles[own[i]];
    }
    follow(particles, &model->pulled_particle, &model->pull.enabled);
    follow(particles, &model->center_particle, &model->springies.has_center);
}

static weft_status remove_particles(weft_world *world, const int32_t *ids, int32_t count,
                                    int32_t *particles, int32_t *springs, weft_error *error) {
    weft_model *model = &world->model;
    for (int32_t i = 0, index = 0; i < count; i++) {
        WEFT_TRY(weft_index_of(world, ids[i], &index, error));
        particles[index] = GONE;
    }
    WEFT_TRY(check_cloths(model, particles, error));
    WEFT_TRY(check_forces(model, particles, error));
    if (!weft_id_map_reserve(&world->id_map, model->ids, model->particle_count,
                             model->particle_count))
        return WEFT_OUT_OF_MEMORY(error);

    for (int32_t i = 0; i < model->spring_count; i++)
        if (particles[model->springs[i].ends[0]] == GONE ||
            particles[model->springs[i].ends[1]] == GONE)
            springs[i] = GONE;
    const bool missed = is_missed(model, particles);
    number_the_rest(particles, model->particle_count);
    number_the_rest(springs, model->spring_count);
    close_up_cloths(world, particles);
    close_up_springs(model, springs);
    close_up_particles(world, particles);
    renumber_references(model, particles);
    weft_id_map_rebuild(&world->id_map, model->ids, model->particle_count);
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | (missed ? WEFT_EDIT_FORCES : 0));
    return WEFT_OK;
}

weft_status weft_world_remove_particles(weft_world *world, const int32_t *ids, int32_t count,
                                        weft_error *error) {
    const weft_model *model = &world->model;
    WEFT_TRY(weft_require_not_negative("count", count, error));
    if (count == 0) return WEFT_OK;
    int32_t *both =
        weft_allocate((size_t)model->particle_count + model->spring_count, sizeof *both);
    if (!both) return WEFT_OUT_OF_MEMORY(error);
    const weft_status status =
        remove_particles(world, ids, count, both, both + model->particle_count, error);
    weft_free(both);
    return status;
}

static weft_status check_spring(const weft_model *model, int32_t index, weft_error *error) {
    WEFT_TRY(weft_require_index("spring", index, model->spring_count, error));
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth *cloth = &model->cloths[c].view;
        if (index >= cloth->first_spring && index < cloth->first_spring + cloth->spring_count)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "spring %d belongs to cloth %d, which can only be removed whole",
                             index, c);
    }
    return WEFT_OK;
}

weft_status weft_world_remove_springs(weft_world *world, const int32_t *indices, int32_t count,
                                      weft_error *error) {
    weft_model *model = &world->model;
    WEFT_TRY(weft_require_not_negative("count", count, error));
    if (count == 0) return WEFT_OK;
    for (int32_t i = 0; i < count; i++) WEFT_TRY(check_spring(model, indices[i], error));
    int32_t *springs = weft_allocate(model->spring_count, sizeof *springs);
    if (!springs) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t i = 0; i < count; i++) springs[indices[i]] = GONE;
    number_the_rest(springs, model->spring_count);
    close_up_springs(model, springs);
    weft_free(springs);
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | WEFT_EDIT_SPRINGS);
    return WEFT_OK;
}

weft_status weft_world_remove_cloth(weft_world *world, int32_t index, weft_error *error) {
    WEFT_TRY(weft_require_index("cloth", index, world->model.cloth_count, error));
    const weft_cloth *cloth = &world->model.cloths[index].view;
    return weft_world_remove_particles(world, world->model.ids + cloth->first_particle,
                                       cloth->particle_count, error);
}

static void renumber_colliders(weft_world *world, int32_t gone) {
    const weft_model *model = &world->model;
    weft_remove_owner(&world->state.contacts, WEFT_OWNER_COLLIDER, gone);
    for (int32_t i = 0; i < model->drive_count; i++)
        if (model->drives[i].collider > gone) model->drives[i].collider--;
    for (int32_t i = 0; i < model->particle_count; i++) {
        weft_solid_contacts *own = &world->state.solid_contacts[i];
        for (int32_t k = 0; k < own->count; k++)
            if (own->with[k].collider > gone) own->with[k].collider--;
    }
}

weft_status weft_world_remove_collider(weft_world *world, int32_t index, weft_error *error) {
    weft_model *model = &world->model;
    weft_state *state = &world->state;
    WEFT_TRY(weft_require_index("collider", index, model->collider_count, error));
    const int32_t contacts = weft_world_contact_points(world, NULL, 0);
    weft_edits edits = WEFT_EDIT_TOPOLOGY | weft_detach_pins(world, index);
    weft_forget_collider(state, model, index);
    if (weft_world_contact_points(world, NULL, 0) < contacts) edits |= WEFT_EDIT_FORCES;
    renumber_colliders(world, index);
    weft_release_motion(&model->colliders[index].motion);
    weft_mesh_collider_release(&model->colliders[index].surface);
    model->collider_count--;
    for (int32_t c = index; c < model->collider_count; c++) {
        model->colliders[c] = model->colliders[c + 1];
        state->moves[c] = state->moves[c + 1];
        state->reactions[c] = state->reactions[c + 1];
    }
    model->colliders[model->collider_count] = (weft_collider_record){0};
    state->moves[model->collider_count] = (weft_collider_move){0};
    state->reactions[model->collider_count] = (weft_wrench){0};
    weft_note_edits(world, edits);
    return WEFT_OK;
}
