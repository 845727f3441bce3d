/* Scenes in and results out. */
#ifndef WEFT_FILES_H
#define WEFT_FILES_H

#include "weft/base.h"

typedef struct weft_load_options {
    size_t size;
    const char *const *overrides; /* [override_count], each "PATH=YAML", as --set takes them */
    int32_t override_count;
    weft_warning_callback *warn; /* also becomes the world's callback */
    void *user;
} weft_load_options;

#define WEFT_LOAD_OPTIONS_INIT \
    { sizeof(weft_load_options), NULL, 0, NULL, NULL }

/* Makes a world from a scene file, chosen by extension. `options` may be NULL. */
WEFT_API weft_status weft_world_load(const char *path, const weft_load_options *options,
                                     weft_world **world, weft_error *error);

#endif
