/* A barrier is so steep that Newton would creep down it from too deep a guess. So each contact is
 * made linear at the load that the last solve gave it, not at its depth, as in primal-dual interior
 * point methods. Both agree at the solution. */
#include "contact/loads.h"

#include "contact/pair_law.h"

#include <string.h>

enum { CONTACTS_PER_TASK = 512 };

/* The load of a contact changes by at most these factors in one update. */
static const double MOST_GROWTH = 16, MOST_DECLINE = 8;

/* A contact that starts deeper than its last load explains is eased out over this time, and at no
 * more than this speed. */
static const double EASING_TIME = 0.04, EASING_SPEED = 0.25; /* s, m/s */

static const double LEAST_RANGE = 1e-6; /* m */

static const double DAMPING_RATIO = 0.7;

/* m/s^2: 450 Pa on cotton. Neither weight nor a landing presses cloth so hard, but a seam that has
 * caught a fold does. */
static const double JAM_PRESSURE = 3e3;

/* A vertex that slides to the next triangle keeps its contact, if the normal turns less. */
static const double SAME_COSINE = 0.9;

/* A contact that is new in a step has no friction until an update finds its load. That is worth
 * solving again once it is this share of all friction. */
static const double MISSED_FRICTION = 0.02;

/* The others have the friction of an earlier load. That is worth solving again once it is wrong by
 * this share of all, as after a landing, whose friction would otherwise act in two steps. */
static const double STALE_FRICTION = 0.5;

/* Of a contact's range: a smaller change in where it would settle is not worth solving again. */
static const double SMALL_CHANGE = 0.3;

/* In a tight fold a few contacts never settle. Under this share of all, they are left to the
 * fail-safe and the next step, unless one has changed by the second share of the mesh's spacing. */
static const double FEW_CHANGES = 0.03, LARGE_CHANGE = 0.2;

/* Up to so many, another solve is cheap, and a few contacts may be all of a grip. */
enum { FEW_CONTACTS = 2000 };

typedef struct weft_load_tally {
    int32_t changes, large_changes;
    double friction, new_friction, stale_friction; /* N */
} tally;

typedef struct load_job {
    const weft_loads *loads;
    bool solved, is_swinging;
} load_job;

static const weft_paths *paths_of(const weft_loads *loads) {
    return loads->contacts->broad_phase->paths;
}

bool weft_loads_create(weft_loads *loads, weft_arena *arena, weft_contacts *contacts,
                       const weft_pinches *pinches) {
    const int32_t rows = contacts->broad_phase->paths->mesh.layout->rows;
    *loads = (weft_loads){contacts, pinches, .pressures = WEFT_NEW(arena, double, rows),
                          .normals = WEFT_NEW(arena, vec3, rows)};
    return !arena->failed;
}

void weft_loads_release(weft_loads *loads) {
    weft_free(loads->cache.items);
}

static void spread_to_rows(const weft_loads *loads) {
    const weft_layout *layout = paths_of(loads)->mesh.layout;
    memset(loads->normals, 0, layout->rows * sizeof *loads->normals);
    memset(loads->pressures, 0, layout->rows * sizeof *loads->pressures);
    for (size_t i = 0; i < loads->cache.count; i++) {
        const weft_cached_pair *cached = &loads->cache.items[i];
        for (int32_t k = 0; k < 4; k++) {
            const int32_t row = cached->pair.points[k];
            if (!(cached->bearers >> k & 1) || row >= layout->rows || layout->mass[row] == 0 ||
                cached->pressure <= loads->pressures[row])
                continue;
            loads->pressures[row] = cached->pressure;
            loads->normals[row] = cached->normal;
        }
    }
}

void weft_begin_loads(weft_loads *loads, double h) {
    loads->step = h;
    spread_to_rows(loads);
}

/* The two sides' means of a quantity of rows, the lesser first. A collider's is 0. */
typedef struct side_means {
    double lesser, greater;
} side_means;

