/* With the angles' gradients G and the constant matrix K of the hinges' stiffnesses, the force is
 * -G^T K (bend + damping rate), and the solver's matrix is G^T K G. */
#include "forces/bending.h"

#include "core/lanes.h"
#include "forces/hinge_curvature.h"

/* atan2(y, x) to 1e-11. Halving the angle twice leaves a short series. */
WEFT_SPECIALIZE lanes angle_of(lanes y, lanes x) {
    enum { TERMS = 14 };
    const lanes halved = lanes_abs(x) + lanes_sqrt(x * x + y * y);
    const lanes t = y / (halved + lanes_sqrt(halved * halved + y * y) + 1e-100), square = t * t;
    lanes series = {0};
    WEFT_UNROLL
    for (int32_t k = TERMS - 1; k >= 0; k--) series = 4.0 / (2 * k + 1) - square * series;
    const lanes acute = t * series;
    const lanes half_turn = M_PI - lanes_where(y < 0, (lanes){0} + 2 * M_PI);
    return acute + lanes_where(x < 0, half_turn - 2 * acute);
}

/* Particles 1 to 3 of each hinge, from its particle 0. */
WEFT_SPECIALIZE void load_spans(lanes3 spans[3], const weft_hinge_packet *packet, int32_t lane,
                                const double *vector, ptrdiff_t stride) {
    const lanes3 origin = lanes3_gather(vector, stride, packet->rows[0] + lane);
    WEFT_UNROLL
    for (int32_t i = 0; i < 3; i++)
        spans[i] =
            lanes3_subtract(lanes3_gather(vector, stride, packet->rows[i + 1] + lane), origin);
}

static void measure(const weft_bending *bending, const weft_evaluation *at, weft_range packets) {
    for (int32_t p = packets.first; p < packets.end; p++)
        for (int32_t lane = 0; lane < WEFT_PACKET; lane += LANES) {
            const weft_hinge_packet *packet = &bending->packets[p];
            const int32_t first = p * WEFT_PACKET + lane;
            lanes3 x[3], v[3];
            load_spans(x, packet, lane, at->x, bending->stride);
            load_spans(v, packet, lane, at->v, bending->stride);
            const lanes3 normals[2] = {lanes3_cross(x[0], x[1]), lanes3_cross(x[2], x[0])};
            const lanes square = lanes3_square(x[0]), length = lanes_sqrt(square),
                        inverse = 1 / square;
            const lanes sine = length * lanes3_dot(normals[0], x[2]);
            const lanes cosine = lanes3_dot(normals[0], normals[1]);
            const lanes rest_sine = lanes_load(packet->rest_sine + lane);
            const lanes rest_cosine = lanes_load(packet->rest_cosine + lane);
            const lanes bend = angle_of(sine * rest_cosine - cosine * rest_sine,
                                        cosine * rest_cosine + sine * rest_sine);
            lanes rate = {0};
            WEFT_UNROLL
            for (int32_t tip = 0; tip < 2; tip++) {
                const lanes size = lanes_max(lanes3_dot(normals[tip], normals[tip]),
                                             lanes_load(packet->least_square + lane));
                const lanes3 gradient = lanes3_scale(length / size, normals[tip]);
                const lanes foot = lanes3_dot(x[tip + 1], x[0]) * inverse;
                rate += lanes3_dot(gradient, lanes3_add_scaled(v[tip + 1], -foot, v[0]));
                for (int32_t i = 0; i < LANES; i++)
                    bending->tips[first + i][tip] =
                        (weft_hinge_tip){{gradient.x[i], gradient.y[i], gradient.z[i]}, foot[i]};
            }
            for (int32_t i = 0; i < LANES; i++)
                bending->angles[first + i] = (weft_hinge_angle){bend[i], rate[i]};
        }
}

static void add_force(const weft_bending *bending, weft_range rows, double *f) {
    const weft_range list = weft_tile_list(&bending->lists, rows);
    for (int32_t i = list.first; i < list.end; i++) {
        const int32_t hinge = bending->lists.elements[i];
        const double moment = weft_hinge_moment(bending, hinge);
        vec3 gradient[4];
        weft_hinge_gradient(bending->tips[hinge], gradient);
        WEFT_UNROLL
        for (int32_t k = 0; k < 4; k++) {
            const int32_t row = bending->hinges[hinge].rows[k];
            if (weft_range_has(rows, row))
                vec3_store(
                    f + row, bending->stride,
                    vec3_add_scaled(vec3_load(f + row, bending->stride), -moment, gradient[k]));
        }
    }
}

/* A vector and one more number, which is never used. */
typedef double padded __attribute__((vector_size(32), aligned(8), may_alias));

WEFT_SPECIALIZE void load_gradient(padded gradient[4], const weft_hinge_tip tips[2]) {
    gradient[2] = *(const padded *)&tips[0];
    gradient[3] = *(const padded *)&tips[1];
    gradient[1] = -tips[0].foot * gradient[2] - tips[1].foot * gradient[3];
    gradient[0] = -gradient[1] - gradient[2] - gradient[3];
}

