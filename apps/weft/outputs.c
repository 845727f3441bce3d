#include "outputs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Sees through links and other spellings. Devices such as /dev/null may be shared. */
static bool same_file(const char *path, const char *other_path) {
    struct stat file;
    struct stat other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && S_ISREG(file.st_mode) &&
           file.st_dev == other.st_dev && file.st_ino == other.st_ino;
}

static bool is_xsp(const char *path) {
    return fnmatch("*.xsp?(.gz)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static exit_status add_output(outputs *opened, const char *path, bool statistics,
                              const scene *loaded) {
    const bool saves_scene = !statistics && is_xsp(path) && is_xsp(loaded->path);
    if (!saves_scene && same_file(path, loaded->path))
        return REFUSE("%s: an output may not overwrite the scene; choose another name", path);
    for (int32_t i = 0; i < opened->count; i++)
        if (same_file(path, opened->files[i].path))
            return REFUSE("%s: two outputs are this one file; choose another name", path);

    weft_record_options record = WEFT_RECORD_OPTIONS_INIT;
    record.statistics = statistics;
    record.world = loaded->world;
    record.warn = print_warning;
    output *added = &opened->files[opened->count++];
    added->path = path;
    weft_error error;
    return report(weft_recorder_open(path, &record, &added->recorder, &error), &error);
}

exit_status outputs_open(const options *given, const scene *loaded, outputs *opened) {
    *opened = (outputs){calloc(given->outputs.count + 1, sizeof(output)), 0};
    if (!opened->files) return REFUSE("weft: out of memory");
    exit_status status = STATUS_SUCCESS;
    for (int32_t i = 0; status == STATUS_SUCCESS && i < given->outputs.count; i++)
        status = add_output(opened, given->outputs.words[i], false, loaded);
    if (status == STATUS_SUCCESS && given->stats)
        status = add_output(opened, given->stats, true, loaded);
    return status;
}

weft_status outputs_write(const outputs *opened, weft_world *world, int64_t frame,
                          weft_error *error) {
    weft_status status = WEFT_OK;
    for (int32_t i = 0; status == WEFT_OK && i < opened->count; i++)
        status = weft_recorder_write(opened->files[i].recorder, world, frame, error);
    return status;
}

exit_status outputs_close(outputs *opened) {
    exit_status status = STATUS_SUCCESS;
    for (int32_t i = 0; i < opened->count; i++) {
        weft_error error;
        const weft_status closed = weft_recorder_close(opened->files[i].recorder, &error);
        status = first_failure(status, report(closed, &error));
    }
    free(opened->files);
    *opened = (outputs){0};
    return status;
}
