/* Reading Wavefront OBJ files. Vertices and faces keep the file's order, and are numbered from 0.
 */
#ifndef WEFT_OBJ_H
#define WEFT_OBJ_H

#include "weft/mesh.h"

/* What was read. It owns every array and string that the functions below show. */
typedef struct weft_obj weft_obj;

/* The file may be gzipped. `warn`, which may be NULL, hears once of any lines that were skipped. */
WEFT_API weft_status weft_obj_load(const char *path, weft_warning_callback *warn, void *user,
                                   weft_obj **obj, weft_error *error);

/* NULL is allowed. */
WEFT_API void weft_obj_destroy(weft_obj *obj);

/* Sets the counts and the arrays of the geometry and the groups, and leaves the rest of `mesh` as
 * it is. */
WEFT_API void weft_obj_get_mesh(const weft_obj *obj, weft_mesh *mesh);

/* OBJ has no units. This is 1 if the size suits a cloth in metres, and otherwise the power of ten
 * that brings it nearest to a metre. */
WEFT_API double weft_obj_likely_scale(const weft_obj *obj);

/* A group is all that the file puts under one name. Its vertices are those of its faces, lines and
 * points, or if it has none, those defined under the name. Lines do not count under a `g` or
 * `usemtl` record that also has faces. Groups are in order of kind, and then of name. None is
 * empty. */
WEFT_API int32_t weft_obj_group_count(const weft_obj *obj);

WEFT_API weft_status weft_obj_get_group(const weft_obj *obj, int32_t index, weft_group *group,
                                        weft_error *error);

/* The first group with this name, however its accents are composed. A failure names the nearest. */
WEFT_API weft_status weft_obj_find_group(const weft_obj *obj, const char *name, weft_group *group,
                                         weft_error *error);

/* The two ways in which a file says what to sew. */
typedef struct weft_obj_seams {
    size_t size;
    int32_t edge_count, stitch_count;
    const int32_t *edges;        /* [edge_count][2]: each segment of the `l` records */
    const weft_stitch *stitches; /* [stitch_count]: the `stitch` records */
} weft_obj_seams;

#define WEFT_OBJ_SEAMS_INIT \
    { sizeof(weft_obj_seams), 0, 0, NULL, NULL }

WEFT_API void weft_obj_get_seams(const weft_obj *obj, weft_obj_seams *seams);

#endif
