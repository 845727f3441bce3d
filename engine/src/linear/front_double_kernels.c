#define WEFT_FRONT_DOUBLE 1

#include "linear/front_factor.h"
#include "linear/front_sweep.h"

const weft_front_kernels WEFT_KERNEL_TABLE(weft_front_double) = {ROWS, sizeof(real), factor_group,
                                                                 sweep_forward, sweep_backward};
