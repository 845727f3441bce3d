#include "contact/partings.h"

#include "contact/pair_law.h"

/* Colliders yield after the first sweeps, and the last leave the lengths alone. */
enum { CLOTH_SWEEPS = 20, LENGTH_SWEEPS = 100, MOST_SWEEPS = 200 };

/* A gap is this share of its pair's range, and contact eases it open from there. */
static const double GAP_SHARE = 0.5, LEAST_GAP = 5e-5; /* 1, m */

/* Of a gap: a smaller shortfall is let be. */
static const double TOLERANCE = 0.1;

/* Changes of length: one that is let be, and one that is too much. */
static const double FREE_STRAIN = 0.005, MOST_STRAIN = 0.25;

bool weft_partings_create(weft_partings *partings, weft_arena *arena,
                          const weft_broad_phase *broad_phase, const bool *frozen,
                          const bool *is_on_rim) {
    const weft_paths *paths = broad_phase->paths;
    const int32_t count = paths->mesh.point_count;
    *partings = (weft_partings){broad_phase,
                                arena,
                                frozen,
                                is_on_rim,
                                WEFT_COPY(arena, paths->start, count),
                                .moved = WEFT_NEW(arena, int32_t, count),
                                .has_moved = WEFT_NEW(arena, bool, count)};
    return !arena->failed;
}

void weft_add_parting(weft_partings *partings, const weft_primitive_pair *pair,
                      const double weights[4], vec3 normal) {
    if (!WEFT_GROW(partings->arena, partings->items, partings->capacity, partings->count + 1))
        return;
    const double range = weft_pair_range(&partings->broad_phase->paths->mesh, pair);
    weft_parting *parting = &partings->items[partings->count++];
    *parting = (weft_parting){.normal = normal, .gap = fmax(GAP_SHARE * range, LEAST_GAP)};
    WEFT_COPY_ITEMS(parting->points, pair->points, 4);
    WEFT_COPY_ITEMS(parting->weights, weights, 4);
}

static bool is_free(const weft_partings *partings, int32_t point) {
    return !partings->frozen[point] &&
           weft_point_inverse_mass(&partings->broad_phase->paths->mesh, point) > 0;
}

static void move(weft_partings *partings, int32_t point, vec3 way) {
    partings->positions[point] = vec3_add(partings->positions[point], way);
    if (!partings->has_moved[point]) partings->moved[partings->moved_count++] = point;
    partings->has_moved[point] = true;
}

/* A collider yields only to cloth that is free, since pins would not hold its dent open. Its rim
 * does not, or a mesh that was exported split would crack. */
static bool project(weft_partings *partings, weft_parting *parting, bool colliders_yield) {
    const weft_collision_mesh *mesh = &partings->broad_phase->paths->mesh;
    vec3 x[4];
    for (int32_t k = 0; k < 4; k++) x[k] = partings->positions[parting->points[k]];
    const double shortfall =
        parting->gap - vec3_dot(parting->normal, weft_weighted_sum(parting->weights, x));
    if (!(shortfall > TOLERANCE * parting->gap)) return false;
    double shares[4], of_cloth = 0, of_all = 0;
    for (int32_t k = 0; k < 4; k++) {
        const int32_t point = parting->points[k];
        const bool yields = colliders_yield && weft_is_collider_point(mesh, point) &&
                            !partings->frozen[point] && !partings->is_on_rim[point];
        shares[k] = is_free(partings, point) || yields ? parting->weights[k] : 0;
        of_all += shares[k] * shares[k];
        if (!yields) of_cloth += fabs(shares[k]);
    }
    if (of_cloth < TOLERANCE) return false;
    for (int32_t k = 0; k < 4; k++) {
        if (shares[k] == 0) continue;
        move(partings, parting->points[k],
             vec3_scale(shares[k] * shortfall / of_all, parting->normal));
    }
    parting->has_acted = true;
    return true;
}

