/* The cloth that is put on a body: a panel mesh under position-based dynamics (Mueller et al.
 * 2007), with one pass over the constraints in each step. It is no model of a
 * fabric. It only has to be cheap, keep its lengths, and be able to pass through itself. */
#ifndef WEFT_GARMENT_DRESSING_CLOTH_H
#define WEFT_GARMENT_DRESSING_CLOTH_H

#include "garment/panel_mesh.h"
#include "linear/pattern.h"

typedef struct weft_length_constraint {
    int32_t ends[2];
    double length; /* m */
} weft_length_constraint;

/* The weighted sum of its points is 0 where it is flat (Bergou et al. 2006). */
typedef struct weft_flatness_constraint {
    int32_t points[4];
    double weights[4]; /* their squares add up to 1 */
} weft_flatness_constraint;

typedef struct weft_dressing_cloth {
    const weft_panel_mesh *mesh;
    vec3 *x, *previous; /* [vertex] */

    /* The sewn surface. Each joint is stood for by its first vertex. */
    int32_t *leader;    /* [vertex] */
    int32_t *triangles; /* [triangle][3] leaders */
    weft_edges edges;
    double *lengths;  /* [edge] m: the shorter of its two sides */
    weft_graph links; /* each leader's edges */

    weft_length_constraint *stretch; /* [the mesh's edge]: those of the rims come first */
    double *shortest;                /* [rim_count] m: what the edge is once it is sewn */
    int32_t rim_count;
    weft_flatness_constraint *bend; /* those across seams come last */
    int32_t bend_count, inner_bend_count;

    int32_t follower_count;
    int32_t *followers; /* the vertices that are no leaders */
    vec3 *gaps;         /* [follower] from its leader, as they are placed */
    double *shares;     /* [follower] of its joint's mass */
    int32_t *sharers;   /* [leader] the vertices of its joint */
} weft_dressing_cloth;

/* It starts as the panels are placed. False without memory. */
bool weft_dressing_cloth_create(weft_dressing_cloth *cloth, weft_arena *arena,
                                const weft_panel_mesh *mesh);

/* Notes the gaps of the seams as they are now, and returns the widest. */
double weft_measure_gaps(const weft_dressing_cloth *cloth);

/* Shortens the longer side of each gather, as its seam is left this share of its gap. */
void weft_gather_seams(const weft_dressing_cloth *cloth, double open);

/* Each stiffness is the share of an error that one pass removes. Stretch has all of it. */
void weft_project_lengths(const weft_dressing_cloth *cloth, double compression);
void weft_project_bends(const weft_dressing_cloth *cloth, double stiffness, bool across_seams);

/* Leaves each seam this share of its gap, in the same direction. */
void weft_project_seams(const weft_dressing_cloth *cloth, double open);

static inline int32_t weft_far_end(const weft_dressing_cloth *cloth, int32_t edge, int32_t from) {
    const int32_t *ends = cloth->edges.items[edge].ends;
    return ends[0] == from ? ends[1] : ends[0];
}

#endif
