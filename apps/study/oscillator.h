/* The closed form of a single spring whose ends move along it. */
#ifndef STUDY_OSCILLATOR_H
#define STUDY_OSCILLATOR_H

#include "weft/weft.h"

/* The spring's length is balance + u, where u'' + 2 decay u' + omega^2 u = 0. The centre, which is
 * the fixed end or else the centre of mass, falls freely or stays. */
typedef struct oscillator {
    double omega, decay;                    /* 1/s */
    double balance, u, rate;                /* m, m, m/s: the last two at the start */
    double direction[3];                    /* from particle 0 to particle 1 */
    double shares[2];                       /* of the length, from the centre to each particle */
    double centre[3], drift[3], gravity[3]; /* the centre's x, v and a */
} oscillator;

/* True for two particles and one spring, with velocities and gravity along it. Other forces are not
 * looked for, so check the result against a run. */
bool oscillator_recognize(const weft_world *world, oscillator *spring);

/* Writes both particles' positions and velocities: [2][3] each. */
void oscillator_state(const oscillator *spring, double time, double *x, double *v);

/* "underdamped", "critically damped" and so on. */
const char *oscillator_regime(const oscillator *spring);

#endif
