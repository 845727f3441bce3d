/* Nested dissection by straight cuts. */
#ifndef WEFT_LINEAR_DISSECTION_H
#define WEFT_LINEAR_DISSECTION_H

#include "core/vec3.h"
#include "linear/pattern.h"

/* Lists the vertices so that each separator follows the two parts that it separates. Any places
 * give a valid order; those of a surface at rest give a good one. False without memory. */
bool weft_dissect(const weft_graph *graph, const vec3 *places, int32_t *order);

#endif
