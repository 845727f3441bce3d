/* From the SCENE and the options of a command line to a world. */
#ifndef WEFT_APP_SCENE_H
#define WEFT_APP_SCENE_H

#include "options.h"

#include <limits.h>
#include <stdio.h>

typedef struct scene {
    const char *name; /* as it was given */
    char path[PATH_MAX];
    weft_world *world; /* the caller destroys it; NULL after a failure */
} scene;

/* A name with neither a dot nor a slash is looked for in the folder $WEFT_SCENES, and then among
 * the bundled scenes. `warn` may be NULL, and stays the world's callback. */
weft_status scene_open(const char *name, const options *given, weft_warning_callback *warn,
                       void *user, scene *loaded, weft_error *error);

/* The same, printing warnings and the cause of a failure. */
exit_status scene_load(const char *name, const options *given, scene *loaded);

/* Opens a bundled scene as release 0.1.0 had it. False for any other scene, and for one that has
 * not changed since. */
bool scene_open_released(const scene *present, const options *given, scene *released);

bool is_mesh_file(const char *name);
bool is_gltf_file(const char *name);

/* The strings last only for the call. */
typedef void scene_visitor(void *user, const char *name, const char *path);

/* Visits each name that scene_open knows, once: those of $WEFT_SCENES and then the bundled ones,
 * both in alphabetical order. */
void scene_visit_names(scene_visitor *visit, void *user);

/* Those names, as a paragraph. */
void print_bundled_scenes(FILE *stream);

#endif
