/* The adjoint's one solve for each stage. */
#ifndef WEFT_GRADIENT_MULTIPLIER_H
#define WEFT_GRADIENT_MULTIPLIER_H

#include "gradient/adjoint.h"

/* With `exact` as A without its contacts: gives the world's linear solver a factor. Sets *is_saddle
 * if A is not definite. */
weft_status weft_factor_stage(weft_adjoint *self, const weft_evaluation *at, double gamma,
                              bool *is_saddle, weft_error *error);

/* With `exact` as all of A^T: solves for `right`, which it overwrites. Adds to *roughness. */
weft_status weft_find_multiplier(weft_adjoint *self, const weft_taped_stage *stage, bool is_saddle,
                                 uint32_t *roughness, weft_error *error);

#endif
