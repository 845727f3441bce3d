/* Everything that can touch, as one mesh. Its points are the layout's rows and then the colliders'.
 *
 * Cloths and mesh colliders are triangles. A loose particle is a triangle with no face, whose three
 * corners are one point. A solid is its skeleton, grown by a radius: the centre of a sphere, the
 * axis of a capsule, the corners and edges of a box, and a point on a plane. */
#ifndef WEFT_CONTACT_COLLISION_MESH_H
#define WEFT_CONTACT_COLLISION_MESH_H

#include "contact/closest.h"
#include "linear/pattern.h"
#include "model/layout.h"

/* What a triangle is part of. */
enum { WEFT_OF_CLOTH = 1, WEFT_OF_COLLIDER = 2, WEFT_SELF_COLLIDING = 4, WEFT_LOOSE = 8 };

/* The kinds that any of these meet. */
static inline uint32_t weft_kinds_met(uint32_t kinds) {
    return (kinds & WEFT_SELF_COLLIDING) |
           (kinds & WEFT_OF_CLOTH ? WEFT_OF_COLLIDER | WEFT_LOOSE : 0) |
           (kinds & WEFT_OF_COLLIDER ? WEFT_OF_CLOTH | WEFT_LOOSE : 0) |
           (kinds & WEFT_LOOSE ? WEFT_OF_CLOTH | WEFT_OF_COLLIDER : 0);
}

static inline bool weft_kinds_meet(uint32_t a, uint32_t b) {
    return weft_kinds_met(a) & b;
}

/* Each vertex and edge belongs to one of its triangles, so that a pair is found once. */
typedef struct weft_collision_triangle {
    int32_t points[3], edges[3]; /* edge k faces corner k */
    int32_t surface;
    uint8_t own_points, own_edges, kind;
} weft_collision_triangle;

typedef struct weft_collision_edge {
    int32_t points[2];
    int32_t tips[2]; /* the far corners of its faces; on a boundary, the one tip twice */
} weft_collision_edge;

/* Where a surface's parts begin. Only a collider has points of its own. */
typedef struct weft_surface_start {
    int32_t point, edge, triangle;
} weft_surface_start;

typedef struct weft_collision_mesh {
    const weft_layout *layout;
    int32_t point_count, edge_count, triangle_count;
    weft_collision_triangle *triangles;
    weft_collision_edge *edges;
    uint32_t kinds;   /* of all its triangles */
    weft_graph graph; /* of the points, by the edges */
    weft_graph fans;  /* each point's triangles */
    /* The surfaces are the cloths, the colliders, and last the loose particles. */
    int32_t surface_count;
    weft_surface_start *starts; /* [surface + 1] */
    int32_t *surface_of;        /* [point], or -1 if it can meet nothing */
    double *radius;             /* [point] m: two points are in contact within the sum of theirs */
    double spacing;             /* m: the mean length of a cloth's edge */
} weft_collision_mesh;

/* With `everything`, all cloths count as self-colliding. Otherwise what can meet nothing is left
 * out. False without memory. */
bool weft_collision_mesh_create(weft_collision_mesh *mesh, weft_arena *arena,
                                const weft_layout *layout, bool everything);

/* How many points, edges and triangles it has in a collision mesh. */
weft_surface_start weft_count_collider_parts(const weft_collider_record *collider);

/* Takes in the cloths' thicknesses and the colliders' margins. */
void weft_collision_mesh_measure(const weft_collision_mesh *mesh);

/* These fill the rows' part of positions[point] from a state vector, and the colliders' part. */
void weft_place_rows(const weft_collision_mesh *mesh, const double *x, vec3 *positions);
void weft_place_colliders(const weft_collision_mesh *mesh, double time, vec3 *positions);

/* Both, for where everything was when it was added. */
void weft_collision_mesh_place_at_home(const weft_collision_mesh *mesh, vec3 *positions);

static inline bool weft_is_collider_point(const weft_collision_mesh *mesh, int32_t point) {
    return point >= mesh->layout->rows;
}

static inline bool weft_is_loose_point(const weft_collision_mesh *mesh, int32_t point) {
    return mesh->surface_of[point] == mesh->surface_count - 1;
}

/* 0 for a pin and for a collider. */
static inline double weft_point_inverse_mass(const weft_collision_mesh *mesh, int32_t point) {
    return weft_is_collider_point(mesh, point) ? 0 : mesh->layout->inverse_mass[point];
}

/* Of a collider's point. */
static inline int32_t weft_collider_of(const weft_collision_mesh *mesh, int32_t point) {
    return mesh->surface_of[point] - mesh->layout->model->cloth_count;
}

static inline const weft_collider *weft_point_collider(const weft_collision_mesh *mesh,
                                                       int32_t point) {
    return &mesh->layout->model->colliders[weft_collider_of(mesh, point)].shape;
}

static inline weft_filter weft_point_filter(const weft_collision_mesh *mesh, int32_t point) {
    return weft_is_collider_point(mesh, point)
               ? weft_collider_filter(weft_point_collider(mesh, point))
               : mesh->layout->filters[point];
}

