#include "world/state_archive.h"

static const double LATEST_TIME = 1e15;     /* s */
static const double SHORTEST_STEP = 1e-100; /* s: a controller could not grow out of less */

void weft_archive_stats(weft_archive *archive, weft_stats *stats) {
    int64_t *const counters[] = {&stats->steps,
                                 &stats->retried_steps,
                                 &stats->force_evaluations,
                                 &stats->newton_iterations,
                                 &stats->newton_limit_steps,
                                 &stats->linear_iterations,
                                 &stats->analyses,
                                 &stats->factorizations,
                                 &stats->solver_fallbacks,
                                 &stats->projection_iterations};
    double *const amounts[] = {&stats->factor_flops,       &stats->last_step,
                               &stats->total_seconds,      &stats->setup_seconds,
                               &stats->force_seconds,      &stats->assembly_seconds,
                               &stats->factor_seconds,     &stats->solve_seconds,
                               &stats->projection_seconds, &stats->contact_seconds};
    if (!weft_archive_section(archive, "STAT", true)) return;
    for (size_t i = 0; i < WEFT_COUNT_OF(counters); i++) {
        weft_archive_uint64(archive, (uint64_t *)counters[i]);
        weft_archive_require(archive, *counters[i] >= 0 && *counters[i] < INT64_MAX / 2);
    }
    for (size_t i = 0; i < WEFT_COUNT_OF(amounts); i++)
        weft_archive_doubles(archive, amounts[i], 1);
    if (archive->reading && archive->at == archive->end) { /* as in version 1 */
        stats->serial_seconds = 0;
        stats->sleeping_steps = 0;
        return;
    }
    weft_archive_doubles(archive, &stats->serial_seconds, 1);
    weft_archive_uint64(archive, (uint64_t *)&stats->sleeping_steps);
    weft_archive_require(archive,
                         stats->sleeping_steps >= 0 && stats->sleeping_steps <= stats->steps);
}

void weft_archive_time(weft_archive *archive, double *time, const weft_model *model) {
    weft_archive_doubles(archive, time, 1);
    weft_archive_require(archive, *time >= -model->preroll && *time < LATEST_TIME);
}

static void archive_run(weft_archive *archive, weft_state *state, const weft_model *model) {
    if (!weft_archive_section(archive, "WRLD", true)) return;
    weft_archive_time(archive, &state->time, model);
    weft_archive_flag(archive, &state->in_preroll);
    weft_archive_require(archive, state->in_preroll ? state->time <= 0 : state->time >= 0);
    weft_archive_flag(archive, &state->was_edited);
    weft_archive_flag(archive, &state->has_bare_seams);
    weft_archive_int32(archive, (int32_t *)&state->warnings, 0, INT32_MAX);
}

static void archive_driven_pin(weft_archive *archive, weft_particle_state *pin,
                               const weft_model *model, const weft_drive *drive) {
    weft_archive_vector(archive, &pin->target);
    if (drive->copy.source)
        weft_archive_int32(archive, &pin->copy_vertex, 0,
                           drive->copy.source->mesh.vertex_count - 1);
    if (!drive->collider) return;
    const int32_t triangles = model->colliders[drive->collider - 1].surface.triangle_count;
    if (triangles == 0) return;
    weft_archive_int32(archive, &pin->attachment.triangle, 0, triangles - 1);
    weft_archive_doubles(archive, &pin->attachment.u, 1);
    weft_archive_doubles(archive, &pin->attachment.v, 1);
}

static void archive_particles(weft_archive *archive, const weft_state *state,
                              const weft_model *model) {
    if (!weft_archive_section(archive, "PART", true)) return;
    for (int32_t i = 0; i < model->particle_count; i++) {
        const weft_particle_record *record = &model->particles[i];
        weft_particle_state *particle = &state->particles[i];
        weft_archive_vector(archive, &state->positions[i]);
        weft_archive_vector(archive, &state->velocities[i]);
        weft_archive_bytes(archive, &particle->stray_walls, 1);
        if (model->collider_count > 0)
            weft_archive_solid_contacts(archive, &state->solid_contacts[i], model->collider_count);
        if (record->drive) {
            archive_driven_pin(archive, particle, model, &model->drives[record->drive - 1]);
        } else if (record->fixed) {
            weft_archive_flag(archive, &particle->moving);
            if (particle->moving) weft_archive_vector(archive, &particle->target);
        }
    }
    for (int32_t i = 0; i < model->drive_count; i++)
        weft_archive_vector(archive, &state->drive_centers[i]);
}

