/* An output format. The recorder owns the file, the locale and the checks for failed writes.
 *
 * A format either streams its frames to the file, or gathers them and has `finish` write a draft,
 * which then takes the file's place. */
#ifndef WEFT_IO_RECORD_FORMAT_H
#define WEFT_IO_RECORD_FORMAT_H

#include "weft/files.h"

#include <stdio.h>

typedef struct weft_recording {
    const char *path;
    weft_record_options options;
    FILE *file;  /* for a format that streams */
    void *state; /* the format's own, zero at first */
} weft_recording;

/* Only write_frame is required. */
typedef struct weft_record_format {
    size_t state_size;
    /* Refuses this many frames of the world if the format cannot hold them. */
    weft_status (*admit)(const weft_recording *recording, const weft_world *world, int64_t frames,
                         weft_error *error);
    /* Once, before the first frame. */
    weft_status (*begin)(const weft_recording *recording, const weft_world *world,
                         weft_error *error);
    weft_status (*write_frame)(const weft_recording *recording, weft_world *world, int64_t frame,
                               weft_error *error);
    /* Writes the frames gathered, of which there is at least one, to the file at `draft`. */
    weft_status (*finish)(const weft_recording *recording, const char *draft, weft_error *error);
    void (*release)(void *state);
} weft_record_format;

extern const weft_record_format weft_state_csv;
extern const weft_record_format weft_statistics_csv;
extern const weft_record_format weft_state_mat;
extern const weft_record_format weft_final_xsp;

#endif
