#include "world/refinement.h"

#include "model/top_speed.h"
#include "world/blow_up.h"

/* With no more than these, the user has asked for speed instead. */
enum { FEW_ITERATIONS = 10 };

/* A jam is as bad in any step, so most faults are worth few halvings. A gain of energy, a
 * crossing or a broken strain limit is worth more. */
enum { FEW_HALVINGS = 3, MOST_HALVINGS = 7 };

static const double CLOTH_STRAIN = 0.4; /* that the fail-safe may leave */

/* A step may gain this share of the kinetic energy, what the barriers hold, and some more (J/kg)
 * for the springs of friction and for contacts that are being eased. */
static const double ALLOWED_GAIN = 0.002, STORED_IN_CONTACT = 0.005;

/* Whether nothing can do work on the particles in this step. */
static bool is_passive(const weft_step *step) {
    const weft_mechanics *mechanics = &step->cache->mechanics;
    const weft_paths *paths = &mechanics->contact.pipeline.paths;
    if (weft_top_wind_speed(&step->world->model) > 0 ||
        weft_is_sorting(&mechanics->contact.pipeline.layers))
        return false;
    for (int32_t i = 0; i < mechanics->acting_count; i++)
        if (mechanics->acting[i]->type->can_add_energy) return false;
    for (int32_t point = 0; point < paths->mesh.point_count; point++) {
        const vec3 move = vec3_subtract(paths->end[point], paths->start[point]);
        if (weft_point_inverse_mass(&paths->mesh, point) == 0 && vec3_dot(move, move) > 0)
            return false;
    }
    return true;
}

/* Of the end as the fail-safe would leave it. Stitches are as long at both ends. */
static bool gains_energy(const weft_step *step) {
    const weft_mechanics *mechanics = &step->cache->mechanics;
    const weft_layout *layout = &mechanics->layout;
    const weft_pipeline *pipeline = &mechanics->contact.pipeline;
    const vec3 *resolved = pipeline->paths.end;
    double *x = step->cache->assembled_x; /* free after the solve */
    double mass = 0, kinetic = 0;
    for (int32_t row = 0; row < layout->rows; row++) {
        const vec3 push = vec3_subtract(resolved[row], weft_row_get(layout, step->end.x, row));
        const vec3 v = vec3_add_scaled(weft_row_get(layout, step->end.v, row), 1 / step->h, push);
        weft_row_set(layout, x, row, resolved[row]);
        kinetic += layout->mass[row] * vec3_dot(v, v) / 2;
        mass += layout->mass[row];
    }
    const weft_evaluation start = {step->end.time, step->start.x, step->start.v, .implicit = false};
    const weft_evaluation end = {step->end.time, x, step->end.v, .implicit = false};
    const double first_kinetic = weft_kinetic_energy(layout, step->start.v);
    const double gain = kinetic - first_kinetic + weft_potential_energy(mechanics, &end) -
                        weft_potential_energy(mechanics, &start);
    const double excess = gain - ALLOWED_GAIN * first_kinetic - STORED_IN_CONTACT * mass;
    return excess > 0 && excess > weft_cached_energy(&pipeline->loads.cache, &pipeline->paths.mesh);
}

bool weft_needs_refinement(const weft_step *step, const weft_schedule *schedule) {
    weft_contact_stage *contact = &step->cache->mechanics.contact;
    weft_pipeline *pipeline = &contact->pipeline;
    if (!contact->uses_pipeline || !weft_schedule_can_refine(schedule, MOST_HALVINGS) ||
        step->world->settings.newton <= FEW_ITERATIONS)
        return false;
    const bool has_contacts = pipeline->loads.cache.count + pipeline->contacts.now.count > 0;
    const bool is_early = weft_schedule_can_refine(schedule, FEW_HALVINGS);
    const bool ran_out = step->world->state.stats.newton_limit_steps > step->earlier_limit_steps;
    if (is_early &&
        ((has_contacts && ran_out) || weft_pipeline_has_snagged(pipeline, step->start.v)))
        return true;
    const bool has_threads = step->cache->projection.constraints.count > 0;
    const double strain = has_threads ? WEFT_THREAD_STRAIN : CLOTH_STRAIN;
    const bool stretches =
        weft_pipeline_would_stretch(pipeline, step->end.time, step->end.x, strain);
    if (((is_early || has_threads) && stretches) || pipeline->report.gave_up) return true;
    const bool can_gain =
        has_contacts || pipeline->is_resolved || step->cache->stepper.method.info.order > 1;
    return can_gain && is_passive(step) && gains_energy(step);
}
