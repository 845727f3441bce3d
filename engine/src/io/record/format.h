/* An output format. The recorder owns the file, the locale and the checks for failed writes. */
#ifndef WEFT_IO_RECORD_FORMAT_H
#define WEFT_IO_RECORD_FORMAT_H

#include "weft/base.h"

#include <stdio.h>

typedef struct weft_recording {
    FILE *file;
    void *state; /* the format's own, zero at first */
} weft_recording;

typedef struct weft_record_format {
    const char *extension;
    size_t state_size;
    /* Once, before the first frame. */
    void (*begin)(const weft_recording *recording, const weft_world *world);
    weft_status (*write_frame)(const weft_recording *recording, weft_world *world, int64_t frame,
                               weft_error *error);
} weft_record_format;

extern const weft_record_format weft_state_csv;
extern const weft_record_format weft_statistics_csv;

#endif
