#include "study/chart.h"

#include <math.h>
#include <string.h>

/* In pixels. A panel's size includes its margins. */
enum { TITLE_HEIGHT = 30, KEY_WIDTH = 170 };
enum { LEFT_MARGIN = 84, NAMES_MARGIN = 130, RIGHT_MARGIN = 20, TOP_MARGIN = 30, FOOT_MARGIN = 52 };

static const char *const COLOURS[] = {"#1f77b4", "#d62728", "#2ca02c", "#ff7f0e", "#9467bd",
                                      "#17becf", "#8c564b", "#e377c2", "#a8a800", "#202020",
                                      "#8ab8f0", "#ff9080", "#80d870", "#f0c020", "#500090",
                                      "#006858", "#c8a078", "#e000e0", "#0020e0", "#900030"};
static const int32_t MARK_TYPES[] = {6, 4, 8, 2, 12, 1, 10}; /* hollow, for curves that coincide */
static const char GUIDE_STYLE[] = "with lines linewidth 3 linecolor '#b8b8b8'";
static const double ARROW_LENGTH = 0.04; /* of the panel */

enum {
    COLOUR_COUNT = sizeof COLOURS / sizeof COLOURS[0],
    MARK_COUNT = sizeof MARK_TYPES / sizeof MARK_TYPES[0]
};

typedef struct page {
    int32_t columns, panel_width, panel_height, width, height;
} page;

static page lay_out(const chart *plot) {
    const int32_t count = plot->panel_count;
    page sheet = {.columns = count, .panel_width = count == 1 ? 640 : 470, .panel_height = 440};
    if (count > 3) sheet = (page){(int32_t)ceil(sqrt(count)), 310, 270, 0, 0};
    const int32_t rows = (count + sheet.columns - 1) / sheet.columns;
    sheet.width = sheet.columns * sheet.panel_width + KEY_WIDTH;
    sheet.height = rows * sheet.panel_height + TITLE_HEIGHT;
    return sheet;
}

static int32_t layer_count(const panel *frame) {
    int32_t count = 0;
    while (count < MOST_LAYERS && frame->layers[count].data) count++;
    return count;
}

static bool has_bars(const panel *frame) {
    return frame->layers[0].style == BARS;
}

static bool can_show(const axis *scale, double value) {
    return isfinite(value) && (value > 0 || !scale->logarithmic);
}

static bool has_point(const panel *frame, const layer *drawn, const row *point) {
    return can_show(&frame->x, point->cells[drawn->x].number) &&
           (drawn->style == BARS || can_show(&frame->y, point->cells[drawn->y].number));
}

static void cover_layer(axis *scale, const panel *frame, const layer *drawn, int32_t c) {
    const table *data = drawn->data;
    for (int32_t r = 0; r < data->count; r++) {
        if (!has_point(frame, drawn, &data->rows[r])) continue;
        scale->low = fmin(scale->low, data->rows[r].cells[c].number);
        scale->high = fmax(scale->high, data->rows[r].cells[c].number);
    }
}

static axis fit_axis(const panel *frame, bool vertical) {
    axis scale = vertical ? frame->y : frame->x;
    if (scale.low < scale.high) return scale;
    scale.low = scale.high = NAN;
    for (const layer *each = frame->layers; each < frame->layers + layer_count(frame); each++)
        cover_layer(&scale, frame, each, vertical ? each->y : each->x);
    if (isnan(scale.low)) scale.low = scale.high = 1;
    if (scale.logarithmic) {
        const double margin = fmax(pow(scale.high / scale.low, 0.04), 1.05);
        return (axis){scale.label, true, scale.low / margin, scale.high * margin};
    }
    const double margin = scale.low < scale.high ? 0 : 1;
    return (axis){scale.label, false, scale.low - margin, scale.high + margin};
}

/* The panel with all its ranges set. Bars run from the top down, with room for their labels. */
static panel fit_panel(const chart *plot, panel frame) {
    frame.x = fit_axis(&frame, false);
    if (!has_bars(&frame)) {
        frame.y = fit_axis(&frame, true);
        return frame;
    }
    frame.x.low /= 2;
    frame.x.high *= pow(fmax(frame.x.high / frame.x.low, 5), 0.7);
    frame.y = (axis){"", false, plot->curve_count - 0.4, -0.6};
    return frame;
}

