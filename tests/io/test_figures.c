/* Whole skinned figures: the bundled one, and those of $WEFT_TEST_DATA. */
#include "io/gltf_files.h"
#include "support/crossings.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static weft_world *load_figure(const char *path, const char *clip) {
    unlink("figure.glb");
    assert_int_equal(symlink(path, "figure.glb"), 0);
    return load_body("file: figure.glb, animation: %s, loop: true", clip);
}

static void the_walker_keeps_to_the_ground_and_clear_of_itself(void **state) {
    (void)state;
    weft_world *world = load_figure(SCENE_DIR "/meshes/walker.glb", "Walk");
    assert_string_equal(file_warnings, "");
    const weft_collider_surface body = body_surface(world);
    assert_int_equal(2 * body.vertex_count - body.triangle_count, 4); /* one closed surface */
    for (int32_t k = 0; k < 8; k++) {
        const double *points = body_at(world, 1.1 * (1 + k / 8.0));
        double low = INFINITY;
        for (ptrdiff_t i = 0; i < body.vertex_count; i++) low = fmin(low, points[3 * i + 1]);
        assert_near(low, 0, 0.01);
        assert_int_equal(count_self_crossings((triangle_soup){points, body.triangles,
                                                              body.triangle_count, .welds = NULL}),
                         0);
    }
    weft_world_destroy(world);
}

static double distance(const double *a, const double *b) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* Blender keeps the order of the vertices. */
static void compare_poses(char *const *job, int32_t time_count) {
    weft_world *world = load_figure(job[0], job[1]);
    FILE *file = fopen(job[2], "rb");
    assert_non_null(file);
    for (int32_t k = 0; k < time_count; k++) {
        const double *points = body_at(world, strtod(job[3 + k], NULL));
        double furthest = 0, theirs[3];
        for (ptrdiff_t i = 0; i < body_surface(world).vertex_count; i++) {
            assert_int_equal(fread(theirs, sizeof theirs, 1, file), 1);
            furthest = fmax(furthest, distance(points + 3 * i, theirs));
        }
        print_message("clip %s at %s s: %.4f mm\n", job[1], job[3 + k], 1000 * furthest);
        assert_between(furthest, 0, 1e-4);
    }
    fclose(file);
    weft_world_destroy(world);
}

#define WORD(text) \
    (char[]) {     \
        text       \
    }
#define JOB(path, clip, output) \
    path, WORD(clip), WORD(output), WORD("0.25"), WORD("0.5"), WORD("0.875"), WORD("+")

/* The times are on keys: between them Blender mixes quaternions in straight lines, not along arcs.
 */
static void poses_agree_with_blenders_import(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); /* the time is all Blender's */
#endif
    enum { FIRST_JOB = 8, JOB_WORDS = 7, JOBS = 3 };
    char mannequin[PATH_MAX], man[PATH_MAX];
    snprintf(mannequin, sizeof mannequin, "%s", data_path("bodies", "mannequin.glb"));
    snprintf(man, sizeof man, "%s", data_path("bodies", "CesiumMan.glb"));
    char *words[] = {WORD("blender"),
                     WORD("--background"),
                     WORD("--factory-startup"),
                     WORD("--python-exit-code"),
                     WORD("1"),
                     WORD("--python"),
                     WORD(BLENDER_POSES),
                     WORD("--"),
                     JOB(mannequin, "Walk_Loop", "walk"),
                     JOB(mannequin, "Dance_Loop", "dance"),
                     JOB(man, "0", "man")};
    words[COUNT_OF(words) - 1] = NULL;
    pid_t child = 0;
    int status = posix_spawnp(&child, words[0], NULL, NULL, words, environ);
    if (status == ENOENT) skip();
    assert_int_equal(status, 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    for (ptrdiff_t job = 0; job < JOBS; job++)
        compare_poses(words + FIRST_JOB + job * JOB_WORDS, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walker_keeps_to_the_ground_and_clear_of_itself),
        cmocka_unit_test(poses_agree_with_blenders_import),
    };
    return run_in_scratch(tests);
}
