/* The inside is a lattice of equilateral triangles. Between that and the sides, bad triangles get
 * their circumcentres, as in Ruppert (1995), and the points are then smoothed. */
#include "garment/polygon_mesh.h"

#include "garment/delaunay.h"

enum { REFINEMENTS = 8, SMOOTHINGS = 6 };

/* In edges: how far the lattice keeps from the sides, and the largest circumradius. */
static const double CLEARANCE = 0.6, LARGEST_RADIUS = 0.8;

static const double SMALLEST_SINE = 0.42; /* of an angle of 25 degrees */

typedef struct mesher {
    weft_delaunay delaunay;
    const vec2 *polygon;
    int32_t count;
    int32_t *point_of; /* [count] in the triangulation */
    double edge;
} mesher;

static vec2 place_of(const weft_delaunay *delaunay, int32_t corner, int32_t turns) {
    return delaunay->points[delaunay->corners[weft_next_corner(corner, turns)].point].at;
}

/* Returns a point at which the polygon meets itself, or -1. The points go in from coarse to fine,
 * since in their own order each could flip an edge to every other. */
static int32_t add_sides(mesher *self) {
    weft_delaunay *delaunay = &self->delaunay;
    for (int32_t stride = 1 << 30; stride > 0; stride /= 2)
        for (int64_t i = stride - 1; i < self->count; i += 2 * (int64_t)stride) {
            const vec2 at = self->polygon[i];
            self->point_of[i] = delaunay->point_count;
            if (!weft_delaunay_insert(delaunay, weft_delaunay_locate(delaunay, at), at))
                return (int32_t)i;
        }
    for (int32_t i = 0; i < self->count; i++)
        if (!weft_delaunay_constrain(delaunay, self->point_of[i],
                                     self->point_of[(i + 1) % self->count]))
            return i;
    weft_delaunay_mark_outside(delaunay);
    weft_delaunay_restore(delaunay);
    return -1;
}

static double distance_to_side(vec2 p, vec2 a, vec2 b) {
    const vec2 way = vec2_subtract(b, a);
    const double along = vec2_dot(vec2_subtract(p, a), way) / vec2_dot(way, way);
    return vec2_distance(p, vec2_between(a, b, fmin(fmax(along, 0), 1)));
}

/* Whether no side is this near, and none would make a sliver with the point. The search goes on
 * through each edge that is that near. */
static bool is_clear_beyond(const weft_delaunay *delaunay, int32_t corner, vec2 p,
                            double distance) {
    enum { MOST_PENDING = 64, MOST_VISITS = 256 };
    int32_t pending[MOST_PENDING] = {corner}, count = 1;
    for (int32_t visits = 0; count > 0; visits++) {
        corner = pending[--count];
        const vec2 a = place_of(delaunay, corner, 1), b = place_of(delaunay, corner, 2);
        const double gap = distance_to_side(p, a, b);
        if (gap >= fmax(distance, SMALLEST_SINE / 2 * vec2_distance(a, b))) continue;
        if (delaunay->corners[corner].is_fixed || count + 2 > MOST_PENDING || visits > MOST_VISITS)
            return false;
        const int32_t beyond = delaunay->corners[corner].opposite;
        if (vec2_cross(vec2_subtract(b, a), vec2_subtract(p, a)) < 0) continue;
        pending[count++] = weft_next_corner(beyond, 1);
        pending[count++] = weft_next_corner(beyond, 2);
    }
    return true;
}

