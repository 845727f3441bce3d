/* The step. weft_take_step, at the end, is the whole of it.
 *
 * The integrator moves the particles under all forces, among them the barriers and the friction of
 * contacts. If the schedule accepts its result, two things correct it: inextensible cloth is
 * projected to its lengths, and whatever would still pass through something is stopped.
 *
 * Under an implicit integrator all contact goes through one pipeline (contact/pipeline.h). Under an
 * explicit one there is only that of particles with solids: spheres, boxes, capsules and planes. */
#include "world/step.h"

#include "contact/bounces.h"
#include "contact/box.h"
#include "core/clock.h"
#include "world/blow_up.h"
#include "world/contact_warnings.h"
#include "world/creases.h"
#include "world/impulses.h"
#include "world/jerks.h"
#include "world/open_seams.h"
#include "world/refinement.h"
#include "world/sleep.h"

static weft_contact_stage *contact_of(const weft_step *step) {
    return &step->cache->mechanics.contact;
}

static void count_contact_time(const weft_step *step, double since) {
    step->world->state.stats.contact_seconds += weft_seconds() - since;
}

/* A scene's start or an edit can leave surfaces that cross, and contact cannot tell their sides
 * apart. They are moved clear first, which gives them no velocity. Cloths of different layers are
 * pushed into their order instead, over several steps. */
static void mend_overlaps(weft_step *step) {
    weft_contact_stage *contact = contact_of(step);
    if (!contact->uses_pipeline) return;
    const double since = weft_seconds();
    weft_pipeline_begin(&contact->pipeline, step->start.time, step->start.x, step->h);
    const weft_recovery recovery = weft_pipeline_recover(&contact->pipeline, step->start.x);
    step->was_displaced = recovery.moved || weft_is_sorting(&contact->pipeline.layers);
    if (recovery.moved) {
        step->cache->stepper.history = (weft_history){0};
        step->cache->stepper.now.has_a = false;
    }
    count_contact_time(step, since);
    weft_warn_of_recovery(step->world, &recovery, step->start.time);
}

/* Where the particles would be if they kept their velocities, and where the driven pins will be.
 * Only contact needs that: the integrator makes its own first guess. */
static void predict(const weft_step *step) {
    const weft_system *system = &step->cache->system;
    if (!contact_of(step)->uses_pipeline) return;
    const weft_sum sums[] = {weft_sum_of(step->end.x, step->start.x, step->h, step->start.v),
                             weft_sum_start(step->end.v, 1, step->start.v)};
    weft_form_sums(system->pool, system->size, sums, 2);
    weft_mechanics_drive(&step->cache->mechanics, step->end.time, step->end.x, step->end.v);
}

/* An implicit step is long, so it looks along the particles' paths for what they will meet. An
 * explicit step has only contacts of particles with solids, and finds them as it evaluates their
 * force. */
static void detect_contacts(const weft_step *step) {
    weft_contact_stage *contact = contact_of(step);
    if (!contact->uses_pipeline) return;
    const double since = weft_seconds();
    weft_pipeline_detect(&contact->pipeline, step->end.time, step->end.x);
    count_contact_time(step, since);
}

/* The integrator's formula. An implicit one solves M (v - v0) = gamma f(x0 + gamma v, v) by
 * Newton's method (integrate/newton.c), which calls dynamics.c for forces, linear solves, and
 * contacts that are up to date with its iterates. For backward Euler, x0 and v0 are the start and
 * gamma is h. Newton's last iterate counts even if it has not converged, unless there is error
 * control. Driven pins then go exactly to where their motions have them. */
static weft_status solve_dynamics(weft_step *step, weft_error *error) {
    weft_stepper *stepper = &step->cache->stepper;
    step->cache->system.self = step;
    WEFT_TRY(weft_stepper_try(stepper, step->h, error));
    /* Step doubling leaves its result in other arrays. */
    step->end = (weft_point){step->end.time, stepper->next.y.x, stepper->next.y.v};
    weft_mechanics_drive(&step->cache->mechanics, step->end.time, step->end.x, step->end.v);
    return WEFT_OK;
}

/* Keeps the load and the friction anchor of each contact of an implicit step, from which the next
 * step starts. A hard impact also loses its speed along the normal, so that it does not bounce,
 * and as much of its sliding as the friction of that takes. */
static void settle_contacts(weft_step *step) {
    weft_contact_stage *contact = contact_of(step);
    if (!contact->uses_pipeline) return;
    const double since = weft_seconds();
    step->jumped |= weft_pipeline_settle(&contact->pipeline, step->end.time, step->gamma,
                                         (weft_phase){step->end.x, step->end.v}, step->impulses);
    count_contact_time(step, since);
}

static void confine_particles(weft_step *step) {
    const weft_sweep *sweep = &contact_of(step)->solids.sweep;
    weft_sweep_place(sweep, step->start.time, step->end.time);
    step->jumped |=
        weft_sweep_confine_all(sweep, step->start.x, step->end.x, step->end.v, step->impulses);
}

/* Brings inextensible cloth back to its lengths, without moving it into what it touches. Where that
 * would take it through something else, the fail-safe would stretch it far more, and it is left as
 * it was. A failure here is not retried with a shorter step. */
