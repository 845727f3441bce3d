/* Running, recording and comparing loaded worlds. */
#ifndef WEFT_TESTS_RUNS_H
#define WEFT_TESTS_RUNS_H

#include "io/scratch.h"

/* A scene that must load. `override` may be NULL. */
weft_world *load_with_model(const char *path, weft_springies_model model, const char *override);

/* The scene with each big grid coarsened, or the sewing pattern of its first cloth. */
weft_world *load_coarsely(const char *path);

/* Goes through the world's frames. Every number of its state must then be finite. */
void run_to_end(weft_world *world, const char *name);

/* Records frames one second apart, with the warnings in `file_warnings`. The status is that of the
 * first failure. */
weft_status record(weft_world *world, const char *path, bool statistics, int64_t frames);
weft_status record_with(weft_world *world, const char *path, weft_record_options options,
                        int64_t frames);

/* The same, for the state, where no file may grow beyond this size. */
weft_status record_on_small_disk(weft_world *world, const char *path, int64_t frames, size_t bytes);

/* Everything that a .xsp file holds is the same in both, bit for bit. */
void assert_same_scene(const weft_world *first, const weft_world *second);

/* Every force passes weft_world_check. */
void assert_jacobians_hold(const weft_world *world, const char *name);

#endif
