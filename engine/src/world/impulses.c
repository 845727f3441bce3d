#include "world/impulses.h"

#include "forces/soft_pins.h"
#include "integrate/quadrature.h"
#include "model/reactions.h"

void weft_watch_reactions(const weft_step *step, const weft_schedule *schedule) {
    weft_quadrature *quadrature = &step->cache->stepper.quadrature;
    quadrature->is_on = quadrature->size > 0 && (step->implicit || weft_is_near_arrival(schedule));
    weft_mechanics *mechanics = &step->cache->mechanics;
    mechanics->watches_pins = mechanics->contact.solids.is_watched = quadrature->is_on;
}

/* Newton's last update comes after its last evaluation, and stiff cloth makes much force of it. */
void weft_find_reactions(const weft_step *step, weft_point at, bool is_solution, vec3 *forces) {
    const weft_mechanics *mechanics = &step->cache->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_contact_stage *contact = &mechanics->contact;
    const weft_evaluation evaluation = weft_step_evaluation(step, at);
    if (is_solution) {
        weft_mechanics_drive(mechanics, at.time, at.x, at.v);
        weft_mechanics_load_pins(mechanics, &evaluation);
    }
    weft_clear_reactions(layout, forces);
    if (contact->uses_solids) weft_solids_add_reactions(&contact->solids, &evaluation, forces);
    if (contact->uses_pipeline)
        weft_pipeline_add_reactions(&contact->pipeline, (weft_phase){at.x, at.v}, forces);
    weft_drive_cursor cursor;
    weft_start_cursor(&cursor, at.time);
    for (int32_t i = 0; i < layout->pin_count; i++) {
        const int32_t row = layout->pin_rows[i];
        forces[weft_entry_of_pin(layout, row)] =
            layout->mass[row] > 0
                ? vec3_scale(-1, weft_soft_pin_pull(&cursor, layout, &evaluation, row))
                : weft_row_get(layout, mechanics->pin_forces, row);
    }
}

/* The forces see no mass at a hard pin. Its holder bears its weight and its inertia too. */
static void count_pin_masses(const weft_step *step, vec3 *impulses) {
    const weft_layout *layout = &step->cache->mechanics.layout;
    const vec3 fall = vec3_scale(step->h, vec3_from(layout->model->fields.gravity));
    for (int32_t i = 0; i < layout->pin_count; i++) {
        const int32_t row = layout->pin_rows[i];
        const vec3 gain = vec3_subtract(weft_row_get(layout, step->end.v, row),
                                        weft_row_get(layout, step->start.v, row));
        weft_push_pin(layout, impulses, row,
                      vec3_scale(weft_row_particle(layout, row)->mass, vec3_subtract(fall, gain)));
    }
}

vec3 *weft_count_step_impulses(const weft_step *step, const weft_schedule *schedule) {
    const weft_stepper *stepper = &step->cache->stepper;
    const weft_layout *layout = &step->cache->mechanics.layout;
    weft_impulses *impulses = &step->cache->impulses;
    if (!stepper->quadrature.is_on) return step->implicit ? impulses->sums : NULL;
    if (impulses->span == 0 || stepper->controller || impulses->step != schedule->steps_left) {
        weft_clear_reactions(layout, impulses->sums);
        impulses->span = 0;
        impulses->step = schedule->steps_left;
    }
    impulses->span += step->h;
    weft_add_reactions(layout, impulses->sums, 1, (const vec3 *)stepper->quadrature.integral);
    count_pin_masses(step, impulses->sums);
    return impulses->sums;
}

static int32_t nearest_solid(const weft_sweep *sweep, int32_t row, vec3 x) {
    int32_t nearest = -1;
    double least = INFINITY;
    for (int32_t c = weft_next_solid(sweep, -1); c >= 0; c = weft_next_solid(sweep, c)) {
        const double distance = weft_obstacle_surface(&sweep->after[c], x).distance;
        if (distance >= least || !weft_row_meets(sweep->layout, row, sweep->after[c].shape))
            continue;
        least = distance;
        nearest = c;
    }
    return nearest;
}

/* The collider that blocked each free row in the projection, or -1. */
static void find_holders(const weft_step *step, int32_t *holders) {
    const weft_projection *projection = &step->cache->projection;
    const weft_layout *layout = &step->cache->mechanics.layout;
    const weft_pipeline *pipeline = &step->cache->mechanics.contact.pipeline;
    for (int32_t row = 0; row < layout->rows; row++)
        holders[row] =
            projection->confines && vec3_length(projection->blocked[row]) > 0
                ? nearest_solid(projection->sweep, row, weft_row_get(layout, step->end.x, row))
                : -1;
    for (size_t i = 0; !projection->confines && i < pipeline->loads.cache.count; i++) {
        const weft_cached_pair *cached = &pipeline->loads.cache.items[i];
        const int32_t point = weft_collider_point_of(&pipeline->paths.mesh, &cached->pair);
        for (int32_t k = 0; point >= 0 && k < 4; k++) {
            const int32_t row = cached->pair.points[k];
            if (row < layout->rows && vec3_distance(projection->blocked[row], cached->normal) == 0)
                holders[row] = weft_collider_of(&pipeline->paths.mesh, point);
        }
    }
}

