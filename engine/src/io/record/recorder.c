#include "core/memory.h"
#include "core/platform/file.h"
#include "core/platform/text.h"
#include "core/validate.h"
#include "io/record/draft.h"
#include "io/record/format.h"
#include "io/record/resumption.h"
#include "io/record/sources.h"
#include "io/text/place.h"
#include "io/text/words.h"
#include "weft/step.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const struct {
    const char *extension;
    const weft_record_format *format;
} formats[] = {
    {".csv", &weft_state_csv},     {".mat", &weft_state_mat}, {".xsp", &weft_final_xsp},
    {".xsp.gz", &weft_final_xsp},  {".obj", &weft_final_obj}, {".pc2", &weft_cache_pc2},
    {".glb", &weft_animation_glb},
};

struct weft_recorder {
    weft_arena memory;
    const weft_record_format *format;
    weft_recording recording;
    weft_draft draft; /* for a format that gathers its frames */
    bool placeholder; /* the file is the empty one that opening made */
    bool begun;
    bool ended;                          /* by a frame that the format cannot hold */
    int32_t particle_count, cloth_count; /* of the first frame */
};

static weft_status find_format(const char *path, const weft_record_format **format,
                               weft_error *error) {
    char known[128] = "";
    for (size_t i = 0; i < WEFT_COUNT_OF(formats); i++) {
        *format = formats[i].format;
        if (weft_has_extension(path, formats[i].extension)) return WEFT_OK;
        weft_append_to_list(known, sizeof known, formats[i].extension);
    }
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: unknown kind of output; the extensions are %s",
                     path, known);
}

static weft_recorder *create_recorder(const char *path, const weft_record_options *options,
                                      const weft_record_format *format) {
    weft_arena memory = {0};
    weft_recorder *recorder = WEFT_NEW(&memory, weft_recorder, 1);
    const char *path_copy = WEFT_COPY(&memory, path, strlen(path) + 1);
    void *state = WEFT_NEW(&memory, char, format->state_size);
    if (memory.failed) {
        weft_arena_release(&memory);
        return NULL;
    }
    *recorder = (weft_recorder){memory, format, .recording = {path_copy, *options, .state = state}};
    return recorder;
}

static weft_status fail_to_write(const weft_recorder *recorder, weft_error *error) {
    return WEFT_FAIL_ON_FILE(recorder->recording.path, "write", error);
}

static bool has_one_file(const weft_recorder *recorder) {
    return !recorder->format->try_own_files;
}

static bool streams(const weft_recorder *recorder) {
    return has_one_file(recorder) && !recorder->format->finish;
}

static bool needs(const weft_recorder *recorder, uint32_t need) {
    return (recorder->format->needs & need) != 0;
}

/* Takes the world's excerpt, if the output can hold this many frames of it. */
static weft_status admit(weft_recorder *recorder, const weft_world *world, int64_t frames,
                         weft_error *error) {
    weft_recording *recording = &recorder->recording;
    const weft_place file = {recording->path, 0};
    if (!recorder->begun) WEFT_TRY(weft_spare_sources(world, recording->path, error));
    WEFT_TRY(weft_locate(
        file, weft_excerpt_take(&recording->excerpt, world, &recording->options, error), error));
    if (needs(recorder, WEFT_NEEDS_CLOTH) && recording->excerpt.cloth_count == 0)
        return WEFT_FAIL_AT(file, error,
                            "this format holds cloth, and the scene has none; write "
                            "its particles to a .csv, a .mat or a .pc2");
    if (!recorder->format->admit) return WEFT_OK;
    return recorder->format->admit(recording, world, frames, error);
}

static weft_status open_without_truncating(weft_recorder *recorder, weft_error *error) {
    const char *path = recorder->recording.path;
    FILE *file = weft_file_open(path, WEFT_FILE_CREATE);
    recorder->placeholder = file != NULL;
    if (!file && errno == EEXIST) file = weft_file_open(path, WEFT_FILE_WRITE);
    recorder->recording.file = file;
    return file ? WEFT_OK : fail_to_write(recorder, error);
}

static weft_status prepare(weft_recorder *recorder, weft_error *error) {
    const weft_world *world = recorder->recording.options.world;
    if (world) WEFT_TRY(admit(recorder, world, weft_world_frame_count(world), error));
    if (!has_one_file(recorder))
        return recorder->format->try_own_files(&recorder->recording, error);
    WEFT_TRY(open_without_truncating(recorder, error));
    if (streams(recorder)) return WEFT_OK;

    /* A trial now, so that no run is lost for want of a draft at its end. */
    weft_draft *draft = &recorder->draft;
    if (!weft_draft_aim(draft, recorder->recording.path) || !weft_draft_create(draft))
        return fail_to_write(recorder, error);
    weft_draft_discard(draft);
    return WEFT_OK;
}

