/* The springs of a cloth that is made from a mesh. */
#ifndef WEFT_MODEL_MESH_SPRINGS_H
#define WEFT_MODEL_MESH_SPRINGS_H

#include "model/surface.h"

typedef struct weft_spring_list {
    int32_t count;
    weft_spring_record *items; /* between vertices, with their roles and rest lengths */
} weft_spring_list;

/* Any cloth gets ties in place of its thin triangles; a fabric gets nothing else. False without
 * memory. */
bool weft_list_mesh_springs(weft_spring_list *springs, weft_arena *arena,
                            const weft_surface *surface, const weft_cloth_record *cloth);

#endif
