/* The contacts' derivatives by all that a stage is given: its start, the cache and the constants.
 */
#include "gradient/contact_adjoint.h"

static const double NUDGE = WEFT_CONTACT_NUDGE;
static const double FACTOR_NUDGE = 1e-7; /* of a pressure, a mass or a stiffness, or of 1 */

static const weft_layout *layout_of(const weft_contact_adjoint *self) {
    return self->runs.pipeline->paths.mesh.layout;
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
        *weft_component_of(&adjoint, c) = adjoint_of(self, weft_component_of(place, c), NUDGE);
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

static bool is_damped(const weft_contact_adjoint *self, int32_t index) {
    return self->runs.stage->contacts[index].pressure > 0 &&
           self->runs.contacts[index - self->run.first].damping > 0;
}

/* Only damping reads the last pressure. */
static void differentiate_last_pressures(const weft_contact_adjoint *self) {
    const weft_taped_contact *contacts = self->runs.stage->contacts;
    for (int32_t i = self->run.first; i < self->run.end; i++) {
        const int32_t index = contacts[i].cached;
        bool is_new = is_damped(self, i);
        for (int32_t j = self->run.first; j < i; j++)
            is_new &= contacts[j].cached != index || !is_damped(self, j);
        if (is_new)
            self->cache[index].pressure +=
                adjoint_of_factor(self, &self->runs.pipeline->loads.cache.items[index].pressure);
    }
}

/* Adds what the start does through a contact's slip. */
static void differentiate_anchor(const weft_contact_adjoint *self, const weft_contact *contact,
                                 vec3 by_slip, double *start_adjoint) {
    const weft_paths *paths = &self->runs.pipeline->paths;
    const vec3 anchor = weft_unslipped_sum(paths, &contact->pair, &contact->separation);
    for (int32_t k = 0; k < 4; k++) {
        const int32_t row = contact->pair.points[k];
        bool is_new = row < layout_of(self)->rows;
        for (int32_t j = 0; j < k; j++) is_new &= contact->pair.points[j] != row;
        for (ptrdiff_t c = 0; is_new && c < 3; c++) {
            double *number = weft_component_of(&paths->start[row], (int32_t)c);
            const double kept = *number;
            *number += NUDGE;
            const vec3 moved = weft_unslipped_sum(paths, &contact->pair, &contact->separation);
            start_adjoint[c * layout_of(self)->stride + row] -=
                vec3_dot(by_slip, vec3_subtract(moved, anchor)) / (*number - kept);
            *number = kept;
        }
    }
}

static bool is_eased(const weft_contact_adjoint *self) {
    for (int32_t i = self->run.first; i < self->run.end; i++)
        if (self->runs.stage->contacts[i].easing == WEFT_ALWAYS_EASED) return true;
    return false;
}

/* The start sets friction's anchor, and nothing else unless the run is eased. */
static void differentiate_start(const weft_contact_adjoint *self, double *start_adjoint) {
    const weft_pipeline *pipeline = self->runs.pipeline;
    const bool eases = is_eased(self);
    for (int32_t i = self->run.first; i < self->run.end; i++) {
        const int32_t cached = self->runs.stage->contacts[i].cached;
        const vec3 by_slip = weft_work_by_slip(&self->runs, self->run, i);
        if (vec3_dot(by_slip, by_slip) == 0) continue;
        if (cached >= 0) self->cache[cached].slip = vec3_add(self->cache[cached].slip, by_slip);
        if (!eases)
            differentiate_anchor(self, &self->runs.contacts[i - self->run.first], by_slip,
                                 start_adjoint);
    }
    for (const int32_t *row = self->rows; eases && row < self->rows + self->bearer_count; row++) {
        weft_row_add(layout_of(self), start_adjoint, *row,
                     adjoint_of_place(self, &pipeline->paths.start[*row]));
        self->row_pressures[*row] += adjoint_of_factor(self, &pipeline->loads.pressures[*row]);
    }
}

typedef struct start_job {
    const weft_constants *constants;
    double *start_adjoint;
} start_job;

static void differentiate_start_of_run(weft_contact_adjoint *self, void *context) {
    const start_job *job = context;
    weft_separate_run(&self->runs, self->run);
    self->work = weft_work_of_run(&self->runs, self->run);
    differentiate_start(self, job->start_adjoint);
    differentiate_last_pressures(self);
    if (job->constants->mechanics) add_slopes_of_run(self, job->constants);
}

void weft_differentiate_starts(weft_contact_adjoint *self, const weft_constants *constants,
                               double *start_adjoint) {
    weft_differentiate_runs(self, differentiate_start_of_run,
                            &(start_job){constants, start_adjoint});
    pass_row_pressures_on(self);
}
