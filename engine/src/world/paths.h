/* Reading a path such as "cloth.0.fabric.stretch.1". */
#ifndef WEFT_WORLD_PATHS_H
#define WEFT_WORLD_PATHS_H

#include "world/parts.h"

typedef struct weft_value_path {
    weft_part part;
    const char *items[WEFT_MOST_ITEMS]; /* where each starts in the text, or NULL */
    const weft_field *row;
    int32_t component; /* or -1 for all */
    int32_t parameter;
} weft_value_path;

/* Finds its part and its row. The error lists the keys that would have done. */
weft_status weft_parse_path(const char *text, weft_value_path *path, weft_error *error);

/* The same for the path of a whole fabric, or of its `base`, which has no row. */
bool weft_parse_fabric_path(const char *text, weft_value_path *path);

/* Reads the numbers or names of its items. */
weft_status weft_resolve_path(const weft_world *world, const weft_value_path *path,
                              weft_address *at, weft_error *error);

#endif
