/* A fabric's energy for each unit of area, as a convex function of its strain e = (uu, vv, uv). For
 * membrane_kernels.c only. It has three parts:
 *
 * - Hooke's law for an orthotropic sheet, e.C e / 2.
 * - Wrinkles. A triangle cannot fold within itself, so a mesh that bends across its edges must
 *   compress, and under Hooke's law it locks into a stiff shell. So a principal stress past the
 *   triangle's own buckling load is relieved by a wrinkle strain, as in tension field theory. That
 *   load grows as the mesh is refined, and the law tends to Hooke's.
 * - Hardening, of a principal strain that is past the limit or past a crush. */
#ifndef WEFT_FORCES_MEMBRANE_LAW_H
#define WEFT_FORCES_MEMBRANE_LAW_H

#include "core/lanes.h"
#include "forces/membrane.h"

enum { MOST_WRINKLE_ITERATIONS = 40 };

/* As in weft_membrane_packet. */
typedef struct moduli {
    lanes uu, vv, uv, shear, bias, buckling, limit, hardening, wrinkled, crush, crushing, damping,
        viscosity, kept_u, kept_v;
} moduli;

typedef struct response {
    lanes energy;
    lanes3 stress;     /* its gradient: (Tuu, Tvv, 2 Tuv) */
    lanes3 tangent[3]; /* its Hessian */
    lanes3 viscous[3]; /* the stress's derivative by the rate of strain */
} response;

/* The eigenvalues of a symmetric tensor (uu, vv, uv), and their derivatives. The Hessians of the
 * two are plus and minus turn turn^T / radius. */
typedef struct spectrum {
    lanes high, low, inverse_radius;
    lanes3 by_high, by_low, turn;
} spectrum;

/* A sum of one function of each eigenvalue, and its derivatives. */
typedef struct spectral_function {
    lanes value, by_high, by_low, by_high_twice, by_low_twice;
} spectral_function;

WEFT_SPECIALIZE spectrum spectrum_of(lanes3 t) {
    const lanes mean = (t.x + t.y) / 2, half = (t.x - t.y) / 2;
    const lanes radius = lanes_sqrt(half * half + t.z * t.z);
    /* Where the two are equal up to rounding, their difference tells nothing. */
    const lanes inverse = 1 / (radius + 1e-10 * lanes_abs(mean) + 1e-100);
    const lanes c = half * inverse / 2, s = t.z * inverse;
    return (spectrum){mean + radius,         mean - radius,          inverse,
                      {0.5 + c, 0.5 - c, s}, {0.5 - c, 0.5 + c, -s}, {-s / 2, s / 2, 2 * c}};
}

WEFT_SPECIALIZE void add_outer(lanes3 matrix[3], lanes3 a, lanes3 b) {
    matrix[0] = lanes3_add_scaled(matrix[0], a.x, b);
    matrix[1] = lanes3_add_scaled(matrix[1], a.y, b);
    matrix[2] = lanes3_add_scaled(matrix[2], a.z, b);
}

WEFT_SPECIALIZE lanes3 blend(lanes s, lanes3 a, lanes t, lanes3 b) {
    return lanes3_add_scaled(lanes3_scale(s, a), t, b);
}

WEFT_SPECIALIZE lanes3 apply(const lanes3 matrix[3], lanes3 a) {
    return (lanes3){lanes3_dot(matrix[0], a), lanes3_dot(matrix[1], a), lanes3_dot(matrix[2], a)};
}

/* matrix^T a */
WEFT_SPECIALIZE lanes3 combine(const lanes3 matrix[3], lanes3 a) {
    return lanes3_add_scaled(blend(a.x, matrix[0], a.y, matrix[1]), a.z, matrix[2]);
}

WEFT_SPECIALIZE void add_spectral(response *r, const spectrum *s, const spectral_function *f) {
    r->energy += f->value;
    r->stress = lanes3_add_scaled(lanes3_add_scaled(r->stress, f->by_high, s->by_high), f->by_low,
                                  s->by_low);
    add_outer(r->tangent, s->by_high, lanes3_scale(f->by_high_twice, s->by_high));
    add_outer(r->tangent, s->by_low, lanes3_scale(f->by_low_twice, s->by_low));
    add_outer(r->tangent, s->turn,
              lanes3_scale((f->by_high - f->by_low) * s->inverse_radius, s->turn));
}