void weft_archive_history(weft_archive *archive, weft_history *history) {
    weft_archive_int32(archive, &history->known_steps, 0, WEFT_MAX_STEPS);
    weft_archive_flag(archive, &history->jumped);
    weft_archive_int32(archive, &history->streak, -1, WEFT_MAX_NDF_ORDER + 1);
    weft_archive_int32(archive, &history->order, 0, WEFT_MAX_NDF_ORDER);
    weft_archive_doubles(archive, &history->step, 1);
    weft_archive_doubles(archive, &history->wanted_step, 1);
    weft_archive_require(archive, history->step >= 0 && (history->wanted_step == 0 ||
                                                         history->wanted_step >= SHORTEST_STEP));
}

static void archive_integrator(weft_archive *archive, weft_state *state, const weft_model *model) {
    if (!weft_archive_section(archive, "HIST", true)) return;
    weft_archive_history(archive, &state->history);
    weft_archive_flag(archive, &state->has_acceleration);
    weft_archive_int32(archive, &state->history_count, 0, WEFT_MAX_HISTORY_VECTORS);
    const size_t count = (size_t)model->particle_count * state->history_count;
    if (!weft_archive_allocated(
            archive, WEFT_RESERVE(state->history_vectors, state->capacity.history_vectors, count)))
        return;
    for (size_t i = 0; i < count; i++) weft_archive_vector(archive, &state->history_vectors[i]);
}

void weft_archive_fallbacks(weft_archive *archive, weft_fallbacks *fallbacks) {
    weft_archive_flag(archive, &fallbacks->cautious);
    weft_archive_flag(archive, &fallbacks->double_precision);
    weft_archive_flag(archive, &fallbacks->whole_matrix);
    weft_archive_flag(archive, &fallbacks->cholmod);
    weft_archive_int32(archive, &fallbacks->solves_left, 0,
                       WEFT_FIRST_FALLBACK_WAIT << WEFT_MOST_SETBACKS);
    weft_archive_int32(archive, &fallbacks->setbacks, 0, WEFT_MOST_SETBACKS);
}

static void archive_solver(weft_archive *archive, weft_solver_choices *choices) {
    if (!weft_archive_section(archive, "SOLV", true)) return;
    weft_archive_fallbacks(archive, &choices->fallbacks);
    weft_archive_flag(archive, &choices->has_analysis);
    weft_archive_int32(archive, &choices->solves_until_review, 0, WEFT_SOLVES_BEFORE_REVIEW);
    weft_archive_int32(archive, &choices->wasted, INT32_MIN / 2, INT32_MAX / 2);
    weft_archive_count(archive, &choices->coupling_count, 1);
    weft_archive_count(archive, &choices->contact_count, sizeof *choices->contacts);
    if (!weft_archive_allocated(
            archive,
            WEFT_RESERVE(choices->couplings, choices->coupling_capacity, choices->coupling_count) &&
                WEFT_RESERVE(choices->contacts, choices->contact_capacity, choices->contact_count)))
        return;
    if (choices->coupling_count > 0)
        weft_archive_bytes(archive, choices->couplings, choices->coupling_count);
    for (size_t i = 0; i < choices->contact_count; i++)
        for (int32_t k = 0; k < 4; k++)
            weft_archive_int32(archive, &choices->contacts[i][k], 0, INT32_MAX);
}

static void archive_room(weft_archive *archive, weft_room *room) {
    if (!weft_archive_section(archive, "ROOM", false)) return;
    double *const amounts[] = {&room->bare_factor_work, &room->bare_sweep_work, &room->price,
                               &room->iterations};
    for (size_t i = 0; i < WEFT_COUNT_OF(amounts); i++) {
        weft_archive_doubles(archive, amounts[i], 1);
        weft_archive_require(archive, *amounts[i] >= 0);
    }
    weft_archive_int32(archive, &room->refused, 0, INT32_MAX);
}

