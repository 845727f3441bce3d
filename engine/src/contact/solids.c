#include "contact/solids.h"

#include "contact/friction.h"
#include "core/random.h"
#include "model/reactions.h"

/* The automatic stiffness stops a lone particle from 3 m/s within 5 mm, and has a share of the
 * particle's springs besides, for the cloth that it may carry. */
static const double FREQUENCY = 600, SPRING_SHARE = 0.1; /* 1/s */
static const double DAMPING_RATIO = 0.7;

static const double EASING_SPEED = 0.3; /* m/s, out of a deep start */

typedef struct row_job {
    const weft_solids *solids;
    const weft_evaluation *at;
    double h;
} row_job;

static int32_t next_solid(const weft_solids *solids, int32_t collider) {
    return weft_next_solid(&solids->sweep, collider);
}

bool weft_solids_create(weft_solids *solids, weft_arena *arena, const weft_layout *layout) {
    *solids = (weft_solids){
        layout, .obstacles = WEFT_NEW(arena, weft_obstacle, layout->model->collider_count)};
    if (!weft_sweep_create(&solids->sweep, layout, arena)) return false;
    if (solids->sweep.solid_count > 0)
        solids->pushes = WEFT_NEW(arena, weft_solid_push, layout->rows);
    return !arena->failed;
}

static const weft_obstacle *obstacle_of(const weft_solids *solids, int32_t collider) {
    return &solids->obstacles[collider];
}

void weft_solids_place(const weft_solids *solids, double time) {
    weft_place_obstacles(solids->obstacles, solids->layout, time);
}

/* Under a fixed explicit step h, the contact gets what the springs leave of the stability limit
 * (h w)^2 + 2 h (2 ratio w) < 4, and a little in any case. */
double weft_contact_stiffness(const weft_layout *layout, int32_t row) {
    const double h = layout->explicit_step;
    const double springs = layout->spring_stiffness[row] * layout->inverse_mass[row];
    double squared = FREQUENCY * FREQUENCY + SPRING_SHARE * springs;
    if (h > 0) {
        const double room = 0.75 * fmax(4 - 2 * h * h * springs, 0.5), lag = 2 * DAMPING_RATIO;
        const double fastest = (sqrt(lag * lag + room) - lag) / h;
        squared = fmin(squared, fastest * fastest);
    }
    return layout->mass[row] * squared;
}

static weft_spring_law law_of(const weft_layout *layout, int32_t row, const weft_collider *shape) {
    const double mass = layout->mass[row];
    const double stiffness =
        weft_or_automatic(shape->stiffness, weft_contact_stiffness(layout, row));
    return (weft_spring_law){
        stiffness, weft_or_automatic(shape->damping, 2 * DAMPING_RATIO * sqrt(stiffness * mass))};
}

static bool measure_contact(const weft_solids *solids, const weft_evaluation *at, int32_t row,
                            int32_t collider, weft_contact_law *contact) {
    const weft_layout *layout = solids->layout;
    const weft_obstacle *obstacle = obstacle_of(solids, collider);
    const weft_solid_contact *touch = weft_find_solid_contact(layout, row, collider);
    const vec3 x = weft_row_get(layout, at->x, row);
    const weft_surface_point surface = weft_obstacle_surface(obstacle, x);
    const double depth =
        obstacle->shape->margin - surface.distance - (touch ? touch->allowance : 0);
    if (!touch && depth <= 0) return false;
    const weft_spring_law law = law_of(layout, row, obstacle->shape);
    *contact = (weft_contact_law){
        .normal = surface.normal,
        .depth = depth,
        .stiffness = law.stiffness,
        .damping = law.damping,
        .velocity =
            vec3_subtract(weft_row_get(layout, at->v, row), weft_pose_velocity(&obstacle->pose, x)),
        .friction = obstacle->shape->friction * layout->friction_factor[row],
        .anchored = touch != NULL,
        .slip =
            touch ? vec3_subtract(x, weft_pose_apply(&obstacle->pose, touch->anchor)) : (vec3){0},
        .grip_stiffness = law.stiffness,
        .grip_damping = law.damping,
    };
    return true;
}

/* False where a free row and a collider have nothing to do with each other. Most pairs are far
 * apart, and leave here without a call. */
static inline bool find_contact(const weft_solids *solids, const weft_evaluation *at, int32_t row,
                                int32_t collider, weft_contact_law *contact) {
    const weft_layout *layout = solids->layout;
    const weft_obstacle *obstacle = obstacle_of(solids, collider);
    if (weft_is_clear_of(obstacle, weft_row_get(layout, at->x, row), obstacle->shape->margin) &&
        !weft_find_solid_contact(layout, row, collider))
        return false;
    return layout->mass[row] != 0 && weft_row_meets(layout, row, obstacle->shape) &&
           measure_contact(solids, at, row, collider, contact);
}