static weft_status project_constraints(weft_step *step, weft_error *error) {
    weft_projection *projection = &step->cache->projection;
    weft_contact_stage *contact = contact_of(step);
    const weft_phase end = {step->end.x, step->end.v};
    const vec3 *held = contact->uses_pipeline ? contact->pipeline.loads.normals : NULL;
    bool moved = false;
    if (projection->constraints.count == 0) return WEFT_OK;
    if (contact->uses_solids) confine_particles(step);
    const weft_status status =
        weft_project(projection, step->start.x, step->h, end, held, &moved, error);
    step->out_of_reach = status == WEFT_DIVERGED;
    WEFT_TRY(status);
    if (moved && contact->uses_pipeline &&
        weft_pipeline_would_stretch(&contact->pipeline, step->end.time, end.x,
                                    WEFT_THREAD_STRAIN)) {
        weft_undo_projection(projection, step->h, end);
    } else if (moved) {
        step->jumped = true;
        weft_count_projection_impulses(step);
    }
    return WEFT_OK;
}

static void run_fail_safe(weft_step *step) {
    const double since = weft_seconds();
    const weft_impact_report report = weft_pipeline_resolve(
        &contact_of(step)->pipeline, (weft_phase){step->end.x, step->end.v}, step->impulses);
    count_contact_time(step, since);
    step->jumped |= report.moved;
    step->was_displaced |= report.moved;
    step->pins_lag = report.pins_lag;
    weft_warn_of_impacts(step->world, &report, step->end.time);
}

/* Contact forces can be overrun, so this is the last to move anything. Particles are put back on
 * the solids that they have entered, the masses of xspringies bounce, and in an implicit step every
 * path of a triangle is proved clear by continuous collision detection, or changed until it is:
 * first by impulses, and then in impact zones. Only cloth that a collider pinches gets through. */
static void resolve_impacts(weft_step *step) {
    weft_contact_stage *contact = contact_of(step);
    if (contact->uses_solids) confine_particles(step);
    if (weft_follows_xspringies(&step->world->model))
        step->jumped |= weft_bounce(&contact->discs, step->start.x, step->start.v, step->h,
                                    step->end.x, step->end.v);
    if (contact->uses_pipeline) run_fail_safe(step);
}

/* Keeps the load and the friction anchor of each contact of an explicit step. A particle that
 * was placed beyond a wall, and has come back inside, is held by that wall from now on. */
static void cache_contacts(const weft_step *step) {
    weft_contact_stage *contact = contact_of(step);
    const weft_model *model = &step->world->model;
    const weft_evaluation end = weft_step_evaluation(step, step->end);
    if (contact->uses_solids) weft_solids_cache(&contact->solids, &end, step->h);
    if (weft_has_walls(&model->walls) && !weft_follows_xspringies(model))
        weft_recapture_strays(&step->cache->mechanics.layout, step->end.x);
}

/* Sorting does work that no energy accounts for, and is not over until the next step says so. */
static void watch_motion(const weft_step *step) {
    weft_cache *cache = step->cache;
    if (!contact_of(step)->uses_pipeline || !weft_is_sorting(&contact_of(step)->pipeline.layers)) {
        weft_sleep_if_at_rest(step);
        return;
    }
    const weft_evaluation now = weft_cache_now(cache);
    cache->budget = weft_open_budget(&cache->mechanics, &now);
    cache->rest = (weft_rest){0};
}

static weft_step begin_step(weft_world *world, double h) {
    const weft_stepper *stepper = &world->cache->stepper;
    return (weft_step){.world = world,
                       .cache = world->cache,
                       .h = h,
                       .earlier_limit_steps = world->state.stats.newton_limit_steps,
                       .implicit = stepper->method.info.implicit,
                       .start = weft_stepper_point(stepper),
                       .end = {stepper->time + h, stepper->next.y.x, stepper->next.y.v}};
}

static weft_status report_step(const weft_step *step, const weft_schedule *schedule,
                               weft_error *error) {
    const weft_world *world = step->world;
    if (world->host.observe)
        world->host.observe(world->host.observer, step->cache->stepper.time, step->h);
    return world->hooks ? world->hooks->after(world->hooks->self, step, schedule, error) : WEFT_OK;
}

weft_status weft_take_step(weft_step *step, weft_world *world, weft_schedule *schedule,
                           weft_error *error) {
    if (world->hooks) WEFT_TRY(world->hooks->before(world->hooks->self, world, schedule, error));
    *step = begin_step(world, schedule->h);
    step->slept = weft_sleep_through(step, schedule);
    if (step->slept) return report_step(step, schedule, error);
    mend_overlaps(step);
    weft_form_creases(step);
    predict(step);
    weft_restart_after_jerks(step, schedule->h < schedule->whole_step);
    detect_contacts(step);
    weft_watch_reactions(step, schedule);
    weft_status outcome = solve_dynamics(step, error);
    if (outcome == WEFT_OK && weft_needs_refinement(step, schedule)) outcome = WEFT_DIVERGED;

    bool accepted = false; /* if it diverged or is too inexact, a shorter step follows */
    WEFT_TRY(weft_schedule_judge(schedule, outcome, &accepted, error));
    if (!accepted) return WEFT_OK;

    step->impulses = weft_count_step_impulses(step, schedule);
    settle_contacts(step);
    WEFT_TRY(project_constraints(step, error));
    resolve_impacts(step);
    weft_warn_of_strain(step);
    cache_contacts(step);
    weft_stepper_accept(&step->cache->stepper, step->h, schedule->end_time, step->jumped);
    weft_watch_seams(step);
    watch_motion(step);
    return report_step(step, schedule, error);
}
