/* The entry points for input: choosing a reader, and what all readers share. */
#include "core/names.h"
#include "core/platform/text.h"
#include "core/validate.h"
#include "io/scene/dressed.h"
#include "io/scene/scene.h"
#include "io/scene/sections.h"
#include "io/text/words.h"
#include "io/xsp/read.h"
#include "io/xsp/settings.h"
#include "io/yaml/override.h"
#include "io/yaml/parse.h"
#include "weft/files.h"
#include "weft/world.h"

#include <string.h>

/* What a load has made so far. Its caller releases that, also after a failure. */
typedef struct loader {
    const char *path;
    const char *text; /* in place of the file's, or NULL */
    weft_load_options options;
    weft_document document;
    weft_warnings warnings;
    weft_world *world;
} loader;

static const char *model_name(int32_t index) {
    static const char *const names[] = {"penalty", "xspringies"};
    return (size_t)index < WEFT_COUNT_OF(names) ? names[index] : NULL;
}

const char *weft_model_name(weft_springies_model model) {
    return model_name((int32_t)model);
}

weft_status weft_find_model(const char *name, weft_springies_model *model, weft_error *error) {
    const int32_t index = weft_find_name("model", name, model_name, error);
    if (index < 0) return WEFT_BAD_INPUT;
    *model = (weft_springies_model)index;
    return WEFT_OK;
}

static weft_status apply_overrides(loader *load, weft_error *error) {
    for (int32_t i = 0; i < load->options.override_count; i++)
        WEFT_TRY(weft_document_override(&load->document, load->options.overrides[i],
                                        weft_scene_short_form, error));
    return WEFT_OK;
}

static void hand_over_callbacks(const loader *load) {
    weft_world_on_warning(load->world, load->options.warn, load->options.user);
    weft_world_on_cancel(load->world, load->options.cancel, load->options.cancel_user);
}

static weft_status build_scene(loader *load, weft_error *error) {
    if (load->options.model != WEFT_MODEL_PENALTY)
        return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: the xspringies model is for .xsp files only",
                         load->path);
    const weft_node *root = &load->document.root;
    WEFT_TRY(weft_scene_create_world(root, &load->world, error));
    hand_over_callbacks(load);
    return weft_scene_build(root, load->world, &load->warnings, error);
}

/* Makes the document the scene "cloth: [{KEY: PATH}]". */
static weft_status stand_for_cloth(loader *load, const char *key, weft_error *error) {
    const weft_place place = {load->path, 0};
    const weft_node levels[] = {{WEFT_NODE_MAP, 1, "cloth", .place = place},
                                {WEFT_NODE_LIST, 1, "cloth", .place = place},
                                {WEFT_NODE_MAP, 1, "scene", .place = place}};
    weft_node *root = &load->document.root;
    *root = (weft_node){WEFT_NODE_SCALAR, 0, key, .text = load->path, .place = place};
    for (size_t i = 0; i < WEFT_COUNT_OF(levels); i++) {
        const weft_node *inner = weft_document_copy_nodes(&load->document, root, 1, 0);
        if (!inner) return WEFT_OUT_OF_MEMORY(error);
        *root = levels[i];
        root->items = inner;
    }
    return WEFT_OK;
}

/* The file may be a sewing pattern, which no scene is like. */
static weft_status read_yaml(loader *load, weft_error *error) {
    weft_node *root = &load->document.root;
    WEFT_TRY(load->text ? weft_parse_yaml_content(&load->document, load->text, root, error)
                        : weft_parse_yaml_file(&load->document, root, error));
    if (load->text && !strpbrk(load->text, "\r\n") &&
        !weft_document_place_by_paths(&load->document))
        return WEFT_OUT_OF_MEMORY(error);
    if (!load->text && weft_node_find(root, "pattern"))
        WEFT_TRY(stand_for_cloth(load, "pattern", error));
    return apply_overrides(load, error);
}

static weft_status load_yaml(loader *load, weft_error *error) {
    WEFT_TRY(read_yaml(load, error));
    return build_scene(load, error);
}

/* Its pins are `auto` unless an override gives some. */
static weft_status load_obj(loader *load, weft_error *error) {
    const weft_node *root = &load->document.root;
    WEFT_TRY(stand_for_cloth(load, "mesh", error));
    WEFT_TRY(apply_overrides(load, error));

    const weft_node *cloths = weft_node_find(root, "cloth");
    if (cloths && cloths->count > 0 && !weft_node_find(&cloths->items[0], "pins"))
        WEFT_TRY(weft_document_override(&load->document, "cloth.0.pins=auto", weft_scene_short_form,
                                        error));
    return build_scene(load, error);
}

