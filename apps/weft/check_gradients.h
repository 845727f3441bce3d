/* weft check --gradients: the gradients of a whole run against central differences. */
#ifndef WEFT_APP_CHECK_GRADIENTS_H
#define WEFT_APP_CHECK_GRADIENTS_H

#include "options.h"

/* Changes the world's settings. */
exit_status check_gradients(weft_world *world, uint64_t seed, const options *given);

#endif
