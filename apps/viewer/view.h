/* The viewer's entry point. */
#ifndef VIEWER_VIEW_H
#define VIEWER_VIEW_H

#include "weft/base.h"

/* Runs a copy of the world in a window, and returns when the window closes. Call it on the main
 * thread. With no display it fails with WEFT_IO_ERROR. */
weft_status view_run(weft_world *world, const char *title, weft_error *error);

#endif
