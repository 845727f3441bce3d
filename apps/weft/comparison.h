/* The gradients of a seeded loss, each beside its finite difference. */
#ifndef WEFT_APP_COMPARISON_H
#define WEFT_APP_COMPARISON_H

#include "differences.h"

/* From DIFFERS on they are failures. Only that one shows the gradient to be wrong. */
typedef enum verdict {
    AGREES,
    NO_EFFECT,
    DIFFERS,
    UNSTEADY, /* the differences do not agree with one another either */
    AT_KINK,
    NOT_COMPARED,
    VERDICT_COUNT
} verdict;

enum { STEP_COUNT = 8 };

typedef struct comparison {
    difference nearest; /* of those taken */
    double adjoint, error;
    verdict verdict;
    bool beside_kink; /* the run has no derivative, so these are of one a little way off */
    int32_t steps_tried;
    difference tried[STEP_COUNT];
} comparison;

typedef struct gradient_check {
    seeded_loss loss;
    double limit; /* of a relative error */
    bool shows_progress;
    double loss_size; /* the root of its number of terms */
    weft_tape *tape;
    variation_list variations;
    comparison *comparisons; /* [variations.count] */
} gradient_check;

/* These come in turn, once the first three fields are set. */
weft_status record_run(gradient_check *check, weft_error *error);
weft_status differentiate_run(gradient_check *check, weft_error *error);
weft_status compare_gradients(gradient_check *check, weft_error *error);
void gradient_check_release(gradient_check *check);

#endif
