#include "contact/impact_zones.h"

#include "contact/pair_law.h"
#include "contact/pair_reactions.h"
#include "contact/tangles.h"
#include "model/sets.h"

#include <string.h>

enum { PAIRS_PER_TASK = 1024, SWEEPS = 8 };

/* The pass at which each remedy begins. */
enum {
    FIRST_ZONES = 24,
    FIRST_PINS = 28,     /* zones take their pins along */
    FIRST_RIGID = 32,    /* zones move as one */
    FIRST_ANCHORED = 40, /* and follow a collider that they hit */
    FIRST_PINCHED = 80,  /* every collider yields */
    ONE_ZONE = 200
};

/* m: rounding must not leave a vertex on the wrong side of a solid's guard. */
static const double SOLID_CLEARANCE = 1e-8;

/* Keeps a pair's gap at the end at `gap` or more. */
typedef struct weft_push {
    weft_primitive_pair pair;
    weft_separation separation;
    double gap, tolerance;
    double moves[4]; /* of each point along the normal, to open the gap by 1 */
    double mass;     /* kg that it moves, or 0 if it dents */
    bool dents;
} push;

/* Whose motion a zone takes: that of its members of the highest rank. */
typedef enum rank { YIELDING, FREE, MOVING_PIN, COLLIDER, STILL_PIN } rank;

typedef struct weft_zone {
    vec3 sum; /* of the moves, by their weights */
    double weight;
    double share; /* of each member's move about the mean that stays */
    rank rank;
    int32_t leader; /* its first point of that rank */
    bool has_impact;
} zone;

static const weft_paths *paths_of(const weft_impact_zones *self) {
    return self->broad_phase->paths;
}

bool weft_impact_zones_create(weft_impact_zones *zones, weft_arena *arena,
                              weft_broad_phase *broad_phase, const weft_pinches *pinches,
                              const bool *tangled) {
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    *zones =
        (weft_impact_zones){broad_phase,
                            pinches,
                            tangled,
                            .moved = WEFT_NEW(arena, bool, mesh->point_count),
                            .dented = WEFT_NEW(arena, bool, mesh->point_count),
                            .parents = WEFT_NEW(arena, int32_t, mesh->point_count),
                            .zones = WEFT_NEW(arena, zone, mesh->point_count),
                            .reactions = WEFT_NEW(arena, vec3, weft_most_reactions(mesh->layout))};
    return weft_pair_list_create(&zones->impacts, arena, mesh);
}

void weft_impact_zones_release(weft_impact_zones *zones) {
    weft_pair_list_release(&zones->impacts);
}

static bool is_all_fixed(const weft_collision_mesh *mesh, const weft_primitive_pair *pair) {
    for (int32_t k = 0; k < 4; k++)
        if (weft_point_inverse_mass(mesh, pair->points[k]) > 0) return false;
    return true;
}

/* A collider also yields to pins, which are the user's to keep clear. */
static bool yields(const weft_impact_zones *self, const weft_primitive_pair *pair, int32_t pass) {
    const weft_collision_mesh *mesh = &paths_of(self)->mesh;
    return weft_pair_collider(mesh, pair) && (pass >= FIRST_PINCHED || is_all_fixed(mesh, pair) ||
                                              weft_collider_yields(self->pinches, pair));
}

static void search_task(void *context, int32_t task, int32_t worker) {
    const weft_impact_zones *self = context;
    const weft_pair_list *pairs = &self->broad_phase->pairs;
    const size_t first = (size_t)task * PAIRS_PER_TASK;
    const size_t end =
        pairs->count - first < PAIRS_PER_TASK ? pairs->count : first + PAIRS_PER_TASK;
    const bool *moved = self->moved;
    for (const weft_primitive_pair *pair = pairs->items + first; pair < pairs->items + end;
         pair++) {
        const int32_t *p = pair->points;
        weft_separation separation;
        double time = 0;
        if ((moved[p[0]] || moved[p[1]] || moved[p[2]] || moved[p[3]]) &&
            !weft_is_exempt(pairs->mesh, self->tangled, pair) &&
            weft_find_collision(paths_of(self), pair, &separation, &time))
            weft_pair_list_offer(&self->impacts, worker, *pair);
    }
}

