#include "io/scene/dressed.h"

#include "io/record/draft.h"
#include "io/scene/mesh.h"

#include <string.h>
#include <yaml.h>

typedef struct scene_writer {
    yaml_emitter_t emitter;
    const weft_node *pattern;
    const char *mesh;
    char own_path[WEFT_PATH_BYTES]; /* resolved */
    weft_error *error;
    bool failed;
} scene_writer;

static void emit(scene_writer *self, yaml_event_t *event, int is_made) {
    if (!is_made || !yaml_emitter_emit(&self->emitter, event)) self->failed = true;
}

static void write_text(scene_writer *self, const char *text) {
    yaml_event_t event;
    emit(self, &event,
         yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1,
                                      YAML_ANY_SCALAR_STYLE));
}

static void open_collection(scene_writer *self, bool is_map, bool on_one_line) {
    yaml_event_t event;
    emit(self, &event,
         is_map ? yaml_mapping_start_event_initialize(&event, NULL, NULL, 1,
                                                      on_one_line ? YAML_FLOW_MAPPING_STYLE
                                                                  : YAML_BLOCK_MAPPING_STYLE)
                : yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                                       on_one_line ? YAML_FLOW_SEQUENCE_STYLE
                                                                   : YAML_BLOCK_SEQUENCE_STYLE));
}

static void close_collection(scene_writer *self, bool is_map) {
    yaml_event_t event;
    emit(self, &event,
         is_map ? yaml_mapping_end_event_initialize(&event)
                : yaml_sequence_end_event_initialize(&event));
}

