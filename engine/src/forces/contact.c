/* The force of the contacts that contact/pipeline.h has found, and of its pushes between layers. */
#include "contact/pair_law.h"
#include "contact/stage.h"
#include "core/random.h"
#include "forces/force.h"

enum { CONTACTS_PER_TASK = 512 };

/* Scratch for each contact. */
typedef struct contact_term {
    weft_arena *arena;
    vec3 *forces;
    weft_contact_block *blocks; /* of those between cloths */
    size_t force_capacity, block_capacity;
} contact_term;

static const weft_contact_list *contacts_of(const weft_term *term) {
    return &term->contact->pipeline.contacts.now;
}

static const weft_layer_pushes *pushes_of(const weft_term *term) {
    return &term->contact->pipeline.layers.pushes;
}

static weft_contact_law law_of(const weft_term *term, const weft_evaluation *at, size_t index) {
    return weft_law_at(term->layout, &contacts_of(term)->items[index], at->x, at->v);
}

static bool is_present(const weft_term *term) {
    return term->contact->uses_pipeline;
}

static bool compile(weft_term *term, weft_arena *arena) {
    const contact_term self = {.arena = arena};
    term->data = WEFT_COPY(arena, &self, 1);
    return !arena->failed;
}

/* A contact with a collider couples the corners of a triangle. With solids alone few do, and a
 * factor need have no room for them. */
static void list_pairs(const weft_term *term, weft_pairs *pairs) {
    const weft_collision_mesh *mesh = &term->contact->pipeline.paths.mesh;
    if (!weft_pipeline_has_work(&term->contact->pipeline)) return;
    const double stiffness =
        term->contact->pipeline.broad_phase.has_bvh ? WEFT_UNKNOWN_STIFFNESS : WEFT_NEGLIGIBLE;
    for (int32_t e = 0; e < mesh->edge_count; e++) {
        const int32_t *ends = mesh->edges[e].points;
        if (!weft_is_collider_point(mesh, ends[0]))
            weft_pairs_add(pairs, ends[0], ends[1], stiffness);
    }
}

typedef struct contact_job {
    const weft_term *term;
    const weft_evaluation *at;
    const weft_assembly *assembly;
} contact_job;

static weft_range contacts_of_task(const weft_term *term, int32_t task) {
    const int32_t first = task * CONTACTS_PER_TASK, count = (int32_t)contacts_of(term)->count;
    return (weft_range){first,
                        count - first < CONTACTS_PER_TASK ? count : first + CONTACTS_PER_TASK};
}

static void run_on_contacts(weft_task *task, contact_job job) {
    const size_t count = contacts_of(job.term)->count;
    weft_parallel_for(job.term->layout->pool,
                      (int32_t)((count + CONTACTS_PER_TASK - 1) / CONTACTS_PER_TASK), task, &job);
}

static bool is_idle(const weft_contact_law *law) {
    return law->depth <= 0 && law->limit == 0;
}

static void force_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const contact_job *job = context;
    const contact_term *self = job->term->data;
    const weft_range contacts = contacts_of_task(job->term, task);
    for (int32_t i = contacts.first; i < contacts.end; i++) {
        const weft_contact_law law = law_of(job->term, job->at, i);
        self->forces[i] = is_idle(&law) ? (vec3){0} : weft_contact_law_force(&law);
    }
}

static void prepare(const weft_term *term, const weft_evaluation *at) {
    contact_term *self = term->data;
    if (WEFT_GROW(self->arena, self->forces, self->force_capacity, contacts_of(term)->count))
        run_on_contacts(force_task, (contact_job){term, at, NULL});
    weft_sum_layer_pushes(pushes_of(term), at);
}

/* Of memory. The lists may then not match, and the step is about to fail. */
static bool has_run_out(const weft_term *term) {
    return term->arena.failed || term->contact->pipeline.arena.failed;
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    (void)at;
    const contact_term *self = term->data;
    const weft_incidence *incidence = &term->contact->pipeline.incidence;
    const weft_contact *contacts = contacts_of(term)->items;
    if (has_run_out(term)) return;
    rows = weft_real_rows(term->layout, rows);
    for (int32_t row = rows.first; row < rows.end; row++)
        for (int32_t i = incidence->start[row]; i < incidence->start[row + 1]; i++) {
            const weft_bearer bearer = incidence->bearers[i];
            const double weight = contacts[bearer.contact].separation.weights[bearer.corner];
            weft_row_add(term->layout, f, row, vec3_scale(weight, self->forces[bearer.contact]));
        }
    if (pushes_of(term)->count == 0) return;
    for (int32_t row = rows.first; row < rows.end; row++)
        weft_row_add(term->layout, f, row, pushes_of(term)->forces[row]);
}