/* The points of an impact count as moved, so that it is tried again whatever is done. */
static void search(weft_impact_zones *self) {
    weft_broad_phase *broad_phase = self->broad_phase;
    const weft_collision_mesh *mesh = &broad_phase->paths->mesh;
    weft_broad_phase_update(broad_phase);
    weft_parallel_for(mesh->layout->pool,
                      (int32_t)((broad_phase->pairs.count + PAIRS_PER_TASK - 1) / PAIRS_PER_TASK),
                      search_task, self);
    weft_pair_list_gather(&self->impacts);
    memset(self->moved, 0, mesh->point_count * sizeof *self->moved);
    for (size_t i = 0; i < self->impacts.count; i++)
        for (int32_t k = 0; k < 4; k++) self->moved[self->impacts.items[i].points[k]] = true;
}

static void choose_gap(const weft_paths *paths, bool dents, push *added) {
    const weft_primitive_pair *pair = &added->pair;
    if (weft_is_vertex_solid(&paths->mesh, pair)) {
        added->gap = weft_guard_gap(paths, pair) + SOLID_CLEARANCE;
        added->tolerance = SOLID_CLEARANCE / 2;
        return;
    }
    const double clearance = weft_pair_clearance(&paths->mesh, pair);
    const double room = fmin(fmax(weft_first_gap(paths, pair), 3 * clearance), 10 * clearance);
    /* A path that only dips on its way needs more room at its end. */
    added->gap = fmax(room, weft_gap_at(&added->separation, pair, paths->end) + room);
    if (dents) added->gap = fmax(added->gap, weft_pair_range(&paths->mesh, pair) / 2);
    added->tolerance = 0.05 * room;
}

static bool has_dented_point(const weft_impact_zones *self, const weft_primitive_pair *pair) {
    const int32_t *p = pair->points;
    return self->dented[p[0]] || self->dented[p[1]] || self->dented[p[2]] || self->dented[p[3]];
}

/* A point that has given way pushes no cloth. Otherwise cloth and collider could drive each other
 * further in every sweep. */
static void add_push(weft_impact_zones *self, const weft_primitive_pair *pair, bool dents) {
    const weft_paths *paths = paths_of(self);
    dents = dents || has_dented_point(self, pair);
    push added = {.pair = *pair, .dents = dents};
    double time = 0, inverse_mass = 0, most = 0;
    if (!weft_find_collision(paths, pair, &added.separation, &time)) return;
    for (int32_t k = 0; k < 4; k++) {
        const double weight = added.separation.weights[k];
        double own = weft_point_inverse_mass(&paths->mesh, pair->points[k]);
        if (dents) own = weft_is_collider_point(&paths->mesh, pair->points[k]) ? 1 : 0;
        added.moves[k] = weight * own;
        inverse_mass += weight * weight * own;
        most = fmax(most, own);
    }
    if (most == 0) return;
    /* An impact next to a pin must not fling the far corner. */
    for (int32_t k = 0; k < 4; k++) added.moves[k] /= fmax(inverse_mass, 0.01 * most);
    added.mass = dents ? 0 : 1 / fmax(inverse_mass, 0.01 * most);
    choose_gap(paths, dents, &added);
    for (int32_t k = 0; dents && k < 4; k++)
        self->dented[pair->points[k]] = weft_is_collider_point(&paths->mesh, pair->points[k]);
    if (WEFT_GROW(self->impacts.arena, self->pushes, self->push_capacity, self->push_count + 1))
        self->pushes[self->push_count++] = added;
}

static void apply_pushes(const weft_impact_zones *self) {
    vec3 *end = paths_of(self)->end;
    for (int32_t sweep = 0; sweep < SWEEPS; sweep++)
        for (const push *p = self->pushes; p < self->pushes + self->push_count; p++) {
            const double lack = p->gap - weft_gap_at(&p->separation, &p->pair, end);
            if (!(lack > p->tolerance) || (!p->dents && has_dented_point(self, &p->pair))) continue;
            for (int32_t k = 0; k < 4; k++) {
                const int32_t point = p->pair.points[k];
                if (p->moves[k] == 0) continue;
                end[point] = vec3_add_scaled(end[point], lack * p->moves[k], p->separation.normal);
                self->moved[point] = true;
            }
            weft_push_pair_holders(&paths_of(self)->mesh, self->reactions, &p->pair,
                                   p->separation.weights, end,
                                   vec3_scale(lack * p->mass, p->separation.normal));
        }
}

