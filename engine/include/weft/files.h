/* Scenes in and results out. Numbers are read and written the same way in every locale. */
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

/* Changes one of weft_settings, named and spelled as under a scene's `simulation`: "dt", "1/120".
 */
WEFT_API weft_status weft_world_set_option(weft_world *world, const char *key, const char *value,
                                           weft_error *error);

/* Writes the frames of a run to one file. */
typedef struct weft_recorder weft_recorder;

typedef struct weft_record_options {
    size_t size;
    bool statistics; /* energies, strain and work as CSV, whatever the extension, not the state */
} weft_record_options;

#define WEFT_RECORD_OPTIONS_INIT \
    { sizeof(weft_record_options), false }

/* Chooses the format by extension and makes sure that the file can be written. An existing file
 * keeps its content until the first frame. `options` may be NULL. */
WEFT_API weft_status weft_recorder_open(const char *path, const weft_record_options *options,
                                        weft_recorder **recorder, weft_error *error);

/* Records the world as it is now, as the frame with this number. */
WEFT_API weft_status weft_recorder_write(weft_recorder *recorder, weft_world *world, int64_t frame,
                                         weft_error *error);

/* Completes the file and frees the recorder, also on failure. With no frame written, the path is
 * left as weft_recorder_open found it. NULL is allowed. */
WEFT_API weft_status weft_recorder_close(weft_recorder *recorder, weft_error *error);

#endif
