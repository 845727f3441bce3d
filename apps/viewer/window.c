#include "viewer/window.h"

#include "render/failure.h"
#include "viewer/commands.h"

#include <ctype.h>

enum { WIDTH = 1100, HEIGHT = 720, MIN_WIDTH = 320, MIN_HEIGHT = 240 }; /* points */

static const char *last_glfw_error(void) {
    const char *description = NULL;
    glfwGetError(&description);
    return description ? description : "no reason given";
}

weft_status window_open(const char *title, GLFWwindow **window, weft_error *error) {
    if (!glfwInit())
        return FAIL(error, WEFT_IO_ERROR,
                    "cannot open a window (%s); `weft sim` runs a scene with no display",
                    last_glfw_error());
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    *window = glfwCreateWindow(WIDTH, HEIGHT, title, NULL, NULL);
    if (!*window) {
        describe_failure(error, "cannot open a window with OpenGL 3.3 (%s)", last_glfw_error());
        glfwTerminate();
        return WEFT_IO_ERROR;
    }
    glfwSetWindowSizeLimits(*window, MIN_WIDTH, MIN_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(*window);
    glfwSwapInterval(1);
    return WEFT_OK;
}

void window_close(GLFWwindow *window) {
    glfwDestroyWindow(window);
    glfwTerminate();
}

render_viewport window_viewport(GLFWwindow *window) {
    int width = 0, height = 0;
    float density = 1;
    glfwGetFramebufferSize(window, &width, &height);
    glfwGetWindowContentScale(window, &density, NULL);
    return (render_viewport){width > 0 ? width : 1, height > 0 ? height : 1, density};
}

/* Some systems measure the cursor in points and others in pixels. */
static vec2 cursor_pixel(GLFWwindow *window, double x, double y) {
    int width = 0;
    glfwGetWindowSize(window, &width, NULL);
    const double scale = width > 0 ? (double)window_viewport(window).width / width : 1;
    return (vec2){scale * x, scale * y};
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    viewer_state *viewer = glfwGetWindowUserPointer(window);
    pointer_move(&viewer->pointer, &viewer->camera, cursor_pixel(window, x, y));
    viewer_update_hand(viewer);
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    viewer_state *viewer = glfwGetWindowUserPointer(window);
    if (action == GLFW_RELEASE)
        viewer->pointer.drag = DRAG_NOTHING;
    else if (button != GLFW_MOUSE_BUTTON_LEFT || modifiers & GLFW_MOD_SHIFT)
        viewer->pointer.drag = DRAG_PAN;
    else
        pointer_grab(&viewer->pointer, &viewer->report->shot, &viewer->stage, &viewer->camera);
    viewer_update_hand(viewer);
}

static void on_scroll(GLFWwindow *window, double sideways, double notches) {
    (void)sideways;
    viewer_state *viewer = glfwGetWindowUserPointer(window);
    pointer_zoom(&viewer->pointer, &viewer->camera, notches);
    viewer_update_hand(viewer);
}

/* Commands follow the character typed, so they suit any keyboard layout. */
static void on_character(GLFWwindow *window, unsigned int character) {
    if (character < 128) command_run(glfwGetWindowUserPointer(window), tolower((int)character));
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    if (key == GLFW_KEY_ESCAPE && action == GLFW_PRESS) glfwSetWindowShouldClose(window, GLFW_TRUE);
}

void window_send_input_to(GLFWwindow *window, viewer_state *viewer) {
    double x = 0, y = 0;
    glfwGetCursorPos(window, &x, &y);
    viewer->pointer.pixel = cursor_pixel(window, x, y);

    glfwSetWindowUserPointer(window, viewer);
    glfwSetCursorPosCallback(window, on_cursor);
    glfwSetMouseButtonCallback(window, on_button);
    glfwSetScrollCallback(window, on_scroll);
    glfwSetCharCallback(window, on_character);
    glfwSetKeyCallback(window, on_key);
}
