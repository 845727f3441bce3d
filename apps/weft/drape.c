/* weft drape: from a sewing pattern to a garment at rest on a body. Its options are overrides of
 * the scene that a bare pattern stands for. */
#include "command.h"
#include "drape_report.h"
#include "fit_map.h"
#include "host/draft.h"
#include "outputs.h"
#include "weft/weft.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_OWN_OVERRIDES = 5 };

/* About that of cotton on skin. */
#define BODY_FRICTION "0.5"

typedef struct override_list {
    char *own[MOST_OWN_OVERRIDES];
    int32_t own_count;
    const char **words;
    int32_t count;
} override_list;

/* A JSON string is YAML too, and keeps the text as text. */
static exit_status add_override(override_list *list, const char *before, const char *text,
                                const char *after) {
    if (!text) return STATUS_SUCCESS;
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY), **own = &list->own[list->own_count];
    const bool made = quoted && asprintf(own, "%s%s%s", before, quoted, after) >= 0;
    json_decref(string);
    free(quoted);
    if (!made) return REFUSE("weft drape: '%s' is not UTF-8 text", text);
    list->words[list->count++] = list->own[list->own_count++];
    return STATUS_SUCCESS;
}

/* The settings come last, since they must act while the scene is loaded, and are not saved. */
static exit_status list_overrides(const options *given, override_list *list, int32_t *saved) {
    list->words = calloc(given->overrides.count + MOST_OWN_OVERRIDES + 1, sizeof *list->words);
    if (!list->words) return REFUSE("weft: out of memory");
    list->words[list->count++] = "cloth.0.pattern.drape=true";
    exit_status status = add_override(list, "cloth.0.pattern.edge=", given->edge, "");
    status = first_failure(status, add_override(list, "cloth.0.fabric=", given->fabric, ""));
    status = first_failure(status, add_override(list, "colliders.0={mesh: {file: ", given->body,
                                                "}, friction: " BODY_FRICTION "}"));
    for (int32_t i = 0; i < given->overrides.count; i++)
        list->words[list->count++] = given->overrides.words[i];
    *saved = list->count;
    status = first_failure(
        status, add_override(list, "simulation.threads=", options_setting(given, "threads"), ""));
    return first_failure(
        status, add_override(list, "simulation.vector=", options_setting(given, "vector"), ""));
}

static const char *find_obj(const options *given) {
    for (int32_t i = 0; i < given->outputs.count; i++)
        if (fnmatch("*.obj", given->outputs.words[i], FNM_CASEFOLD) == 0 &&
            !weft_is_sequence(given->outputs.words[i]) &&
            !names_each_cloth(given->outputs.words[i]))
            return given->outputs.words[i];
    return NULL;
}

static exit_status try_extra_output(const options *given, const char *option, const char *path,
                                    const char *form) {
    weft_error error;
    if (!path) return STATUS_SUCCESS;
    if (fnmatch(form, path, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        return REFUSE("--%s %s: the name must be %s", option, path, form);
    if (same_file(path, given->scene)) return REFUSE("--%s %s: that is the input", option, path);
    return report(draft_try(path, &error), &error);
}

/* A drape is long, so what would be refused after it is refused before. */
static exit_status try_outputs(const options *given) {
    if (given->dressed_scene && !find_obj(given))
        return REFUSE("--scene %s: it needs a mesh to name, so give -o FILE.obj too",
                      given->dressed_scene);
    for (int32_t i = 0; i < given->outputs.count; i++) {
        weft_error error;
        weft_recorder *trial = NULL;
        weft_status status = weft_recorder_open(given->outputs.words[i], NULL, &trial, &error);
        if (status == WEFT_OK) status = weft_recorder_close(trial, &error);
        if (status != WEFT_OK) return report(status, &error);
    }
    return first_failure(try_extra_output(given, "picture", given->picture, "*.png"),
                         try_extra_output(given, "scene", given->dressed_scene, "*.y?(a)ml"));
}

static exit_status write_outputs(const scene *loaded, const options *given,
                                 const weft_load_options *saved) {
    weft_error error;
    outputs files = {0};
    options of_garment = *given;
    of_garment.cloth = "0";
    exit_status status = outputs_open(&of_garment, loaded, &files);
    if (status == STATUS_SUCCESS)
        status = report(outputs_write(&files, loaded->world, 0, &error), &error);
    status = first_failure(outputs_close(&files), status);
    if (status == STATUS_SUCCESS && given->dressed_scene)
        status = report(weft_save_dressed_scene(loaded->path, saved, find_obj(given),
                                                given->dressed_scene, &error),
                        &error);
    if (status == STATUS_SUCCESS && given->picture)
        status = report(draw_fit_map(loaded->world, given->picture, &error), &error);
    return status;
}

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static exit_status drape(const char *name, const options *given) {
    override_list list = {0};
    scene loaded = {0};
    weft_load_options saved = WEFT_LOAD_OPTIONS_INIT;
    exit_status status = try_outputs(given);
    if (status == STATUS_SUCCESS) status = list_overrides(given, &list, &saved.override_count);
    saved.overrides = list.words;
    options with_overrides = *given;
    with_overrides.overrides = (word_list){list.words, list.count};
    const double start = wall_seconds();
    if (status == STATUS_SUCCESS) status = scene_load(name, &with_overrides, &loaded);
    const double seconds = wall_seconds() - start;
    if (status == STATUS_SUCCESS) status = write_outputs(&loaded, given, &saved);
    if (status == STATUS_SUCCESS) status = report_drape(&loaded, given, seconds);
    weft_world_destroy(loaded.world);
    for (int32_t i = 0; i < list.own_count; i++) free(list.own[i]);
    free(list.words);
    return status;
}

static const char *const examples[] = {
    "walk -o dress.obj --picture fit.png --scene dressed.yaml",
    "shirt.json --body body.obj --edge 0.02 --fabric silk -o shirt.obj",
    NULL,
};

const command drape_command = {
    .name = "drape",
    .operand = "PATTERN",
    .summary = "Sew a pattern on a body, let it settle, and report its fit",
    .examples = examples,
    .option_groups = OPTIONS_DRAPE | OPTIONS_REPORT,
    .load_and_run = drape,
};
