#include "contact/pipeline.h"

#include "contact/dents.h"
#include "contact/pair_law.h"
#include "contact/pair_reactions.h"
#include "contact/untangle.h"

/* Of all contacts: fewer are not worth taking a whole step again for. */
static const double FEW_SNAGS = 0.005;

static const double HARD_IMPACT = 0.2; /* m/s lost within one step */

bool weft_pipeline_create(weft_pipeline *pipeline, const weft_layout *layout) {
    *pipeline = (weft_pipeline){0};
    weft_arena *arena = &pipeline->arena;
    weft_paths *paths = &pipeline->paths;
    if (!weft_collision_mesh_create(&paths->mesh, arena, layout, false) ||
        !weft_sweep_create(&paths->sweep, layout, arena))
        return false;
    if (!weft_pipeline_has_work(pipeline)) return true;
    vec3 **arrays[] = {&paths->start, &paths->end, &paths->undented_end, &pipeline->unresolved,
                       &pipeline->dents};
    for (size_t i = 0; i < WEFT_COUNT_OF(arrays); i++)
        *arrays[i] = WEFT_NEW(arena, vec3, paths->mesh.point_count);
    pipeline->incidence.start = WEFT_NEW(arena, int32_t, layout->rows + 2);
    pipeline->next_incidence.start = WEFT_NEW(arena, int32_t, layout->rows + 2);
    pipeline->tangled = WEFT_NEW(arena, bool, paths->mesh.point_count);
    return weft_broad_phase_create(&pipeline->broad_phase, arena, paths) &&
           weft_layers_create(&pipeline->layers, arena, &pipeline->broad_phase) &&
           weft_contacts_create(&pipeline->contacts, arena, &pipeline->broad_phase,
                                pipeline->tangled) &&
           weft_pinches_create(&pipeline->pinches, arena, paths, pipeline->dents) &&
           weft_loads_create(&pipeline->loads, arena, &pipeline->contacts, &pipeline->pinches) &&
           weft_impact_zones_create(&pipeline->zones, arena, &pipeline->broad_phase,
                                    &pipeline->pinches, pipeline->tangled);
}

void weft_pipeline_release(weft_pipeline *pipeline) {
    weft_impact_zones_release(&pipeline->zones);
    weft_loads_release(&pipeline->loads);
    weft_contacts_release(&pipeline->contacts);
    weft_broad_phase_release(&pipeline->broad_phase);
    weft_arena_release(&pipeline->arena);
    *pipeline = (weft_pipeline){0};
}

bool weft_pipeline_has_work(const weft_pipeline *pipeline) {
    const weft_collision_mesh *mesh = &pipeline->paths.mesh;
    if (pipeline->paths.sweep.solid_count > 0 && mesh->kinds & (WEFT_OF_CLOTH | WEFT_LOOSE))
        return true;
    return mesh->triangle_count > 1 && weft_kinds_meet(mesh->kinds, mesh->kinds);
}

void weft_pipeline_measure(weft_pipeline *pipeline) {
    weft_collision_mesh_measure(&pipeline->paths.mesh);
    weft_broad_phase_measure(&pipeline->broad_phase);
}

bool weft_pipeline_load(weft_pipeline *pipeline, const weft_state *state, const double *x) {
    const weft_collision_mesh *mesh = &pipeline->paths.mesh;
    pipeline->was_edited = state->was_edited;
    weft_load_marks(mesh, &state->contacts, pipeline->dents, pipeline->tangled);
    weft_load_layers(&pipeline->layers, &state->contacts);
    weft_sweep_place(&pipeline->paths.sweep, state->time, state->time);
    return weft_load_cached_pairs(&pipeline->loads.cache, mesh, &state->contacts,
                                  pipeline->paths.sweep.after, x);
}

bool weft_pipeline_store(const weft_pipeline *pipeline, weft_state *state) {
    if (!weft_reserve_sortings(&state->contacts, (size_t)pipeline->layers.count) ||
        !weft_store_contact_cache(&pipeline->loads.cache, &pipeline->paths.mesh, pipeline->dents,
                                  pipeline->tangled, &state->contacts))
        return false;
    weft_store_layers(&pipeline->layers, &state->contacts);
    return true;
}

void weft_pipeline_begin(weft_pipeline *pipeline, double time, const double *x, double h) {
    weft_paths *paths = &pipeline->paths;
    paths->start_time = time;
    weft_place_rows(&paths->mesh, x, paths->start);
    weft_place_colliders(&paths->mesh, time, paths->start);
    for (int32_t point = paths->mesh.layout->rows; point < paths->mesh.point_count; point++)
        paths->start[point] = vec3_add(paths->start[point], pipeline->dents[point]);
    weft_begin_loads(&pipeline->loads, h);
    weft_begin_layers(&pipeline->layers);
    pipeline->has_end = false;
}

