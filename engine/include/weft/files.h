/* Scenes in and results out. Numbers are read and written the same way in every locale. */
#ifndef WEFT_FILES_H
#define WEFT_FILES_H

#include "weft/checkpoint.h"
#include "weft/environment.h"
#include "weft/step.h"

typedef struct weft_load_options {
    size_t size;
    const char *const *overrides; /* [override_count], each "PATH=YAML", as --set takes them */
    int32_t override_count;
    weft_springies_model model;  /* of a .xsp file; any other takes only WEFT_MODEL_PENALTY */
    weft_warning_callback *warn; /* also becomes the world's callback */
    void *user;
    weft_cancel_callback *cancel; /* can end a drape; it becomes the world's too */
    void *cancel_user;
} weft_load_options;

#define WEFT_LOAD_OPTIONS_INIT \
    { sizeof(weft_load_options), NULL, 0, WEFT_MODEL_PENALTY, NULL, NULL, NULL, NULL }

/* "penalty" or "xspringies"; NULL past the last. */
WEFT_API const char *weft_model_name(weft_springies_model model);

WEFT_API weft_status weft_find_model(const char *name, weft_springies_model *model,
                                     weft_error *error);

/* Makes a world from a scene file, chosen by extension. `options` may be NULL. */
WEFT_API weft_status weft_world_load(const char *path, const weft_load_options *options,
                                     weft_world **world, weft_error *error);

/* The same from the text of a YAML or JSON scene. Messages call it `name`, and the files that it
 * names are found as if it had that path. In a text of one line, they give a key's path in place of
 * its line. */
WEFT_API weft_status weft_world_load_text(const char *text, const char *name,
                                          const weft_load_options *options, weft_world **world,
                                          weft_error *error);

/* Writes the scene that weft_world_load reads as YAML, with the OBJ file `mesh` in place of the
 * pattern of its first cloth. If that file has the pattern draped, the new scene starts dressed. */
WEFT_API weft_status weft_save_dressed_scene(const char *path, const weft_load_options *options,
                                             const char *mesh, const char *new_path,
                                             weft_error *error);

/* Makes the world of a .xsp file that says nothing: an empty box, with xspringies' defaults. */
WEFT_API weft_status weft_world_create_springies(weft_springies_model model, weft_world **world,
                                                 weft_error *error);

/* Changes one of weft_settings, named and spelled as under a scene's `simulation`: "dt", "1/120".
 */
WEFT_API weft_status weft_world_set_option(weft_world *world, const char *key, const char *value,
                                           weft_error *error);

/* Whether the last part of a path has a place for a frame's number: %0Nd, or %d unless it starts a
 * word as in "100%done". Any other % is only a letter. */
WEFT_API bool weft_is_sequence(const char *pattern);

/* The pattern with the number in the first such place, if it has one. False if the
 * result had to be cut to fit. */
WEFT_API bool weft_frame_path(const char *pattern, int64_t frame, char *path, size_t capacity);

/* Writes the frames of a run:
 *
 *   .csv            a row for each particle in each frame, written as the frames come
 *   .mat            PointData and Time, for MATLAB, Octave and SciPy
 *   .xsp, .xsp.gz   the last frame of a 2D world, as a scene of xspringies
 *   .obj            the last frame of the cloths, with their faces and UVs
 *   name%04d.obj    the same for each frame, written as the frames come
 *   .pc2            a point cache of every frame
 *   .glb            the cloths, animated, in glTF 2.0
 *
 * All but .csv replace an existing file all at once. None may replace a mesh that the world was
 * loaded from. .obj, .pc2 and .glb end, with a warning, before a frame that is not finite. */
typedef struct weft_recorder weft_recorder;

typedef enum weft_space {
    WEFT_SPACE_WORLD,
    WEFT_SPACE_INPUT /* each cloth with its mesh's scale, rotate and translate undone */
} weft_space;

enum { WEFT_ALL_CLOTHS = -1 };

typedef struct weft_record_options {
    size_t size;
    bool statistics; /* energies, strain and work as CSV, whatever the extension, not the state */
    bool resumable;  /* see weft_recorder_mark */
    /* Or NULL. With it, opening refuses a run that the format cannot hold; without, writing does.
     */
    const weft_world *world;
    weft_warning_callback *warn; /* hears of what the format leaves out */
    void *user;
    /* Statistics are of the whole world whatever these two say, and .xsp takes only the defaults.
     */
    int32_t cloth; /* the only one to write; WEFT_ALL_CLOTHS includes the particles of none */
    weft_space space;
} weft_record_options;

#define WEFT_RECORD_OPTIONS_INIT                                                      \
    {                                                                                 \
        sizeof(weft_record_options), false, false, NULL, NULL, NULL, WEFT_ALL_CLOTHS, \
            WEFT_SPACE_WORLD                                                          \
    }

