/* What a user may choose about a picture. */
#ifndef RENDER_STYLE_H
#define RENDER_STYLE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct render_color {
    uint8_t red, green, blue, alpha; /* sRGB */
} render_color;

/* As shaders/cloth.frag numbers them. */
typedef enum render_pattern { PATTERN_WEAVE, PATTERN_CHECKER, PATTERN_PLAIN } render_pattern;

typedef struct render_style {
    render_pattern pattern;
    bool wireframe, strain, pins, contacts;
    bool shadows;
    double strain_range; /* the strain at the high end of the legend; positive */
    /* With an alpha of 0, these two leave the built-in colours. */
    render_color background;
    render_color foreground; /* of masses, springs and walls */
    render_color highlight;  /* of the pull, the probe and an editor's selection */
    double spring_width;     /* points, or 0 to suit the scene */
    bool fit;                /* strain is shown as a fit map, and not on an even scale about 0 */
    bool forces;             /* arrows on colliders and pins */
} render_style;

/* clang-format off */
#define RENDER_STYLE_INIT \
    {PATTERN_WEAVE, false, false, true, false, true, 0.1, {0, 0, 0, 0}, {0, 0, 0, 0}, \
     {20, 150, 130, 255}, 0, false, false}
/* clang-format on */

/* The colours that follow from a style. */
typedef struct render_palette {
    render_color paper;  /* inside the walls, and the ground */
    render_color beyond; /* outside them, and the sky */
    render_color ink;    /* walls, outlines and text */
    render_color mass, spring;
} render_palette;

render_palette style_palette(const render_style *style, bool flat);

/* "weave", "checker" or "plain"; NULL past the last. */
const char *style_pattern_name(render_pattern pattern);

/* `share` of the way from one colour to another. */
render_color color_mix(render_color from, render_color to, double share);

/* Also gives it the range that suits that scale. */
void style_set_fit(render_style *style, bool fit);

/* The scale of strain runs from 0 to 1, and is linear between so many colours. */
enum { STRAIN_STOP_COUNT = 5 };
render_color style_scale_color(const render_style *style, double place);

/* A fit map goes by the square root, to part slack from snug as clearly as tight from bursting. */
render_color style_strain_color(const render_style *style, double strain);

#endif
