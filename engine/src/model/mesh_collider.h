/* The surface of a mesh collider. */
#ifndef WEFT_MODEL_MESH_COLLIDER_H
#define WEFT_MODEL_MESH_COLLIDER_H

#include "core/vec3.h"
#include "model/edges.h"
#include "model/timeline.h"
#include "weft/collider.h"

#include <stdatomic.h>

/* What a mesh collider was made from. It never changes, so clones of a world share it. */
typedef struct weft_collider_source {
    atomic_int owners;
    weft_arena arena; /* holds this, its arrays, and those of the collider */
    weft_mesh mesh;
    weft_point_cache cache;   /* with no samples if there is none */
    weft_indexed_rig rig;     /* with no vertices if there is none */
    weft_timeline timeline;   /* of either */
    mat3 placement;           /* the mesh's scale and rotation */
    const vec3 *points;       /* [mesh.vertex_count], placed in the world */
    const int32_t *triangles; /* the collider's, by the mesh's vertices */
    const int32_t *origins;   /* [the collider's vertex] which of the mesh's it is */
    vec3 center;              /* of its bounds */
    double size;              /* their diagonal */
    uint32_t cache_checksum;  /* of its positions */
} weft_collider_source;

/* All zero for a collider of another shape. Every vertex is in a triangle. No triangle has a
 * vertex twice, but it may have no area. */
typedef struct weft_mesh_collider {
    int32_t vertex_count, triangle_count;
    const int32_t *triangles; /* [triangle_count][3] */
    weft_edges edges;
    const double *positions; /* [vertex_count][3], before any motion */
    weft_collider_source *source;
} weft_mesh_collider;

/* The point (1 - u - v) a + u b + v c of a collider's triangle a b c. */
typedef struct weft_barycentric {
    int32_t triangle;
    double u, v;
} weft_barycentric;

/* Checks and copies them; `cache` and `rig` may be NULL. Writes `collider` only on success. */
weft_status weft_mesh_collider_create(weft_mesh_collider *collider, const weft_mesh *mesh,
                                      const weft_point_cache *cache, const weft_rig *rig,
                                      weft_error *error);

/* A plain copy of a collider becomes an owner, and the last owner frees it. Both take an empty one.
 */
void weft_mesh_collider_retain(const weft_mesh_collider *collider);
void weft_mesh_collider_release(const weft_mesh_collider *collider);

/* Whether both were made from the same numbers. One that is empty or has a rig equals none. */
bool weft_same_mesh_collider(const weft_mesh_collider *a, const weft_mesh_collider *b);

/* The root mean square of the distances from the mesh to its cache's first sample, or 0. */
double weft_cache_misfit(const weft_collider_source *source);

static inline bool weft_has_rig(const weft_collider_source *source) {
    return source->rig.arrays.vertex_count > 0;
}

static inline bool weft_is_animated(const weft_collider_source *source) {
    return source->cache.sample_count > 0 || weft_has_rig(source);
}

/* From the mesh's own coordinates to the world's. */
static inline vec3 weft_placed_point(const weft_collider_source *source, vec3 p) {
    return vec3_add(mat3_apply(source->placement, p), vec3_from(source->mesh.translate));
}

/* Where a sample of the cache has one of the mesh's vertices, placed in the world. */
static inline vec3 weft_cached_point(const weft_collider_source *source, int32_t sample,
                                     int32_t vertex) {
    const float *p =
        source->cache.positions + 3 * ((ptrdiff_t)sample * source->cache.point_count + vertex);
    return weft_placed_point(source, (vec3){(double)p[0], (double)p[1], (double)p[2]});
}

#endif
