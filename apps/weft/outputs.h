/* The files that a run writes: each -o, or with {cloth} in its name one for each cloth,
 * --stats and --forces. */
#ifndef WEFT_APP_OUTPUTS_H
#define WEFT_APP_OUTPUTS_H

#include "scene.h"
#include "weft/files.h"

typedef struct output {
    char *path;
    weft_recorder *recorder;
    weft_record_mark mark; /* that it resumes from, if it has frames */
} output;

typedef struct outputs {
    output *files;
    int32_t count;
} outputs;

/* Sees through links and other spellings. Devices such as /dev/null may be shared. */
bool same_file(const char *path, const char *other_path);

/* Refuses a picture that would replace the texture of a cloth. */
exit_status spare_textures(const weft_world *world, const word_list *paths);

/* Whether it has {cloth} in it. */
bool names_each_cloth(const char *pattern);

/* NULL without memory. Release with free. */
char *name_for_cloth(const char *pattern, int32_t cloth);

/* Changes no existing file. Close the outputs after a failure too. */
exit_status outputs_open(const options *given, const scene *loaded, outputs *opened);

/* Refuses a further file that is the scene or one of the outputs. */
exit_status outputs_check_clash(const outputs *opened, const scene *loaded, const char *path);

/* Makes their frames outlast a crash, and gives a new array of how far each has come. */
weft_status outputs_mark(const outputs *opened, json_t **marks, weft_error *error);

/* Each goes on from the mark whose frames it has, and any other starts at frame `next`. If the run
 * has no such frame, those get the one that the world is at. A refusal changes no file. */
exit_status outputs_resume(outputs *opened, json_t *marks, weft_world *world, int64_t next);

weft_status outputs_write(const outputs *opened, weft_world *world, int64_t frame,
                          weft_error *error);

exit_status outputs_close(outputs *opened);

#endif
