/* What an edit touches. The bits are independent: an edit sets all that it needs, and one that
 * changes nothing sets none. world/edits.c says what each costs the state, and world/cache.c what
 * it costs the cache. */
#ifndef WEFT_MODEL_EDITS_H
#define WEFT_MODEL_EDITS_H

#include <stdint.h>

typedef uint32_t weft_edits;

enum {
    /* What there is and what joins it: particles, springs, cloths, colliders and custom forces, and
     * whether a cloth is inextensible or collides with cloth. By itself it says that what was there
     * before and is still there feels nothing of it. */
    WEFT_EDIT_TOPOLOGY = 1 << 0,
    WEFT_EDIT_PARTICLES = 1 << 1,   /* masses, and which particles are fixed or driven */
    WEFT_EDIT_SPRINGS = 1 << 2,     /* their constants */
    WEFT_EDIT_MATERIALS = 1 << 3,   /* the parameters of cloths and of their fabrics */
    WEFT_EDIT_COLLIDERS = 1 << 4,   /* their shapes, laws and motions */
    WEFT_EDIT_FORCES = 1 << 5,      /* gravity, wind, walls and the other surroundings */
    WEFT_EDIT_POINTER = 1 << 6,     /* only where the probe and the pull are */
    WEFT_EDIT_PHASE = 1 << 7,       /* positions and velocities */
    WEFT_EDIT_PIN_TARGETS = 1 << 8, /* where the host is taking pins */
    WEFT_EDIT_METHOD = 1 << 9,      /* the integrator and the solver */
    WEFT_EDIT_STEP_SIZE = 1 << 10,
    WEFT_EDIT_THREADS = 1 << 11, /* their number, and the vector path */
    WEFT_EDIT_KINDS = 12,
    WEFT_EDIT_ALL = (1 << WEFT_EDIT_KINDS) - 1
};

#endif
