/* A constrained Delaunay triangulation. Its predicates are exact: they go by the points rounded to
 * a grid of 2^26 steps, where the determinants are integers.
 *
 * The first three points span a triangle round all the others. Triangles are anticlockwise, and
 * corner 3 t + k faces the edge between the other two of triangle t. */
#ifndef WEFT_GARMENT_DELAUNAY_H
#define WEFT_GARMENT_DELAUNAY_H

#include "garment/vec2.h"
#include "model/edges.h"

enum { WEFT_FRAME_POINTS = 3 };

typedef struct weft_delaunay_point {
    vec2 at;
    int64_t grid[2];
    int32_t corner; /* one of its own */
} weft_delaunay_point;

typedef struct weft_delaunay_corner {
    int32_t point;
    int32_t opposite; /* the other corner that faces its edge, or -1 */
    bool is_fixed;    /* that edge is a constraint */
    bool is_outside;  /* its triangle is, of the loop of constraints */
} weft_delaunay_corner;

typedef struct weft_delaunay {
    weft_arena *arena; /* says if memory ran out */
    vec2 low;
    double size;
    weft_delaunay_point *points;
    weft_delaunay_corner *corners;
    int32_t point_count, corner_count;
    int32_t *pending; /* scratch */
    int32_t start;    /* the triangle from which the next search walks */
    uint64_t random;
    struct {
        size_t points, corners, pending;
    } capacity;
} weft_delaunay;

/* For points in the square from `low` with this side. False without memory. */
bool weft_delaunay_create(weft_delaunay *self, weft_arena *arena, vec2 low, double size);

/* The triangle that holds a place, or -1 if that is not in the square. */
int32_t weft_delaunay_locate(weft_delaunay *self, vec2 at);

/* Adds a point to the triangle that holds it. False if it would be on another or on a constraint,
 * and without memory. */
bool weft_delaunay_insert(weft_delaunay *self, int32_t triangle, vec2 at);

/* Makes a constraint of the edge between two points. False if it would cross another or pass
 * through a point, and without memory. */
bool weft_delaunay_constrain(weft_delaunay *self, int32_t from, int32_t to);

/* Marks what can be reached from the frame without crossing a constraint. */
void weft_delaunay_mark_outside(weft_delaunay *self);

/* The next corner of the same point, anticlockwise. */
static inline int32_t weft_delaunay_swing(const weft_delaunay *self, int32_t corner) {
    return weft_next_corner(self->corners[weft_next_corner(corner, 1)].opposite, 1);
}

/* Moves a point that is on no constraint, unless a triangle would turn over. The edges stay. */
bool weft_delaunay_move(weft_delaunay *self, int32_t point, vec2 to);

/* Flips edges until all but the constraints are Delaunay. */
void weft_delaunay_restore(weft_delaunay *self);

#endif
