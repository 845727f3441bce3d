/* A triangle's deformation F has the columns Fu and Fv. Its stretch is S = sqrt(F^T F), and its
 * strain is S - I, so a pulled strip grows in proportion to its load. Green's strain
 * E = (F^T F - I) / 2 is easier to differentiate, and dS = L dE, where L solves dS S + S dS = 2 dE.
 * With the stress s = L^T T(S, dS/dt), the force on a corner with weight gradient g is
 * -area F s g, and the stiffness is
 *     dE.L^T (dT/dS) L dE  +  s : dF^T dF  -  s : dS^2.
 * The first term is semidefinite because the law is convex. The solver's matrix takes the second
 * with compression as tension, and drops the third, which is smaller than the first by the strain.
 */
#include "forces/membrane.h"

#include "forces/membrane_law.h"

/* A triangle with less than this share of its area has no plane to speak of. */
static const double COLLAPSED = 1e-4;

/* LANES triangles of a packet. */
typedef struct triangles {
    const weft_membrane_packet *packet;
    int32_t lane; /* the first, within the packet */
    moduli moduli;
    lanes area;
    lanes by_u[3], by_v[3];
    lanes3 fu, fv, rate_u, rate_v;
    lanes3 to_stretch[3];       /* the rows of L */
    lanes3 strain, strain_rate; /* S - I, and dS/dt */
    response response;
    lanes3 stress; /* s */
} triangles;

WEFT_SPECIALIZE void differentiate(const triangles *t, const double *vector, ptrdiff_t stride,
                                   lanes3 *by_u, lanes3 *by_v) {
    const lanes3 origin = lanes3_gather(vector, stride, t->packet->rows[0] + t->lane);
    const lanes3 first =
        lanes3_subtract(lanes3_gather(vector, stride, t->packet->rows[1] + t->lane), origin);
    const lanes3 second =
        lanes3_subtract(lanes3_gather(vector, stride, t->packet->rows[2] + t->lane), origin);
    *by_u = blend(t->by_u[1], first, t->by_u[2], second);
    *by_v = blend(t->by_v[1], first, t->by_v[2], second);
}

/* The symmetric part of A^T B, from the columns of the two. */
WEFT_SPECIALIZE lanes3 product(lanes3 au, lanes3 av, lanes3 bu, lanes3 bv) {
    return (lanes3){lanes3_dot(au, bu), lanes3_dot(av, bv),
                    (lanes3_dot(au, bv) + lanes3_dot(av, bu)) / 2};
}

/* S = (F^T F + J I) / tr S, where J = det S, and L X = (J X + adj S X adj S) / (J tr S). */
WEFT_SPECIALIZE lanes3 find_strain(triangles *t) {
    const lanes uu = lanes3_dot(t->fu, t->fu), vv = lanes3_dot(t->fv, t->fv);
    const lanes uv = lanes3_dot(t->fu, t->fv);
    const lanes j = lanes_sqrt(lanes_max(uu * vv - uv * uv, (lanes){0} + COLLAPSED * COLLAPSED));
    const lanes scale = 1 / (j * lanes_sqrt(uu + vv + 2 * j)), inverse_trace = j * scale;
    const lanes p = (vv + j) * inverse_trace, q = -uv * inverse_trace, r = (uu + j) * inverse_trace;
    t->to_stretch[0] = lanes3_scale(scale, (lanes3){j + p * p, q * q, 2 * p * q});
    t->to_stretch[1] = lanes3_scale(scale, (lanes3){q * q, j + r * r, 2 * q * r});
    t->to_stretch[2] = lanes3_scale(scale, (lanes3){p * q, q * r, j + p * r + q * q});
    return (lanes3){r - 1, p - 1, -q};
}

WEFT_SPECIALIZE moduli moduli_of(const weft_membrane_packet *p, int32_t lane) {
    return (moduli){lanes_load(p->uu + lane),        lanes_load(p->vv + lane),
                    lanes_load(p->uv + lane),        lanes_load(p->shear + lane),
                    lanes_load(p->bias + lane),      lanes_load(p->buckling + lane),
                    lanes_load(p->limit + lane),     lanes_load(p->hardening + lane),
                    lanes_load(p->wrinkled + lane),  lanes_load(p->crush + lane),
                    lanes_load(p->crushing + lane),  lanes_load(p->damping + lane),
                    lanes_load(p->viscosity + lane), lanes_load(p->kept[0] + lane),
                    lanes_load(p->kept[1] + lane)};
}

