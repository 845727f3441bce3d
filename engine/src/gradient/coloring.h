/* A vertex's factor in a map, or a number of one spring, changes the work of a few rows only. Many
 * whose rows do not meet are nudged at once, as Curtis, Powell and Reid (1974) find a sparse
 * Jacobian. So the cost does not grow with their number. */
#ifndef WEFT_GRADIENT_COLORING_H
#define WEFT_GRADIENT_COLORING_H

#include "gradient/differences.h"

static inline bool weft_is_local(const weft_request *request) {
    return request->kind == WEFT_BY_MAP ||
           (request->kind == WEFT_BY_VALUE && request->at.part.table == &weft_spring_table);
}

/* For all the requests that are local. */
weft_status weft_difference_by_colors(weft_differences *differences, const weft_requests *requests,
                                      weft_error *error);

#endif
