/* The pattern, the seams and the strain of a cloth, and what they need of the engine. */
#include "io/scratch.h"
#include "render/pattern.h"
#include "render/surface.h"

/* A rectangle of 4 by 1 times `scale`, a triangle with no area, and a vertex in no triangle. */
enum { PARTICLES = 5, CORNERS = 9 };
static const int32_t TRIANGLES[CORNERS] = {0, 1, 2, 0, 2, 3, 0, 1, 1};
static const vec3 REST[PARTICLES] = {{0, 0, 0}, {4, 0, 0}, {4, 1, 0}, {0, 1, 0}, {9, 9, 9}};

static void measure_rest(double scale, metric shapes[CORNERS / 3]) {
    for (size_t t = 0; t < CORNERS / 3; t++) {
        double lengths[3];
        for (size_t k = 0; k < 3; k++)
            lengths[k] = scale * vec3_distance(REST[TRIANGLES[3 * t + (k + 1) % 3]],
                                               REST[TRIANGLES[3 * t + (k + 2) % 3]]);
        shapes[t] = metric_of_lengths(lengths);
    }
}

static void lay(double scale, float uv_start, float uv_span, snapshot_corner corners[CORNERS]) {
    double rest[PARTICLES][3];
    float uvs[CORNERS][2];
    for (int32_t i = 0; i < PARTICLES; i++) vec3_store(vec3_scale(scale, REST[i]), rest[i]);
    for (int32_t k = 0; k < CORNERS; k++) {
        corners[k] = (snapshot_corner){.particle = TRIANGLES[k]};
        uvs[k][0] = uv_start + uv_span * (float)REST[TRIANGLES[k]].x / 4;
        uvs[k][1] = uv_start + uv_span * (float)REST[TRIANGLES[k]].y;
    }
    const weft_cloth cloth = {.particle_count = PARTICLES,
                              .triangle_count = CORNERS / 3,
                              .triangles = TRIANGLES,
                              .uvs = uvs[0],
                              .rest_positions = rest[0]};
    metric shapes[CORNERS / 3];
    measure_rest(scale, shapes);
    pattern_lay(&cloth, shapes, &(weft_look)WEFT_LOOK_INIT, corners);
}

static void checks_are_square_at_any_scale_and_with_any_uvs(void **state) {
    (void)state;
    static const float cases[][3] = {{1, 0, 1}, {0.01f, -300, 2000}, {30, 5, 0.25f}, {1, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        snapshot_corner corners[CORNERS];
        lay(cases[i][0], cases[i][1], cases[i][2], corners);
        assert_near(corners[2].uv[0] - corners[0].uv[0], 25, 0.51);
        assert_near(corners[2].uv[1] - corners[0].uv[1], 6.25, 0.51);
    }
}

static void strain_is_the_largest_stretch_and_crosses_seams(void **state) {
    (void)state;
    snapshot_corner corners[CORNERS];
    lay(1, 0, 1, corners);
    corners[4].uv[0] += 1;
    vec3 now[PARTICLES];
    metric rest[CORNERS / 3];
    measure_rest(1, rest);
    const snapshot shot = {.particle_count = PARTICLES,
                           .triangle_count = CORNERS / 3,
                           .corners = corners,
                           .rest_shapes = rest,
                           .positions = now};
    for (int32_t i = 0; i < PARTICLES; i++) {
        now[i] =
            (vec3){7, REST[i].x + REST[i].y, REST[i].y}; /* turned, and sheared by 45 degrees */
    }
    render_surface surface = {0};
    assert_true(surface_build(&surface, &shot));
    assert_int_equal(surface.vertex_count, PARTICLES + 1);
    assert_int_equal(surface.indices[4], PARTICLES);
    surface_update(&surface, &shot, true);
    for (int32_t k = 0; k < CORNERS; k++) {
        const surface_point *point = &surface.points[surface.vertices[surface.indices[k]].particle];
        assert_near(point->strain, (sqrt(5) - 1) / 2, 1e-6); /* the stretch is the golden ratio */
        assert_near(point->position[1], now[TRIANGLES[k]].y, 0);
        assert_true(point->normal[0] > 0);
    }
    assert_near(surface.points[4].strain, 0, 0);
    surface_release(&surface);
}

static void a_clone_has_the_rest_shape_and_the_contacts(void **state) {
    (void)state;
    weft_world *world = load_text("rug.yaml",
                                  "cloth: [{grid: {count: [3, 2], origin: [0, 0.05, 0]}}]\n"
                                  "colliders: [{plane: {}}]\n",
                                  NULL);
    assert_int_equal(weft_world_contact_points(world, NULL, 0), 0);
    assert_ok(weft_world_advance(world, 1, &test_error));
    weft_world *copy = NULL;
    assert_ok(weft_world_clone(world, &copy, &test_error));
    weft_world_destroy(world);

    weft_cloth cloth = WEFT_CLOTH_INIT;
    assert_ok(weft_world_get_cloth(copy, 0, &cloth, &test_error));
    assert_vector(cloth.rest_positions + 12, 0.5, 0.05, 1);
    double points[3][3] = {[2] = {7, 7, 7}};
    assert_int_equal(weft_world_contact_points(copy, points[0], 2), 6);
    assert_near(points[1][0], 0.5, 1e-3);
    assert_between(points[1][1], 0, 0.005);
    assert_vector(points[2], 7, 7, 7);
    weft_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checks_are_square_at_any_scale_and_with_any_uvs),
        cmocka_unit_test(strain_is_the_largest_stretch_and_crosses_seams),
        cmocka_unit_test(a_clone_has_the_rest_shape_and_the_contacts),
    };
    return run_in_scratch(tests);
}
