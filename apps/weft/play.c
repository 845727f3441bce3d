#include "play.h"

#include "outputs.h"
#include "render/failure.h"
#include "render/geometry.h"
#include "run.h"
#include "weft/weft.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>

/* Of the scene's size: the mean distance by which a first frame may miss the scene's start, as
 * where cloth was moved out of a body. */
static const double FARTHEST_START = 0.1;

static weft_settings settings_of(const weft_world *world) {
    weft_settings settings = WEFT_SETTINGS_INIT;
    weft_world_get_settings(world, &settings);
    return settings;
}

static weft_status open_cloth(play *recorded, weft_world *world, const char *path, int32_t index,
                              weft_error *error) {
    weft_cloth cloth = WEFT_CLOTH_INIT;
    weft_world_get_cloth(world, index, &cloth, NULL);
    weft_replay_options how = WEFT_REPLAY_OPTIONS_INIT;
    how.warn = print_warning;
    how.fps = run_frame_rate(world);
    play_part *part = &recorded->parts[index];
    part->first_particle = cloth.first_particle;
    const weft_status status = weft_replay_open(path, &how, &part->replay, error);
    if (status != WEFT_OK) return status;
    if (weft_replay_particle_count(part->replay) != cloth.particle_count)
        return FAIL(error, WEFT_BAD_INPUT,
                    "%s: the recording has %d particles, and cloth %d has %d; open the scene that "
                    "it was made from",
                    path, weft_replay_particle_count(part->replay), index, cloth.particle_count);
    const int64_t frames = weft_replay_frame_count(part->replay);
    const int64_t expected = weft_replay_frame_count(recorded->parts[0].replay);
    if (frames == expected) return WEFT_OK;
    return FAIL(error, WEFT_BAD_INPUT,
                "%s: it has %" PRId64 " frames, and the file of cloth 0 has %" PRId64
                "; they must be of one run",
                path, frames, expected);
}

static weft_status open_cloths(play *recorded, weft_world *world, const char *pattern,
                               weft_error *error) {
    if (recorded->part_count == 0)
        return FAIL(error, WEFT_BAD_INPUT, "%s: the scene has no cloth", pattern);
    int32_t loose = weft_world_particle_count(world);
    for (int32_t c = 0; c < recorded->part_count; c++) {
        char *path = name_for_cloth(pattern, c);
        const weft_status status =
            path ? open_cloth(recorded, world, path, c, error) : FAIL_NO_MEMORY(error);
        free(path);
        if (status != WEFT_OK) return status;
        loose -= weft_replay_particle_count(recorded->parts[c].replay);
    }
    if (loose > 0)
        print_warning(NULL, "particles of no cloth are in none of the files, and stay still");
    return WEFT_OK;
}

static weft_status open_parts(play *recorded, weft_world *world, const char *path,
                              weft_error *error) {
    const bool is_by_cloth = names_each_cloth(path);
    const int32_t count = is_by_cloth ? weft_world_cloth_count(world) : 1;
    const size_t numbers = 3 * (size_t)weft_world_particle_count(world);
    recorded->parts = calloc(count + (size_t)1, sizeof *recorded->parts);
    recorded->positions = calloc(numbers + 1, sizeof *recorded->positions);
    if (!recorded->parts || !recorded->positions) return FAIL_NO_MEMORY(error);
    recorded->part_count = count;
    for (size_t i = 0; i < numbers; i++) recorded->positions[i] = weft_world_positions(world)[i];
    if (is_by_cloth) return open_cloths(recorded, world, path, error);
    weft_replay_options how = WEFT_REPLAY_OPTIONS_INIT;
    how.world = world;
    how.warn = print_warning;
    return weft_replay_open(path, &how, &recorded->parts[0].replay, error);
}

static bool has_moving_collider(const weft_world *world) {
    for (int32_t c = 0; c < weft_world_collider_count(world); c++) {
        weft_collider collider = WEFT_COLLIDER_INIT;
        weft_collider_surface surface = WEFT_COLLIDER_SURFACE_INIT;
        weft_world_get_collider(world, c, &collider, NULL);
        weft_world_get_collider_surface(world, c, &surface, NULL);
        if (collider.motion || surface.deforms) return true;
    }
    return false;
}

/* A .pc2 has no times. With as many frames as the scene it has the scene's, whose last step may be
 * a short one. With any other number, it may have been made at another rate. */