static weft_status load_xsp(loader *load, weft_error *error) {
    WEFT_TRY(weft_world_create(2, &load->world, error));
    hand_over_callbacks(load);
    WEFT_TRY(weft_xsp_read(load->path, &load->options, load->world, error));
    WEFT_TRY(apply_overrides(load, error));
    return weft_scene_adjust(&load->document.root, load->world, &load->warnings, error);
}

static const struct {
    const char *extension;
    weft_status (*load)(loader *load, weft_error *error);
} formats[] = {
    {".yaml", load_yaml},  {".yml", load_yaml}, {".json", load_yaml},  {".xsp", load_xsp},
    {".xsp.gz", load_xsp}, {".obj", load_obj},  {".obj.gz", load_obj},
};

static weft_status load_by_extension(loader *load, weft_error *error) {
    char known[128] = "";
    for (size_t i = 0; i < WEFT_COUNT_OF(formats); i++) {
        if (weft_has_extension(load->path, formats[i].extension))
            return formats[i].load(load, error);
        weft_append_to_list(known, sizeof known, formats[i].extension);
    }
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: unknown kind of scene; the extensions are %s",
                     load->path, known);
}

static weft_status run_loader(loader *load, const weft_load_options *options,
                              weft_status (*job)(loader *, weft_error *), weft_error *error) {
    load->options = (weft_load_options)WEFT_LOAD_OPTIONS_INIT;
    if (options) WEFT_TRY(weft_read_sized(&load->options, options, "weft_load_options", error));
    load->warnings = (weft_warnings){.warn = load->options.warn, .user = load->options.user};
    load->document.root = weft_null_node("scene", (weft_place){load->path, 1});

    weft_locale *host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    const weft_status status = job(load, error);
    weft_leave_c_locale(host_locale);
    weft_arena_release(&load->warnings.arena);
    return status;
}

static weft_status load_world(loader *load, const weft_load_options *options, weft_world **world,
                              weft_error *error) {
    const weft_status status =
        run_loader(load, options, load->text ? load_yaml : load_by_extension, error);
    weft_document_release(&load->document);
    if (status != WEFT_OK) weft_world_destroy(load->world);
    *world = status == WEFT_OK ? load->world : NULL;
    return status;
}

weft_status weft_world_load(const char *path, const weft_load_options *options, weft_world **world,
                            weft_error *error) {
    return load_world(&(loader){.path = path}, options, world, error);
}

weft_status weft_world_load_text(const char *text, const char *name,
                                 const weft_load_options *options, weft_world **world,
                                 weft_error *error) {
    return load_world(&(loader){.path = name, .text = text}, options, world, error);
}

weft_status weft_save_dressed_scene(const char *path, const weft_load_options *options,
                                    const char *mesh, const char *new_path, weft_error *error) {
    loader load = {.path = path};
    weft_status status = run_loader(&load, options, read_yaml, error);
    if (status == WEFT_OK)
        status = weft_write_dressed_scene(&load.document.root, mesh, new_path, error);
    weft_document_release(&load.document);
    return status;
}

weft_status weft_world_create_springies(weft_springies_model model, weft_world **world,
                                        weft_error *error) {
    const weft_xsp_values defaults = weft_xsp_defaults(model);
    WEFT_TRY(weft_world_create(2, world, error));
    const weft_status status = weft_xsp_apply_settings(&defaults, *world, error);
    if (status == WEFT_OK) return WEFT_OK;
    weft_world_destroy(*world);
    *world = NULL;
    return status;
}

weft_status weft_world_set_option(weft_world *world, const char *key, const char *value,
                                  weft_error *error) {
    const weft_node item = {.kind = WEFT_NODE_SCALAR, .key = key, .text = value};
    const weft_node map = {.kind = WEFT_NODE_MAP, .key = "simulation", .count = 1, .items = &item};
    const weft_scene_reader reader = {world, .error = error};

    weft_locale *host_locale = NULL;
    WEFT_TRY(weft_enter_c_locale(&host_locale, error));
    const weft_status status = weft_read_simulation(&reader, &map, NULL);
    weft_leave_c_locale(host_locale);
    return status;
}
