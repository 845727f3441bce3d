/* Differences of the virtual work, by the world's own setters. So a new row of a table has its
 * gradient with no code of its own. */
#ifndef WEFT_GRADIENT_DIFFERENCES_H
#define WEFT_GRADIENT_DIFFERENCES_H

#include "gradient/requests.h"
#include "gradient/work.h"

/* Of steps that have their multipliers. */
typedef struct weft_differences {
    weft_adjoint *adjoint;
    weft_steps steps;
    weft_arena arena;
    double *work[2];        /* scratch */
    double *unnudged;       /* over all the steps, */
    weft_edits known_reach; /* for edits of this reach; or WEFT_EDIT_ALL before the first */
} weft_differences;

/* Adds the part of these steps to each request for a value, a map or poses. */
weft_status weft_add_differences(weft_adjoint *adjoint, weft_steps steps,
                                 const weft_requests *requests, weft_error *error);

/* The rest is for coloring.c. */
weft_status weft_set_requested(weft_adjoint *adjoint, const weft_request *request,
                               int32_t component, double number, weft_error *error);
weft_status weft_need_unnudged_work(weft_differences *self, weft_edits edits, weft_error *error);

#endif
