/* One line of text as strokes of a figure. Lengths are points, with y up. Characters beyond
 * printable ASCII become question marks. */
#ifndef VIEWER_LETTERING_H
#define VIEWER_LETTERING_H

#include "render/figure.h"

#define LETTERING_LINE_HEIGHT 24.0

double lettering_width(const char *text, size_t length);

/* `start` is halfway up the left edge of the line. */
void lettering_draw(render_figure *figure, vec2 start, const char *text, size_t length,
                    render_color color);

/* The length of the first line of `text`, broken at a space if it can be, to fit `width`. */
size_t lettering_wrap(const char *text, double width);

#endif
