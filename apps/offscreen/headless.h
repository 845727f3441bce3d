/* A renderer with no display, through EGL: on a card if there is one, or else in Mesa's software.
 */
#ifndef OFFSCREEN_HEADLESS_H
#define OFFSCREEN_HEADLESS_H

#include "render/renderer.h"

/* A zeroed one is closed. */
typedef struct headless {
    void *display, *context; /* EGL's */
    bool is_on_card;
    scene_renderer *renderer;
} headless;

/* Makes its context current in this thread. Close it after a failure too. */
weft_status headless_open(headless *screen, weft_error *error);
void headless_close(headless *screen);

/* To hand it to another thread, leave it in this one and enter it there. */
void headless_leave(const headless *screen);
weft_status headless_enter(const headless *screen, weft_error *error);

#endif
