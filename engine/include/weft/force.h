/* Forces of your own. They work with every integrator and solver, and under weft_world_check. */
#ifndef WEFT_FORCE_H
#define WEFT_FORCE_H

#include "weft/base.h"

#define WEFT_MAX_STENCIL 16

/* One element of a force, on a stencil of k particles; n = 3 k. The outputs start as zero. */
typedef struct weft_element {
    int32_t index;
    double time;
    const double *x, *v; /* [n] */
    double *force;       /* [n] */
    double *dfdx, *dfdv; /* [n][n], row by row, exact; both are NULL when they are not needed */
    double energy;       /* J, if the force has a potential */
} weft_element;

typedef struct weft_force {
    size_t size;
    const char *name;
    int32_t stencil_size; /* 1 to WEFT_MAX_STENCIL */
    int32_t element_count;
    const int32_t *particles; /* [element_count][stencil_size] ids */
    /* Called from several threads at once, and perhaps twice for an element: it must be a pure
     * function of the element. */
    void (*evaluate)(void *user, weft_element *element);
    void *user; /* must last as long as the world and its clones */
} weft_force;

#define WEFT_FORCE_INIT \
    { sizeof(weft_force), "custom", 1, 0, NULL, NULL, NULL }

/* Implicit methods use the symmetric positive semidefinite part of each element's Jacobians. */
WEFT_API weft_status weft_world_add_force(weft_world *world, const weft_force *force,
                                          weft_error *error);

/* Gives a custom force its function again after weft_world_deserialize; until then the world
 * refuses to step. This is no edit: the function must give what the old one gave. */
WEFT_API weft_status weft_world_bind_force(weft_world *world, int32_t index,
                                           void (*evaluate)(void *user, weft_element *element),
                                           void *user, weft_error *error);

/* Custom forces are numbered from 0 as they are added. */
WEFT_API int32_t weft_world_force_count(const weft_world *world);

/* Those after it move down by one. */
WEFT_API weft_status weft_world_remove_force(weft_world *world, int32_t index, weft_error *error);

/* Gives every particle a constant force, [count][3] in N, until they are set again. NULL takes them
 * away. A particle that is added later has none. */
WEFT_API weft_status weft_world_set_external_forces(weft_world *world, const double *forces,
                                                    weft_error *error);

/* [count][3], valid until the world next changes; or NULL for none. */
WEFT_API const double *weft_world_external_forces(const weft_world *world);

#endif
