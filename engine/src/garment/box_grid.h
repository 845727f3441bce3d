/* A spatial hash of boxes, as in Teschner et al. (2003), for cloth that is all of one fineness. */
#ifndef WEFT_GARMENT_BOX_GRID_H
#define WEFT_GARMENT_BOX_GRID_H

#include "core/memory.h"
#include "core/vec3.h"

#include <stdint.h>

typedef struct weft_grid_box {
    vec3 low, high;
} weft_grid_box;

typedef struct weft_box_grid {
    weft_arena *arena;
    double cell; /* m */
    int32_t count, bucket_count;
    weft_grid_box *boxes; /* [count]: the caller's to fill */
    int32_t *start;       /* [bucket_count + 2] into `entries` */
    int32_t *entries;
    size_t capacity;
    int32_t *found; /* [count] */
    bool *is_found; /* [count] */
} weft_box_grid;

/* Both are false without memory. The second takes in the boxes. */
bool weft_box_grid_create(weft_box_grid *grid, weft_arena *arena, int32_t count, double cell);
bool weft_box_grid_fill(weft_box_grid *grid);

/* Lists in `found` the boxes from `first` on that meet this one, and returns their number. */
int32_t weft_box_grid_search(const weft_box_grid *grid, const weft_grid_box *box, int32_t first);

#endif
