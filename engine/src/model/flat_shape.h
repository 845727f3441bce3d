/* The rest shape of a surface whose triangles are cut flat, as their UVs are. */
#ifndef WEFT_MODEL_FLAT_SHAPE_H
#define WEFT_MODEL_FLAT_SHAPE_H

#include "model/surface.h"

/* Gives the surface its flat corners and its matching UV scale. It needs its triangles and its
 * area, and every corner needs a UV. False without memory. */
bool weft_cut_flat(weft_surface *surface, weft_arena *arena, const weft_mesh *mesh);

/* What a cloth's `welded_gathers` should be. NULL without memory. */
const double *weft_find_welded_gathers(const weft_cloth_record *cloth, weft_arena *arena);

#endif
