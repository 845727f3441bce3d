/* What a depth camera sees: one sample at the centre of each pixel, so that no depth is blended
 * across a silhouette. */
#ifndef RENDER_DEPTH_MAP_H
#define RENDER_DEPTH_MAP_H

#include "render/program.h"
#include "render/snapshot.h"

/* A zeroed one has no pixels yet. */
typedef struct depth_map {
    GLsizei width, height;
    GLuint framebuffer, buffer;
} depth_map;

void depth_map_release(depth_map *map);

/* Solids are drawn between these two. */
weft_status depth_map_begin(depth_map *map, render_viewport viewport, weft_error *error);

/* Writes [height][width], as renderer_measure_depth does, and adds the snapshot's planes. */
void depth_map_read(const depth_map *map, const snapshot *shot, const render_camera *camera,
                    float *depths);

#endif
