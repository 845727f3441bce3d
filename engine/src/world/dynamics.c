#include "world/dynamics.h"

#include "core/clock.h"
#include "world/convergence.h"
#include "world/impulses.h"

weft_status weft_check_interruptions(const weft_world *world, weft_error *error) {
    const weft_cache *cache = world->cache;
    if (weft_mechanics_ran_out_of_memory(&cache->mechanics) || cache->method_arena.failed)
        return WEFT_OUT_OF_MEMORY(error);
    if (!world->host.cancel || !world->host.cancel(world->host.cancel_user)) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_CANCELLED, "cancelled");
}

static void accelerate(void *self, weft_point point, double *a, const weft_sum *then,
                       int32_t count) {
    const weft_step *step = self;
    weft_mechanics *mechanics = &step->cache->mechanics;
    weft_pipeline *pipeline = &mechanics->contact.pipeline;
    weft_stats *stats = &step->world->state.stats;
    weft_mechanics_drive(mechanics, point.time, point.x, point.v);
    /* Some implicit methods also take a slope outside Newton's method. */
    if (mechanics->contact.uses_pipeline && point.time != pipeline->paths.end_time)
        weft_pipeline_detect(pipeline, point.time, point.x);
    const weft_evaluation at = weft_step_evaluation(step, point);
    const double start = weft_seconds();
    weft_mechanics_accelerate(mechanics, &at, a, then, count);
    stats->force_evaluations++;
    stats->force_seconds += weft_seconds() - start;
}

static void assemble(weft_step *step, const weft_linear_problem *problem) {
    weft_cache *cache = step->cache;
    const weft_evaluation at = weft_step_evaluation(step, problem->at);
    const double start = weft_seconds();
    weft_assembly assembly = {&cache->matrix, problem->a, problem->b, cache->assembled_x,
                              .overshoot = 0.5};
    /* The first guess goes on along the chord of the last step, which doubles its overshoot. The
     * linearised step has no second try, and the tension of its overshoot steadies it. */
    if (!step->has_assembled) {
        assembly.from_x = problem->task.thorough ? NULL : step->start.x;
        assembly.overshoot = 1;
    }
    weft_mechanics_assemble(&cache->mechanics, &at, 1, &assembly);
    WEFT_COPY_ITEMS(cache->assembled_x, at.x, cache->system.size);
    step->has_assembled = true;
    step->world->state.stats.assembly_seconds += weft_seconds() - start;
}

static weft_status solve(void *self, const weft_linear_problem *problem, weft_error *error) {
    weft_step *step = self;
    weft_cache *cache = step->cache;
    WEFT_TRY(weft_check_interruptions(step->world, error));
    if (weft_linear_solver_reads_stiffness(&cache->solver) &&
        !weft_mechanics_need_stiffness(&cache->mechanics))
        return WEFT_OUT_OF_MEMORY(error);
    assemble(step, problem);
    return weft_linear_solve(&cache->solver, &problem->task, error);
}

static double judge_update(void *self, const double *update, const double *residual,
                           double tolerance, double gamma) {
    const weft_step *step = self;
    return weft_judge_update(&step->cache->mechanics.layout, update, residual, tolerance, gamma);
}

static bool update_contacts(void *self, weft_point point, weft_progress progress,
                            bool is_swinging) {
    const weft_step *step = self;
    weft_mechanics *mechanics = &step->cache->mechanics;
    if (!mechanics->contact.uses_pipeline) return false;
    const double start = weft_seconds();
    weft_mechanics_drive(mechanics, point.time, point.x, point.v);
    const bool changed = weft_pipeline_update(&mechanics->contact.pipeline, point.time, point.x,
                                              progress, is_swinging);
    step->world->state.stats.contact_seconds += weft_seconds() - start;
    return changed;
}

static void solved(void *self, const weft_implicit_equation *equation, weft_phase solution,
                   bool converged) {
    weft_step *step = self;
    const weft_step_hooks *hooks = step->world->hooks;
    step->gamma = equation->gamma;
    if (hooks) hooks->solved(hooks->self, step, equation, solution, converged);
}

static void integrand(void *self, weft_point point, bool is_solution, double *q) {
    weft_find_reactions(self, point, is_solution, (vec3 *)q);
}

weft_system weft_dynamics_of(const weft_mechanics *mechanics) {
    return (weft_system){
        .size = 3 * mechanics->layout.stride,
        .mass = mechanics->layout.mass,
        .pool = mechanics->pool,
        .accelerate = accelerate,
        .solve = solve,
        .judge_update = judge_update,
        .update_contacts = update_contacts,
        .solved = solved,
        .integrand = integrand,
    };
}
