/* The colliders during one step, and the guard that keeps particles out of them.
 *
 * A penalty alone can be overrun: by a fast particle, by a soft spring, or by a projection. So
 * after each step, a particle whose path has crossed a collider's guard surface is put back on it.
 */
#ifndef WEFT_CONTACT_OBSTACLES_H
#define WEFT_CONTACT_OBSTACLES_H

#include "contact/shape.h"
#include "core/export.h"
#include "model/layout.h"
#include "model/motion.h"

/* A collider at one time. */
typedef struct weft_obstacle {
    const weft_collider *shape;
    weft_pose pose;
    vec3 center, normal; /* the normal is a plane's */
    double radius;       /* of a ball about the centre that holds it */
} weft_obstacle;

/* Fills one for each collider, but for a mesh. */
WEFT_FOR_GPU void weft_place_obstacles(weft_obstacle *obstacles, const weft_layout *layout,
                                       double time);

/* A quick test that x is further than `distance` from it. False proves nothing. */
static inline bool weft_is_clear_of(const weft_obstacle *obstacle, vec3 x, double distance) {
    const vec3 offset = vec3_subtract(x, obstacle->center);
    const double reach = obstacle->radius + distance;
    if (obstacle->shape->shape == WEFT_SHAPE_PLANE)
        return vec3_dot(offset, obstacle->normal) > distance;
    return vec3_dot(offset, offset) > reach * reach;
}

weft_surface_point weft_obstacle_surface(const weft_obstacle *obstacle, vec3 x);

/* A row's memory of a collider, or NULL. */
static inline weft_solid_contact *weft_find_solid_contact(const weft_layout *layout, int32_t row,
                                                          int32_t collider) {
    weft_solid_contacts *touches = &layout->solid_contacts[row];
    for (int32_t i = 0; i < touches->count; i++)
        if (touches->with[i].collider == collider) return &touches->with[i];
    return NULL;
}

/* Every solid, which is a collider that is no mesh, at the two ends of a step. */
typedef struct weft_sweep {
    const weft_layout *layout;
    weft_obstacle *before, *after;
    int32_t solid_count;
    int32_t *next_solid; /* [1 + collider] */
} weft_sweep;

/* The first solid after this collider, which may be -1; or -1 if there is none. */
static inline int32_t weft_next_solid(const weft_sweep *sweep, int32_t collider) {
    return sweep->next_solid[1 + collider];
}

/* False without memory. */
bool weft_sweep_create(weft_sweep *sweep, const weft_layout *layout, weft_arena *arena);
void weft_sweep_place(const weft_sweep *sweep, double start_time, double end_time);

/* m: the guard's signed distance from a shape, for a particle that is allowed so much of a deep
 * start. A stiffness that the user chose may sink as far as it likes, short of the middle. */
double weft_guard_level(const weft_collider *shape, double allowance);

/* Where a path starts, in the frame in which the solid's shape is given. */
vec3 weft_start_in_own_frame(const weft_obstacle *before, const weft_obstacle *after, vec3 start);

/* Puts *x back on each guard that it has crossed. If `v` is given, it stops there too, with
 * Coulomb's loss along the surface. Returns the sum of the normals that pushed it, which is 0 if
 * none did. */
vec3 weft_sweep_confine(const weft_sweep *sweep, int32_t row, vec3 start, vec3 *x, vec3 *v);

/* The same for every free row. Adds the reactions to `impulses`, unless that is NULL. Returns
 * whether any moved. */
bool weft_sweep_confine_all(const weft_sweep *sweep, const double *start_x, double *x, double *v,
                            vec3 *impulses);

#endif
