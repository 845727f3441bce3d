/* The key to the colours of the strain overlay. */
#ifndef RENDER_LEGEND_H
#define RENDER_LEGEND_H

#include "render/figure.h"

/* At the bottom right, in the units of camera_of_screen. It shrinks to fit a small viewport. */
void legend_add(render_figure *figure, render_viewport viewport, const render_style *style,
                const render_palette *palette);

#endif
