/* The state of one viewer, which input changes and drawing reads. */
#ifndef VIEWER_VIEWER_H
#define VIEWER_VIEWER_H

#include "render/renderer.h"
#include "viewer/pointer.h"
#include "viewer/simulation.h"

typedef struct viewer_state {
    const char *name;
    const weft_world *scene; /* as it starts */
    scene_renderer *renderer;
    viewer_simulation *simulation;
    const viewer_report *report; /* what is on the screen */
    render_stage stage;
    render_camera camera;
    viewer_pointer pointer;
    bool shows_help;
    bool quitting;
    weft_error notice;
    double notice_deadline; /* by pace_clock */
} viewer_state;

/* Lays out the stage and the camera for the scene as it starts, and lets it run. */
void viewer_begin(viewer_state *viewer, render_viewport viewport);

/* Keeps the stage framed, unless the user has moved the camera. */
void viewer_resize(viewer_state *viewer, render_viewport viewport);

/* Makes a picture of the simulation's latest report. */
weft_status viewer_draw(viewer_state *viewer, weft_error *error);

/* Tells the simulation what the pointer is doing to it. */
void viewer_update_hand(viewer_state *viewer);

/* Shows a message for a few seconds, and prints it. */
void viewer_notify(viewer_state *viewer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The message to show now, or NULL. */
const char *viewer_notice(const viewer_state *viewer);

#endif