static side_means means_of(const weft_collision_mesh *mesh, const weft_contact *contact,
                           const double *of_row) {
    double sides[2] = {0};
    for (int32_t k = 0; k < 4; k++) {
        const double weight = contact->separation.weights[k];
        if (!weft_is_collider_point(mesh, contact->pair.points[k]))
            sides[weight < 0 ? 1 : 0] += fabs(weight) * of_row[contact->pair.points[k]];
    }
    return sides[0] < sides[1] ? (side_means){sides[0], sides[1]}
                               : (side_means){sides[1], sides[0]};
}

/* Among items that start with their pairs and have a normal at `normal_offset`: the same pair, or
 * failing that one of the same cloth vertex or edge that faces the same way. */
static const void *find_forerunner(const weft_collision_mesh *mesh, const weft_contact *contact,
                                   const void *items, size_t count, size_t size,
                                   size_t normal_offset) {
    const size_t at = weft_find_key(items, count, size, contact->pair.key);
    if (at < count) {
        const char *same = (const char *)items + at * size;
        if (((const weft_primitive_pair *)same)->key == contact->pair.key) return same;
    }
    if (weft_is_collider_point(mesh, contact->pair.points[0])) return NULL;
    const void *best = NULL;
    double most = SAME_COSINE;
    const uint64_t run_key = contact->pair.key & ~(uint64_t)UINT32_MAX;
    for (size_t i = weft_find_key(items, at, size, run_key); i < count; i++) {
        const char *item = (const char *)items + i * size;
        const weft_primitive_pair *pair = (const weft_primitive_pair *)item;
        if (weft_first_of(pair) != weft_first_of(&contact->pair)) break;
        const double cosine =
            vec3_dot(*(const vec3 *)(item + normal_offset), contact->separation.normal);
        if (cosine <= most ||
            mesh->surface_of[pair->points[3]] != mesh->surface_of[contact->pair.points[3]])
            continue;
        best = item;
        most = cosine;
    }
    return best;
}

/* Whatever put a pair deeper than its last load explains, such as the scene's start, an edit or the
 * fail-safe, the range shrinks to fit and then grows back. So a contact never stores energy that no
 * force has put in. */
static void ease_barrier(const weft_loads *loads, const weft_contact *contact, double most,
                         bool only_if_deep, weft_barrier *barrier) {
    const weft_paths *paths = paths_of(loads);
    const weft_collision_mesh *mesh = &paths->mesh;
    const weft_primitive_pair *pair = &contact->pair;
    const double range = barrier->range, first_gap = weft_first_gap(paths, pair);
    if (only_if_deep && !(first_gap < range)) return;
    const bool is_with_solid = weft_is_with_solid(mesh, pair);
    const double last_load = fmin(means_of(mesh, contact, loads->pressures).greater, most);
    const double depth = weft_tangent_at(barrier, last_load).depth;
    const double fitting = is_with_solid ? first_gap + depth
                                         : first_gap / fmax(1 - depth / range, 1 - WEFT_SKIN_SHARE);
    if (only_if_deep && !(fitting < range)) return;
    const double elapsed = paths->end_time - paths->start_time;
    const double eased = fitting + fmin((range - fitting) * elapsed / (EASING_TIME + elapsed),
                                        EASING_SPEED * elapsed);
    *barrier = weft_pair_barrier(mesh, pair, contact->separation.weights,
                                 is_with_solid ? eased : fmax(eased, LEAST_RANGE));
}

static weft_barrier fit_barrier(const weft_loads *loads, const weft_contact *contact, double most,
                                weft_easing easing) {
    const weft_collision_mesh *mesh = &paths_of(loads)->mesh;
    const weft_primitive_pair *pair = &contact->pair;
    const double range = weft_range_at_rest(&loads->contacts->broad_phase->neighbors, mesh, pair);
    weft_barrier barrier = weft_pair_barrier(mesh, pair, contact->separation.weights, range);
    if (easing != WEFT_NEVER_EASED)
        ease_barrier(loads, contact, most, easing == WEFT_EASED_IF_DEEP, &barrier);
    if (most <= barrier.knee) {
        barrier.knee = most;
        barrier.last_stiffness = most / fmax(range, WEFT_THINNEST_MARGIN);
    }
    return barrier;
}