/* C e */
WEFT_SPECIALIZE lanes3 hooke(const moduli *m, lanes3 e) {
    return (lanes3){m->uu * e.x + m->uv * e.y, m->uv * e.x + m->vv * e.y, 4 * m->shear * e.z};
}

/* Once warp and weft are scaled to be alike, Hooke's law has three separate modes: dilation, the
 * difference of the two strains, and shear. These are their moduli, and their strains' gradients.
 */
typedef struct modes {
    lanes3 stiffness, by[3];
} modes;

WEFT_SPECIALIZE modes modes_of(const moduli *m) {
    const lanes mean = m->vv * m->bias * m->bias, inverse = 1 / m->bias;
    return (modes){{(mean + m->uv) / 2, (mean - m->uv) / 2, lanes_max(m->shear, 1e-9 * mean)},
                   {{m->bias, inverse, {0}}, {m->bias, -inverse, {0}}, {{0}, {0}, (lanes){0} + 2}}};
}

/* Wrinkles that take up a strain `depth` leave the stress (radius, radius x, radius y) in the three
 * modes, where x^2 + y^2 = 1: a pull in one direction only. A slack sheet has no radius. */
typedef struct wrinkle {
    lanes depth, radius, x, y;
} wrinkle;

/* x and y fall as the depth grows. Newton's method on 1 / |(x, y)| rises to the root without
 * passing it, as in a trust region's secular equation. An isotropic sheet starts on it. */
WEFT_SPECIALIZE wrinkle find_wrinkle(lanes3 k, lanes3 stress, lanes radius, lane_mask wrinkles) {
    const lanes alpha = k.x + k.y, beta = k.x + k.z, slack = -stress.x / k.x;
    wrinkle w = {.depth = lanes_max(slack, (radius - stress.x) / lanes_max(alpha, beta))};
    for (int32_t i = 0; i < MOST_WRINKLE_ITERATIONS; i++) {
        const lanes p = 1 / (stress.x + alpha * w.depth), q = 1 / (stress.x + beta * w.depth);
        w.x = stress.y * p;
        w.y = stress.z * q;
        const lanes square = w.x * w.x + w.y * w.y;
        const lane_mask is_short = wrinkles & (square > 1 + 1e-12);
        if (!lanes_any(is_short)) break;
        w.depth += lanes_where(is_short, (lanes_sqrt(square) - 1) * square /
                                             (w.x * w.x * alpha * p + w.y * w.y * beta * q));
    }
    w.radius = lanes_where(w.depth > slack, stress.x + k.x * w.depth);
    return w;
}

/* The stress is the nearest to Hooke's, in the norm of the complementary energy, that has no
 * compression past the buckling load. Those are a cone in the modes, and the tangent is the inverse
 * of the compliance along that cone, to which its curvature adds. */
WEFT_SPECIALIZE void relieve_by_wrinkles(response *r, const moduli *m, lanes3 e) {
    const modes mode = modes_of(m);
    const lanes3 k = mode.stiffness;
    const lanes3 strain = apply(mode.by, e);
    const lanes3 trial = {k.x * strain.x + m->buckling, k.y * strain.y, k.z * strain.z};
    const lanes radius = lanes_sqrt(trial.y * trial.y + trial.z * trial.z);
    const lane_mask wrinkles = radius > trial.x;
    if (!lanes_any(wrinkles)) return;
    const wrinkle w = find_wrinkle(k, trial, radius, wrinkles);
    const lane_mask is_taut = wrinkles & (w.radius > 0);
    const lanes x = lanes_where(is_taut, w.x), y = lanes_where(is_taut, w.y);
    const lanes pull = lanes_where(is_taut, w.radius);
    const lanes3 c = {1 / k.x, 1 / k.y, 1 / k.z}, stress = {pull - m->buckling, pull * x, pull * y};
    const lanes3 elastic = {c.x * stress.x, c.y * stress.y, c.z * stress.z};

    const lanes share = lanes_where(wrinkles, 1 - m->wrinkled), kept = 1 - share;
    r->energy =
        kept * r->energy + share * (lanes3_dot(stress, strain) - lanes3_dot(stress, elastic) / 2);
    r->stress = blend(kept, r->stress, share, combine(mode.by, stress));

    const lanes3 out = combine(mode.by, (lanes3){(lanes){0} + 1, x, y});
    const lanes3 round = combine(mode.by, (lanes3){{0}, -y, x});
    const lanes out_twice = c.x + x * x * c.y + y * y * c.z, both = x * y * (c.z - c.y);
    const lanes round_twice = pull * (y * y * c.y + x * x * c.z) + w.depth;
    const lanes scale =
        lanes_where(is_taut, share / (out_twice * round_twice - pull * both * both));
    for (int32_t i = 0; i < 3; i++) r->tangent[i] = lanes3_scale(kept, r->tangent[i]);
    add_outer(r->tangent, out, blend(scale * round_twice, out, -scale * pull * both, round));
    add_outer(r->tangent, round, blend(-scale * pull * both, out, scale * pull * out_twice, round));
}

