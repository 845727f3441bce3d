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
#include <string.h>
#include <time.h>

enum { MOST_OWN_OVERRIDES = 5 };

/* About that of cotton on skin. */
#define BODY_FRICTION "0.5"

static const char DRAPE_IT[] = "cloth.0.pattern.drape=true";

/* One that stands for an option. */
typedef struct own_override {
    const char *option, *value;
    char *text;
} own_override;

typedef struct override_list {
    own_override own[MOST_OWN_OVERRIDES];
    int32_t own_count;
    const char **words;
    int32_t count;
} override_list;

/* A JSON string is YAML too, and keeps the text as text. */
static exit_status add_override(override_list *list, const char *option, const char *before,
                                const char *value, const char *after) {
    if (!value) return STATUS_SUCCESS;
    if (!value[0]) return REFUSE("weft drape: --%s is empty", option);
    json_t *string = json_string(value);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY), *text = NULL;
    const bool made = quoted && asprintf(&text, "%s%s%s", before, quoted, after) >= 0;
    json_decref(string);
    free(quoted);
    if (!made) return REFUSE("--%s %s: that is not UTF-8 text", option, value);
    list->own[list->own_count++] = (own_override){option, value, text};
    list->words[list->count++] = text;
    return STATUS_SUCCESS;
}

/* The settings come last, since they must act while the scene is loaded, and are not saved. */
static exit_status list_overrides(const options *given, override_list *list, int32_t *saved) {
    list->words = calloc(given->overrides.count + MOST_OWN_OVERRIDES + 1, sizeof *list->words);
    if (!list->words) return REFUSE("weft: out of memory");
    list->words[list->count++] = DRAPE_IT;
    if (add_override(list, "edge", "cloth.0.pattern.edge=", given->edge, "") ||
        add_override(list, "fabric", "cloth.0.fabric=", given->fabric, "") ||
        add_override(list, "body", "colliders.0={mesh: {file: ", given->body,
                     "}, friction: " BODY_FRICTION "}"))
        return STATUS_REFUSED;
    for (int32_t i = 0; i < given->overrides.count; i++)
        list->words[list->count++] = given->overrides.words[i];
    *saved = list->count;
    if (add_override(list, "threads", "simulation.threads=", options_setting(given, "threads"), ""))
        return STATUS_REFUSED;
    return add_override(list, "vector", "simulation.vector=", options_setting(given, "vector"), "");
}

/* What follows "--set OVERRIDE: " in a message, which cuts a long one short; or NULL. */
static const char *cause_in(const char *message, const char *override) {
    static const char lead[] = "--set ";
    if (strncmp(message, lead, strlen(lead)) != 0) return NULL;
    for (message += strlen(lead); *override && *message == *override; override++) message++;
    return strncmp(message, ": ", 2) == 0 ? message + 2 : NULL;
}

/* A fault in one of the command's own overrides is told as one of the option that was typed. */
static exit_status load(const char *name, const options *given, const override_list *list,
                        scene *loaded) {
    weft_error error;
    options with_overrides = *given;
    with_overrides.overrides = (word_list){list->words, list->count};
    const weft_status status =
        scene_open(name, &with_overrides, print_warning, NULL, loaded, &error);
    if (status == WEFT_OK) return STATUS_SUCCESS;
    if (cause_in(error.message, DRAPE_IT))
        return REFUSE("%s: it is no sewing pattern, nor a scene whose first cloth has a 'pattern'",
                      name);
    for (const own_override *own = list->own; own < list->own + list->own_count; own++) {
        const char *cause = cause_in(error.message, own->text);
        if (cause) return REFUSE("--%s %s: %s", own->option, own->value, cause);
    }
    return report(status, &error);
}

/* A scene may have a body of its own, and --set may give one. */
static exit_status require_body(const char *name, const options *given) {
    if (given->body) return STATUS_SUCCESS;
    for (int32_t i = 0; i < given->overrides.count; i++)
        if (fnmatch("colliders[.=]*", given->overrides.words[i], 0) == 0) return STATUS_SUCCESS;
    weft_sewing_pattern *bare = NULL;
    if (weft_sewing_pattern_load(name, &bare, NULL) != WEFT_OK) return STATUS_SUCCESS;
    weft_sewing_pattern_destroy(bare);
    return REFUSE("weft drape: %s needs a body to go on; give --body FILE", name);
}

