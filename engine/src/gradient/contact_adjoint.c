#include "gradient/contact_adjoint.h"

#include <string.h>

/* m: a hundred-thousandth of a barrier's skin and of friction's slip, and yet far over rounding. */
static const double NUDGE = 1e-9;
static const double FACTOR_NUDGE = 1e-7; /* of a pressure, a mass or a stiffness, or of 1 */

/* Where a difference is so many times that on the other side, it has gone over a jump. */
static const double JUMP = 100;

enum { AS_IS, AHEAD, BEHIND };

static const weft_layout *layout_of(const weft_contact_adjoint *self) {
    return self->runs.pipeline->paths.mesh.layout;
}

static double *component_of(vec3 *vector, int32_t c) {
    double *const components[] = {&vector->x, &vector->y, &vector->z};
    return components[c];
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

/* A stop adds w n J / m to each velocity, where J = -n.(sum of w v) / (sum of w^2 / m). */
static void reverse_impact(const weft_collision_mesh *mesh, const weft_contact *contact,
                           weft_taped_impact *impact, double *v_adjoint) {
    const weft_separation *separation = &contact->separation;
    const int32_t *points = contact->pair.points;
    weft_gather_rows(mesh->layout, &contact->pair, v_adjoint, impact->adjoints);
    double by_impulse = 0;
    for (int32_t k = 0; k < 4; k++)
        by_impulse += separation->weights[k] * weft_point_inverse_mass(mesh, points[k]) *
                      vec3_dot(separation->normal, impact->adjoints[k]);
    const double by_speed = -by_impulse / weft_contact_inverse_mass(mesh, contact);
    for (int32_t k = 0; k < 4; k++)
        if (!weft_is_collider_point(mesh, points[k]))
            weft_row_add(mesh->layout, v_adjoint, points[k],
                         vec3_scale(separation->weights[k] * by_speed, separation->normal));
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
        weft_stop_contact(mesh, &restored[taped->index], scratch);
    }
    for (int32_t i = stage->contact_count - 1; i >= 0; i--) {
        const weft_taped_contact *taped = &stage->contacts[i];
        if (taped->impact && taped->index >= 0)
            reverse_impact(mesh, &restored[taped->index], taped->impact, v_adjoint);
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

static void begin_run(weft_contact_adjoint *self, int32_t first) {
    for (int32_t i = 0; i < self->row_count; i++) self->place_of[self->rows[i]] = 0;
    self->row_count = 0;
    self->run = weft_run_at(&self->runs, first);
    for (int32_t i = self->run.first; i < self->run.end; i++)
        for (int32_t k = 0; k < 4; k++)
            list_row(self, self->runs.stage->contacts[i].pair.points[k]);
    self->bearer_count = self->row_count;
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
    for (int32_t side = AHEAD; side <= BEHIND; side++) {
        const double change = side == AHEAD ? step : -step;
        *number = kept + change;
        *velocity = kept_velocity + change / self->runs.stage->gamma;
        respond(self, side);
    }
    *number = kept;
    *velocity = kept_velocity;

    vec3 *const *forces = self->responses;
    double share = weigh_sides(change_of_forces(self, AHEAD), change_of_forces(self, BEHIND));
    for (int32_t i = 0; i < self->bearer_count; i++)
        forces[AHEAD][i] = vec3_add_scaled(
            vec3_scale(share / step, vec3_subtract(forces[AHEAD][i], forces[AS_IS][i])),
            (1 - share) / step, vec3_subtract(forces[AS_IS][i], forces[BEHIND][i]));
    const double ahead = self->values[AHEAD] - self->values[AS_IS];
    const double behind = self->values[AS_IS] - self->values[BEHIND];
    share = weigh_sides(fabs(ahead), fabs(behind));
    return (share * ahead + (1 - share) * behind) / step;
}

static void differentiate_end(weft_contact_adjoint *self, int32_t row, weft_matrix *matrix,
                              double *x_adjoint) {
    const weft_layout *layout = layout_of(self);
    const weft_taped_stage *stage = self->runs.stage;
    for (int32_t c = 0; c < 3; c++) {
        const ptrdiff_t entry = (ptrdiff_t)c * layout->stride + row;
        x_adjoint[entry] += differentiate(
            self, component_of(&self->runs.pipeline->paths.end[row], c), &stage->v[entry]);
        for (int32_t i = 0; i < self->bearer_count; i++)
            vec3_store(self->blocks[i].at + c, 3, self->responses[AHEAD][i]);
    }
    for (int32_t i = 0; i < self->bearer_count; i++)
        weft_matrix_add_loose(matrix, self->rows[i], row, -stage->gamma * stage->gamma,
                              self->blocks[i].at);
}

void weft_differentiate_ends(weft_contact_adjoint *self, weft_matrix *matrix, double *x_adjoint) {
    for (int32_t first = 0; first < self->runs.stage->contact_count; first = self->run.end) {
        begin_run(self, first);
        respond(self, AS_IS);
        list_neighbors(self);
        for (int32_t i = 0; i < self->row_count; i++)
            differentiate_end(self, self->rows[i], matrix, x_adjoint);
    }
}

/* Of a number that leaves the run's separations as they are. Only those have jumps, so one side
 * serves. */
static double adjoint_of(const weft_contact_adjoint *self, double *number, double nudge) {
    const double kept = *number, step = (kept + nudge) - kept;
    if (step == 0) return 0;
    *number = kept + step;
    const double work = weft_work_of_run(&self->runs, self->run);
    *number = kept;
    return (work - self->work) / step;
}

static vec3 adjoint_of_place(const weft_contact_adjoint *self, vec3 *place) {
    vec3 adjoint;
    for (int32_t c = 0; c < 3; c++)
        *component_of(&adjoint, c) = adjoint_of(self, component_of(place, c), NUDGE);
    return adjoint;
}

static double adjoint_of_factor(const weft_contact_adjoint *self, double *factor) {
    return adjoint_of(self, factor, FACTOR_NUDGE * *factor);
}

/* A row's pressure is that of its most loaded contact in the cache. */
static void pass_row_pressures_on(const weft_contact_adjoint *self) {
    const weft_loads *loads = &self->runs.pipeline->loads;
    for (size_t i = 0; i < loads->cache.count; i++) {
        const weft_cached_pair *cached = &loads->cache.items[i];
        for (int32_t k = 0; k < 4; k++) {
            const int32_t row = cached->pair.points[k];
            if (row >= layout_of(self)->rows || !(cached->bearers >> k & 1) ||
                cached->pressure != loads->pressures[row])
                continue;
            self->cache[i].pressure += self->row_pressures[row];
            self->row_pressures[row] = 0;
        }
    }
}

static void add_slope(const weft_contact_adjoint *self, const weft_constants *constants,
                      weft_row_constant kind, int32_t index, double nudge) {
    *weft_contact_slope(constants, kind, index) +=
        adjoint_of(self, weft_contact_constant(constants, kind, index), nudge);
}

static void add_slopes_of_row(const weft_contact_adjoint *self, const weft_constants *constants,
                              int32_t row) {
    const weft_layout *layout = layout_of(self);
    const double inverse_mass = layout->inverse_mass[row];
    layout->inverse_mass[row] /= 1 + FACTOR_NUDGE;
    add_slope(self, constants, WEFT_ROW_MASS, row, FACTOR_NUDGE * layout->mass[row]);
    layout->inverse_mass[row] = inverse_mass;
    add_slope(self, constants, WEFT_ROW_FRICTION, row, FACTOR_NUDGE);
    add_slope(self, constants, WEFT_ROW_SPRINGS, row, FACTOR_NUDGE * layout->spring_stiffness[row]);
}

/* A solid's contacts read no thickness, and no cloth's own friction. */
static void add_slopes_of_run(const weft_contact_adjoint *self, const weft_constants *constants) {
    const weft_collision_mesh *mesh = &self->runs.pipeline->paths.mesh;
    bool meets_surface = false;
    for (int32_t i = 0; i < self->run.end - self->run.first; i++)
        meets_surface |= !weft_is_with_solid(mesh, &self->runs.contacts[i].pair);
    for (int32_t i = 0; i < self->bearer_count; i++) {
        add_slopes_of_row(self, constants, self->rows[i]);
        if (!meets_surface) continue;
        add_slope(self, constants, WEFT_ROW_RADIUS, self->rows[i], NUDGE);
        const int32_t cloth = mesh->surface_of[self->rows[i]];
        bool is_new = cloth < mesh->layout->model->cloth_count;
        for (int32_t j = 0; j < i; j++) is_new &= mesh->surface_of[self->rows[j]] != cloth;
        if (is_new) add_slope(self, constants, WEFT_ROW_CONSTANTS, cloth, FACTOR_NUDGE);
    }
}

static void differentiate_forerunners(const weft_contact_adjoint *self) {
    const weft_taped_contact *contacts = self->runs.stage->contacts;
    for (int32_t i = self->run.first; i < self->run.end; i++) {
        const int32_t index = contacts[i].cached;
        bool is_new = index >= 0;
        for (int32_t j = self->run.first; j < i; j++) is_new &= contacts[j].cached != index;
        if (!is_new) continue;
        weft_cached_pair *cached = &self->runs.pipeline->loads.cache.items[index];
        weft_cache_adjoint *adjoint = &self->cache[index];
        adjoint->slip = vec3_add(adjoint->slip, adjoint_of_place(self, &cached->slip));
        adjoint->pressure += adjoint_of_factor(self, &cached->pressure);
    }
}

/* Only easing reads the rows' pressures. */
static bool is_eased(const weft_contact_adjoint *self) {
    for (int32_t i = self->run.first; i < self->run.end; i++)
        if (self->runs.stage->contacts[i].easing == WEFT_ALWAYS_EASED) return true;
    return false;
}

void weft_differentiate_starts(weft_contact_adjoint *self, const weft_constants *constants,
                               double *start_adjoint) {
    const weft_pipeline *pipeline = self->runs.pipeline;
    for (int32_t first = 0; first < self->runs.stage->contact_count; first = self->run.end) {
        begin_run(self, first);
        weft_separate_run(&self->runs, self->run);
        self->work = weft_work_of_run(&self->runs, self->run);
        for (const int32_t *row = self->rows; row < self->rows + self->bearer_count; row++) {
            weft_row_add(layout_of(self), start_adjoint, *row,
                         adjoint_of_place(self, &pipeline->paths.start[*row]));
            if (is_eased(self))
                self->row_pressures[*row] +=
                    adjoint_of_factor(self, &pipeline->loads.pressures[*row]);
        }
        differentiate_forerunners(self);
        if (constants->mechanics) add_slopes_of_run(self, constants);
    }
    pass_row_pressures_on(self);
}