/* An implicit step that is longer than a bounce damps it anyway, and more only slows Newton. At
 * first touch damping would jump, so only what had a load when the step began is damped. */
static void add_damping(const weft_loads *loads, double last_load, weft_contact *contact) {
    const weft_paths *paths = paths_of(loads);
    const weft_collider *collider = weft_pair_collider(&paths->mesh, &contact->pair);
    contact->damping = contact->grip_damping = 0;
    const bool knows_velocity =
        paths->end_time > paths->start_time || !collider || collider->shape != WEFT_SHAPE_MESH;
    if (!contact->was_loaded || !knows_velocity) return;
    const double frequency = sqrt(weft_tangent_at(&contact->barrier, last_load).stiffness);
    const double resolution = fmax(1 - loads->step * frequency / M_PI, 0);
    contact->damping = 2 * DAMPING_RATIO * frequency * contact->mass * resolution;
    if (collider && collider->damping != WEFT_AUTO)
        contact->damping = contact->share * collider->damping;
    const double grip_frequency =
        sqrt(contact->friction_limit / (WEFT_GRIP_LENGTH * contact->mass));
    contact->grip_damping = contact->damping * fmin(grip_frequency / frequency, 1);
}

static void add_collider(const weft_paths *paths, weft_contact *contact) {
    const weft_collision_mesh *mesh = &paths->mesh;
    const double elapsed = paths->end_time - paths->start_time;
    vec3 on_cloth = {0};
    double weight = 0;
    contact->collider_sum = contact->collider_velocity = (vec3){0};
    for (int32_t k = 0; k < 4; k++) {
        const int32_t point = contact->pair.points[k];
        const double w = contact->separation.weights[k];
        if (!weft_is_collider_point(mesh, point)) {
            on_cloth = vec3_add_scaled(on_cloth, fabs(w), paths->end[point]);
            continue;
        }
        weight += w;
        contact->collider_sum = vec3_add_scaled(contact->collider_sum, w, paths->end[point]);
        if (elapsed > 0)
            contact->collider_velocity =
                vec3_add_scaled(contact->collider_velocity, w / elapsed,
                                vec3_subtract(paths->end[point], paths->start[point]));
    }
    if (!weft_is_with_solid(mesh, &contact->pair)) return;
    const int32_t collider = weft_collider_of(mesh, weft_collider_point_of(mesh, &contact->pair));
    contact->collider_velocity =
        vec3_scale(weight, weft_pose_velocity(&paths->sweep.after[collider].pose, on_cloth));
}

/* The load at which to make a contact linear. `known` is that of the last solve, or else of the
 * last step, and `old` is the contact that the last solve had. */
static double choose_pressure(const weft_loads *loads, const weft_contact *contact, double depth,
                              double known, const weft_contact *old) {
    const weft_barrier *barrier = &contact->barrier;
    const double at_depth = weft_barrier_pressure(barrier, depth);
    if (loads->step == 0) return at_depth;
    if (old) {
        const double before = old->tangent.pressure;
        return fmin(fmax(known, fmin(at_depth, before / MOST_DECLINE)),
                    MOST_GROWTH * (before + weft_barrier_scale(barrier)));
    }
    const weft_collision_mesh *mesh = &paths_of(loads)->mesh;
    if (known > 0) return known;
    /* New contacts of cloth come in crowds that disagree, and start soft. But a jam would overrun
     * them in every step. There, and with a collider, one starts with what would stop its cloth,
     * or with the load under which that has slid here. */
    const double borne = means_of(mesh, contact, loads->pressures).greater;
    if (!weft_pair_collider(mesh, &contact->pair) && borne < JAM_PRESSURE) return 0;
    return fmin(at_depth, fmax(depth / (loads->step * loads->step), borne));
}