static void untangle(weft_pipeline *pipeline, double *x, weft_recovery *recovery) {
    recovery->moved |= weft_untangle(&pipeline->broad_phase, x, pipeline->dents, pipeline->tangled,
                                     &recovery->tangle);
}

weft_recovery weft_pipeline_recover(weft_pipeline *pipeline, double *x) {
    weft_recovery recovery = {0};
    weft_release_dents(pipeline->dents, &pipeline->broad_phase);
    weft_release_tangles(pipeline->tangled, &pipeline->broad_phase);
    if (pipeline->was_edited) {
        weft_unsort_crossed_layers(&pipeline->layers, pipeline->tangled);
        untangle(pipeline, x, &recovery);
    }
    pipeline->was_edited = false;
    recovery.moved |= weft_sort_layers(&pipeline->layers, pipeline->loads.step, x, pipeline->dents,
                                       pipeline->tangled);
    if (weft_hand_over_layers(&pipeline->layers)) {
        untangle(pipeline, x, &recovery);
        recovery.wrong_layers = weft_judge_layers(&pipeline->layers);
    }
    return recovery;
}

/* Paths that the fail-safe has changed stay so for as long as the end that they came from. */
void weft_pipeline_place_end(weft_pipeline *pipeline, double time, const double *x) {
    weft_paths *paths = &pipeline->paths;
    const weft_layout *layout = paths->mesh.layout;
    const bool has_colliders = pipeline->has_end && time == paths->end_time;
    bool is_same = has_colliders;
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 to = weft_row_get(layout, x, row), was = pipeline->unresolved[row];
        is_same &= to.x == was.x && to.y == was.y && to.z == was.z;
        pipeline->unresolved[row] = to;
    }
    if (is_same) return;
    const bool may_be_dented = pipeline->is_resolved;
    WEFT_COPY_ITEMS(paths->end, pipeline->unresolved, layout->rows);
    pipeline->is_clear = pipeline->is_resolved = false;
    pipeline->report = (weft_impact_report){0};
    if (has_colliders && !may_be_dented) return;
    pipeline->has_end = true;
    paths->end_time = time;
    weft_sweep_place(&paths->sweep, paths->start_time, time);
    weft_place_colliders(&paths->mesh, time, paths->undented_end);
    for (int32_t point = paths->mesh.layout->rows; point < paths->mesh.point_count; point++)
        paths->end[point] = pipeline->unresolved[point] =
            vec3_add(paths->undented_end[point],
                     weft_dent_after(pipeline->dents[point], time - paths->start_time));
}

/* Returns whether the forces have changed. */
static bool find_contacts(weft_pipeline *pipeline, double time, const double *x,
                          weft_progress progress, bool is_swinging) {
    weft_contacts *contacts = &pipeline->contacts;
    const bool solved = progress != WEFT_GUESSED;
    if (!solved) weft_forget_pinches(&pipeline->pinches);
    contacts->holds = progress == WEFT_STALLED || (solved && contacts->holds);
    weft_pipeline_place_end(pipeline, time, x);
    weft_find_contacts(contacts, solved);
    pipeline->is_clear = !contacts->has_impacts;
    weft_index_contacts(&pipeline->next_incidence, &pipeline->arena, &contacts->next,
                        pipeline->paths.mesh.layout->rows);
    weft_find_pinches(&pipeline->pinches, &contacts->next, &pipeline->next_incidence);
    const int32_t changes = weft_find_loads(&pipeline->loads, solved, is_swinging);
    if (progress == WEFT_CONVERGED && changes == 0) return false;
    weft_adopt_contacts(contacts);
    const weft_incidence earlier = pipeline->incidence;
    pipeline->incidence = pipeline->next_incidence;
    pipeline->next_incidence = earlier;
    return contacts->now.count + contacts->next.count > 0;
}

void weft_pipeline_detect(weft_pipeline *pipeline, double time, const double *x) {
    find_contacts(pipeline, time, x, WEFT_GUESSED, false);
    pipeline->awaits_solve = true;
}

bool weft_pipeline_update(weft_pipeline *pipeline, double time, const double *x,
                          weft_progress progress, bool is_swinging) {
    const bool was_detected = pipeline->awaits_solve && time == pipeline->paths.end_time;
    pipeline->awaits_solve = false;
    return !was_detected && find_contacts(pipeline, time, x, progress, is_swinging);
}