static void archive_stability(weft_archive *archive, weft_state *state) {
    weft_energy_budget *budget = &state->budget;
    if (!weft_archive_section(archive, "STAB", true)) return;
    weft_archive_flag(archive, &state->has_rates);
    weft_archive_flag(archive, &budget->is_open);
    weft_archive_flag(archive, &budget->had_surprise);
    double *const amounts[] = {&state->rates.frequency_squared,
                               &state->rates.damping,
                               &budget->since,
                               &budget->stored,
                               &budget->supplied,
                               &budget->driving_speed,
                               &budget->examined_speed};
    for (size_t i = 0; i < WEFT_COUNT_OF(amounts); i++)
        weft_archive_doubles(archive, amounts[i], 1);
    weft_archive_require(archive,
                         !(state->rates.frequency_squared < 0 || state->rates.damping < 0));
}

/* Without it, the world is awake. */
static void archive_rest(weft_archive *archive, weft_state *state, const weft_model *model) {
    weft_rest *rest = &state->rest;
    if (archive->reading) *rest = (weft_rest){0};
    if (!rest->is_asleep && !rest->is_watched && !archive->reading) return;
    if (!weft_archive_section(archive, "REST", false)) return;
    weft_archive_flag(archive, &rest->is_asleep);
    weft_archive_flag(archive, &rest->is_watched);
    weft_archive_flag(archive, &rest->was_calm);
    weft_archive_int32(archive, &rest->windows, 0, WEFT_WINDOWS_FOR_RATIO);
    weft_archive_doubles(archive, &rest->elapsed, 1);
    weft_archive_require(archive, rest->elapsed >= 0 && !(rest->is_asleep && rest->is_watched));
    const size_t count = rest->is_watched ? model->particle_count : 0;
    if (!weft_archive_allocated(
            archive, WEFT_RESERVE(state->rest_records, state->capacity.rest_records, count)))
        return;
    for (size_t i = 0; i < count; i++) {
        weft_archive_vector(archive, &state->rest_records[i].mean);
        weft_archive_vector(archive, &state->rest_records[i].shift);
        weft_archive_vector(archive, &state->rest_records[i].change);
        weft_archive_vector(archive, &state->rest_records[i].integral);
    }
}

/* They end with the last edge of a cloth. */
static void archive_creases(weft_archive *archive, weft_state *state, const weft_model *model) {
    if (archive->reading) state->crease_count = 0;
    if (state->crease_count == 0 && !archive->reading) return;
    if (!weft_archive_section(archive, "FOLD", false)) return;
    size_t count = state->crease_count;
    weft_archive_count(archive, &count, sizeof *state->creases);
    bool is_whole = false;
    for (int32_t c = 1; c <= model->cloth_count; c++)
        is_whole |= count == weft_count_edges_before(model, c);
    if (!weft_archive_require(archive, is_whole) ||
        !weft_archive_allocated(archive,
                                WEFT_RESERVE(state->creases, state->capacity.creases, count)))
        return;
    state->crease_count = count;
    weft_archive_doubles(archive, state->creases, count);
    for (size_t i = 0; i < count; i++)
        weft_archive_require(archive, fabs(state->creases[i]) <= M_PI);
}

void weft_archive_state(weft_archive *archive, weft_state *state, const weft_model *model) {
    archive_run(archive, state, model);
    archive_particles(archive, state, model);
    weft_archive_contacts(archive, &state->contacts, model);
    weft_archive_moves(archive, state, model);
    weft_archive_poses(archive, state, model);
    weft_archive_reactions(archive, state, model);
    archive_solver(archive, &state->solver);
    archive_room(archive, &state->solver.room);
    archive_stability(archive, state);
    archive_rest(archive, state, model);
    archive_creases(archive, state, model);
    weft_archive_stats(archive, &state->stats);
    archive_integrator(archive, state, model);
}

bool weft_state_suits(const weft_state *state, const weft_cache *cache) {
    double *vectors[WEFT_MAX_HISTORY_VECTORS];
    const bool has_orders = cache->stepper.differences[0].x != NULL;
    if (state->rest.is_watched && !cache->rest_records) return false;
    if (has_orders && state->history.known_steps > 0 && state->history.order == 0) return false;
    for (size_t i = 0; i < state->solver.contact_count; i++)
        for (int32_t k = 0; k < 4; k++)
            if (state->solver.contacts[i][k] >= cache->mechanics.layout.rows) return false;
    return state->history_count == 0 ||
           state->history_count == weft_list_history(&cache->stepper, vectors);
}
