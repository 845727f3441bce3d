/* A glTF file's JSON, and the numbers that it points to. */
#ifndef WEFT_IO_GLTF_DOCUMENT_H
#define WEFT_IO_GLTF_DOCUMENT_H

#include "core/memory.h"
#include "io/text/place.h"

#include <jansson.h>

typedef struct weft_bytes {
    const uint8_t *start;
    int64_t count;
} weft_bytes;

typedef struct weft_gltf_document {
    const char *path;
    weft_error *error;
    json_t *root;
    weft_bytes binary;   /* the chunk of a .glb */
    weft_bytes *buffers; /* each is loaded when it is first needed */
    weft_arena arena;    /* holds them */
} weft_gltf_document;

/* It starts with its path and its error. Close it also after a failure. Of the functions here, only
 * this one puts the path before its messages. */
weft_status weft_gltf_open(weft_gltf_document *file, weft_warning_callback *warn, void *user);
void weft_gltf_close(weft_gltf_document *file);

#define WEFT_GLTF_FAIL(file, ...) WEFT_FAIL((file)->error, WEFT_BAD_INPUT, __VA_ARGS__)

/* Returns `status`, and puts "mesh 3: " before the message if that is a failure. */
weft_status weft_gltf_within(const weft_gltf_document *file, const char *kind, size_t index,
                             weft_status status);

/* Of one of the document's lists, such as "nodes". */
int32_t weft_gltf_count(const weft_gltf_document *file, const char *list);
json_t *weft_gltf_item(const weft_gltf_document *file, const char *list, int32_t index);

/* `value` must be the number of an item of that list. */
weft_status weft_gltf_index(const weft_gltf_document *file, const json_t *value, const char *list,
                            int32_t *index);

/* These two leave their result as it is if the object lacks the key. */
weft_status weft_gltf_whole(const weft_gltf_document *file, const json_t *object, const char *key,
                            int64_t *number);
weft_status weft_gltf_numbers(const weft_gltf_document *file, const json_t *object, const char *key,
                              size_t count, double *numbers);

/* "" if the object has no such string. */
const char *weft_gltf_text(const json_t *object, const char *key);

/* A whole file, in the document's arena. */
weft_status weft_gltf_read_file(weft_gltf_document *file, const char *path, weft_bytes *bytes);

weft_status weft_gltf_buffer(weft_gltf_document *file, int32_t index, weft_bytes *bytes);

typedef struct weft_gltf_array {
    int32_t count;   /* of elements */
    double *numbers; /* [count][width], all finite */
} weft_gltf_array;

/* Reads the accessor whose number is `value`. `what` names it in messages. */
weft_status weft_gltf_read_array(weft_gltf_document *file, const json_t *value, const char *what,
                                 int32_t width, weft_arena *arena, weft_gltf_array *array);

/* An unsigned little-endian number of up to four bytes. */
static inline uint32_t weft_gltf_unsigned(const uint8_t *bytes, int32_t size) {
    uint32_t number = 0;
    for (int32_t i = 0; i < size; i++) number |= (uint32_t)bytes[i] << 8 * i;
    return number;
}

#endif
