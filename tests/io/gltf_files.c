#include "io/gltf_files.h"

#include <stdio.h>
#include <string.h>

static uint8_t binary[4096];
static size_t binary_size;
static char views[4096], accessors[4096];
static int32_t view_count;

void add_view(const void *bytes, size_t size, int32_t stride, const char *accessor) {
    const char *comma = view_count++ > 0 ? "," : "";
    char step[32] = "";
    if (stride > 0) snprintf(step, sizeof step, ",'byteStride':%d", stride);
    snprintf(strchr(views, '\0'), 128, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", comma,
             binary_size, size, step);
    snprintf(strchr(accessors, '\0'), 512, "%s{%s}", comma, accessor);
    memcpy(binary + binary_size, bytes, size);
    binary_size += (size + 3) / 4 * 4;
}

void add_floats(const char *type, const float *numbers, size_t size, const char *more) {
    const size_t width = *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
    char accessor[400];
    snprintf(accessor, sizeof accessor,
             "'bufferView':%d,'componentType':%d,'type':'%s','count':%zu%s", view_count, FLOAT,
             type, size / sizeof(float) / width, more);
    add_view(numbers, size, 0, accessor);
}

static void write_glb(const char *path, const char *text) {
    const uint32_t length = (uint32_t)strlen(text), size = (uint32_t)binary_size;
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fwrite((const uint32_t[]){0x46546C67, 2, 28 + length + size, length, 0x4E4F534A}, 4, 5, file);
    fputs(text, file);
    fwrite((const uint32_t[]){size, 0x004E4942}, 4, 2, file);
    fwrite(binary, 1, size, file);
    assert_int_equal(fclose(file), 0);
}

void write_gltf(const char *path, const char *format, ...) {
    const bool is_glb = strstr(path, ".glb");
    char members[4096], text[16384];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(members, sizeof members, format, arguments);
    va_end(arguments);
    const int length = snprintf(
        text, sizeof text,
        "{'asset':{'version':'2.0'},'buffers':[{%s'byteLength':%zu}],\n'bufferViews':[%s],\n"
        "'accessors':[%s],\n%s}   ",
        is_glb ? "" : "'uri':'the%20data.bin',", binary_size, views, accessors, members);
    text[length - length % 4] = '\0';
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    if (is_glb) {
        write_glb(path, text);
    } else {
        write_text(path, text);
        write_bytes("the data.bin", binary, binary_size);
    }
    binary_size = view_count = 0;
    *views = *accessors = '\0';
}

weft_world *load_body(const char *format, ...) {
    char keys[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(keys, sizeof keys, format, arguments);
    va_end(arguments);
    return load_under((void *[]){NULL},
                      "simulation: {preroll: 2}\nparticles: [{position: [9, 9, 9]}]\n"
                      "colliders: [{mesh: {%s}}]",
                      keys);
}

weft_collider_surface body_surface(const weft_world *world) {
    weft_collider_surface surface = WEFT_COLLIDER_SURFACE_INIT;
    assert_ok(weft_world_get_collider_surface(world, 0, &surface, &test_error));
    return surface;
}

const double *body_at(const weft_world *world, double time) {
    static double positions[3 * 10000];
    assert_in_range(body_surface(world).vertex_count, 1, COUNT_OF(positions) / 3);
    assert_ok(weft_world_collider_vertices(world, 0, time, positions, &test_error));
    return positions;
}
