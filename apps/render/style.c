#include "render/style.h"

#include "render/geometry.h"

#include <stddef.h>

static const render_palette DAYLIGHT = {.paper = {251, 250, 247, 255},
                                        .beyond = {221, 226, 232, 255},
                                        .ink = {44, 50, 62, 255},
                                        .mass = {36, 84, 150, 255},
                                        .spring = {122, 134, 152, 255}};

static const render_palette NIGHT = {
    .ink = {226, 230, 236, 255}, .mass = {126, 176, 240, 255}, .spring = {150, 160, 176, 255}};

static const render_color STRAIN_STOPS[STRAIN_STOP_COUNT] = {{33, 80, 170, 255},
                                                             {104, 176, 222, 255},
                                                             {206, 208, 206, 255},
                                                             {248, 184, 60, 255},
                                                             {200, 32, 36, 255}};

static const render_color FIT_STOPS[STRAIN_STOP_COUNT] = {{70, 130, 220, 255},
                                                          {96, 200, 170, 255},
                                                          {250, 226, 90, 255},
                                                          {244, 130, 44, 255},
                                                          {190, 24, 40, 255}};
static const double FIT_RANGE = 0.25;

static bool is_dark(render_color color) {
    return 0.3 * color.red + 0.59 * color.green + 0.11 * color.blue < 128;
}

render_palette style_palette(const render_style *style, bool flat) {
    render_palette palette = DAYLIGHT;
    if (style->background.alpha > 0) {
        if (is_dark(style->background)) palette = NIGHT;
        /* Whichever of the two fills most of the picture gets the very colour. */
        palette.paper = palette.beyond = style->background;
        if (flat)
            palette.beyond = color_mix(style->background, palette.ink, 0.14);
        else
            palette.paper = color_mix(style->background, DAYLIGHT.paper, 0.2);
    }
    if (style->foreground.alpha > 0)
        palette.ink = palette.mass = palette.spring = style->foreground;
    return palette;
}

const char *style_pattern_name(render_pattern pattern) {
    static const char *const names[] = {"weave", "checker", "plain"};
    return pattern < sizeof names / sizeof *names ? names[pattern] : NULL;
}

static uint8_t mix(uint8_t from, uint8_t to, double share) {
    return (uint8_t)lround(from + share * (to - from));
}

render_color color_mix(render_color from, render_color to, double share) {
    return (render_color){mix(from.red, to.red, share), mix(from.green, to.green, share),
                          mix(from.blue, to.blue, share), mix(from.alpha, to.alpha, share)};
}

void style_set_fit(render_style *style, bool fit) {
    style->fit = fit;
    style->strain_range = fit ? FIT_RANGE : (render_style)RENDER_STYLE_INIT.strain_range;
}

render_color style_scale_color(const render_style *style, double place) {
    const render_color *stops = style->fit ? FIT_STOPS : STRAIN_STOPS;
    const double along = clamp(place, 0, 1) * (STRAIN_STOP_COUNT - 1);
    const int32_t stop = (int32_t)fmin(along, STRAIN_STOP_COUNT - 2);
    return color_mix(stops[stop], stops[stop + 1], along - stop);
}

render_color style_strain_color(const render_style *style, double strain) {
    const double share = strain / style->strain_range;
    return style_scale_color(style, style->fit ? sqrt(fmax(share, 0)) : 0.5 * (share + 1));
}
