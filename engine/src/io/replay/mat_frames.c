/* PointData (particles x columns x frames) and Time in a MAT-file. The positions of a frame are one
 * run of PointData, an axis after another, which is read by itself. */
#include "core/platform/file.h"
#include "io/replay/format.h"
#include "io/text/matio_library.h"
#include "io/text/place.h"

typedef struct mat_reader {
    mat_t *file;
    matvar_t *points, *times; /* without their data */
    double *axes;             /* [dimensions][particle_count] */
} mat_reader;

static weft_status find_array(const weft_replay_index *index, const char *name, matvar_t **array,
                              weft_error *error) {
    const mat_reader *mat = index->state;
    const weft_place file = {index->path, 0};
    *array = weft_matio.VarReadInfo(mat->file, name);
    if (!*array)
        return WEFT_FAIL_AT(file, error,
                            "there is no variable %s; this is no recording, or it was cut short",
                            name);
    if ((*array)->class_type != MAT_C_DOUBLE || (*array)->isComplex || (*array)->rank < 2)
        return WEFT_FAIL_AT(file, error, "%s must be an array of real doubles", name);
    return WEFT_OK;
}

/* As a double, which cannot overflow. */
static double count_values(const matvar_t *array) {
    double count = 1;
    for (int axis = 0; axis < array->rank; axis++) count *= (double)array->dims[axis];
    return count;
}

static weft_status read_shape(weft_replay_index *index, weft_error *error) {
    const mat_reader *mat = index->state;
    const weft_place file = {index->path, 0};
    const size_t *shape = mat->points->dims;
    if (mat->points->rank > 3 || (shape[1] != 4 && shape[1] != 6))
        return WEFT_FAIL_AT(file, error, "PointData must be particles x 4 or 6 x frames");
    const size_t frames = mat->points->rank == 3 ? shape[2] : 1; /* MATLAB drops a last 1 */
    if (count_values(mat->points) == 0) return WEFT_FAIL_AT(file, error, "PointData is empty");
    if (count_values(mat->points) > INT32_MAX) /* matio counts in int */
        return WEFT_FAIL_AT(file, error, "PointData has over %d values", INT32_MAX);
    if (count_values(mat->times) != (double)frames)
        return WEFT_FAIL_AT(file, error, "PointData has %zu frames, and Time has %.0f", frames,
                            count_values(mat->times));
    index->particle_count = (int32_t)shape[0];
    index->dimensions = (int32_t)shape[1] / 2;
    index->frame_count = (int64_t)frames;
    return WEFT_OK;
}

/* matio does not report every read that comes out short, so the last value is marked first. */
static weft_status read_run(const weft_replay_index *index, matvar_t *array, int64_t start,
                            int64_t count, double *values, weft_error *error) {
    static const double unread = -0x1.23456789abcdep+1000;
    const mat_reader *mat = index->state;
    values[count - 1] = unread;
    if (weft_matio.VarReadDataLinear(mat->file, array, values, (int)start, 1, (int)count) == 0 &&
        values[count - 1] != unread)
        return WEFT_OK;
    return WEFT_FAIL(error, WEFT_BAD_INPUT, "%s: %s is damaged or cut short", index->path,
                     array->name);
}

static weft_status open_mat(weft_replay_index *index, weft_error *error) {
    mat_reader *mat = index->state;
    FILE *trial = weft_file_open(index->path, WEFT_FILE_READ); /* matio gives no cause */
    if (!trial) return WEFT_FAIL_ON_FILE(index->path, "open", error);
    fclose(trial);
    WEFT_TRY(weft_load_matio(index->path, error));
    mat->file = weft_matio.Open(index->path, MAT_ACC_RDONLY);
    if (!mat->file)
        return WEFT_FAIL(error, WEFT_BAD_INPUT,
                         "%s: this is not a MAT-file; in Octave, write one with save -v6",
                         index->path);
    WEFT_TRY(find_array(index, "PointData", &mat->points, error));
    WEFT_TRY(find_array(index, "Time", &mat->times, error));
    WEFT_TRY(read_shape(index, error));
    index->times = WEFT_NEW(&index->memory, double, index->frame_count);
    mat->axes = WEFT_NEW(&index->memory, double, (size_t)index->dimensions * index->particle_count);
    if (index->memory.failed) return WEFT_OUT_OF_MEMORY(error);
    return read_run(index, mat->times, 0, index->frame_count, index->times, error);
}

static weft_status read_mat(weft_replay_index *index, int64_t frame, double *positions,
                            weft_error *error) {
    const mat_reader *mat = index->state;
    const int64_t particles = index->particle_count, run = index->dimensions * particles;
    WEFT_TRY(read_run(index, mat->points, 2 * run * frame, run, mat->axes, error));
    for (int32_t axis = 0; axis < index->dimensions; axis++)
        for (int64_t i = 0; i < particles; i++)
            positions[3 * i + axis] = mat->axes[axis * particles + i];
    return WEFT_OK;
}

static void release_mat(void *state) {
    const mat_reader *mat = state;
    if (!mat->file) return;
    weft_matio.VarFree(mat->points);
    weft_matio.VarFree(mat->times);
    weft_matio.Close(mat->file);
}

const weft_replay_format weft_mat_frames = {sizeof(mat_reader), open_mat, read_mat, release_mat};
