/* weft view: the window. */
#include "viewer/view.h"
#include "command.h"
#include "device.h"
#include "interrupt.h"
#include "look_options.h"
#include "render/image.h"

#include <stdlib.h>
#include <string.h>

typedef struct name_list {
    char **names;
    int32_t count;
} name_list;

/* Without memory the name is left out. */
static void add_name(void *user, const char *name, const char *path) {
    (void)path;
    name_list *list = user;
    char **grown = reallocarray(list->names, list->count + 1, sizeof *grown);
    if (!grown) return;
    list->names = grown;
    grown[list->count] = strdup(name);
    if (grown[list->count]) list->count++;
}

static weft_status load_document(const void *given, viewer_document *document, weft_error *error) {
    static const options NONE = {0};
    scene loaded;
    const weft_status status = scene_open(document->name, document->has_options ? given : &NONE,
                                          print_warning, NULL, &loaded, error);
    memcpy(document->path, loaded.path, sizeof document->path);
    document->world = loaded.world;
    document->has_given_step = document->has_options && options_setting(given, "dt");
    return status == WEFT_OK ? image_check_textures(loaded.world, error) : status;
}

static exit_status read_comparison(const scene *loaded, const options *given,
                                   viewer_method *method) {
    weft_error error;
    if (method_read_pair(method, given->compare, &error) != WEFT_OK ||
        method_check(method, loaded->world, &error) != WEFT_OK)
        return REFUSE("--compare %s: %s", given->compare, error.message);
    return STATUS_SUCCESS;
}

static exit_status view(const scene *loaded, const options *given) {
    look chosen;
    weft_error error;
    viewer_method method = method_of(loaded->world);
    exit_status status = look_read(given, &chosen);
    if (options_setting(given, "dt")) method_honour_step(&method);
    if (status == STATUS_SUCCESS)
        status = report(image_check_textures(loaded->world, &error), &error);
    if (status == STATUS_SUCCESS) status = device_check(loaded, given);
    if (status == STATUS_SUCCESS && given->compare)
        status = read_comparison(loaded, given, &method);
    if (status != STATUS_SUCCESS) return status;
    device_announce(loaded, given);

    name_list bundled = {0};
    scene_visit_names(add_name, &bundled);
    const view_request request = {
        .name = loaded->name,
        .path = loaded->path,
        .world = loaded->world,
        .method = method,
        .library = {load_document, given, (const char *const *)bundled.names, bundled.count},
        .size = chosen.size,
        .style = chosen.style,
        .is_interrupted = interrupt_is_pending};
    interrupt_defer();
    status = report(view_run(&request, &error), &error);
    for (int32_t i = 0; i < bundled.count; i++) free(bundled.names[i]);
    free(bundled.names);
    interrupt_deliver();
    return status;
}

static const char *const examples[] = {"hang", "flag --show strain",
                                       "oscillator --compare forward-euler,verlet", NULL};

const command view_command = {
    .name = "view",
    .operand = "[SCENE]",
    .summary = "Watch a scene in a window, pull at it, tune it and edit it",
    .examples = examples,
    .option_groups = OPTIONS_SCENE | OPTIONS_DEVICE | OPTIONS_LOOK | OPTIONS_VIEW,
    .default_scene = "hang",
    .run = view,
};
