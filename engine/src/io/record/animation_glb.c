/* Every frame of the cloths as binary glTF 2.0. gltf_json.h has the layout. */
#include "core/platform/byte_order.h"
#include "core/platform/file.h"
#include "io/record/binary.h"
#include "io/record/format.h"
#include "io/record/gltf_json.h"
#include "io/text/place.h"
#include "weft/step.h"

#include <inttypes.h>

enum {
    JSON_START = 12 + 8, /* after the headers of the file and of the first chunk */
    MOST_FRAMES = 65536, /* a place in the table of weights has 32 bits */
    MOST_WEBGL_FRAMES =
        256 /* three.js has a target in each layer of a texture; WebGL 2 promises this many */
};

typedef struct glb_state {
    weft_arena memory; /* of the surfaces and the two arrays */
    weft_gltf gltf;
    double *normals; /* [particle][3] */
    float *first;    /* the shapes of frame 0 */
    bool warned_of_length;
} glb_state;

static weft_status build_surfaces(const weft_recording *recording, const weft_world *world,
                                  weft_error *error) {
    glb_state *state = recording->state;
    const weft_excerpt *excerpt = &recording->excerpt;
    weft_arena_release(&state->memory);
    weft_gltf *gltf = &state->gltf;
    *gltf = (weft_gltf){.surface_count = excerpt->cloth_count};
    gltf->surfaces = WEFT_NEW(&state->memory, weft_gltf_surface, gltf->surface_count);
    if (!gltf->surfaces) return WEFT_OUT_OF_MEMORY(error);
    for (int32_t s = 0; s < gltf->surface_count; s++) {
        const weft_excerpt_cloth cloth = weft_excerpt_get_cloth(excerpt, world, s);
        weft_gltf_surface *surface = &gltf->surfaces[s];
        if (!weft_gltf_surface_build(surface, &cloth, &state->memory))
            return WEFT_OUT_OF_MEMORY(error);
        WEFT_TRY(weft_world_get_look(world, cloth.number, &surface->look, error));
        gltf->corner_bytes += 4 * (int64_t)surface->corner_count;
        gltf->uv_bytes += surface->uvs ? 8 * (int64_t)surface->vertex_count : 0;
        gltf->frame_bytes += 24 * (int64_t)surface->vertex_count;
    }
    return WEFT_OK;
}

static bool can_hold(const weft_gltf *gltf, int64_t frames) {
    if (frames > MOST_FRAMES) return false;
    const int64_t json = weft_gltf_most_json_bytes(gltf, frames);
    /* A run may stop early, while its weights are dense. */
    const int64_t dense_frames = weft_gltf_is_sparse(frames) ? WEFT_GLTF_MOST_DENSE_FRAMES : frames;
    const int64_t most_bytes = UINT32_MAX - (JSON_START + json + 8);
    return weft_gltf_buffer_bytes(gltf, frames, true) <= most_bytes &&
           weft_gltf_buffer_bytes(gltf, dense_frames, false) <= most_bytes;
}

static void warn_of_length(const weft_recording *recording, int64_t frames) {
    glb_state *state = recording->state;
    if (frames <= MOST_WEBGL_FRAMES || state->warned_of_length) return;
    state->warned_of_length = true;
    weft_recording_warn(recording, "past 256 frames, a player on WebGL may not show the animation",
                        "; lower the time or the fps, or write a .pc2");
}

static weft_status admit(const weft_recording *recording, const weft_world *world, int64_t frames,
                         weft_error *error) {
    const glb_state *state = recording->state;
    if (!state->first) WEFT_TRY(build_surfaces(recording, world, error));
    if (can_hold(&state->gltf, frames)) {
        warn_of_length(recording, frames);
        return WEFT_OK;
    }
    int64_t most = MOST_FRAMES;
    while (most > 0 && !can_hold(&state->gltf, most)) most--;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "%s: %" PRId64 " frames are too many for a .glb file, which holds %" PRId64
                     " of this scene%s; lower the time or the fps, or write a .pc2",
                     recording->path, frames, most, most < MOST_FRAMES ? " in its 4 GiB" : "");
}

static weft_spool_places frame_bytes(const weft_recording *recording) {
    const glb_state *state = recording->state;
    return (weft_spool_places){{state->gltf.frame_bytes, sizeof(float)}};
}

static const weft_gltf_bounds NO_BOUNDS = {{INFINITY, INFINITY, INFINITY},
                                           {-INFINITY, -INFINITY, -INFINITY}};

static void widen(weft_gltf_bounds *bounds, size_t axis, float value) {
    bounds->low[axis] = fminf(bounds->low[axis], value);
    bounds->high[axis] = fmaxf(bounds->high[axis], value);
}

