#include "scene.h"

#include "render/failure.h"
#include "weft/weft.h"

#include <dirent.h>
#include <fnmatch.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

static int stem_length(const char *file_name) {
    return (int)strcspn(file_name, ".");
}

static int is_scene(const struct dirent *entry) {
    return fnmatch("+([!.]).@(yaml|yml|json|xsp|xsp.gz)", entry->d_name,
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool is_mesh_file(const char *name) {
    return fnmatch("*.obj?(.gz)", name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool is_gltf_file(const char *name) {
    return fnmatch("*.gl@(b|tf)", name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

typedef struct folder {
    const char *path;
    struct dirent **scenes;
    int count; /* negative if it cannot be read */
} folder;

static folder read_folder(const char *path) {
    folder read = {.path = path};
    if (path) read.count = scandir(path, &read.scenes, is_scene, alphasort);
    return read;
}

static void release_folder(folder *read) {
    for (int i = 0; i < read->count; i++) free(read->scenes[i]);
    free(read->scenes);
}

/* Whether one of the first `count` files has the same stem as this one. */
static bool has_namesake(const folder *searched, int count, const char *file_name) {
    for (int i = 0; i < count; i++)
        if (strncmp(searched->scenes[i]->d_name, file_name, stem_length(file_name) + 1) == 0)
            return true;
    return false;
}

static void visit_folder(const folder *read, const folder *earlier, scene_visitor *visit,
                         void *user) {
    for (int i = 0; i < read->count; i++) {
        const char *file_name = read->scenes[i]->d_name;
        if (has_namesake(read, i, file_name) || has_namesake(earlier, earlier->count, file_name))
            continue;
        char name[NAME_MAX + 1], path[PATH_MAX];
        snprintf(name, sizeof name, "%.*s", stem_length(file_name), file_name);
        snprintf(path, sizeof path, "%s/%s", read->path, file_name);
        visit(user, name, path);
    }
}

/* It is found from the program's own file, wherever that was installed or moved. Returns `path`,
 * or NULL if there is no such folder. */
static const char *find_bundled_folder(char path[PATH_MAX]) {
    char program[PATH_MAX], beside[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) return NULL;
    snprintf(beside, sizeof beside, "%s/../share/weft/scenes", dirname(program));
    return realpath(beside, path);
}

void scene_visit_names(scene_visitor *visit, void *user) {
    char path[PATH_MAX];
    folder own = read_folder(getenv("WEFT_SCENES"));
    folder bundled = read_folder(find_bundled_folder(path));
    visit_folder(&own, &(folder){0}, visit, user);
    visit_folder(&bundled, &own, visit, user);
    release_folder(&own);
    release_folder(&bundled);
}

typedef struct paragraph {
    FILE *stream;
    int column;
} paragraph;

static void print_name(void *user, const char *name, const char *path) {
    (void)path;
    paragraph *text = user;
    if (text->column + strlen(name) >= LINE_WIDTH) text->column = fprintf(text->stream, "\n ") - 1;
    text->column += fprintf(text->stream, " %s", name);
}

void print_bundled_scenes(FILE *stream) {
    paragraph text = {stream, fprintf(stream, "Bundled scenes:")};
    scene_visit_names(print_name, &text);
    fputc('\n', stream);
}

static void take_if_named(void *user, const char *name, const char *path) {
    scene *wanted = user;
    if (strcmp(wanted->name, name) == 0) snprintf(wanted->path, sizeof wanted->path, "%s", path);
}

static weft_status find_path(scene *wanted, weft_error *error) {
    if (strpbrk(wanted->name, "./"))
        snprintf(wanted->path, sizeof wanted->path, "%s", wanted->name);
    else
        scene_visit_names(take_if_named, wanted);
    if (wanted->path[0]) return WEFT_OK;
    const char *own = getenv("WEFT_SCENES");
    return FAIL(error, WEFT_BAD_INPUT,
                "%s: no bundled scene%s%s has this name, and a file needs its extension",
                wanted->name, own ? " or scene in " : "", own ? own : "");
}

/* A flag has no value. */
static weft_status apply(weft_world *world, const char *key, const char *value, weft_error *error) {
    weft_error cause;
    const weft_status status = weft_world_set_option(world, key, value ? value : "true", &cause);
    if (status == WEFT_OK) return WEFT_OK;
    return FAIL(error, status, "--%s%s%s: %s", key, value ? " " : "", value ? value : "",
                cause.message);
}

static weft_status apply_settings(weft_world *world, const options *given, weft_error *error) {
    /* A scene's count of steps would otherwise win over --time. */
    weft_status status =
        options_setting(given, "time") ? apply(world, "steps", "auto", error) : WEFT_OK;
    if (status != WEFT_OK) return status;
    for (int32_t i = 0; i < given->setting_keys.count; i++) {
        status = apply(world, given->setting_keys.words[i], given->setting_values.words[i], error);
        if (status != WEFT_OK) return status;
    }
    /* After the integrator, which decides whether it suits. */
    if (given->adaptive) status = apply(world, "adaptive", NULL, error);
    if (status == WEFT_OK && given->keep_going) status = apply(world, "keep-going", NULL, error);
    return status;
}

weft_status scene_open(const char *name, const options *given, weft_warning_callback *warn,
                       void *user, scene *loaded, weft_error *error) {
    *loaded = (scene){.name = name};
    weft_status status = find_path(loaded, error);
    if (status != WEFT_OK) return status;

    weft_load_options load = WEFT_LOAD_OPTIONS_INIT;
    load.overrides = given->overrides.words;
    load.override_count = given->overrides.count;
    load.warn = warn;
    load.user = user;
    weft_error cause;
    if (given->model && weft_find_model(given->model, &load.model, &cause) != WEFT_OK)
        return FAIL(error, WEFT_BAD_INPUT, "--model %s: %s", given->model, cause.message);
    status = weft_world_load(loaded->path, &load, &loaded->world, error);
    if (status == WEFT_OK) status = apply_settings(loaded->world, given, error);
    if (status != WEFT_OK) {
        weft_world_destroy(loaded->world);
        loaded->world = NULL;
    }
    return status;
}

exit_status scene_load(const char *name, const options *given, scene *loaded) {
    weft_error error;
    const exit_status status =
        report(scene_open(name, given, print_warning, NULL, loaded, &error), &error);
    if (!loaded->path[0]) print_bundled_scenes(stderr);
    return status;
}

bool scene_open_released(const scene *present, const options *given, scene *released) {
    char bundled[PATH_MAX], own[PATH_MAX], path[2 * PATH_MAX];
    *released = (scene){0};
    if (!find_bundled_folder(bundled) || !realpath(present->path, own)) return false;
    const size_t length = strlen(bundled);
    if (strncmp(own, bundled, length) != 0 || own[length] != '/') return false;
    snprintf(path, sizeof path, "%s/earlier/0.1.0%s", bundled, own + length);
    weft_error error;
    const bool opened = scene_open(path, given, NULL, NULL, released, &error) == WEFT_OK;
    released->name = present->name;
    return opened;
}
