#include "gradient/contact_runs.h"

#include <string.h>

enum {
    CONTACTS_PER_TASK = 128,
    SPARE_ROOM = 8 /* so that no two workers write to one cache line */
};

/* m: a converged step leaves a contact as deep as its load explains, to within this. */
static const double CONVERGED_MISFIT = 1e-9;

/* m: damping jumps where a contact ends, so one with a load counts as deeper than any nudge. */
static const double LEAST_DEPTH = 1e-7;

bool weft_place_stage(weft_contact_runs *runs, const weft_taped_step *step,
                      const weft_taped_stage *stage) {
    weft_pipeline *pipeline = runs->pipeline;
    weft_cached_pairs *cache = &pipeline->loads.cache;
    const size_t dent_bytes = pipeline->paths.mesh.point_count * sizeof(vec3);
    if (!WEFT_RESERVE(cache->items, cache->capacity, step->cache.count)) return false;
    cache->count = step->cache.count;
    WEFT_COPY_ITEMS(cache->items, step->cache.items, cache->count);
    if (step->dents)
        memcpy(pipeline->dents, step->dents, dent_bytes);
    else
        memset(pipeline->dents, 0, dent_bytes);
    weft_pipeline_begin(pipeline, step->time, step->start_x, step->h);
    weft_pipeline_place_end(pipeline, stage->time, stage->x);
    runs->stage = stage;
    return true;
}

weft_range weft_run_at(const weft_contact_runs *runs, int32_t first) {
    const weft_taped_contact *contacts = runs->stage->contacts;
    int32_t end = first + 1;
    while (end < runs->stage->contact_count &&
           weft_shares_run(&runs->pipeline->paths.mesh, &contacts[first].pair, &contacts[end].pair))
        end++;
    return (weft_range){first, end};
}

typedef struct visit_job {
    const weft_contact_runs *runs;
    weft_run_visitor *visit;
    void *context;
} visit_job;

static int32_t first_of_task(const weft_taped_stage *stage, int32_t task) {
    int32_t i = task * CONTACTS_PER_TASK;
    while (i > 0 && i < stage->contact_count &&
           weft_first_of(&stage->contacts[i - 1].pair) == weft_first_of(&stage->contacts[i].pair))
        i++;
    return i < stage->contact_count ? i : stage->contact_count;
}

static void visit_task(void *context, int32_t task, int32_t worker) {
    const visit_job *job = context;
    weft_contact_runs own = *job->runs;
    own.contacts += worker * (own.longest + SPARE_ROOM);
    own.forces += worker * (own.longest + SPARE_ROOM);
    const int32_t end = first_of_task(own.stage, task + 1);
    for (weft_range run = {.end = first_of_task(own.stage, task)}; run.end < end;) {
        run = weft_run_at(&own, run.end);
        job->visit(&own, run, job->context);
    }
}

void weft_visit_runs(const weft_contact_runs *runs, weft_run_visitor *visit, void *context) {
    weft_parallel_for(runs->pipeline->paths.mesh.layout->pool,
                      (runs->stage->contact_count + CONTACTS_PER_TASK - 1) / CONTACTS_PER_TASK,
                      visit_task, &(visit_job){runs, visit, context});
}

/* One that the search would no longer find, as it lies on the border to another, stays as it was.
 */
static void find_separations(const weft_contact_runs *runs, weft_range run) {
    const weft_paths *paths = &runs->pipeline->paths;
    const weft_taped_contact *taped = runs->stage->contacts + run.first;
    const int32_t count = run.end - run.first;
    for (int32_t i = 0; i < count; i++) {
        weft_contact *contact = &runs->contacts[i];
        contact->pair = taped[i].pair;
        contact->share = taped[i].is_frozen
                             ? 0
                             : weft_find_proximity(paths, &contact->pair, INFINITY,
                                                   taped[i].is_held, &contact->separation);
        contact->from_impact = contact->share == 0;
        if (!contact->from_impact) continue;
        contact->separation = taped[i].separation;
        contact->share = taped[i].share;
    }
    if (count > 1) weft_share_load(paths, runs->contacts, count);
}

void weft_separate_run(const weft_contact_runs *runs, weft_range run) {
    find_separations(runs, run);
    for (int32_t i = run.first; i < run.end; i++)
        runs->contacts[i - run.first].separation.offset += runs->stage->contacts[i].depth_error;
}

static const weft_cached_pair *forerunner_of(const weft_loads *loads,
                                             const weft_taped_contact *taped) {
    return taped->cached < 0 ? NULL : &loads->cache.items[taped->cached];
}

