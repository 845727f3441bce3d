/* Lays the pattern on a cloth, so that its checks are square in the rest shape whatever the size of
 * the cloth and the range of its UVs. */
#ifndef RENDER_PATTERN_H
#define RENDER_PATTERN_H

#include "render/snapshot.h"

/* Sets the `uv` of each of the cloth's corners, in periods of the pattern or in widths of its
 * texture. A cloth whose UVs cover no area is patterned as it is seen along its thinnest axis. */
void pattern_lay(const weft_cloth *cloth, const metric *rest_shapes, const weft_look *look,
                 snapshot_corner *corners);

#endif
