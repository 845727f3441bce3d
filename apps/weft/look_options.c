#include "look_options.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 16384, WIDEST_SPRING = 100 };

static exit_status read_size(const char *text, render_viewport *size) {
    if (!text) return STATUS_SUCCESS;
    char *end = NULL;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    if (*end || width < SMALLEST_SIDE || width > LARGEST_SIDE || height < SMALLEST_SIDE ||
        height > LARGEST_SIDE)
        return REFUSE("--size %s: give a width and a height from %d to %d, as in 1280x720", text,
                      SMALLEST_SIDE, LARGEST_SIDE);
    size->width = (int32_t)width;
    size->height = (int32_t)height;
    return STATUS_SUCCESS;
}

static exit_status read_pattern(const char *text, render_pattern *pattern) {
    if (!text) return STATUS_SUCCESS;
    for (*pattern = 0; style_pattern_name(*pattern); ++*pattern)
        if (strcmp(text, style_pattern_name(*pattern)) == 0) return STATUS_SUCCESS;
    return REFUSE("--pattern %s: choose weave, checker or plain", text);
}

static bool *find_layer(render_style *style, const char *name, size_t length) {
    const struct {
        const char *name;
        bool *shown;
    } layers[] = {{"wireframe", &style->wireframe},
                  {"strain", &style->strain},
                  {"fit", &style->fit},
                  {"pins", &style->pins},
                  {"contacts", &style->contacts},
                  {"forces", &style->forces},
                  {"shadows", &style->shadows}};
    for (size_t i = 0; i < sizeof layers / sizeof *layers; i++)
        if (strlen(layers[i].name) == length && strncmp(layers[i].name, name, length) == 0)
            return layers[i].shown;
    return NULL;
}

static exit_status read_layers(const word_list *lists, bool shown, render_style *style) {
    for (int32_t i = 0; i < lists->count; i++)
        for (const char *name = lists->words[i]; *name; name += strspn(name, ", ")) {
            const size_t length = strcspn(name, ", ");
            bool *layer = find_layer(style, name, length);
            if (!layer)
                return REFUSE(
                    "--%s %s: '%.*s' is none of wireframe, strain, fit, pins, contacts, forces and "
                    "shadows",
                    shown ? "show" : "hide", lists->words[i], (int)length, name);
            *layer = shown;
            name += length;
        }
    return STATUS_SUCCESS;
}

static exit_status read_overlays(const options *given, render_style *style) {
    if (read_layers(&given->shown, true, style) || read_layers(&given->hidden, false, style))
        return STATUS_REFUSED;
    style->strain |= style->fit;
    style_set_fit(style, style->fit);
    return STATUS_SUCCESS;
}

/* The digits of a colour that is given by name, or else the text without its '#'. */
static const char *color_digits(const char *text) {
    static const char *const named[][2] = {
        {"black", "000"},   {"white", "fff"},     {"grey", "808080"}, {"gray", "808080"},
        {"red", "f00"},     {"green", "0f0"},     {"blue", "00f"},    {"yellow", "ff0"},
        {"magenta", "f0f"}, {"orange", "ffa500"}, {"cyan", "0ff"}};
    for (size_t i = 0; i < sizeof named / sizeof *named; i++)
        if (strcasecmp(text, named[i][0]) == 0) return named[i][1];
    return *text == '#' ? text + 1 : text;
}

static exit_status read_color(const char *option, const char *text, render_color *color) {
    if (!text) return STATUS_SUCCESS;
    const char *digits = color_digits(text);
    const size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 6))
        return REFUSE("--%s %s: give a colour as RRGGBB or RGB in hexadecimal, or as black, white, "
                      "grey, red, orange, yellow, green, cyan, blue or magenta",
                      option, text);
    const unsigned long value = strtoul(digits, NULL, 16), base = count == 3 ? 16 : 256;
    const unsigned long scale = 255 / (base - 1);
    *color = (render_color){(uint8_t)(value / base / base * scale),
                            (uint8_t)(value / base % base * scale), (uint8_t)(value % base * scale),
                            255};
    return STATUS_SUCCESS;
}

static exit_status read_strain_range(const char *text, double *range) {
    if (!text) return STATUS_SUCCESS;
    char *end = NULL;
    *range = strtod(text, &end);
    if (*end == '%') {
        *range /= 100;
        end++;
    }
    if (!*end && *range >= 1e-6 && *range <= 100) return STATUS_SUCCESS;
    return REFUSE("--strain-range %s: give a strain from 1e-6 to 100, such as 0.05 or 5%%", text);
}

static exit_status read_spring_width(const char *text, double *width) {
    if (!text) return STATUS_SUCCESS;
    char *end = NULL;
    *width = strtod(text, &end);
    if (end > text && !*end && *width >= 0 && *width <= WIDEST_SPRING) return STATUS_SUCCESS;
    return REFUSE("--spring-width %s: give up to %d pixels, or 0 to suit the scene", text,
                  WIDEST_SPRING);
}

exit_status look_read(const options *given, look *chosen) {
    *chosen = (look){{1280, 720, 1}, RENDER_STYLE_INIT};
    render_style *style = &chosen->style;
    const bool refused = read_size(given->size, &chosen->size) ||
                         read_pattern(given->pattern, &style->pattern) ||
                         read_overlays(given, style) ||
                         read_strain_range(given->strain_range, &style->strain_range) ||
                         read_color("background", given->background, &style->background) ||
                         read_color("foreground", given->foreground, &style->foreground) ||
                         read_color("highlight", given->highlight, &style->highlight) ||
                         read_spring_width(given->spring_width, &style->spring_width);
    return refused ? STATUS_REFUSED : STATUS_SUCCESS;
}
