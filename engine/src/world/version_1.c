/* Reads the state from version 1 of checkpoints. That numbered its contacts and the integrator's
 * history by rows, in the order that model/order.c gives.
 *
 * It also had the factor's pattern and the last step's linearised contacts. The next step finds
 * both again. */
#include "world/state_archive.h"

enum { CONTACT_BYTES = 80, NO_EDITS = 0, EDITS_OF_PARTICLES = 3 };

static void read_warning(weft_archive *archive, weft_state *state, uint32_t warning) {
    bool given = false;
    weft_archive_flag(archive, &given);
    if (given) state->warnings |= warning;
}

static void read_run(weft_archive *archive, weft_state *state, const weft_model *model) {
    if (!weft_archive_section(archive, "WRLD", true)) return;
    weft_archive_time(archive, &state->time, model);
    state->in_preroll = state->time < 0;
    read_warning(archive, state, 0); /* of something that now works */
    weft_archive_fallbacks(archive, &state->solver.fallbacks);
}

static void read_particles(weft_archive *archive, const weft_state *state,
                           const weft_model *model) {
    if (!weft_archive_section(archive, "PART", true)) return;
    for (int32_t i = 0; i < model->particle_count; i++) {
        weft_particle_state *particle = &state->particles[i];
        weft_archive_vector(archive, &state->positions[i]);
        weft_archive_vector(archive, &state->velocities[i]);
        weft_archive_bytes(archive, &particle->stray_walls, 1);
        if (model->collider_count > 0)
            weft_archive_solid_contacts(archive, &state->solid_contacts[i], model->collider_count);
        if (!model->particles[i].fixed || model->particles[i].drive) continue;
        weft_archive_flag(archive, &particle->moving);
        if (particle->moving) weft_archive_vector(archive, &particle->target);
    }
}

static bool has_mesh_colliders(const weft_model *model) {
    for (int32_t c = 0; c < model->collider_count; c++)
        if (model->colliders[c].surface.source) return true;
    return false;
}

/* Edges and triangles were numbered through the cloths that could meet something, and then through
 * the mesh colliders. False past the last. */
static bool find_element(const weft_model *model, bool edge, int64_t number,
                         weft_primitive *found) {
    const bool all_cloths = has_mesh_colliders(model);
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth_record *cloth = &model->cloths[c];
        if (!all_cloths && !weft_collides_with_cloth(&cloth->material)) continue;
        const int32_t count = edge ? cloth->edges.count : cloth->view.triangle_count;
        *found = (weft_primitive){WEFT_OWNER_CLOTH, c, (int32_t)number};
        if (number < count) return true;
        number -= count;
    }
    for (int32_t c = 0; c < model->collider_count; c++) {
        const weft_mesh_collider *surface = &model->colliders[c].surface;
        const int32_t count = edge ? surface->edges.count : surface->triangle_count;
        *found = (weft_primitive){WEFT_OWNER_COLLIDER, c, (int32_t)number};
        if (number < count) return true;
        number -= count;
    }
    return false;
}

static bool find_cloth_vertex(const weft_model *model, int32_t particle, weft_primitive *found) {
    for (int32_t c = 0; c < model->cloth_count; c++) {
        const weft_cloth *cloth = &model->cloths[c].view;
        *found = (weft_primitive){WEFT_OWNER_CLOTH, c, particle - cloth->first_particle};
        if (found->number >= 0 && found->number < cloth->particle_count) return true;
    }
    return false;
}

/* The key's upper half counted through the rows, the colliders' vertices and then the edges. Its
 * lower half was a triangle for a vertex, and an edge for an edge. */
static bool find_sides(const weft_layout *layout, uint64_t key, weft_cached_contact *contact) {
    const weft_model *model = layout->model;
    int64_t first = (int64_t)(key >> 32);
    const int64_t second = (uint32_t)key;
    if (first < layout->rows)
        return find_cloth_vertex(model, layout->index_of[first], &contact->sides[0]) &&
               find_element(model, false, second, &contact->sides[1]);
    first -= layout->rows;
    for (int32_t c = 0; c < model->collider_count; c++) {
        contact->sides[0] = (weft_primitive){WEFT_OWNER_COLLIDER, c, (int32_t)first};
        if (first < model->colliders[c].surface.vertex_count)
            return find_element(model, false, second, &contact->sides[1]);
        first -= model->colliders[c].surface.vertex_count;
    }
    contact->of_edges = true;
    return find_element(model, true, first, &contact->sides[0]) &&
           find_element(model, true, second, &contact->sides[1]);
}

