/* A cloth's colour and texture, and where its seams are. */
#include "glb.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static weft_look look_of(const weft_world *world, int32_t cloth) {
    weft_look look = WEFT_LOOK_INIT;
    assert_ok(weft_world_get_look(world, cloth, &look, &test_error));
    return look;
}

#define PATCH "  - grid: {count: [2, 2]}\n"

static void a_scene_gives_looks_that_a_clone_keeps(void **state) {
    (void)state;
    assert_int_equal(mkdir("set", 0700), 0);
    weft_world *loaded =
        load_text("set/a.yaml",
                  "cloth:\n" PATCH "    color: '#FF3300'\n" PATCH
                  "    color: [0, 0.5, 1]\n    texture: {file: a.png, size: 0.2}\n" PATCH
                  "    color: null\n    texture: b.jpg\n" PATCH "    color: 3f0\n",
                  NULL);
    weft_world *world = NULL;
    assert_ok(weft_world_clone(loaded, &world, &test_error));
    weft_world_destroy(loaded);
    const weft_look looks[] = {look_of(world, 0), look_of(world, 1), look_of(world, 2),
                               look_of(world, 3)};
    assert_true(looks[0].has_color && !looks[0].texture && !looks[2].has_color);
    assert_vector(looks[0].color, 1, 0.2, 0);
    assert_vector(looks[1].color, 0, 0.5, 1);
    assert_vector(looks[3].color, 0.2, 1, 0);
    assert_string_equal(looks[1].texture, "set/a.png");
    assert_near(looks[1].texture_size, 0.2, 0);
    assert_string_equal(looks[2].texture, "set/b.jpg");
    assert_near(looks[2].texture_size, 0, 0);
    weft_world_destroy(world);
}

static void wrong_looks_are_refused(void **state) {
    (void)state;
    static const refusal cases[] = {
        {"cloth:\n" PATCH "    color: #ff0000\n", "a.yaml:3:", "with the quotes"},
        {"cloth:\n" PATCH "    color: '#ff00'\n", "a.yaml:3:", "#rrggbb"},
        {"cloth:\n" PATCH "    color: [255, 0, 0]\n", "a.yaml:3:", "from 0 to 1"},
        {"cloth:\n" PATCH "    color: [1, 0]\n", "a.yaml:3:", "3 numbers"},
        {"cloth:\n" PATCH "    texture: {size: 1}\n", "a.yaml:3:", "'file'"},
        {"cloth:\n" PATCH "    texture: {file: a.png, size: 0}\n", "a.yaml:3:", "metres"},
    };
    assert_texts_refused("a.yaml", cases, COUNT_OF(cases));
}

static void a_new_look_spares_checkpoints_and_reaches_a_glb(void **state) {
    (void)state;
    weft_world *world = load_text("a.yaml", "cloth:\n" PATCH PATCH, NULL);
    weft_checkpoint *saved = NULL;
    assert_ok(weft_world_save(world, NULL, &saved, &test_error));
    char path[] = "print.png";
    weft_look look = {sizeof look, true, {1, 0.5, 2}, path, 0};
    assert_fails(weft_world_set_look(world, 1, &look, &test_error), WEFT_BAD_INPUT, "color");
    look.color[2] = 0;
    assert_fails(weft_world_set_look(world, 2, &look, &test_error), WEFT_BAD_INPUT, "cloth");
    assert_ok(weft_world_set_look(world, 1, &look, &test_error));
    path[0] = 'x';
    assert_ok(weft_world_restore(world, saved, &test_error));
    weft_checkpoint_destroy(saved);
    assert_string_equal(look_of(world, 1).texture, "print.png");

    weft_recorder *recorder = NULL;
    assert_ok(weft_recorder_open("a.glb", NULL, &recorder, &test_error));
    assert_ok(weft_recorder_write(recorder, world, 0, &test_error));
    assert_ok(weft_recorder_close(recorder, &test_error));
    glb_file glb = glb_read("a.glb");
    const double linear[2][3] = {{0.8, 0.8, 0.8}, {1, 0.214, 0}};
    for (int m = 0; m < 2; m++) {
        const int material =
            (int)json_integer_value(glb_find(&glb, "meshes.%d.primitives.0.material", m));
        for (int k = 0; k < 3; k++)
            assert_near(
                json_number_value(glb_find(
                    &glb, "materials.%d.pbrMetallicRoughness.baseColorFactor.%d", material, k)),
                linear[m][k], 1e-3);
    }
    glb_release(&glb);
    weft_world_destroy(world);
}

