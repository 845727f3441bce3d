/* The image files that cloths are printed with. */
#ifndef RENDER_IMAGE_H
#define RENDER_IMAGE_H

#include "weft/base.h"

typedef struct render_image {
    int width, height;
    uint8_t *pixels; /* [height][width][4], the top row first; colours are multiplied by alpha */
} render_image;

/* Release it only after a success. */
weft_status image_load(const char *path, render_image *image, weft_error *error);
void image_release(render_image *image);

/* Makes sure, before any work, that the texture of each cloth can be read. */
weft_status image_check_textures(const weft_world *world, weft_error *error);

#endif