/* One row of K G, with the assembly's weights. */
WEFT_SPECIALIZE void find_moment_gradient(padded by[WEFT_HINGE_COLUMNS],
                                          const weft_bending *bending, int32_t hinge,
                                          const padded own[4], const weft_assembly *assembly) {
    const weft_hinge_side *sides = bending->hinges[hinge].sides;
    const double weights[2] = {assembly->b + assembly->a * sides[0].damping,
                               assembly->b + assembly->a * sides[1].damping};
    WEFT_UNROLL
    for (int32_t k = 0; k < 4; k++) {
        by[k] = (weights[0] * sides[0].stiffness[0] + weights[1] * sides[1].stiffness[0]) * own[k];
        by[k + 4] = (padded){0};
    }
    WEFT_UNROLL
    for (int32_t s = 0; s < 2; s++) {
        WEFT_UNROLL
        for (int32_t edge = 1; edge < 3; edge++) {
            const double stiffness = weights[s] * sides[s].stiffness[edge];
            padded other[4];
            load_gradient(other, bending->tips[sides[s].hinges[edge]]);
            WEFT_UNROLL
            for (int32_t k = 0; k < 4; k++) by[sides[s].columns[edge][k]] += stiffness * other[k];
        }
    }
}

static void measure_rate_gradients(const weft_bending *bending, const weft_evaluation *at,
                                   weft_range hinges) {
    for (int32_t hinge = hinges.first; hinge < hinges.end; hinge++)
        find_rate_gradient(bending->rate_gradients[hinge], bending, hinge, at);
}

/* The damping's moment also changes with the positions, which turn the angles' gradients. */
static void add_rate_gradients(padded by[WEFT_HINGE_COLUMNS], const weft_bending *bending,
                               int32_t hinge, double weight) {
    for (int32_t s = 0; s < 2; s++) {
        const weft_hinge_side *side = &bending->hinges[hinge].sides[s];
        for (int32_t edge = 0; edge < 3; edge++) {
            const double damping = weight * side->damping * side->stiffness[edge];
            const vec3 *of_rate = bending->rate_gradients[side->hinges[edge]];
            WEFT_UNROLL
            for (int32_t k = 0; k < 4; k++)
                by[side->columns[edge][k]] +=
                    damping * (padded){of_rate[k].x, of_rate[k].y, of_rate[k].z, 0};
        }
    }
}

static void add_curvature(const weft_bending *bending, int32_t hinge, const weft_evaluation *at,
                          weft_range rows, const weft_assembly *assembly) {
    const double weight = assembly->b * weft_hinge_moment(bending, hinge);
    wing wings[2];
    find_wings(wings, bending, hinge, at->x);
    WEFT_UNROLL
    for (int32_t i = 0; i < 4; i++) {
        if (!weft_range_has(rows, bending->hinges[hinge].rows[i])) continue;
        WEFT_UNROLL
        for (int32_t j = 0; j < 4; j++) {
            const mat3 block = hessian_block(wings, i, j);
            weft_add_block(assembly, bending->slots[hinge][i][j], weight, &block);
        }
    }
}

static void add_jacobian(const weft_bending *bending, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    const bool has_curvature = weft_wants_curvature(assembly) && bending->rate_gradients;
    const weft_range list = weft_tile_list(&bending->lists, rows);
    const int32_t stored = assembly->matrix->slot_count;
    double *blocks = assembly->matrix->blocks;
    for (int32_t i = list.first; i < list.end; i++) {
        const int32_t hinge = bending->lists.elements[i];
        padded own[4], by[WEFT_HINGE_COLUMNS];
        load_gradient(own, bending->tips[hinge]);
        find_moment_gradient(by, bending, hinge, own, assembly);
        if (has_curvature) {
            add_rate_gradients(by, bending, hinge, assembly->b);
            add_curvature(bending, hinge, at, rows, assembly);
        }
        for (int32_t k = 0; k < 4; k++) {
            if (!weft_range_has(rows, bending->hinges[hinge].rows[k])) continue;
            /* A block's nine numbers are two vectors of four, and one more. */
            const padded g = own[k], head = {g[0], g[0], g[0], g[1]},
                         tail = {g[1], g[1], g[2], g[2]};
            for (int32_t column = 0; column < WEFT_HINGE_COLUMNS; column++) {
                const int32_t slot = bending->slots[hinge][k][column];
                if (slot >= stored) continue;
                double *to = blocks + (ptrdiff_t)9 * slot;
                const padded w = by[column];
                *(padded *)to += head * (padded){w[0], w[1], w[2], w[0]};
                *(padded *)(to + 4) += tail * (padded){w[1], w[2], w[0], w[1]};
                to[8] += g[2] * w[2];
            }
        }
    }
}

const weft_bending_kernels WEFT_KERNEL_TABLE(weft_bending) = {measure, measure_rate_gradients,
                                                              add_force, add_jacobian};
