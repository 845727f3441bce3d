/* A BVH of boxes over a collision mesh, built once and refitted. A leaf has several triangles.
 *
 * A box moves: it has one place at the start of a step and one at the end. Two boxes are apart if
 * one plane parts them at both times, so cloth that falls fast as a whole costs what still cloth
 * does. */
#ifndef WEFT_CONTACT_BVH_H
#define WEFT_CONTACT_BVH_H

#include "contact/collision_mesh.h"

#if defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef float weft_corner __attribute__((vector_size(16)));

typedef struct weft_moving_box {
    weft_corner low[2], high[2];
} weft_moving_box;

static inline weft_corner weft_lowest(weft_corner a, weft_corner b) {
#if defined(__SSE__)
    return __builtin_ia32_minps(a, b);
#elif defined(__aarch64__)
    return vminq_f32(a, b);
#else
    for (int32_t c = 0; c < 4; c++) a[c] = fminf(a[c], b[c]);
    return a;
#endif
}

static inline weft_corner weft_highest(weft_corner a, weft_corner b) {
#if defined(__SSE__)
    return __builtin_ia32_maxps(a, b);
#elif defined(__aarch64__)
    return vmaxq_f32(a, b);
#else
    for (int32_t c = 0; c < 4; c++) a[c] = fmaxf(a[c], b[c]);
    return a;
#endif
}

static inline weft_moving_box weft_join_boxes(const weft_moving_box *a, const weft_moving_box *b) {
    return (weft_moving_box){
        {weft_lowest(a->low[0], b->low[0]), weft_lowest(a->low[1], b->low[1])},
        {weft_highest(a->high[0], b->high[0]), weft_highest(a->high[1], b->high[1])}};
}

static inline bool weft_boxes_meet(const weft_moving_box *a, const weft_moving_box *b) {
    typedef int64_t halves __attribute__((vector_size(16)));
    const halves apart = (halves)(((a->low[0] > b->high[0]) & (a->low[1] > b->high[1])) |
                                  ((b->low[0] > a->high[0]) & (b->low[1] > a->high[1])));
    return (apart[0] | apart[1]) == 0;
}

enum { WEFT_LEAF_TRIANGLES = 16 };

/* A vertex, an edge or a triangle, which has 1, 2 or 3 points. */
typedef struct weft_simplex {
    int32_t index; /* for a vertex, of the triangle that owns it */
    int32_t points[3];
} weft_simplex;

/* Some triangles of one surface, with the vertices and the edges that they own. */
typedef struct weft_bvh_leaf {
    int32_t node;
    weft_range simplices[3]; /* [dimension] */
    weft_range corners;      /* all the triangles' points, once each */
} weft_bvh_leaf;

/* Its first child follows it, and its second follows all that are under the first. */
typedef struct weft_bvh_node {
    int32_t end;  /* past the last node under it */
    int32_t leaf; /* or -1 */
    uint8_t kinds;
    bool changed;
} weft_bvh_node;

typedef struct weft_bvh {
    const weft_collision_mesh *mesh;
    weft_arena *arena;
    int32_t node_count, leaf_count;
    int32_t searching_leaves; /* the rest can meet no leaf after them */
    weft_bvh_node *nodes;
    weft_bvh_leaf *leaves;
    weft_simplex *simplices;
    int32_t *corners;
    weft_moving_box *boxes;       /* [node] */
    weft_moving_box *point_boxes; /* [point] */
    bool *changed;                /* [point]: placed since the last search */
} weft_bvh;

/* The collision mesh has a triangle at least. False without memory. */
bool weft_bvh_create(weft_bvh *bvh, weft_arena *arena, const weft_collision_mesh *mesh,
                     const vec3 *positions);

/* Gives a point a box that reaches this far around its path. */
void weft_bvh_place(const weft_bvh *bvh, int32_t point, vec3 from, vec3 to, double reach);

/* Takes in the points' boxes without a search. Afterwards none has changed. */
void weft_bvh_refit(const weft_bvh *bvh);

/* Whether the filters let a point meet the surface that a leaf is of. */
static inline bool weft_meets_leaf(const weft_bvh *bvh, int32_t point, int32_t leaf) {
    return weft_points_meet(bvh->mesh, point, bvh->corners[bvh->leaves[leaf].corners.first]);
}

static inline weft_moving_box weft_simplex_box(const weft_bvh *bvh, const weft_simplex *simplex,
                                               int32_t dimension) {
    weft_moving_box box = bvh->point_boxes[simplex->points[0]];
    for (int32_t k = 1; k <= dimension; k++)
        box = weft_join_boxes(&box, &bvh->point_boxes[simplex->points[k]]);
    return box;
}

static inline bool weft_simplex_has_changed(const weft_bvh *bvh, const weft_simplex *simplex,
                                            int32_t dimension) {
    bool changed = false;
    for (int32_t k = 0; k <= dimension; k++) changed |= bvh->changed[simplex->points[k]];
    return changed;
}

/* A leaf and some that it meets, among which it may be itself. */
typedef struct weft_leaf_meeting {
    const weft_bvh_leaf *leaf, *others[64];
    int32_t count, worker;
} weft_leaf_meeting;

typedef void weft_leaf_visitor(void *context, const weft_leaf_meeting *meeting);
typedef void weft_bvh_visitor(void *context, int32_t a, int32_t b, int32_t worker);

/* These visit, on the pool's threads and in no fixed order, every two leaves, or triangles, whose
 * kinds, filters and boxes meet and of which a point has changed. Afterwards none has. */
void weft_bvh_search_leaves(const weft_bvh *bvh, weft_leaf_visitor *visit, void *context);
void weft_bvh_search(const weft_bvh *bvh, weft_bvh_visitor *visit, void *context);

#endif
