/* The stitches of a mesh, made ready for a cloth. */
#ifndef WEFT_MODEL_STITCHES_H
#define WEFT_MODEL_STITCHES_H

#include "model/surface.h"

/* A stitch along an edge stops at this share of its length, so that its faces keep an area. */
#define WEFT_TUCK 0.2

/* Each joins leaders, of which one at least has a face, and comes once. One that joins two vertices
 * has the higher twice in `between`, and `along` 0. */
typedef struct weft_stitch_list {
    int32_t count;
    weft_stitch *items;
    bool *is_tuck;       /* [count]: it joins the two ends of an edge, as at the tip of a dart */
    int32_t stray_count; /* left out: between vertices of no face, or a line along an edge */
} weft_stitch_list;

/* The mesh must be valid. False without memory. */
bool weft_list_stitches(weft_stitch_list *list, weft_arena *arena, const weft_surface *surface,
                        const weft_mesh *mesh);

/* The distance that a stitch has to close. */
double weft_stitch_gap(const weft_stitch *stitch, const vec3 *points);

/* False while it ends at a vertex of no face that is not pinned. */
bool weft_stitch_holds(const weft_model *model, const weft_cloth_record *cloth, int32_t stitch);
int32_t weft_count_idle_stitches(const weft_model *model, const weft_cloth_record *cloth);

/* N/m */
double weft_stitch_stiffness(const weft_material *material);

/* m: where it stops, which is 0 but for a tuck. */
double weft_last_length(const weft_cloth_record *cloth, int32_t stitch);

/* When the stitches of a cloth are wound in, by the world's age. */
typedef struct weft_closing {
    double start, duration; /* s */
} weft_closing;

/* By this share of the duration, a cloth has all its weight and its seams all their bending. */
#define WEFT_SEWING_OVER 1.25

weft_closing weft_closing_of(const weft_model *model, const weft_cloth_record *cloth);

/* Falls smoothly from 1 to 0 between two shares of the duration. Its steepest slope is 1.5. */
double weft_closing_fade(weft_closing closing, double age, double from, double to);

/* From 1 while a seam is open to 0 once it is firm. */
double weft_seam_looseness(weft_closing closing, double age);

/* The factor on a cloth's bending that its seams have at this age. */
double weft_seam_firmness(const weft_cloth_record *cloth, weft_closing closing, double age);

/* The factor on the stiffness of a cloth's stitches while they are wound in, and at any age. */
double weft_stitch_softness(const weft_model *model, const weft_cloth_record *cloth);
double weft_stitch_firmness(double softness, weft_closing closing, double age);

/* The edge that this one hinges on across a seam, or -1. */
static inline int32_t weft_hinged_partner(const weft_cloth_record *cloth, int32_t edge) {
    return cloth->seam_edges && cloth->material.seam_bending > 0 ? cloth->seam_edges[edge].partner
                                                                 : -1;
}

#endif
