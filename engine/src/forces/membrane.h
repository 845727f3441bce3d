/* The triangles of the membrane, arranged for vector code. */
#ifndef WEFT_FORCES_MEMBRANE_H
#define WEFT_FORCES_MEMBRANE_H

#include "forces/facets.h"

/* Hardening sets in over this share of the strain limit, and is linear from there. A stress that
 * kept steepening would make the linearised step chatter at a pin. */
#define WEFT_HARDENING_ONSET 0.05

/* u is along the warp and v along the weft. A lane that has no triangle repeats one, with no area.
 */
typedef struct weft_membrane_packet {
    int32_t rows[3][WEFT_PACKET];  /* ascending */
    int32_t slots[3][WEFT_PACKET]; /* of the two corners that are not this one, once bound */
    double by_u[2][WEFT_PACKET], by_v[2][WEFT_PACKET]; /* 1/m: of the weights of corners 1 and 2 */
    double area[WEFT_PACKET];
    double uu[WEFT_PACKET], vv[WEFT_PACKET], uv[WEFT_PACKET], shear[WEFT_PACKET]; /* N/m */
    double bias[WEFT_PACKET];      /* (uu / vv)^(1/4) */
    double buckling[WEFT_PACKET];  /* N/m: the stress at which it would fold within itself */
    double limit[WEFT_PACKET];     /* strain */
    double kept[2][WEFT_PACKET];   /* the shares of the warp and the weft that shrinking has left */
    double hardening[WEFT_PACKET]; /* N/m: in the onset, a stress of this times the excess^2 */
    double wrinkled[WEFT_PACKET];  /* the share of its stiffness that it keeps in wrinkles */
    double crushing[WEFT_PACKET];  /* N/m: past the crush, a stress of this times the excess^2 */
    double crush[WEFT_PACKET];     /* the compression past which it hardens */
    double damping[WEFT_PACKET];   /* s */
    double viscosity[WEFT_PACKET]; /* s: a damping that wrinkles do not relieve */
} weft_membrane_packet;

/* A packet's doubles, from `by_u` on, as [constant][lane]. */
#define WEFT_MEMBRANE_CONSTANT(name)                                                 \
    ((offsetof(weft_membrane_packet, name) - offsetof(weft_membrane_packet, by_u)) / \
     sizeof(double[WEFT_PACKET]))
enum {
    WEFT_MEMBRANE_CONSTANTS =
        (sizeof(weft_membrane_packet) - offsetof(weft_membrane_packet, by_u)) /
        sizeof(double[WEFT_PACKET])
};

static inline double *weft_membrane_constants(weft_membrane_packet *packet) {
    return (double *)((char *)packet + offsetof(weft_membrane_packet, by_u));
}

typedef struct weft_element_place {
    int32_t cloth, triangle;
} weft_element_place;

typedef struct weft_membrane {
    weft_membrane_packet *packets;
    weft_element_place *places; /* [count], in the order of the lanes */
    int32_t count, packet_count, stride;
    weft_tile_lists lists;
} weft_membrane;

typedef struct weft_membrane_kernels {
    void (*add_force)(const weft_membrane *membrane, const weft_evaluation *at, weft_range rows,
                      double *f);
    void (*add_jacobian)(const weft_membrane *membrane, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly);
    double (*energy)(const weft_membrane *membrane, const weft_evaluation *at);
    /* To slopes[constant][lane], as weft_force_type has them. It nudges its copy of a packet. */
    void (*add_slopes)(const weft_membrane *membrane, const weft_evaluation *at,
                       weft_membrane_packet packet, const double *multiplier, double weight,
                       double *slopes);
} weft_membrane_kernels;

WEFT_DECLARE_KERNELS(weft_membrane_kernels, weft_membrane);

#endif