/* Only the rows that have columns have a weight in it, and none does if it is idle. */
static weft_contact_block block_of(const contact_job *job, int32_t index) {
    const weft_contact *contact = &contacts_of(job->term)->items[index];
    const weft_assembly *assembly = job->assembly;
    const weft_contact_law law = law_of(job->term, job->at, index);
    weft_contact_block block = {0};
    double inverse_mass = 0;
    if (is_idle(&law)) return block;
    for (int32_t k = 0; k < 4; k++) {
        const int32_t point = contact->pair.points[k];
        const double own = weft_point_inverse_mass(&job->term->contact->pipeline.paths.mesh, point);
        if (point >= job->term->layout->rows ||
            !weft_wants_column(assembly, job->term->layout, point))
            continue;
        block.rows[k] = point;
        block.weights[k] = contact->separation.weights[k];
        inverse_mass += own * block.weights[k] * block.weights[k];
    }
    block.block =
        weft_wants_exact(assembly)
            ? weft_contact_law_exact_block(&law, (mat3){{0}}, (vec3){0}, assembly->a, assembly->b)
            : weft_contact_law_block(&law, 1 / inverse_mass, assembly->a, assembly->b);
    return block;
}

static bool is_between_cloths(const weft_term *term, int32_t index) {
    const int32_t *points = contacts_of(term)->items[index].pair.points;
    return points[0] < term->layout->rows && points[3] < term->layout->rows;
}

/* Contacts with colliders lie within the pattern. */
static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    const weft_incidence *incidence = &term->contact->pipeline.incidence;
    const weft_matrix *matrix = assembly->matrix;
    if (has_run_out(term)) return;
    rows = weft_real_rows(term->layout, rows);
    for (int32_t row = rows.first; row < rows.end; row++)
        for (int32_t i = incidence->start[row]; i < incidence->start[row + 1]; i++) {
            const weft_bearer bearer = incidence->bearers[i];
            if (is_between_cloths(term, bearer.contact)) continue;
            const weft_contact_block block =
                block_of(&(contact_job){term, at, assembly}, bearer.contact);
            for (int32_t k = 0; k < 4; k++) {
                const double weight = block.weights[bearer.corner] * block.weights[k];
                if (weight != 0)
                    weft_add_block(assembly, weft_pattern_slot(matrix->pattern, row, block.rows[k]),
                                   weight, &block.block);
            }
        }
}

static void block_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const contact_job *job = context;
    const contact_term *self = job->term->data;
    const weft_range contacts = contacts_of_task(job->term, task);
    for (int32_t i = contacts.first; i < contacts.end; i++)
        if (is_between_cloths(job->term, i)) self->blocks[i] = block_of(job, i);
}

static void add_couplings(const weft_term *term, const weft_evaluation *at,
                          const weft_assembly *assembly) {
    contact_term *self = term->data;
    const weft_contact_list *contacts = contacts_of(term);
    if (!WEFT_GROW(self->arena, self->blocks, self->block_capacity, contacts->count)) return;
    run_on_contacts(block_task, (contact_job){term, at, assembly});
    for (int32_t i = 0; i < (int32_t)contacts->count; i++) {
        if (!is_between_cloths(term, i)) continue;
        weft_matrix_expect_contact(assembly->matrix, contacts->items[i].pair.points);
        weft_matrix_add_contact(assembly->matrix, &self->blocks[i]);
    }
    weft_assemble_layer_pushes(pushes_of(term), at, assembly);
}

/* Of the barriers, at the positions for which the contacts were found. */
static double energy(const weft_term *term, const weft_evaluation *at) {
    (void)at;
    const weft_contact_list *contacts = contacts_of(term);
    double total = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        const weft_contact *contact = &contacts->items[i];
        const double gap =
            weft_gap_at(&contact->separation, &contact->pair, term->contact->pipeline.paths.end);
        total +=
            contact->mass * weft_barrier_energy(&contact->barrier, contact->barrier.range - gap);
    }
    return total;
}

