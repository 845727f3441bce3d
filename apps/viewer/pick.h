/* Finding the particle under the pointer. */
#ifndef VIEWER_PICK_H
#define VIEWER_PICK_H

#include "render/stage.h"

/* Points by which the pointer may miss. */
#define PICK_REACH 12.0

/* The index of the particle meant, or -1. In order of preference: the nearest mass or pin within
 * reach; the nearest corner of the foremost triangle under the pixel; the nearest particle of a
 * cloth's outline within reach. */
int32_t pick_particle(const snapshot *shot, const render_stage *stage, const render_camera *camera,
                      vec2 pixel);

#endif