static bool keep_length(weft_partings *partings, int32_t point, int32_t other) {
    const vec3 *start = partings->broad_phase->paths->start;
    const vec3 span = vec3_subtract(partings->positions[other], partings->positions[point]);
    const double first = vec3_distance(start[point], start[other]),
                 change = vec3_length(span) - first;
    if (!(fabs(change) > fmax(2 * FREE_STRAIN * first, LEAST_GAP))) return false;
    const vec3 way = vec3_scale(change - copysign(FREE_STRAIN * first, change), vec3_unit(span));
    const bool shares = is_free(partings, other);
    move(partings, point, vec3_scale(shares ? 0.5 : 1, way));
    if (shares) move(partings, other, vec3_scale(-0.5, way));
    return true;
}

/* Those of its edges and of its stitches. */
static bool keep_lengths(weft_partings *partings, int32_t point) {
    const weft_broad_phase *broad_phase = partings->broad_phase;
    const weft_graph *graphs[] = {&broad_phase->paths->mesh.graph,
                                  &broad_phase->neighbors.ties.graph};
    bool changed = false;
    for (size_t g = 0; g < WEFT_COUNT_OF(graphs); g++)
        for (int32_t i = graphs[g]->start[point]; i < graphs[g]->start[point + 1]; i++)
            changed |= keep_length(partings, point, graphs[g]->neighbor[i]);
    return changed;
}

/* It may be as deep as it started. */
static bool keep_out_of_solids(weft_partings *partings, int32_t point) {
    const weft_paths *paths = partings->broad_phase->paths;
    bool changed = false;
    for (int32_t c = weft_next_solid(&paths->sweep, -1); c >= 0;
         c = weft_next_solid(&paths->sweep, c)) {
        const weft_obstacle *solid = &paths->sweep.before[c];
        if (weft_is_clear_of(solid, partings->positions[point], 0) ||
            !weft_filters_meet(weft_point_filter(&paths->mesh, point),
                               weft_collider_filter(solid->shape)))
            continue;
        const weft_surface_point surface = weft_obstacle_surface(solid, partings->positions[point]);
        const double depth =
            fmin(weft_obstacle_surface(solid, paths->start[point]).distance, 0) - surface.distance;
        if (!(depth > 0)) continue;
        move(partings, point, vec3_scale(depth, surface.normal));
        changed |= depth > TOLERANCE * LEAST_GAP;
    }
    return changed;
}

static bool sweep(weft_partings *partings, int32_t number) {
    bool changed = false;
    for (size_t i = 0; i < partings->count; i++)
        changed |= project(partings, &partings->items[i], number >= CLOTH_SWEEPS);
    for (int32_t i = 0; i < partings->moved_count; i++) {
        const int32_t point = partings->moved[i];
        if (!is_free(partings, point)) continue;
        if (number < LENGTH_SWEEPS) changed |= keep_lengths(partings, point);
        changed |= keep_out_of_solids(partings, point);
    }
    return changed;
}

static size_t count_active(const weft_partings *partings) {
    size_t count = 0;
    for (size_t i = 0; i < partings->count; i++)
        if (partings->items[i].has_acted) count++;
    return count;
}

bool weft_project_partings(weft_partings *partings) {
    const size_t before = count_active(partings);
    for (int32_t number = 0; number < MOST_SWEEPS; number++)
        if (!sweep(partings, number)) break;
    size_t kept = 0;
    for (size_t i = 0; i < partings->count; i++)
        if (partings->items[i].has_acted) partings->items[kept++] = partings->items[i];
    partings->count = kept;
    return kept > before;
}

void weft_undo_partings(weft_partings *partings) {
    for (int32_t i = 0; i < partings->moved_count; i++) {
        const int32_t point = partings->moved[i];
        partings->positions[point] = partings->broad_phase->paths->start[point];
        partings->has_moved[point] = false;
    }
    partings->moved_count = 0;
    partings->count = 0;
}

bool weft_is_distorted(const weft_partings *partings, int32_t point) {
    const weft_paths *paths = partings->broad_phase->paths;
    const weft_graph *graph = &paths->mesh.graph;
    if (weft_is_collider_point(&paths->mesh, point)) return false;
    for (int32_t i = graph->start[point]; i < graph->start[point + 1]; i++) {
        const int32_t other = graph->neighbor[i];
        const double first = vec3_distance(paths->start[point], paths->start[other]);
        const double last = vec3_distance(partings->positions[point], partings->positions[other]);
        if (!(fabs(last - first) <= MOST_STRAIN * fmax(first, paths->mesh.spacing))) return true;
    }
    return false;
}
