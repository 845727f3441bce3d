/* PNG images from gnuplot, which is started without a shell and is told no path. */
#ifndef PLOT_GNUPLOT_H
#define PLOT_GNUPLOT_H

#include <stdint.h>
#include <stdio.h>

typedef enum gnuplot_result { GNUPLOT_DRAWN, GNUPLOT_MISSING, GNUPLOT_FAILED } gnuplot_result;

/* Starts the script of an image of this many pixels. NULL, with errno, on failure. */
FILE *gnuplot_begin(int32_t width, int32_t height);

/* Writes any text as a string that gnuplot only displays. */
void gnuplot_quote(FILE *script, const char *text);

/* Runs the script and closes it. */
gnuplot_result gnuplot_finish(FILE *script, FILE *image);

/* The cause of a failure, and its remedy. */
const char *gnuplot_explain(gnuplot_result failure);

#endif