WEFT_SPECIALIZE triangles measure(const weft_membrane *membrane, const weft_evaluation *at,
                                  const weft_membrane_packet *p, int32_t lane) {
    triangles t = {
        p,
        lane,
        moduli_of(p, lane),
        lanes_load(p->area + lane),
        .by_u = {{0}, lanes_load(p->by_u[0] + lane), lanes_load(p->by_u[1] + lane)},
        .by_v = {{0}, lanes_load(p->by_v[0] + lane), lanes_load(p->by_v[1] + lane)},
    };
    t.by_u[0] = -t.by_u[1] - t.by_u[2];
    t.by_v[0] = -t.by_v[1] - t.by_v[2];
    differentiate(&t, at->x, membrane->stride, &t.fu, &t.fv);
    differentiate(&t, at->v, membrane->stride, &t.rate_u, &t.rate_v);
    t.strain = find_strain(&t);
    /* F must be as old as its rate, or turning would count as stretching. */
    t.strain_rate =
        apply(t.to_stretch,
              lanes3_add_scaled(product(t.fu, t.fv, t.rate_u, t.rate_v), (lanes){0} - at->lag,
                                product(t.rate_u, t.rate_v, t.rate_u, t.rate_v)));
    t.response = respond(&t.moduli, t.strain, t.strain_rate);
    t.stress = combine(t.to_stretch, t.response.stress);
    return t;
}

/* A stress times a corner's weight gradient: its parts along u and along v. */
WEFT_SPECIALIZE lanes along_u(const triangles *t, int32_t corner, lanes3 stress) {
    return stress.x * t->by_u[corner] + stress.z * t->by_v[corner] / 2;
}

WEFT_SPECIALIZE lanes along_v(const triangles *t, int32_t corner, lanes3 stress) {
    return stress.y * t->by_v[corner] + stress.z * t->by_u[corner] / 2;
}

WEFT_SPECIALIZE lanes3 traction(const triangles *t, int32_t corner, lanes3 stress) {
    return blend(along_u(t, corner, stress), t->fu, along_v(t, corner, stress), t->fv);
}

static void add_force(const weft_membrane *membrane, const weft_evaluation *at, weft_range rows,
                      double *f) {
    const weft_range list = weft_tile_list(&membrane->lists, rows);
    const ptrdiff_t stride = membrane->stride;
    for (int32_t i = list.first; i < list.end; i++)
        for (int32_t first = 0; first < WEFT_PACKET; first += LANES) {
            const triangles t =
                measure(membrane, at, &membrane->packets[membrane->lists.elements[i]], first);
            const lanes3 stress = lanes3_scale(t.area, t.stress);
            WEFT_UNROLL
            for (int32_t corner = 0; corner < 3; corner++) {
                const lanes3 pull = traction(&t, corner, stress);
                for (int32_t lane = 0; lane < LANES; lane++) {
                    const int32_t row = t.packet->rows[corner][t.lane + lane];
                    if (!weft_range_has(rows, row)) continue;
                    f[row] -= pull.x[lane];
                    f[row + stride] -= pull.y[lane];
                    f[row + 2 * stride] -= pull.z[lane];
                }
            }
        }
}

/* The stress with its principal values made positive. To drop compression instead would leave
 * nothing to hold back a buckle, and the linearised step would crumple. */
WEFT_SPECIALIZE lanes3 tension_of(lanes3 stress) {
    const spectrum s = spectrum_of((lanes3){stress.x, stress.y, stress.z / 2});
    return blend(lanes_abs(s.high), s.by_high, lanes_abs(s.low), s.by_low);
}

/* A straight move stretches whatever it turns. The tension that this adds would resist turning far
 * more than the true one: Newton's updates would be short, and look converged. So the solver's
 * matrix takes the stress that is left without that stretch, as mixed formulations do. */
