/* A sewing pattern once it is checked: each panel's loop of curves, and its place in the world. */
#ifndef WEFT_GARMENT_OUTLINES_H
#define WEFT_GARMENT_OUTLINES_H

#include "core/memory.h"
#include "garment/vec2.h"
#include "weft/sewing.h"

enum { WEFT_CURVE_SAMPLES = 64 };

/* An edge of a panel. */
typedef struct weft_outline_curve {
    weft_panel_edge given;
    vec2 ends[2];
    int32_t panel, number;                  /* among the edges that the panel was given */
    bool is_reversed;                       /* it runs against its loop */
    double lengths[WEFT_CURVE_SAMPLES + 1]; /* m: from its start to even steps of its parameter */
    double turning;                         /* rad: of its tangent, either way */
} weft_outline_curve;

typedef struct weft_outline {
    const char *name;
    int32_t fabric;
    weft_body_part part;
    int32_t first_curve, curve_count; /* in the order of the loop */
    double area;                      /* m^2: negative if the loop runs clockwise in u and v */
    mat3 rotation;
    vec3 translation;
} weft_outline;

typedef struct weft_outline_seam {
    int32_t curves[2];
    bool right_wrong;
} weft_outline_seam;

typedef struct weft_outlines {
    int32_t panel_count, curve_count, seam_count;
    weft_outline *panels;
    weft_outline_curve *curves;
    weft_outline_seam *seams;
} weft_outlines;

/* `pattern` has the present size. The names stay the caller's. */
weft_status weft_trace_outlines(weft_outlines *outlines, weft_arena *arena,
                                const weft_sewing_pattern *pattern, weft_error *error);

static inline double weft_curve_length(const weft_outline_curve *curve) {
    return curve->lengths[WEFT_CURVE_SAMPLES];
}

/* At a share of its length, in the direction of its loop. */
vec2 weft_curve_point(const weft_outline_curve *curve, double share);

static inline vec3 weft_place_panel_point(const weft_outline *panel, vec2 p) {
    return vec3_add(mat3_apply(panel->rotation, (vec3){p.u, p.v, 0}), panel->translation);
}

#endif
