#include "contact/crossings.h"
#include "garment/dressing_contact.h"

/* The descent is spread to the neighbours so many times, which moves a contour more as a whole. */
enum { SPREADINGS = 2 };

/* A descent that is this long counts as half. */
static const double HALF_DESCENT = 0.1;

/* In a step: the edges that a joint descends, and its share of the way to its neighbours' mean. */
static const double NUDGE = 0.03, IRONING = 0.1;

bool weft_contours_create(weft_contours *self, weft_arena *arena,
                          const weft_dressing_cloth *cloth) {
    const weft_panel_mesh *mesh = cloth->mesh;
    *self = (weft_contours){.cloth = cloth,
                            .tangled = WEFT_NEW(arena, bool, mesh->vertex_count),
                            .descent = WEFT_NEW(arena, vec3, mesh->vertex_count),
                            .queue = WEFT_NEW(arena, int32_t, mesh->vertex_count),
                            .sums = WEFT_NEW(arena, vec3, mesh->vertex_count)};
    return weft_box_grid_create(&self->grid, arena, mesh->triangle_count, 2 * mesh->edge);
}

static vec3 normal_of(const vec3 *x, const int32_t corners[3]) {
    return vec3_cross(vec3_subtract(x[corners[1]], x[corners[0]]),
                      vec3_subtract(x[corners[2]], x[corners[0]]));
}

/* The contour leaves the edge into each of its faces, along a unit vector r. A move d of the edge
 * shortens it by d . (r - n (e.r) / (e.n)), with e along the edge and n normal to the triangle. */
static vec3 descent_of(const weft_dressing_cloth *cloth, const weft_edge *edge, vec3 normal) {
    const vec3 from = cloth->x[edge->ends[0]], way = vec3_subtract(cloth->x[edge->ends[1]], from);
    vec3 sum = {0};
    for (int32_t side = 0; side < 2 && edge->corners[side] >= 0; side++) {
        const vec3 tip = vec3_subtract(cloth->x[cloth->triangles[edge->corners[side]]], from);
        const vec3 r = vec3_unit(vec3_subtract(
            vec3_scale(fabs(vec3_dot(way, normal)), tip),
            vec3_scale(copysign(1, vec3_dot(way, normal)) * vec3_dot(tip, normal), way)));
        sum = vec3_add(sum, vec3_add_scaled(r, -vec3_dot(way, r) / vec3_dot(way, normal), normal));
    }
    return vec3_scale(1 / (1 + vec3_length(sum)), sum);
}

static void try_crossing(weft_contours *self, const weft_edge *edge, const int32_t corners[3]) {
    const vec3 *x = self->cloth->x;
    const int32_t *ends = edge->ends;
    if (!weft_passes_through(ends, corners, x)) return;
    const vec3 descent = descent_of(self->cloth, edge, normal_of(x, corners));
    self->crossings++;
    for (int32_t k = 0; k < 2; k++) {
        self->tangled[ends[k]] = true;
        self->descent[ends[k]] = vec3_add_scaled(self->descent[ends[k]], 1.0 / 2, descent);
    }
    for (int32_t k = 0; k < 3; k++) {
        self->tangled[corners[k]] = true;
        self->descent[corners[k]] = vec3_add_scaled(self->descent[corners[k]], -1.0 / 3, descent);
    }
}

/* Leaves the tangled joints in the queue, and returns their number. */
static int32_t widen_tangles(const weft_contours *self, int32_t rings) {
    const weft_graph *links = &self->cloth->links;
    int32_t count = 0;
    for (int32_t i = 0; i < links->count; i++)
        if (self->tangled[i]) self->queue[count++] = i;
    for (int32_t ring = 0, next = 0; ring < rings; ring++)
        for (const int32_t end = count; next < end; next++) {
            const int32_t from = self->queue[next];
            for (int32_t i = links->start[from]; i < links->start[from + 1]; i++) {
                const int32_t to = weft_far_end(self->cloth, links->neighbor[i], from);
                if (!self->tangled[to]) self->tangled[self->queue[count++] = to] = true;
            }
        }
    return count;
}

static void spread_descent(const weft_contours *self, int32_t count) {
    const weft_graph *links = &self->cloth->links;
    for (int32_t next = 0; next < count; next++) {
        const int32_t from = self->queue[next];
        vec3 sum = self->descent[from];
        for (int32_t i = links->start[from]; i < links->start[from + 1]; i++)
            sum = vec3_add(sum, self->descent[weft_far_end(self->cloth, links->neighbor[i], from)]);
        self->sums[next] = vec3_scale(1.0 / (1 + links->start[from + 1] - links->start[from]), sum);
    }
    for (int32_t next = 0; next < count; next++)
        self->descent[self->queue[next]] = self->sums[next];
}

bool weft_find_contours(weft_contours *self, int32_t rings) {
    const weft_dressing_cloth *cloth = self->cloth;
    const vec3 *x = cloth->x;
    for (ptrdiff_t t = 0; t < self->grid.count; t++) {
        const int32_t *c = cloth->triangles + 3 * t;
        self->grid.boxes[t] = (weft_grid_box){vec3_min(x[c[0]], vec3_min(x[c[1]], x[c[2]])),
                                              vec3_max(x[c[0]], vec3_max(x[c[1]], x[c[2]]))};
    }
    if (!weft_box_grid_fill(&self->grid)) return false;
    self->crossings = 0;
    for (int32_t i = 0; i < cloth->mesh->vertex_count; i++) {
        self->tangled[i] = false;
        self->descent[i] = (vec3){0};
    }
    for (int32_t a = 0; a < self->grid.count; a++) {
        const int32_t found = weft_box_grid_search(&self->grid, &self->grid.boxes[a], a + 1);
        for (int32_t i = 0; i < found; i++) {
            const int32_t pair[2] = {a, self->grid.found[i]};
            for (int32_t side = 0; side < 2; side++)
                for (int32_t corner = 3 * pair[side]; corner < 3 * pair[side] + 3; corner++) {
                    const weft_edge *edge = &cloth->edges.items[cloth->edges.of_corner[corner]];
                    if (edge->corners[0] == corner)
                        try_crossing(self, edge, cloth->triangles + 3 * (ptrdiff_t)pair[1 - side]);
                }
        }
    }
    const int32_t count = self->tangled_count = widen_tangles(self, rings);
    for (int32_t pass = 0; pass < SPREADINGS; pass++) spread_descent(self, count);
    for (int32_t next = 0; next < count; next++) {
        vec3 *descent = &self->descent[self->queue[next]];
        *descent = vec3_scale(1 / (HALF_DESCENT + vec3_length(*descent)), *descent);
    }
    return true;
}

void weft_untangle_contours(const weft_contours *self) {
    const weft_dressing_cloth *cloth = self->cloth;
    const weft_graph *links = &cloth->links;
    for (int32_t next = 0; next < self->tangled_count; next++) {
        const int32_t from = self->queue[next], count = links->start[from + 1] - links->start[from];
        vec3 move = vec3_scale(NUDGE * cloth->mesh->edge, self->descent[from]);
        for (int32_t i = links->start[from]; i < links->start[from + 1]; i++)
            move = vec3_add_scaled(
                move, IRONING / count,
                vec3_subtract(cloth->x[weft_far_end(cloth, links->neighbor[i], from)],
                              cloth->x[from]));
        self->sums[from] = move;
    }
    for (int32_t i = 0; self->tangled_count > 0 && i < links->count; i++)
        if (self->tangled[cloth->leader[i]])
            cloth->x[i] = vec3_add(cloth->x[i], self->sums[cloth->leader[i]]);
}
