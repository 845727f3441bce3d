/* The engine's own arrangement of the particles.
 *
 * Each particle has a row, which welded ones share. A state vector is planar: the x of every row,
 * then every y, then every z, each plane `stride` long. The rows past the last particle are
 * padding, at rest at the origin. A 2D world is a 3D one whose z stays 0. */
#ifndef WEFT_MODEL_LAYOUT_H
#define WEFT_MODEL_LAYOUT_H

#include "core/memory.h"
#include "core/vectors.h"
#include "model/edits.h"
#include "model/filter.h"
#include "model/state.h"

/* A cloth's rows, or a run of loose particles. It begins where the group before it ends. */
typedef struct weft_row_group {
    int32_t end;
    double spacing; /* m: the root of the area at each vertex; 0 for loose particles */
} weft_row_group;

typedef struct weft_layout {
    const weft_model *model;
    const weft_state *state; /* as it was when the advance began */
    weft_thread_pool *pool;
    weft_vector_path path;
    int32_t rows, stride;
    int32_t tile_rows, tile_count; /* a tile is the rows that one thread takes at a time */
    int32_t *row_of;               /* [particle index] */
    int32_t *index_of;             /* [row] */
    weft_row_group *groups;
    int32_t group_count;
    double *mass;             /* [3 * stride], 0 where fixed */
    double *inverse_mass;     /* [stride], 0 where fixed */
    double *spring_stiffness; /* [row], N/m: the sum over its springs */
    double *radius;           /* [row] as a springies mass, in a 2D world */
    double *friction_factor;  /* [row], from its cloth's map */
    weft_filter *filters;     /* [row], its cloth's */
    int32_t *fixed_rows, fixed_count;
    int32_t *pin_rows, pin_count; /* hard and soft */
    int32_t *pin_of;              /* [row]: its place among those, or -1 */
    bool *has_pin;                /* [tile] */
    /* [row] The working copies of these parts of the state. The second is there if colliders are.
     */
    uint8_t *stray_walls;
    weft_solid_contacts *solid_contacts;
    double *creases; /* likewise, for all the edges of all cloths */
    size_t edge_count;
    bool has_creases;
    /* s: contacts must be soft enough for symplectic Euler at this step; 0 if nothing limits them.
     */
    double explicit_step;
} weft_layout;

/* False without memory. */
bool weft_layout_create(weft_layout *layout, weft_arena *arena, const weft_model *model,
                        const weft_state *state, weft_thread_pool *pool);

/* Takes in the edits of particles, springs and materials. */
void weft_layout_update(weft_layout *layout, weft_edits edits);

/* Fills x and v, and the layout's working copies, from the state. A fixed particle has no velocity,
 * unless it is driven. */
void weft_layout_load(const weft_layout *layout, double *x, double *v);

/* Its ends are multiples of WEFT_PACKET, so the last tile may have padding. */
weft_range weft_layout_tile(const weft_layout *layout, int32_t tile);

/* The same rows without padding. */
static inline weft_range weft_real_rows(const weft_layout *layout, weft_range rows) {
    return (weft_range){rows.first, rows.end < layout->rows ? rows.end : layout->rows};
}

static inline const weft_particle_record *weft_row_particle(const weft_layout *layout,
                                                            int32_t row) {
    return &layout->model->particles[layout->index_of[row]];
}

static inline const weft_particle_state *weft_row_state(const weft_layout *layout, int32_t row) {
    return &layout->state->particles[layout->index_of[row]];
}

static inline bool weft_row_meets(const weft_layout *layout, int32_t row,
                                  const weft_collider *collider) {
    return weft_filters_meet(layout->filters[row], weft_collider_filter(collider));
}

static inline vec3 weft_row_get(const weft_layout *layout, const double *vector, int32_t row) {
    return vec3_load(vector + row, layout->stride);
}

static inline void weft_row_set(const weft_layout *layout, double *vector, int32_t row, vec3 to) {
    vec3_store(vector + row, layout->stride, to);
}

static inline void weft_row_add(const weft_layout *layout, double *vector, int32_t row, vec3 more) {
    weft_row_set(layout, vector, row, vec3_add(weft_row_get(layout, vector, row), more));
}

/* to += s from, on these rows. */
static inline void weft_add_scaled_rows(const weft_layout *layout, double *to, double s,
                                        const double *from, weft_range rows) {
    for (int32_t plane = 0; plane < 3 * layout->stride; plane += layout->stride)
        WEFT_KERNELS(weft_vector, layout->path)->add_scaled(to + plane, s, from + plane, rows);
}

#endif
