/* The colliders that a garment meets, standing still as they are now, for it to be draped on. */
#ifndef WEFT_WORLD_DRESS_FORM_H
#define WEFT_WORLD_DRESS_FORM_H

#include "garment/dressing_body.h"
#include "world/world.h"

typedef struct weft_dress_form {
    weft_world *world; /* has those colliders and the same gravity, and nothing else */
    weft_body body;
} weft_dress_form;

/* The caller destroys its world, also after a failure. Its body's arrays are in the arena. */
weft_status weft_dress_form_create(weft_dress_form *form, weft_arena *arena, const weft_world *from,
                                   const weft_material *material, weft_error *error);

#endif
