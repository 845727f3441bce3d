/* Lawson's flips (1977), and Sloan's recovery of constraints by flips (1993). */
#include "garment/delaunay.h"

#include "core/random.h"

__extension__ typedef __int128 int128;

static const double GRID_STEPS = 0x1p26;

static weft_delaunay_point make_point(const weft_delaunay *self, vec2 at) {
    const vec2 offset = vec2_subtract(at, self->low);
    return (weft_delaunay_point){.at = at,
                                 .grid = {llround(offset.u / self->size * GRID_STEPS),
                                          llround(offset.v / self->size * GRID_STEPS)}};
}

/* Positive if c is left of the line from a to b. */
static int64_t orientation(const int64_t a[2], const int64_t b[2], const int64_t c[2]) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

static int64_t square_distance(const int64_t a[2], const int64_t b[2]) {
    return (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]);
}

/* Of the point that is `turns` further round a corner's triangle. */
static const int64_t *grid_at(const weft_delaunay *self, int32_t corner, int32_t turns) {
    return self->points[self->corners[weft_next_corner(corner, turns)].point].grid;
}

/* Whether a corner is strictly within the circumcircle of the triangle beyond its edge. */
static bool is_illegal(const weft_delaunay *self, int32_t corner) {
    const int32_t beyond = self->corners[corner].opposite;
    if (beyond < 0 || self->corners[corner].is_fixed) return false;
    const int64_t *p = grid_at(self, corner, 0);
    int128 determinant = 0;
    for (int32_t k = 0; k < 3; k++)
        determinant += (int128)square_distance(grid_at(self, beyond, k), p) *
                       orientation(p, grid_at(self, beyond, k + 1), grid_at(self, beyond, k + 2));
    return determinant > 0;
}

/* Gives a corner its point, and the edge that `facing` had. */
static void set_corner(const weft_delaunay *self, int32_t corner, int32_t point,
                       weft_delaunay_corner facing) {
    self->corners[corner] = facing;
    self->corners[corner].point = point;
    self->points[point].corner = corner;
    if (facing.opposite >= 0) self->corners[facing.opposite].opposite = corner;
}

static weft_delaunay_corner new_edge(int32_t opposite, bool is_outside) {
    return (weft_delaunay_corner){.opposite = opposite, .is_outside = is_outside};
}

/* Triangles p a b and q b a become p a q and p q b. Point p keeps its corner and gains q's. */
static void flip(const weft_delaunay *self, int32_t corner) {
    const int32_t beyond = self->corners[corner].opposite;
    weft_delaunay_corner own[3], other[3];
    for (int32_t k = 0; k < 3; k++) {
        own[k] = self->corners[weft_next_corner(corner, k)];
        other[k] = self->corners[weft_next_corner(beyond, k)];
    }
    const int32_t at_a = weft_next_corner(corner, 1), at_b = weft_next_corner(beyond, 2);
    set_corner(self, corner, own[0].point, other[1]);
    set_corner(self, weft_next_corner(corner, 2), other[0].point, own[2]);
    set_corner(self, beyond, own[0].point, other[2]);
    set_corner(self, weft_next_corner(beyond, 1), other[0].point, own[1]);
    set_corner(self, at_a, own[1].point, new_edge(at_b, own[0].is_outside));
    set_corner(self, at_b, own[2].point, new_edge(at_a, own[0].is_outside));
}

static bool push(weft_delaunay *self, size_t *count, int32_t item) {
    if (!WEFT_GROW(self->arena, self->pending, self->capacity.pending, *count + 1)) return false;
    self->pending[(*count)++] = item;
    return true;
}

