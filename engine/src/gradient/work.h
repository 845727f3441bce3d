/* With its multipliers held, a parameter changes the loss as it does the virtual work
 *
 *     W = the sum over the stages of l.(gamma f - M (v - base_v)),
 *
 * to which is added what contacts leave to later steps, and the adjoints of driven pins times their
 * places. That takes no solve, so a parameter's derivative is a difference of W. */
#ifndef WEFT_GRADIENT_WORK_H
#define WEFT_GRADIENT_WORK_H

#include "gradient/adjoint.h"

/* From `first` up to but not including `end`, within the tape's window. */
typedef struct weft_steps {
    int64_t first, end;
} weft_steps;

/* Those of a set of edits that decide which forces it can change. */
weft_edits weft_reach_of_edits(weft_edits edits);

/* W has two parts for each row. The constants' is a small change, which the other would round. */
static inline int32_t weft_work_size(const weft_layout *layout) {
    return 2 * layout->rows;
}

/* Takes in the edits that the adjoint's world has had, and writes W to work[part][row]. It leaves
 * out what `edits` cannot change. */
weft_status weft_measure_work(weft_adjoint *self, weft_steps steps, weft_edits edits, double *work,
                              weft_error *error);

/* Makes the world ready for an edit as at the tape's start. */
void weft_leave_advance(weft_adjoint *self);

#endif
