#include "render/legend.h"

#include "render/text.h"

#include <stdio.h>

enum { SHADES = 200, FIT_STEPS = 5 };

/* Points, at full size. */
static const double HALF_LENGTH = 110, FIT_HALF_LENGTH = 190;
static const double BAR_RADIUS = 6, PLATE_RADIUS = 27, MARGIN = 12;

/* The line of labels under the bar, in points. */
typedef struct caption {
    double left, length, height, unit;
    render_color ink;
} caption;

/* At a place from 0 to 1. Those at the ends are flush with them. */
static void add_label(render_figure *figure, const caption *line, double place, const char *text) {
    const double along = place == 0 || place == 1 ? place : 0.5;
    const double x = line->left + place * line->length + (2 * along - 1) * line->unit * BAR_RADIUS;
    text_add(figure, (vec2){x, line->height}, along, 12 * line->unit, text, line->ink);
}

static void label_strain(render_figure *figure, const caption *line, double range) {
    for (int32_t side = -1; side <= 1; side++) {
        char label[32] = "strain";
        if (side != 0) snprintf(label, sizeof label, "%+g%%", 100 * side * range);
        add_label(figure, line, 0.5 * (side + 1), label);
    }
}

static void label_fit(render_figure *figure, const caption *line, double range) {
    add_label(figure, line, 0, "slack");
    for (int32_t step = 1; step <= FIT_STEPS; step++) {
        const double place = (double)step / FIT_STEPS, percent = 100 * range * place * place;
        char label[32];
        snprintf(label, sizeof label, "%.*g%%", percent < 10 ? 2 : 5, percent);
        add_label(figure, line, place, label);
    }
}

void legend_add(render_figure *figure, render_viewport viewport, const render_style *style,
                const render_palette *palette) {
    const double width = viewport.width / viewport.density;
    const double unit = fmin(1, fmin(width, 1.5 * viewport.height / viewport.density) / 560);
    const double length = 2 * unit * (style->fit ? FIT_HALF_LENGTH : HALF_LENGTH);
    const double inset = unit * (PLATE_RADIUS + MARGIN), left = width - inset - length;

    render_color plate = palette->paper;
    plate.alpha = 225;
    figure_add(figure, (vec3){left, inset, 0}, (vec3){left + length, inset, 0}, unit * PLATE_RADIUS,
               plate);
    for (int32_t i = 0; i <= SHADES; i++) {
        const double place = (double)i / SHADES;
        const vec3 dot = {left + length * place, inset + 10 * unit, 0};
        figure_add(figure, dot, dot, unit * BAR_RADIUS, style_scale_color(style, place));
    }
    const caption line = {left, length, inset - 10 * unit, unit, palette->ink};
    if (style->fit)
        label_fit(figure, &line, style->strain_range);
    else
        label_strain(figure, &line, style->strain_range);
}
