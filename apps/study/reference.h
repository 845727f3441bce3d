/* The true motion at a few times, and a run's error against it. */
#ifndef STUDY_REFERENCE_H
#define STUDY_REFERENCE_H

#include "study/trial.h"

typedef struct reference {
    schedule times;
    int32_t particles;
    double omega;
    double *states;     /* [stops + 1][2][particles][3]: positions, then velocities */
    double size;        /* m: the largest of x and v / omega */
    double uncertainty; /* m: its own error */
} reference;

/* The closed form where there is one, or else the tightest run of ode45 that the budget allows.
 * Unless --time was given, the duration is cut until that run can be trusted. Release the reference
 * after a failure too. */
bool reference_create(study *s, double duration, double step, reference *truth);
void reference_release(reference *truth);

/* The largest distance of any particle from its true (x, v / omega) at this stop, in metres. */
double reference_error(const reference *truth, const weft_world *world, int32_t stop);

/* The error that rounding over this many steps and the reference's own error can explain. */
double reference_floor(const reference *truth, double steps);

#endif