/* Whether the filters let their surfaces meet. None parts a surface from itself. */
static inline bool weft_points_meet(const weft_collision_mesh *mesh, int32_t a, int32_t b) {
    return mesh->surface_of[a] == mesh->surface_of[b] ||
           weft_filters_meet(weft_point_filter(mesh, a), weft_point_filter(mesh, b));
}

static inline const weft_surface_start *weft_collider_start(const weft_collision_mesh *mesh,
                                                            int32_t collider) {
    return &mesh->starts[mesh->layout->model->cloth_count + collider];
}

/* m: what a solid's skeleton is grown by. */
static inline double weft_core_radius(const weft_collider *shape) {
    const bool is_round = shape->shape == WEFT_SHAPE_SPHERE || shape->shape == WEFT_SHAPE_CAPSULE;
    return is_round ? shape->radius : 0;
}

/* A vertex and a triangle, two edges, or a vertex and a whole solid, which counts as a triangle
 * past the last. The key is unique, and sorts by the first of the two. */
typedef struct weft_primitive_pair {
    uint64_t key;
    int32_t points[4];
} weft_primitive_pair;

/* A point, or the number of points plus an edge. */
static inline int32_t weft_first_of(const weft_primitive_pair *pair) {
    return (int32_t)(pair->key >> 32);
}

static inline int32_t weft_second_of(const weft_primitive_pair *pair) {
    return (int32_t)(uint32_t)pair->key;
}

static inline weft_primitive_pair weft_vertex_pair(const weft_collision_mesh *mesh, int32_t point,
                                                   int32_t triangle) {
    const int32_t *corners = mesh->triangles[triangle].points;
    return (weft_primitive_pair){(uint64_t)point << 32 | (uint32_t)triangle,
                                 {point, corners[0], corners[1], corners[2]}};
}

static inline weft_primitive_pair weft_edge_pair(const weft_collision_mesh *mesh, int32_t a,
                                                 int32_t b) {
    const int32_t low = a < b ? a : b, high = a < b ? b : a;
    const int32_t *first = mesh->edges[low].points, *second = mesh->edges[high].points;
    return (weft_primitive_pair){(uint64_t)(mesh->point_count + low) << 32 | (uint32_t)high,
                                 {first[0], first[1], second[0], second[1]}};
}

static inline weft_primitive_pair weft_solid_pair(const weft_collision_mesh *mesh, int32_t row,
                                                  int32_t collider) {
    const int32_t point = weft_collider_start(mesh, collider)->point;
    return (weft_primitive_pair){(uint64_t)row << 32 | (uint32_t)(mesh->triangle_count + collider),
                                 {row, point, point, point}};
}

static inline weft_pair_kind weft_kind_of(const weft_collision_mesh *mesh,
                                          const weft_primitive_pair *pair) {
    return weft_first_of(pair) < mesh->point_count ? WEFT_VERTEX_TRIANGLE : WEFT_EDGE_EDGE;
}

static inline bool weft_is_vertex_solid(const weft_collision_mesh *mesh,
                                        const weft_primitive_pair *pair) {
    return weft_first_of(pair) < mesh->point_count && weft_second_of(pair) >= mesh->triangle_count;
}

/* Whether each side has a point with marks[point]. */
static inline bool weft_is_marked_pair(const weft_collision_mesh *mesh, const bool *marks,
                                       const weft_primitive_pair *pair) {
    const int32_t *p = pair->points;
    if (weft_kind_of(mesh, pair) == WEFT_EDGE_EDGE)
        return (marks[p[0]] || marks[p[1]]) && (marks[p[2]] || marks[p[3]]);
    return marks[p[0]] && (marks[p[1]] || marks[p[2]] || marks[p[3]]);
}

/* A point of the pair's collider, or -1 if it has none. */
static inline int32_t weft_collider_point_of(const weft_collision_mesh *mesh,
                                             const weft_primitive_pair *pair) {
    if (weft_is_collider_point(mesh, pair->points[0])) return pair->points[0];
    return weft_is_collider_point(mesh, pair->points[3]) ? pair->points[3] : -1;
}

/* Or NULL. */
static inline const weft_collider *weft_pair_collider(const weft_collision_mesh *mesh,
                                                      const weft_primitive_pair *pair) {
    const int32_t point = weft_collider_point_of(mesh, pair);
    return point < 0 ? NULL : weft_point_collider(mesh, point);
}

static inline bool weft_is_with_solid(const weft_collision_mesh *mesh,
                                      const weft_primitive_pair *pair) {
    const weft_collider *collider = weft_pair_collider(mesh, pair);
    return collider && collider->shape != WEFT_SHAPE_MESH;
}

static inline void weft_gather_pair(const weft_primitive_pair *pair, const vec3 *positions,
                                    vec3 x[4]) {
    for (int32_t i = 0; i < 4; i++) x[i] = positions[pair->points[i]];
}

#endif
