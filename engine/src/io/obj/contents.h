/* What an OBJ file holds. */
#ifndef WEFT_IO_OBJ_CONTENTS_H
#define WEFT_IO_OBJ_CONTENTS_H

#include "core/memory.h"
#include "weft/obj.h"

typedef struct weft_index_list {
    int32_t *items;
    size_t count, capacity;
} weft_index_list;

typedef struct weft_real_list {
    double *items;
    size_t count, capacity;
} weft_real_list;

/* A point in the file, as the number of each thing that comes before it. */
typedef struct weft_obj_mark {
    size_t vertices, faces, corners, points, edge_ends;
} weft_obj_mark;

/* A stretch of the file that is under one name. */
typedef struct weft_obj_span {
    const char *name;
    weft_group_kind kind;
    weft_obj_mark from, to;
} weft_obj_span;

struct weft_obj {
    weft_real_list positions, uvs;
    weft_index_list face_sizes, corners, corner_uvs;
    weft_index_list points;
    weft_index_list edges;
    weft_stitch *stitches;
    size_t stitch_count, stitch_capacity;
    weft_obj_span *spans;
    size_t span_count, span_capacity;
    weft_group *groups;
    int32_t group_count;
    weft_arena arena; /* the names and the groups */
};

/* Fills an empty `obj` with all but its groups. The caller is in the "C" locale. */
weft_status weft_obj_read_records(const char *path, weft_warning_callback *warn, void *user,
                                  weft_obj *obj, weft_error *error);

/* Makes the groups from the spans, which it reorders. */
weft_status weft_obj_gather_groups(weft_obj *obj, weft_error *error);

#endif