const weft_cached_pair *weft_find_cached_pair(const weft_loads *loads,
                                              const weft_contact *contact) {
    return find_forerunner(&paths_of(loads)->mesh, contact, loads->cache.items, loads->cache.count,
                           sizeof(weft_cached_pair), offsetof(weft_cached_pair, normal));
}

static double depth_of(const weft_loads *loads, const weft_contact *contact) {
    return contact->barrier.range -
           weft_gap_at(&contact->separation, &contact->pair, paths_of(loads)->end);
}

/* All that follows from its barrier. */
static void complete_contact(const weft_loads *loads, const weft_cached_pair *cached,
                             double pressure, double bearing, weft_contact *contact) {
    const weft_paths *paths = paths_of(loads);
    const weft_collision_mesh *mesh = &paths->mesh;
    const side_means masses = means_of(mesh, contact, mesh->layout->mass);
    contact->was_loaded = cached != NULL;
    contact->mass = contact->share * (masses.lesser > 0 ? masses.lesser : masses.greater);
    contact->tangent = weft_tangent_at(&contact->barrier, pressure);
    contact->bearing = bearing;
    contact->friction_limit =
        weft_pair_friction(mesh, &contact->pair, contact->separation.weights) * contact->mass *
        bearing;
    contact->unslipped = weft_unslipped_sum(paths, &contact->pair, &contact->separation);
    if (cached) contact->unslipped = vec3_subtract(contact->unslipped, cached->slip);
    add_damping(loads, cached ? cached->pressure : 0, contact);
    add_collider(paths, contact);
}

void weft_load_exactly(const weft_loads *loads, const weft_cached_pair *cached, double most,
                       weft_easing easing, weft_contact *contact) {
    contact->barrier = fit_barrier(loads, contact, most, easing);
    const double pressure = weft_barrier_pressure(&contact->barrier, depth_of(loads, contact));
    complete_contact(loads, cached, pressure, pressure, contact);
}

/* How much of its friction a contact uses at the paths' end: all, if it slides. */
static double share_of_limit(const weft_paths *paths, const weft_contact *contact) {
    vec3 x[4];
    weft_gather_pair(&contact->pair, paths->end, x);
    const weft_contact_law law =
        weft_law_of_contact(contact, weft_weighted_sum(contact->separation.weights, x), (vec3){0});
    return vec3_length(weft_contact_held_slip(&law)) / WEFT_GRIP_LENGTH;
}

static void load_contact(const load_job *job, weft_contact *contact, tally *sums) {
    const weft_loads *loads = job->loads;
    const weft_paths *paths = paths_of(loads);
    const weft_collision_mesh *mesh = &paths->mesh;
    const weft_contact_list *now = &loads->contacts->now;
    const weft_contact *old =
        find_forerunner(mesh, contact, now->items, job->solved ? now->count : 0, sizeof *old,
                        offsetof(weft_contact, separation.normal));
    const weft_cached_pair *cached = weft_find_cached_pair(loads, contact);
    const double last_load = cached ? cached->pressure : 0;
    const double known =
        old ? weft_contact_pressure(old, paths->end) : (job->solved ? 0 : last_load);

    contact->barrier = fit_barrier(loads, contact, weft_pinch_pressure(loads->pinches, contact),
                                   WEFT_EASED_IF_DEEP);
    const double depth = depth_of(loads, contact);
    const double pressure = choose_pressure(loads, contact, depth, known, old);
    /* The loads of iterates that swing are far too high in places. Their friction would jerk the
     * cloth into a wider swing, and Newton might end on it. A new contact has yet to get any. */
    const double most_bearing =
        job->is_swinging && old && cached ? fmax(old->bearing, last_load) : pressure;
    complete_contact(loads, cached, pressure, fmin(fmin(known, pressure), most_bearing), contact);

    const double settled = weft_tangent_at(&contact->barrier, known).depth;
    const double change = known > 0 ? fabs(depth - settled) : depth;
    if (contact->time_of_impact < WEFT_NO_IMPACT ||
        contact->share * change > SMALL_CHANGE * contact->barrier.skin)
        sums->changes++;
    if (contact->share * change >
        LARGE_CHANGE * mesh->spacing + SMALL_CHANGE * contact->barrier.skin)
        sums->large_changes++;
    sums->friction += contact->friction_limit;
    if (!old || old->friction_limit == 0)
        sums->new_friction += contact->friction_limit;
    else
        sums->stale_friction +=
            fabs(contact->friction_limit - old->friction_limit) * share_of_limit(paths, old);
}

