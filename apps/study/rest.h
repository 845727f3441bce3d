/* The scene's energy above its rest state, by which stability is judged. */
#ifndef STUDY_REST_H
#define STUDY_REST_H

#include "study/study.h"

/* A step is stable while the energy above rest stays under this many times its start. */
enum { UNSTABLE_GAIN = 100 };

/* Where runs start, and their energy there and at rest. */
typedef struct launch {
    weft_world *world;
    double energy, rest_energy; /* J */
} launch;

typedef struct launches {
    launch scene;     /* the scene's own start, nudged if that is at rest */
    launch near_rest; /* the rest state, nudged; it has no world unless the scene settles fully */
} launches;

/* Settles a copy of the scene. Release the result after a failure too. */
launches launches_create(study *s);
void launches_release(launches *starts);

/* The world's energy above rest, over that at the start. */
double energy_gain(const launch *start, weft_world *world);

/* The speed of all particles, were all the energy above rest kinetic. */
double launch_speed(const launch *start);

#endif
