/* Going from one integrator to the next. */
#ifndef VIEWER_INTEGRATORS_H
#define VIEWER_INTEGRATORS_H

#include "weft/weft.h"

/* Gives `world` the next integrator that its other settings allow. The step is that of `scene`,
 * from which the world was cloned, where that is stable, and otherwise automatic. */
weft_status choose_next_integrator(weft_world *world, const weft_world *scene, weft_error *error);

#endif