/* Works out again what spooling left beside the shapes and the times. `words` has room for a frame.
 */
static bool recall_frames(const weft_recording *recording, uint32_t *words) {
    glb_state *state = recording->state;
    weft_gltf *gltf = &state->gltf;
    for (int64_t frame = 0; frame < recording->frames; frame++) {
        if (!weft_spool_read(&recording->spools[WEFT_FRAME_SPOOL], frame * gltf->frame_bytes, words,
                             gltf->frame_bytes))
            return false;
        if (frame == 0)
            for (int64_t i = 0; i < gltf->frame_bytes / 4; i++)
                state->first[i] = weft_float_of(words[i]);
        const uint32_t *positions = words;
        for (int32_t s = 0; s < gltf->surface_count; s++) {
            const size_t values = 3 * (size_t)gltf->surfaces[s].vertex_count;
            weft_gltf_bounds bounds = NO_BOUNDS;
            for (size_t i = 0; i < values; i += 3)
                for (size_t axis = 0; axis < 3; axis++)
                    widen(&bounds, axis, weft_float_of(positions[i + axis]));
            fwrite(&bounds, sizeof bounds, 1, gltf->bounds.file);
            positions += 2 * values;
        }
    }
    if (!weft_spool_read(&recording->spools[WEFT_TIME_SPOOL], 4 * (recording->frames - 1), words,
                         4))
        return false;
    gltf->last_time = weft_float_of(words[0]);
    return weft_spool_flush(&gltf->bounds);
}

static weft_status begin(const weft_recording *recording, const weft_world *world,
                         weft_error *error) {
    (void)world;
    glb_state *state = recording->state;
    const bool resumes = recording->frames > 0;
    uint32_t *words =
        WEFT_NEW(&state->memory, uint32_t, resumes ? state->gltf.frame_bytes / 4 + 1 : 0);
    state->normals =
        WEFT_NEW(&state->memory, double, 3 * (size_t)recording->excerpt.particle_count);
    state->first = WEFT_NEW(&state->memory, float, state->gltf.frame_bytes / 4);
    if (state->memory.failed) return WEFT_OUT_OF_MEMORY(error);
    if (weft_spool_open(&state->gltf.bounds, recording->path) &&
        (!resumes || recall_frames(recording, words)))
        return WEFT_OK;
    return WEFT_FAIL_ON_FILE(recording->path, "write", error);
}

/* Spools the vector of each vertex less that of `first`, which frame 0 finds zero and fills. */
static weft_gltf_bounds spool_vectors(const weft_recording *recording,
                                      const weft_gltf_surface *surface, const double *by_particle,
                                      float *first) {
    weft_gltf_bounds bounds = NO_BOUNDS;
    for (int32_t v = 0; v < surface->vertex_count; v++)
        for (size_t axis = 0; axis < 3; axis++, first++) {
            const double exact = by_particle[3 * (size_t)surface->particles[v] + axis];
            const float stored = (float)(exact - (double)*first);
            if (recording->frames == 0) *first = stored;
            weft_put_float(recording->spools[WEFT_FRAME_SPOOL].file, stored);
            widen(&bounds, axis, stored);
        }
    return bounds;
}

static weft_status spool_frame(const weft_recording *recording, weft_world *world, int64_t frame,
                               weft_error *error) {
    (void)frame;
    glb_state *state = recording->state;
    weft_gltf *gltf = &state->gltf;
    float *first = state->first;
    for (int32_t s = 0; s < gltf->surface_count; s++) {
        const weft_gltf_surface *surface = &gltf->surfaces[s];
        const double *positions = recording->excerpt.positions + surface->offset;
        const size_t values = 3 * (size_t)surface->vertex_count;
        const weft_gltf_bounds bounds = spool_vectors(recording, surface, positions, first);
        fwrite(&bounds, sizeof bounds, 1, gltf->bounds.file);
        weft_gltf_surface_normals(surface, positions, state->normals);
        spool_vectors(recording, surface, state->normals, first + values);
        first += 2 * values;
    }
    /* Times must rise, also once they are rounded. */
    const float earliest = recording->frames == 0 ? 0 : nextafterf(gltf->last_time, INFINITY);
    const float time = fmaxf(earliest, (float)(weft_world_time(world) - recording->start_time));
    weft_put_float(recording->spools[WEFT_TIME_SPOOL].file, time);
    if (!weft_spool_flush(&gltf->bounds)) return WEFT_FAIL_ON_FILE(recording->path, "write", error);
    gltf->last_time = time;
    return WEFT_OK;
}

