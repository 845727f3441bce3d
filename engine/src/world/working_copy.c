/* Between the state, in the user's order, and its working copy, in the engine's. */
#include "world/impulses.h"

/* These leave the particles, the contact cache and the history's vectors as they were. */
static const weft_edits OF_SCALARS = WEFT_EDIT_FORCES | WEFT_EDIT_POINTER | WEFT_EDIT_STEP_SIZE;

static void load_history(weft_cache *cache, const weft_state *state) {
    const weft_layout *layout = &cache->mechanics.layout;
    double *vectors[WEFT_MAX_HISTORY_VECTORS];
    const int32_t count = weft_list_history(&cache->stepper, vectors);
    const bool known = state->history_count == count;
    for (int32_t row = 0; row < layout->rows; row++) {
        const size_t first = (size_t)layout->index_of[row] * count;
        for (int32_t k = 0; k < count; k++)
            weft_row_set(layout, vectors[k], row,
                         known ? state->history_vectors[first + k] : (vec3){0});
    }
}

static void load_rest_records(const weft_cache *cache, const weft_state *state) {
    const weft_layout *layout = &cache->mechanics.layout;
    if (!state->rest.is_watched) return;
    for (int32_t row = 0; row < layout->rows; row++)
        cache->rest_records[row] = state->rest_records[layout->index_of[row]];
}

static void load_creases(weft_layout *layout, const weft_state *state) {
    layout->has_creases = state->crease_count > 0;
    for (size_t i = 0; i < layout->edge_count; i++)
        layout->creases[i] = i < state->crease_count ? state->creases[i] : 0;
}

static bool load_vectors(weft_cache *cache, const weft_state *state) {
    weft_contact_stage *contact = &cache->mechanics.contact;
    weft_layout_load(&cache->mechanics.layout, cache->stepper.now.y.x, cache->stepper.now.y.v);
    load_history(cache, state);
    weft_load_past_reactions(cache, state);
    load_rest_records(cache, state);
    load_creases(&cache->mechanics.layout, state);
    if (state->was_edited && contact->uses_solids) {
        const weft_evaluation now = weft_cache_now(cache);
        weft_solids_allow_overlaps(&contact->solids, &now);
    }
    return !contact->uses_pipeline ||
           weft_pipeline_load(&contact->pipeline, state, cache->stepper.now.y.x);
}

bool weft_load_working_copy(weft_cache *cache, const weft_state *state, weft_edits edits) {
    cache->stepper.time = state->time;
    cache->stepper.history = state->history;
    cache->stepper.now.has_a = state->has_acceleration;
    cache->budget = state->budget;
    cache->has_rates = state->has_rates;
    cache->rates = state->rates;
    cache->rest = state->rest;
    cache->has_measures = false;
    if (!(edits & ~OF_SCALARS)) return true;
    return load_vectors(cache, state) && weft_linear_solver_adopt(&cache->solver, &state->solver);
}

static bool reserve_history(const weft_cache *cache, weft_state *state, int32_t count) {
    return WEFT_RESERVE(state->history_vectors, state->capacity.history_vectors,
                        (size_t)cache->mechanics.layout.model->particle_count * count);
}

bool weft_store_history(const weft_cache *cache, weft_state *state) {
    const weft_layout *layout = &cache->mechanics.layout;
    double *vectors[WEFT_MAX_HISTORY_VECTORS];
    const int32_t count = weft_list_history(&cache->stepper, vectors);
    if (!reserve_history(cache, state, count)) return false;
    state->history_count = count;
    if (count == 0) return true;
    for (int32_t row = 0; row < layout->rows; row++) {
        vec3 *own = state->history_vectors + (size_t)layout->index_of[row] * count;
        for (int32_t k = 0; k < count; k++) own[k] = weft_row_get(layout, vectors[k], row);
    }
    return true;
}

/* A fixed particle that is not driven keeps the velocity that it was given. */
static void store_particles(const weft_cache *cache, weft_state *state) {
    const weft_layout *layout = &cache->mechanics.layout;
    const weft_model *model = layout->model;
    const weft_phase now = cache->stepper.now.y;
    for (int32_t row = 0; row < layout->rows; row++) {
        const int32_t index = layout->index_of[row];
        state->positions[index] = weft_row_get(layout, now.x, row);
        if (layout->inverse_mass[row] > 0 || model->particles[index].drive)
            state->velocities[index] = weft_row_get(layout, now.v, row);
        weft_share_phase(state, model, index);
        if (model->dimensions == 2) state->particles[index].stray_walls = layout->stray_walls[row];
        if (model->collider_count > 0) state->solid_contacts[index] = layout->solid_contacts[row];
    }
}

/* Welded particles all get their leader's. */
static void store_rest(const weft_cache *cache, weft_state *state) {
    const weft_layout *layout = &cache->mechanics.layout;
    state->rest = cache->rest;
    if (!cache->rest.is_watched) return;
    for (int32_t i = 0; i < layout->model->particle_count; i++)
        state->rest_records[i] = cache->rest_records[layout->row_of[i]];
}

void weft_store_time(const weft_cache *cache, weft_state *state) {
    state->time = cache->stepper.time;
    state->history = cache->stepper.history;
}

bool weft_store_working_copy(const weft_cache *cache, weft_state *state) {
    const weft_contact_stage *contact = &cache->mechanics.contact;
    double *vectors[WEFT_MAX_HISTORY_VECTORS];
    const size_t watched =
        cache->rest.is_watched ? cache->mechanics.layout.model->particle_count : 0;
    const weft_layout *layout = &cache->mechanics.layout;
    const size_t creases = layout->has_creases ? layout->edge_count : 0;
    if (!WEFT_RESERVE(state->creases, state->capacity.creases, creases) ||
        !reserve_history(cache, state, weft_list_history(&cache->stepper, vectors)) ||
        !WEFT_RESERVE(state->rest_records, state->capacity.rest_records, watched) ||
        !weft_reserve_reactions(cache, state) ||
        !weft_reserve_choices(&state->solver, &cache->solver.choices) ||
        (contact->uses_pipeline && !weft_pipeline_store(&contact->pipeline, state)))
        return false;
    if (!contact->uses_pipeline)
        state->contacts.count = state->contacts.mark_count = state->contacts.sorting_count = 0;
    weft_copy_choices(&state->solver, &cache->solver.choices);
    weft_store_history(cache, state);
    store_particles(cache, state);
    store_rest(cache, state);
    weft_store_reactions(cache, state);
    WEFT_COPY_ITEMS(state->creases, layout->creases, creases);
    state->crease_count = creases;
    weft_store_time(cache, state);
    state->was_edited = false;
    state->has_acceleration = cache->stepper.now.has_a;
    state->budget = cache->budget;
    state->has_rates = cache->has_rates;
    state->rates = cache->rates;
    return true;
}