static void time_point_cache(play *recorded, weft_world *world, const options *given) {
    const int64_t expected = weft_world_frame_count(world);
    if (recorded->frame_count == expected) {
        recorded->last_time = weft_world_frame_time(world, expected - 1);
    } else if (has_moving_collider(world) && !options_setting(given, "fps")) {
        weft_error text;
        describe_failure(
            &text,
            "%s has %" PRId64 " frames, and the scene has %" PRId64
            "; if it was not made at %g a second, give --fps, or the colliders are out "
            "of step",
            given->play, recorded->frame_count, expected, run_frame_rate(world));
        print_warning(NULL, text.message);
    }
}

static void choose_frames(play *recorded, weft_world *world, const options *given) {
    const weft_replay *replay = recorded->parts[0].replay;
    const int64_t count = recorded->frame_count = weft_replay_frame_count(replay);
    recorded->last_time = weft_replay_frame_time(replay, count - 1);
    if (fnmatch("*.pc2", given->play, FNM_CASEFOLD) == 0) time_point_cache(recorded, world, given);

    const double span = count > 2 ? play_time(recorded, count - 2) - play_time(recorded, 0) : 0;
    recorded->frame_rate = span > 0 ? (double)(count - 2) / span : run_frame_rate(world);
    if (options_setting(given, "fps") &&
        fabs(recorded->frame_rate / run_frame_rate(world) - 1) > 1e-6)
        print_warning(NULL, "--fps has no effect on a recording that has its own times");

    const double end = options_setting(given, "time") ? settings_of(world).duration : INFINITY;
    while (recorded->frame_count > 1 && recorded->last_time > end * (1 + 1e-9))
        recorded->last_time = weft_replay_frame_time(replay, --recorded->frame_count - 1);
}

/* Two scenes may well have as many particles. After a preroll, the start tells nothing. */
static weft_status check_start(play *recorded, const weft_world *world, const char *path,
                               weft_error *error) {
    if (play_time(recorded, 0) != 0 || weft_world_preroll_left(world) > 0) return WEFT_OK;
    const weft_status status = play_read(recorded, 0, error);
    if (status != WEFT_OK) return status;
    const size_t count = weft_world_particle_count(world);
    box bounds = BOX_EMPTY;
    double miss = 0, rounding = 0;
    for (size_t i = 0; i < count; i++) {
        const vec3 start = vec3_load(weft_world_positions(world) + 3 * i);
        bounds = box_include(bounds, start);
        miss += vec3_distance(start, vec3_load(recorded->positions + 3 * i)) / (double)count;
        rounding = fmax(rounding, 1e-6 * vec3_length(start));
    }
    if (miss <= FARTHEST_START * box_diagonal(bounds) + rounding) return WEFT_OK;
    return FAIL(
        error, WEFT_BAD_INPUT,
        "%s: the recording starts %.3g m from where the scene does; give the scene, and any "
        "--set and --preroll, that it was made with, and record in --space world",
        path, miss);
}

/* The camera holds the paths of the colliders over the scene's time. */
static weft_status set_length(const play *recorded, weft_world *world, weft_error *error) {
    weft_settings settings = settings_of(world);
    if (settings.steps != WEFT_AUTO) return WEFT_OK;
    settings.duration = fmax(recorded->last_time, 0);
    return weft_world_set_settings(world, &settings, error);
}

exit_status play_open(play *recorded, weft_world *world, const options *given) {
    *recorded = (play){0};
    weft_error error;
    weft_status status = open_parts(recorded, world, given->play, &error);
    if (status == WEFT_OK) choose_frames(recorded, world, given);
    if (status == WEFT_OK) status = check_start(recorded, world, given->play, &error);
    if (status == WEFT_OK) status = set_length(recorded, world, &error);
    return report(status, &error);
}

void play_close(play *recorded) {
    for (int32_t i = 0; i < recorded->part_count; i++) weft_replay_close(recorded->parts[i].replay);
    free(recorded->parts);
    free(recorded->positions);
}

double play_time(const play *recorded, int64_t frame) {
    if (frame == recorded->frame_count - 1) return recorded->last_time;
    return weft_replay_frame_time(recorded->parts[0].replay, frame);
}

weft_status play_read(play *recorded, int64_t frame, weft_error *error) {
    weft_status status = WEFT_OK;
    for (int32_t i = 0; i < recorded->part_count && status == WEFT_OK; i++) {
        const play_part *part = &recorded->parts[i];
        status = weft_replay_read(part->replay, frame,
                                  recorded->positions + 3 * (size_t)part->first_particle, error);
    }
    return status;
}
