#ifndef WEFT_GRADIENT_ROUGHNESS_H
#define WEFT_GRADIENT_ROUGHNESS_H

#include "gradient/tape.h"

/* Gives the world one warning for each reason that the tape's gradient is only approximate, with
 * the frames. */
void weft_warn_of_roughness(const weft_tape *tape, const weft_world *world);

#endif