/* Only its folder is resolved, since the name may be that of a sequence. */
static weft_status write_path(scene_writer *self, const char *path) {
    char given[WEFT_PATH_BYTES], folder[WEFT_PATH_BYTES], whole[2 * WEFT_PATH_BYTES];
    char relative[4 * WEFT_PATH_BYTES] = "";
    const char *name = weft_path_name(path);
    snprintf(given, sizeof given, "%.*s.", (int)(name - path), path);
    if (!weft_path_resolve(given, folder)) return WEFT_FAIL_ON_FILE(path, "find", self->error);
    snprintf(whole, sizeof whole, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
    size_t shared = 0, length = 0;
    for (size_t i = 0; whole[i] && whole[i] == self->own_path[i]; i++)
        if (whole[i] == '/') shared = i + 1;
    for (const char *rest = self->own_path + shared; shared > 1 && *rest; rest++)
        if (*rest == '/') length += snprintf(relative + length, sizeof relative - length, "../");
    snprintf(relative + length, sizeof relative - length, "%s", whole + (shared > 1 ? shared : 0));
    write_text(self, relative);
    return WEFT_OK;
}

static bool names_file(const weft_node *owner, const weft_node *node) {
    static const char *const keys[] = {"file",  "mesh",    "pattern", "start",
                                       "cache", "texture", "follow",  "weights"};
    if (owner->kind != WEFT_NODE_MAP || weft_node_is_null(node) ||
        strcmp(owner->key, "fabrics") == 0)
        return false;
    for (size_t i = 0; i < WEFT_COUNT_OF(keys); i++)
        if (strcmp(node->key, keys[i]) == 0) return true;
    return strcmp(owner->key, "maps") == 0;
}

static weft_status write_mesh(scene_writer *self) {
    static const char *const rest[] = {"rest", "uv", "grain", "90"};
    write_text(self, "mesh");
    open_collection(self, true, true);
    write_text(self, "file");
    WEFT_TRY(write_path(self, self->mesh));
    for (size_t i = 0; i < WEFT_COUNT_OF(rest); i++) write_text(self, rest[i]);
    close_collection(self, true);
    return WEFT_OK;
}

static weft_status write_scalar(scene_writer *self, const weft_node *owner, const weft_node *node) {
    char path[WEFT_PATH_BYTES];
    if (!names_file(owner, node)) {
        write_text(self, node->text);
        return WEFT_OK;
    }
    WEFT_TRY(weft_read_path(&(weft_scene_reader){.error = self->error}, node, path));
    return write_path(self, path);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
static weft_status write_collection(scene_writer *self, const weft_node *node) {
    const bool is_map = node->kind == WEFT_NODE_MAP;
    bool is_flat = true;
    for (int32_t i = 0; i < node->count; i++) is_flat &= node->items[i].kind == WEFT_NODE_SCALAR;
    open_collection(self, is_map, is_flat);
    for (const weft_node *item = node->items; item < node->items + node->count; item++) {
        if (item == self->pattern) {
            WEFT_TRY(write_mesh(self));
            continue;
        }
        if (is_map) write_text(self, item->key);
        WEFT_TRY(item->kind == WEFT_NODE_SCALAR ? write_scalar(self, node, item)
                                                : write_collection(self, item));
    }
    close_collection(self, is_map);
    return WEFT_OK;
}

static weft_status write_document(scene_writer *self, const weft_node *root, FILE *file) {
    yaml_event_t event;
    if (!yaml_emitter_initialize(&self->emitter)) return WEFT_OUT_OF_MEMORY(self->error);
    yaml_emitter_set_output_file(&self->emitter, file);
    yaml_emitter_set_unicode(&self->emitter, 1);
    yaml_emitter_set_width(&self->emitter, -1);
    emit(self, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(self, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1));
    const weft_status status = write_collection(self, root);
    emit(self, &event, yaml_document_end_event_initialize(&event, 1));
    emit(self, &event, yaml_stream_end_event_initialize(&event));
    yaml_emitter_delete(&self->emitter);
    return status;
}

static weft_status spare_inputs(const weft_node *root, const weft_node *pattern, const char *path,
                                weft_error *error) {
    const weft_node *file = weft_node_find(pattern, "file");
    char pattern_path[WEFT_PATH_BYTES];
    WEFT_TRY(
        weft_read_path(&(weft_scene_reader){.error = error}, file ? file : pattern, pattern_path));
    const char *const inputs[] = {root->place.source, pattern_path};
    weft_file_info target, input;
    for (size_t i = 0; i < WEFT_COUNT_OF(inputs); i++)
        if (weft_inspect_path(path, &target) && weft_inspect_path(inputs[i], &input) &&
            weft_is_same_file(&input, &target))
            return WEFT_FAIL(error, WEFT_BAD_INPUT,
                             "%s: an output may not overwrite the scene or its pattern", path);
    return WEFT_OK;
}

weft_status weft_write_dressed_scene(const weft_node *root, const char *mesh, const char *path,
                                     weft_error *error) {
    const weft_node *cloths = weft_node_find(root, "cloth");
    scene_writer self = {.mesh = mesh, .error = error};
    if (cloths && cloths->count > 0) self.pattern = weft_node_find_given(cloths->items, "pattern");
    if (!self.pattern) return WEFT_FAIL_AT(root->place, error, "its first cloth is no 'pattern'");
    WEFT_TRY(spare_inputs(root, self.pattern, path, error));
    weft_draft draft;
    if (!weft_draft_aim(&draft, path) || !weft_draft_create(&draft))
        return WEFT_FAIL_ON_FILE(path, "write", error);
    weft_status status = weft_path_resolve(draft.path, self.own_path)
                             ? write_document(&self, root, draft.file)
                             : WEFT_FAIL_ON_FILE(path, "write", error);
    if (status == WEFT_OK && self.failed)
        status =
            WEFT_FAIL(error, WEFT_IO_ERROR,
                      "%s: cannot write: the disk is full, or a file's name is not UTF-8", path);
    if (status != WEFT_OK)
        weft_draft_discard(&draft);
    else if (!weft_draft_commit(&draft))
        status = WEFT_FAIL_ON_FILE(path, "write", error);
    return status;
}