/* Just over the middle of a triangle that it may meet. False if it may not meet this one. */
static bool place_over_triangle(const weft_paths *paths, const weft_primitive_pair *pair,
                                uint32_t kind, uint64_t *random, vec3 *place) {
    const int32_t *p = pair->points;
    const uint32_t other = paths->mesh.triangles[weft_second_of(pair)].kind;
    if (p[1] == p[0] || p[2] == p[0] || p[3] == p[0] || other == WEFT_LOOSE ||
        !weft_kinds_meet(kind, other))
        return false;
    vec3 y[4];
    weft_gather_pair(pair, paths->start, y);
    const vec3 normal = vec3_unit(vec3_cross(vec3_subtract(y[2], y[1]), vec3_subtract(y[3], y[1])));
    *place = vec3_add_scaled(y[1], 0.8 * weft_pair_range(&paths->mesh, pair), normal);
    /* Not exactly, or two vertices could be put on one point. */
    for (int32_t k = 2; k < 4; k++)
        *place = vec3_add_scaled(*place, (1 + 0.4 * weft_random_signed(random)) / 3,
                                 vec3_subtract(y[k], y[1]));
    return true;
}

static bool place_on_solid(const weft_paths *paths, int32_t collider, vec3 *place) {
    if (paths->mesh.layout->model->colliders[collider].surface.source) return false;
    const weft_obstacle *solid = &paths->sweep.after[collider];
    const weft_surface_point surface = weft_obstacle_surface(solid, *place);
    const double depth = 0.1 * fmax(solid->shape->margin, WEFT_THINNEST_MARGIN);
    *place =
        vec3_add_scaled(*place, solid->shape->margin - depth - surface.distance, surface.normal);
    return true;
}

/* Gives it a load from the last step too, for friction and damping to follow. */
static void provoke(const weft_term *term, const weft_evaluation *at, int32_t row, double length,
                    uint64_t *random, double *x) {
    (void)length;
    weft_pipeline *pipeline = &term->contact->pipeline;
    const weft_paths *paths = &pipeline->paths;
    const weft_collision_mesh *mesh = &paths->mesh;
    if (mesh->surface_of[row] < 0) return;
    const uint32_t kind = mesh->triangles[mesh->starts[mesh->surface_of[row]].triangle].kind;
    const int32_t colliders = term->model->collider_count, count = mesh->triangle_count + colliders;
    const bool solids_first = colliders > 0 && weft_random_below(random, 2) == 0;
    const int32_t first = solids_first ? mesh->triangle_count + weft_random_below(random, colliders)
                                       : weft_random_below(random, count);
    weft_pipeline_begin(pipeline, at->time, at->x, 0);
    weft_sweep_place(&paths->sweep, at->time, at->time);
    for (int32_t i = 0; i < count; i++) {
        const int32_t other = (first + i) % count, collider = other - mesh->triangle_count;
        const weft_primitive_pair pair = collider < 0 ? weft_vertex_pair(mesh, row, other)
                                                      : weft_solid_pair(mesh, row, collider);
        vec3 place = paths->start[row];
        if (!weft_points_meet(mesh, row, pair.points[3]) ||
            !(collider < 0 ? place_over_triangle(paths, &pair, kind, random, &place)
                           : place_on_solid(paths, collider, &place)))
            continue;
        weft_row_set(term->layout, x, row, place);
        weft_cached_pairs *cache = &pipeline->loads.cache;
        if (!WEFT_RESERVE(cache->items, cache->capacity, 1)) return;
        cache->count = 1;
        cache->items[0] = (weft_cached_pair){
            pair, .bearers = 1, .pressure = 30,
            .slip = vec3_scale(1e-4, weft_random_vector(random, term->model->dimensions))};
        return;
    }
}

const weft_force_type weft_contact_force = {
    .name = "contact",
    .is_present = is_present,
    .compile = compile,
    .list_pairs = list_pairs,
    .prepare = prepare,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .add_couplings = add_couplings,
    .energy = energy,
    .provoke = provoke,
};
