/* A damped spring from one particle to something that does not yield: the pointer, or the nearest
 * point of a wall or a probe. A force made of these says which tethers a particle has, and the
 * functions here do the rest. */
#ifndef WEFT_FORCES_TETHER_H
#define WEFT_FORCES_TETHER_H

#include "forces/force.h"

enum { WEFT_MAX_TETHERS = 4 };

typedef struct weft_spring_law {
    double stiffness, damping;
} weft_spring_law;

/* f = (stiffness depth - damping v.n) n, where n is the way in which the depth falls. */
typedef struct weft_tether {
    weft_spring_law law;
    vec3 normal;
    double depth;
    double curvature; /* 1/m: dn/dx = curvature (I - n n^T) */
    bool one_sided;   /* acts only at a positive depth, and never pulls */
} weft_tether;

/* Lists the tethers of a free particle at x, whether they act or not, and counts them. */
typedef int32_t weft_tether_finder(const weft_term *term, int32_t row, vec3 x,
                                   weft_tether tethers[WEFT_MAX_TETHERS]);

/* The data of such a force. */
typedef struct weft_tethers {
    weft_tether_finder *find;
    /* The rows that may have tethers; NULL for all. */
    weft_range (*rows)(const weft_term *term);
    double *spring_stiffness; /* [row], N/m: the sum over the particle's own springs */
} weft_tethers;

/* Makes the term's data. False without memory. */
bool weft_tethers_compile(weft_term *term, weft_arena *arena, weft_tethers tethers);

void weft_tethers_add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                            double *f);
void weft_tethers_add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                               const weft_assembly *assembly);
double weft_tethers_energy(const weft_term *term, const weft_evaluation *at);
void weft_tethers_add_rates(const weft_term *term, const weft_evaluation *at,
                            const weft_rates *rates);

#define WEFT_TETHER_FUNCTIONS                                                       \
    .add_force = weft_tethers_add_force, .add_jacobian = weft_tethers_add_jacobian, \
    .energy = weft_tethers_energy, .add_rates = weft_tethers_add_rates

/* The walls' law for one particle, which the probe shares. */
weft_spring_law weft_wall_law(const weft_walls *walls, const weft_particle_record *particle);

/* `value`, unless that is WEFT_AUTO. */
static inline double weft_or_automatic(double value, double automatic) {
    return value == WEFT_AUTO ? automatic : value;
}

#endif
