#include "viewer/commands.h"

#include "viewer/integrators.h"

#include <stdio.h>
#include <unistd.h>

static const double PROBE_RADIUS = 0.05; /* of the stage's size */

typedef struct file_name {
    char text[32];
} file_name;

static void toggle_pause(viewer_state *viewer) {
    simulation_toggle_pause(viewer->simulation);
}

static void step(viewer_state *viewer) {
    simulation_step(viewer->simulation);
}

static void reset(viewer_state *viewer) {
    weft_error error;
    viewer->pointer.drag = DRAG_NOTHING;
    viewer_update_hand(viewer);
    if (simulation_reset(viewer->simulation, &error) != WEFT_OK)
        viewer_notify(viewer, "%s", error.message);
}

static void next_integrator(viewer_state *viewer) {
    weft_error error;
    weft_world *world = simulation_borrow(viewer->simulation);
    const weft_status status = choose_next_integrator(world, viewer->scene, &error);
    simulation_give_back(viewer->simulation);
    if (status != WEFT_OK) viewer_notify(viewer, "%s", error.message);
}

static void toggle_probe(viewer_state *viewer) {
    weft_probe probe = WEFT_PROBE_INIT;
    weft_world_get_probe(viewer->scene, &probe);
    const double radius = probe.enabled ? probe.radius : PROBE_RADIUS * viewer->stage.size;
    viewer->pointer.probe_radius = viewer->pointer.probe_radius > 0 ? 0 : radius;
    viewer_update_hand(viewer);
}

/* Frames the stage and whatever has left it. */
static void fit(viewer_state *viewer) {
    const snapshot *shot = &viewer->report->shot;
    render_stage widened = viewer->stage;
    for (int32_t i = 0; i < shot->particle_count; i++)
        widened.bounds = box_include(widened.bounds, shot->positions[i]);
    stage_frame(&widened, &viewer->camera);
    viewer->pointer.moved_camera = true;
}

/* The first of weft-001.png, weft-002.png and so on that is not in the current directory. */
static file_name unused_name(const char *extension) {
    file_name name;
    int number = 1;
    do {
        snprintf(name.text, sizeof name.text, "weft-%03d.%s", number++, extension);
    } while (access(name.text, F_OK) == 0);
    return name;
}

static void save(viewer_state *viewer, const char *extension,
                 weft_status (*write)(viewer_state *, const char *path, weft_error *)) {
    const file_name name = unused_name(extension);
    weft_error error;
    if (write(viewer, name.text, &error) == WEFT_OK)
        viewer_notify(viewer, "saved %s", name.text);
    else
        viewer_notify(viewer, "%s", error.message);
}

static weft_status write_picture(viewer_state *viewer, const char *path, weft_error *error) {
    const weft_status status = viewer_draw(viewer, error);
    return status == WEFT_OK ? renderer_save_png(viewer->renderer, path, error) : status;
}

static void save_picture(viewer_state *viewer) {
    save(viewer, "png", write_picture);
}

static weft_status write_state(viewer_state *viewer, const char *path, weft_error *error) {
    weft_recorder *recorder = NULL;
    weft_status status = weft_recorder_open(path, NULL, &recorder, error);
    if (status != WEFT_OK) return status;
    status = weft_recorder_write(recorder, simulation_borrow(viewer->simulation), 0, error);
    simulation_give_back(viewer->simulation);
    const weft_status closed = weft_recorder_close(recorder, status == WEFT_OK ? error : NULL);
    return status == WEFT_OK ? closed : status;
}

static void save_state(viewer_state *viewer) {
    save(viewer, "csv", write_state);
}

static void toggle_help(viewer_state *viewer) {
    viewer->shows_help = !viewer->shows_help;
}

static void quit(viewer_state *viewer) {
    viewer->quitting = true;
}

static const viewer_command COMMANDS[] = {
    {' ', "Space", "pause or run", toggle_pause},
    {'n', "N", "next frame", step},
    {'r', "R", "reset", reset},
    {'i', "I", "next integrator", next_integrator},
    {'p', "P", "probe at the pointer", toggle_probe},
    {'f', "F", "fit the view", fit},
    {'s', "S", "save a picture", save_picture},
    {'c', "C", "save the state as CSV", save_state},
    {'h', "H", "show or hide this help", toggle_help},
    {'q', "Q, Esc", "quit", quit},
};

const viewer_command *command_at(size_t index) {
    return index < sizeof COMMANDS / sizeof *COMMANDS ? &COMMANDS[index] : NULL;
}

void command_run(viewer_state *viewer, int character) {
    for (size_t i = 0; command_at(i); i++)
        if (COMMANDS[i].character == character) COMMANDS[i].run(viewer);
}
