/* A plot of tables, described as data. A row belongs to the curve that its first cell names. */
#ifndef STUDY_CHART_H
#define STUDY_CHART_H

#include "plot/gnuplot.h"
#include "study/table.h"

enum { MOST_CURVES = 32, MOST_LAYERS = 3 };

typedef enum layer_style {
    LINES,  /* each curve in its own colour */
    MARKS,  /* the same, with a mark at each row */
    BARS,   /* for each curve a bar out to x, labelled with the text in column y */
    GUIDE,  /* grey, whatever the curve */
    ARROWS, /* at (x, y), along (y, the column after y): a phase plane's directions */
} layer_style;

typedef struct layer {
    const table *data; /* NULL past the last layer */
    layer_style style;
    int32_t x, y;     /* columns */
    const char *only; /* the one curve to draw, or NULL for all */
} layer;

typedef struct axis {
    const char *label;
    bool logarithmic;
    double low, high; /* both 0 to fit the data */
} axis;

typedef struct panel {
    const char *title;
    axis x, y;
    layer layers[MOST_LAYERS];
} panel;

typedef struct chart {
    const char *curves[MOST_CURVES];
    int32_t curve_count;
    panel panels[MOST_CURVES];
    int32_t panel_count;
    const char *guide; /* what the key calls the grey lines, or NULL */
} chart;

/* Writes a PNG image. */
gnuplot_result chart_draw(const chart *plot, const char *title, FILE *image);

#endif
