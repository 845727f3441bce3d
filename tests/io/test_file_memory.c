/* Reading and writing files when memory runs out. The linker sends the engine's allocations here.
 */
#include "io/runs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int real_allocate(void **block, size_t alignment, size_t size) __asm__("__real_posix_memalign");
int counted_allocate(void **block, size_t alignment, size_t size) __asm__("__wrap_posix_memalign");
FILE *real_open(const char *path, const char *mode) __asm__("__real_fopen");
FILE *diverted_open(const char *path, const char *mode) __asm__("__wrap_fopen");
int skipped_sync(int descriptor) __asm__("__wrap_fsync");

static int64_t allocations, doomed_allocation = -1;
static size_t allocated_bytes;

int counted_allocate(void **block, size_t alignment, size_t size) {
    allocated_bytes += size;
    return allocations++ == doomed_allocation ? ENOMEM : real_allocate(block, alignment, size);
}

FILE *diverted_open(const char *path, const char *mode) {
    return real_open(strcmp(path, "/proc/meminfo") == 0 ? "meminfo" : path, mode);
}

/* Hundreds of files are written, and waiting for the disk would take most of the time. */
int skipped_sync(int descriptor) {
    (void)descriptor;
    return 0;
}

/* A job sums up its result in a number. A refusal must be reported, or leave that as it was. */
typedef weft_status job(const char *path, double *result);

static void fail_each_allocation(job *run, const char *path) {
    double expected = 0;
    allocations = 0;
    assert_ok(run(path, &expected));
    const int64_t total = allocations;
    int64_t refusals = 0;
    for (int64_t doomed = 0; doomed < total; doomed++) {
        double result = 0;
        allocations = 0;
        doomed_allocation = doomed;
        test_error.message[0] = '\0';
        const weft_status status = run(path, &result);
        doomed_allocation = -1;
        refusals += status != WEFT_OK;
        if (status == WEFT_OK ? result != expected
                              : status != WEFT_NO_MEMORY || !strstr(test_error.message, "memory"))
            fail_msg("%s, allocation %d: status %d, \"%s\"", path, (int)doomed, status,
                     test_error.message);
    }
    assert_true(refusals > 0);
}

static weft_status load(const char *path, double *result) {
    weft_world *world = NULL;
    const weft_status status =
        load_file(path, (const char *[]){"simulation.dt=1/30", NULL}, &world);
    assert_true((status == WEFT_OK) == (world != NULL));
    if (!world) return status;
    *result = weft_world_spring_count(world) + 100 * weft_world_collider_count(world);
    for (int32_t i = 0; i < weft_world_particle_count(world); i++) {
        const weft_particle particle = particle_of(world, weft_world_particle_ids(world)[i]);
        *result += particle.mass + particle.position[0] + particle.fixed;
    }
    weft_world_destroy(world);
    return status;
}

static weft_world *new_patch(void) {
    write_text("patch.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    return load_text("patch.yaml", "{dimensions: 2, cloth: [{mesh: patch.obj, springs: {}}]}",
                     NULL);
}

static void each_allocation_of_a_load_may_fail(void **state) {
    (void)state;
    weft_world *world = new_patch();
    assert_ok(record(world, "patch.pc2", false, 2));
    weft_world_destroy(world);
    write_text("dressed.yaml",
               "cloth:\n- mesh: {file: '" SEED_DIR "/obj/groups.obj', weld: 1e-5}\n"
               "  fabrics: {hem: denim}\n  pins: [{group: front, attach: 0}]\n"
               "- {mesh: {file: '" SEED_DIR "/obj/flat.obj', rest: uv, translate: [0, 0, 3]},\n"
               "   pins: [group: [waist band, fríll]]}\n"
               "- {mesh: {file: seams.obj, start: seams.obj}, sew: true}\n"
               "- {grid: {count: [17, 16], origin: [0, 5, 0]}, self_collision: true}\n"
               "colliders: [mesh: {file: patch.obj, translate: [0, 0, -1], cache: patch.pc2}]\n");
    char seams[256];
    read_text(SEED_DIR "/obj/seams.obj", seams, sizeof seams);
    write_text("seams.obj", seams);
    write_text("frame0.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\ng back\nf 3 2 1\n");
    write_text("rigged.yaml",
               "particles: [position: [0, 5, 0]]\ncolliders:\n"
               "- mesh: {file: '" SEED_DIR "/gltf/skin.glb', animation: Go, ignore: b}\n"
               "- mesh: {file: '" SEED_DIR "/gltf/morph.gltf', animation: 0}\n"
               "- mesh: {file: frame0.obj, cache: frame%d.obj, ignore: back}\n");
    static const char *const paths[] = {SEED_DIR "/xsp/every.xsp",
                                        SEED_DIR "/obj/groups.obj",
                                        SEED_DIR "/scene/particles.yaml",
                                        SEED_DIR "/scene/grid.yaml",
                                        SEED_DIR "/scene/colliders.yaml",
                                        "dressed.yaml",
                                        "rigged.yaml"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) fail_each_allocation(load, paths[i]);
}

