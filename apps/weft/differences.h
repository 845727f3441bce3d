/* A seeded loss over a world's whole run, and its derivatives by finite differences. */
#ifndef WEFT_APP_DIFFERENCES_H
#define WEFT_APP_DIFFERENCES_H

#include "variations.h"

/* The sum of sin(u / length + phase) - sin(phase), with seeded phases, over each coordinate u of
 * each position in each frame, and of each velocity times a second. Small terms keep its rounding
 * under a weak parameter's effect. It leaves out the velocities of frame 0, where a pin's jumps
 * with a key at time 0. */
typedef struct seeded_loss {
    weft_world *start;
    uint64_t seed;
    double length; /* m */
    double value;  /* of the run from `start` itself */
} seeded_loss;

/* The share of one frame. Its two derivatives are written unless they are NULL. */
double loss_of_frame(const seeded_loss *loss, const weft_loss_frame *frame);

typedef struct difference {
    const variation *varied;
    double step;
    double slope;   /* NaN if both sides are refused, or a run diverges */
    double bend;    /* the slope above less that below */
    bool one_sided; /* and of second order too, since the other side is refused */
} difference;

/* Finds the slope of each from two whole runs. They share the cores. */
weft_status take_differences(const seeded_loss *loss, difference *differences, int32_t count,
                             weft_error *error);

#endif
