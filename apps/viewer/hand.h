/* What the user is doing to the world. */
#ifndef VIEWER_HAND_H
#define VIEWER_HAND_H

#include "render/geometry.h"
#include "weft/weft.h"

typedef enum viewer_grip { GRIP_NONE = 0, GRIP_PULL, GRIP_PIN } viewer_grip;

/* A zeroed hand does nothing. */
typedef struct viewer_hand {
    viewer_grip grip;
    int32_t particle;    /* id */
    vec3 position;       /* where the particle should go */
    double probe_radius; /* 0 for no probe */
    vec3 probe_position;
} viewer_hand;

/* Sets the pull and the probe. Where the hand has none, they are those of `scene`. */
weft_status hand_apply(const viewer_hand *hand, const weft_world *scene, weft_world *world,
                       weft_error *error);

/* Carries a held pin during the next advance. */
weft_status hand_carry_pin(const viewer_hand *hand, weft_world *world, weft_error *error);

#endif
