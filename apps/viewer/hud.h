/* What the viewer says: the title, the help, notices and failures. */
#ifndef VIEWER_HUD_H
#define VIEWER_HUD_H

#include "viewer/viewer.h"

typedef struct hud_title {
    char text[512];
} hud_title;

hud_title hud_make_title(const viewer_state *viewer);

/* Adds to `overlay`, in the units of camera_of_screen. */
void hud_draw(const viewer_state *viewer, render_figure *overlay);

#endif