bool weft_delaunay_create(weft_delaunay *self, weft_arena *arena, vec2 low, double size) {
    static const vec2 frame[WEFT_FRAME_POINTS] = {{-1, -1}, {5, -1}, {-1, 5}};
    *self = (weft_delaunay){
        .arena = arena, .low = low, .size = size, .point_count = 3, .corner_count = 3};
    if (!WEFT_GROW(arena, self->points, self->capacity.points, 3) ||
        !WEFT_GROW(arena, self->corners, self->capacity.corners, 3))
        return false;
    for (int32_t k = 0; k < 3; k++) {
        self->points[k] = make_point(self, vec2_add_scaled(low, size, frame[k]));
        set_corner(self, k, k, new_edge(-1, false));
    }
    return true;
}

/* The edges are tried in a random order, or the walk could circle for ever. */
int32_t weft_delaunay_locate(weft_delaunay *self, vec2 at) {
    const vec2 offset = vec2_subtract(at, self->low);
    if (!(offset.u >= 0 && offset.u <= self->size && offset.v >= 0 && offset.v <= self->size))
        return -1;
    const weft_delaunay_point p = make_point(self, at);
    for (int32_t previous = -1; previous != self->start;) {
        previous = self->start;
        const int32_t first = 3 * previous + weft_random_below(&self->random, 3);
        for (int32_t k = 0; k < 3 && self->start == previous; k++)
            if (orientation(grid_at(self, first, k + 1), grid_at(self, first, k + 2), p.grid) < 0)
                self->start = self->corners[weft_next_corner(first, k)].opposite / 3;
    }
    return self->start;
}

/* A point on an edge makes a triangle of no area, which the first flip removes. */
bool weft_delaunay_insert(weft_delaunay *self, int32_t triangle, vec2 at) {
    const weft_delaunay_point p = make_point(self, at);
    weft_delaunay_corner old[3];
    for (int32_t k = 0; k < 3; k++) {
        const int32_t corner = 3 * triangle + k;
        old[k] = self->corners[corner];
        if (square_distance(grid_at(self, corner, 0), p.grid) == 0 ||
            (old[k].is_fixed &&
             orientation(grid_at(self, corner, 1), grid_at(self, corner, 2), p.grid) == 0))
            return false;
    }
    if (!WEFT_GROW(self->arena, self->points, self->capacity.points, self->point_count + 1U) ||
        !WEFT_GROW(self->arena, self->corners, self->capacity.corners, self->corner_count + 6U))
        return false;
    const int32_t point = self->point_count++;
    const int32_t firsts[3] = {3 * triangle, self->corner_count, self->corner_count + 3};
    self->points[point] = p;
    self->corner_count += 6;
    size_t count = 0;
    for (int32_t k = 0; k < 3; k++) {
        const int32_t next = (k + 1) % 3, last = (k + 2) % 3;
        set_corner(self, firsts[k], point, old[k]);
        set_corner(self, firsts[k] + 1, old[next].point,
                   new_edge(firsts[next] + 2, old[k].is_outside));
        set_corner(self, firsts[k] + 2, old[last].point,
                   new_edge(firsts[last] + 1, old[k].is_outside));
        push(self, &count, firsts[k]);
    }
    while (count > 0) {
        const int32_t corner = self->pending[--count], beyond = self->corners[corner].opposite;
        if (!is_illegal(self, corner)) continue;
        flip(self, corner);
        push(self, &count, corner);
        push(self, &count, beyond);
    }
    return !self->arena->failed;
}

static int32_t point_at(const weft_delaunay *self, int32_t corner, int32_t turns) {
    return self->corners[weft_next_corner(corner, turns)].point;
}

/* The corner that faces the edge between two points, of which one is not the frame's; or -1. */
static int32_t find_edge(const weft_delaunay *self, int32_t a, int32_t b) {
    const int32_t first = self->points[a > b ? a : b].corner, other = a > b ? b : a;
    int32_t corner = first;
    do {
        if (point_at(self, corner, 1) == other) return weft_next_corner(corner, 2);
        corner = weft_delaunay_swing(self, corner);
    } while (corner != first);
    return -1;
}

/* Lists the two points of each edge that a segment crosses. False if it meets a point or a
 * constraint. */
