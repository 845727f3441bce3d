#include "gradient/controls.h"

static size_t count_ends(const weft_model *model, int32_t collider) {
    return 2 * (size_t)model->colliders[collider].surface.source->mesh.vertex_count;
}

static vec3 *share_or_copy(weft_arena *arena, const vec3 *items, size_t count, const vec3 *last) {
    if (last && WEFT_SAME_ITEMS(items, last, count)) return (vec3 *)last;
    return WEFT_COPY(arena, items, count);
}

static bool has_target(const weft_world *world, int32_t index) {
    return world->state.particles[index].moving || weft_is_soft_pin(&world->model.particles[index]);
}

bool weft_keep_controls(weft_controls *controls, weft_arena *arena, const weft_world *world,
                        const weft_controls *last) {
    const weft_model *model = &world->model;
    if (model->external_forces)
        controls->external_forces =
            share_or_copy(arena, model->external_forces, model->particle_count,
                          last ? last->external_forces : NULL);
    int32_t count = 0;
    for (int32_t i = 0; i < model->particle_count; i++)
        if (has_target(world, i)) count++;
    weft_pin_control *pins = WEFT_NEW(arena, weft_pin_control, count);
    weft_collider_move *moves = WEFT_COPY(arena, world->state.moves, model->collider_count);
    if (!pins || !moves) return false;
    for (int32_t i = 0; i < model->particle_count; i++)
        if (has_target(world, i))
            pins[controls->pin_count++] = (weft_pin_control){i, world->state.particles[i].target};
    for (int32_t c = 0; c < model->collider_count; c++)
        if (moves[c].ends)
            moves[c].ends = share_or_copy(arena, moves[c].ends, count_ends(model, c),
                                          last ? last->moves[c].ends : NULL);
    controls->pins = pins;
    controls->moves = moves;
    return !arena->failed;
}

bool weft_repeat_moves(const weft_controls *controls, weft_world *world) {
    for (int32_t c = 0; c < world->model.collider_count; c++) {
        weft_collider_move *move = &world->state.moves[c];
        const vec3 *kept = controls->moves[c].ends;
        const size_t count = kept ? count_ends(&world->model, c) : 0;
        vec3 *ends = kept ? weft_allocate(count, sizeof *ends) : NULL;
        if (kept && !ends) return false;
        if (!kept != !move->ends) world->stale |= WEFT_EDIT_COLLIDERS;
        WEFT_COPY_ITEMS(ends, kept, count);
        weft_free(move->ends);
        *move = controls->moves[c];
        move->ends = ends;
    }
    return true;
}

void weft_repeat_pins(const weft_controls *controls, weft_world *world) {
    for (int32_t i = 0; i < controls->pin_count; i++) {
        const int32_t index = controls->pins[i].index;
        world->state.particles[index].target = controls->pins[i].target;
        world->state.particles[index].moving = world->model.particles[index].fixed;
    }
}

bool weft_have_pins_landed(const weft_controls *controls, const weft_world *world) {
    for (int32_t i = 0; i < controls->pin_count; i++)
        if (world->state.particles[controls->pins[i].index].moving) return false;
    return controls->pin_count > 0;
}

weft_status weft_repeat_advance(const weft_controls *controls, weft_world *world,
                                weft_error *error) {
    if (controls->is_preroll)
        return weft_world_preroll(world, weft_world_preroll_left(world), error);
    return weft_world_advance(world, controls->until, error);
}
