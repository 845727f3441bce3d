#include "viewer/hud.h"

#include "viewer/commands.h"
#include "viewer/lettering.h"

#include <stdio.h>
#include <string.h>

/* Points. */
static const double MARGIN = 24;
static const double KEY_COLUMN = 140;
static const double HELP_WIDTH = 380;

static const render_color PANEL = {44, 50, 62, 255};
static const render_color ALARM = {176, 44, 36, 255};
static const render_color LIGHT_TEXT = {240, 242, 245, 255};
static const render_color KEY_TEXT = {250, 196, 90, 255};
static const render_color QUIET_TEXT = {96, 106, 122, 255};

hud_title hud_make_title(const viewer_state *viewer) {
    static const char *const STATES[] = {
        [RUN_PAUSED] = "paused", [RUN_RUNNING] = "running", [RUN_FAILED] = "stopped"};
    const viewer_report *report = viewer->report;
    char speed[32] = "";
    if (report->state == RUN_RUNNING && report->real_time_factor > 0)
        snprintf(speed, sizeof speed, " at %.2fx real time", report->real_time_factor);

    hud_title title;
    snprintf(title.text, sizeof title.text, "%.300s | t = %.2f%s | %s | %s%s", viewer->name,
             report->shot.time, report->shot.springies.enabled ? "" : " s",
             weft_describe_integrator(report->settings.integrator)->name, STATES[report->state],
             speed);
    return title;
}

/* The ground for `line_count` lines, the first of which starts at `start`. A capsule behind each
 * line and one down each side make a rectangle with round corners. */
static void draw_panel(render_figure *overlay, vec2 start, double width, int line_count,
                       render_color color) {
    const double radius = 0.7 * LETTERING_LINE_HEIGHT;
    const double bottom = start.y - (line_count - 1) * LETTERING_LINE_HEIGHT;
    for (int line = 0; line < line_count; line++) {
        const double y = start.y - line * LETTERING_LINE_HEIGHT;
        figure_add(overlay, (vec3){start.x + 1, y, 0}, (vec3){start.x + width - 1, y, 0}, radius,
                   color);
    }
    for (int side = 0; side < 2; side++) {
        const double x = start.x + side * width;
        figure_add(overlay, (vec3){x, start.y, 0}, (vec3){x, bottom, 0}, radius, color);
    }
}

static void draw_help_line(render_figure *overlay, vec2 *start, const char *key,
                           const char *summary) {
    lettering_draw(overlay, *start, key, strlen(key), KEY_TEXT);
    lettering_draw(overlay, (vec2){start->x + KEY_COLUMN, start->y}, summary, strlen(summary),
                   LIGHT_TEXT);
    start->y -= LETTERING_LINE_HEIGHT;
}

static void draw_help(render_figure *overlay, vec2 start, bool flat) {
    const char *const gestures[][2] = {{"Drag", "pull, or move a pin"},
                                       {"Drag beside", flat ? "pan" : "orbit"},
                                       {"Right drag", "pan"},
                                       {"Wheel", "zoom"}};
    const int gesture_count = sizeof gestures / sizeof *gestures;
    int command_count = 0;
    while (command_at(command_count)) command_count++;

    draw_panel(overlay, start, HELP_WIDTH, gesture_count + command_count, PANEL);
    for (int i = 0; i < gesture_count; i++)
        draw_help_line(overlay, &start, gestures[i][0], gestures[i][1]);
    for (int i = 0; i < command_count; i++)
        draw_help_line(overlay, &start, command_at(i)->key_name, command_at(i)->summary);
}

static const char *next_line(const char *text, double width) {
    text += lettering_wrap(text, width);
    return *text == ' ' ? text + 1 : text;
}

/* At the bottom left, wrapped to `width`. */
static void draw_message(render_figure *overlay, const char *text, double width,
                         render_color ground) {
    int line_count = 0;
    double widest = 0;
    for (const char *line = text; *line; line = next_line(line, width), line_count++)
        widest = fmax(widest, lettering_width(line, lettering_wrap(line, width)));

    vec2 start = {MARGIN, MARGIN + (line_count - 1) * LETTERING_LINE_HEIGHT};
    draw_panel(overlay, start, widest, line_count, ground);
    for (const char *line = text; *line; line = next_line(line, width)) {
        lettering_draw(overlay, start, line, lettering_wrap(line, width), LIGHT_TEXT);
        start.y -= LETTERING_LINE_HEIGHT;
    }
}

void hud_draw(const viewer_state *viewer, render_figure *overlay) {
    const render_viewport viewport = viewer->camera.viewport;
    const double width = viewport.width / viewport.density - 2 * MARGIN;
    const vec2 top_left = {MARGIN, viewport.height / viewport.density - MARGIN};
    const char *hint =
        viewer->report->state == RUN_PAUSED ? "Paused: Space to run, H for help" : "H for help";
    if (viewer->shows_help)
        draw_help(overlay, top_left, viewer->camera.flat);
    else
        lettering_draw(overlay, top_left, hint, strlen(hint), QUIET_TEXT);

    const char *notice = viewer_notice(viewer);
    if (notice)
        draw_message(overlay, notice, width, PANEL);
    else if (viewer->report->state == RUN_FAILED)
        draw_message(overlay, viewer->report->failure.message, width, ALARM);
}
