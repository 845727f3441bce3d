/* Prescribed rigid motions, for colliders and pins. */
#ifndef WEFT_MOTION_H
#define WEFT_MOTION_H

#include "weft/base.h"

typedef enum weft_motion_kind {
    WEFT_MOTION_NONE = 0,
    WEFT_MOTION_VELOCITY, /* velocity t */
    WEFT_MOTION_SINE,     /* amplitude sin(2 pi t / period) */
    WEFT_MOTION_SPIN,     /* rate t about the axis through the centre */
    WEFT_MOTION_KEYS      /* linear between keys, and held before the first and after the last */
} weft_motion_kind;

/* Turns about x, then y, then z, through the centre of what moves, and then shifts. */
typedef struct weft_motion_key {
    double time;
    double translate[3];
    double rotate[3]; /* degrees; 720 is two full turns */
} weft_motion_key;

/* Only the fields of its kind are read. The time is the world's. */
typedef struct weft_motion {
    size_t size;
    weft_motion_kind kind;
    double velocity[3];
    double amplitude[3], period;
    double center[3], axis[3], rate; /* rad/s */
    int32_t key_count;
    const weft_motion_key *keys; /* [key_count], in order of time */
} weft_motion;

#define WEFT_MOTION_INIT                                                                         \
    {                                                                                            \
        sizeof(weft_motion), WEFT_MOTION_NONE, {0, 0, 0}, {0, 0, 0}, 1, {0, 0, 0}, {0, 1, 0}, 0, \
            0, NULL                                                                              \
    }

/* Fixes the particles with these ids, and has them follow the motion from where they are now. To
 * place, move or free one of them ends its motion. */
WEFT_API weft_status weft_world_drive_pins(weft_world *world, const int32_t *ids, int32_t count,
                                           const weft_motion *motion, weft_error *error);

/* Makes the particles soft pins: free, but each on a critically damped spring to where a pin would
 * be. Its frequency is sqrt(weight) / response, so it sags by gravity response^2 / weight. One that
 * already follows something goes on with that, and any other holds its present place. `response` is
 * in seconds, and `weights` is [count], or NULL for 1.
 *
 * A soft pin stays soft when it is placed, or given something else to follow. weft_world_move_pin
 * shifts its target at once, and weft_world_set_fixed ends it. */
WEFT_API weft_status weft_world_soften_pins(weft_world *world, const int32_t *ids, int32_t count,
                                            double response, const double *weights,
                                            weft_error *error);

WEFT_API bool weft_world_is_soft_pin(const weft_world *world, int32_t id);

/* Whether it is fixed, and follows a motion, a collider or a copy of its cloth. */
WEFT_API bool weft_world_is_driven_pin(const weft_world *world, int32_t id);

#endif
