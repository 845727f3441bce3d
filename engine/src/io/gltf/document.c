#include "io/gltf/document.h"

#include <math.h>
#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static bool starts_with(weft_bytes bytes, const char *start) {
    return bytes.count >= (int64_t)strlen(start) && memcmp(bytes.start, start, strlen(start)) == 0;
}

static weft_status split_glb(weft_gltf_document *file, weft_bytes whole, weft_bytes *text) {
    const int64_t length =
        whole.count < GLB_HEADER ? INT64_MAX : weft_gltf_unsigned(whole.start + 8, 4);
    if (length > whole.count) return WEFT_GLTF_FAIL(file, "the file is cut short");
    const uint32_t version = weft_gltf_unsigned(whole.start + 4, 4);
    if (version != 2)
        return WEFT_GLTF_FAIL(file, "this is glTF %u; export it as glTF 2.0", version);
    *text = (weft_bytes){0};
    for (int64_t at = GLB_HEADER; at + CHUNK_HEADER <= length;) {
        const uint8_t *header = whole.start + at;
        const weft_bytes chunk = {header + CHUNK_HEADER, weft_gltf_unsigned(header, 4)};
        at += CHUNK_HEADER + chunk.count;
        if (at > length) return WEFT_GLTF_FAIL(file, "a chunk runs past the end of the file");
        if (memcmp(header + 4, "JSON", 4) == 0 && !text->start) *text = chunk;
        if (memcmp(header + 4, "BIN", 4) == 0 && !file->binary.start) file->binary = chunk;
    }
    return text->start ? WEFT_OK : WEFT_GLTF_FAIL(file, "the file has no JSON chunk");
}

static weft_status parse(weft_gltf_document *file, weft_bytes text) {
    const bool is_glb = starts_with(text, "glTF");
    if (is_glb)
        WEFT_TRY(
            weft_locate((weft_place){file->path, 0}, split_glb(file, text, &text), file->error));
    const int64_t mark = starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    json_error_t fault;
    file->root =
        json_loadb((const char *)text.start + mark, text.count - mark,
                   JSON_DECODE_INT_AS_REAL | (is_glb ? JSON_DISABLE_EOF_CHECK : 0), &fault);
    if (file->root) return WEFT_OK;
    if (json_error_code(&fault) == json_error_out_of_memory) return WEFT_OUT_OF_MEMORY(file->error);
    const weft_place place = {file->path, is_glb || fault.line < 0 ? 0 : fault.line};
    return WEFT_FAIL_AT(place, file->error, "this is not glTF, which is JSON in UTF-8: %s",
                        fault.text);
}

/* Those that change only the look, and the one that allows integers for positions. */
static bool is_harmless(const char *extension) {
    static const char *const starts[] = {"KHR_materials_",       "EXT_materials_",  "KHR_texture_",
                                         "EXT_texture_",         "MSFT_texture_",   "KHR_lights_",
                                         "EXT_lights_",          "KHR_techniques_", "KHR_xmp",
                                         "KHR_mesh_quantization"};
    for (size_t i = 0; i < WEFT_COUNT_OF(starts); i++)
        if (strncmp(extension, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

static weft_status check_requirements(const weft_gltf_document *file) {
    const char *version = weft_gltf_text(json_object_get(file->root, "asset"), "version");
    if (!*version) return WEFT_GLTF_FAIL(file, "this is not glTF: it has no 'asset.version'");
    if (*version != '2')
        return WEFT_GLTF_FAIL(file, "this is glTF %.20s; export it as glTF 2.0", version);
    const json_t *required = json_object_get(file->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_harmless(name))
            return WEFT_GLTF_FAIL(
                file,
                "it needs the extension %.100s, which Weft does not read; export it without %s",
                name, strstr(name, "compression") ? "compression" : "that");
    }
    return WEFT_OK;
}

static void warn_of_extensions(const weft_gltf_document *file, weft_warning_callback *warn,
                               void *user) {
    static const char *const losses[][2] = {
        {"EXT_mesh_gpu_instancing", "each such mesh stands once"},
        {"KHR_animation_pointer", "what it animates stands still"}};
    const json_t *used = json_object_get(file->root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++)
        for (size_t k = 0; k < WEFT_COUNT_OF(losses); k++) {
            const char *name = json_string_value(json_array_get(used, i));
            if (!name || strcmp(name, losses[k][0]) != 0) continue;
            weft_error text;
            weft_error_set(&text, "%s: the extension %s is not read, so %s", file->path, name,
                           losses[k][1]);
            warn(user, text.message);
        }
}

weft_status weft_gltf_open(weft_gltf_document *file, weft_warning_callback *warn, void *user) {
    weft_bytes whole = {0};
    WEFT_TRY(weft_gltf_read_file(file, file->path, &whole));
    WEFT_TRY(parse(file, whole));
    WEFT_TRY(weft_locate((weft_place){file->path, 0}, check_requirements(file), file->error));
    if (warn) warn_of_extensions(file, warn, user);
    file->buffers = WEFT_NEW(&file->arena, weft_bytes, weft_gltf_count(file, "buffers"));
    return file->buffers ? WEFT_OK : WEFT_OUT_OF_MEMORY(file->error);
}

void weft_gltf_close(weft_gltf_document *file) {
    json_decref(file->root);
    weft_arena_release(&file->arena);
}

weft_status weft_gltf_within(const weft_gltf_document *file, const char *kind, size_t index,
                             weft_status status) {
    if (status != WEFT_OK) weft_error_prefix(file->error, "%s %zu: ", kind, index);
    return status;
}

int32_t weft_gltf_count(const weft_gltf_document *file, const char *list) {
    return (int32_t)json_array_size(json_object_get(file->root, list));
}

json_t *weft_gltf_item(const weft_gltf_document *file, const char *list, int32_t index) {
    return json_array_get(json_object_get(file->root, list), index);
}

static bool is_whole(const json_t *value, double limit) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < limit && number == floor(number);
}

weft_status weft_gltf_index(const weft_gltf_document *file, const json_t *value, const char *list,
                            int32_t *index) {
    const int32_t count = weft_gltf_count(file, list);
    if (!json_is_number(value))
        return WEFT_GLTF_FAIL(file, "it lacks the number of one of the %s", list);
    if (!is_whole(value, count))
        return WEFT_GLTF_FAIL(file, "it names number %g of the %s, and the file has %d",
                              json_number_value(value), list, count);
    *index = (int32_t)json_number_value(value);
    return WEFT_OK;
}

weft_status weft_gltf_whole(const weft_gltf_document *file, const json_t *object, const char *key,
                            int64_t *number) {
    const json_t *value = json_object_get(object, key);
    if (!value) return WEFT_OK;
    if (!is_whole(value, INT32_MAX))
        return WEFT_GLTF_FAIL(file, "'%s' needs a whole number from 0 to %d", key, INT32_MAX - 1);
    *number = (int64_t)json_number_value(value);
    return WEFT_OK;
}

weft_status weft_gltf_numbers(const weft_gltf_document *file, const json_t *object, const char *key,
                              size_t count, double *numbers) {
    const json_t *list = json_object_get(object, key);
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_size(list) != count || !json_is_number(json_array_get(list, i)))
            return WEFT_GLTF_FAIL(file, "'%s' needs a list of %zu numbers", key, count);
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return WEFT_OK;
}

const char *weft_gltf_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
