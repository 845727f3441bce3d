/* Puts a pattern on a world's colliders, and lets it come to rest. */
#ifndef WEFT_WORLD_DRAPE_H
#define WEFT_WORLD_DRAPE_H

#include "garment/outlines.h"
#include "world/world.h"

/* The world does not change. The mesh's arrays are in the arena. */
weft_status weft_drape(const weft_world *world, const weft_outlines *outlines, double edge,
                       const weft_material *material, weft_arena *arena, weft_mesh *mesh,
                       weft_drape_report *report, weft_error *error);

#endif