static lanes3 settled_stress(const weft_membrane *membrane, const triangles *t,
                             const weft_assembly *assembly) {
    if (!assembly->from_x) return t->stress;
    lanes3 du, dv;
    differentiate(t, assembly->from_x, membrane->stride, &du, &dv);
    du = lanes3_subtract(t->fu, du);
    dv = lanes3_subtract(t->fv, dv);
    const lanes3 excess = apply(
        t->to_stretch, lanes3_scale((lanes){0} + assembly->overshoot, product(du, dv, du, dv)));
    const lanes3 strain = lanes3_subtract(t->strain, excess);
    const lanes3 rate = lanes3_add_scaled(t->strain_rate, (lanes){0} - 1 / assembly->a, excess);
    return combine(t->to_stretch, respond(&t->moduli, strain, rate).stress);
}

/* Times the area: how the stress answers E through x and through v, and the stress that resists any
 * move. Only the exact Jacobian has `viscous`, the answer to the part of dE/dt that goes with the
 * rate of F. */
typedef struct stiffness {
    lanes3 material[3], geometric, viscous[3];
} stiffness;

/* A move changes L too, and so the rate of S by -L sym(dS/dt dS). */
static void add_exact_terms(stiffness *k, const triangles *t, double lag,
                            const weft_assembly *assembly) {
    const lanes elastic = assembly->b * t->area;
    const lanes viscous = (assembly->b - 2 * lag * assembly->a) * t->area;
    const lanes3 s = t->stress, r = t->strain_rate;
    const lanes3 squared[3] = {
        {s.x, {0}, s.z / 2}, {{0}, s.y, s.z / 2}, {s.z / 2, s.z / 2, s.x + s.y}};
    const lanes3 turned[3] = {
        {r.x, {0}, r.z / 2}, {{0}, r.y, r.z / 2}, {r.z, r.z, (r.x + r.y) / 2}};
    for (int32_t i = 0; i < 3; i++) {
        const lanes3 row =
            lanes3_add_scaled(squared[i], (lanes){0} + 1,
                              combine(t->response.viscous, apply(t->to_stretch, turned[i])));
        add_outer(k->material, lanes3_scale(-elastic, t->to_stretch[i]),
                  combine(t->to_stretch, row));
        add_outer(k->viscous, lanes3_scale(viscous, t->to_stretch[i]),
                  combine(t->to_stretch, t->response.viscous[i]));
    }
}

static stiffness stiffness_of(const weft_membrane *membrane, const triangles *t, double lag,
                              const weft_assembly *assembly) {
    const bool exact = weft_wants_exact(assembly);
    const lanes elastic = assembly->b * t->area, viscous = assembly->a * t->area;
    stiffness k = {
        .geometric = lanes3_scale(
            elastic, exact ? t->stress : tension_of(settled_stress(membrane, t, assembly)))};
    for (int32_t i = 0; i < 3; i++) {
        const lanes3 row = blend(elastic, t->response.tangent[i], viscous, t->response.viscous[i]);
        add_outer(k.material, t->to_stretch[i], combine(t->to_stretch, row));
    }
    if (exact) add_exact_terms(&k, t, lag, assembly);
    return k;
}

/* -a df/dv - b df/dx of corner i by corner j, row by row. */
WEFT_SPECIALIZE void find_block(lanes3 block[3], const triangles *t, const stiffness *k, int32_t i,
                                int32_t j, bool exact) {
    const lanes3 by_fu = {t->by_u[j], {0}, t->by_v[j] / 2};
    const lanes3 by_fv = {{0}, t->by_v[j], t->by_u[j] / 2};
    const lanes any =
        t->by_u[i] * along_u(t, j, k->geometric) + t->by_v[i] * along_v(t, j, k->geometric);
    block[0] = (lanes3){any, {0}, {0}};
    block[1] = (lanes3){{0}, any, {0}};
    block[2] = (lanes3){{0}, {0}, any};
    add_outer(block, traction(t, i, blend(by_fu.x, k->material[0], by_fu.z, k->material[2])),
              t->fu);
    add_outer(block, traction(t, i, blend(by_fv.y, k->material[1], by_fv.z, k->material[2])),
              t->fv);
    if (!exact) return;
    add_outer(block, traction(t, i, combine(k->viscous, by_fu)), t->rate_u);
    add_outer(block, traction(t, i, combine(k->viscous, by_fv)), t->rate_v);
}

