/* PointData (particles x columns x frames) and Time (frames x 1), in a version 5 MAT-file. That
 * format takes an array only whole, so the frames wait in spools until the end. */
#include "core/platform/file.h"
#include "io/record/format.h"
#include "io/text/matio_library.h"
#include "io/text/place.h"
#include "weft/step.h"
#include "weft/world.h"

#include <inttypes.h>

enum {
    POINTS_START = 128 + 80,          /* after the headers of the file and of PointData */
    HEADER_BYTES = POINTS_START + 56, /* with that of Time */
    MOST_ARRAY_BYTES = INT32_MAX - HEADER_BYTES
};

static weft_status admit(const weft_recording *recording, const weft_world *world, int64_t frames,
                         weft_error *error) {
    WEFT_TRY(weft_load_matio(recording->path, error));
    const int64_t particles = recording->excerpt.particle_count;
    const int64_t values = particles > 0 ? particles * 2 * weft_world_dimensions(world) : 1;
    const int64_t most_frames = MOST_ARRAY_BYTES / (int64_t)sizeof(double) / values;
    if (frames <= most_frames) return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT,
                     "%s: %" PRId64 " frames are too large for a .mat file, whose 2 GiB hold "
                     "%" PRId64 " of this scene; lower the time or the fps, or write a .csv",
                     recording->path, frames, most_frames);
}

static weft_spool_places frame_bytes(const weft_recording *recording) {
    const weft_excerpt *excerpt = &recording->excerpt;
    const int64_t values = (int64_t)excerpt->particle_count * 2 * excerpt->dimensions;
    return (weft_spool_places){{values * (int64_t)sizeof(double), sizeof(double)}};
}

static weft_status spool_frame(const weft_recording *recording, weft_world *world, int64_t frame,
                               weft_error *error) {
    (void)frame, (void)error;
    const weft_excerpt *excerpt = &recording->excerpt;
    const double *const vectors[] = {excerpt->positions, excerpt->velocities};
    if (excerpt->particle_count > 0)
        for (size_t kind = 0; kind < 2; kind++)
            for (int32_t axis = 0; axis < excerpt->dimensions; axis++)
                weft_spool_append(&recording->spools[WEFT_FRAME_SPOOL], vectors[kind] + axis,
                                  excerpt->particle_count, 3);
    const double time = weft_world_time(world);
    weft_spool_append(&recording->spools[WEFT_TIME_SPOOL], &time, 1, 1);
    return WEFT_OK;
}

static bool write_array(mat_t *file, const char *name, int rank, size_t *shape, double *values) {
    matvar_t *array = weft_matio.VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, rank, shape, values,
                                           MAT_F_DONT_COPY_DATA);
    const bool written = array && weft_matio.VarWrite(file, array, MAT_COMPRESSION_NONE) == 0;
    weft_matio.VarFree(array);
    return written;
}

static bool write_arrays(const weft_recording *recording, const weft_spool *points,
                         const weft_spool *times, const char *path) {
    const weft_excerpt *excerpt = &recording->excerpt;
    size_t point_shape[] = {excerpt->particle_count, 2 * (size_t)excerpt->dimensions,
                            recording->frames};
    size_t time_shape[] = {recording->frames, 1};
    /* matio's own header has the date, with which two equal runs would differ. */
    mat_t *file = weft_matio.CreateVer(path, "MATLAB 5.0 MAT-file, written by Weft", MAT_FT_MAT5);
    if (!file) return false;
    const bool written = write_array(file, "PointData", 3, point_shape, points->values) &&
                         write_array(file, "Time", 2, time_shape, times->values);
    return weft_matio.Close(file) == 0 && written;
}

/* matio does not report a write that fails, but the file then comes out short. */
static bool is_complete(const char *path, size_t value_bytes) {
    weft_file_info info;
    return weft_inspect_path(path, &info) && (size_t)info.size >= HEADER_BYTES + value_bytes;
}

static weft_status finish(const weft_recording *recording, const char *draft, weft_error *error) {
    weft_spool points = recording->spools[WEFT_FRAME_SPOOL],
               times = recording->spools[WEFT_TIME_SPOOL];
    const size_t frames = recording->frames,
                 values = frames * frame_bytes(recording).of[WEFT_FRAME_SPOOL] / sizeof(double);
    const bool written = weft_spool_map(&points, values) && weft_spool_map(&times, frames) &&
                         write_arrays(recording, &points, &times, draft) &&
                         is_complete(draft, points.mapped_bytes + times.mapped_bytes);
    const weft_status status =
        written ? WEFT_OK : WEFT_FAIL_ON_FILE(recording->path, "write", error);
    weft_spool_unmap(&points);
    weft_spool_unmap(&times);
    return status;
}

static int64_t locate(const weft_recording *recording, const weft_spool *file, int64_t size,
                      weft_spool_places *starts) {
    (void)file;
    const weft_spool_places bytes = frame_bytes(recording);
    const int64_t both = bytes.of[WEFT_FRAME_SPOOL] + bytes.of[WEFT_TIME_SPOOL];
    const int64_t frames = (size - HEADER_BYTES) / both;
    *starts = (weft_spool_places){{POINTS_START, size - frames * bytes.of[WEFT_TIME_SPOOL]}};
    return size == HEADER_BYTES + frames * both ? frames : 0;
}

const weft_record_format weft_state_mat = {
    .needs = WEFT_NEEDS_SAME_PARTICLES,
    .admit = admit,
    .write_frame = spool_frame,
    .finish = finish,
    .frame_bytes = frame_bytes,
    .locate = locate,
};
