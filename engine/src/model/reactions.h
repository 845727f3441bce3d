/* A list of reactions: what the particles do to all that holds them, as forces or as impulses. Each
 * collider has two entries, a sum and its moment about the origin, and then each pin has one. */
#ifndef WEFT_MODEL_REACTIONS_H
#define WEFT_MODEL_REACTIONS_H

#include "model/layout.h"

static inline int32_t weft_count_reactions(const weft_layout *layout) {
    return 2 * layout->model->collider_count + layout->pin_count;
}

/* Whichever particles are pinned. */
static inline int32_t weft_most_reactions(const weft_layout *layout) {
    return 2 * layout->model->collider_count + layout->rows;
}

static inline void weft_clear_reactions(const weft_layout *layout, vec3 *reactions) {
    for (int32_t i = 0; i < weft_count_reactions(layout); i++) reactions[i] = (vec3){0};
}

static inline void weft_add_reactions(const weft_layout *layout, vec3 *to, double factor,
                                      const vec3 *from) {
    for (int32_t i = 0; i < weft_count_reactions(layout); i++)
        to[i] = vec3_add_scaled(to[i], factor, from[i]);
}

static inline void weft_push_collider(vec3 *reactions, int32_t collider, vec3 place, vec3 push) {
    vec3 *own = reactions + 2 * (ptrdiff_t)collider;
    own[0] = vec3_add(own[0], push);
    own[1] = vec3_add(own[1], vec3_cross(place, push));
}

static inline int32_t weft_entry_of_pin(const weft_layout *layout, int32_t row) {
    return 2 * layout->model->collider_count + layout->pin_of[row];
}

/* Does nothing to a row that is not a hard pin. */
static inline void weft_push_pin(const weft_layout *layout, vec3 *reactions, int32_t row,
                                 vec3 push) {
    if (layout->mass[row] > 0 || layout->pin_of[row] < 0) return;
    vec3 *own = &reactions[weft_entry_of_pin(layout, row)];
    *own = vec3_add(*own, push);
}

#endif