WEFT_SPECIALIZE void add_block(const triangles *t, const stiffness *k, int32_t i, int32_t j,
                               weft_range rows, const weft_matrix *matrix) {
    lanes3 block[3];
    find_block(block, t, k, i, j, !matrix->symmetric);
    for (int32_t lane = 0; lane < LANES; lane++) {
        const int32_t row = t->packet->rows[i][t->lane + lane];
        if (!weft_range_has(rows, row)) continue;
        const int32_t slot = i == j ? matrix->pattern->diagonal_slot[row]
                                    : t->packet->slots[3 - i - j][t->lane + lane] +
                                          (i > j ? matrix->pattern->upper_count : 0);
        double *to = matrix->blocks + (ptrdiff_t)9 * slot;
        WEFT_UNROLL
        for (int32_t r = 0; r < 3; r++) {
            to[3 * r] += block[r].x[lane];
            to[3 * r + 1] += block[r].y[lane];
            to[3 * r + 2] += block[r].z[lane];
        }
    }
}

static void add_jacobian(const weft_membrane *membrane, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    const weft_range list = weft_tile_list(&membrane->lists, rows);
    for (int32_t n = list.first; n < list.end; n++)
        for (int32_t first = 0; first < WEFT_PACKET; first += LANES) {
            const triangles t =
                measure(membrane, at, &membrane->packets[membrane->lists.elements[n]], first);
            const stiffness k = stiffness_of(membrane, &t, at->lag, assembly);
            for (int32_t i = 0; i < 3; i++)
                for (int32_t j = weft_wants_exact(assembly) ? 0 : i; j < 3; j++)
                    add_block(&t, &k, i, j, rows, assembly->matrix);
        }
}

static double energy(const weft_membrane *membrane, const weft_evaluation *at) {
    lanes total = {0};
    for (int32_t packet = 0; packet < membrane->packet_count; packet++)
        for (int32_t first = 0; first < WEFT_PACKET; first += LANES) {
            const triangles t = measure(membrane, at, &membrane->packets[packet], first);
            total += t.area * respond(&t.moduli, t.strain, (lanes3){{0}, {0}, {0}}).energy;
        }
    return lanes_sum(total);
}

/* How much of the force a constant has a part in. */
typedef enum part { OF_SHAPE, OF_AREA, OF_ELASTICITY, OF_HARDENING } part;

/* A constant is nudged by an amount, a share of itself, and a share of the warp's modulus. */
typedef struct nudge {
    part part;
    double amount, share, of_modulus;
} nudge;

/* The law bends within a strain of 1e-4, and strains are rounded to 1e-16. Where the force is
 * linear in a constant, any nudge will do. */
#define STRAIN_NUDGE 2e-10
#define MODULUS_NUDGE \
    { OF_ELASTICITY, .share = 2e-8, .of_modulus = 1e-12 }
