/* The window, and the way from its events to the viewer. */
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "viewer/viewer.h"

#include <GLFW/glfw3.h>

/* Its OpenGL context becomes current. There is one window at a time. */
weft_status window_open(const char *title, GLFWwindow **window, weft_error *error);
void window_close(GLFWwindow *window);

render_viewport window_viewport(GLFWwindow *window);

void window_send_input_to(GLFWwindow *window, viewer_state *viewer);

#endif
