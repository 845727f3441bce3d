/* How a pin follows its drive: rigidly, riding on one triangle of a mesh collider, or on its own
 * vertex of a copy of its cloth. */
#ifndef WEFT_MODEL_ATTACHMENT_H
#define WEFT_MODEL_ATTACHMENT_H

#include "core/export.h"
#include "model/collider_moment.h"
#include "model/layout.h"

WEFT_FOR_GPU weft_collider_moment weft_drive_moment(const weft_model *model,
                                                    const weft_state *state, int32_t drive,
                                                    double time);

/* The `target` that would have a pin at x. */
vec3 weft_driven_offset(const weft_collider_moment *moment, const weft_particle_state *pin, vec3 x);

/* The velocity is the derivative of the position. */
weft_moving_point weft_driven_point(const weft_collider_moment *moment,
                                    const weft_particle_state *pin);

/* Keeps the moment of one drive from one pin to the next. */
typedef struct weft_drive_cursor {
    double time;
    int32_t drive; /* as a particle has it */
    weft_collider_moment moment;
    weft_joint_memo memo;
} weft_drive_cursor;

/* Most of a cursor is its memo, which an initialiser would have to fill. */
static inline void weft_start_cursor(weft_drive_cursor *cursor, double time) {
    cursor->time = time;
    cursor->drive = 0;
}

/* Of a row that has a drive. */
weft_moving_point weft_pin_target(weft_drive_cursor *cursor, const weft_layout *layout,
                                  int32_t row);

#endif
