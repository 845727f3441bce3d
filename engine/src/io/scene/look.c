#include "io/scene/look.h"

#include "core/platform/file.h"
#include "io/record/sources.h"
#include "io/scene/mesh.h"
#include "io/scene/values.h"
#include "weft/look.h"

#include <stdlib.h>
#include <string.h>

static const char COLOR_FORMS[] = "\"#rrggbb\", with the quotes, or three numbers from 0 to 1";

static weft_status read_channels(const weft_scene_reader *reader, const weft_node *node,
                                 double color[3]) {
    WEFT_TRY(weft_require_numbers(reader, node, 3));
    for (int32_t i = 0; i < 3; i++) {
        WEFT_TRY(weft_read_real(reader, &node->items[i], &color[i]));
        if (!(color[i] >= 0 && color[i] <= 1))
            return WEFT_MISMATCH(reader, &node->items[i], COLOR_FORMS);
    }
    return WEFT_OK;
}

/* As in CSS, "#rgb" doubles each digit. The # may be left out. */
static weft_status read_hexadecimal(const weft_scene_reader *reader, const weft_node *node,
                                    double color[3]) {
    const char *digits = node->text + (node->text[0] == '#');
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 6))
        return WEFT_MISMATCH(reader, node, COLOR_FORMS);
    const unsigned long base = count == 3 ? 16 : 256;
    unsigned long value = strtoul(digits, NULL, 16);
    for (int32_t i = 2; i >= 0; i--, value /= base)
        color[i] = (double)(value % base) / (double)(base - 1);
    return WEFT_OK;
}

/* An empty value is refused: to YAML, a colour without its quotes is a comment. */
static weft_status read_color(const weft_scene_reader *reader, const weft_node *node,
                              weft_look *look) {
    if (weft_node_is_null(node) && node->text[0]) return WEFT_OK;
    look->has_color = true;
    if (node->kind == WEFT_NODE_LIST) return read_channels(reader, node, look->color);
    if (node->kind == WEFT_NODE_SCALAR) return read_hexadecimal(reader, node, look->color);
    return WEFT_MISMATCH(reader, node, COLOR_FORMS);
}

typedef struct texture_file {
    char path[WEFT_PATH_BYTES];
    double size;
} texture_file;

static weft_status read_size(const weft_scene_reader *reader, const weft_node *node, void *target) {
    double *size = target;
    if (weft_node_is_null(node) || (weft_read_real(reader, node, size) == WEFT_OK && *size > 0))
        return WEFT_OK;
    return WEFT_MISMATCH(reader, node, "the width of one repeat in metres, such as 0.2");
}

static const weft_key texture_keys[] = {
    {"file", weft_read_path, offsetof(texture_file, path), .required = true},
    {"size", read_size, offsetof(texture_file, size), false},
    {0},
};

weft_status weft_read_look(const weft_scene_reader *reader, const weft_node *cloth) {
    const weft_node *color = weft_node_find(cloth, "color");
    const weft_node *texture = weft_node_find_given(cloth, "texture");
    weft_look look = WEFT_LOOK_INIT;
    texture_file file = {.size = 0};
    if (color) WEFT_TRY(read_color(reader, color, &look));
    if (texture) {
        WEFT_TRY(texture->kind == WEFT_NODE_SCALAR
                     ? weft_read_path(reader, texture, file.path)
                     : weft_read_map(reader, texture, texture_keys, &file));
        WEFT_TRY(weft_note_source(reader->world, file.path, reader->error));
        look.texture = file.path;
        look.texture_size = file.size;
    }
    const int32_t newest = weft_world_cloth_count(reader->world) - 1;
    return weft_locate(cloth->place,
                       weft_world_set_look(reader->world, newest, &look, reader->error),
                       reader->error);
}
