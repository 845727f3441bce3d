/* Typed, strided and sparse views of buffers, as arrays of doubles. */
#include "io/gltf/document.h"

#include <math.h>
#include <string.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct element_type {
    int64_t component;
    int32_t size, width; /* the bytes of a component, and the components of an element */
    bool normalized;
} element_type;

static weft_status read_type(const weft_gltf_document *file, const json_t *object,
                             element_type *type) {
    WEFT_TRY(weft_gltf_whole(file, object, "componentType", &type->component));
    if (type->component < BYTE || type->component > FLOAT || type->component == UNSIGNED_INT - 1)
        return WEFT_GLTF_FAIL(file, "its 'componentType' is not one of glTF's");
    type->size = type->component < SHORT ? 1 : type->component < UNSIGNED_INT ? 2 : 4;
    type->normalized = json_is_true(json_object_get(object, "normalized"));
    return WEFT_OK;
}

static double decode(const uint8_t *bytes, const element_type *type) {
    const uint32_t bits = weft_gltf_unsigned(bytes, type->size);
    if (type->component == FLOAT) {
        float number = 0;
        memcpy(&number, &bits, sizeof number);
        return (double)number;
    }
    const double range = (double)(INT64_C(1) << 8 * type->size);
    if (type->component != BYTE && type->component != SHORT)
        return type->normalized ? bits / (range - 1) : bits;
    const double number = bits < range / 2 ? bits : bits - range;
    return type->normalized ? fmax(number / (range / 2 - 1), -1) : number;
}

/* `object` has the number of a view, and perhaps an offset into it. */
static weft_status read_view(weft_gltf_document *file, const json_t *object,
                             const element_type *type, int64_t count, weft_arena *arena,
                             double **numbers) {
    const int64_t element = (int64_t)type->size * type->width;
    int64_t offset = 0, view_offset = 0, view_length = 0, stride = 0;
    int32_t index = 0;
    weft_bytes buffer = {0};
    WEFT_TRY(weft_gltf_index(file, json_object_get(object, "bufferView"), "bufferViews", &index));
    const json_t *view = weft_gltf_item(file, "bufferViews", index);
    WEFT_TRY(weft_gltf_whole(file, object, "byteOffset", &offset));
    WEFT_TRY(weft_gltf_whole(file, view, "byteOffset", &view_offset));
    WEFT_TRY(weft_gltf_whole(file, view, "byteLength", &view_length));
    WEFT_TRY(weft_gltf_whole(file, view, "byteStride", &stride));
    WEFT_TRY(weft_gltf_index(file, json_object_get(view, "buffer"), "buffers", &index));
    WEFT_TRY(weft_gltf_buffer(file, index, &buffer));
    if (stride == 0) stride = element;
    if (stride < element) return WEFT_GLTF_FAIL(file, "its elements are longer than their stride");
    if (view_offset + view_length > buffer.count ||
        offset + (count - 1) * stride + element > view_length)
        return WEFT_GLTF_FAIL(file, "it runs past the end of its buffer");
    double *to = *numbers = WEFT_NEW(arena, double, (size_t)count * type->width);
    if (!to) return WEFT_OUT_OF_MEMORY(file->error);
    for (int64_t i = 0; i < count; i++)
        for (int64_t k = 0; k < element; k += type->size) {
            *to = decode(buffer.start + view_offset + offset + i * stride + k, type);
            if (!isfinite(*to++)) return WEFT_GLTF_FAIL(file, "it has a number that is not finite");
        }
    return WEFT_OK;
}

static weft_status apply_sparse(weft_gltf_document *file, const json_t *sparse,
                                const element_type *type, weft_arena *scratch,
                                const weft_gltf_array *array) {
    const json_t *indices = json_object_get(sparse, "indices");
    element_type index_type = {.width = 1};
    int64_t count = 0;
    double *places = NULL, *values = NULL;
    WEFT_TRY(weft_gltf_whole(file, sparse, "count", &count));
    WEFT_TRY(read_type(file, indices, &index_type));
    WEFT_TRY(read_view(file, indices, &index_type, count, scratch, &places));
    WEFT_TRY(read_view(file, json_object_get(sparse, "values"), type, count, scratch, &values));
    for (int64_t i = 0; i < count; i++) {
        if (places[i] < 0 || places[i] >= array->count)
            return WEFT_GLTF_FAIL(file, "it replaces element %g of %d", places[i], array->count);
        WEFT_COPY_ITEMS(array->numbers + (ptrdiff_t)places[i] * type->width,
                        values + i * type->width, type->width);
    }
    return WEFT_OK;
}

static weft_status read_accessor(weft_gltf_document *file, const json_t *accessor, int32_t width,
                                 weft_arena *arena, weft_gltf_array *array) {
    const char *shape = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
    if (strcmp(weft_gltf_text(accessor, "type"), shape) != 0)
        return WEFT_GLTF_FAIL(file, "its type must be %s", shape);
    element_type type = {.width = width};
    int64_t count = 0;
    WEFT_TRY(read_type(file, accessor, &type));
    WEFT_TRY(weft_gltf_whole(file, accessor, "count", &count));
    array->count = (int32_t)count;
    if (json_object_get(accessor, "bufferView"))
        WEFT_TRY(read_view(file, accessor, &type, count, arena, &array->numbers));
    else
        array->numbers = WEFT_NEW(arena, double, (size_t)count *width);
    if (!array->numbers) return WEFT_OUT_OF_MEMORY(file->error);
    const json_t *sparse = json_object_get(accessor, "sparse");
    weft_arena scratch = {0};
    const weft_status status =
        sparse ? apply_sparse(file, sparse, &type, &scratch, array) : WEFT_OK;
    weft_arena_release(&scratch);
    return status;
}

weft_status weft_gltf_read_array(weft_gltf_document *file, const json_t *value, const char *what,
                                 int32_t width, weft_arena *arena, weft_gltf_array *array) {
    int32_t index = 0;
    weft_status status = weft_gltf_index(file, value, "accessors", &index);
    if (status == WEFT_OK)
        status = weft_gltf_within(
            file, "accessor", index,
            read_accessor(file, weft_gltf_item(file, "accessors", index), width, arena, array));
    if (status != WEFT_OK) weft_error_prefix(file->error, "%s: ", what);
    return status;
}
