/* All that is compiled from a world's model, and the working copy of its state. */
#ifndef WEFT_WORLD_CACHE_H
#define WEFT_WORLD_CACHE_H

#include "linear/solver.h"
#include "world/mechanics.h"
#include "world/projection.h"
#include "world/world.h"

/* The impulses on colliders and pins in the present step, however many parts it is taken in.
 * world/impulses.h keeps it. */
typedef struct weft_impulses {
    vec3 *sums;       /* N s, as model/reactions.h lists them */
    double span;      /* s that they cover; 0 before the first step of an advance */
    int64_t step;     /* the schedule's steps_left in it */
    int32_t *holders; /* [row] scratch, for inextensible cloth */
} weft_impulses;

typedef struct weft_cache {
    weft_thread_pool *pool;
    int32_t threads; /* that were asked of it */
    weft_mechanics mechanics;

    /* What the integrator and the solver need. */
    weft_arena method_arena;
    weft_system system; /* its `self` is the step that is under way */
    weft_stepper stepper;
    weft_matrix matrix;
    weft_linear_solver solver;
    weft_projection projection;
    double *assembled_x; /* scratch of a step */
    weft_rates row_rates;
    weft_impulses impulses;

    /* The parts of the working copy that have no other home. */
    weft_energy_budget budget;
    bool has_rates;
    weft_largest_rates rates;
    weft_rest rest;
    weft_rest_record *rest_records; /* [row], or NULL if it has no cloth or no implicit method */

    bool has_measures; /* of the present sleep */
    weft_measures measures;
} weft_cache;

/* Makes the cache, or brings it up to date with every edit. */
WEFT_FOR_GPU weft_status weft_refresh_cache(weft_world *world, weft_error *error);

void weft_drop_cache(weft_world *world);

/* The second adds the time since the first to the total and the serial seconds, and returns it. */
double weft_start_clock(const weft_world *world);
double weft_stop_clock(weft_world *world, double start);

/* working_copy.c. The vectors are loaded only after edits that can have changed them. Both are
 * false without memory, and then the second has changed nothing. */
bool weft_load_working_copy(weft_cache *cache, const weft_state *state, weft_edits edits);
bool weft_store_working_copy(const weft_cache *cache, weft_state *state);

/* All that changes while the world sleeps. */
void weft_store_time(const weft_cache *cache, weft_state *state);

/* The history's vectors alone. */
bool weft_store_history(const weft_cache *cache, weft_state *state);

/* Between steps. */
static inline weft_evaluation weft_cache_now(const weft_cache *cache) {
    const weft_stepper *stepper = &cache->stepper;
    return (weft_evaluation){stepper->time, stepper->now.y.x, stepper->now.y.v, .implicit = false};
}

#endif
