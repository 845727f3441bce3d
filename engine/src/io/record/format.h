/* An output format. The recorder owns the file, the locale and the checks for failed writes.
 *
 * A format either streams its frames to the file, or gathers them and has `finish` write a draft,
 * which then takes the file's place. */
#ifndef WEFT_IO_RECORD_FORMAT_H
#define WEFT_IO_RECORD_FORMAT_H

#include "io/record/excerpt.h"
#include "io/record/spool.h"

#include <stdio.h>

enum { WEFT_FRAME_SPOOL, WEFT_TIME_SPOOL, WEFT_SPOOL_COUNT };

/* A number of bytes for each spool. */
typedef struct weft_spool_places {
    int64_t of[WEFT_SPOOL_COUNT];
} weft_spool_places;

typedef struct weft_recording {
    const char *path;
    weft_record_options options;
    FILE *file;           /* for a format that streams */
    void *state;          /* the format's own, zero at first */
    weft_excerpt excerpt; /* of the present frame; in `finish`, only its counts are valid */
    int64_t frames;       /* written so far */
    double start_time;    /* s, of the first */
    weft_spool spools[WEFT_SPOOL_COUNT]; /* for a format that has `frame_bytes` */
} weft_recording;

/* What the recorder sees to for a format. */
enum {
    WEFT_NEEDS_CLOTH = 1 << 0,
    WEFT_NEEDS_SAME_PARTICLES = 1 << 1, /* in every frame */
    WEFT_NEEDS_FLOATS = 1 << 2 /* the recording ends before a position that overflows one */
};

/* Only write_frame is required. */
typedef struct weft_record_format {
    size_t state_size;
    uint32_t needs;
    /* Makes sure that they can be written. With this, the recorder opens no file. */
    weft_status (*try_own_files)(const weft_recording *recording, weft_error *error);
    /* Refuses this many frames of the world if the format cannot hold them. */
    weft_status (*admit)(const weft_recording *recording, const weft_world *world, int64_t frames,
                         weft_error *error);
    /* Once, before the first frame that it writes. A recording that resumes has some already. */
    weft_status (*begin)(const weft_recording *recording, const weft_world *world,
                         weft_error *error);
    weft_status (*write_frame)(const weft_recording *recording, weft_world *world, int64_t frame,
                               weft_error *error);
    /* Writes the frames gathered, of which there is at least one, to the file at `draft`. */
    weft_status (*finish)(const weft_recording *recording, const char *draft, weft_error *error);
    /* What each frame adds to the spools. With this, the recorder opens and flushes them. */
    weft_spool_places (*frame_bytes)(const weft_recording *recording);
    /* Counts the frames of a finished file of `size` bytes, and says where it has each spool's
     * content; -1 stands for zeros. The file may hold anything. */
    int64_t (*locate)(const weft_recording *recording, const weft_spool *file, int64_t size,
                      weft_spool_places *starts);
    void (*release)(void *state);
} weft_record_format;

extern const weft_record_format weft_state_csv;
extern const weft_record_format weft_statistics_csv;
extern const weft_record_format weft_forces_csv;
extern const weft_record_format weft_state_mat;
extern const weft_record_format weft_final_xsp;
extern const weft_record_format weft_final_obj;
extern const weft_record_format weft_obj_sequence;
extern const weft_record_format weft_cache_pc2;
extern const weft_record_format weft_animation_glb;

/* weft_recorder_open, whatever the path looks like. The options have the present size. */
weft_status weft_recorder_open_as(const char *path, const weft_record_format *format,
                                  const weft_record_options *options, weft_recorder **recorder,
                                  weft_error *error);

/* For `finish`: opens the draft for `fill`, and checks its writes. If `fill` fails in another way,
 * it leaves the cause in errno. */
weft_status weft_fill_draft(const weft_recording *recording, const char *draft,
                            bool fill(const weft_recording *recording, FILE *file),
                            weft_error *error);

/* Gives the options' callback "path: " and the two texts. */
void weft_recording_warn(const weft_recording *recording, const char *cause, const char *detail);

#endif
