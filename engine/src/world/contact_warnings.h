/* Tells, once in a run, where contact cannot do its work. */
#ifndef WEFT_WORLD_CONTACT_WARNINGS_H
#define WEFT_WORLD_CONTACT_WARNINGS_H

#include "world/step.h"

/* Of a tangle that is left, and of layers that stay out of order. */
void weft_warn_of_recovery(weft_world *world, const weft_recovery *recovery, double time);

/* If solids meet only particles, and one could pass between those of a cloth. */
void weft_warn_of_thin_solids(weft_world *world);

/* Of pins that lag, and of a pinch. */
void weft_warn_of_impacts(weft_world *world, const weft_impact_report *report, double time);

/* Of inextensible cloth that ends a step over its limit. */
void weft_warn_of_strain(const weft_step *step);

#endif
