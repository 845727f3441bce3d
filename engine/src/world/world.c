#include "world/world.h"

#include "world/cache.h"
#include "world/drives.h"
#include "world/motions.h"
#include "world/tables.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

weft_status weft_world_create(int32_t dimensions, weft_world **world, weft_error *error) {
    *world = NULL;
    if (dimensions != 2 && dimensions != 3)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "dimensions must be 2 or 3, not %d", dimensions);
    *world = weft_allocate(1, sizeof **world);
    if (!*world) return WEFT_OUT_OF_MEMORY(error);
    **world = (weft_world){
        .model.dimensions = dimensions,
        .settings = WEFT_SETTINGS_INIT,
        .state.stats = WEFT_STATS_INIT,
    };
    for (int32_t i = 0; i < weft_surrounding_count; i++) {
        const weft_table *table = weft_surroundings[i].table;
        memcpy((char *)&(*world)->model + weft_surroundings[i].offset, table->defaults,
               table->size);
    }
    weft_stamp_revisions(*world, WEFT_EDIT_ALL);
    return WEFT_OK;
}

static void release_model(const weft_model *model) {
    for (int32_t i = 0; i < model->cloth_count; i++) weft_arena_release(&model->cloths[i].arena);
    for (int32_t i = 0; i < model->force_count; i++) weft_arena_release(&model->forces[i].arena);
    for (int32_t i = 0; i < model->drive_count; i++) weft_release_drive(&model->drives[i]);
    for (int32_t i = 0; i < model->collider_count; i++) {
        weft_release_motion(&model->colliders[i].motion);
        weft_mesh_collider_release(&model->colliders[i].surface);
    }
    void *const arrays[] = {model->ids,    model->particles, model->external_forces, model->springs,
                            model->cloths, model->forces,    model->colliders,       model->drives};
    for (size_t i = 0; i < WEFT_COUNT_OF(arrays); i++) weft_free(arrays[i]);
}

void weft_world_destroy(weft_world *world) {
    if (!world) return;
    if (world->offload.self) world->offload.forget(world->offload.self);
    weft_drop_cache(world);
    weft_state_release(&world->state);
    release_model(&world->model);
    weft_free(world->id_map.entries);
    weft_free(world->sources);
    weft_free(world);
}

int32_t weft_world_dimensions(const weft_world *world) {
    return world->model.dimensions;
}

double weft_world_time(const weft_world *world) {
    return fmax(world->state.time, 0);
}

void weft_world_get_stats(const weft_world *world, weft_stats *stats) {
    weft_copy_sized(stats, &world->state.stats);
}

void weft_world_on_cancel(weft_world *world, weft_cancel_callback *cancel, void *user) {
    world->host.cancel = cancel;
    world->host.cancel_user = user;
}

void weft_world_on_step(weft_world *world, weft_step_callback *observe, void *user) {
    world->host.observe = observe;
    world->host.observer = user;
}

void weft_world_on_warning(weft_world *world, weft_warning_callback *warn, void *user) {
    world->host.warn = warn;
    world->host.warn_user = user;
}

void weft_warn(const weft_world *world, const char *format, ...) {
    if (!world->host.warn) return;
    weft_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    world->host.warn(world->host.warn_user, text.message);
}
