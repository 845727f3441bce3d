#include "contact/bvh_queries.h"

/* Of a weight, so that no line slips between two triangles. */
static const double ROUNDING = 1e-9;

static const double GRAZE = 1e-3; /* m */

static bool line_meets_box(const weft_moving_box *box, vec3 origin, vec3 direction) {
    const double from[3] = {origin.x, origin.y, origin.z};
    const double way[3] = {direction.x, direction.y, direction.z};
    double enter = -INFINITY, leave = INFINITY;
    for (int32_t axis = 0; axis < 3; axis++) {
        const double low = (double)box->low[0][axis] - from[axis];
        const double high = (double)box->high[0][axis] - from[axis];
        if (way[axis] == 0) {
            if (low > 0 || high < 0) return false;
            continue;
        }
        enter = fmax(enter, (way[axis] > 0 ? low : high) / way[axis]);
        leave = fmin(leave, (way[axis] > 0 ? high : low) / way[axis]);
    }
    return enter <= leave;
}

/* Each weight is the volume that the line spans with the opposite edge. */
static bool line_meets_triangle(const weft_simplex *triangle, const vec3 *positions, vec3 origin,
                                vec3 direction, weft_line_hit *hit) {
    vec3 x[3];
    double total = 0;
    *hit = (weft_line_hit){.triangle = triangle->index};
    for (int32_t k = 0; k < 3; k++) x[k] = vec3_subtract(positions[triangle->points[k]], origin);
    for (int32_t k = 0; k < 3; k++) {
        hit->weights[k] = vec3_dot(direction, vec3_cross(x[(k + 1) % 3], x[(k + 2) % 3]));
        total += hit->weights[k];
    }
    if (total == 0) return false;
    for (int32_t k = 0; k < 3; k++) {
        hit->weights[k] /= total;
        if (!(hit->weights[k] > -ROUNDING)) return false;
        hit->distance += hit->weights[k] * vec3_dot(direction, x[k]);
    }
    return true;
}

static void insert_hit(weft_line_hits *hits, weft_arena *arena, const weft_line_hit *hit) {
    if (!WEFT_GROW(arena, hits->items, hits->capacity, hits->count + 1)) return;
    size_t place = hits->count++;
    for (; place > 0 && fabs(hits->items[place - 1].distance) > fabs(hit->distance); place--)
        hits->items[place] = hits->items[place - 1];
    hits->items[place] = *hit;
}

void weft_cast_line(const weft_broad_phase *broad_phase, int32_t row, vec3 origin, vec3 direction,
                    weft_arena *arena, weft_line_hits *hits) {
    const weft_bvh *bvh = &broad_phase->bvh;
    hits->count = 0;
    for (int32_t index = 0; index < bvh->node_count;) {
        const weft_bvh_node *node = &bvh->nodes[index];
        const bool meets = line_meets_box(&bvh->boxes[index], origin, direction);
        index = meets ? index + 1 : node->end;
        if (!meets || node->leaf < 0 || !weft_meets_leaf(bvh, row, node->leaf)) continue;
        const weft_range faces = bvh->leaves[node->leaf].simplices[2];
        for (int32_t i = faces.first; i < faces.end; i++) {
            weft_line_hit hit;
            if (line_meets_triangle(&bvh->simplices[i], broad_phase->paths->start, origin,
                                    direction, &hit))
                insert_hit(hits, arena, &hit);
        }
    }
}

bool weft_passes_through_solid(const weft_paths *paths, int32_t row, vec3 from, vec3 to) {
    const weft_sweep *sweep = &paths->sweep;
    for (int32_t c = weft_next_solid(sweep, -1); c >= 0; c = weft_next_solid(sweep, c)) {
        const weft_obstacle *solid = &sweep->before[c];
        if (!weft_row_meets(sweep->layout, row, solid->shape)) continue;
        const double level = fmin(fmin(weft_obstacle_surface(solid, from).distance, 0),
                                  weft_obstacle_surface(solid, to).distance) -
                             GRAZE;
        weft_half_space outside;
        if (weft_shape_cast(solid->shape, level, weft_pose_undo(&solid->pose, from),
                            weft_pose_undo(&solid->pose, to), &outside))
            return true;
    }
    return false;
}

typedef struct nearest {
    const weft_broad_phase *broad_phase;
    int32_t row;
    vec3 x, away;
    double distance;
} nearest;

static double distance_to_colliders_in(const nearest *best, int32_t node) {
    const weft_bvh *bvh = &best->broad_phase->bvh;
    if (!(bvh->nodes[node].kinds & WEFT_OF_COLLIDER)) return INFINITY;
    double x[3];
    vec3_store(x, 1, best->x);
    for (int32_t axis = 0; axis < 3; axis++)
        x[axis] -= fmin(fmax(x[axis], (double)bvh->boxes[node].low[0][axis]),
                        (double)bvh->boxes[node].high[0][axis]);
    return vec3_length(vec3_from(x));
}

static void descend(nearest *best, int32_t index) {
    const weft_bvh *bvh = &best->broad_phase->bvh;
    const weft_bvh_node *node = &bvh->nodes[index];
    if (!(distance_to_colliders_in(best, index) < best->distance)) return;
    if (node->leaf < 0) {
        const int32_t first = index + 1, second = node[1].end;
        const bool in_order =
            distance_to_colliders_in(best, first) <= distance_to_colliders_in(best, second);
        descend(best, in_order ? first : second);
        descend(best, in_order ? second : first);
        return;
    }
    if (!weft_meets_leaf(bvh, best->row, node->leaf)) return;
    const vec3 *x = best->broad_phase->paths->start;
    const weft_range faces = bvh->leaves[node->leaf].simplices[2];
    for (int32_t i = faces.first; i < faces.end; i++) {
        const int32_t *p = bvh->simplices[i].points;
        const weft_closest closest =
            weft_find_closest(WEFT_VERTEX_TRIANGLE, (vec3[]){best->x, x[p[0]], x[p[1]], x[p[2]]});
        if (!(closest.distance < best->distance)) continue;
        best->distance = closest.distance;
        best->away = vec3_unit(closest.offset);
    }
}

vec3 weft_away_from_colliders(const weft_broad_phase *broad_phase, int32_t row, vec3 x,
                              double reach) {
    const weft_sweep *sweep = &broad_phase->paths->sweep;
    nearest best = {broad_phase, row, x, .distance = reach};
    for (int32_t c = weft_next_solid(sweep, -1); c >= 0; c = weft_next_solid(sweep, c)) {
        const weft_surface_point surface = weft_obstacle_surface(&sweep->before[c], x);
        if (!(surface.distance < best.distance) ||
            !weft_row_meets(sweep->layout, row, sweep->before[c].shape))
            continue;
        best.distance = surface.distance;
        best.away = surface.normal;
    }
    descend(&best, 0);
    return best.away;
}
