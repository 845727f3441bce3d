#include "world/mesh_colliders.h"

#include "core/validate.h"
#include "model/collider_moment.h"

#include <string.h>

/* Of a mesh's diagonal. Another pose of a figure is about half this far, and the same pose with
 * another axis up about twice. */
static const double LARGEST_MISFIT = 0.2;

/* s: a loop that closes within this, about a frame, is one that was exported without its last. */
static const double LONGEST_CLOSING = 0.05;

static bool is_own_mesh(const weft_collider_source *source, const weft_collider *to) {
    if (!source) return !to->mesh;
    return to->mesh == &source->mesh &&
           to->cache == (source->cache.sample_count > 0 ? &source->cache : NULL) &&
           to->rig == (weft_has_rig(source) ? &source->rig.arrays : NULL);
}

static bool carries_pins(const weft_model *model, int32_t collider) {
    for (int32_t i = 0; i < model->drive_count; i++)
        if (model->drives[i].collider == collider + 1) return true;
    return false;
}

static void doubt_cache(const weft_world *world, int32_t index,
                        const weft_collider_source *source) {
    const double misfit = weft_cache_misfit(source);
    if (misfit <= LARGEST_MISFIT * source->size) return;
    weft_warn(world,
              "the cache of collider %d starts %.3g m from its mesh, which is %.3g m across; check "
              "that both were exported with the same axes and units",
              index, misfit, source->size);
}

static void doubt_jump(const weft_world *world, int32_t index, const weft_timeline *timeline) {
    if (timeline->jump == 0) return;
    weft_warn(world,
              "the clip of collider %d jumps %.3g m at %.3g s, which strikes cloth as hard as the "
              "step is short; export it with linear keys in place of STEP",
              index, timeline->jump, timeline->jump_time);
}

static void doubt_loop(const weft_world *world, int32_t index, const weft_timeline *timeline) {
    if (timeline->closing <= LONGEST_CLOSING) return;
    weft_warn(world,
              "the loop of collider %d does not close: it ends %.3g m from where it starts, and "
              "takes a further %.3g s to go back; loop an animation that stays in place, and carry "
              "it with 'motion'",
              index, timeline->loop_gap, timeline->closing);
}

static weft_status replace_surface(weft_world *world, int32_t index, const weft_collider *to,
                                   weft_error *error) {
    weft_collider_record *record = &world->model.colliders[index];
    weft_mesh_collider surface = {0};
    if (is_own_mesh(record->surface.source, to)) return WEFT_OK;
    if (to->mesh)
        WEFT_TRY(weft_mesh_collider_create(&surface, to->mesh, to->cache, to->rig, error));
    if (!world->state.moves[index].ends && weft_same_mesh_collider(&surface, &record->surface)) {
        weft_mesh_collider_release(&surface);
        return WEFT_OK;
    }
    if (carries_pins(&world->model, index)) {
        weft_mesh_collider_release(&surface);
        return WEFT_FAIL(
            error, WEFT_BAD_INPUT,
            "pins are attached to collider %d; free them before its mesh or cache changes", index);
    }
    if (surface.source) {
        doubt_cache(world, index, surface.source);
        doubt_jump(world, index, &surface.source->timeline);
        if (to->loop && record->given.loop) doubt_loop(world, index, &surface.source->timeline);
    }
    weft_forget_collider(&world->state, &world->model, index);
    weft_mesh_collider_release(&record->surface);
    record->surface = surface;
    record->birth = weft_age_at(&world->model, world->state.time);
    weft_note_edits(world, WEFT_EDIT_TOPOLOGY | WEFT_EDIT_COLLIDERS);
    return WEFT_OK;
}

weft_status weft_replace_collider_mesh(weft_world *world, int32_t index, const weft_collider *to,
                                       weft_error *error) {
    WEFT_TRY(replace_surface(world, index, to, error));
    const weft_collider_record *record = &world->model.colliders[index];
    if (record->surface.source && to->loop && !record->given.loop)
        doubt_loop(world, index, &record->surface.source->timeline);
    return WEFT_OK;
}

weft_status weft_admit_mesh_colliders(weft_world *world, const weft_integrator_info *method,
                                      weft_error *error) {
    for (int32_t c = 0; c < world->model.collider_count; c++) {
        if (!world->model.colliders[c].surface.source) continue;
        if (!method->implicit)
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "collider %d is a mesh, which needs an implicit integrator, and %s is "
                             "explicit; use backward-euler or bdf2",
                             c, method->name);
    }
    return WEFT_OK;
}

weft_status weft_world_get_collider_surface(const weft_world *world, int32_t index,
                                            weft_collider_surface *surface, weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    const weft_collider_record *record = &world->model.colliders[index];
    const weft_collider_source *source = record->surface.source;
    weft_collider_surface own = WEFT_COLLIDER_SURFACE_INIT;
    if (source)
        own = (weft_collider_surface){
            sizeof own, source->mesh.vertex_count, record->surface.triangle_count,
            weft_is_animated(source) || world->state.moves[index].ends, source->triangles};
    return weft_write_sized(surface, &own, "weft_collider_surface", error);
}

weft_status weft_world_collider_vertices(const weft_world *world, int32_t index, double time,
                                         double *positions, weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    WEFT_TRY(weft_require_finite("time", time, error));
    weft_collider_moment moment = weft_collider_at(&world->model.colliders[index],
                                                   &world->state.moves[index], time, time < 0);
    weft_joint_memo memo;
    weft_remember_joints(&moment, &memo);
    for (int32_t i = 0; moment.source && i < moment.source->mesh.vertex_count; i++)
        vec3_store(positions + 3 * (ptrdiff_t)i, 1, weft_collider_position(&moment, i));
    return WEFT_OK;
}

static weft_status check_move(const weft_collider_source *source, int32_t index,
                              const double *positions, int32_t vertex_count, weft_error *error) {
    if (weft_is_animated(source))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "collider %d follows a %s; set it without one to move its vertices", index,
                         weft_has_rig(source) ? "rig" : "cache");
    if (vertex_count != source->mesh.vertex_count)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "collider %d has %d vertices, not %d", index,
                         source->mesh.vertex_count, vertex_count);
    for (int32_t i = 0; i < 3 * vertex_count; i++)
        if (!isfinite(positions[i]))
            return WEFT_FAIL(error, WEFT_BAD_INPUT, "vertex %d is not at a finite place", i / 3);
    return WEFT_OK;
}

weft_status weft_world_move_collider(weft_world *world, int32_t index, const double *positions,
                                     int32_t vertex_count, weft_error *error) {
    WEFT_TRY(weft_require_index("collider", index, world->model.collider_count, error));
    const weft_collider_source *source = world->model.colliders[index].surface.source;
    weft_collider_move *move = &world->state.moves[index];
    if (!source) return WEFT_FAIL(error, WEFT_BAD_INPUT, "collider %d is not a mesh", index);
    WEFT_TRY(check_move(source, index, positions, vertex_count, error));
    const size_t bytes = vertex_count * sizeof(vec3);
    if (!move->ends) {
        move->ends = weft_allocate(2, bytes);
        if (!move->ends) return WEFT_OUT_OF_MEMORY(error);
        memcpy(move->ends, source->points, bytes);
        world->stale |= WEFT_EDIT_COLLIDERS; /* it no longer stands still */
    } else if (move->of_vertices.is_scheduled) {
        memcpy(move->ends, move->ends + vertex_count, bytes);
    }
    memcpy(move->ends + vertex_count, positions, bytes);
    move->of_vertices = (weft_travel){0};
    return WEFT_OK;
}
