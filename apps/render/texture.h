/* An image file on the card. */
#ifndef RENDER_TEXTURE_H
#define RENDER_TEXTURE_H

#include "weft/base.h"

#include <glad/gl.h>
#include <time.h>

/* A zeroed one is empty. */
typedef struct render_texture {
    GLuint name;
    double aspect; /* width over height */
    char *path;
    struct timespec written; /* when the file that was read had been */
} render_texture;

/* Reads the file, unless it has that already. If the same file can no longer be read, it keeps what
 * it has. A NULL path empties it. */
weft_status texture_update(render_texture *texture, const char *path, weft_error *error);

void texture_release(render_texture *texture);

#endif
