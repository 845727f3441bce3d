/* Sewing patterns from arrays, and measures of their meshes. */
#ifndef WEFT_TESTS_PANELS_H
#define WEFT_TESTS_PANELS_H

#include "support/testing.h"

enum { MOST_CORNERS = 40 };

/* A panel with its arrays. */
typedef struct cutting {
    double vertices[MOST_CORNERS][2];
    weft_panel_edge edges[MOST_CORNERS];
    weft_panel panel;
} cutting;

/* Edge k is straight, from corner k to the next. */
void cut_polygon(cutting *self, const char *name, const double *corners, int32_t count);

#define CUT(self, name, ...)                               \
    cut_polygon(self, name, (const double[]){__VA_ARGS__}, \
                sizeof((const double[]){__VA_ARGS__}) / (2 * sizeof(double)))

void bend_to_arc(weft_panel_edge *edge, double radius, bool large, bool anticlockwise);

weft_sewing_pattern pattern_of(const weft_panel *panels, int32_t count, double edge);

/* In the default fabric. */
weft_status add_in_cotton(weft_world *world, const weft_sewing_pattern *pattern);

/* The result is valid until the next call, or until forget_mesh. */
weft_mesh mesh_pattern(const weft_sewing_pattern *pattern);
int forget_mesh(void **state);

/* By Green's theorem, in closed form. It is negative if the first edge runs clockwise. */
double exact_area(const weft_panel *panel);

typedef struct panel_measures {
    double area;        /* signed, in u and v */
    double perimeter;   /* of the edges that have one triangle */
    double least_angle; /* degrees */
    double longest_edge;
} panel_measures;

/* Also asserts that the panel is a disc by Euler's characteristic, and is wound one way. */
panel_measures measure_panel(const weft_mesh *mesh, int32_t panel);

#endif