/* Chooses the format by extension and makes sure that the file can be written. An existing file
 * keeps its content at least until the first frame. `options` may be NULL. */
WEFT_API weft_status weft_recorder_open(const char *path, const weft_record_options *options,
                                        weft_recorder **recorder, weft_error *error);

/* The same for the forces on colliders and groups of pins, as CSV whatever the extension. */
WEFT_API weft_status weft_recorder_open_forces(const char *path, const weft_record_options *options,
                                               weft_recorder **recorder, weft_error *error);

/* Records the world as it is now, as the frame with this number. */
WEFT_API weft_status weft_recorder_write(weft_recorder *recorder, weft_world *world, int64_t frame,
                                         weft_error *error);

/* How far an output had come. Keep it with a checkpoint. */
typedef struct weft_record_mark {
    size_t size;
    int64_t frames;
    int64_t bytes;     /* 0 if there is nothing to go on from: a later run just writes its frames */
    double start_time; /* s, of the first frame */
    uint64_t checksum; /* of the last of those bytes; under 2^32 */
} weft_record_mark;

#define WEFT_RECORD_MARK_INIT \
    { sizeof(weft_record_mark), 0, 0, 0, 0 }

/* Makes the frames so far outlast a crash. This and the next two need a recorder that is
 * `resumable`, and opened with a world. Until it is closed, such a .mat, .pc2 or .glb keeps its
 * frames in PATH.frames.part and PATH.times.part. */
WEFT_API weft_status weft_recorder_mark(weft_recorder *recorder, weft_record_mark *mark,
                                        weft_error *error);

/* Whether a recorder that has written nothing finds the marked frames at its path, as the same
 * options wrote them. The run that did may have been killed, or have closed the output. */
WEFT_API bool weft_recorder_can_resume(const weft_recorder *recorder, const weft_record_mark *mark);

/* Takes those frames as written, and drops any after them. The world is the restored one. */
WEFT_API weft_status weft_recorder_resume(weft_recorder *recorder, const weft_world *world,
                                          const weft_record_mark *mark, weft_error *error);

/* Completes the file and frees the recorder, also on failure. With no frame written, the path is
 * left as weft_recorder_open found it. NULL is allowed. */
WEFT_API weft_status weft_recorder_close(weft_recorder *recorder, weft_error *error);

/* Replaces the file all at once, or else leaves it as it was. */
WEFT_API weft_status weft_checkpoint_write(const weft_checkpoint *checkpoint, const char *path,
                                           weft_error *error);

/* Makes sure, before a run, that one can be written there, and not over a mesh or a cache that the
 * world was loaded from. It changes no file. */
WEFT_API weft_status weft_checkpoint_try_path(const char *path, const weft_world *world,
                                              weft_error *error);

/* Refuses what weft_checkpoint_parse does. */
WEFT_API weft_status weft_checkpoint_read(const char *path, weft_checkpoint **checkpoint,
                                          weft_error *error);

/* Reads the frames of a .csv or a .mat that a recorder wrote, or of any .pc2, in any order. The
 * file stays open, and only an index of it is in memory. */
typedef struct weft_replay weft_replay;

typedef struct weft_replay_options {
    size_t size;
    const weft_world *world; /* or NULL. With it, opening refuses a recording of other particles */
    weft_warning_callback *warn; /* hears of a last frame that was cut short, and is left out */
    void *user;
    /* A .pc2 has no times: its first sample is at 0, and this is its frames a second. WEFT_AUTO
     * takes the world's, or 60 with no world. */
    double fps;
} weft_replay_options;

#define WEFT_REPLAY_OPTIONS_INIT \
    { sizeof(weft_replay_options), NULL, NULL, NULL, WEFT_AUTO }

/* Chooses the format by extension. `options` may be NULL. */
WEFT_API weft_status weft_replay_open(const char *path, const weft_replay_options *options,
                                      weft_replay **replay, weft_error *error);

/* At least 1. Frames are numbered from 0 by their place in the file. */
WEFT_API int64_t weft_replay_frame_count(const weft_replay *replay);
WEFT_API int32_t weft_replay_particle_count(const weft_replay *replay);

/* It never falls from one frame to the next. NaN for a frame that is not there. */
WEFT_API double weft_replay_frame_time(const weft_replay *replay, int64_t frame);

/* Writes the frame's positions: [count][3]. One that is not a finite number is found only here, and
 * a failure may leave them half written. */
WEFT_API weft_status weft_replay_read(weft_replay *replay, int64_t frame, double *positions,
                                      weft_error *error);

/* NULL is allowed. */
WEFT_API void weft_replay_close(weft_replay *replay);

#endif