void weft_solids_add_force(const weft_solids *solids, const weft_evaluation *at, weft_range rows,
                           double *f) {
    weft_contact_law contact;
    const int32_t end = weft_real_rows(solids->layout, rows).end;
    for (int32_t row = rows.first; solids->is_watched && row < end; row++)
        solids->pushes[row].count = 0;
    for (int32_t row = rows.first; row < end; row++)
        for (int32_t c = next_solid(solids, -1); c >= 0; c = next_solid(solids, c)) {
            if (!find_contact(solids, at, row, c, &contact)) continue;
            const vec3 force = weft_contact_law_force(&contact);
            weft_row_add(solids->layout, f, row, force);
            if (solids->is_watched)
                solids->pushes[row] = (weft_solid_push){solids->pushes[row].count + 1, c, force};
        }
}

/* Only a row in a corner has contacts that must be found again. */
void weft_solids_add_reactions(const weft_solids *solids, const weft_evaluation *at, vec3 *forces) {
    weft_contact_law contact;
    for (int32_t row = 0; row < solids->layout->rows; row++) {
        const weft_solid_push *last = &solids->pushes[row];
        if (last->count == 0) continue;
        const vec3 x = weft_row_get(solids->layout, at->x, row);
        weft_push_collider(forces, last->collider, x, vec3_scale(-1, last->force));
        if (last->count == 1) continue;
        for (int32_t c = next_solid(solids, -1); c != last->collider; c = next_solid(solids, c))
            if (find_contact(solids, at, row, c, &contact))
                weft_push_collider(forces, c, x, vec3_scale(-1, weft_contact_law_force(&contact)));
    }
}

static mat3 block_of(const weft_solids *solids, const weft_evaluation *at, int32_t row,
                     int32_t collider, const weft_contact_law *contact,
                     const weft_assembly *assembly) {
    if (!weft_wants_exact(assembly))
        return weft_contact_law_block(contact, solids->layout->mass[row], assembly->a, assembly->b);
    const weft_pose *pose = &obstacle_of(solids, collider)->pose;
    const mat3 own = weft_obstacle_surface(obstacle_of(solids, collider),
                                           weft_row_get(solids->layout, at->x, row))
                         .bending;
    const mat3 bending =
        mat3_multiply(mat3_multiply(pose->rotation, own), mat3_transpose(pose->rotation));
    return weft_contact_law_exact_block(contact, bending, pose->spin, assembly->a, assembly->b);
}

void weft_solids_add_jacobian(const weft_solids *solids, const weft_evaluation *at, weft_range rows,
                              const weft_assembly *assembly) {
    weft_contact_law contact;
    for (int32_t row = rows.first; row < weft_real_rows(solids->layout, rows).end; row++)
        for (int32_t c = next_solid(solids, -1); c >= 0; c = next_solid(solids, c))
            if (find_contact(solids, at, row, c, &contact))
                weft_add_diagonal(assembly, row, block_of(solids, at, row, c, &contact, assembly));
}

double weft_solids_energy(const weft_solids *solids, const weft_evaluation *at) {
    double total = 0;
    weft_contact_law contact;
    weft_solids_place(solids, at->time);
    for (int32_t row = 0; row < solids->layout->rows; row++)
        for (int32_t c = next_solid(solids, -1); c >= 0; c = next_solid(solids, c))
            if (find_contact(solids, at, row, c, &contact) && contact.depth > 0)
                total += contact.stiffness * contact.depth * contact.depth / 2;
    return total;
}

/* A particle in a corner meets two colliders at once. */
void weft_solids_add_rates(const weft_solids *solids, const weft_rates *rates) {
    const double at_once = fmin(solids->sweep.solid_count, 2);
    for (int32_t row = 0; row < solids->layout->rows; row++) {
        weft_spring_law most = {0};
        for (int32_t c = next_solid(solids, -1); c >= 0; c = next_solid(solids, c)) {
            const weft_spring_law law =
                law_of(solids->layout, row, &solids->layout->model->colliders[c].shape);
            most = (weft_spring_law){fmax(most.stiffness, law.stiffness),
                                     fmax(most.damping, law.damping)};
        }
        weft_add_rates(solids->layout, rates, row, at_once * most.stiffness,
                       at_once * most.damping);
    }
}

/* Where friction's anchor is after any slide, in the collider's own frame. */
static vec3 anchor_of(const row_job *job, int32_t row, int32_t collider,
                      const weft_contact_law *contact) {
    const vec3 x = weft_row_get(job->solids->layout, job->at->x, row);
    return weft_pose_undo(&obstacle_of(job->solids, collider)->pose,
                          vec3_subtract(x, weft_contact_held_slip(contact)));
}