double weft_value_of_impact(const weft_contact_runs *runs, const weft_contact *contact,
                            const weft_taped_impact *impact) {
    const weft_paths *paths = &runs->pipeline->paths;
    const weft_collision_mesh *mesh = &paths->mesh;
    vec3 adjoint = {0};
    for (int32_t k = 0; k < 4; k++)
        adjoint = vec3_add_scaled(adjoint,
                                  contact->separation.weights[k] *
                                      weft_point_inverse_mass(mesh, contact->pair.points[k]),
                                  impact->adjoints[k]);
    return vec3_dot(adjoint, weft_stopping_impulse(mesh, contact, paths->end, runs->stage->gamma,
                                                   impact->velocities));
}

static weft_contact_law law_of(const weft_contact_runs *runs, const weft_contact *contact) {
    const weft_paths *paths = &runs->pipeline->paths;
    const double *weights = contact->separation.weights;
    vec3 x[4], v[4];
    weft_gather_pair(&contact->pair, paths->end, x);
    weft_gather_rows(paths->mesh.layout, &contact->pair, runs->stage->v, v);
    return weft_law_of_contact(contact, weft_weighted_sum(weights, x),
                               vec3_add(contact->collider_velocity, weft_weighted_sum(weights, v)));
}

/* Cloth that creeps to rest is nearer to friction's limit than any nudge. So each contact is kept
 * on its side of that, by doubling what has no effect there. */
static vec3 force_of(const weft_taped_contact *taped, weft_contact_law law) {
    if (taped->slides) {
        law.grip_stiffness *= 2;
        law.grip_damping *= 2;
    } else {
        law.limit *= 2;
    }
    return weft_contact_law_force(&law);
}

static vec3 held_slip_of(const weft_taped_contact *taped, weft_contact_law law) {
    if (taped->drags_anchor)
        law.slip = vec3_scale(2, law.slip);
    else
        law.limit *= 2;
    return weft_contact_held_slip(&law);
}

static void find_sides_of_limit(weft_taped_contact *taped, weft_contact_law law) {
    weft_contact_law firmer = law;
    firmer.limit *= 2;
    taped->slides =
        vec3_distance(weft_contact_law_force(&law), weft_contact_law_force(&firmer)) > 0;
    taped->drags_anchor =
        vec3_distance(weft_contact_held_slip(&law), weft_contact_held_slip(&firmer)) > 0;
}

double weft_evaluate_run(const weft_contact_runs *runs, weft_range run) {
    const weft_pipeline *pipeline = runs->pipeline;
    double value = 0;
    for (int32_t i = 0; i < run.end - run.first; i++) {
        const weft_taped_contact *taped = &runs->stage->contacts[run.first + i];
        weft_contact *contact = &runs->contacts[i];
        runs->forces[i] = (vec3){0};
        if (taped->pressure == 0) continue;
        weft_load_exactly(&pipeline->loads, forerunner_of(&pipeline->loads, taped),
                          taped->most_pressure, taped->easing, contact);
        const weft_contact_law law = law_of(runs, contact);
        runs->forces[i] = force_of(taped, law);
        value += taped->pressure_adjoint * contact->tangent.pressure;
        if (contact->friction_limit > 0)
            value += vec3_dot(taped->slip_adjoint, held_slip_of(taped, law));
        if (taped->impact) value += weft_value_of_impact(runs, contact, taped->impact);
    }
    return value;
}

/* A barrier is steep, so at the depth of a loosely solved step it could have any load. Each contact
 * is taken to be as deep as the load that it had. */
static void calibrate(const weft_contact_runs *runs, weft_range run) {
    const weft_loads *loads = &runs->pipeline->loads;
    find_separations(runs, run);
    for (int32_t i = 0; i < run.end - run.first; i++) {
        weft_taped_contact *taped = &runs->stage->contacts[run.first + i];
        weft_contact *contact = &runs->contacts[i];
        const weft_cached_pair *cached = weft_find_cached_pair(loads, contact);
        taped->is_frozen = contact->from_impact;
        taped->cached = cached ? (int32_t)(cached - loads->cache.items) : -1;
        weft_load_exactly(loads, cached, taped->most_pressure, WEFT_NEVER_EASED, contact);
        const double whole_range = contact->barrier.range;
        weft_load_exactly(loads, cached, taped->most_pressure, WEFT_EASED_IF_DEEP, contact);
        taped->easing = contact->barrier.range < whole_range - CONVERGED_MISFIT ? WEFT_ALWAYS_EASED
                                                                                : WEFT_NEVER_EASED;
        taped->depth_error =
            fmax(weft_tangent_at(&contact->barrier, taped->pressure).depth, LEAST_DEPTH) -
            contact->barrier.range +
            weft_gap_at(&contact->separation, &contact->pair, runs->pipeline->paths.end);
        contact->separation.offset += taped->depth_error;
    }
}