static vec3 move_of(const weft_paths *paths, int32_t point) {
    return vec3_subtract(paths->end[point], paths->start[point]);
}

static void join_zone(zone *to, int32_t point, rank level, double weight, vec3 move) {
    if (level < to->rank) return;
    if (level > to->rank)
        *to = (zone){
            .share = to->share, .rank = level, .leader = point, .has_impact = to->has_impact};
    to->sum = vec3_add_scaled(to->sum, weight, move);
    to->weight += weight;
}

/* A row of the pair. */
static int32_t cloth_point(const weft_collision_mesh *mesh, const weft_primitive_pair *pair) {
    return pair->points[weft_is_collider_point(mesh, pair->points[0]) ? 3 : 0];
}

/* A collider's points are members only where it yields. */
static void unite_zones(const weft_impact_zones *self, int32_t pass) {
    const weft_collision_mesh *mesh = &paths_of(self)->mesh;
    const weft_pair_list *impacts = &self->impacts;
    for (const weft_primitive_pair *pair = impacts->items; pair < impacts->items + impacts->count;
         pair++) {
        const bool dents = yields(self, pair, pass);
        for (int32_t k = 0; k < 4; k++)
            if (dents || !weft_is_collider_point(mesh, pair->points[k]))
                weft_unite(self->parents, cloth_point(mesh, pair), pair->points[k]);
    }
    if (pass < ONE_ZONE) return;
    for (int32_t row = 0; row < mesh->layout->rows; row++)
        if (mesh->surface_of[row] >= 0)
            weft_unite(self->parents, row, cloth_point(mesh, &impacts->items[0]));
}

/* Marks the zones that the impacts are in, and sums their members' moves. */
static void measure_zones(const weft_impact_zones *self, int32_t pass) {
    const weft_paths *paths = paths_of(self);
    const weft_collision_mesh *mesh = &paths->mesh;
    const weft_pair_list *impacts = &self->impacts;
    for (int32_t row = 0; row < mesh->layout->rows; row++)
        self->zones[row] = (zone){.share = pass < FIRST_RIGID ? 1 : 0};
    for (const weft_primitive_pair *pair = impacts->items; pair < impacts->items + impacts->count;
         pair++) {
        zone *own = &self->zones[weft_root_of(self->parents, cloth_point(mesh, pair))];
        weft_separation separation;
        double time = 0;
        own->has_impact = true;
        if (weft_find_collision(paths, pair, &separation, &time))
            own->share = fmin(own->share, 0.8 * time);
        if (yields(self, pair, pass)) continue;
        for (int32_t k = 0; k < 4; k++)
            if (weft_is_collider_point(mesh, pair->points[k]))
                join_zone(own, pair->points[k], COLLIDER, 1, move_of(paths, pair->points[k]));
    }
    for (int32_t row = 0; row < mesh->layout->rows; row++) {
        const vec3 move = move_of(paths, row);
        const rank pin = vec3_length(move) > 0 ? MOVING_PIN : STILL_PIN;
        const double mass = mesh->layout->mass[row];
        join_zone(&self->zones[weft_root_of(self->parents, row)], row, mass > 0 ? FREE : pin,
                  mass > 0 ? mass : 1, move);
    }
}

/* A zone that follows a collider or a pin gets its momentum from that. */
static void push_leader(const weft_impact_zones *self, const zone *own, int32_t row, vec3 change) {
    const weft_paths *paths = paths_of(self);
    const vec3 reaction = vec3_scale(-paths->mesh.layout->mass[row], change);
    if (own->rank == COLLIDER)
        weft_push_collider(self->reactions, weft_collider_of(&paths->mesh, own->leader),
                           paths->end[row], reaction);
    else
        weft_push_pin(paths->mesh.layout, self->reactions, own->leader, reaction);
}

