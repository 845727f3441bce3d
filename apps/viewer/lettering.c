#include "viewer/lettering.h"

#include <stb_easy_font.h>

/* The font draws a letter as a few bars on a grid of cells, with y down. */
static const double CELL = 2;   /* points */
static const double MIDDLE = 4; /* cells from the top of the line */
enum { MAX_BARS = 32 };

typedef struct font_vertex {
    float x, y, z;
    uint8_t color[4];
} font_vertex;

typedef struct font_letter {
    char text[2];
} font_letter;

static font_letter letter_of(char character) {
    if (character < ' ' || character > '~') character = '?';
    return (font_letter){{character, '\0'}};
}

static double advance_of(char character) {
    font_letter letter = letter_of(character);
    return CELL * stb_easy_font_width(letter.text);
}

double lettering_width(const char *text, size_t length) {
    double width = 0;
    for (size_t i = 0; i < length; i++) width += advance_of(text[i]);
    return width;
}

static vec3 place(vec2 start, double column, double row) {
    return (vec3){start.x + CELL * column, start.y + CELL * (MIDDLE - row), 0};
}

static void draw_letter(render_figure *figure, vec2 start, char character, render_color color) {
    font_letter letter = letter_of(character);
    font_vertex bars[MAX_BARS][4];
    const int count = stb_easy_font_print(0, 0, letter.text, NULL, bars, sizeof bars);
    for (int i = 0; i < count; i++) {
        const font_vertex first = bars[i][0], opposite = bars[i][2];
        figure_add(figure, place(start, first.x + 0.5, first.y + 0.5),
                   place(start, opposite.x - 0.5, opposite.y - 0.5), 0.56 * CELL, color);
    }
}

void lettering_draw(render_figure *figure, vec2 start, const char *text, size_t length,
                    render_color color) {
    for (size_t i = 0; i < length; i++) {
        draw_letter(figure, start, text[i], color);
        start.x += advance_of(text[i]);
    }
}

size_t lettering_wrap(const char *text, double width) {
    size_t length = 0, last_space = 0;
    for (double used = 0; text[length] != '\0'; length++) {
        if (text[length] == ' ') last_space = length;
        used += advance_of(text[length]);
        if (used > width && length > 0) return last_space > 0 ? last_space : length;
    }
    return length;
}