static bool is_held(const weft_layout *layout, const int32_t *holders, int32_t row) {
    return layout->mass[row] == 0 ? layout->pin_of[row] >= 0 : holders[row] >= 0;
}

/* A projection that struggles, or that cloth blocks, does not keep momentum. The holders share what
 * is missing by their loads, so that together they get all that the cloth has lost. */
void weft_count_projection_impulses(const weft_step *step) {
    const weft_projection *projection = &step->cache->projection;
    const weft_layout *layout = &step->cache->mechanics.layout;
    const weft_impulses *impulses = &step->cache->impulses;
    if (!step->cache->stepper.quadrature.is_on) return;
    find_holders(step, impulses->holders);
    vec3 missing = {0};
    double all_loads = 0;
    for (int32_t row = 0; row < layout->rows; row++) {
        missing = vec3_add_scaled(missing, -layout->mass[row],
                                  weft_row_get(layout, projection->unprojected, row));
        if (!is_held(layout, impulses->holders, row)) continue;
        missing = vec3_subtract(missing, projection->borne[row]);
        all_loads += vec3_length(projection->borne[row]);
    }
    for (int32_t row = 0; all_loads > 0 && row < layout->rows; row++) {
        if (!is_held(layout, impulses->holders, row)) continue;
        const vec3 load = projection->borne[row];
        const vec3 impulse =
            vec3_scale(1 / step->h, vec3_add_scaled(load, vec3_length(load) / all_loads, missing));
        if (layout->mass[row] == 0)
            weft_push_pin(layout, impulses->sums, row, impulse);
        else
            weft_push_collider(impulses->sums, impulses->holders[row],
                               weft_row_get(layout, step->end.x, row), impulse);
    }
}

void weft_load_past_reactions(weft_cache *cache, const weft_state *state) {
    weft_quadrature *quadrature = &cache->stepper.quadrature;
    double *vectors[WEFT_MAX_PAST_INTEGRANDS];
    const size_t count = weft_list_past_integrands(&cache->stepper, vectors),
                 size = quadrature->size;
    quadrature->knows_past = size > 0 && state->past_reaction_count == count * size;
    for (size_t i = 0; quadrature->knows_past && i < count; i++)
        WEFT_COPY_ITEMS(vectors[i], state->past_reactions + i * size, size);
}

bool weft_reserve_reactions(const weft_cache *cache, weft_state *state) {
    double *vectors[WEFT_MAX_PAST_INTEGRANDS];
    const size_t count = weft_list_past_integrands(&cache->stepper, vectors);
    return WEFT_RESERVE(state->past_reactions, state->capacity.past_reactions,
                        count * cache->stepper.quadrature.size);
}

static void store_past_reactions(const weft_stepper *stepper, weft_state *state) {
    double *vectors[WEFT_MAX_PAST_INTEGRANDS];
    const size_t size = stepper->quadrature.size;
    const size_t count =
        stepper->quadrature.knows_past ? weft_list_past_integrands(stepper, vectors) : 0;
    for (size_t i = 0; i < count; i++)
        WEFT_COPY_ITEMS(state->past_reactions + i * size, vectors[i], size);
    state->past_reaction_count = count * size;
}

/* A pin that is attached to a collider passes its load on. */
void weft_store_reactions(const weft_cache *cache, weft_state *state) {
    const weft_layout *layout = &cache->mechanics.layout;
    const weft_model *model = layout->model;
    const vec3 *impulses = cache->impulses.sums;
    store_past_reactions(&cache->stepper, state);
    state->lacks_reactions = false;
    if (cache->impulses.span == 0) return;
    const double rate = 1 / cache->impulses.span;
    for (ptrdiff_t c = 0; c < model->collider_count; c++)
        state->reactions[c] =
            (weft_wrench){vec3_scale(rate, impulses[2 * c]), vec3_scale(rate, impulses[2 * c + 1])};
    for (int32_t i = 0; i < layout->pin_count; i++) {
        const int32_t row = layout->pin_rows[i], index = layout->index_of[row];
        const int32_t drive = model->particles[index].drive;
        const vec3 force = vec3_scale(rate, impulses[weft_entry_of_pin(layout, row)]);
        state->particles[index].reaction = force;
        if (drive && model->drives[drive - 1].collider)
            weft_add_force_at(&state->reactions[model->drives[drive - 1].collider - 1],
                              state->positions[index], force);
    }
}
