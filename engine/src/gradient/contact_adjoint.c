#include "gradient/contact_adjoint.h"

#include "model/evaluation.h"

#include <string.h>

static const double NUDGE = WEFT_CONTACT_NUDGE;
static const double SPEED_NUDGE = 1e-7; /* m/s */

/* Where a difference is so many times that on the other side, it has gone over a jump. */
static const double JUMP = 100;

enum { AS_IS, AHEAD, BEHIND };

static const weft_layout *layout_of(const weft_contact_adjoint *self) {
    return self->runs.pipeline->paths.mesh.layout;
}

bool weft_contact_adjoint_create(weft_contact_adjoint *self, weft_arena *arena,
                                 weft_pipeline *pipeline) {
    const int32_t rows = pipeline->paths.mesh.layout->rows;
    *self = (weft_contact_adjoint){.runs = {.pipeline = pipeline, .arena = arena},
                                   .rows = WEFT_NEW(arena, int32_t, rows),
                                   .place_of = WEFT_NEW(arena, int32_t, rows),
                                   .blocks = WEFT_NEW(arena, mat3, rows),
                                   .row_pressures = WEFT_NEW(arena, double, rows)};
    for (size_t i = 0; i < WEFT_COUNT_OF(self->responses); i++)
        self->responses[i] = WEFT_NEW(arena, vec3, rows);
    return !arena->failed;
}

bool weft_reverse_cache(weft_contact_adjoint *self, const weft_taped_step *step) {
    const weft_taped_stage *last = &step->stages[step->stage_count - 1];
    for (weft_taped_contact *contact = last->contacts;
         contact < last->contacts + last->contact_count; contact++) {
        const size_t at =
            weft_find_key(self->cache, self->cache_count, sizeof *self->cache, contact->pair.key);
        const bool is_cached = at < self->cache_count && self->cache[at].key == contact->pair.key;
        contact->slip_adjoint = is_cached ? self->cache[at].slip : (vec3){0};
        contact->pressure_adjoint = is_cached ? self->cache[at].pressure : 0;
    }
    if (!WEFT_GROW(self->runs.arena, self->cache, self->cache_capacity, step->cache.count))
        return false;
    self->cache_count = step->cache.count;
    for (size_t i = 0; i < self->cache_count; i++)
        self->cache[i] = (weft_cache_adjoint){.key = step->cache.items[i].pair.key};
    return true;
}

/* A stop depends on its points' velocities by their weighted sum, to which the collider's adds. */
static void reverse_impact(const weft_contact_runs *runs, const weft_contact *contact,
                           weft_taped_impact *impact, double *v_adjoint) {
    const weft_collision_mesh *mesh = &runs->pipeline->paths.mesh;
    weft_gather_rows(mesh->layout, &contact->pair, v_adjoint, impact->adjoints);
    vec3 by_sum;
    for (int32_t c = 0; c < 3; c++) {
        weft_contact ahead = *contact, behind = *contact;
        *weft_component_of(&ahead.collider_velocity, c) += SPEED_NUDGE;
        *weft_component_of(&behind.collider_velocity, c) -= SPEED_NUDGE;
        *weft_component_of(&by_sum, c) = (weft_value_of_impact(runs, &ahead, impact) -
                                          weft_value_of_impact(runs, &behind, impact)) /
                                         (2 * SPEED_NUDGE);
    }
    for (int32_t k = 0; k < 4; k++)
        if (!weft_is_collider_point(mesh, contact->pair.points[k]))
            weft_row_add(mesh->layout, v_adjoint, contact->pair.points[k],
                         vec3_scale(contact->separation.weights[k], by_sum));
}

void weft_reverse_impacts(const weft_contact_adjoint *self, double *v_adjoint, double *scratch) {
    const weft_taped_stage *stage = self->runs.stage;
    const weft_collision_mesh *mesh = &self->runs.pipeline->paths.mesh;
    const weft_contact *restored = self->runs.pipeline->contacts.now.items;
    WEFT_COPY_ITEMS(scratch, stage->v, 3 * mesh->layout->stride);
    for (int32_t i = 0; i < stage->contact_count; i++) {
        const weft_taped_contact *taped = &stage->contacts[i];
        if (!taped->impact || taped->index < 0) continue;
        weft_gather_rows(mesh->layout, &taped->pair, scratch, taped->impact->velocities);
        weft_stop_contact(mesh, &restored[taped->index], self->runs.pipeline->paths.end,
                          stage->gamma, scratch);
    }
    for (int32_t i = stage->contact_count - 1; i >= 0; i--) {
        const weft_taped_contact *taped = &stage->contacts[i];
        if (taped->impact && taped->index >= 0)
            reverse_impact(&self->runs, &restored[taped->index], taped->impact, v_adjoint);
    }
}

