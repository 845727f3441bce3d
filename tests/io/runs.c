#include "io/runs.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

weft_world *load_with_model(const char *path, weft_springies_model model, const char *override) {
    weft_load_options options = WEFT_LOAD_OPTIONS_INIT;
    options.model = model;
    options.warn = keep_warning;
    file_warnings[0] = '\0';
    options.overrides = &override;
    options.override_count = override != NULL;
    weft_world *world = NULL;
    assert_ok(weft_world_load(path, &options, &world, &test_error));
    return world;
}

void run_to_end(weft_world *world, const char *name) {
    for (int64_t frame = 1; frame < weft_world_frame_count(world); frame++)
        if (weft_world_advance(world, weft_world_frame_time(world, frame), &test_error) != WEFT_OK)
            fail_msg("%s: %s", name, test_error.message);
    const double *positions = weft_world_positions(world);
    const double *velocities = weft_world_velocities(world);
    for (int32_t i = 0; i < 3 * weft_world_particle_count(world); i++)
        if (!isfinite(positions[i]) || !isfinite(velocities[i])) fail_msg("%s is not finite", name);
}

weft_status record(weft_world *world, const char *path, bool statistics, int64_t frames) {
    weft_record_options options = WEFT_RECORD_OPTIONS_INIT;
    options.statistics = statistics;
    return record_with(world, path, options, frames);
}

weft_status record_with(weft_world *world, const char *path, weft_record_options options,
                        int64_t frames) {
    options.world = world;
    options.warn = keep_warning;
    file_warnings[0] = '\0';
    weft_recorder *recorder = NULL;
    weft_status status = weft_recorder_open(path, &options, &recorder, &test_error);
    for (int64_t frame = 0; status == WEFT_OK && frame < frames; frame++) {
        if (frame > 0) status = weft_world_advance(world, (double)frame, &test_error);
        if (status == WEFT_OK) status = weft_recorder_write(recorder, world, frame, &test_error);
    }
    if (status == WEFT_OK) return weft_recorder_close(recorder, &test_error);
    weft_recorder_close(recorder, NULL);
    return status;
}

weft_status record_on_small_disk(weft_world *world, const char *path, int64_t frames,
                                 size_t bytes) {
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, usual.rlim_max}), 0);
    const weft_status status = record(world, path, false, frames);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    return status;
}

/* Member by member, since the padding of two equal structs may differ. */
#define assert_same(pair, member) \
    assert_memory_equal(&(pair)[0].member, &(pair)[1].member, sizeof((pair)[0].member))

static void assert_same_geometry(const weft_world *first, const weft_world *second) {
    assert_int_equal(weft_world_particle_count(first), weft_world_particle_count(second));
    for (int32_t i = 0; i < weft_world_particle_count(first); i++) {
        const weft_particle both[] = {particle_of(first, weft_world_particle_ids(first)[i]),
                                      particle_of(second, weft_world_particle_ids(second)[i])};
        assert_same(both, id);
        assert_same(both, fixed);
        assert_same(both, position);
        assert_same(both, velocity);
        assert_same(both, mass);
        assert_same(both, elasticity);
    }
    assert_int_equal(weft_world_spring_count(first), weft_world_spring_count(second));
    for (int32_t i = 0; i < weft_world_spring_count(first); i++) {
        const weft_spring both[] = {spring_of(first, i), spring_of(second, i)};
        assert_same(both, between);
        assert_same(both, stiffness);
        assert_same(both, damping);
        assert_same(both, rest);
    }
}

typedef struct surroundings {
    weft_settings settings;
    weft_fields fields;
    weft_walls walls;
    weft_springies springies;
} surroundings;

static surroundings surroundings_of(const weft_world *world) {
    surroundings all = {WEFT_SETTINGS_INIT, WEFT_FIELDS_INIT, WEFT_WALLS_INIT, WEFT_SPRINGIES_INIT};
    weft_world_get_settings(world, &all.settings);
    weft_world_get_fields(world, &all.fields);
    weft_world_get_walls(world, &all.walls);
    weft_world_get_springies(world, &all.springies);
    return all;
}

static void assert_same_force(weft_springies_force first, weft_springies_force second) {
    const weft_springies_force both[] = {first, second};
    assert_same(both, enabled);
    assert_same(both, strength);
    assert_same(both, parameter);
}

static void assert_same_springies(const weft_springies both[2]) {
    assert_same_force(both[0].gravity, both[1].gravity);
    assert_same_force(both[0].center_of_mass, both[1].center_of_mass);
    assert_same_force(both[0].attraction, both[1].attraction);
    assert_same_force(both[0].wall_repulsion, both[1].wall_repulsion);
    assert_same(both, collisions);
    assert_same(both, has_center);
    assert_same(both, center);
    assert_same(both, stickiness);
    assert_same(both, precision);
    assert_same(both, new_mass);
    assert_same(both, new_elasticity);
    assert_same(both, new_stiffness);
    assert_same(both, new_damping);
    assert_same(both, new_fixed);
    assert_same(both, show_springs);
    assert_same(both, grid_snap);
    assert_same(both, grid_size);
}

void assert_same_scene(const weft_world *first, const weft_world *second) {
    assert_same_geometry(first, second);
    const surroundings both[] = {surroundings_of(first), surroundings_of(second)};
    assert_same(both, settings.integrator);
    assert_same(both, settings.dt);
    assert_same(both, fields.gravity);
    assert_same(both, fields.viscosity);
    assert_same(both, walls.top);
    assert_same(both, walls.left);
    assert_same(both, walls.right);
    assert_same(both, walls.bottom);
    assert_same_springies((weft_springies[]){both[0].springies, both[1].springies});
}

static void keep_failure(void *user, const weft_check_result *result) {
    if (!result->passed) *(weft_check_result *)user = *result;
}

void assert_jacobians_hold(const weft_world *world, const char *name) {
    weft_check_result failure = {.passed = true};
    assert_ok(weft_world_check(world, 1, keep_failure, &failure, &test_error));
    if (!failure.passed)
        fail_msg("%s: %s has errors of %g and %g in %d samples", name, failure.name,
                 failure.error_x, failure.error_v, failure.active_samples);
}

enum { MOST_GRIDS = 8, LONGEST_SIDE = 12, SHORTEST_SIDE = 4 };

/* The text is searched, since a load at full size is slow.
 */
weft_world *load_coarsely(const char *path) {
    static const char KEY[] = "grid: {count: [";
    static char text[1 << 14];
    char lines[MOST_GRIDS][64];
    const char *overrides[MOST_GRIDS + 1] = {NULL};
    read_text(path, text, sizeof text);
    char *next = text;
    for (int32_t grid = 0; grid < MOST_GRIDS && (next = strstr(next, KEY)); grid++) {
        const double u = strtod(next + strlen(KEY), &next), v = strtod(next + 1, &next);
        const double scale = fmin(1, LONGEST_SIDE / fmax(u, v));
        snprintf(lines[grid], sizeof lines[grid], "cloth.%d.grid.count=[%.0f,%.0f]", grid,
                 fmax(scale * u, SHORTEST_SIDE), fmax(scale * v, SHORTEST_SIDE));
        overrides[grid] = lines[grid];
    }
    if (strstr(text, "- pattern: {")) overrides[0] = "cloth.0.pattern.edge=0.06";
    weft_world *world = NULL;
    assert_ok(load_file(path, overrides, &world));
    return world;
}
