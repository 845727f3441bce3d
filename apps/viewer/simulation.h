/* A world that runs on a thread of its own, so that a slow step never holds up the window.
 * Every function here is for the one thread that started it. */
#ifndef VIEWER_SIMULATION_H
#define VIEWER_SIMULATION_H

#include "render/snapshot.h"
#include "viewer/hand.h"

typedef struct viewer_simulation viewer_simulation;

typedef enum run_state {
    RUN_PAUSED = 0,
    RUN_RUNNING,
    RUN_FAILED /* paused on the last good state */
} run_state;

typedef struct viewer_report {
    snapshot shot;
    weft_settings settings;
    run_state state;
    double real_time_factor; /* 0 until it is known */
    weft_error failure;      /* with RUN_FAILED */
} viewer_report;

/* Starts, paused, on a copy of `scene`, which must stay as it is until the simulation stops.
 * `wake` is called, from either thread, whenever there is a new report. */
weft_status simulation_start(const weft_world *scene, void (*wake)(void),
                             viewer_simulation **started, weft_error *error);

/* NULL is allowed. */
void simulation_stop(viewer_simulation *sim);

/* The latest report, valid until the next call. */
const viewer_report *simulation_report(viewer_simulation *sim);

/* These three return at once, and a later report shows their effect. */
void simulation_set_hand(viewer_simulation *sim, const viewer_hand *hand);
void simulation_toggle_pause(viewer_simulation *sim);
void simulation_step(viewer_simulation *sim); /* pauses after one more frame */

/* Cancels the frame in progress and lends the world, to read or change in any way. Call nothing
 * else here until it is given back. */
weft_world *simulation_borrow(viewer_simulation *sim);
void simulation_give_back(viewer_simulation *sim);

/* Returns to the scene as it started, but keeps the settings. A run that failed starts again. */
weft_status simulation_reset(viewer_simulation *sim, weft_error *error);

#endif
