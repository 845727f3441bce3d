#include "model/state.h"

bool weft_state_reserve(weft_state *state, size_t particles, size_t colliders, size_t drives) {
    return WEFT_RESERVE(state->positions, state->capacity.positions, particles) &&
           WEFT_RESERVE(state->velocities, state->capacity.velocities, particles) &&
           WEFT_RESERVE(state->particles, state->capacity.particles, particles) &&
           WEFT_RESERVE(state->solid_contacts, state->capacity.solid_contacts,
                        colliders > 0 ? particles : 0) &&
           WEFT_RESERVE(state->moves, state->capacity.moves, colliders) &&
           WEFT_RESERVE(state->reactions, state->capacity.reactions, colliders) &&
           WEFT_RESERVE(state->drive_centers, state->capacity.drive_centers, drives);
}

#define OWN(name, count) WEFT_WALK_GROWING(walk, state->name, state->capacity.name, count)

void weft_walk_state(weft_walk *walk, weft_state *state, const weft_model *model) {
    const size_t particles = model->particle_count;
    weft_contact_cache *contacts = &state->contacts;
    weft_solver_choices *solver = &state->solver;
    OWN(positions, particles);
    OWN(velocities, particles);
    OWN(particles, particles);
    OWN(drive_centers, model->drive_count);
    OWN(moves, model->collider_count);
    for (int32_t c = 0; state->moves && c < model->collider_count; c++) {
        const weft_collider_source *source = model->colliders[c].surface.source;
        WEFT_WALK(walk, NULL, state->moves[c].ends, source ? 2 * source->mesh.vertex_count : 0);
    }
    OWN(reactions, model->collider_count);
    OWN(past_reactions, state->past_reaction_count);
    OWN(solid_contacts, model->collider_count > 0 ? particles : 0);
    OWN(creases, state->crease_count);
    OWN(history_vectors, particles * state->history_count);
    OWN(rest_records, state->rest.is_watched ? particles : 0);
    WEFT_WALK_GROWING(walk, contacts->items, contacts->capacity, contacts->count);
    WEFT_WALK_GROWING(walk, contacts->marks, contacts->mark_capacity, contacts->mark_count);
    WEFT_WALK_GROWING(walk, contacts->sortings, contacts->sorting_capacity,
                      contacts->sorting_count);
    WEFT_WALK_GROWING(walk, solver->couplings, solver->coupling_capacity, solver->coupling_count);
    WEFT_WALK_GROWING(walk, solver->contacts, solver->contact_capacity, solver->contact_count);
}

bool weft_state_copy(weft_state *copy, const weft_state *state, const weft_model *model) {
    weft_walk walk = weft_copying_walk();
    *copy = *state;
    weft_walk_state(&walk, copy, model);
    return !walk.failed;
}

void weft_state_release(weft_state *state) {
    for (size_t c = 0; c < state->capacity.moves; c++) weft_free(state->moves[c].ends);
    void *const arrays[] = {state->positions,       state->velocities,    state->particles,
                            state->drive_centers,   state->moves,         state->solid_contacts,
                            state->history_vectors, state->rest_records,  state->creases,
                            state->reactions,       state->past_reactions};
    for (size_t i = 0; i < WEFT_COUNT_OF(arrays); i++) weft_free(arrays[i]);
    weft_release_contact_cache(&state->contacts);
    weft_release_choices(&state->solver);
    *state = (weft_state){0};
}

void weft_remove_creases(weft_state *state, size_t first, size_t count) {
    if (first >= state->crease_count) return;
    state->crease_count -= count;
    for (size_t i = first; i < state->crease_count; i++)
        state->creases[i] = state->creases[i + count];
}

void weft_forget_collider(weft_state *state, const weft_model *model, int32_t collider) {
    weft_free(state->moves[collider].ends);
    state->moves[collider].ends = NULL;
    state->moves[collider].of_vertices = (weft_travel){0};
    weft_forget_owner(&state->contacts, WEFT_OWNER_COLLIDER, collider);
    for (int32_t i = 0; i < model->particle_count; i++) {
        weft_solid_contacts *own = &state->solid_contacts[i];
        int32_t kept = 0;
        for (int32_t k = 0; k < own->count; k++)
            if (own->with[k].collider != collider) own->with[kept++] = own->with[k];
        own->count = kept;
    }
}
