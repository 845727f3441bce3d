/* The style of the pictures. */
#include "viewer/panel.h"

enum { MAX_PATTERNS = 8 };

static void choose_pattern(render_style *style) {
    const char *names[MAX_PATTERNS];
    int count = 0, chosen = (int)style->pattern;
    for (; count < MAX_PATTERNS && style_pattern_name(count); count++)
        names[count] = style_pattern_name(count);
    if (ui_combo("Pattern", &chosen, names, count)) style->pattern = chosen;
}

void panel_display(viewer_state *viewer) {
    render_style *style = &viewer->style;
    const snapshot *shot = viewer_shot(viewer, 0);
    const struct {
        const char *label;
        bool *shown, applies;
    } layers[] = {{"Strain", &style->strain, true},
                  {"Pins", &style->pins, true},
                  {"Contacts", &style->contacts, true},
                  {"Forces", &style->forces, true},
                  {"Wireframe", &style->wireframe, shot->triangle_count > 0},
                  {"Shadows", &style->shadows, !shot->flat}};
    if (shot->triangle_count > 0) choose_pattern(style);
    if (ui_begin_table("layers", 2)) {
        for (size_t i = 0; i < sizeof layers / sizeof *layers; i++) {
            if (!layers[i].applies) continue;
            ui_next_cell();
            ui_checkbox(layers[i].label, layers[i].shown);
        }
        ui_end_table();
    }
    bool fit = style->fit;
    if (style->strain) ui_checkbox("As a fit map", &fit);
    if (fit != style->fit) style_set_fit(style, fit);
    double range = style->strain_range;
    if (style->strain && ui_log_slider("Strain range", &range, 1e-3, 1).changed && range > 0)
        style->strain_range = range;
    if (shot->spring_count > 0)
        panel_switched_slider("Springs", &style->spring_width, &viewer->memory.spring_width,
                              (switch_range){0, 2, 0.5, 10});
    style->spring_width = fmin(fmax(style->spring_width, 0), 100);
}
