/* Which cloths and colliders meet. What is ignored must be as if it were not there. */
#include "io/runs.h"

#include <stdio.h>

#define PATCH(height) "grid: {count: [5, 5], size: [0.1, 0.1], origin: [-0.05, " #height ", -0.05]}"

static const char *const SHAPES[] = {"plane: {}", "box: {center: [0, -0.05, 0], size: [1, 0.1, 1]}",
                                     "sphere: {center: [0, -1, 0], radius: 1}",
                                     "mesh: {file: floor.obj}"};

static weft_world *patch_over(const char *shape, const char *integrator, const char *of_cloth,
                              const char *of_collider) {
    char text[512];
    write_text("floor.obj", "v -1 0 -1\nv 1 0 -1\nv 0 0 1\nf 1 3 2\n");
    snprintf(text, sizeof text,
             "simulation: {integrator: %s, dt: auto}\n"
             "cloth: [{" PATCH(0.02) ", springs: {structural: 5, shear: 1, damping: 0.001}, %s}]\n"
                                     "colliders: [{%s, %s}]",
             integrator, of_cloth, shape, of_collider);
    return load_text("a.yaml", text, NULL);
}

static double height_at(weft_world *world, double time, int32_t particle) {
    assert_ok(weft_world_advance(world, time, &test_error));
    return weft_world_positions(world)[3 * particle + 1];
}

static int32_t crossings_of(const weft_world *world) {
    int32_t count = -1;
    assert_ok(weft_world_crossings(world, NULL, 0, &count, &test_error));
    return count;
}

static void cloth_falls_freely_through_what_either_ignores(void **state) {
    (void)state;
    static const struct {
        const char *cloth, *collider;
        bool meet;
    } cases[] = {{"ignores: 1", "", false},
                 {"category: 6", "ignores: 12", false},
                 {"ignores: 1", "category: 2, ignores: 6", true},
                 {"category: 0", "category: 0", true}};
    for (size_t s = 0; s < COUNT_OF(SHAPES); s++)
        for (int32_t implicit = s + 1 < COUNT_OF(SHAPES) ? 0 : 1; implicit < 2; implicit++)
            for (size_t c = 0; c < COUNT_OF(cases); c++) {
                weft_world *world = patch_over(SHAPES[s], implicit ? "trapezoidal" : "rk4",
                                               cases[c].cloth, cases[c].collider);
                const double height = height_at(world, 0.2, 12);
                if (cases[c].meet) assert_between(height, 0, 0.02);
                if (!cases[c].meet) assert_near(height, 0.02 - 9.8 * 0.2 * 0.2 / 2, 1e-4);
                weft_world_destroy(world);
            }
}

static void a_collider_lets_go_of_sleeping_cloth_and_a_reset_undoes_that(void **state) {
    (void)state;
    for (size_t s = 0; s < COUNT_OF(SHAPES); s++) {
        weft_world *world = patch_over(SHAPES[s], "backward-euler", "", ""), *snapshot = NULL;
        const double rest = height_at(world, 3, 12);
        assert_ok(weft_world_clone(world, &snapshot, &test_error));
        weft_collider collider = WEFT_COLLIDER_INIT;
        assert_ok(weft_world_get_collider(world, 0, &collider, &test_error));
        collider.ignores = 1;
        assert_ok(weft_world_set_collider(world, 0, &collider, &test_error));
        /* Backward Euler falls g h^2 n (n + 1) / 2 in n steps. */
        const double h = weft_world_step_size(world);
        assert_near(height_at(world, 3 + 6 * h, 12), rest - 9.8 * h * h * 21, 2e-3);
        assert_int_equal(weft_world_contact_points(world, NULL, 0), 0);
        assert_ok(weft_world_assign(world, snapshot, &test_error));
        assert_near(height_at(world, 3.2, 12), rest, 1e-4);
        weft_world_destroy(world);
        weft_world_destroy(snapshot);
    }
}