static void restore_run(const weft_contact_runs *runs, weft_range run, void *context) {
    weft_contact_list *now = context;
    calibrate(runs, run);
    weft_evaluate_run(runs, run);
    for (int32_t i = run.first; i < run.end; i++) {
        weft_taped_contact *taped = &runs->stage->contacts[i];
        if (taped->index < 0) continue;
        now->items[taped->index] = runs->contacts[i - run.first];
        find_sides_of_limit(taped, law_of(runs, &now->items[taped->index]));
    }
}

static bool make_room(weft_contact_runs *runs) {
    size_t longest = 0;
    for (weft_range run = {0}; run.end < runs->stage->contact_count;) {
        run = weft_run_at(runs, run.end);
        if ((size_t)(run.end - run.first) > longest) longest = run.end - run.first;
    }
    if (longest <= runs->longest) return true;
    runs->longest = 2 * longest;
    const size_t room = (runs->longest + SPARE_ROOM) *
                        weft_thread_pool_size(runs->pipeline->paths.mesh.layout->pool);
    runs->contacts = WEFT_NEW(runs->arena, weft_contact, room);
    runs->forces = WEFT_NEW(runs->arena, vec3, room);
    return !runs->arena->failed;
}

bool weft_restore_contacts(weft_contact_runs *runs) {
    weft_pipeline *pipeline = runs->pipeline;
    weft_contact_list *now = &pipeline->contacts.now;
    now->count = 0;
    if (!WEFT_RESERVE(now->items, now->capacity, runs->stage->contact_count) || !make_room(runs))
        return false;
    for (int32_t i = 0; i < runs->stage->contact_count; i++) {
        weft_taped_contact *taped = &runs->stage->contacts[i];
        taped->index = taped->pressure > 0 ? (int32_t)now->count++ : -1;
    }
    weft_visit_runs(runs, restore_run, now);
    return weft_index_contacts(&pipeline->incidence, &pipeline->arena, now,
                               pipeline->paths.mesh.layout->rows);
}

/* What its force is weighed by. */
static vec3 multiplier_of(const weft_contact_runs *runs, const weft_contact *contact) {
    vec3 multipliers[4];
    weft_gather_rows(runs->pipeline->paths.mesh.layout, &contact->pair, runs->stage->multiplier,
                     multipliers);
    return vec3_scale(runs->stage->gamma,
                      weft_weighted_sum(contact->separation.weights, multipliers));
}

vec3 weft_work_by_slip(const weft_contact_runs *runs, weft_range run, int32_t index) {
    const weft_taped_contact *taped = &runs->stage->contacts[index];
    const weft_contact *contact = &runs->contacts[index - run.first];
    if (taped->pressure == 0 || contact->friction_limit == 0) return (vec3){0};
    const vec3 multiplier = multiplier_of(runs, contact);
    weft_contact_law law = law_of(runs, contact);
    const vec3 slip = law.slip;
    double work[4];
    for (int32_t c = 0; c < 4; c++) { /* the last is not nudged */
        const vec3 nudge = vec3_scale(WEFT_CONTACT_NUDGE, (vec3){c == 0, c == 1, c == 2});
        law.slip = vec3_add(slip, nudge);
        work[c] = vec3_dot(multiplier, force_of(taped, law)) +
                  vec3_dot(taped->slip_adjoint, held_slip_of(taped, law));
        if (!taped->impact) continue;
        weft_contact slipped = *contact;
        slipped.unslipped = vec3_subtract(contact->unslipped, nudge);
        work[c] += weft_value_of_impact(runs, &slipped, taped->impact);
    }
    return vec3_scale(1 / WEFT_CONTACT_NUDGE,
                      (vec3){work[0] - work[3], work[1] - work[3], work[2] - work[3]});
}

double weft_work_of_run(const weft_contact_runs *runs, weft_range run) {
    double work = weft_evaluate_run(runs, run);
    for (int32_t i = 0; i < run.end - run.first; i++)
        work += vec3_dot(runs->forces[i], multiplier_of(runs, &runs->contacts[i]));
    return work;
}

static void measure_run(const weft_contact_runs *runs, weft_range run, void *context) {
    (void)context;
    bool meets_collider = false;
    for (int32_t i = run.first; i < run.end; i++)
        meets_collider |=
            weft_pair_collider(&runs->pipeline->paths.mesh, &runs->stage->contacts[i].pair) != NULL;
    if (!meets_collider) return;
    weft_separate_run(runs, run);
    runs->stage->contacts[run.first].work = weft_work_of_run(runs, run);
}

void weft_add_contact_work(const weft_contact_runs *runs, double *work) {
    const int32_t rows = runs->pipeline->paths.mesh.layout->rows;
    weft_visit_runs(runs, measure_run, NULL);
    for (int32_t i = 0; i < runs->stage->contact_count; i++) {
        const weft_taped_contact *taped = &runs->stage->contacts[i];
        work[taped->pair.points[taped->pair.points[0] < rows ? 0 : 3]] += taped->work;
    }
}
