/* The scene's energy above its rest state, by which stability is judged. */
#ifndef STUDY_REST_H
#define STUDY_REST_H

#include "study/study.h"

/* A step is stable while the energy above rest stays under this many times its start. */
enum { UNSTABLE_GAIN = 100 };

typedef struct energy_scale {
    double rest, start; /* J */
} energy_scale;

/* Settles a copy of the scene. A scene that starts at rest is nudged, to have energy to compare. */
energy_scale find_energy_scale(study *s);

/* The energy above rest, over that at the start. */
double energy_gain(const energy_scale *scale, weft_world *world);

#endif