WEFT_SPECIALIZE void resist_crushing(response *r, const moduli *m, const spectrum *s) {
    if (!lanes_any(s->low < -m->crush)) return;
    const lanes high = lanes_positive(-s->high - m->crush),
                low = lanes_positive(-s->low - m->crush);
    const lanes k = m->crushing;
    add_spectral(r, s,
                 &(spectral_function){k * (high * high * high + low * low * low) / 3,
                                      -k * high * high, -k * low * low, 2 * k * high, 2 * k * low});
}

WEFT_SPECIALIZE lanes3 scale_each(lanes3 scales, lanes3 a) {
    return (lanes3){scales.x * a.x, scales.y * a.y, scales.z * a.z};
}

/* Of the strain from the size at which it was cut, with derivatives by that from its shrunk one. */
WEFT_SPECIALIZE spectrum spectrum_as_cut(const moduli *m, lanes3 e) {
    const lanes3 kept = {m->kept_u, m->kept_v, lanes_sqrt(m->kept_u * m->kept_v)};
    spectrum s =
        spectrum_of(lanes3_subtract(scale_each(kept, e), (lanes3){1 - kept.x, 1 - kept.y, {0}}));
    s.by_high = scale_each(kept, s.by_high);
    s.by_low = scale_each(kept, s.by_low);
    s.turn = scale_each(kept, s.turn);
    return s;
}

WEFT_SPECIALIZE void limit_strain(response *r, const moduli *m, const spectrum *s) {
    if (!lanes_any(s->high > m->limit)) return;
    lanes value = {0}, slope[2], curvature[2];
    WEFT_UNROLL
    for (int32_t i = 0; i < 2; i++) {
        const lanes over = lanes_positive((i ? s->low : s->high) - m->limit);
        const lanes beyond = lanes_positive(over - WEFT_HARDENING_ONSET * m->limit);
        value += m->hardening * (over * over * over - beyond * beyond * beyond) / 3;
        slope[i] = m->hardening * (over * over - beyond * beyond);
        curvature[i] = 2 * m->hardening * (over - beyond);
    }
    add_spectral(r, s, &(spectral_function){value, slope[0], slope[1], curvature[0], curvature[1]});
}

WEFT_SPECIALIZE void harden(response *r, const moduli *m, lanes3 e) {
    spectrum s = spectrum_of(e);
    resist_crushing(r, m, &s);
    if (lanes_any(m->kept_u * m->kept_v < 1)) s = spectrum_as_cut(m, e);
    limit_strain(r, m, &s);
}

/* Damping takes the first two parts at a strain that is ahead of e. That is Kelvin and Voigt's law
 * where the sheet is taut. Hooke's viscosity would keep wrinkles from forming for many seconds.
 * The energy is that of e only if there is no rate. */
WEFT_SPECIALIZE response respond_softly(const moduli *m, lanes3 e, lanes3 rate) {
    const lanes3 ahead = lanes3_add_scaled(e, m->damping, rate), stress = hooke(m, ahead);
    const lanes3 c[3] = {{m->uu, m->uv, {0}}, {m->uv, m->vv, {0}}, {{0}, {0}, 4 * m->shear}};
    response r = {lanes3_dot(ahead, stress) / 2, stress, .tangent = {c[0], c[1], c[2]}};
    relieve_by_wrinkles(&r, m, ahead);
    r.stress = lanes3_add_scaled(r.stress, m->viscosity, hooke(m, rate));
    for (int32_t i = 0; i < 3; i++)
        r.viscous[i] = blend(m->damping, r.tangent[i], m->viscosity, c[i]);
    return r;
}

WEFT_SPECIALIZE response respond(const moduli *m, lanes3 e, lanes3 rate) {
    response r = respond_softly(m, e, rate);
    harden(&r, m, e);
    return r;
}

#endif