static bool is_snag(const weft_pipeline *pipeline, const weft_contact *contact,
                    const double *start_v) {
    const weft_paths *paths = &pipeline->paths;
    const int32_t *rows = contact->pair.points;
    if (!contact->from_impact || weft_pair_collider(&paths->mesh, &contact->pair)) return false;
    vec3 way = {0};
    for (int32_t k = 0; k < 4; k++)
        way = vec3_add_scaled(way, pipeline->loads.step * contact->separation.weights[k],
                              weft_row_get(paths->mesh.layout, start_v, rows[k]));
    const double size =
        fmax(vec3_distance(paths->start[rows[2]], paths->start[rows[3]]), paths->mesh.spacing);
    for (int32_t k = 0; k < 4; k++)
        if (vec3_length(vec3_cross(way, pipeline->loads.normals[rows[k]])) > size) return true;
    return false;
}

bool weft_pipeline_has_snagged(const weft_pipeline *pipeline, const double *start_v) {
    const weft_contact_list *contacts = &pipeline->contacts.now;
    int32_t snags = 0;
    for (size_t i = 0; i < contacts->count; i++)
        if (is_snag(pipeline, &contacts->items[i], start_v)) snags++;
    return snags > FEW_SNAGS * (double)contacts->count;
}

void weft_pipeline_add_reactions(const weft_pipeline *pipeline, weft_phase at, vec3 *forces) {
    const weft_collision_mesh *mesh = &pipeline->paths.mesh;
    const weft_contact_list *contacts = &pipeline->contacts.now;
    for (size_t i = 0; i < contacts->count; i++) {
        const weft_contact *contact = &contacts->items[i];
        if (weft_collider_point_of(mesh, &contact->pair) < 0) continue;
        const weft_contact_law law = weft_law_at(mesh->layout, contact, at.x, at.v);
        if (law.depth <= 0 && law.limit == 0) continue;
        vec3 places[4] = {0};
        for (int32_t k = 0; k < 4; k++)
            if (!weft_is_collider_point(mesh, contact->pair.points[k]))
                places[k] = weft_row_get(mesh->layout, at.x, contact->pair.points[k]);
        weft_push_pair_collider(mesh, forces, &contact->pair, contact->separation.weights, places,
                                weft_contact_law_force(&law));
    }
}

/* Coulomb's limit holds for the solve's friction and the stop's together. So a stop that takes back
 * a rebound also takes back the friction that came with it. */
vec3 weft_stopping_impulse(const weft_collision_mesh *mesh, const weft_contact *contact,
                           const vec3 *positions, double gamma, const vec3 v[4]) {
    const double *weights = contact->separation.weights;
    vec3 x[4];
    weft_gather_pair(&contact->pair, positions, x);
    const weft_contact_law law =
        weft_law_of_contact(contact, weft_weighted_sum(weights, x),
                            vec3_add(contact->collider_velocity, weft_weighted_sum(weights, v)));
    const vec3 halt = vec3_scale(-1 / weft_contact_inverse_mass(mesh, contact), law.velocity);
    const double across = vec3_dot(halt, law.normal);
    const vec3 given = vec3_scale(-gamma * law.grip_stiffness, weft_contact_held_slip(&law));
    const vec3 wanted = vec3_add(given, vec3_add_scaled(halt, -across, law.normal));
    const double size = vec3_length(wanted);
    const double limit =
        fmax(gamma * law.limit + weft_pair_friction(mesh, &contact->pair, weights) * across, 0);
    return size > limit ? vec3_add_scaled(halt, limit / size - 1, wanted) : halt;
}

vec3 weft_stop_contact(const weft_collision_mesh *mesh, const weft_contact *contact,
                       const vec3 *positions, double gamma, double *v) {
    const weft_layout *layout = mesh->layout;
    vec3 before[4];
    weft_gather_rows(layout, &contact->pair, v, before);
    const vec3 impulse = weft_stopping_impulse(mesh, contact, positions, gamma, before);
    for (int32_t k = 0; k < 4; k++) {
        const int32_t row = contact->pair.points[k];
        if (row < layout->rows)
            weft_row_add(
                layout, v, row,
                vec3_scale(contact->separation.weights[k] * layout->inverse_mass[row], impulse));
    }
    return impulse;
}

/* A method that remembers earlier steps would turn a sudden stop into a bounce. So after a hard
 * impact that the step was too long to follow, the two sides move together. A damping of the user's
 * own is left to act. */