/* Gives what a row is to remember of one contact. */
typedef weft_solid_contact contact_rule(const row_job *job, int32_t row, int32_t collider,
                                        const weft_contact_law *contact);

static weft_solid_contact after_step(const row_job *job, int32_t row, int32_t collider,
                                     const weft_contact_law *contact) {
    const weft_solid_contact *old = weft_find_solid_contact(job->solids->layout, row, collider);
    const double allowance = old ? old->allowance : 0;
    const double eased = fmin(allowance, fmax(EASING_SPEED * job->h, -contact->depth));
    return (weft_solid_contact){collider, anchor_of(job, row, collider, contact),
                                weft_contact_load(contact), allowance - eased,
                                contact->depth + eased};
}

static weft_solid_contact after_edit(const row_job *job, int32_t row, int32_t collider,
                                     const weft_contact_law *contact) {
    const weft_solid_contact *old = weft_find_solid_contact(job->solids->layout, row, collider);
    weft_solid_contact kept =
        old ? *old
            : (weft_solid_contact){collider, .anchor = anchor_of(job, row, collider, contact)};
    kept.allowance += fmax(contact->depth - kept.depth, 0);
    kept.depth = fmin(kept.depth, contact->depth);
    return kept;
}

static void cache_tile(const row_job *job, int32_t tile, contact_rule *rule) {
    const weft_layout *layout = job->solids->layout;
    const weft_range rows = weft_real_rows(layout, weft_layout_tile(layout, tile));
    for (int32_t row = rows.first; row < rows.end; row++) {
        weft_solid_contact kept[WEFT_MAX_SOLID_CONTACTS];
        int32_t count = 0;
        for (int32_t c = next_solid(job->solids, -1); c >= 0; c = next_solid(job->solids, c)) {
            weft_contact_law contact;
            if (!find_contact(job->solids, job->at, row, c, &contact)) continue;
            kept[count] = rule(job, row, c, &contact);
            if (kept[count].depth + kept[count].allowance > 0) count++;
            if (count == WEFT_MAX_SOLID_CONTACTS) break;
        }
        for (int32_t i = 0; i < count; i++) layout->solid_contacts[row].with[i] = kept[i];
        layout->solid_contacts[row].count = count;
    }
}

static void cache_tile_after_step(void *context, int32_t tile, int32_t worker) {
    (void)worker;
    cache_tile(context, tile, after_step);
}

static void cache_tile_after_edit(void *context, int32_t tile, int32_t worker) {
    (void)worker;
    cache_tile(context, tile, after_edit);
}

void weft_solids_cache(const weft_solids *solids, const weft_evaluation *end, double h) {
    weft_solids_place(solids, end->time);
    weft_parallel_for(solids->layout->pool, solids->layout->tile_count, cache_tile_after_step,
                      &(row_job){solids, end, h});
}

void weft_solids_allow_overlaps(const weft_solids *solids, const weft_evaluation *now) {
    weft_solids_place(solids, now->time);
    weft_parallel_for(solids->layout->pool, solids->layout->tile_count, cache_tile_after_edit,
                      &(row_job){.solids = solids, .at = now});
}

/* Somewhere in the skin of a collider, with an anchor that may hold or slide. */
void weft_solids_provoke(const weft_solids *solids, const weft_evaluation *at, int32_t row,
                         double length, uint64_t *random, double *x) {
    int32_t collider = -1;
    for (int32_t skips = weft_random_below(random, solids->sweep.solid_count); skips >= 0; skips--)
        collider = next_solid(solids, collider);
    const int32_t dimensions = solids->layout->model->dimensions;
    weft_solids_place(solids, at->time);
    const weft_obstacle *obstacle = obstacle_of(solids, collider);
    const double depth = 0.3 * fmin(length, weft_shape_inradius(obstacle->shape));
    const double spread = isfinite(obstacle->radius) ? 2 * obstacle->radius : length;
    vec3 p = vec3_add_scaled(obstacle->center, spread, weft_random_vector(random, dimensions));
    const weft_surface_point surface = weft_obstacle_surface(obstacle, p);
    p = vec3_add_scaled(p, obstacle->shape->margin - depth - surface.distance, surface.normal);
    weft_row_set(solids->layout, x, row, p);
    const vec3 anchor = vec3_add_scaled(p, obstacle->shape->friction * depth,
                                        weft_random_vector(random, dimensions));
    solids->layout->solid_contacts[row] = (weft_solid_contacts){
        1,
        {{collider, weft_pose_undo(&obstacle->pose, anchor),
          .load = depth * law_of(solids->layout, row, obstacle->shape).stiffness}}};
}