static void write_topology(const weft_gltf *gltf, FILE *file) {
    const weft_gltf_surface *end = gltf->surfaces + gltf->surface_count;
    for (const weft_gltf_surface *surface = gltf->surfaces; surface < end; surface++)
        for (int32_t c = 0; c < surface->corner_count; c++)
            weft_put_word(file, surface->corners[c]);
    for (const weft_gltf_surface *surface = gltf->surfaces; surface < end; surface++)
        if (surface->uvs)
            for (size_t v = 0; v < (size_t)surface->vertex_count; v++) {
                weft_put_float(file, surface->uvs[2 * v]);
                weft_put_float(file, 1 - surface->uvs[2 * v + 1]); /* glTF's v runs downwards */
            }
}

static void write_weights(int64_t frames, FILE *file) {
    const int64_t targets = frames - 1;
    if (weft_gltf_is_sparse(frames)) {
        for (int64_t t = 0; t < targets; t++)
            weft_put_word(file, (uint32_t)((t + 1) * targets + t));
        for (int64_t t = 0; t < targets; t++) weft_put_float(file, 1);
        return;
    }
    for (int64_t frame = 0; frame < frames; frame++)
        for (int64_t t = 0; t < targets; t++) weft_put_float(file, frame == t + 1 ? 1 : 0);
}

static bool write_buffer(const weft_recording *recording, FILE *file) {
    const glb_state *state = recording->state;
    const int64_t frames = recording->frames;
    write_topology(&state->gltf, file);
    if (!weft_spool_copy(&recording->spools[WEFT_FRAME_SPOOL], 0, frames * state->gltf.frame_bytes,
                         file))
        return false;
    if (frames == 1) return true;
    if (!weft_spool_copy(&recording->spools[WEFT_TIME_SPOOL], 0, 4 * frames, file)) return false;
    write_weights(frames, file);
    return true;
}

/* The headers come last, when the length of the JSON is known. */
static bool write_file(const weft_recording *recording, FILE *file) {
    const glb_state *state = recording->state;
    if (!weft_file_seek(file, JSON_START) ||
        !weft_gltf_write_json(&state->gltf, recording->frames, file))
        return false;
    const int64_t text_end = weft_file_tell(file), json_end = (text_end + 3) / 4 * 4;
    if (text_end < 0) return false;
    fprintf(file, "%*s", (int)(json_end - text_end), "");
    const int64_t buffer_bytes = weft_gltf_buffer_bytes(&state->gltf, recording->frames,
                                                        weft_gltf_is_sparse(recording->frames));
    weft_put_word(file, (uint32_t)buffer_bytes);
    fwrite("BIN", 4, 1, file);
    if (!write_buffer(recording, file) || !weft_file_seek(file, 0)) return false;
    fputs("glTF", file);
    weft_put_word(file, 2);
    weft_put_word(file, (uint32_t)(json_end + 8 + buffer_bytes));
    weft_put_word(file, (uint32_t)(json_end - JSON_START));
    fputs("JSON", file);
    return true;
}

static weft_status finish(const weft_recording *recording, const char *draft, weft_error *error) {
    return weft_fill_draft(recording, draft, write_file, error);
}

static int64_t locate(const weft_recording *recording, const weft_spool *file, int64_t size,
                      weft_spool_places *starts) {
    const weft_gltf *gltf = &((const glb_state *)recording->state)->gltf;
    uint32_t json_bytes = 0, last_but_one = 0;
    if (!weft_spool_read(file, JSON_START - 8, &json_bytes, sizeof json_bytes) ||
        !weft_spool_read(file, size - 8, &last_but_one, sizeof last_but_one))
        return 0;
    /* Release 0.1 has sparse weights at any length. Only dense ones end in 0 and 1. */
    const bool sparse = last_but_one != 0;
    const int64_t buffer = JSON_START + (int64_t)weft_little_endian32(json_bytes) + 8;
    const int64_t shapes = buffer + gltf->corner_bytes + gltf->uv_bytes;
    for (int64_t frames = 1; frames <= MOST_FRAMES; frames++) {
        if (buffer + weft_gltf_buffer_bytes(gltf, frames, sparse) != size) continue;
        *starts =
            (weft_spool_places){{shapes, frames > 1 ? shapes + frames * gltf->frame_bytes : -1}};
        return frames;
    }
    return 0;
}

static void release(void *state) {
    glb_state *own = state;
    weft_spool_release(&own->gltf.bounds);
    weft_arena_release(&own->memory);
}

const weft_record_format weft_animation_glb = {
    .state_size = sizeof(glb_state),
    .needs = WEFT_NEEDS_CLOTH | WEFT_NEEDS_SAME_PARTICLES | WEFT_NEEDS_FLOATS,
    .admit = admit,
    .begin = begin,
    .write_frame = spool_frame,
    .finish = finish,
    .frame_bytes = frame_bytes,
    .locate = locate,
    .release = release,
};
