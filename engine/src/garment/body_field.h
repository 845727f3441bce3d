/* The signed distance to a body, on a grid. The body may be open, in pieces or cross itself.
 *
 * Its arms are the parts that hang: they cannot be reached from its feet without going down. */
#ifndef WEFT_GARMENT_BODY_FIELD_H
#define WEFT_GARMENT_BODY_FIELD_H

#include "core/memory.h"
#include "core/vec3.h"

#include <stdint.h>

typedef struct weft_body_field {
    vec3 origin;
    double cell;                /* m */
    int32_t count[3];           /* of points along x, y and z; x runs fastest, and y slowest */
    float *distances;           /* m, negative inside */
    bool *is_at_arm;            /* the nearest of the body is an arm */
    double arm_top, arm_bottom; /* m; equal if it has no arms */
} weft_body_field;

typedef struct weft_body_sample {
    double distance; /* beyond the grid, no more than the true one */
    vec3 gradient;
    bool is_at_arm;
} weft_body_sample;

/* `corners` is [triangle_count][3], with each piece wound one way, and has at least one. The grid
 * reaches `margin` beyond them. False without memory. */
bool weft_body_field_create(weft_body_field *field, weft_arena *arena, const vec3 *corners,
                            int32_t triangle_count, double cell, double margin);

weft_body_sample weft_sample_body(const weft_body_field *field, vec3 p);

#endif