enum { SIDE = 6, HALF = SIDE / 2, ROW = SIDE + 1 };

typedef enum atlas { WHOLE, HALVES, TOUCHING_HALVES, HALVES_BY_CORNER, SCRAPS } atlas;

/* A welded sheet of SIDE by SIDE quads. Its halves meet at x = HALF. */
static void write_sheet(atlas kind) {
    FILE *file = fopen("sheet.obj", "w");
    assert_non_null(file);
    for (int i = 0; i < ROW * ROW; i++) fprintf(file, "v %d %d 0\n", i % ROW, i / ROW);
    for (int i = 0; i < 2 * ROW * ROW; i++)
        fprintf(file, "vt %d %d\n", i % ROW + (kind == HALVES ? 9 * (i / (ROW * ROW)) : 0),
                i / ROW % ROW);
    for (int quad = 0; quad < SIDE * SIDE; quad++) {
        const int first = quad / SIDE * ROW + quad % SIDE, half = quad % SIDE / HALF;
        const int corners[] = {first, first + 1, first + ROW + 1, first + ROW};
        for (int k = 0; k < 4 && kind >= HALVES_BY_CORNER; k++)
            fprintf(file, "vt %d %d\n", corners[k] % ROW + 9 * (kind == SCRAPS ? quad : half),
                    corners[k] / ROW);
        fputc('f', file);
        for (int k = 0; k < 4; k++) {
            const int shared = 1 + corners[k] + (kind == WHOLE ? 0 : half * ROW * ROW);
            fprintf(file, " %d/%d", 1 + corners[k], kind >= HALVES_BY_CORNER ? k - 4 : shared);
        }
        fputc('\n', file);
    }
    fclose(file);
}

/* Of the corners that face a seam, all of which must lie in the plane at this x. */
static int32_t count_seams(const char *scene, double x) {
    weft_world *world = load_text("a.yaml", scene, NULL);
    weft_cloth cloth = WEFT_CLOTH_INIT;
    assert_ok(weft_world_get_cloth(world, 0, &cloth, &test_error));
    bool is_seam[6 * SIDE * SIDE];
    memset(is_seam, true, sizeof is_seam);
    assert_ok(weft_world_find_seams(world, 0, is_seam, &test_error));
    int32_t count = 0;
    for (int32_t c = 0; c < 3 * cloth.triangle_count; c++) {
        count += is_seam[c];
        for (int32_t turns = 1; turns < 3 && is_seam[c]; turns++) {
            const size_t end = cloth.triangles[c - c % 3 + (c + turns) % 3];
            assert_near(cloth.rest_positions[3 * end], x, 1e-12);
        }
    }
    weft_world_destroy(world);
    return count;
}

static void islands_have_borders_and_scraps_have_none(void **state) {
    (void)state;
    for (atlas kind = WHOLE; kind <= SCRAPS; kind++) {
        write_sheet(kind);
        assert_int_equal(count_seams("cloth: [{mesh: {file: sheet.obj, scale: 1}}]", HALF),
                         kind == WHOLE || kind == SCRAPS ? 0 : 2 * SIDE);
    }
}

static void only_rims_that_are_sewn_are_seams(void **state) {
    (void)state;
    write_text("panels.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
                             "v 1 0 0.1\nv 2 0 0.1\nv 2 1 0.1\nv 1 1 0.1\n"
                             "f 1 2 3 4\nf 5 6 7 8\nl 2 5\nl 3 8\n");
    assert_int_equal(count_seams("cloth: [{mesh: panels.obj, sew: true}]", 1), 2);
    assert_int_equal(count_seams("cloth: [{mesh: panels.obj}]", 1), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_gives_looks_that_a_clone_keeps),
        cmocka_unit_test(wrong_looks_are_refused),
        cmocka_unit_test(a_new_look_spares_checkpoints_and_reaches_a_glb),
        cmocka_unit_test(islands_have_borders_and_scraps_have_none),
        cmocka_unit_test(only_rims_that_are_sewn_are_seams),
    };
    return run_in_scratch(tests);
}