static void read_contacts(weft_archive *archive, weft_contact_cache *contacts,
                          const weft_layout *layout) {
    if (!weft_archive_section(archive, "GRAZ", true)) return;
    size_t count = 0;
    weft_archive_count(archive, &count, CONTACT_BYTES);
    contacts->count = contacts->mark_count = contacts->sorting_count = 0;
    if (!weft_archive_allocated(archive, WEFT_RESERVE(contacts->items, contacts->capacity, count)))
        return;
    for (size_t i = 0; i < count; i++) {
        weft_cached_contact contact = {0};
        uint64_t key = 0;
        weft_archive_uint64(archive, &key);
        double load = 0, inverse_mass = 0;
        for (int32_t k = 0; k < 4; k++) {
            int32_t bearer = -1;
            weft_archive_int32(archive, &bearer, -1, INT32_MAX);
            if (bearer >= 0) contact.bearers |= (uint8_t)(1 << k);
            if (bearer >= 0 && bearer < layout->rows)
                inverse_mass = fmax(inverse_mass, layout->inverse_mass[bearer]);
        }
        weft_archive_doubles(archive, &load, 1);
        contact.pressure = fmax(load, 0) * inverse_mass;
        weft_archive_vector(archive, &contact.slip);
        weft_archive_vector(archive, &contact.place);
        /* A key outlived the cloth that it was of. */
        if (find_sides(layout, key, &contact)) contacts->items[contacts->count++] = contact;
    }
}

static void read_history(weft_archive *archive, weft_state *state, weft_cache *cache) {
    weft_stepper *stepper = &cache->stepper;
    const int32_t rows = cache->mechanics.layout.rows, stride = cache->mechanics.layout.stride;
    if (!weft_archive_section(archive, "STEP", true)) return;
    weft_archive_history(archive, &state->history);
    for (int32_t i = 0; i <= stepper->method.past_steps; i++) {
        weft_sample *sample = i == 0 ? &stepper->now : &stepper->past[i - 1];
        weft_archive_planes(archive, sample->y.x, rows, stride);
        weft_archive_planes(archive, sample->y.v, rows, stride);
        weft_archive_planes(archive, sample->a, rows, stride);
        weft_archive_flag(archive, &sample->has_a);
    }
    if (stepper->differences[0].x)
        for (size_t i = 0; i < WEFT_COUNT_OF(stepper->differences); i++) {
            weft_archive_planes(archive, stepper->differences[i].x, rows, stride);
            weft_archive_planes(archive, stepper->differences[i].v, rows, stride);
        }
    if (stepper->newton.update) weft_archive_planes(archive, stepper->newton.update, rows, stride);
    state->has_acceleration = stepper->now.has_a;
    weft_archive_allocated(archive, weft_store_history(cache, state));
}

static void read_rates(weft_archive *archive, weft_state *state) {
    double of_blow_up[2]; /* whose account is opened anew */
    if (!weft_archive_section(archive, "STAB", true)) return;
    weft_archive_doubles(archive, of_blow_up, 2);
    weft_archive_flag(archive, &state->has_rates);
    weft_archive_doubles(archive, &state->rates.frequency_squared, 1);
    weft_archive_doubles(archive, &state->rates.damping, 1);
    weft_archive_require(archive,
                         !(state->rates.frequency_squared < 0 || state->rates.damping < 0));
}

/* It is there only if the world had been stepped, and holds only if it had not been edited since.
 */
static void read_simulation(weft_archive *archive, weft_state *state, weft_cache *cache) {
    if (!weft_archive_section(archive, "SIMU", false)) return;
    int32_t edits = NO_EDITS;
    bool pins_lagged = false;
    weft_archive_int32(archive, &edits, NO_EDITS, EDITS_OF_PARTICLES);
    weft_archive_flag(archive, &pins_lagged);
    read_warning(archive, state, WEFT_WARNED_OF_GAIN);
    read_warning(archive, state, WEFT_WARNED_OF_STRAIN);
    read_warning(archive, state, WEFT_WARNED_OF_LAG);
    read_warning(archive, state, WEFT_WARNED_OF_PINCH);
    if (edits != NO_EDITS) return;
    read_history(archive, state, cache);
    read_rates(archive, state);
}

void weft_read_version_1(weft_archive *archive, weft_state *state, weft_cache *cache,
                         bool steps_alike) {
    const weft_layout *layout = &cache->mechanics.layout;
    state->history = (weft_history){0};
    state->history_count = 0;
    state->has_acceleration = state->has_rates = state->budget.is_open = false;
    state->was_edited = true;
    state->has_bare_seams = false;
    for (int32_t c = 0; c < layout->model->cloth_count; c++)
        state->has_bare_seams |= layout->model->cloths[c].stitch_count > 0;
    state->warnings = 0;
    state->rest = (weft_rest){0};
    weft_forget_pattern(&state->solver);
    read_run(archive, state, layout->model);
    read_particles(archive, state, layout->model);
    read_contacts(archive, &state->contacts, layout);
    weft_archive_moves(archive, state, layout->model);
    weft_archive_poses(archive, state, layout->model);
    weft_archive_reactions(archive, state, layout->model);
    weft_archive_stats(archive, &state->stats);
    if (steps_alike) read_simulation(archive, state, cache);
}
