/* Advancing many worlds at once, across the cores. */
#ifndef WEFT_BATCH_H
#define WEFT_BATCH_H

#include "weft/step.h"

typedef struct weft_batch_options {
    size_t size;
    int64_t threads; /* with the caller's; WEFT_AUTO for the cores available */
    /* Asked often, and only on the caller's thread; or NULL. True cancels the worlds that have not
     * yet arrived. */
    weft_cancel_callback *cancel;
    void *user;
} weft_batch_options;

#define WEFT_BATCH_OPTIONS_INIT \
    { sizeof(weft_batch_options), WEFT_AUTO, NULL, NULL }

/* Advances world i to until[i], with the same bits as weft_world_advance. Each runs whole on one
 * thread, whatever its own `threads` says, and all of its own callbacks come on that thread: so
 * those of different worlds may come at once. One that is attached to a GPU runs on the caller's.
 *
 * A world that fails stays as it was, and the rest go on. `statuses` and `errors`, both [count],
 * get the outcome of each. The result is WEFT_CANCELLED if `cancel` said so, and otherwise that of
 * the first world that failed. If one is given twice, none advances. `options`, `statuses` and
 * `errors` may be NULL. */
WEFT_API weft_status weft_worlds_advance(weft_world *const *worlds, int32_t count,
                                         const double *until, const weft_batch_options *options,
                                         weft_status *statuses, weft_error *errors,
                                         weft_error *error);

#endif
