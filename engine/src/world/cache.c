/* What an edit costs the cache. */
#include "world/cache.h"

#include "core/clock.h"
#include "integrate/quadrature.h"
#include "model/reactions.h"
#include "world/dynamics.h"

static void release_method(weft_cache *cache) {
    weft_linear_solver_release(&cache->solver);
    weft_projection_release(&cache->projection);
    weft_arena_release(&cache->method_arena);
    cache->rest_records = NULL;
}

void weft_drop_cache(weft_world *world) {
    weft_cache *cache = world->cache;
    if (!cache) return;
    release_method(cache);
    weft_mechanics_release(&cache->mechanics);
    weft_thread_pool_destroy(cache->pool);
    weft_free(cache);
    world->cache = NULL;
}

/* The thread pool stays if it still suits. */
static bool compile_mechanics(weft_world *world, weft_edits edits) {
    weft_cache *cache = world->cache;
    const int32_t threads = weft_useful_threads(&world->model, &world->settings);
    release_method(cache);
    weft_mechanics_release(&cache->mechanics);
    if (threads != cache->threads || edits & WEFT_EDIT_THREADS) {
        weft_thread_pool_destroy(cache->pool);
        cache->pool = weft_thread_pool_create(threads, world->settings.vector_path);
        cache->threads = threads;
    }
    return cache->pool &&
           weft_mechanics_create(&cache->mechanics, &world->model, &world->state, cache->pool);
}

static bool compile_method(weft_world *world) {
    weft_cache *cache = world->cache;
    weft_mechanics *mechanics = &cache->mechanics;
    weft_arena *arena = &cache->method_arena;
    weft_stats *stats = &world->state.stats;
    const weft_settings *settings = &world->settings;
    const weft_method method = weft_method_of(settings->integrator, &world->tableau);
    const int32_t stride = mechanics->layout.stride;
    release_method(cache);
    cache->system = weft_dynamics_of(mechanics);
    if (!weft_stepper_create(&cache->stepper, arena, &cache->system, method, settings->adaptive,
                             stats) ||
        !weft_projection_create(&cache->projection, arena, &mechanics->contact.solids.sweep,
                                settings->solver, stats))
        return false;
    cache->impulses = (weft_impulses){
        WEFT_NEW(arena, vec3, weft_most_reactions(&mechanics->layout)),
        .holders = WEFT_NEW(arena, int32_t, cache->projection.constraints.count > 0 ? stride : 0)};
    if (!method.info.implicit) {
        cache->row_rates =
            (weft_rates){WEFT_NEW(arena, double, stride), WEFT_NEW(arena, double, stride)};
        return !arena->failed;
    }
    cache->assembled_x = WEFT_NEW(arena, double, cache->system.size);
    if (world->model.cloth_count > 0)
        cache->rest_records = WEFT_NEW(arena, weft_rest_record, mechanics->layout.rows);
    return !arena->failed && weft_mechanics_need_pattern(mechanics) &&
           weft_matrix_create(&cache->matrix, arena, &mechanics->pattern, 3, stride, true) &&
           weft_linear_solver_create(&cache->solver, arena, settings->solver, &cache->matrix,
                                     mechanics->places, cache->pool, stats);
}

/* The step at which symplectic Euler would be as near its limits as this method is at dt. */
static double explicit_step(const weft_stepper *stepper, double dt) {
    const weft_method *method = &stepper->method;
    if (method->info.implicit || stepper->controller || dt == WEFT_AUTO) return 0;
    return 2 * dt / fmin(fmax(method->oscillation_limit, 0.4), method->damping_limit);
}

static bool take_in(weft_world *world, weft_edits edits) {
    weft_cache *cache = world->cache;
    if (edits & (WEFT_EDIT_TOPOLOGY | WEFT_EDIT_THREADS)) {
        if (!compile_mechanics(world, edits)) return false;
        edits = WEFT_EDIT_ALL;
    } else if (!weft_mechanics_update(&cache->mechanics, edits)) {
        return false;
    }
    if (edits & WEFT_EDIT_METHOD) {
        if (!compile_method(world)) return false;
    } else if (edits & (WEFT_EDIT_SPRINGS | WEFT_EDIT_MATERIALS)) {
        weft_constraints_update(&cache->projection.constraints);
    }
    cache->mechanics.layout.explicit_step = explicit_step(&cache->stepper, world->settings.dt);
    weft_mechanics_choose_terms(&cache->mechanics, cache->stepper.method.info.implicit);
    return weft_size_quadrature(&cache->stepper, &cache->method_arena,
                                3 * weft_count_reactions(&cache->mechanics.layout)) &&
           weft_load_working_copy(cache, &world->state, edits);
}

static double take_parallel_seconds(const weft_world *world) {
    return world->cache && world->cache->pool ? weft_take_parallel_seconds(world->cache->pool) : 0;
}

double weft_start_clock(const weft_world *world) {
    take_parallel_seconds(world); /* those of queries */
    return weft_seconds();
}

double weft_stop_clock(weft_world *world, double start) {
    const double seconds = weft_seconds() - start;
    world->state.stats.total_seconds += seconds;
    world->state.stats.serial_seconds += fmax(seconds - take_parallel_seconds(world), 0);
    return seconds;
}

weft_status weft_refresh_cache(weft_world *world, weft_error *error) {
    WEFT_TRY(weft_require_bound_forces(world, error));
    if (!world->cache) {
        world->cache = weft_allocate(1, sizeof *world->cache);
        world->stale = WEFT_EDIT_ALL;
    }
    if (!world->stale) return WEFT_OK;
    const double start = weft_start_clock(world);
    if (!world->cache || !take_in(world, world->stale)) {
        weft_drop_cache(world);
        return WEFT_OUT_OF_MEMORY(error);
    }
    world->stale = 0;
    const double seconds = weft_stop_clock(world, start);
    world->state.stats.setup_seconds += seconds;
    return WEFT_OK;
}
