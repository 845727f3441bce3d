/* The hinges of all fabrics. A hinge is an inner edge: its two ends, and then the tips of the
 * triangles on its two sides. An edge on a seam is one too, with the tip of a triangle of the other
 * panel. It bends only its own triangle, since the other panel has hinges of its own. */
#ifndef WEFT_FORCES_BENDING_H
#define WEFT_FORCES_BENDING_H

#include "forces/facets.h"
#include "model/stitches.h"

/* The moment at a hinge depends on its own four particles, and on the far tips of the four hinges
 * next to it. Those are its columns. */
enum { WEFT_HINGE_COLUMNS = 8 };

/* What one of its triangles adds to a hinge's moment. Where one of that triangle's other edges is
 * no hinge, this hinge stands in for it, with no stiffness. */
typedef struct weft_hinge_side {
    int32_t hinges[3];     /* this one, then the other two */
    uint8_t columns[3][4]; /* of their particles */
    double stiffness[3];   /* N m for each radian of theirs */
    double damping;        /* s */
} weft_hinge_side;

typedef struct weft_hinge {
    int32_t rows[4];
    weft_hinge_side sides[2];
} weft_hinge;

/* What measuring takes, arranged for vector code. */
typedef struct weft_hinge_packet {
    int32_t rows[4][WEFT_PACKET];
    double rest_sine[WEFT_PACKET], rest_cosine[WEFT_PACKET];
    double least_square[WEFT_PACKET]; /* m^4: of twice the area of a triangle that has collapsed */
} weft_hinge_packet;

/* The angle's gradient at a tip is the normal there over the height. The two ends take its
 * negative, and the second takes the share `foot`. */
typedef struct weft_hinge_tip {
    vec3 gradient;
    double foot;
} weft_hinge_tip;

typedef struct weft_hinge_angle {
    double bend, rate; /* rad from rest, and rad/s */
} weft_hinge_angle;

/* A side whose triangle has an edge on a seam. */
typedef struct weft_seam_side {
    weft_hinge_side *side;
    const weft_cloth_record *cloth;
    int32_t corner;
    weft_closing closing;
    double open[3], shut[3]; /* its stiffnesses while that edge is free, and once it is a hinge */
} weft_seam_side;

/* What the stiffnesses need of a triangle. Edge k faces corner k. */
typedef struct weft_plate {
    double area;         /* m^2, or 0 if it cannot bend */
    double lengths[3];   /* m */
    double across[3][2]; /* each edge's normal, scaled by the fourth roots of the two rigidities */
    double per_bend[3];  /* 1/m: the curvature across each for a radian of its hinge, or 0 */
} weft_plate;

typedef struct weft_bending {
    int32_t count, stride;
    weft_hinge *hinges;
    weft_hinge_packet *packets;
    weft_tile_lists lists;
    weft_plate **plates; /* [cloth][triangle], scratch */
    int32_t seam_side_count;
    weft_seam_side *seam_sides;
    int32_t (*slots)[4][WEFT_HINGE_COLUMNS]; /* [hinge], once bound; INT32_MAX for no particle */
    /* [hinge] in the state that was last measured, to the end of the last packet. */
    weft_hinge_tip (*tips)[2];
    weft_hinge_angle *angles;
    vec3 (*rate_gradients)[4]; /* by the positions; NULL until an exact Jacobian */
} weft_bending;

static inline double weft_hinge_moment(const weft_bending *bending, int32_t hinge) {
    double moment = 0;
    for (int32_t s = 0; s < 2; s++) {
        const weft_hinge_side *side = &bending->hinges[hinge].sides[s];
        for (int32_t edge = 0; edge < 3; edge++) {
            const weft_hinge_angle angle = bending->angles[side->hinges[edge]];
            moment += side->stiffness[edge] * (angle.bend + side->damping * angle.rate);
        }
    }
    return moment;
}

static inline void weft_hinge_gradient(const weft_hinge_tip tips[2], vec3 gradient[4]) {
    gradient[2] = tips[0].gradient;
    gradient[3] = tips[1].gradient;
    gradient[1] =
        vec3_add_scaled(vec3_scale(-tips[0].foot, gradient[2]), -tips[1].foot, gradient[3]);
    gradient[0] = vec3_scale(-1, vec3_add(gradient[1], vec3_add(gradient[2], gradient[3])));
}

typedef struct weft_hinge_place {
    const weft_cloth_record *cloth;
    const weft_edge *edge;
    int32_t corners[2]; /* of its tips */
} weft_hinge_place;

/* Makes everything but the packets, the stiffnesses and the slots. *places receives where each
 * hinge is in its cloth. False without memory. */
bool weft_find_hinges(weft_bending *bending, weft_hinge_place **places, const weft_layout *layout,
                      weft_arena *arena);

/* Fills the packets. */
void weft_set_rest_angles(const weft_bending *bending, const weft_hinge_place *places,
                          const weft_layout *layout);

/* Sets the stiffnesses, which depend on what is pinned. */
void weft_stiffen_hinges(const weft_bending *bending, const weft_hinge_place *places,
                         const weft_layout *layout);

/* rad: the bend past which a hinge creases. Infinite on a seam, or with no yield curvature. */
double weft_yield_angle(const weft_layout *layout, weft_hinge_place place);

/* Adds what is past that to the layout's creases, and returns whether there was any. The term is
 * that of weft_bending_force. */
bool weft_yield_hinges(const weft_term *term, const weft_evaluation *at);

/* Gives the sides at seams the stiffnesses that they have at this age of the world. */
void weft_firm_seams(const weft_bending *bending, double age);

/* As weft_force_type has them. The last comes after `measure`. */
size_t weft_count_hinge_constants(const weft_bending *bending);
void weft_list_hinge_constants(const weft_bending *bending, double *values, int32_t *rows);
void weft_add_hinge_slopes(const weft_bending *bending, double age, const double *multiplier,
                           double weight, double *slopes);

typedef struct weft_bending_kernels {
    /* Comes before the others. */
    void (*measure)(const weft_bending *bending, const weft_evaluation *at, weft_range packets);
    void (*measure_rate_gradients)(const weft_bending *bending, const weft_evaluation *at,
                                   weft_range hinges);
    void (*add_force)(const weft_bending *bending, weft_range rows, double *f);
    void (*add_jacobian)(const weft_bending *bending, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly);
} weft_bending_kernels;

WEFT_DECLARE_KERNELS(weft_bending_kernels, weft_bending);

#endif