static const char *find_obj(const options *given) {
    for (int32_t i = 0; i < given->outputs.count; i++)
        if (fnmatch("*.obj", given->outputs.words[i], FNM_CASEFOLD) == 0 &&
            !weft_is_sequence(given->outputs.words[i]) &&
            !names_each_cloth(given->outputs.words[i]))
            return given->outputs.words[i];
    return NULL;
}

static exit_status spare_inputs(const options *given, const char *option, const char *path) {
    if (!same_file(path, given->scene) && !(given->body && same_file(path, given->body)))
        return STATUS_SUCCESS;
    return REFUSE("%s %s: an output may not overwrite an input; choose another name", option, path);
}

static exit_status try_extra_output(const options *given, const char *option, const char *path,
                                    const char *form, const char *extension) {
    weft_error error;
    if (!path) return STATUS_SUCCESS;
    if (fnmatch(form, path, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        return REFUSE("%s %s: the name must end in %s", option, path, extension);
    if (spare_inputs(given, option, path)) return STATUS_REFUSED;
    return report(draft_try(path, &error), &error);
}

/* A drape is long, so what would be refused after it is refused before. */
static exit_status try_outputs(const options *given) {
    if (given->dressed_scene && !find_obj(given))
        return REFUSE("--scene %s: it needs a mesh to name, so give -o FILE.obj too",
                      given->dressed_scene);
    for (int32_t i = 0; i < given->outputs.count; i++) {
        if (spare_inputs(given, "-o", given->outputs.words[i])) return STATUS_REFUSED;
        weft_error error;
        weft_recorder *trial = NULL;
        weft_status status = weft_recorder_open(given->outputs.words[i], NULL, &trial, &error);
        if (status == WEFT_OK) status = weft_recorder_close(trial, &error);
        if (status != WEFT_OK) return report(status, &error);
    }
    return first_failure(
        try_extra_output(given, "--picture", given->picture, "*.png", ".png"),
        try_extra_output(given, "--scene", given->dressed_scene, "*.y?(a)ml", ".yaml"));
}

static exit_status write_outputs(const scene *loaded, const options *given,
                                 const weft_load_options *saved) {
    weft_error error;
    outputs files = {0};
    options of_garment = *given;
    of_garment.cloth = given->outputs.count > 0 ? "0" : NULL;
    exit_status status = outputs_open(&of_garment, loaded, &files);
    if (status == STATUS_SUCCESS)
        status = report(outputs_write(&files, loaded->world, 0, &error), &error);
    status = first_failure(outputs_close(&files), status);
    if (status == STATUS_SUCCESS && given->dressed_scene)
        status = report(weft_save_dressed_scene(loaded->path, saved, find_obj(given),
                                                given->dressed_scene, &error),
                        &error);
    if (status == STATUS_SUCCESS && given->picture)
        status = spare_textures(loaded->world, &(word_list){&of_garment.picture, 1});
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
    if (status == STATUS_SUCCESS) status = require_body(name, given);
    if (status == STATUS_SUCCESS) status = list_overrides(given, &list, &saved.override_count);
    saved.overrides = list.words;
    const double start = wall_seconds();
    if (status == STATUS_SUCCESS) status = load(name, given, &list, &loaded);
    const double seconds = wall_seconds() - start;
    if (status == STATUS_SUCCESS) status = write_outputs(&loaded, given, &saved);
    if (status == STATUS_SUCCESS) status = report_drape(&loaded, given, seconds);
    weft_world_destroy(loaded.world);
    for (int32_t i = 0; i < list.own_count; i++) free(list.own[i].text);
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
    .operand_note =
        "A PATTERN is GarmentCode's .json, or a scene whose first cloth has a 'pattern'.\n"
        "The exit status is 1, with the outputs written, if the drape is not good.",
    .examples = examples,
    .option_groups = OPTIONS_DRAPE | OPTIONS_REPORT,
    .load_and_run = drape,
};
