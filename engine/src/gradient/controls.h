/* What the host has said before one advance of a tape, so that it can be said again. */
#ifndef WEFT_GRADIENT_CONTROLS_H
#define WEFT_GRADIENT_CONTROLS_H

#include "world/world.h"

typedef struct weft_pin_control {
    int32_t index;
    vec3 target;
} weft_pin_control;

typedef struct weft_controls {
    double start, until; /* s */
    bool is_preroll;
    int64_t first_step;
    weft_edits edits;            /* since the advance before */
    const vec3 *external_forces; /* or NULL */
    const weft_collider_move *moves;
    const weft_pin_control *pins; /* those that move, and soft ones */
    int32_t pin_count;
} weft_controls;

/* Fills the arrays, and shares those that are as in `last`, which may be NULL. False without
 * memory. */
bool weft_keep_controls(weft_controls *controls, weft_arena *arena, const weft_world *world,
                        const weft_controls *last);

/* Gives a world the moves of the colliders, and the pins' targets. The first is false without
 * memory. */
bool weft_repeat_moves(const weft_controls *controls, weft_world *world);
void weft_repeat_pins(const weft_controls *controls, weft_world *world);

/* After the advance: false if it moved no pin, or something held them back. */
bool weft_have_pins_landed(const weft_controls *controls, const weft_world *world);

/* Takes the advance, or what is left of it. */
weft_status weft_repeat_advance(const weft_controls *controls, weft_world *world,
                                weft_error *error);

#endif
