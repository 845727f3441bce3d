/* The directions in which `weft check --gradients` varies the inputs of a run. */
#ifndef WEFT_APP_VARIATIONS_H
#define WEFT_APP_VARIATIONS_H

#include "weft/weft.h"

typedef enum input_kind {
    INPUT_VALUE, /* one number of weft/parameters.h */
    INPUT_SPRINGS,
    INPUT_POSITIONS,
    INPUT_VELOCITIES,
    INPUT_FORCES,
    INPUT_MAP,
    INPUT_UNKNOWN
} input_kind;

enum { PATH_CAPACITY = 256 };

/* The inputs base + t direction of a run, and the derivative of its loss by t at 0. */
typedef struct variation {
    char path[PATH_CAPACITY]; /* with * for the number of each spring */
    input_kind kind;
    int32_t cloth; /* of a map */
    weft_map map;
    int64_t count;
    double *base, *direction; /* [count] */
    double scale;             /* a large t */
    double adjoint;
} variation;

typedef struct variation_list {
    const weft_world *start;
    uint64_t seed;
    double length; /* m: the scale of positions, and of velocities over a second */
    variation *items;
    int32_t count;
    bool lacks_memory;
} variation_list;

/* From 0 to 1. Each pair of `stream` and `index` has its own. */
double seeded_number(uint64_t seed, uint64_t stream, uint64_t index);

/* Adds a variation for each number of a value, and a seeded one for an array. All springs share one
 * for each of their keys. */
void variations_add(variation_list *list, const char *path, const double *gradient, int64_t count);

void variations_release(variation_list *list);

/* A clone of `start` with its inputs at t, or NULL if that is refused. */
weft_world *variation_apply(const variation *varied, const weft_world *start, double t);

#endif
