/* What holds a garment while it is put on, as a dresser's hands would.
 *
 * The seams along its top come down on the shoulders or the head, and do not slide off. A
 * garment that has none is held up by its highest rim, which is its waist or its neckline. */
#ifndef WEFT_GARMENT_HOLDS_H
#define WEFT_GARMENT_HOLDS_H

#include "garment/dressing_body.h"

typedef struct weft_held_vertex {
    int32_t vertex;
    vec3 support; /* the point of the body under its joint */
    vec3 offset;  /* from its joint, as it is placed */
} weft_held_vertex;

typedef struct weft_holds {
    const weft_dressing_cloth *cloth;
    double middle; /* m: the x of the placed panels' middle */
    weft_held_vertex *held;
    int32_t *rim; /* its vertices */
    int32_t held_count, rim_count;
    double rim_level; /* m: their mean height as they are placed */
} weft_holds;

/* The cloth is as it is placed. False without memory. */
bool weft_holds_create(weft_holds *self, weft_arena *arena, const weft_body_contact *contact);

/* `open` is the share of its gap that each seam has left. */
void weft_project_holds(const weft_holds *self, double open);

#endif
