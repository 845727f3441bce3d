/* Sewing patterns: flat panels that are placed round a body, and the seams that join them. */
#ifndef WEFT_SEWING_H
#define WEFT_SEWING_H

#include "weft/cloth.h"

typedef enum weft_curve {
    WEFT_CURVE_LINE = 0,
    WEFT_CURVE_QUADRATIC, /* Bezier curves */
    WEFT_CURVE_CUBIC,
    WEFT_CURVE_ARC /* of a circle, as in SVG */
} weft_curve;

typedef struct weft_panel_edge {
    size_t size;
    int32_t ends[2]; /* vertices of its panel */
    weft_curve curve;
    bool large_arc, anticlockwise;
    double controls[2][2]; /* m, as the panel's vertices; a quadratic has the first */
    double radius;         /* m: of an arc, and at least half of its chord */
} weft_panel_edge;

#define WEFT_PANEL_EDGE_INIT \
    { sizeof(weft_panel_edge), {0, 0}, WEFT_CURVE_LINE, false, false, {{0, 0}, {0, 0}}, 0 }

/* What a panel is worn on. */
typedef enum weft_body_part {
    WEFT_PART_UNKNOWN = 0, /* a drape goes by what it covers */
    WEFT_PART_TRUNK,       /* or the head */
    WEFT_PART_ARM,
    WEFT_PART_LEGS
} weft_body_part;

/* Its edges form one loop, which runs anticlockwise as seen from the face of the fabric. The warp
 * runs along v. */
typedef struct weft_panel {
    size_t size;
    const char *name; /* of its group in the cloth's mesh */
    int32_t vertex_count, edge_count;
    const double *vertices;       /* [vertex_count][2] m: u and v */
    const weft_panel_edge *edges; /* [edge_count] */
    int32_t fabric;               /* into the material's fabrics */
    weft_body_part part;
    /* From (u, v, 0) to the world, in this order. Degrees about x, then y, then z. */
    double rotate[3], translate[3];
} weft_panel;

#define WEFT_PANEL_INIT                                                                \
    {                                                                                  \
        sizeof(weft_panel), NULL, 0, 0, NULL, NULL, 0, WEFT_PART_UNKNOWN, {0, 0, 0}, { \
            0, 0, 0                                                                    \
        }                                                                              \
    }

/* Joins two whole edges, evenly by their lengths: the longer is gathered. Along their loops, the
 * start of each meets the end of the other. */
typedef struct weft_seam {
    size_t size;
    int32_t panels[2], edges[2];
    int64_t
        right_wrong; /* unless 0 their starts meet, and one panel's face is on the other's back */
} weft_seam;

#define WEFT_SEAM_INIT \
    { sizeof(weft_seam), {0, 0}, {0, 0}, 0 }

typedef struct weft_sewing_pattern {
    size_t size;
    int32_t panel_count, seam_count;
    const weft_panel *panels; /* [panel_count] */
    const weft_seam *seams;   /* [seam_count] */
    /* The loops' directions mean nothing, and each panel faces away from the middle of them all. */
    bool faces_outward;
    bool drape;  /* see weft_world_add_pattern */
    double edge; /* m: the length of the mesh's edges */
} weft_sewing_pattern;

#define WEFT_SEWING_PATTERN_INIT \
    { sizeof(weft_sewing_pattern), 0, 0, NULL, NULL, false, false, 0.01 }

/* Meshes a pattern, and adds it as one cloth. Its mesh has a group for each panel, and the panels'
 * own coordinates for UVs. Its panels start as they are placed, and stitches draw them together.
 *
 * With `drape`, it is first put on the world's colliders as they stand now, and comes to rest there
 * under the world's gravity. That takes seconds, and can be cancelled as an advance can. Its seams
 * then share their vertices. A drape that is not good is no failure, but gives a warning. */
WEFT_API weft_status weft_world_add_pattern(weft_world *world, const weft_sewing_pattern *pattern,
                                            const weft_material *material, weft_error *error);

/* What can be wrong with a drape. */
enum {
    WEFT_DRAPE_OPEN_SEAMS = 1 << 0,
    WEFT_DRAPE_CROSSED = 1 << 1,
    WEFT_DRAPE_TOO_TIGHT = 1 << 2, /* `strain` is over 0.25 */
    WEFT_DRAPE_FELL_OFF = 1 << 3,  /* `drop` is over a seventh of the body's height */
    WEFT_DRAPE_RESTLESS = 1 << 4,
    WEFT_DRAPE_SUNKEN = 1 << 5 /* a twentieth of it is deep in the body */
};

/* How a garment sat when its drape ended. */
typedef struct weft_drape_report {
    size_t size;
    uint32_t faults; /* a sum of those, so 0 for a good drape */
    int32_t seams;
    int32_t open_seams; /* real ones would burst: the cloth beside them has twice its length */
    int32_t crossings;  /* as weft_world_crossings counts them */
    double strain;      /* 95% of the edges are stretched by less */
    double max_strain;
    double ease;     /* m: half of the vertices are nearer to the body */
    double touching; /* the share of the vertices that lie on it */
    double drop;     /* m: from the top of the placed panels down to its own */
    double speed;    /* m/s: 95% of the vertices are slower */
} weft_drape_report;

#define WEFT_DRAPE_REPORT_INIT \
    { sizeof(weft_drape_report), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/* Fails for a cloth that was not draped. */
WEFT_API weft_status weft_world_get_drape_report(const weft_world *world, int32_t cloth,
                                                 weft_drape_report *report, weft_error *error);

/* Reads the JSON specification of GarmentCode, or its older form. The result is the library's: to
 * change its `edge` or `drape`, copy it. */
WEFT_API weft_status weft_sewing_pattern_load(const char *path, weft_sewing_pattern **pattern,
                                              weft_error *error);

/* Only for one that was loaded. NULL is allowed. */
WEFT_API void weft_sewing_pattern_destroy(weft_sewing_pattern *pattern);

#endif
