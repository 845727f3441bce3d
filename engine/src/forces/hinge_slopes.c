/* The work of the hinges on a multiplier l is minus the sum of (l.gradient) moment, and a moment is
 * linear in each of its constants. */
#include "forces/bending.h"

typedef struct side_constants {
    double stiffness[3], damping; /* on a seam, the stiffnesses that it has once shut */
} side_constants;

typedef struct hinge_constants {
    side_constants sides[2];
    double rest_sine, rest_cosine;
} hinge_constants;

enum { PER_HINGE = sizeof(hinge_constants) / sizeof(double) };

/* After those of the hinges come the three open stiffnesses of each side on a seam. */
static size_t count_before_seams(const weft_bending *bending) {
    return (size_t)bending->count * PER_HINGE;
}

size_t weft_count_hinge_constants(const weft_bending *bending) {
    return count_before_seams(bending) + 3 * (size_t)bending->seam_side_count;
}

void weft_list_hinge_constants(const weft_bending *bending, double *values, int32_t *rows) {
    hinge_constants *hinges = (hinge_constants *)values;
    weft_firm_seams(bending, INFINITY);
    for (int32_t i = 0; i < bending->count; i++) {
        const weft_hinge *hinge = &bending->hinges[i];
        for (int32_t s = 0; s < 2; s++) {
            WEFT_COPY_ITEMS(hinges[i].sides[s].stiffness, hinge->sides[s].stiffness, 3);
            hinges[i].sides[s].damping = hinge->sides[s].damping;
        }
        hinges[i].rest_sine = bending->packets[i / WEFT_PACKET].rest_sine[i % WEFT_PACKET];
        hinges[i].rest_cosine = bending->packets[i / WEFT_PACKET].rest_cosine[i % WEFT_PACKET];
        for (int32_t k = 0; rows && k < PER_HINGE; k++) *rows++ = hinge->rows[0];
    }
    for (ptrdiff_t i = 0; i < bending->seam_side_count; i++) {
        const weft_seam_side *at = &bending->seam_sides[i];
        WEFT_COPY_ITEMS(values + count_before_seams(bending) + 3 * i, at->open, 3);
        for (int32_t k = 0; rows && k < 3; k++)
            *rows++ = bending->hinges[at->side->hinges[0]].rows[0];
    }
}

static double work_per_moment(const weft_bending *bending, int32_t hinge,
                              const double *multiplier) {
    vec3 gradient[4];
    double sum = 0;
    weft_hinge_gradient(bending->tips[hinge], gradient);
    for (int32_t k = 0; k < 4; k++)
        sum -= vec3_dot(gradient[k],
                        vec3_load(multiplier + bending->hinges[hinge].rows[k], bending->stride));
    return sum;
}

static double moment_per_stiffness(const weft_bending *bending, const weft_hinge_side *side,
                                   int32_t edge) {
    const weft_hinge_angle angle = bending->angles[side->hinges[edge]];
    return angle.bend + side->damping * angle.rate;
}

/* A bend falls as the rest angle rises, and that rises by cos d(sin) - sin d(cos). */
static void add_by_bend(const weft_bending *bending, int32_t hinge, double by_bend,
                        hinge_constants *slopes) {
    const weft_hinge_packet *packet = &bending->packets[hinge / WEFT_PACKET];
    slopes[hinge].rest_sine -= by_bend * packet->rest_cosine[hinge % WEFT_PACKET];
    slopes[hinge].rest_cosine += by_bend * packet->rest_sine[hinge % WEFT_PACKET];
}

void weft_add_hinge_slopes(const weft_bending *bending, double age, const double *multiplier,
                           double weight, double *slopes) {
    hinge_constants *hinges = (hinge_constants *)slopes;
    for (int32_t hinge = 0; hinge < bending->count; hinge++) {
        const double per_moment = weight * work_per_moment(bending, hinge, multiplier);
        for (int32_t s = 0; s < 2; s++) {
            const weft_hinge_side *side = &bending->hinges[hinge].sides[s];
            side_constants *own = &hinges[hinge].sides[s];
            for (int32_t edge = 0; edge < 3; edge++) {
                const double by_bend = per_moment * side->stiffness[edge];
                own->stiffness[edge] += per_moment * moment_per_stiffness(bending, side, edge);
                own->damping += by_bend * bending->angles[side->hinges[edge]].rate;
                add_by_bend(bending, side->hinges[edge], by_bend, hinges);
            }
        }
    }
    double *open = slopes + count_before_seams(bending);
    for (int32_t i = 0; i < bending->seam_side_count; i++) {
        const weft_seam_side *at = &bending->seam_sides[i];
        const int32_t hinge = at->side->hinges[0];
        side_constants *shut = &hinges[hinge].sides[at->side - bending->hinges[hinge].sides];
        const double per_moment = weight * work_per_moment(bending, hinge, multiplier) *
                                  weft_seam_looseness(at->closing, age);
        for (int32_t edge = 0; edge < 3; edge++) {
            const double part = per_moment * moment_per_stiffness(bending, at->side, edge);
            shut->stiffness[edge] -= part;
            *open++ += part;
        }
    }
}