static bool is_hard_impact(const weft_pipeline *pipeline, const weft_contact *contact) {
    const weft_collision_mesh *mesh = &pipeline->paths.mesh;
    const weft_collider *collider = weft_pair_collider(mesh, &contact->pair);
    const double h = pipeline->loads.step;
    if (contact->was_loaded || (collider && collider->damping != WEFT_AUTO) ||
        h * h * contact->tangent.stiffness < M_PI * M_PI)
        return false;
    double last_load = 0;
    for (int32_t k = 0; k < 4; k++)
        if (!weft_is_collider_point(mesh, contact->pair.points[k]))
            last_load = fmax(last_load, pipeline->loads.pressures[contact->pair.points[k]]);
    const double pressure = weft_contact_pressure(contact, pipeline->unresolved);
    return h * (pressure - last_load) >= HARD_IMPACT &&
           contact->mass * weft_contact_inverse_mass(mesh, contact) >= 0.25;
}

bool weft_pipeline_settle(weft_pipeline *pipeline, double end_time, double gamma, weft_phase end,
                          vec3 *impulses) {
    const weft_contact_list *contacts = &pipeline->contacts.now;
    const weft_collision_mesh *mesh = &pipeline->paths.mesh;
    bool changed = false;
    weft_pipeline_place_end(pipeline, end_time, end.x);
    for (size_t i = 0; i < contacts->count; i++) {
        weft_contact *contact = &contacts->items[i];
        contact->was_absorbed = is_hard_impact(pipeline, contact);
        if (!contact->was_absorbed) continue;
        const vec3 impulse = weft_stop_contact(mesh, contact, pipeline->unresolved, gamma, end.v);
        weft_push_pair_holders(mesh, impulses, &contact->pair, contact->separation.weights,
                               pipeline->unresolved, impulse);
        changed = true;
    }
    weft_cache_loads(&pipeline->loads, pipeline->unresolved);
    return changed;
}

/* Does nothing twice for one end. */
static void resolve_impacts(weft_pipeline *pipeline, double time, const double *x) {
    weft_pipeline_place_end(pipeline, time, x);
    if (pipeline->is_clear) return;
    pipeline->report = weft_resolve_impacts(&pipeline->zones);
    pipeline->is_clear = pipeline->is_resolved = true;
}

bool weft_pipeline_would_stretch(weft_pipeline *pipeline, double time, const double *x,
                                 double strain) {
    const weft_paths *paths = &pipeline->paths;
    const double most = strain * paths->mesh.spacing;
    resolve_impacts(pipeline, time, x);
    for (int32_t row = 0; row < paths->mesh.layout->rows; row++) {
        const vec3 change = vec3_subtract(paths->end[row], pipeline->unresolved[row]);
        if (vec3_dot(change, change) > most * most && !weft_is_loose_point(&paths->mesh, row))
            return true;
    }
    return false;
}

static void take_dents(const weft_pipeline *pipeline, weft_impact_report *report) {
    const weft_paths *paths = &pipeline->paths;
    const double h = paths->end_time - paths->start_time;
    for (int32_t point = paths->mesh.layout->rows; point < paths->mesh.point_count; point++) {
        vec3 *dent = &pipeline->dents[point];
        *dent = weft_dent_after(*dent, h);
        const vec3 more = vec3_subtract(paths->end[point], pipeline->unresolved[point]);
        *dent = vec3_add(*dent, more);
        if (vec3_dot(more, more) > 0 && vec3_length(*dent) > 2 * paths->mesh.radius[point]) {
            report->pinched = true;
            report->pinch = paths->end[point];
        }
    }
}

weft_impact_report weft_pipeline_resolve(weft_pipeline *pipeline, weft_phase end, vec3 *impulses) {
    const weft_paths *paths = &pipeline->paths;
    const weft_layout *layout = paths->mesh.layout;
    resolve_impacts(pipeline, paths->end_time, end.x);
    weft_impact_report report = pipeline->report;
    take_dents(pipeline, &report);
    if (pipeline->is_resolved)
        weft_add_reactions(layout, impulses, 1 / pipeline->loads.step, pipeline->zones.reactions);
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 change = vec3_subtract(paths->end[row], weft_row_get(layout, end.x, row));
        if (vec3_dot(change, change) == 0) continue;
        report.moved = true;
        weft_row_set(layout, end.x, row, paths->end[row]);
        if (layout->mass[row] > 0)
            weft_row_add(layout, end.v, row, vec3_scale(1 / pipeline->loads.step, change));
    }
    return report;
}
