#include "core/memory.h"
#include "io/record/format.h"
#include "io/text/c_locale.h"
#include "io/text/place.h"
#include "io/text/words.h"
#include "weft/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const weft_record_format *const formats[] = {&weft_state_csv};

struct weft_recorder {
    weft_arena memory;
    const weft_record_format *format;
    weft_recording recording;
    const char *path;
    bool created; /* the file did not exist */
    bool begun;
};

static weft_status find_format(const char *path, const weft_record_format **format,
                               weft_error *error) {
    char known[128] = "";
    for (size_t i = 0; i < WEFT_COUNT_OF(formats); i++) {
        *format = formats[i];
        if (weft_has_extension(path, formats[i]->extension)) return WEFT_OK;
        weft_append_to_list(known, sizeof known, formats[i]->extension);
    }
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: unknown kind of output; the extensions are %s",
                     path, known);
}

static weft_recorder *create_recorder(const char *path, const weft_record_format *format) {
    const size_t path_size = strlen(path) + 1;
    weft_arena memory = {0};
    weft_recorder *recorder = WEFT_NEW(&memory, weft_recorder, 1);
    char *path_copy = WEFT_NEW(&memory, char, path_size);
    void *state = WEFT_NEW(&memory, char, format->state_size);
    if (memory.failed) {
        weft_arena_release(&memory);
        return NULL;
    }
    *recorder = (weft_recorder){memory, format, .recording.state = state,
                                .path = memcpy(path_copy, path, path_size)};
    return recorder;
}

static weft_status open_without_truncating(weft_recorder *recorder, weft_error *error) {
    int descriptor = open(recorder->path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, DEFFILEMODE);
    recorder->created = descriptor >= 0;
    if (descriptor < 0 && errno == EEXIST) descriptor = open(recorder->path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return WEFT_FAIL_ON_FILE(recorder->path, "write", error);
    recorder->recording.file = fdopen(descriptor, "wb");
    if (recorder->recording.file) return WEFT_OK;
    close(descriptor);
    return WEFT_OUT_OF_MEMORY(error);
}

weft_status weft_recorder_open(const char *path, const weft_record_options *options,
                               weft_recorder **recorder, weft_error *error) {
    *recorder = NULL;
    weft_record_options chosen = WEFT_RECORD_OPTIONS_INIT;
    if (options) weft_copy_sized(&chosen, options);
    const weft_record_format *format = &weft_statistics_csv;
    if (!chosen.statistics) WEFT_TRY(find_format(path, &format, error));

    weft_recorder *opened = create_recorder(path, format);
    if (!opened) return WEFT_OUT_OF_MEMORY(error);
    const weft_status status = open_without_truncating(opened, error);
    if (status == WEFT_OK)
        *recorder = opened;
    else
        weft_recorder_close(opened, NULL);
    return status;
}

static weft_status begin(weft_recorder *recorder, const weft_world *world, weft_error *error) {
    const int descriptor = fileno(recorder->recording.file);
    struct stat info;
    if (fstat(descriptor, &info) != 0 || (S_ISREG(info.st_mode) && ftruncate(descriptor, 0) != 0))
        return WEFT_FAIL_ON_FILE(recorder->path, "write", error);
    recorder->begun = true;
    recorder->format->begin(&recorder->recording, world);
    return WEFT_OK;
}

/* Flushes, so that a run that is stopped or watched has its frames in the file. */
static weft_status write_frame(weft_recorder *recorder, weft_world *world, int64_t frame,
                               weft_error *error) {
    if (!recorder->begun) WEFT_TRY(begin(recorder, world, error));
    WEFT_TRY(recorder->format->write_frame(&recorder->recording, world, frame, error));
    FILE *file = recorder->recording.file;
    if (fflush(file) != 0 || ferror(file)) return WEFT_FAIL_ON_FILE(recorder->path, "write", error);
    return WEFT_OK;
}

weft_status weft_recorder_write(weft_recorder *recorder, weft_world *world, int64_t frame,
                                weft_error *error) {
    locale_t host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    const weft_status status = write_frame(recorder, world, frame, error);
    weft_leave_c_locale(host_locale);
    return status;
}

weft_status weft_recorder_close(weft_recorder *recorder, weft_error *error) {
    if (!recorder) return WEFT_OK;
    weft_status status = WEFT_OK;
    if (recorder->recording.file && fclose(recorder->recording.file) != 0)
        status = WEFT_FAIL_ON_FILE(recorder->path, "write", error);
    if (recorder->created && !recorder->begun) unlink(recorder->path);
    weft_arena_release(&recorder->memory);
    return status;
}