weft_status weft_recorder_open_as(const char *path, const weft_record_format *format,
                                  const weft_record_options *options, weft_recorder **recorder,
                                  weft_error *error) {
    weft_recorder *opened = create_recorder(path, options, format);
    if (!opened) return WEFT_OUT_OF_MEMORY(error);
    const weft_status status = prepare(opened, error);
    if (status == WEFT_OK)
        *recorder = opened;
    else
        weft_recorder_close(opened, NULL);
    return status;
}

/* `table` is a format that is of the whole world, or NULL for the one that the options choose. */
static weft_status open_table_or_state(const char *path, const weft_record_options *options,
                                       const weft_record_format *table, weft_recorder **recorder,
                                       weft_error *error) {
    *recorder = NULL;
    weft_record_options chosen = WEFT_RECORD_OPTIONS_INIT;
    if (options) WEFT_TRY(weft_read_sized(&chosen, options, "weft_record_options", error));
    if (chosen.space != WEFT_SPACE_WORLD && chosen.space != WEFT_SPACE_INPUT)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: %d is no weft_space", path, (int)chosen.space);
    const weft_record_format *format = table ? table : &weft_statistics_csv;
    if (table || chosen.statistics)
        chosen.cloth = WEFT_ALL_CLOTHS;
    else
        WEFT_TRY(find_format(path, &format, error));
    if (format == &weft_final_obj && weft_is_sequence(path)) format = &weft_obj_sequence;
    return weft_recorder_open_as(path, format, &chosen, recorder, error);
}

weft_status weft_recorder_open(const char *path, const weft_record_options *options,
                               weft_recorder **recorder, weft_error *error) {
    return open_table_or_state(path, options, NULL, recorder, error);
}

weft_status weft_recorder_open_forces(const char *path, const weft_record_options *options,
                                      weft_recorder **recorder, weft_error *error) {
    return open_table_or_state(path, options, &weft_forces_csv, recorder, error);
}

static void remove_placeholder(weft_recorder *recorder) {
    if (recorder->placeholder) weft_path_remove(recorder->recording.path);
    recorder->placeholder = false;
}

static weft_status start_stream(weft_recorder *recorder, weft_error *error) {
    FILE *file = recorder->recording.file;
    weft_file_info info;
    if (!weft_inspect_file(file, &info) || (info.regular && !weft_file_truncate(file, 0)))
        return fail_to_write(recorder, error);
    recorder->placeholder = false;
    return WEFT_OK;
}

static weft_status start_empty(weft_recorder *recorder, const weft_world *world,
                               weft_error *error) {
    recorder->recording.start_time = weft_world_time(world);
    if (streams(recorder)) return start_stream(recorder, error);
    if (!recorder->format->frame_bytes || weft_start_spools(&recorder->recording)) return WEFT_OK;
    return fail_to_write(recorder, error);
}

static weft_status begin(weft_recorder *recorder, const weft_world *world, weft_error *error) {
    const weft_record_format *format = recorder->format;
    remove_placeholder(recorder); /* which a run that is killed would leave behind */
    if (format->begin) WEFT_TRY(format->begin(&recorder->recording, world, error));
    recorder->begun = true;
    recorder->particle_count = weft_world_particle_count(world);
    recorder->cloth_count = weft_world_cloth_count(world);
    return WEFT_OK;
}

static weft_status check_contents(const weft_recorder *recorder, const weft_world *world,
                                  int64_t frame, weft_error *error) {
    if (!recorder->begun || !needs(recorder, WEFT_NEEDS_SAME_PARTICLES) ||
        (weft_world_particle_count(world) == recorder->particle_count &&
         weft_world_cloth_count(world) == recorder->cloth_count))
        return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "%s: frame %" PRId64 " lacks the %d particles of those before it",
                     recorder->recording.path, frame, recorder->particle_count);
}

static weft_status end_early(weft_recorder *recorder, int64_t frame, weft_error *error) {
    char cause[64];
    snprintf(cause, sizeof cause, "frame %" PRId64 " has blown up", frame);
    if (recorder->recording.frames == 0)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: %s, and the format holds only finite floats",
                         recorder->recording.path, cause);
    weft_recording_warn(&recorder->recording, cause, ", so the output ends before it");
    recorder->ended = true;
    return WEFT_OK;
}

