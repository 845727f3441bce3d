#include "gradient/taped_step.h"

#include "weft/gradient.h"

enum { BLOCK_OVERHEAD = 128 }; /* bytes, of the arena and the system */

static void *take(weft_taped_step *taped, size_t count, size_t size) {
    taped->bytes += count * size + BLOCK_OVERHEAD;
    return weft_arena_allocate(&taped->arena, count, size);
}

static void *keep(weft_taped_step *taped, const void *items, size_t count, size_t size) {
    void *copy = take(taped, count, size);
    if (copy) weft_copy_bytes(copy, items, count * size);
    return copy;
}

static double *keep_vector(weft_taped_step *taped, const weft_step *step, const double *vector) {
    return keep(taped, vector, step->cache->system.size, sizeof *vector);
}

static const weft_pipeline *pipeline_of(const weft_step *step) {
    const weft_contact_stage *contact = &step->cache->mechanics.contact;
    return contact->uses_pipeline ? &contact->pipeline : NULL;
}

static void tape_start(weft_taped_step *taped, const weft_step *step) {
    const weft_pipeline *pipeline = pipeline_of(step);
    taped->start_x = keep_vector(taped, step, step->start.x);
    if (!pipeline) return;
    const weft_cached_pairs *cache = &pipeline->loads.cache;
    taped->cache.items = keep(taped, cache->items, cache->count, sizeof *cache->items);
    taped->cache.count = cache->count;
    const weft_collision_mesh *mesh = &pipeline->paths.mesh;
    for (int32_t point = mesh->layout->rows; point < mesh->point_count; point++) {
        if (vec3_length(pipeline->dents[point]) == 0) continue;
        taped->dents = keep(taped, pipeline->dents, mesh->point_count, sizeof(vec3));
        taped->roughness |= WEFT_ROUGH_PINCH;
        return;
    }
}

static double pressure_at(const weft_pipeline *pipeline, const weft_taped_stage *stage,
                          const weft_contact *contact) {
    const weft_contact_law law =
        weft_law_at(pipeline->paths.mesh.layout, contact, stage->x, stage->v);
    return law.depth > 0 ? law.depth * contact->tangent.stiffness : 0;
}

static weft_taped_contact tape_contact(weft_taped_step *taped, const weft_pipeline *pipeline,
                                       const weft_taped_stage *stage, int32_t index) {
    const weft_contact *contact = &pipeline->contacts.now.items[index];
    const weft_taped_contact own = {contact->pair,
                                    contact->separation,
                                    contact->share,
                                    pressure_at(pipeline, stage, contact),
                                    weft_pinch_pressure(&pipeline->pinches, contact),
                                    index,
                                    contact->is_held,
                                    .is_frozen = contact->from_impact};
    if (own.pressure > 0 && own.is_frozen) taped->roughness |= WEFT_ROUGH_IMPACT;
    if (own.pressure > own.most_pressure) taped->roughness |= WEFT_ROUGH_PINCH;
    return own;
}

/* Those of a first part that has a load: the rest of its contacts take a share of that. It only
 * counts them until the stage has room. */
static void tape_contacts(weft_taped_step *taped, const weft_pipeline *pipeline,
                          weft_taped_stage *stage) {
    const weft_contact *contacts = pipeline->contacts.now.items;
    const int32_t count = (int32_t)pipeline->contacts.now.count;
    stage->contact_count = 0;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        const weft_primitive_pair *pair = &contacts[first].pair;
        bool is_loaded = false;
        do {
            is_loaded |= pressure_at(pipeline, stage, &contacts[end++]) > 0;
        } while (end < count && weft_shares_run(&pipeline->paths.mesh, pair, &contacts[end].pair));
        for (int32_t i = first; is_loaded && i < end; i++, stage->contact_count++)
            if (stage->contacts)
                stage->contacts[stage->contact_count] = tape_contact(taped, pipeline, stage, i);
    }
}

void weft_tape_stage(weft_taped_step *taped, const weft_step *step,
                     const weft_implicit_equation *equation, weft_phase solution, bool converged) {
    const weft_mechanics *mechanics = &step->cache->mechanics;
    const int32_t size = step->cache->system.size, pins = mechanics->layout.fixed_count;
    if (taped->stage_count == 0) tape_start(taped, step);
    if (!converged) taped->roughness |= WEFT_ROUGH_UNCONVERGED;
    weft_taped_stage *stage = &taped->stages[taped->stage_count++];
    *stage = (weft_taped_stage){.time = equation->time, .gamma = equation->gamma};
    stage->x = keep_vector(taped, step, solution.x);
    stage->v = keep_vector(taped, step, solution.v);
    stage->change = take(taped, size, sizeof(double));
    stage->multiplier = take(taped, size, sizeof(double));
    stage->pin_adjoints.x = take(taped, pins, sizeof(vec3));
    stage->pin_adjoints.v = take(taped, pins, sizeof(vec3));
    if (taped->arena.failed) return;
    weft_add_scaled(mechanics->pool, size, stage->change, solution.v, -1, equation->base_v);
    weft_mechanics_drive(mechanics, stage->time, stage->x, stage->v);
    if (!pipeline_of(step)) return;
    tape_contacts(taped, pipeline_of(step), stage);
    stage->contacts = take(taped, stage->contact_count, sizeof *stage->contacts);
    if (stage->contacts) tape_contacts(taped, pipeline_of(step), stage);
}

/* BDF2 starts by a Runge-Kutta method whose last stage is its result. After a jump it takes a step
 * of backward Euler, whose gamma is h. */
static void weigh_bases(weft_taped_step *taped, const weft_method *method) {
    if (taped->stage_count == 2)
        taped->stages[1].earlier_share = method->butcher->a[1][0] / method->butcher->a[0][0];
    else if (taped->stages[0].gamma != taped->h)
        taped->stages[0].earlier_share = method->multistep->past[1];
}

void weft_tape_step_end(weft_taped_step *taped, const weft_step *step, bool is_frame) {
    const weft_stepper *stepper = &step->cache->stepper;
    taped->bytes += sizeof *taped;
    taped->time = step->start.time;
    taped->h = step->h;
    if (step->was_displaced) taped->roughness |= WEFT_ROUGH_FAIL_SAFE;
    if (step->cache->rest.is_asleep) taped->roughness |= WEFT_ROUGH_ASLEEP;
    if (is_frame) {
        taped->end.x = keep_vector(taped, step, stepper->now.y.x);
        taped->end.v = keep_vector(taped, step, stepper->now.y.v);
    }
    if (taped->stage_count == 0 || taped->arena.failed) return;
    weigh_bases(taped, &stepper->method);
    const weft_taped_stage *last = &taped->stages[taped->stage_count - 1];
    for (int32_t i = 0; i < last->contact_count; i++)
        if (pipeline_of(step)->contacts.now.items[last->contacts[i].index].was_absorbed)
            last->contacts[i].impact = take(taped, 1, sizeof(weft_taped_impact));
}