static void list_row(weft_contact_adjoint *self, int32_t point) {
    if (point >= layout_of(self)->rows || self->place_of[point]) return;
    self->rows[self->row_count++] = point;
    self->place_of[point] = self->row_count;
}

static void respond(weft_contact_adjoint *self, int32_t which) {
    vec3 *forces = self->responses[which];
    memset(forces, 0, self->bearer_count * sizeof *forces);
    weft_separate_run(&self->runs, self->run);
    self->values[which] = weft_evaluate_run(&self->runs, self->run);
    for (int32_t i = 0; i < self->run.end - self->run.first; i++) {
        const weft_contact *contact = &self->runs.contacts[i];
        for (int32_t k = 0; k < 4; k++) {
            if (contact->pair.points[k] >= layout_of(self)->rows) continue;
            vec3 *force = &forces[self->place_of[contact->pair.points[k]] - 1];
            *force = vec3_add_scaled(*force, contact->separation.weights[k], self->runs.forces[i]);
        }
    }
}

static bool is_smooth(const weft_contact_runs *runs, weft_range run) {
    const weft_collision_mesh *mesh = &runs->pipeline->paths.mesh;
    for (int32_t i = run.first; i < run.end; i++) {
        const weft_primitive_pair *pair = &runs->stage->contacts[i].pair;
        if (!weft_is_vertex_solid(mesh, pair) ||
            weft_pair_collider(mesh, pair)->shape == WEFT_SHAPE_BOX)
            return false;
    }
    return true;
}

typedef struct run_job {
    const weft_contact_adjoint *adjoint;
    weft_run_differentiator *differentiate;
    void *context;
} run_job;

static void differentiate_run(weft_contact_adjoint *self, weft_range run, const run_job *job) {
    self->run = run;
    self->row_count = 0;
    for (int32_t i = run.first; i < run.end; i++)
        for (int32_t k = 0; k < 4; k++)
            list_row(self, self->runs.stage->contacts[i].pair.points[k]);
    self->bearer_count = self->row_count;
    job->differentiate(self, job->context);
    for (int32_t i = 0; i < self->row_count; i++) self->place_of[self->rows[i]] = 0;
}

static void visit_if_smooth(const weft_contact_runs *runs, weft_range run, void *context) {
    if (!is_smooth(runs, run)) return;
    int32_t row = 0;
    vec3 forces[3] = {{0}};
    mat3 block;
    weft_contact_adjoint own = *((const run_job *)context)->adjoint;
    own.runs = *runs;
    own.is_smooth = true;
    own.rows = &row;
    own.blocks = &block;
    for (int32_t i = 0; i < 3; i++) own.responses[i] = &forces[i];
    differentiate_run(&own, run, context);
}

void weft_differentiate_runs(weft_contact_adjoint *self, weft_run_differentiator *differentiate,
                             void *context) {
    run_job job = {self, differentiate, context};
    weft_visit_runs(&self->runs, visit_if_smooth, &job);
    for (weft_range run = {0}; run.end < self->runs.stage->contact_count;) {
        run = weft_run_at(&self->runs, run.end);
        if (!is_smooth(&self->runs, run)) differentiate_run(self, run, &job);
    }
}

static double change_of_forces(const weft_contact_adjoint *self, int32_t which) {
    double sum = 0;
    for (int32_t i = 0; i < self->bearer_count; i++) {
        const vec3 change = vec3_subtract(self->responses[which][i], self->responses[AS_IS][i]);
        sum += fabs(change.x) + fabs(change.y) + fabs(change.z);
    }
    return sum;
}

static bool has_changed(const weft_contact_adjoint *self, int32_t which) {
    return self->values[which] != self->values[AS_IS] || change_of_forces(self, which) > 0;
}

/* The slopes beside a contact can turn its normal and fade its share. Few contacts feel that, so
 * the neighbours are first nudged all at once, each in another way. */
