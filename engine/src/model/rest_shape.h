/* Lengths in a cloth as it was cut. */
#ifndef WEFT_MODEL_REST_SHAPE_H
#define WEFT_MODEL_REST_SHAPE_H

#include "model/model.h"

/* What the view's `rest_lengths` should be. NULL without memory. */
const double *weft_find_rest_lengths(const weft_cloth_record *cloth, weft_arena *arena);

/* m: between two of its particles. Flat triangles tell it only for the ends of an edge, so for any
 * others it is that of the mesh. */
double weft_rest_distance(const weft_cloth_record *cloth, int32_t a, int32_t b);

/* m: a corner, from a point of the edge that it faces. */
typedef struct weft_tip_place {
    double along, height;
} weft_tip_place;

/* The point is at the share `from` of that edge, in the direction of the triangle's winding. */
weft_tip_place weft_place_tip(const weft_cloth_record *cloth, int32_t corner, double from);

/* m: between two tips whose points and edges lie on each other, across a fold of this angle. */
double weft_span_between(weft_tip_place own, weft_tip_place other, bool runs_alike, double angle);

#endif
