/* libweft-pictures: colour and depth images in memory, for python/weft/pictures.py, which mirrors
 * this file. It is apart from libweft because it needs EGL. All calls share one OpenGL context,
 * so they may come from any thread, but one at a time. */
#ifndef PICTURES_PICTURES_H
#define PICTURES_PICTURES_H

#include "weft/weft.h"

typedef struct pictures_view {
    int32_t width, height; /* pixels, at least 1 */
    double position[3], target[3];
    double up[3];           /* not along the line of sight */
    double fov;             /* degrees, vertical */
    double low[3], high[3]; /* the box of the scene, which sizes the ground and the pins */
} pictures_view;

typedef struct pictures_style {
    int32_t pattern; /* a render_pattern */
    bool wireframe, strain, fit, pins, contacts, shadows;
} pictures_style;

/* Given the size, fills in the rest: the scene's own camera, or one that frames it. */
weft_status weft_pictures_frame(const weft_world *world, pictures_view *view, weft_error *error);

/* Writes RGB, [height][width][3], with the top row first. */
weft_status weft_pictures_color(const weft_world *world, const pictures_view *view,
                                const pictures_style *style, uint8_t *pixels, weft_error *error);

/* Writes [height][width], as renderer_measure_depth does. */
weft_status weft_pictures_depth(const weft_world *world, const pictures_view *view, float *depths,
                                weft_error *error);

/* Frees the context; the next picture makes another. Call it before a fork, which the driver's
 * threads do not survive. */
void weft_pictures_close(void);

#endif
