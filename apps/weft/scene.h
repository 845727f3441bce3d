/* From the SCENE and the options of a command line to a world. */
#ifndef WEFT_APP_SCENE_H
#define WEFT_APP_SCENE_H

#include "options.h"

#include <limits.h>
#include <stdio.h>

typedef struct scene {
    const char *name; /* as it was given */
    char path[PATH_MAX];
    weft_world *world; /* the caller destroys it, after a failure too */
} scene;

/* A name with neither a dot nor a slash is that of a bundled scene. */
exit_status scene_load(const char *name, const options *given, scene *loaded);

/* Their names, as a paragraph. */
void print_bundled_scenes(FILE *stream);

#endif
