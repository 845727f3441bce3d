/* The islands of a mesh's UVs, which in a garment are its panels. */
#ifndef WEFT_MODEL_ISLANDS_H
#define WEFT_MODEL_ISLANDS_H

#include "model/surface.h"

/* Sets the mark of each corner that faces a border of an island, and leaves the rest. Scraps have
 * no borders. The mesh must have UVs. */
void weft_mark_island_borders(const weft_surface *surface, const weft_mesh *mesh, bool *marks);

#endif
