/* What keeps the cloth that is put on a body from crossing itself, and undoes it where it has. */
#ifndef WEFT_GARMENT_DRESSING_CONTACT_H
#define WEFT_GARMENT_DRESSING_CONTACT_H

#include "garment/box_grid.h"
#include "garment/dressing_cloth.h"

/* Joints repel each other as balls that are too large to slip between the corners of a triangle. */
typedef struct weft_repulsion {
    const weft_dressing_cloth *cloth;
    weft_box_grid grid;
    /* Pairs that are near along the cloth, by their first ends; their lengths are those paths'. */
    weft_length_constraint *neighbors;
    int32_t *first_neighbor; /* [vertex + 1] */
    double *paths;           /* [vertex] scratch, infinite between uses */
    weft_length_constraint *pairs;
    size_t count, capacity;
} weft_repulsion;

/* Both are false without memory. A list serves for a few steps. It leaves out the pairs of two
 * vertices that are `tangled`. */
bool weft_repulsion_create(weft_repulsion *self, weft_arena *arena,
                           const weft_dressing_cloth *cloth);
bool weft_list_repulsion(weft_repulsion *self, const bool *tangled);

void weft_project_repulsion(const weft_repulsion *self);

/* The intersection contours of the sewn surface, which are shortened as in Volino and
 * Magnenat-Thalmann (2006). */
typedef struct weft_contours {
    const weft_dressing_cloth *cloth;
    weft_box_grid grid;
    int32_t crossings, tangled_count;
    bool *tangled;  /* [leader]: it is within some edges of a contour */
    vec3 *descent;  /* [leader]: the way that shortens it, up to a unit long */
    int32_t *queue; /* [tangled_count] those joints */
    vec3 *sums;     /* [vertex] scratch */
} weft_contours;

/* Both are false without memory. The cloth's seams must be shut. */
bool weft_contours_create(weft_contours *self, weft_arena *arena, const weft_dressing_cloth *cloth);
bool weft_find_contours(weft_contours *self, int32_t rings);

/* Moves the tangled joints down the descent, and irons them: a pleat that has gone through itself
 * has contours that cannot be shortened. */
void weft_untangle_contours(const weft_contours *self);

#endif