static void load_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const load_job *job = context;
    const weft_contact_list *next = &job->loads->contacts->next;
    const size_t first = (size_t)task * CONTACTS_PER_TASK;
    const size_t end =
        next->count - first < CONTACTS_PER_TASK ? next->count : first + CONTACTS_PER_TASK;
    tally sums = {0};
    for (size_t i = first; i < end; i++) load_contact(job, &next->items[i], &sums);
    job->loads->tallies[task] = sums;
}

int32_t weft_find_loads(weft_loads *loads, bool solved, bool is_swinging) {
    const size_t count = loads->contacts->next.count;
    const int32_t tasks = (int32_t)((count + CONTACTS_PER_TASK - 1) / CONTACTS_PER_TASK);
    if (!WEFT_GROW(loads->contacts->broad_phase->pairs.arena, loads->tallies, loads->tally_capacity,
                   (size_t)tasks)) {
        loads->contacts->next.count = 0;
        return 0;
    }
    weft_parallel_for(paths_of(loads)->mesh.layout->pool, tasks, load_task,
                      &(load_job){loads, solved, is_swinging});
    tally all = {0};
    for (int32_t task = 0; task < tasks; task++) {
        all.changes += loads->tallies[task].changes;
        all.large_changes += loads->tallies[task].large_changes;
        all.friction += loads->tallies[task].friction;
        all.new_friction += loads->tallies[task].new_friction;
        all.stale_friction += loads->tallies[task].stale_friction;
    }
    if (all.changes < FEW_CHANGES * ((double)count - FEW_CONTACTS)) all.changes = all.large_changes;
    const bool is_friction_wrong = all.new_friction > MISSED_FRICTION * all.friction ||
                                   all.stale_friction > STALE_FRICTION * all.friction;
    return all.changes + (is_friction_wrong ? 1 : 0);
}

void weft_cache_loads(weft_loads *loads, const vec3 *positions) {
    const weft_contact_list *now = &loads->contacts->now;
    const weft_collision_mesh *mesh = &paths_of(loads)->mesh;
    weft_cached_pairs *cache = &loads->cache;
    cache->count = 0;
    if (!WEFT_RESERVE(cache->items, cache->capacity, now->count)) {
        loads->contacts->broad_phase->pairs.arena->failed = true;
        return;
    }
    for (const weft_contact *contact = now->items; contact < now->items + now->count; contact++) {
        const double *weights = contact->separation.weights;
        const double pressure = weft_contact_pressure(contact, positions);
        if (pressure == 0) continue;
        vec3 x[4];
        weft_gather_pair(&contact->pair, positions, x);
        const weft_contact_law law =
            weft_law_of_contact(contact, weft_weighted_sum(weights, x), (vec3){0});
        weft_cached_pair *cached = &cache->items[cache->count++];
        const double most =
            MOST_GROWTH * (contact->tangent.pressure + weft_barrier_scale(&contact->barrier));
        *cached = (weft_cached_pair){contact->pair, .pressure = fmin(pressure, most),
                                     .normal = contact->separation.normal,
                                     .force = weft_contact_law_force(&law)};
        if (contact->friction_limit > 0) cached->slip = weft_contact_held_slip(&law);
        const double side = weft_is_collider_point(mesh, contact->pair.points[0]) ? -1 : 1;
        for (int32_t k = 0; k < 4; k++) {
            if (weights[k] != 0) cached->bearers |= (uint8_t)(1 << k);
            if (side * weights[k] > 0)
                cached->place = vec3_add_scaled(cached->place, fabs(weights[k]), x[k]);
        }
    }
    spread_to_rows(loads);
}
