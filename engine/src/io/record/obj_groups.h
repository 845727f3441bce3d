/* The `o`, `usemtl` and `g` records that put what an OBJ file has next into its groups. */
#ifndef WEFT_IO_RECORD_OBJ_GROUPS_H
#define WEFT_IO_RECORD_OBJ_GROUPS_H

#include "core/memory.h"
#include "weft/mesh.h"

#include <stdio.h>

/* Of one cloth's mesh. */
typedef struct weft_obj_groups {
    FILE *file;
    const weft_mesh *mesh;
    int32_t cloth;
    size_t *start;               /* [face + 1] into `of_face` */
    const weft_group **of_face;  /* the groups of each */
    size_t *first_corner;        /* [face + 1] */
    const weft_group **covering; /* [vertex] the latest group that was found to have a face there */
    const weft_group *object, *material; /* that are open, or NULL */
    bool has_names;                      /* a `g` is open */
} weft_obj_groups;

/* Opens the object of the first face. What is in no object of the mesh is in one that has the
 * cloth's number. False without memory. */
bool weft_obj_groups_begin(weft_obj_groups *groups, weft_arena *arena, FILE *file,
                           const weft_mesh *mesh, int32_t cloth);

/* Comes before each face, in order. */
void weft_obj_groups_enter(weft_obj_groups *groups, int32_t face);

/* Writes as points the vertices that groups have beside those of their faces. `first_vertex` is the
 * number in the file of the mesh's first. Unless `is_last`, it leaves no material open. */
void weft_obj_groups_end(weft_obj_groups *groups, int64_t first_vertex, bool is_last);

#endif
