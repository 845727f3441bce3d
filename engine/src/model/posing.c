/* The formulas are those of the glTF 2.0 specification: section 3.7 and appendix C. */
#include "model/posing.h"

#include <float.h>
#include <string.h>

static double dot4(const double a[4], const double b[4]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static void slerp(const double a[4], const double b[4], double share, double *out) {
    const double length_a = sqrt(dot4(a, a)), length_b = sqrt(dot4(b, b));
    const double cosine = dot4(a, b) / (length_a * length_b), angle = acos(fmin(fabs(cosine), 1));
    const double of_a = (angle > 0 ? sin((1 - share) * angle) / sin(angle) : 1 - share) / length_a;
    const double of_b = (angle > 0 ? sin(share * angle) / sin(angle) : share) / length_b;
    for (int32_t i = 0; i < 4; i++) out[i] = of_a * a[i] + (cosine < 0 ? -of_b : of_b) * b[i];
}

/* `out` may be `a`. */
static void mix(weft_property property, const double *a, const double *b, double share,
                double *out) {
    if (property == WEFT_PROPERTY_ROTATION)
        slerp(a, b, share, out);
    else
        for (int32_t i = 0; i < weft_property_width(property); i++)
            out[i] = a[i] + share * (b[i] - a[i]);
}

/* The last key that is before `time`, or -1. */
static int32_t find_key(const weft_channel *channel, double time) {
    int32_t low = -1;
    for (int32_t high = channel->key_count; high - low > 1;) {
        const int32_t middle = low + (high - low) / 2;
        *(channel->times[middle] < time ? &low : &high) = middle;
    }
    return low;
}

/* `a` and `b` point to values, each between its two slopes. */
static void hermite(const double *a, const double *b, int32_t width, double span, double u,
                    double *out) {
    const double rest = 1 - u;
    for (int32_t i = 0; i < width; i++)
        out[i] = a[i] + u * u * (3 - 2 * u) * (b[i] - a[i]) +
                 span * u * rest * (rest * a[i + width] - u * b[i - width]);
}

/* Files have their times in single precision, so a time within that of a key is on it. There a
 * step has been taken, and a curve is the one that arrives. */
static void sample(const weft_channel *channel, double time, double ahead, double *out) {
    const bool steps = channel->interpolation == WEFT_INTERPOLATION_STEP;
    const bool is_cubic = channel->interpolation == WEFT_INTERPOLATION_CUBIC;
    const double slack = (double)FLT_EPSILON * fabs(time) + DBL_MIN;
    const int32_t width = weft_property_width(channel->property);
    const ptrdiff_t stride = weft_key_width(channel);
    int32_t key = find_key(channel, steps ? time + slack : time - slack);
    if (key < 0 && time + slack > channel->times[0]) key = 0;
    const double *from = channel->values + (key < 0 ? 0 : key) * stride + (is_cubic ? width : 0);
    const bool is_between = key >= 0 && key + 1 < channel->key_count;
    const double span = is_between ? channel->times[key + 1] - channel->times[key] : 0;
    if (steps || span == 0) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    const double share = fmax(fmin((time - channel->times[key]) / span, 1), 0) + ahead / span;
    if (is_cubic)
        hermite(from, from + stride, width, span, share, out);
    else
        mix(channel->property, from, from + stride, share, out);
}

/* `value` comes as it is with no clip. */
static void animate(const weft_posing *posing, const weft_channel *channel, double *value) {
    const weft_playhead *at = &posing->playhead;
    if (!channel) return;
    double other[4] = {0};
    memcpy(other, value, weft_property_width(channel->property) * sizeof *value);
    sample(channel, at->time, at->pace * posing->ahead, value);
    if (at->blend == 0 && at->blend_rate == 0) return;
    if (!at->to_rest) sample(channel, channel->times[0], 0, other);
    mix(channel->property, value, other, at->blend + at->blend_rate * posing->ahead, value);
}

mat3 weft_rotation_matrix(const double q[4]) {
    const double square = dot4(q, q), s = square > 0 ? 2 / square : 0;
    const mat3 cross = mat3_cross(vec3_from(q));
    return mat3_add_scaled(mat3_add_scaled(mat3_scalar(1), s * q[3], cross), s,
                           mat3_multiply(cross, cross));
}

static weft_affine local_transform(const weft_posing *posing, int32_t node) {
    const weft_channel **channels =
        posing->rig->node_channels + WEFT_NODE_PROPERTIES * (ptrdiff_t)node;
    weft_transform own = posing->rig->arrays.nodes[node];
    animate(posing, channels[WEFT_PROPERTY_TRANSLATION], own.translation);
    animate(posing, channels[WEFT_PROPERTY_ROTATION], own.rotation);
    animate(posing, channels[WEFT_PROPERTY_SCALE], own.scale);
    mat3 linear = weft_rotation_matrix(own.rotation);
    for (int32_t i = 0; i < 9; i++) linear.at[i] *= own.scale[i % 3];
    return (weft_affine){linear, vec3_from(own.translation)};
}

static vec3 apply(const weft_affine *m, vec3 p) {
    return vec3_add(mat3_apply(m->linear, p), m->shift);
}

/* Valid until the next call. */
static const weft_affine *global_transform(weft_posing *posing, int32_t node) {
    const int32_t slot = node % WEFT_POSING_SLOTS;
    if (posing->node_in[slot] == node) return &posing->nodes[slot];
    const int32_t parent = posing->rig->arrays.parents[node];
    const weft_affine *above = parent >= 0 ? global_transform(posing, parent) : NULL;
    weft_affine own = local_transform(posing, node);
    if (above)
        own = (weft_affine){mat3_multiply(above->linear, own.linear), apply(above, own.shift)};
    posing->node_in[slot] = node;
    posing->nodes[slot] = own;
    return &posing->nodes[slot];
}

static double morph_weight(weft_posing *posing, int32_t target) {
    const int32_t slot = target % WEFT_POSING_SLOTS;
    if (posing->target_in[slot] == target) return posing->weights[slot];
    double weight[4] = {posing->rig->arrays.morph_weights[target]};
    animate(posing, posing->rig->morph_channels[target], weight);
    posing->target_in[slot] = target;
    return posing->weights[slot] = weight[0];
}

void weft_start_posing(weft_posing *posing, const weft_indexed_rig *rig, weft_playhead playhead,
                       double ahead) {
    posing->rig = rig;
    posing->playhead = playhead;
    posing->ahead = ahead;
    for (int32_t i = 0; i < WEFT_POSING_SLOTS; i++) posing->node_in[i] = posing->target_in[i] = -1;
}

vec3 weft_posed_vertex(weft_posing *posing, int32_t vertex) {
    const weft_indexed_rig *rig = posing->rig;
    vec3 bound = vec3_from(rig->arrays.positions + 3 * (ptrdiff_t)vertex), sum = {0};
    for (int32_t i = rig->first_offset[vertex]; i < rig->first_offset[vertex + 1]; i++) {
        const weft_morph_offset *morph = &rig->arrays.offsets[i];
        bound =
            vec3_add_scaled(bound, morph_weight(posing, morph->target), vec3_from(morph->offset));
    }
    double total = 0;
    for (int32_t i = rig->first_influence[vertex]; i < rig->first_influence[vertex + 1]; i++) {
        const weft_influence *each = &rig->arrays.influences[i];
        const vec3 local =
            weft_apply_rows(rig->arrays.inverse_binds + 12 * (ptrdiff_t)each->joint, bound);
        const weft_affine *joint = global_transform(posing, rig->arrays.joint_nodes[each->joint]);
        sum = vec3_add_scaled(sum, each->weight, apply(joint, local));
        total += each->weight;
    }
    return total > 0 ? vec3_scale(1 / total, sum) : bound;
}
