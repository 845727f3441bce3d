/* A world's mesh colliders. */
#ifndef WEFT_WORLD_MESH_COLLIDERS_H
#define WEFT_WORLD_MESH_COLLIDERS_H

#include "world/world.h"

/* Gives a collider the surface of the mesh in `to`, or none for NULL. The mesh, cache and rig that
 * it has already change nothing, and nor does a failure. */
weft_status weft_replace_collider_mesh(weft_world *world, int32_t index, const weft_collider *to,
                                       weft_error *error);

/* Refuses a method that would pass through mesh colliders. */
weft_status weft_admit_mesh_colliders(weft_world *world, const weft_integrator_info *method,
                                      weft_error *error);

#endif
