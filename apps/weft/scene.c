#include "scene.h"

#include "weft/files.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

static int stem_length(const char *file_name) {
    return (int)strcspn(file_name, ".");
}

static int is_scene(const struct dirent *entry) {
    const char *extension = entry->d_name + stem_length(entry->d_name);
    return strcmp(extension, ".yaml") == 0 || strcmp(extension, ".xsp") == 0;
}

/* Calls `visit` with the file name of each bundled scene, in alphabetical order. */
static void visit_bundled_scenes(void (*visit)(void *user, const char *file_name), void *user) {
    struct dirent **entries = NULL;
    const int count = scandir(BUNDLED_SCENES, &entries, is_scene, alphasort);
    for (int i = 0; i < count; i++) {
        visit(user, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

typedef struct paragraph {
    FILE *stream;
    int column;
} paragraph;

static void print_stem(void *user, const char *file_name) {
    paragraph *text = user;
    const int length = stem_length(file_name);
    if (text->column + length >= LINE_WIDTH) text->column = fprintf(text->stream, "\n ") - 1;
    text->column += fprintf(text->stream, " %.*s", length, file_name);
}

void print_bundled_scenes(FILE *stream) {
    paragraph text = {stream, fprintf(stream, "Bundled scenes:")};
    visit_bundled_scenes(print_stem, &text);
    fputc('\n', stream);
}

static void take_if_named(void *user, const char *file_name) {
    scene *wanted = user;
    const size_t length = stem_length(file_name);
    if (strlen(wanted->name) == length && strncmp(wanted->name, file_name, length) == 0)
        snprintf(wanted->path, sizeof wanted->path, "%s/%s", BUNDLED_SCENES, file_name);
}

static exit_status find_path(scene *wanted) {
    if (strpbrk(wanted->name, "./")) {
        snprintf(wanted->path, sizeof wanted->path, "%s", wanted->name);
        return STATUS_SUCCESS;
    }
    visit_bundled_scenes(take_if_named, wanted);
    if (wanted->path[0]) return STATUS_SUCCESS;
    print_error("%s: no bundled scene has this name, and a file needs its extension", wanted->name);
    print_bundled_scenes(stderr);
    return STATUS_REFUSED;
}

static exit_status apply_setting(weft_world *world, const char *key, const char *value) {
    weft_error error;
    if (weft_world_set_option(world, key, value, &error) == WEFT_OK) return STATUS_SUCCESS;
    return REFUSE("--%s %s: %s", key, value, error.message);
}

static exit_status apply_flag(weft_world *world, const char *key, bool given) {
    weft_error error;
    if (!given || weft_world_set_option(world, key, "true", &error) == WEFT_OK)
        return STATUS_SUCCESS;
    return REFUSE("--%s: %s", key, error.message);
}

static exit_status apply_settings(weft_world *world, const options *given) {
    /* A scene's count of steps would otherwise win over --time. */
    exit_status status = options_have_setting(given, "time") ? apply_setting(world, "steps", "auto")
                                                             : STATUS_SUCCESS;
    for (int32_t i = 0; status == STATUS_SUCCESS && i < given->setting_keys.count; i++)
        status = apply_setting(world, given->setting_keys.words[i], given->setting_values.words[i]);
    if (status != STATUS_SUCCESS) return status;
    /* After the integrator, which decides whether it suits. */
    return first_failure(apply_flag(world, "adaptive", given->adaptive),
                         apply_flag(world, "keep-going", given->keep_going));
}

exit_status scene_load(const char *name, const options *given, scene *loaded) {
    *loaded = (scene){.name = name};
    if (find_path(loaded) != STATUS_SUCCESS) return STATUS_REFUSED;

    weft_load_options load = WEFT_LOAD_OPTIONS_INIT;
    load.overrides = given->overrides.words;
    load.override_count = given->overrides.count;
    load.warn = print_warning;
    weft_error error;
    if (given->model && weft_find_model(given->model, &load.model, &error) != WEFT_OK)
        return REFUSE("--model %s: %s", given->model, error.message);
    const weft_status status = weft_world_load(loaded->path, &load, &loaded->world, &error);
    return status == WEFT_OK ? apply_settings(loaded->world, given) : report(status, &error);
}
