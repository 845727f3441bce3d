/* The search for a method's largest stable step. */
#ifndef STUDY_STABLE_STEP_H
#define STUDY_STABLE_STEP_H

#include "study/rest.h"

typedef enum limit_kind {
    LIMIT_FOUND,    /* a longer run gives the same step */
    LIMIT_AT_MOST,  /* the budget ended before that was so */
    LIMIT_NONE,     /* no step is stable: the longer the run, the smaller the step that lasts it */
    LIMIT_BEYOND,   /* every step tried is stable */
    LIMIT_ADAPTIVE, /* the method chooses its steps */
    LIMIT_UNTRIED   /* the launch has no world */
} limit_kind;

typedef struct step_limit {
    limit_kind kind;
    double step;   /* s: the largest that lasted, or NaN */
    int64_t steps; /* for how many steps, or 0 */
} step_limit;

step_limit find_step_limit(study *s, const method *integrator, const launch *start);

#endif