/* The first of 1, 2, 5, 10, 20 ... times a power of ten that is at least `least`. */
static double round_interval(double least) {
    const double power = pow(10, floor(log10(least)));
    if (least <= 2 * power) return 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

static void write_axis(FILE *script, char name, const axis *scale, int32_t most_tics) {
    const bool decades = scale->logarithmic && scale->high > 20 * scale->low;
    fprintf(script, "unset logscale %c\nset %crange [%.17g:%.17g]\nset %clabel '%s'\n", name, name,
            scale->low, scale->high, name, scale->label);
    if (decades) {
        const double stride = pow(10, ceil(log10(scale->high / scale->low) / most_tics));
        fprintf(script, "set logscale %c\nset format %c '10^{%%T}'\nset %ctics %g\n", name, name,
                name, stride);
    } else {
        fprintf(script, "set format %c '%%g'\nset %ctics %g\n", name, name,
                round_interval(fabs(scale->high - scale->low) / most_tics));
    }
}

static void write_frame(FILE *script, const chart *plot, const page *sheet, const panel *frame,
                        int32_t place) {
    const int32_t left = place % sheet->columns * sheet->panel_width;
    const int32_t top = sheet->height - TITLE_HEIGHT - place / sheet->columns * sheet->panel_height;
    const double width = sheet->width, height = sheet->height;
    fprintf(script,
            "set lmargin at screen %g\nset rmargin at screen %g\n"
            "set tmargin at screen %g\nset bmargin at screen %g\nset title '%s' offset 0, -0.6\n",
            (left + (has_bars(frame) ? NAMES_MARGIN : LEFT_MARGIN)) / width,
            (left + sheet->panel_width - RIGHT_MARGIN) / width, (top - TOP_MARGIN) / height,
            (top - sheet->panel_height + FOOT_MARGIN) / height, frame->title);
    write_axis(script, 'x', &frame->x, (sheet->panel_width - LEFT_MARGIN) / 65);
    write_axis(script, 'y', &frame->y, sheet->panel_height / 45);
    if (!has_bars(frame)) return;
    for (int32_t c = 0; c < plot->curve_count; c++)
        fprintf(script, "set ytics %s ('%s' %d)\n", c > 0 ? "add" : "", plot->curves[c], c);
}

static void write_arrow(FILE *script, const panel *frame, const layer *field, const row *point) {
    const double x = point->cells[field->x].number, y = point->cells[field->y].number;
    const double rise = point->cells[field->y + 1].number;
    const double length =
        hypot(y / (frame->x.high - frame->x.low), rise / (frame->y.high - frame->y.low));
    if (!(length > 0)) return;
    const double dx = ARROW_LENGTH * y / length, dy = ARROW_LENGTH * rise / length;
    fprintf(script, "%.17g %.17g %g %g\n", x - dx / 2, y - dy / 2, dx, dy);
}

static void write_point(FILE *script, const panel *frame, const layer *drawn, const row *point,
                        int32_t curve) {
    const double x = point->cells[drawn->x].number;
    const cell y = point->cells[drawn->y];
    if (drawn->style == ARROWS)
        write_arrow(script, frame, drawn, point);
    else if (drawn->style == BARS && has_point(frame, drawn, point))
        fprintf(script, "%.17g %d \"%.3g: %s\"\n", x, curve, x, y.text);
    else if (drawn->style == BARS)
        fprintf(script, "%.17g %d \"%s\"\n", frame->x.low, curve, y.text);
    else if (has_point(frame, drawn, point))
        fprintf(script, "%.17g %.17g\n", x, y.number);
}

/* Writes a curve's rows, or all rows for NULL, as a data block. False if it has no point. */
static bool write_block(FILE *script, const panel *frame, int32_t l, const char *name,
                        int32_t curve) {
    const layer *drawn = &frame->layers[l];
    if (name && drawn->only && strcmp(name, drawn->only) != 0) return false;
    fprintf(script, "$block_%d_%d << END\n", l, curve);
    bool has_points = false;
    for (int32_t r = 0; r < drawn->data->count; r++) {
        const row *point = &drawn->data->rows[r];
        if (name && strcmp(point->cells[0].text, name) != 0) continue;
        if (r > 0 && drawn->style == GUIDE && point->cells[0].text != point[-1].cells[0].text)
            fputc('\n', script);
        const long before = ftell(script);
        write_point(script, frame, drawn, point, curve);
        has_points |= ftell(script) > before;
    }
    fputs("END\n", script);
    return has_points;
}

static void write_style(FILE *script, const panel *frame, layer_style style, int32_t curve) {
    switch (style) {
    case LINES: fprintf(script, "with lines linestyle %d", curve + 1); break;
    case MARKS: fprintf(script, "with linespoints linestyle %d", curve + 1); break;
    case GUIDE: fputs(GUIDE_STYLE, script); break;
    case ARROWS: fputs("with vectors head size screen 0.004, 25 fixed lc '#b0bcc8'", script); break;
    case BARS:
        fprintf(script,
                "using 1:2:(%g):1:($2 - 0.3):($2 + 0.3) with boxxyerror fill solid linecolor '%s', "
                "'' using 1:2:3 with labels left offset 0.5, 0",
                frame->x.low, COLOURS[curve % COLOUR_COUNT]);
        break;
    }
}

static void write_panel(FILE *script, const chart *plot, const panel *frame) {
    bool drawn[MOST_LAYERS][MOST_CURVES] = {{false}};
    for (int32_t l = 0; l < layer_count(frame); l++) {
        const layer *each = &frame->layers[l];
        if (each->style == GUIDE || each->style == ARROWS)
            drawn[l][0] = write_block(script, frame, l, each->only, 0);
        else
            for (int32_t c = 0; c < plot->curve_count; c++)
                drawn[l][c] = write_block(script, frame, l, plot->curves[c], c);
    }
    fputs("plot NaN", script);
    for (int32_t l = 0; l < layer_count(frame); l++) {
        for (int32_t c = 0; c < plot->curve_count; c++) {
            if (!drawn[l][c]) continue;
            fprintf(script, ", $block_%d_%d ", l, c);
            write_style(script, frame, frame->layers[l].style, c);
        }
    }
    fputc('\n', script);
}

/* One key serves all panels. It is a plot of its own, with nothing in it. */
static void write_key(FILE *script, const chart *plot, const page *sheet) {
    const panel *first = &plot->panels[0];
    const layer *top = &first->layers[layer_count(first) - 1];
    const int32_t named = top->only ? 0 : plot->curve_count; /* else the titles name them */
    fprintf(script,
            "set tmargin at screen 1\nset bmargin at screen 0\n"
            "unset border\nunset tics\nunset grid\nunset title\nunset xlabel\nunset ylabel\n"
            "set key at screen %g, %g left top reverse Left samplen 3\nplot NaN notitle",
            1 - (double)KEY_WIDTH / sheet->width,
            1 - (double)(TITLE_HEIGHT + TOP_MARGIN) / sheet->height);
    for (int32_t c = 0; c < named; c++) {
        fprintf(script, ", NaN title '%s' ", plot->curves[c]);
        write_style(script, first, top->style == MARKS ? MARKS : LINES, c);
    }
    if (plot->guide) fprintf(script, ", NaN title '%s' %s", plot->guide, GUIDE_STYLE);
    fputc('\n', script);
}

static void write_preamble(FILE *script, const chart *plot, const page *sheet, const char *title) {
    for (int32_t c = 0; c < plot->curve_count; c++)
        fprintf(script, "set style line %d linewidth 1.6 linecolor '%s' pointtype %d\n", c + 1,
                COLOURS[c % COLOUR_COUNT], MARK_TYPES[c % MARK_COUNT]);
    fputs("set grid linetype 1 linecolor '#ececec'\nset border linecolor '#606060'\n"
          "set tics nomirror scale 0.6, 0 textcolor 'black'\nset clip two\nunset key\n"
          "set multiplot\nset label 1 ",
          script);
    gnuplot_quote(script, title);
    fprintf(script, " at screen 0.5, %g center noenhanced font ',12'\n",
            1 - 0.55 * TITLE_HEIGHT / sheet->height);
}

gnuplot_result chart_draw(const chart *plot, const char *title, FILE *image) {
    const page sheet = lay_out(plot);
    FILE *script = gnuplot_begin(sheet.width, sheet.height);
    if (!script) return GNUPLOT_FAILED;
    write_preamble(script, plot, &sheet, title);
    for (int32_t p = 0; p < plot->panel_count; p++) {
        const panel frame = fit_panel(plot, plot->panels[p]);
        write_frame(script, plot, &sheet, &frame, p);
        write_panel(script, plot, &frame);
        fputs("unset label 1\n", script);
    }
    write_key(script, plot, &sheet);
    fputs("unset multiplot\n", script);
    return gnuplot_finish(script, image);
}