/* An upright patch starts through a solid, a mesh and a cloth of another layer. */
static void an_ignored_overlap_is_no_crossing_and_is_not_mended(void **state) {
    (void)state;
    static const char scene[] =
        "gravity: [0, 0, 0]\n"
        "cloth: [{grid: {count: [4, 4], size: [0.2, 0.2], origin: [-0.1, -0.11, 0.001],"
        " v: [0, 1, 0]}, fabric: cotton, layer: 1}, {" PATCH(
            0.05) ", fabric: cotton}]\n"
                  "colliders: [{mesh: floor.obj}, {sphere: {center: [0, -0.08, 0], radius: 0.04}}]";
    weft_world *world = load_text("a.yaml", scene, NULL);
    assert_true(crossings_of(world) > 0);
    weft_world_destroy(world);
    world = load_text("a.yaml", scene, (const char *[]){"cloth.0.ignores=1", NULL});
    double start[3 * 41];
    for (size_t i = 0; i < COUNT_OF(start); i++) start[i] = weft_world_positions(world)[i];
    assert_int_equal(crossings_of(world), 0);
    height_at(world, 0.1, 0);
    for (size_t i = 0; i < COUNT_OF(start); i++)
        assert_near(weft_world_positions(world)[i], start[i], 1e-9);
    assert_string_equal(file_warnings, "");
    weft_world_destroy(world);
}

static void cloths_pass_through_one_another_but_not_the_floor(void **state) {
    (void)state;
    static const char scene[] = "cloth: [{" PATCH(
        0.1) ", fabric: cotton, category: 2},"
             " {grid: {count: [2, 2], origin: [-0.5, 0.05, -0.4]}, fabric: cotton, category: 2,"
             " pins: [{corners: [0, 1, 2, 3]}]}]\ncolliders: [{plane: {}}]";
    weft_world *world = load_text("a.yaml", scene, NULL);
    assert_between(height_at(world, 0.5, 12), 0.05, 0.06);
    weft_checkpoint *saved = NULL;
    assert_ok(weft_world_save(world, NULL, &saved, &test_error));
    weft_material material = WEFT_MATERIAL_INIT;
    assert_ok(weft_world_get_material(world, 1, &material, &test_error));
    material.ignores = 2;
    assert_ok(weft_world_set_material(world, 1, &material, &test_error));
    assert_between(height_at(world, 1, 12), 0, 0.01);
    assert_fails(weft_world_restore(world, saved, &test_error), WEFT_BAD_INPUT, "material");
    weft_checkpoint_destroy(saved);
    weft_world_destroy(world);
}

static void a_cloth_that_ignores_its_own_category_still_meets_itself(void **state) {
    (void)state;
    static const char scene[] =
        "cloth: [{grid: {count: [3, 24], size: [0.05, 0.5], origin: [0, 0.01, 0], v: [0, 1, 0.02]},"
        " fabric: silk}]\ncolliders: [{plane: {}, category: 2}]";
    weft_world *plain = load_text("a.yaml", scene, NULL);
    weft_world *world = load_text("a.yaml", scene, (const char *[]){"cloth.0.ignores=1", NULL});
    assert_true(height_at(world, 0.6, 71) == height_at(plain, 0.6, 71));
    weft_world_destroy(plain);
    weft_world_destroy(world);
}

static void a_drape_has_only_the_bodies_that_its_cloth_meets(void **state) {
    (void)state;
    weft_world *world = NULL;
    assert_fails(
        weft_world_load_text("colliders: [{sphere: {}, ignores: 1}]\n"
                             "cloth: [{pattern: {file: patterns/dress.json, drape: true}}]",
                             SCENE_DIR "/a", NULL, &world, &test_error),
        WEFT_BAD_INPUT, "a drape needs a body");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_falls_freely_through_what_either_ignores),
        cmocka_unit_test(a_collider_lets_go_of_sleeping_cloth_and_a_reset_undoes_that),
        cmocka_unit_test(an_ignored_overlap_is_no_crossing_and_is_not_mended),
        cmocka_unit_test(cloths_pass_through_one_another_but_not_the_floor),
        cmocka_unit_test(a_cloth_that_ignores_its_own_category_still_meets_itself),
        cmocka_unit_test(a_drape_has_only_the_bodies_that_its_cloth_meets),
    };
    return run_in_scratch(tests);
}
