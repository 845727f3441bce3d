#define WEFT_FRONT_DOUBLE 0

#include "linear/front_factor.h"
#include "linear/front_sweep.h"

const weft_front_kernels WEFT_KERNEL_TABLE(weft_front_single) = {ROWS, sizeof(real), factor_group,
                                                                 sweep_forward, sweep_backward};