static void list_neighbors(weft_contact_adjoint *self) {
    const weft_pipeline *pipeline = self->runs.pipeline;
    const weft_graph *graph = &pipeline->paths.mesh.graph;
    for (int32_t i = 0; i < self->bearer_count; i++)
        for (int32_t e = graph->start[self->rows[i]]; e < graph->start[self->rows[i] + 1]; e++)
            list_row(self, graph->neighbor[e]);
    for (int32_t i = self->bearer_count; i < self->row_count; i++) {
        vec3 *end = &pipeline->paths.end[self->rows[i]];
        *end = vec3_add_scaled(*end, NUDGE, (vec3){i, 7 - 2 * i, 1.0 / i});
    }
    respond(self, AHEAD);
    const bool are_felt = has_changed(self, AHEAD);
    for (int32_t i = self->bearer_count; i < self->row_count; i++) {
        pipeline->paths.end[self->rows[i]] = pipeline->unresolved[self->rows[i]];
        if (!are_felt) self->place_of[self->rows[i]] = 0;
    }
    if (!are_felt) self->row_count = self->bearer_count;
}

/* The weight of the difference ahead, beside that behind. */
static double weigh_sides(double ahead, double behind) {
    if (ahead > JUMP * behind) return 0;
    return behind > JUMP * ahead ? 1 : 0.5;
}

/* Returns the derivative of the run's value by a coordinate of an end, and leaves those of its
 * forces in responses[AHEAD]. The velocity goes along with it, as it does in the stage. */
static double differentiate(weft_contact_adjoint *self, double *number, double *velocity) {
    const double kept = *number, kept_velocity = *velocity, step = (kept + NUDGE) - kept;
    const bool is_two_sided = !self->is_smooth;
    for (int32_t side = AHEAD; side <= (is_two_sided ? BEHIND : AHEAD); side++) {
        const double change = side == AHEAD ? step : -step;
        *number = kept + change;
        *velocity = kept_velocity + change / self->runs.stage->gamma;
        respond(self, side);
    }
    *number = kept;
    *velocity = kept_velocity;

    vec3 *const *forces = self->responses;
    double share = is_two_sided
                       ? weigh_sides(change_of_forces(self, AHEAD), change_of_forces(self, BEHIND))
                       : 1;
    for (int32_t i = 0; i < self->bearer_count; i++)
        forces[AHEAD][i] = vec3_add_scaled(
            vec3_scale(share / step, vec3_subtract(forces[AHEAD][i], forces[AS_IS][i])),
            (1 - share) / step, vec3_subtract(forces[AS_IS][i], forces[BEHIND][i]));
    const double ahead = self->values[AHEAD] - self->values[AS_IS];
    const double behind = self->values[AS_IS] - self->values[BEHIND];
    if (is_two_sided) share = weigh_sides(fabs(ahead), fabs(behind));
    return (share * ahead + (1 - share) * behind) / step;
}

static void differentiate_end(weft_contact_adjoint *self, int32_t row, weft_matrix *matrix,
                              double *x_adjoint) {
    const weft_layout *layout = layout_of(self);
    const weft_taped_stage *stage = self->runs.stage;
    for (int32_t c = 0; c < 3; c++) {
        const ptrdiff_t entry = (ptrdiff_t)c * layout->stride + row;
        x_adjoint[entry] += differentiate(
            self, weft_component_of(&self->runs.pipeline->paths.end[row], c), &stage->v[entry]);
        for (int32_t i = 0; i < self->bearer_count; i++)
            vec3_store(self->blocks[i].at + c, 3, self->responses[AHEAD][i]);
    }
    const double weight = -stage->gamma * stage->gamma;
    for (int32_t i = 0; i < self->bearer_count; i++) {
        if (self->rows[i] == row)
            weft_add_diagonal(&(weft_assembly){.matrix = matrix}, row,
                              mat3_scale(weight, self->blocks[i]));
        else
            weft_matrix_add_loose(matrix, self->rows[i], row, weight, self->blocks[i].at);
    }
}

typedef struct end_job {
    weft_matrix *matrix;
    double *x_adjoint;
} end_job;

static void differentiate_ends_of_run(weft_contact_adjoint *self, void *context) {
    const end_job *job = context;
    respond(self, AS_IS);
    if (!self->is_smooth) list_neighbors(self);
    for (int32_t i = 0; i < self->row_count; i++)
        differentiate_end(self, self->rows[i], job->matrix, job->x_adjoint);
}

void weft_differentiate_ends(weft_contact_adjoint *self, weft_matrix *matrix, double *x_adjoint) {
    weft_differentiate_runs(self, differentiate_ends_of_run, &(end_job){matrix, x_adjoint});
}
