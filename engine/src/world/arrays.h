/* The one list of the arrays that a world owns. Clones, assignment and serialising all go by it, so
 * a new array of the model needs a line in arrays.c, and one of the state a line in model/state.c.
 * Plain fields need none. */
#ifndef WEFT_WORLD_ARRAYS_H
#define WEFT_WORLD_ARRAYS_H

#include "core/walk.h"
#include "world/world.h"

/* The surface of a mesh collider never changes, so a copy shares it and only bytes need its arrays.
 */
typedef void weft_surface_visitor(weft_walk *walk, weft_mesh_collider *surface);

void weft_walk_world(weft_walk *walk, weft_world *world, weft_surface_visitor *visit_surface);

/* Its first part: those that only an edit of the topology moves, and so all that the cache may
 * point into. */
void weft_walk_structure(weft_walk *walk, weft_world *world);

void weft_walk_cloth(weft_walk *walk, weft_cloth_record *cloth);
void weft_walk_force(weft_walk *walk, weft_force_record *record);
void weft_walk_mesh(weft_walk *walk, weft_arena *arena, weft_mesh *mesh);

#endif
