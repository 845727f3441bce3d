#include "io/scene/point_cache.h"

#include "core/platform/file.h"
#include "io/record/sources.h"
#include "io/scene/mesh.h"
#include "io/scene/obj_sequence.h"
#include "io/scene/values.h"
#include "io/text/words.h"
#include "weft/files.h"
#include "world/world.h"

typedef struct cache_file {
    char path[WEFT_PATH_BYTES];
    double fps;
} cache_file;

static bool is_obj_sequence(const char *path) {
    return weft_is_sequence(path) &&
           (weft_has_extension(path, ".obj") || weft_has_extension(path, ".obj.gz"));
}

static weft_status read_cache_path(const weft_scene_reader *reader, const weft_node *node,
                                   void *target) {
    WEFT_TRY(weft_read_path(reader, node, target));
    if (is_obj_sequence(target)) return WEFT_OK;
    if (!weft_has_extension(target, ".pc2"))
        return WEFT_MISMATCH(reader, node, "a .pc2 file, or a sequence such as body%04d.obj");
    return weft_note_source(reader->world, target, reader->error);
}

static const weft_key cache_keys[] = {
    {"file", read_cache_path, offsetof(cache_file, path), .required = true},
    {"fps", weft_read_real_or_auto, offsetof(cache_file, fps), false},
    {0},
};

static weft_status read_samples(weft_replay *replay, weft_arena *arena, weft_point_cache *cache,
                                weft_error *error) {
    const int32_t points = weft_replay_particle_count(replay),
                  count = (int32_t)weft_replay_frame_count(replay);
    const size_t sample_size = 3 * (size_t)points;
    double *sample = WEFT_NEW(arena, double, sample_size);
    float *positions = WEFT_NEW(arena, float, count *sample_size);
    if (arena->failed) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t k = 0; k < count; k++) {
        WEFT_TRY(weft_replay_read(replay, k, sample, error));
        for (size_t i = 0; i < sample_size; i++) positions[k * sample_size + i] = (float)sample[i];
    }
    /* The header may put several frames between two samples. */
    const double rate = count > 1 ? 1 / weft_replay_frame_time(replay, 1) : 1;
    *cache = (weft_point_cache){sizeof *cache, points, count, positions, rate};
    return WEFT_OK;
}

weft_status weft_read_point_cache(const weft_scene_reader *reader, const weft_node *node,
                                  const char *owner, int32_t vertices, weft_arena *arena,
                                  weft_point_cache *cache) {
    cache_file file = {.fps = WEFT_AUTO};
    WEFT_TRY(node->kind == WEFT_NODE_SCALAR ? read_cache_path(reader, node, file.path)
                                            : weft_read_map(reader, node, cache_keys, &file));
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(reader->world, &settings);
    weft_replay_options options = WEFT_REPLAY_OPTIONS_INIT;
    options.fps = file.fps == WEFT_AUTO ? weft_frame_rate(&settings) : file.fps;
    if (is_obj_sequence(file.path)) {
        *cache = (weft_point_cache){sizeof *cache, vertices, .fps = options.fps};
        return weft_locate(node->place,
                           weft_read_obj_sequence(reader, file.path, owner, arena, cache),
                           reader->error);
    }
    weft_replay *replay = NULL;
    weft_status status = weft_replay_open(file.path, &options, &replay, reader->error);
    if (status == WEFT_OK && weft_replay_particle_count(replay) != vertices)
        status = WEFT_FAIL(reader->error, WEFT_BAD_INPUT,
                           "%s has %d points, and %s has %d vertices; export both from the same "
                           "object, with the same modifiers",
                           file.path, weft_replay_particle_count(replay), owner, vertices);
    if (status == WEFT_OK) status = read_samples(replay, arena, cache, reader->error);
    weft_replay_close(replay);
    return weft_locate(node->place, status, reader->error);
}
