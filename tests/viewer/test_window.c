/* `weft view` as a user meets it. Each scene is at rest with a particle in the middle of the
 * window, so nothing moves unless the pointer moves it. */
#include "io/scratch.h"
#include "viewer/desktop.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHEET VIEWER_TEST_DIR "/scenes/sheet.yaml"
#define PAIR VIEWER_TEST_DIR "/scenes/pair.xsp"

enum { DRAG = 150 }; /* pixels to the right */

static int count_differences(desktop_picture a, desktop_picture b) {
    int count = 0;
    for (size_t i = 0; i < (size_t)a.width * a.height; i++)
        count += memcmp(&a.pixels[3 * i], &b.pixels[3 * i], 3) != 0;
    return count;
}

static void press_and_wait(const char *key, const char *title) {
    desktop_do("key %s", key);
    desktop_wait_for_title(title);
}

/* Returns the picture at the start, and leaves the scene running. */
static desktop_picture open_scene(const char *scene) {
    desktop_launch(scene);
    desktop_wait_for_title("real time");
    desktop_do("mousemove 20 200");
    press_and_wait("space", "paused");
    press_and_wait("r", "t = 0.00 ");
    const desktop_picture start = desktop_save_picture();
    press_and_wait("space", "real time");
    return start;
}

static void quit(void) {
    desktop_do("key q");
    assert_int_equal(desktop_wait_for_exit(), 0);
}

/* `x` is where the particle starts, and `height` the length that the window's height shows. */
static void drag_the_middle(const char *scene, int32_t id, double x, double height) {
    const desktop_picture start = open_scene(scene);
    assert_near(desktop_save_x(id), x, 1e-9);

    const double distance = DRAG * height / start.height;
    desktop_do("mousemove %d %d mousedown 1", start.width / 2, start.height / 2);
    desktop_do("mousemove_relative %d 0", DRAG);
    desktop_wait_until(fabs(desktop_save_x(id) - (x + distance)) < 0.02 * distance);
    desktop_do("mouseup 1");
    press_and_wait("space", "paused");
    assert_true(count_differences(start, desktop_save_picture()) > 200);

    /* It was the scene that moved, and not the camera. */
    press_and_wait("r", "t = 0.00 ");
    assert_near(desktop_save_x(id), x, 0);
    assert_int_equal(count_differences(start, desktop_save_picture()), 0);
    quit();
}

static void dragging_moves_a_cloth(void **state) {
    (void)state;
    drag_the_middle(SHEET, 40, 0.5, 2 * 3 * tan(20 * M_PI / 180));
}

static void dragging_moves_a_springies_mass(void **state) {
    (void)state;
    drag_the_middle(PAIR, 1, 375, 550 / 0.88);
}

static void the_probe_pushes_a_mass(void **state) {
    (void)state;
    const desktop_picture start = open_scene(PAIR);
    desktop_do("mousemove %d %d key p", start.width / 2 - 40, start.height / 2);
    desktop_wait_until(desktop_save_x(1) > 380);
    quit();
}

static void an_explicit_integrator_gets_a_stable_step(void **state) {
    (void)state;
    const desktop_picture start = open_scene(SHEET);
    press_and_wait("i", "forward-euler");
    press_and_wait("i", "symplectic-euler");
    desktop_do("mousemove %d %d mousedown 1", start.width / 2, start.height / 2);
    desktop_do("mousemove_relative %d 0", DRAG);
    desktop_wait_until(fabs(desktop_save_x(0) - 0.45) < 0.1);
    desktop_wait_for_title("symplectic-euler . running");
    quit();
}

static void with_no_display_it_says_so(void **state) {
    (void)state;
    unsetenv("DISPLAY");
    desktop_launch(SHEET);
    assert_int_equal(desktop_wait_for_exit(), 2);
    desktop_wait_for_message("cannot open a window");
}

#define desktop_test(test) cmocka_unit_test_setup_teardown(test, desktop_start, desktop_stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        desktop_test(dragging_moves_a_cloth),
        desktop_test(dragging_moves_a_springies_mass),
        desktop_test(the_probe_pushes_a_mass),
        desktop_test(an_explicit_integrator_gets_a_stable_step),
        desktop_test(with_no_display_it_says_so),
    };
    return run_in_scratch(tests);
}
