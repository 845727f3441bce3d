/* Whole skinned figures: the bundled one, and those of $WEFT_TEST_DATA. */
#include "io/gltf_files.h"
#include "support/crossings.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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

enum { INNER = 5, OUTER = 26, COLLAR = 6 * INNER };

/* A level disc of 1.3 m with a hole of 0.25 m, in rings of 6 r vertices. Its edges are about 2.5
 * cm. */
static void write_poncho(void) {
    FILE *file = fopen("poncho.obj", "w");
    assert_non_null(file);
    for (int32_t r = INNER; r <= OUTER; r++)
        for (int32_t k = 0; k < 6 * r; k++)
            fprintf(file, "v %g 0 %g\n", 0.025 * r * cos(k * M_PI / (3 * r)),
                    0.025 * r * sin(k * M_PI / (3 * r)));
    for (int32_t r = INNER, first = 1; r < OUTER; first += 6 * r++)
        for (int32_t a = 0, b = 0; b < 6 * (r + 1);) {
            const int32_t inner = first + a % (6 * r), outer = first + 6 * r + b;
            const bool along_outer = (b + 1) * r < (a + 1) * (r + 1);
            const int32_t next =
                along_outer ? first + 6 * r + ++b % (6 * (r + 1)) : first + ++a % (6 * r);
            fprintf(file, "f %d %d %d\n", inner, next, outer);
        }
    assert_int_equal(fclose(file), 0);
}

/* Wherever the cloth crosses the body, the body must cross itself within 5 cm. */
static void check_crossings_are_at_overlaps(triangle_soup cloth, triangle_soup body) {
    int32_t *near = test_calloc(body.triangle_count, sizeof(int32_t[3]));
    for (ptrdiff_t t = 0; t < cloth.triangle_count; t++) {
        const triangle_soup one = {cloth.positions, cloth.triangles + 3 * t, 1, .welds = NULL};
        const double *place = cloth.positions + 3 * (ptrdiff_t)one.triangles[0];
        triangle_soup patch = {body.positions, near, 0, .welds = NULL};
        for (ptrdiff_t b = 0; b < body.triangle_count; b++) {
            bool is_near = false;
            for (ptrdiff_t k = 0; k < 3; k++)
                is_near |= distance(place, body.positions +
                                               3 * (ptrdiff_t)body.triangles[3 * b + k]) < 0.05;
            if (is_near)
                memcpy(near + 3 * (ptrdiff_t)patch.triangle_count++, body.triangles + 3 * b,
                       sizeof(int32_t[3]));
        }
        if (patch.triangle_count > 0 && count_mutual_crossings(one, patch) > 0)
            assert_true(count_self_crossings(patch) > 0);
    }
    test_free(near);
}

/* It is dropped on the figure as that stands, and goes a quarter of the way into a second loop. */
static void wear_poncho(const char *clip, double duration) {
    weft_world *world = load_under(
        (void *[]){NULL},
        "simulation: {preroll: 1}\n"
        "cloth: [{mesh: {file: poncho.obj, translate: [0, 1.58, -0.01]}, fabric: cotton}]\n"
        "colliders: [{mesh: {file: '%s', animation: %s, loop: true, lead_in: 0.5}}]",
        data_path("bodies", "mannequin.glb"), clip);
    weft_cloth cloth = WEFT_CLOTH_INIT;
    assert_ok(weft_world_get_cloth(world, 0, &cloth, &test_error));
    assert_int_equal(count_world_crossings(world), 0);
    const weft_collider_surface surface = body_surface(world);
    const double *standing = body_at(world, -1);
    ptrdiff_t crown = 0;
    for (ptrdiff_t i = 0; i < surface.vertex_count; i++)
        if (standing[3 * i + 1] > standing[3 * crown + 1]) crown = i;
    int32_t crossed_frames = 0, frame = 0;
    double strain = 0;
    for (; frame <= 1.25 * duration * 24; frame++) {
        assert_ok(weft_world_advance(world, frame / 24.0, &test_error));
        const triangle_soup poncho = {weft_world_positions(world), cloth.triangles,
                                      cloth.triangle_count, .welds = NULL};
        const triangle_soup body = {body_at(world, frame / 24.0), surface.triangles,
                                    surface.triangle_count, .welds = NULL};
        strain = fmax(strain, stretch_quantile(world, 0.99));
        double collar[3] = {0};
        for (int32_t i = 0; i < 3 * COLLAR; i++) collar[i % 3] += poncho.positions[i] / COLLAR;
        assert_between(distance(collar, body.positions + 3 * crown), 0.2, 0.4); /* at the neck */
        assert_int_equal(count_self_crossings(poncho), 0);
        if (count_mutual_crossings(poncho, body) == 0) continue;
        crossed_frames++;
        check_crossings_are_at_overlaps(poncho, body);
    }
    print_message("%s: 99%% of edges under %.1f%%; the body crosses it in %d of %d frames\n", clip,
                  100 * strain, crossed_frames, frame);
    assert_between(strain, 0, 0.2);
    weft_world_destroy(world);
}

static void a_poncho_stays_on_the_mannequin(void **state) {
    (void)state;
    if (!wants_full_scenes()) skip();
    write_poncho();
    wear_poncho("Walk_Loop", 4.0 / 3);
    wear_poncho("Jog_Fwd_Loop", 11.0 / 12);
    wear_poncho("Dance_Loop", 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_walker_keeps_to_the_ground_and_clear_of_itself),
        cmocka_unit_test(poses_agree_with_blenders_import),
        cmocka_unit_test(a_poncho_stays_on_the_mannequin),
    };
    return run_in_scratch(tests);
}
