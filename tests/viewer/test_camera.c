/* The camera against closed forms. With a field of view of 90 degrees, a point one unit aside at a
 * depth of d is 1/d of half the height from the middle of the picture. */
#include "render/camera.h"
#include "support/testing.h"

static const render_camera LEVEL = {.viewport = {800, 400, 1}, .distance = 4, .fov = M_PI / 2};
static const render_camera OBLIQUE = {{640, 480, 2}, {1, -2, 3}, 5, 0.7, -0.4, 0.6, false, 0};

static void assert_pixel(vec2 pixel, double x, double y) {
    assert_near(pixel.x, x, 1e-9);
    assert_near(pixel.y, y, 1e-9);
}

static void perspective_shrinks_with_depth(void **state) {
    (void)state;
    assert_pixel(camera_project(&LEVEL, (vec3){1, 2, 0}), 400 + 200.0 / 4, 200 - 400.0 / 4);
    assert_pixel(camera_project(&LEVEL, (vec3){1, 2, -4}), 400 + 200.0 / 8, 200 - 400.0 / 8);
}

static void the_screen_camera_counts_points_from_the_bottom_left(void **state) {
    (void)state;
    const render_camera screen = camera_of_screen((render_viewport){800, 400, 2});
    assert_pixel(camera_project(&screen, (vec3){10, 30, 0}), 20, 340);
    assert_pixel(camera_project(&screen, (vec3){10, 30, -50}), 20, 340);
}

static void unprojecting_undoes_projecting(void **state) {
    (void)state;
    const vec3 point = {1.5, -1, 2};
    const vec3 back =
        camera_unproject(&OBLIQUE, camera_project(&OBLIQUE, point), camera_depth(&OBLIQUE, point));
    assert_near(vec3_distance(back, point), 0, 1e-12);
}

static void assert_matrix_projects_alike(const render_camera *camera, vec3 point) {
    const mat4 m = camera_world_to_clip(camera);
    double clip[4];
    for (int row = 0; row < 4; row++)
        clip[row] = m.columns[0][row] * point.x + m.columns[1][row] * point.y +
                    m.columns[2][row] * point.z + m.columns[3][row];
    const vec2 pixel = camera_project(camera, point);
    assert_near((1 + clip[0] / clip[3]) * camera->viewport.width / 2, pixel.x, 1e-3);
    assert_near((1 - clip[1] / clip[3]) * camera->viewport.height / 2, pixel.y, 1e-3);
    assert_between(clip[2] / clip[3], -1, 1);
}

static void the_matrix_draws_where_the_camera_projects(void **state) {
    (void)state;
    render_camera flat = LEVEL;
    flat.flat = true;
    assert_matrix_projects_alike(&flat, (vec3){3, -1, 0});
    assert_matrix_projects_alike(&OBLIQUE, (vec3){1.5, -1, 2});
}

static void looking_from_a_place_puts_the_eye_there(void **state) {
    (void)state;
    const vec3 eye = {2, 1, -2}, target = {0, 0.5, 1};
    render_camera camera = LEVEL;
    camera_look_at(&camera, eye, target);
    assert_near(vec3_distance(camera_eye(&camera), eye), 0, 1e-12);
    assert_pixel(camera_project(&camera, target), 400, 200);
}

static void fitting_is_bound_by_the_tighter_side(void **state) {
    (void)state;
    render_camera camera = LEVEL;
    camera_fit(&camera, (box){{0, 0, 0}, {2, 2, 2}}, 0.5);
    assert_near(camera.distance, 1 + 1 / 0.5, 1e-12);
    assert_pixel(camera_project(&camera, (vec3){2, 2, 2}), 500, 100);
    camera_fit(&camera, (box){{0, 0, 0}, {20, 2, 0}}, 1);
    assert_pixel(camera_project(&camera, (vec3){20, 1, 0}), 800, 200);
}

static void orbiting_turns_half_a_circle_in_the_height_and_stops_at_the_pole(void **state) {
    (void)state;
    render_camera camera = LEVEL;
    camera_orbit(&camera, (vec2){200, 0});
    assert_near(vec3_distance(camera_eye(&camera), (vec3){-4, 0, 0}), 0, 1e-12);
    camera_orbit(&camera, (vec2){0, 1000});
    assert_between(camera_eye(&camera).y, 3.99, 4);
    assert_true(camera_get_axes(&camera).up.y > 0);
}

static void panning_carries_the_scene_with_the_pointer(void **state) {
    (void)state;
    render_camera camera = OBLIQUE;
    camera_pan(&camera, (vec2){30, -70});
    assert_pixel(camera_project(&camera, OBLIQUE.target), 320 + 30, 240 - 70);
}

static void zooming_magnifies_about_the_pointer(void **state) {
    (void)state;
    render_camera camera = OBLIQUE;
    camera_zoom(&camera, (vec2){300, 200}, 3);
    assert_pixel(camera_project(&camera, OBLIQUE.target), 300 + 3 * 20, 200 + 3 * 40);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perspective_shrinks_with_depth),
        cmocka_unit_test(the_screen_camera_counts_points_from_the_bottom_left),
        cmocka_unit_test(unprojecting_undoes_projecting),
        cmocka_unit_test(the_matrix_draws_where_the_camera_projects),
        cmocka_unit_test(looking_from_a_place_puts_the_eye_there),
        cmocka_unit_test(fitting_is_bound_by_the_tighter_side),
        cmocka_unit_test(orbiting_turns_half_a_circle_in_the_height_and_stops_at_the_pole),
        cmocka_unit_test(panning_carries_the_scene_with_the_pointer),
        cmocka_unit_test(zooming_magnifies_about_the_pointer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
