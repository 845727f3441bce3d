#include "viewer/view.h"

#include "viewer/hud.h"
#include "viewer/window.h"

#include <string.h>

/* Only a change is sent: a window manager may answer each title with an event. */
static void update_title(GLFWwindow *window, const viewer_state *viewer, hud_title *shown) {
    const hud_title title = hud_make_title(viewer);
    if (strcmp(title.text, shown->text) != 0) glfwSetWindowTitle(window, title.text);
    *shown = title;
}

static weft_status draw_frame(viewer_state *viewer, render_figure *overlay, weft_error *error) {
    const weft_status status = viewer_draw(viewer, error);
    if (status != WEFT_OK) return status;
    figure_clear(overlay);
    hud_draw(viewer, overlay);
    return renderer_present(viewer->renderer, 0, overlay, error);
}

/* Sleeps until the user or the simulation has something new, or a notice may have had its time. */
static void wait_for_news(bool shows_notice) {
    if (shows_notice)
        glfwWaitEventsTimeout(0.5);
    else
        glfwWaitEvents();
}

static weft_status run_until_closed(viewer_state *viewer, GLFWwindow *window, weft_error *error) {
    render_figure overlay = {0};
    hud_title title = {""};
    weft_status status = WEFT_OK;
    while (!viewer->quitting && !glfwWindowShouldClose(window)) {
        const bool shows_notice = viewer_notice(viewer) != NULL;
        viewer_resize(viewer, window_viewport(window));
        status = draw_frame(viewer, &overlay, error);
        if (status != WEFT_OK) break;
        glfwSwapBuffers(window);
        update_title(window, viewer, &title);
        wait_for_news(shows_notice);
    }
    figure_release(&overlay);
    return status;
}

weft_status view_run(weft_world *world, const char *title, weft_error *error) {
    GLFWwindow *window = NULL;
    weft_status status = window_open(title, &window, error);
    if (status != WEFT_OK) return status;

    viewer_state viewer = {.name = title, .scene = world};
    status = renderer_create(glfwGetProcAddress, &viewer.renderer, error);
    if (status == WEFT_OK)
        status = simulation_start(world, glfwPostEmptyEvent, &viewer.simulation, error);
    if (status == WEFT_OK) {
        viewer_begin(&viewer, window_viewport(window));
        window_send_input_to(window, &viewer);
        status = run_until_closed(&viewer, window, error);
    }
    simulation_stop(viewer.simulation);
    renderer_destroy(viewer.renderer);
    window_close(window);
    return status;
}