static void move_zones(const weft_impact_zones *self, int32_t pass, weft_impact_report *report) {
    const weft_paths *paths = paths_of(self);
    const weft_layout *layout = paths->mesh.layout;
    for (int32_t point = 0; point < paths->mesh.point_count; point++) {
        const int32_t root = weft_root_of(self->parents, point);
        const bool is_pin = point < layout->rows && layout->mass[point] == 0;
        if (root >= layout->rows || !self->zones[root].has_impact || (is_pin && pass < FIRST_PINS))
            continue;
        const zone *own = &self->zones[root];
        const vec3 move = move_of(paths, point);
        const vec3 kept =
            vec3_add_scaled(vec3_scale((1 - own->share) / own->weight, own->sum), own->share, move);
        report->pins_lag |= is_pin && vec3_distance(kept, move) > 1e-9;
        paths->end[point] = vec3_add(paths->start[point], kept);
        if (point < layout->rows) push_leader(self, own, point, vec3_subtract(kept, move));
        self->moved[point] = true;
    }
}

/* Pushes the impacts that this pass pushes, and leaves in the list those that it gives to zones. A
 * solid cannot be dented, so one that yields is let through. Returns whether any other is left. */
static bool sort_impacts(weft_impact_zones *self, int32_t pass, weft_impact_report *report) {
    weft_pair_list *impacts = &self->impacts;
    const weft_collision_mesh *mesh = impacts->mesh;
    size_t kept = 0;
    bool any = false;
    if (pass >= FIRST_ZONES) self->push_count = 0;
    for (size_t i = 0; i < impacts->count; i++) {
        const weft_primitive_pair *pair = &impacts->items[i];
        const bool gives_way = yields(self, pair, pass);
        if (gives_way && weft_is_with_solid(mesh, pair)) {
            if (is_all_fixed(mesh, pair)) continue;
            report->pinched = true;
            report->pinch = paths_of(self)->end[cloth_point(mesh, pair)];
            continue;
        }
        any = true;
        const bool is_firm = weft_pair_collider(mesh, pair) && !gives_way;
        const bool has_just_yielded =
            gives_way && pass >= FIRST_PINCHED && pass < FIRST_PINCHED + FIRST_ZONES;
        if (pass < (is_firm ? FIRST_ANCHORED : FIRST_ZONES) || has_just_yielded)
            add_push(self, pair, gives_way);
        else
            impacts->items[kept++] = *pair;
    }
    impacts->count = kept;
    return any;
}

/* With a collider that should not yield. */
static bool has_firm_impact(const weft_impact_zones *self, vec3 *place) {
    const weft_paths *paths = paths_of(self);
    for (size_t i = 0; i < self->impacts.count; i++) {
        const weft_primitive_pair *pair = &self->impacts.items[i];
        if (!weft_pair_collider(&paths->mesh, pair) || yields(self, pair, 0)) continue;
        *place = paths->end[cloth_point(&paths->mesh, pair)];
        return true;
    }
    return false;
}

weft_impact_report weft_resolve_impacts(weft_impact_zones *zones) {
    const weft_collision_mesh *mesh = &paths_of(zones)->mesh;
    weft_impact_report report = {0};
    memset(zones->moved, true, mesh->point_count * sizeof *zones->moved);
    for (int32_t point = 0; point < mesh->point_count; point++) zones->parents[point] = point;
    memset(zones->dented, false, mesh->point_count * sizeof *zones->dented);
    zones->push_count = 0;
    weft_clear_reactions(mesh->layout, zones->reactions);
    for (int32_t pass = 0; pass <= 2 * ONE_ZONE; pass++) {
        search(zones);
        if (pass == FIRST_PINCHED && zones->impacts.count > 0)
            report.gave_up = has_firm_impact(zones, &report.pinch);
        if (!sort_impacts(zones, pass, &report)) break;
        if (zones->impacts.count > 0) {
            unite_zones(zones, pass);
            measure_zones(zones, pass);
            move_zones(zones, pass, &report);
        }
        apply_pushes(zones);
    }
    return report;
}