/* Adds a point if it is inside, and this far from the sides and from its triangle's corners. */
static void offer_point(weft_delaunay *delaunay, vec2 p, double clearance) {
    const int32_t triangle = weft_delaunay_locate(delaunay, p);
    if (triangle < 0) return;
    for (int32_t corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        if (delaunay->corners[corner].is_outside ||
            vec2_distance(p, place_of(delaunay, corner, 0)) < clearance ||
            !is_clear_beyond(delaunay, corner, p, clearance))
            return;
    weft_delaunay_insert(delaunay, triangle, p);
}

/* It is centred, so that mirrored panels get alike meshes. Rows run to and fro, for short walks. */
static void add_lattice(mesher *self, vec2 low, vec2 high) {
    const vec2 middle = vec2_between(low, high, 0.5);
    const double height = sqrt(0.75) * self->edge;
    const int32_t rows = (int32_t)((high.v - middle.v) / height);
    const int32_t columns = (int32_t)((high.u - middle.u) / self->edge) + 1;
    for (int32_t row = -rows; row <= rows; row++)
        for (int32_t column = -columns; column <= columns; column++) {
            const double across = row % 2 == 0 ? column : 0.5 - column;
            offer_point(&self->delaunay,
                        (vec2){middle.u + across * self->edge, middle.v + row * height},
                        CLEARANCE * self->edge);
        }
}

static void refine_triangle(mesher *self, int32_t corner) {
    weft_delaunay *delaunay = &self->delaunay;
    const vec2 origin = place_of(delaunay, corner, 0);
    const vec2 a = vec2_subtract(place_of(delaunay, corner, 1), origin);
    const vec2 b = vec2_subtract(place_of(delaunay, corner, 2), origin);
    const double scale = 0.5 / vec2_cross(a, b);
    const vec2 center =
        vec2_add_scaled(vec2_add_scaled(origin, scale * vec2_dot(b, b), vec2_left(a)),
                        -scale * vec2_dot(a, a), vec2_left(b));
    const double radius = vec2_distance(center, origin);
    const double shortest = fmin(sqrt(fmin(vec2_dot(a, a), vec2_dot(b, b))), vec2_distance(a, b));
    if (radius > LARGEST_RADIUS * self->edge || shortest < 2 * radius * SMALLEST_SINE)
        offer_point(delaunay, center, CLEARANCE * fmin(radius, self->edge));
}

/* The least, over the triangles round a point if it were here, of a measure that is 1 for an
 * equilateral one and 0 for a flat one. */
static double quality_at(const weft_delaunay *delaunay, int32_t point, vec2 p) {
    const int32_t first = delaunay->points[point].corner;
    double least = 1;
    int32_t corner = first;
    do {
        const vec2 a = vec2_subtract(place_of(delaunay, corner, 1), p);
        const vec2 b = vec2_subtract(place_of(delaunay, corner, 2), p);
        least = fmin(least, sqrt(3) * vec2_cross(a, b) /
                                (vec2_dot(a, a) + vec2_dot(b, b) - vec2_dot(a, b)));
        corner = weft_delaunay_swing(delaunay, corner);
    } while (corner != first);
    return least;
}

/* To the mean of its neighbours, if that betters its worst triangle. */
static void smooth_point(weft_delaunay *delaunay, int32_t point) {
    const int32_t first = delaunay->points[point].corner;
    vec2 mean = {0};
    int32_t corner = first, count = 0;
    do {
        mean = vec2_between(mean, place_of(delaunay, corner, 1), 1.0 / ++count);
        corner = weft_delaunay_swing(delaunay, corner);
    } while (corner != first);
    if (quality_at(delaunay, point, mean) > quality_at(delaunay, point, delaunay->points[point].at))
        weft_delaunay_move(delaunay, point, mean);
}

static void fill(mesher *self, vec2 low, vec2 high) {
    weft_delaunay *delaunay = &self->delaunay;
    add_lattice(self, low, high);
    for (int32_t pass = 0, before = 0; pass < REFINEMENTS && before < delaunay->corner_count;
         pass++) {
        before = delaunay->corner_count;
        for (int32_t corner = 0; corner < before; corner += 3)
            if (!delaunay->corners[corner].is_outside) refine_triangle(self, corner);
    }
    for (int32_t pass = 0; pass < SMOOTHINGS; pass++) {
        for (int32_t point = WEFT_FRAME_POINTS + self->count; point < delaunay->point_count;
             point++)
            smooth_point(delaunay, point);
        weft_delaunay_restore(delaunay);
    }
}

static bool export_mesh(const mesher *self, weft_polygon_mesh *mesh, weft_arena *arena) {
    const weft_delaunay *delaunay = &self->delaunay;
    int32_t *numbers = WEFT_NEW(delaunay->arena, int32_t, delaunay->point_count);
    mesh->point_count = delaunay->point_count - WEFT_FRAME_POINTS;
    mesh->points = WEFT_NEW(arena, vec2, mesh->point_count);
    mesh->triangles = WEFT_NEW(arena, int32_t, delaunay->corner_count);
    if (!numbers || arena->failed) return false;
    for (int32_t i = 0; i < mesh->point_count; i++) {
        const int32_t point = i < self->count ? self->point_of[i] : i + WEFT_FRAME_POINTS;
        numbers[point] = i;
        mesh->points[i] = delaunay->points[point].at;
    }
    int32_t count = 0;
    for (int32_t corner = 0; corner < delaunay->corner_count; corner++)
        if (!delaunay->corners[corner].is_outside)
            mesh->triangles[count++] = numbers[delaunay->corners[corner].point];
    mesh->triangle_count = count / 3;
    return true;
}

/* False without memory. */
static bool triangulate(mesher *self, vec2 low, vec2 high, weft_polygon_mesh *mesh,
                        weft_arena *arena) {
    const weft_arena *scratch = self->delaunay.arena;
    mesh->crossing = add_sides(self);
    if (scratch->failed || mesh->crossing >= 0) return !scratch->failed;
    fill(self, low, high);
    return !scratch->failed && export_mesh(self, mesh, arena);
}

bool weft_mesh_polygon(weft_polygon_mesh *mesh, weft_arena *arena, const vec2 *polygon,
                       int32_t count, double edge) {
    vec2 low = polygon[0], high = low;
    for (int32_t i = 1; i < count; i++) {
        low = (vec2){fmin(low.u, polygon[i].u), fmin(low.v, polygon[i].v)};
        high = (vec2){fmax(high.u, polygon[i].u), fmax(high.v, polygon[i].v)};
    }
    const double size = fmax(fmax(high.u - low.u, high.v - low.v), edge);
    weft_arena scratch = {0};
    mesher self = {.polygon = polygon,
                   .count = count,
                   .point_of = WEFT_NEW(&scratch, int32_t, count),
                   .edge = edge};
    *mesh = (weft_polygon_mesh){0};
    const bool done = self.point_of && weft_delaunay_create(&self.delaunay, &scratch, low, size) &&
                      triangulate(&self, low, high, mesh, arena);
    weft_arena_release(&scratch);
    return done;
}
