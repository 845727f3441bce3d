/* The scenes that are timed, each at any size. */
#ifndef BENCH_SCENES_H
#define BENCH_SCENES_H

#include "harness/trial.h"

/* NULL past the last scene. */
const char *scene_name(int32_t scene);

/* Fills an empty 3D world. */
weft_status build_scene(weft_world *world, const bench_trial *trial, weft_error *error);

#endif
