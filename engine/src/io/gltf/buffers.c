/* The bytes of a buffer: the chunk of a .glb, a data URI, or another file. */
#include "core/platform/file.h"
#include "io/gltf/document.h"
#include "io/text/input.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_MIB = 2047 };

weft_status weft_gltf_read_file(weft_gltf_document *file, const char *path, weft_bytes *bytes) {
    WEFT_TRY(weft_check_input(path, MOST_MIB, file->error));
    FILE *stream = weft_file_open(path, WEFT_FILE_READ);
    if (!stream) return WEFT_FAIL_ON_FILE(path, "open", file->error);
    weft_file_info info = {0};
    const bool is_known = weft_inspect_file(stream, &info);
    uint8_t *start = WEFT_NEW(&file->arena, uint8_t, info.size);
    weft_status status = start ? WEFT_OK : WEFT_OUT_OF_MEMORY(file->error);
    if (start && !(is_known && weft_file_read_at(stream, 0, start, info.size)))
        status = WEFT_FAIL_ON_FILE(path, "read", file->error);
    fclose(stream);
    if (status == WEFT_OK) *bytes = (weft_bytes){start, info.size};
    return status;
}

/* Of the digits of base 64; or -1. */
static int32_t digit_value(char letter) {
    if (letter >= 'A' && letter <= 'Z') return letter - 'A';
    if (letter >= 'a' && letter <= 'z') return letter - 'a' + 26;
    if (letter >= '0' && letter <= '9') return letter - '0' + 52;
    return letter == '+' ? 62 : letter == '/' ? 63 : -1;
}

static weft_status decode_data(weft_gltf_document *file, const char *uri, weft_bytes *bytes) {
    static const char marker[] = ";base64,";
    const char *text = strstr(uri, marker);
    if (!text) return WEFT_GLTF_FAIL(file, "its data URI is not in base 64");
    uint8_t *start = WEFT_NEW(&file->arena, uint8_t, strlen(text)), *end = start;
    if (!start) return WEFT_OUT_OF_MEMORY(file->error);
    uint32_t bits = 0, bit_count = 0;
    for (text += strlen(marker); *text && *text != '='; text++) {
        const int32_t digit = digit_value(*text);
        if (digit < 0)
            return WEFT_GLTF_FAIL(file, "its data URI has a letter that is not of base 64");
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *end++ = (uint8_t)(bits >> bit_count);
    }
    *bytes = (weft_bytes){start, end - start};
    return WEFT_OK;
}

/* A % that starts no code stands for itself, as exporters that encode nothing leave it. */
static weft_status read_neighbour(weft_gltf_document *file, const char *uri, weft_bytes *bytes) {
    if (strstr(uri, "://"))
        return WEFT_GLTF_FAIL(file,
                              "%.200s is an address; save that file beside this one, and "
                              "give its name",
                              uri);
    char path[WEFT_PATH_BYTES];
    size_t length = weft_path_is_absolute(uri) ? 0 : weft_path_name(file->path) - file->path;
    if (length + strlen(uri) >= sizeof path) return WEFT_GLTF_FAIL(file, "its path is too long");
    memcpy(path, file->path, length);
    for (; *uri; uri++) {
        path[length++] = *uri;
        if (*uri != '%' || !isxdigit((unsigned char)uri[1]) || !isxdigit((unsigned char)uri[2]))
            continue;
        path[length - 1] = (char)strtol((const char[]){uri[1], uri[2], '\0'}, NULL, 16);
        uri += 2;
    }
    path[length] = '\0';
    return weft_gltf_read_file(file, path, bytes);
}

static weft_status load_buffer(weft_gltf_document *file, int32_t index, weft_bytes *bytes) {
    const json_t *buffer = weft_gltf_item(file, "buffers", index);
    const char *uri = weft_gltf_text(buffer, "uri");
    int64_t length = 0;
    WEFT_TRY(weft_gltf_whole(file, buffer, "byteLength", &length));
    if (strncmp(uri, "data:", strlen("data:")) == 0)
        WEFT_TRY(decode_data(file, uri, bytes));
    else if (*uri)
        WEFT_TRY(read_neighbour(file, uri, bytes));
    else if (index == 0 && file->binary.start)
        *bytes = file->binary;
    else
        return WEFT_GLTF_FAIL(file, "it has no 'uri', and is not the chunk of a .glb");
    if (bytes->count >= length) return WEFT_OK;
    return WEFT_GLTF_FAIL(file, "it is cut short, with %" PRId64 " of its %" PRId64 " bytes",
                          bytes->count, length);
}

weft_status weft_gltf_buffer(weft_gltf_document *file, int32_t index, weft_bytes *bytes) {
    weft_bytes *buffer = &file->buffers[index];
    if (!buffer->start)
        WEFT_TRY(weft_gltf_within(file, "buffer", index, load_buffer(file, index, buffer)));
    *bytes = *buffer;
    return WEFT_OK;
}
