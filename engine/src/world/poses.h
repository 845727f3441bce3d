/* The travels of colliders to where the host has sent them, or their vertices. */
#ifndef WEFT_WORLD_POSES_H
#define WEFT_WORLD_POSES_H

#include "world/world.h"

/* An advance takes up the moves that wait, and gives them back if it fails. */
void weft_schedule_collider_moves(weft_world *world, double arrival);
void weft_unschedule_collider_moves(weft_world *world);

/* Whether its columns are of unit length and at right angles, to within this, and no mirror's. */
bool weft_is_rotation(mat3 matrix, double tolerance);

#endif
