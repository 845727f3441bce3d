/* The gradients that a backward pass is asked for. */
#ifndef WEFT_GRADIENT_REQUESTS_H
#define WEFT_GRADIENT_REQUESTS_H

#include "gradient/tape.h"
#include "world/parts.h"

typedef enum weft_gradient_kind {
    WEFT_BY_POSITIONS,
    WEFT_BY_VELOCITIES,
    WEFT_BY_FORCES,
    WEFT_BY_ADVANCE_FORCES,
    WEFT_BY_PINS,
    WEFT_BY_POSES, /* of the collider at.items[0] */
    WEFT_BY_MAP,   /* at.items[1] of the cloth at.items[0] */
    WEFT_BY_VALUE
} weft_gradient_kind;

typedef struct weft_request {
    const char *path;
    weft_gradient_kind kind;
    weft_address at;
    const weft_field *row; /* of a value, */
    int32_t component;     /* and the first that is asked for */
    double *numbers;       /* the gradient so far */
    int64_t count;
} weft_request;

typedef struct weft_requests {
    weft_arena arena;
    weft_request *items;
    size_t count, capacity;
} weft_requests;

/* As weft_backward has the paths. Start it as zero, and release its arena either way. */
weft_status weft_list_requests(weft_requests *requests, const weft_tape *tape,
                               const char *const *paths, int64_t count, weft_error *error);

/* All that nudging them would make. */
weft_edits weft_edits_of_requests(const weft_requests *requests);

/* The two numbers between which a value's component is differenced. One may be the number itself,
 * and both are if it has no room either way. */
void weft_bracket_value(const weft_world *world, const weft_request *request, const void *self,
                        int32_t component, double bracket[2]);

/* The same for a number that is never negative and scales its effect, as a stiffness does. */
double weft_nudged_factor(double factor);

#endif
