/* Finds the discs that overlap, among many in a plane, in time linear in their number. */
#ifndef WEFT_CONTACT_DISCS_H
#define WEFT_CONTACT_DISCS_H

#include "model/layout.h"

typedef struct weft_disc_pair {
    int32_t a, b; /* particle indices, with a < b */
} weft_disc_pair;

/* Every particle of a springies scene is a disc. Start it with its first two members. If memory
 * runs out in a search, the arena says so. */
typedef struct weft_discs {
    const weft_layout *layout;
    weft_arena *arena;
    double cell;           /* the side of the grid's squares */
    weft_disc_pair *pairs; /* ascending by a and then by b */
    size_t pair_count, pair_capacity;
    struct weft_disc_entry *entries;
    int32_t *buckets;
    size_t entry_capacity, bucket_capacity;
} weft_discs;

/* Fills `pairs` for these positions. */
void weft_discs_search(weft_discs *discs, const double *x);

static inline double weft_disc_radius(const weft_discs *discs, int32_t index) {
    return discs->layout->radius[discs->layout->row_of[index]];
}

#endif
