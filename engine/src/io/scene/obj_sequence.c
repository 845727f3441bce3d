#include "io/scene/obj_sequence.h"

#include "core/platform/file.h"
#include "io/record/sources.h"
#include "weft/files.h"
#include "weft/obj.h"

/* A sequence starts below the first number, and no gap in it is longer than the second. */
enum { LATEST_START = 10000, LONGEST_GAP = 100 };

/* The lowest number from `first` up to `end` that has a file; or `end`. */
static int32_t find_frame(const char *pattern, int32_t first, int32_t end) {
    char path[WEFT_PATH_BYTES];
    weft_file_info info;
    while (first < end &&
           !(weft_frame_path(pattern, first, path, sizeof path) && weft_inspect_path(path, &info)))
        first++;
    return first;
}

static weft_status read_frame(const weft_scene_reader *reader, const char *path, const char *owner,
                              int32_t point_count, float *positions) {
    weft_obj *obj = NULL;
    weft_mesh mesh = WEFT_MESH_INIT;
    WEFT_TRY(weft_note_source(reader->world, path, reader->error));
    WEFT_TRY(weft_obj_load(path, NULL, NULL, &obj, reader->error));
    weft_obj_get_mesh(obj, &mesh);
    for (int32_t i = 0; mesh.vertex_count == point_count && i < 3 * point_count; i++)
        positions[i] = (float)mesh.positions[i];
    weft_obj_destroy(obj);
    if (mesh.vertex_count == point_count) return WEFT_OK;
    return WEFT_FAIL(reader->error, WEFT_BAD_INPUT,
                     "%s has %d vertices, and %s has %d; every frame must be the same mesh", path,
                     mesh.vertex_count, owner, point_count);
}

weft_status weft_read_obj_sequence(const weft_scene_reader *reader, const char *pattern,
                                   const char *owner, weft_arena *arena, weft_point_cache *cache) {
    const int32_t first = find_frame(pattern, 0, LATEST_START);
    if (first == LATEST_START)
        return WEFT_FAIL(reader->error, WEFT_IO_ERROR,
                         "%s: no file has this name with a number below %d", pattern, LATEST_START);
    int32_t end = first;
    while (find_frame(pattern, end, end + 1) == end) end++;
    const int32_t next = find_frame(pattern, end, end + LONGEST_GAP);
    if (next < end + LONGEST_GAP)
        return WEFT_FAIL(reader->error, WEFT_BAD_INPUT,
                         "%s: frame %d is missing, though frame %d is there", pattern, end, next);
    const size_t sample_size = 3 * (size_t)cache->point_count;
    float *positions = WEFT_NEW(arena, float, (end - first) * sample_size);
    if (!positions) return WEFT_OUT_OF_MEMORY(reader->error);
    cache->sample_count = end - first;
    cache->positions = positions;
    for (int32_t frame = first; frame < end; frame++, positions += sample_size) {
        char path[WEFT_PATH_BYTES];
        weft_frame_path(pattern, frame, path, sizeof path);
        WEFT_TRY(read_frame(reader, path, owner, cache->point_count, positions));
    }
    return WEFT_OK;
}
