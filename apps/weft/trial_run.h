/* The run that settles how tightly, and how far, `weft check --gradients` takes all the others. */
#ifndef WEFT_APP_TRIAL_RUN_H
#define WEFT_APP_TRIAL_RUN_H

#include "options.h"
#include "weft/weft.h"

typedef struct trial_run {
    double length;           /* m: the largest coordinate, or 1 */
    double time, whole_time; /* s: what is checked, and the scene's own */
    bool has_contact;        /* in the former */
} trial_run;

/* Sets the world's tolerance, its Newton iterations and the length of its run, but for those that
 * the command line gives. */
weft_status prepare_runs(weft_world *world, const options *given, trial_run *trial,
                         weft_error *error);

#endif
