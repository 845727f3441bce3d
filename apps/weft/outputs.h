/* The files that a run writes: each -o, and --stats. */
#ifndef WEFT_APP_OUTPUTS_H
#define WEFT_APP_OUTPUTS_H

#include "scene.h"
#include "weft/files.h"

typedef struct output {
    const char *path;
    weft_recorder *recorder;
} output;

typedef struct outputs {
    output *files;
    int32_t count;
} outputs;

/* Changes no existing file. Close the outputs after a failure too. */
exit_status outputs_open(const options *given, const scene *loaded, outputs *opened);

weft_status outputs_write(const outputs *opened, weft_world *world, int64_t frame,
                          weft_error *error);

exit_status outputs_close(outputs *opened);

#endif