static bool list_crossed_edges(weft_delaunay *self, int32_t from, int32_t to, size_t *count) {
    const int64_t *a = self->points[from].grid, *b = self->points[to].grid;
    int32_t corner = self->points[from].corner;
    while (orientation(a, b, grid_at(self, corner, 1)) > 0 ||
           orientation(a, b, grid_at(self, corner, 2)) <= 0)
        corner = weft_delaunay_swing(self, corner);
    if (orientation(a, b, grid_at(self, corner, 1)) == 0) return point_at(self, corner, 1) == to;
    while (!self->corners[corner].is_fixed && push(self, count, point_at(self, corner, 1)) &&
           push(self, count, point_at(self, corner, 2))) {
        const int32_t beyond = self->corners[corner].opposite;
        const int64_t side = orientation(a, b, grid_at(self, beyond, 0));
        if (side == 0) return point_at(self, beyond, 0) == to;
        corner = weft_next_corner(beyond, side > 0 ? 1 : 2);
    }
    return false;
}

static bool are_on_either_side(const int64_t a[2], const int64_t b[2], const int64_t c[2],
                               const int64_t d[2]) {
    const int64_t first = orientation(a, b, c), second = orientation(a, b, d);
    return (first > 0 && second < 0) || (first < 0 && second > 0);
}

bool weft_delaunay_constrain(weft_delaunay *self, int32_t from, int32_t to) {
    size_t count = 0;
    if (!list_crossed_edges(self, from, to, &count)) return false;
    /* Of the edges that are crossed, one is always the diagonal of a convex quadrilateral. */
    while (count > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i += 2) {
            int32_t ends[2] = {self->pending[i], self->pending[i + 1]};
            const int32_t corner = find_edge(self, ends[0], ends[1]);
            const int32_t beyond = self->corners[corner].opposite;
            if (are_on_either_side(grid_at(self, corner, 0), grid_at(self, beyond, 0),
                                   grid_at(self, corner, 1), grid_at(self, corner, 2))) {
                ends[0] = point_at(self, corner, 0);
                ends[1] = point_at(self, beyond, 0);
                flip(self, corner);
            }
            if (!are_on_either_side(self->points[from].grid, self->points[to].grid,
                                    self->points[ends[0]].grid, self->points[ends[1]].grid))
                continue;
            self->pending[kept++] = ends[0];
            self->pending[kept++] = ends[1];
        }
        count = kept;
    }
    weft_delaunay_corner *corner = &self->corners[find_edge(self, from, to)];
    if (corner->is_fixed) return false;
    corner->is_fixed = self->corners[corner->opposite].is_fixed = true;
    return true;
}

void weft_delaunay_mark_outside(weft_delaunay *self) {
    size_t count = 0;
    push(self, &count, self->points[0].corner);
    while (count > 0) {
        const int32_t entered = self->pending[--count];
        for (int32_t k = 0; k < 3; k++) {
            weft_delaunay_corner *corner = &self->corners[weft_next_corner(entered, k)];
            if (!corner->is_outside && !corner->is_fixed && corner->opposite >= 0)
                push(self, &count, corner->opposite);
            corner->is_outside = true;
        }
    }
}

bool weft_delaunay_move(weft_delaunay *self, int32_t point, vec2 to) {
    weft_delaunay_point moved = make_point(self, to);
    int32_t corner = moved.corner = self->points[point].corner;
    do {
        if (orientation(moved.grid, grid_at(self, corner, 1), grid_at(self, corner, 2)) <= 0)
            return false;
        corner = weft_delaunay_swing(self, corner);
    } while (corner != moved.corner);
    self->points[point] = moved;
    return true;
}

void weft_delaunay_restore(weft_delaunay *self) {
    for (bool has_flipped = true; has_flipped;) {
        has_flipped = false;
        for (int32_t corner = 0; corner < self->corner_count; corner++) {
            if (self->corners[corner].opposite < corner || !is_illegal(self, corner)) continue;
            flip(self, corner);
            has_flipped = true;
        }
    }
}