static weft_world *recorded;

static weft_status write_frames(const char *path, double *result) {
    char last[64], bytes[8192];
    weft_frame_path(path, 1, last, sizeof last);
    remove(last);
    weft_world *world = NULL;
    weft_status status = weft_world_clone(recorded, &world, &test_error);
    if (status == WEFT_OK) status = record(world, path, strcmp(path, "stats.csv") == 0, 2);
    weft_world_destroy(world);
    if (status != WEFT_OK) return status;
    FILE *file = fopen(last, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    /* Statistics hold timings, whose length varies. */
    if (strstr(path, ".csv"))
        for (size_t i = 0; i < size; i++) *result += bytes[i] == ',';
    else
        *result = (double)size;
    return status;
}

static weft_status read_frames(const char *path, double *result) {
    weft_replay *replay = NULL;
    double positions[9] = {0};
    weft_status status = weft_replay_open(path, NULL, &replay, &test_error);
    if (status == WEFT_OK) status = weft_replay_read(replay, 1, positions, &test_error);
    *result = positions[3];
    weft_replay_close(replay);
    return status;
}

static void each_allocation_of_a_recording_may_fail(void **state) {
    (void)state;
    static const char *const paths[] = {"a.csv", "a.mat", "a.pc2",   "a.xsp",    "a.xsp.gz",
                                        "a.obj", "a.glb", "a%d.obj", "stats.csv"};
    enum { REPLAYABLE = 3 };
    recorded = new_patch();
    for (size_t i = 0; i < COUNT_OF(paths); i++) fail_each_allocation(write_frames, paths[i]);
    for (size_t i = 0; i < REPLAYABLE; i++) {
        assert_ok(record(recorded, paths[i], false, 2));
        fail_each_allocation(read_frames, paths[i]);
    }
    weft_world_destroy(recorded);
}

static void asks_for_no_more_than_the_machine_has(void **state) {
    (void)state;
    write_text("meminfo", "MemTotal: 99000000 kB\nMemAvailable: 100000 kB\nSwapFree: 50000 kB\n");
    write_text("a.yaml", "cloth: [grid: {count: [5700, 5700]}]");
    weft_world *world = NULL;
    allocated_bytes = 0;
    assert_fails(load_file("a.yaml", NULL, &world), WEFT_NO_MEMORY, "out of memory");
    assert_in_range(allocated_bytes, 0, 1 << 20);
}

static size_t bytes_for_meshes(int32_t count) {
    FILE *file = fopen("a.yaml", "w");
    assert_non_null(file);
    fputs("dimensions: 2\ncloth:\n", file);
    for (int32_t i = 0; i < count; i++) fputs("- {springs: {}, mesh: patch.obj}\n", file);
    fclose(file);
    weft_world *world = NULL;
    allocated_bytes = 0;
    assert_ok(load_file("a.yaml", NULL, &world));
    weft_world_destroy(world);
    return allocated_bytes;
}

static void memory_is_linear_in_the_count_of_meshes(void **state) {
    (void)state;
    weft_world_destroy(new_patch());
    assert_in_range(bytes_for_meshes(2000), 0, 12 * bytes_for_meshes(200));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_of_a_load_may_fail),
        cmocka_unit_test(each_allocation_of_a_recording_may_fail),
        cmocka_unit_test(asks_for_no_more_than_the_machine_has),
        cmocka_unit_test(memory_is_linear_in_the_count_of_meshes),
    };
    return run_in_scratch(tests);
}
