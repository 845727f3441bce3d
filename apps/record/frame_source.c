#include "record/frame_source.h"

#include "render/failure.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct frame_source {
    char path[PATH_MAX];
    frame_file *store; /* either this */
    weft_replay *replay;
    weft_world *world;
    snapshot shot;
    double *positions; /* [particle_count][3] */
};

/* A renderer knows contents by their revision, and simulations count theirs up from 1. */
static uint64_t unused_revision(void) {
    static uint64_t next = UINT64_MAX;
    return next--;
}

static weft_status copy_scene(frame_source *source, const char *path, const weft_world *world,
                              weft_error *error) {
    snprintf(source->path, sizeof source->path, "%s", path);
    source->positions = calloc(3 * (size_t)weft_world_particle_count(world) + 1, sizeof(double));
    if (!source->positions) return FAIL_NO_MEMORY(error);
    const weft_status status = weft_world_clone(world, &source->world, error);
    if (status != WEFT_OK) return status;
    return snapshot_capture(&source->shot, world, unused_revision(), error);
}

static weft_status return_if_ok(frame_source *source, weft_status status, frame_source **made) {
    if (status == WEFT_OK)
        *made = source;
    else
        frame_source_destroy(source);
    return status;
}

weft_status frame_source_begin(const char *path, const weft_world *world, frame_source **made,
                               weft_error *error) {
    frame_source *source = calloc(1, sizeof *source);
    if (!source) return FAIL_NO_MEMORY(error);
    weft_status status =
        frame_file_create(path, weft_world_particle_count(world), &source->store, error);
    if (status == WEFT_OK) status = copy_scene(source, path, world, error);
    return return_if_ok(source, status, made);
}

static void keep_message(void *warning, const char *message) {
    describe_failure(warning, "%s", message);
}

weft_status frame_source_open(const char *path, const weft_world *world, frame_source **made,
                              weft_error *warning, weft_error *error) {
    frame_source *source = calloc(1, sizeof *source);
    if (!source) return FAIL_NO_MEMORY(error);
    weft_replay_options options = WEFT_REPLAY_OPTIONS_INIT;
    options.world = world;
    options.warn = keep_message;
    options.user = warning;
    weft_status status = weft_replay_open(path, &options, &source->replay, error);
    if (status == WEFT_OK) status = copy_scene(source, path, world, error);
    if (status == WEFT_OK) status = frame_source_pose(source, 0, error);
    return return_if_ok(source, status, made);
}

void frame_source_destroy(frame_source *source) {
    if (!source) return;
    frame_file_destroy(source->store);
    weft_replay_close(source->replay);
    weft_world_destroy(source->world);
    snapshot_release(&source->shot);
    free(source->positions);
    free(source);
}

frame_file *frame_source_file(const frame_source *source) {
    return source->store;
}

const char *frame_source_path(const frame_source *source) {
    return source->path;
}

int64_t frame_source_length(const frame_source *source) {
    return source->store ? frame_file_length(source->store)
                         : weft_replay_frame_count(source->replay);
}

double frame_source_speed(const frame_source *source) {
    return source->shot.speed;
}

double frame_source_time(const frame_source *source, int64_t frame) {
    if (source->replay) return weft_replay_frame_time(source->replay, frame);
    frame_header moment;
    return frame_file_read(source->store, frame, &moment, NULL, NULL) == WEFT_OK ? moment.time
                                                                                 : NAN;
}

int64_t frame_source_find(const frame_source *source, double time) {
    const double rounding = 1e-9 * fabs(time);
    int64_t low = 0, high = frame_source_length(source) - 1;
    while (low < high) {
        const int64_t middle = high - (high - low) / 2;
        if (frame_source_time(source, middle) <= time + rounding)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

weft_status frame_source_pose(frame_source *source, int64_t frame, weft_error *error) {
    frame_header moment = {frame_source_time(source, frame), WEFT_PROBE_INIT, WEFT_PULL_INIT};
    const weft_status status =
        source->store ? frame_file_read(source->store, frame, &moment, source->positions, error)
                      : weft_replay_read(source->replay, frame, source->positions, error);
    if (status != WEFT_OK) return status;

    snapshot *shot = &source->shot;
    snapshot_pose(shot, source->world, moment.time, source->positions);
    shot->probe = moment.probe;
    shot->pull = moment.pull;
    shot->pulled =
        moment.pull.enabled ? weft_world_find_particle(source->world, moment.pull.particle) : -1;
    return WEFT_OK;
}

const snapshot *frame_source_shot(const frame_source *source) {
    return &source->shot;
}
