#include "outputs.h"

#include "weft/cloth.h"
#include "weft/look.h"
#include "weft/step.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char EACH_CLOTH[] = "{cloth}";

bool same_file(const char *path, const char *other_path) {
    struct stat file;
    struct stat other;
    return stat(path, &file) == 0 && stat(other_path, &other) == 0 && S_ISREG(file.st_mode) &&
           file.st_dev == other.st_dev && file.st_ino == other.st_ino;
}

exit_status spare_textures(const weft_world *world, const word_list *paths) {
    for (int32_t c = 0; c < weft_world_cloth_count(world); c++) {
        weft_look own = WEFT_LOOK_INIT;
        weft_world_get_look(world, c, &own, NULL);
        for (int32_t i = 0; own.texture && i < paths->count; i++)
            if (same_file(paths->words[i], own.texture))
                return REFUSE("%s: an output may not overwrite a texture; choose another name",
                              paths->words[i]);
    }
    return STATUS_SUCCESS;
}

static bool is_xsp(const char *path) {
    return fnmatch("*.xsp?(.gz)", path, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static exit_status read_cloth(const char *text, int32_t *cloth) {
    char *end = NULL;
    const long number = strtol(text, &end, 10);
    if (end == text || *end || number < 0 || number > INT32_MAX)
        return REFUSE("--cloth %s: give the number of a cloth; the first is 0", text);
    *cloth = (int32_t)number;
    return STATUS_SUCCESS;
}

static exit_status read_choice(const options *given, weft_record_options *record) {
    if ((given->cloth || given->space) && given->outputs.count == 0)
        return REFUSE("weft sim: --%s says what -o writes, and there is no -o",
                      given->cloth ? "cloth" : "space");
    if (given->space && strcmp(given->space, "input") == 0)
        record->space = WEFT_SPACE_INPUT;
    else if (given->space && strcmp(given->space, "world") != 0)
        return REFUSE("--space %s: give world or input", given->space);
    return given->cloth ? read_cloth(given->cloth, &record->cloth) : STATUS_SUCCESS;
}

static exit_status check_other_outputs(const outputs *opened, const char *path) {
    for (int32_t i = 0; i < opened->count; i++)
        if (same_file(path, opened->files[i].path))
            return REFUSE("%s: two outputs are this one file; choose another name", path);
    return STATUS_SUCCESS;
}

exit_status outputs_check_clash(const outputs *opened, const scene *loaded, const char *path) {
    if (!same_file(path, loaded->path)) return check_other_outputs(opened, path);
    return REFUSE("%s: an output may not overwrite the scene; choose another name", path);
}

typedef weft_status recorder_opener(const char *path, const weft_record_options *options,
                                    weft_recorder **recorder, weft_error *error);

static exit_status add_output(outputs *opened, const char *path, recorder_opener *open_recorder,
                              const weft_record_options *record, const scene *loaded,
                              const options *given) {
    /* A scene that was saved over could not be resumed. */
    const bool saves_scene =
        !record->statistics && !given->checkpoint && is_xsp(path) && is_xsp(loaded->path);
    const exit_status status =
        saves_scene ? check_other_outputs(opened, path) : outputs_check_clash(opened, loaded, path);
    if (status != STATUS_SUCCESS) return status;
    if (given->resume && same_file(path, given->resume))
        return REFUSE("%s: an output may not overwrite the checkpoint; choose another name", path);

    output *added = &opened->files[opened->count++];
    added->path = strdup(path);
    if (!added->path) return REFUSE("weft: out of memory");
    weft_error error;
    return report(open_recorder(path, record, &added->recorder, &error), &error);
}

bool names_each_cloth(const char *pattern) {
    return strstr(pattern, EACH_CLOTH) != NULL;
}

char *name_for_cloth(const char *pattern, int32_t cloth) {
    char *name = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&name, &size);
    if (!text) return NULL;
    for (const char *mark; (mark = strstr(pattern, EACH_CLOTH));
         pattern = mark + strlen(EACH_CLOTH))
        fprintf(text, "%.*s%" PRId32, (int)(mark - pattern), pattern, cloth);
    const bool is_whole = fputs(pattern, text) >= 0 && !ferror(text);
    if (fclose(text) == 0 && is_whole) return name;
    free(name);
    return NULL;
}

/* Cloth 1 at frame 10 would then have the name of cloth 11 at frame 0. */
static bool has_numbers_side_by_side(const char *pattern) {
    return fnmatch("*@({cloth}*([0-9])%*([0-9])d|%*([0-9])d*([0-9]){cloth})*", pattern,
                   FNM_EXTMATCH) == 0;
}

static exit_status add_each_cloth(outputs *opened, const char *pattern, weft_record_options record,
                                  const scene *loaded, const options *given) {
    const int32_t count = given->cloth ? 1 : weft_world_cloth_count(loaded->world);
    if (count == 0)
        return REFUSE("%s: the scene has no cloth to take the place of {cloth}", pattern);
    if (count > 10 && has_numbers_side_by_side(pattern))
        return REFUSE("%s: put a letter or a dash between {cloth} and the frame's number", pattern);
    exit_status status = STATUS_SUCCESS;
    for (int32_t i = 0; i < count && status == STATUS_SUCCESS; i++) {
        if (!given->cloth) record.cloth = i;
        char *path = name_for_cloth(pattern, record.cloth);
        status = path ? add_output(opened, path, weft_recorder_open, &record, loaded, given)
                      : REFUSE("weft: out of memory");
        free(path);
    }
    return status;
}

exit_status outputs_open(const options *given, const scene *loaded, outputs *opened) {
    const size_t most = (size_t)given->outputs.count * (1 + weft_world_cloth_count(loaded->world));
    *opened = (outputs){calloc(most + 2, sizeof(output)), 0};
    if (!opened->files) return REFUSE("weft: out of memory");
    weft_record_options record = WEFT_RECORD_OPTIONS_INIT;
    record.world = loaded->world;
    record.resumable = given->checkpoint || given->resume;
    record.warn = print_warning;
    exit_status status = read_choice(given, &record);
    if (status != STATUS_SUCCESS) return status;
    if (given->stats && names_each_cloth(given->stats))
        return REFUSE("--stats %s: statistics are of the whole scene; {cloth} is for -o",
                      given->stats);
    if (given->forces && names_each_cloth(given->forces))
        return REFUSE("--forces %s: forces are of the whole scene; {cloth} is for -o",
                      given->forces);
    for (int32_t i = 0; i < given->outputs.count; i++) {
        const char *path = given->outputs.words[i];
        status = names_each_cloth(path)
                     ? add_each_cloth(opened, path, record, loaded, given)
                     : add_output(opened, path, weft_recorder_open, &record, loaded, given);
        if (status != STATUS_SUCCESS) return status;
    }
    record.statistics = true;
    if (given->stats)
        status = add_output(opened, given->stats, weft_recorder_open, &record, loaded, given);
    if (given->forces && status == STATUS_SUCCESS)
        status =
            add_output(opened, given->forces, weft_recorder_open_forces, &record, loaded, given);
    return status;
}

/* Fowler, Noll and Vo's hash of a path's last part, since JSON cannot hold every name. */
static json_int_t name_code(const char *path) {
    uint32_t hash = 2166136261U;
    for (const char *next = basename(path); *next; next++)
        hash = (hash ^ (uint8_t)*next) * 16777619U;
    return hash;
}

weft_status outputs_mark(const outputs *opened, json_t **marks, weft_error *error) {
    *marks = json_array();
    weft_status status = WEFT_OK;
    for (int32_t i = 0; i < opened->count; i++) {
        weft_record_mark mark = WEFT_RECORD_MARK_INIT;
        status = weft_recorder_mark(opened->files[i].recorder, &mark, error);
        if (status == WEFT_OK &&
            json_array_append_new(
                *marks,
                json_pack("{sI sI sI sf sI}", "name", name_code(opened->files[i].path), "frames",
                          (json_int_t)mark.frames, "bytes", (json_int_t)mark.bytes, "start_time",
                          mark.start_time, "checksum", (json_int_t)mark.checksum)) != 0)
            status = out_of_memory(error);
        if (status != WEFT_OK) break;
    }
    if (status != WEFT_OK) json_decref(*marks);
    return status;
}

/* One that cannot be read has no frames. */
static weft_record_mark read_mark(json_t *object, json_int_t *name) {
    json_int_t frames = 0, bytes = 0, checksum = 0;
    double start_time = 0;
    if (json_unpack(object, "{sI sI sI sF sI}", "name", name, "frames", &frames, "bytes", &bytes,
                    "start_time", &start_time, "checksum", &checksum) != 0)
        return (weft_record_mark)WEFT_RECORD_MARK_INIT;
    return (weft_record_mark){sizeof(weft_record_mark), frames, bytes, start_time, checksum};
}

/* Content decides, so that files may be moved or copied. A name only tells what is amiss. */
static exit_status find_mark(output *file, json_t *marks, int64_t next) {
    bool was_output = false, had_frames = false;
    for (size_t i = 0; i < json_array_size(marks); i++) {
        json_int_t name = -1;
        const weft_record_mark mark = read_mark(json_array_get(marks, i), &name);
        if (weft_recorder_can_resume(file->recorder, &mark)) {
            file->mark = mark;
            return STATUS_SUCCESS;
        }
        was_output |= name == name_code(file->path);
        had_frames |= name == name_code(file->path) && mark.bytes > 0;
    }
    struct stat info;
    const bool has_content =
        stat(file->path, &info) == 0 && S_ISREG(info.st_mode) && info.st_size > 0;
    if (had_frames && has_content)
        return REFUSE(
            "%s: it no longer has the frames that it had at the checkpoint, or --cloth or "
            "--space differs; move it away to start it at frame %" PRId64,
            file->path, next);
    if (had_frames || (has_content && !was_output))
        print_error("warning: %s: %s, so it starts anew at frame %" PRId64, file->path,
                    had_frames ? "its earlier frames are gone"
                               : "the checkpoint's run did not write it",
                    next);
    return STATUS_SUCCESS;
}

exit_status outputs_resume(outputs *opened, json_t *marks, weft_world *world, int64_t next) {
    output *const end = opened->files + opened->count;
    for (output *file = opened->files; file < end; file++)
        if (find_mark(file, marks, next) != STATUS_SUCCESS) return STATUS_REFUSED;
    weft_error error;
    weft_status status = WEFT_OK;
    for (const output *file = opened->files; file < end; file++) {
        if (file->mark.frames > 0)
            status = weft_recorder_resume(file->recorder, world, &file->mark, &error);
        else if (next == weft_world_frame_count(world))
            status = weft_recorder_write(file->recorder, world, next - 1, &error);
        if (status != WEFT_OK) break;
    }
    return report(status, &error);
}

weft_status outputs_write(const outputs *opened, weft_world *world, int64_t frame,
                          weft_error *error) {
    for (int32_t i = 0; i < opened->count; i++) {
        const weft_status status =
            weft_recorder_write(opened->files[i].recorder, world, frame, error);
        if (status != WEFT_OK) return status;
    }
    return WEFT_OK;
}

exit_status outputs_close(outputs *opened) {
    exit_status status = STATUS_SUCCESS;
    for (int32_t i = 0; i < opened->count; i++) {
        weft_error error;
        const weft_status closed = weft_recorder_close(opened->files[i].recorder, &error);
        status = first_failure(status, report(closed, &error));
        free(opened->files[i].path);
    }
    free(opened->files);
    *opened = (outputs){0};
    return status;
}
