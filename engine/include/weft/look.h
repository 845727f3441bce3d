/* How a cloth is drawn. None of it changes a result, and a checkpoint does not hold it. */
#ifndef WEFT_LOOK_H
#define WEFT_LOOK_H

#include "weft/base.h"

typedef struct weft_look {
    size_t size;
    bool has_color;      /* otherwise whoever draws it chooses one */
    double color[3];     /* sRGB, from 0 to 1 */
    const char *texture; /* the path of an image, or NULL. The library never opens it */
    double texture_size; /* m: the width of one repeat; 0 lays it by the mesh's own UVs */
} weft_look;

#define WEFT_LOOK_INIT \
    { sizeof(weft_look), false, {0, 0, 0}, NULL, 0 }

/* Its path is the world's, and is valid as a weft_cloth is. */
WEFT_API weft_status weft_world_get_look(const weft_world *world, int32_t cloth, weft_look *look,
                                         weft_error *error);

WEFT_API weft_status weft_world_set_look(weft_world *world, int32_t cloth, const weft_look *look,
                                         weft_error *error);

/* Writes [triangle_count][3]: whether the edge that each corner faces is a seam. That is a rim that
 * is sewn to another, or a border between two islands of UVs, unless the UVs are in scraps. */
WEFT_API weft_status weft_world_find_seams(const weft_world *world, int32_t cloth, bool *is_seam,
                                           weft_error *error);

#endif
