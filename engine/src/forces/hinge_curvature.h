/* The second derivatives of a hinge's angle, which only the exact Jacobian has. For
 * bending_kernels.c only.
 *
 * A tip has the gradient g, and lies at p from its foot on the edge E. If the particles move, so
 * that the tip goes dp further than its foot and the edge gains dE, then
 *     dg = -(p (g.dp) + g (p.dp)) / p^2 - E (g.dE) / E^2,    dfoot = (E.dp + p.dE) / E^2. */
#ifndef WEFT_FORCES_HINGE_CURVATURE_H
#define WEFT_FORCES_HINGE_CURVATURE_H

#include "core/dispatch.h"
#include "forces/bending.h"

/* Particle k's weight in dE. */
static const double IN_EDGE[4] = {-1, 1, 0, 0};

typedef struct wing {
    vec3 gradient;
    vec3 across, along, lever; /* p / p^2, E / E^2 and p / E^2 */
    double in_tip[4];          /* each particle's weight in dp */
} wing;

WEFT_SPECIALIZE void load_particles(vec3 out[4], const weft_bending *bending, int32_t hinge,
                                    const double *vector) {
    WEFT_UNROLL
    for (int32_t k = 0; k < 4; k++)
        out[k] = vec3_load(vector + bending->hinges[hinge].rows[k], bending->stride);
}

WEFT_SPECIALIZE void find_wings(wing wings[2], const weft_bending *bending, int32_t hinge,
                                const double *positions) {
    vec3 x[4];
    load_particles(x, bending, hinge, positions);
    const vec3 edge = vec3_subtract(x[1], x[0]);
    const double inverse = 1 / vec3_dot(edge, edge);
    WEFT_UNROLL
    for (int32_t s = 0; s < 2; s++) {
        const weft_hinge_tip tip = bending->tips[hinge][s];
        const vec3 p = vec3_add_scaled(vec3_subtract(x[2 + s], x[0]), -tip.foot, edge);
        wings[s] = (wing){tip.gradient,
                          vec3_scale(1 / (vec3_dot(p, p) + 1e-100), p),
                          vec3_scale(inverse, edge),
                          vec3_scale(inverse, p),
                          {tip.foot - 1, -tip.foot, s == 0, s == 1}};
    }
}

/* The Hessian times the velocities: how the angle's rate changes with each particle's position. */
WEFT_SPECIALIZE void find_rate_gradient(vec3 by[4], const weft_bending *bending, int32_t hinge,
                                        const weft_evaluation *at) {
    wing wings[2];
    vec3 v[4];
    find_wings(wings, bending, hinge, at->x);
    load_particles(v, bending, hinge, at->v);
    const vec3 d_edge = vec3_subtract(v[1], v[0]);
    by[1] = (vec3){0};
    WEFT_UNROLL
    for (int32_t s = 0; s < 2; s++) {
        const wing *w = &wings[s];
        const vec3 d_tip = vec3_add_scaled(vec3_subtract(v[2 + s], v[0]), w->in_tip[1], d_edge);
        by[2 + s] =
            vec3_add_scaled(vec3_add_scaled(vec3_scale(-vec3_dot(w->gradient, d_tip), w->across),
                                            -vec3_dot(w->across, d_tip), w->gradient),
                            -vec3_dot(w->gradient, d_edge), w->along);
        const double d_foot = vec3_dot(w->along, d_tip) + vec3_dot(w->lever, d_edge);
        by[1] =
            vec3_add_scaled(vec3_add_scaled(by[1], -d_foot, w->gradient), w->in_tip[1], by[2 + s]);
    }
    by[0] = vec3_scale(-1, vec3_add(by[1], vec3_add(by[2], by[3])));
}

WEFT_SPECIALIZE vec3 turn_of(const wing *w, int32_t k) {
    return vec3_add_scaled(vec3_scale(w->in_tip[k], w->across), IN_EDGE[k], w->along);
}

/* Of the angle by particles i and j. */
WEFT_SPECIALIZE mat3 hessian_block(const wing wings[2], int32_t i, int32_t j) {
    mat3 block = mat3_scalar(0);
    WEFT_UNROLL
    for (int32_t s = 0; s < 2; s++) {
        if (i == 3 - s || j == 3 - s) continue;
        const wing *w = &wings[s];
        block = mat3_add_outer(block, -w->in_tip[i], turn_of(w, j), w->gradient);
        block = mat3_add_outer(block, -1, w->gradient,
                               vec3_add_scaled(vec3_scale(w->in_tip[j], turn_of(w, i)),
                                               IN_EDGE[i] * IN_EDGE[j], w->lever));
    }
    return block;
}

#endif