/* Flushes, so that a run that is stopped or watched has its frames in a stream. */
static weft_status write_frame(weft_recorder *recorder, weft_world *world, int64_t frame,
                               weft_error *error) {
    weft_recording *recording = &recorder->recording;
    if (recorder->ended) return WEFT_OK;
    WEFT_TRY(check_contents(recorder, world, frame, error));
    WEFT_TRY(admit(recorder, world, recording->frames + 1, error));
    if (needs(recorder, WEFT_NEEDS_FLOATS) && !weft_excerpt_fits_floats(&recording->excerpt))
        return end_early(recorder, frame, error);
    if (!recorder->begun) WEFT_TRY(start_empty(recorder, world, error));
    if (!recorder->begun) WEFT_TRY(begin(recorder, world, error));
    WEFT_TRY(recorder->format->write_frame(recording, world, frame, error));
    if (streams(recorder) && (fflush(recording->file) != 0 || ferror(recording->file)))
        return fail_to_write(recorder, error);
    if (recorder->format->frame_bytes)
        for (int32_t i = 0; i < WEFT_SPOOL_COUNT; i++)
            if (!weft_spool_flush(&recording->spools[i])) return fail_to_write(recorder, error);
    recording->frames++;
    return WEFT_OK;
}

weft_status weft_recorder_write(weft_recorder *recorder, weft_world *world, int64_t frame,
                                weft_error *error) {
    weft_locale *host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    const weft_status status = write_frame(recorder, world, frame, error);
    weft_leave_c_locale(host_locale);
    return status;
}

static bool is_resumable(const weft_recorder *recorder) {
    return recorder->recording.options.resumable && recorder->recording.options.world;
}

weft_status weft_recorder_mark(weft_recorder *recorder, weft_record_mark *mark, weft_error *error) {
    const weft_recording *recording = &recorder->recording;
    if (!is_resumable(recorder))
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "%s: a mark needs a recorder that is resumable, and opened with a world",
                         recording->path);
    weft_record_mark own = {sizeof own, recording->frames, .start_time = recording->start_time};
    if (own.frames > 0 && !weft_secure_frames(recording, recorder->format, &own))
        return fail_to_write(recorder, error);
    return weft_write_sized(mark, &own, "weft_record_mark", error);
}

bool weft_recorder_can_resume(const weft_recorder *recorder, const weft_record_mark *mark) {
    weft_record_mark own = WEFT_RECORD_MARK_INIT;
    weft_copy_sized(&own, mark);
    return is_resumable(recorder) && !recorder->begun &&
           weft_finds_frames(&recorder->recording, recorder->format, &own);
}

weft_status weft_recorder_resume(weft_recorder *recorder, const weft_world *world,
                                 const weft_record_mark *mark, weft_error *error) {
    weft_recording *recording = &recorder->recording;
    weft_record_mark own = WEFT_RECORD_MARK_INIT;
    WEFT_TRY(weft_read_sized(&own, mark, "weft_record_mark", error));
    if (is_resumable(recorder) && !recorder->begun)
        WEFT_TRY(admit(recorder, world, own.frames, error));
    if (!weft_recorder_can_resume(recorder, &own))
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: it lacks the %" PRId64 " frames to go on from",
                         recording->path, own.frames);
    if (!weft_take_up_frames(recording, recorder->format, &own))
        return fail_to_write(recorder, error);
    recording->frames = own.frames;
    recording->start_time = own.start_time;
    const weft_status status = begin(recorder, world, error);
    if (status != WEFT_OK) recording->frames = 0;
    return status;
}

static weft_status replace_file(weft_recorder *recorder, weft_error *error) {
    weft_draft *draft = &recorder->draft;
    if (!weft_draft_create(draft)) return fail_to_write(recorder, error);
    const weft_status status = recorder->format->finish(&recorder->recording, draft->path, error);
    if (status == WEFT_OK)
        return weft_draft_commit(draft) ? WEFT_OK : fail_to_write(recorder, error);
    weft_draft_discard(draft);
    return status;
}

static weft_status complete(weft_recorder *recorder, weft_error *error) {
    FILE *file = recorder->recording.file;
    if (file && fclose(file) != 0) return fail_to_write(recorder, error);
    if (!recorder->format->finish || recorder->recording.frames == 0) return WEFT_OK;
    weft_locale *host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    const weft_status status = replace_file(recorder, error);
    weft_leave_c_locale(host_locale);
    if (status == WEFT_OK) weft_remove_spools(&recorder->recording);
    return status;
}

weft_status weft_recorder_close(weft_recorder *recorder, weft_error *error) {
    if (!recorder) return WEFT_OK;
    const weft_status status = complete(recorder, error);
    remove_placeholder(recorder);
    if (recorder->format->release) recorder->format->release(recorder->recording.state);
    for (int32_t i = 0; i < WEFT_SPOOL_COUNT; i++)
        weft_spool_release(&recorder->recording.spools[i]);
    weft_excerpt_release(&recorder->recording.excerpt);
    weft_arena memory = recorder->memory;
    weft_arena_release(&memory);
    return status;
}