static const nudge NUDGES[] = {
    [WEFT_MEMBRANE_CONSTANT(by_u[0])] = {OF_SHAPE, .amount = STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(by_u[1])] = {OF_SHAPE, .amount = STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(by_v[0])] = {OF_SHAPE, .amount = STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(by_v[1])] = {OF_SHAPE, .amount = STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(area)] = {OF_AREA, .amount = 1},
    [WEFT_MEMBRANE_CONSTANT(uu)] = MODULUS_NUDGE,
    [WEFT_MEMBRANE_CONSTANT(vv)] = MODULUS_NUDGE,
    [WEFT_MEMBRANE_CONSTANT(uv)] = {OF_ELASTICITY, .of_modulus = 1e-8},
    [WEFT_MEMBRANE_CONSTANT(shear)] = MODULUS_NUDGE,
    [WEFT_MEMBRANE_CONSTANT(bias)] = {OF_ELASTICITY, .share = 2e-8},
    [WEFT_MEMBRANE_CONSTANT(buckling)] = MODULUS_NUDGE,
    [WEFT_MEMBRANE_CONSTANT(limit)] = {OF_HARDENING, .amount = STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(kept[0])] = {OF_HARDENING, .amount = -STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(kept[1])] = {OF_HARDENING, .amount = -STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(hardening)] = {OF_HARDENING, .amount = 1, .share = 1},
    [WEFT_MEMBRANE_CONSTANT(wrinkled)] = {OF_ELASTICITY, .amount = 1},
    [WEFT_MEMBRANE_CONSTANT(crushing)] = {OF_HARDENING, .amount = 1, .share = 1},
    [WEFT_MEMBRANE_CONSTANT(crush)] = {OF_HARDENING, .amount = STRAIN_NUDGE},
    [WEFT_MEMBRANE_CONSTANT(damping)] = {OF_ELASTICITY, .amount = 1e-9},
    [WEFT_MEMBRANE_CONSTANT(viscosity)] = {OF_ELASTICITY, .amount = 1},
};
_Static_assert(WEFT_COUNT_OF(NUDGES) == WEFT_MEMBRANE_CONSTANTS, "each constant needs a nudge");

/* The force's work on the multiplier is -area T.dS, where dS is the multiplier's strain. */
WEFT_SPECIALIZE lanes3 strain_of(const weft_membrane *membrane, const triangles *t,
                                 const double *multiplier) {
    lanes3 by_u, by_v;
    differentiate(t, multiplier, membrane->stride, &by_u, &by_v);
    return apply(t->to_stretch, product(t->fu, t->fv, by_u, by_v));
}

WEFT_SPECIALIZE lanes3 stress_of_part(part which, const moduli *m, const triangles *t) {
    if (which == OF_ELASTICITY) return respond_softly(m, t->strain, t->strain_rate).stress;
    response hardening = {0};
    harden(&hardening, m, t->strain);
    return hardening.stress;
}

/* By differences, so that the law is written once. */
static void add_slopes(const weft_membrane *membrane, const weft_evaluation *at,
                       weft_membrane_packet packet, const double *multiplier, double weight,
                       double *slopes) {
    for (int32_t first = 0; first < WEFT_PACKET; first += LANES) {
        const triangles t = measure(membrane, at, &packet, first);
        const lanes3 strain = strain_of(membrane, &t, multiplier);
        const lanes density = lanes3_dot(strain, t.response.stress);
        const lanes3 stresses[] = {[OF_ELASTICITY] = stress_of_part(OF_ELASTICITY, &t.moduli, &t),
                                   [OF_HARDENING] = stress_of_part(OF_HARDENING, &t.moduli, &t)};
        const lanes per_length = 1 / lanes_sqrt(t.area + 1e-12);
        for (ptrdiff_t k = 0; k < WEFT_MEMBRANE_CONSTANTS; k++) {
            const nudge by = NUDGES[k];
            double *constant = weft_membrane_constants(&packet) + k * WEFT_PACKET + first;
            const lanes value = lanes_load(constant);
            const lanes nudged = value + (by.part == OF_SHAPE ? by.amount * per_length
                                                              : by.amount + by.share * value +
                                                                    by.of_modulus * t.moduli.uu);
            lanes_store(constant, nudged);
            lanes change = density * (nudged - value);
            if (by.part == OF_SHAPE) {
                const triangles other = measure(membrane, at, &packet, first);
                change = t.area * (lanes3_dot(strain_of(membrane, &other, multiplier),
                                              other.response.stress) -
                                   density);
            } else if (by.part != OF_AREA) {
                const moduli m = moduli_of(&packet, first);
                change =
                    t.area * lanes3_dot(strain, lanes3_subtract(stress_of_part(by.part, &m, &t),
                                                                stresses[by.part]));
            }
            lanes_store(constant, value);
            double *slope = slopes + k * WEFT_PACKET + first;
            lanes_store(slope, lanes_load(slope) - weight * change / (nudged - value));
        }
    }
}

const weft_membrane_kernels WEFT_KERNEL_TABLE(weft_membrane) = {add_force, add_jacobian, energy,
                                                                add_slopes};
