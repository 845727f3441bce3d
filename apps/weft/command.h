/* A command of the program, such as `weft sim`. Each has its own file and a row in main.c. */
#ifndef WEFT_APP_COMMAND_H
#define WEFT_APP_COMMAND_H

#include "scene.h"

typedef struct command {
    const char *name;
    const char *operand; /* for the usage line */
    const char *summary;
    const char *operand_note;    /* NULL for a SCENE */
    const char *const *examples; /* each follows "weft NAME "; ends with NULL */
    const char *absence;         /* NULL, or why this build lacks the command */
    uint32_t option_groups;
    const char *default_scene;
    exit_status (*run)(const scene *loaded, const options *given);
    exit_status (*run_without_scene)(const options *given); /* NULL if the command needs one */
    /* NULL if it takes a mesh as a scene, like any other. */
    exit_status (*run_on_mesh)(const char *path, const options *given);
    exit_status (*run_on_gltf)(const char *path, const options *given); /* or NULL */
    /* Or NULL. In place of `run`, for a command that loads the scene in its own way. */
    exit_status (*load_and_run)(const char *name, const options *given);
} command;

extern const command view_command;
extern const command sim_command;
extern const command render_command;
extern const command drape_command;
extern const command check_command;
extern const command study_command;
extern const command info_command;

#endif
