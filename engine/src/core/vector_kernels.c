#include "core/lanes.h"
#include "core/vectors.h"

WEFT_SPECIALIZE void sum_terms(const weft_sum *sum, int32_t count, weft_range range) {
    /* Copies that no store can alias, so that they stay in registers. */
    double *const out = sum->out, weight[WEFT_MAX_TERMS] = {sum->weight[0]};
    const double *term[WEFT_MAX_TERMS] = {sum->term[0]};
    for (int32_t k = 1; k < count; k++) {
        weight[k] = sum->weight[k];
        term[k] = sum->term[k];
    }
    for (ptrdiff_t i = range.first; i < range.end; i += LANES) {
        lanes total = weight[0] * lanes_load(term[0] + i);
        for (int32_t k = 1; k < count; k++) total += weight[k] * lanes_load(term[k] + i);
        lanes_store(out + i, total);
    }
}

static void form_sum(const weft_sum *sum, weft_range range) {
    switch (sum->count) {
    case 1: sum_terms(sum, 1, range); break;
    case 2: sum_terms(sum, 2, range); break;
    case 3: sum_terms(sum, 3, range); break;
    default: sum_terms(sum, sum->count, range);
    }
}

static void add_scaled(double *to, double s, const double *a, weft_range range) {
    for (ptrdiff_t i = range.first; i < range.end; i += LANES)
        lanes_store(to + i, lanes_load(to + i) + s * lanes_load(a + i));
}

static void multiply(double *out, const double *a, const double *b, weft_range range) {
    for (ptrdiff_t i = range.first; i < range.end; i += LANES)
        lanes_store(out + i, lanes_load(a + i) * lanes_load(b + i));
}

static double dot(const double *a, const double *b, weft_range range) {
    lanes total = {0};
    for (ptrdiff_t i = range.first; i < range.end; i += LANES)
        total += lanes_load(a + i) * lanes_load(b + i);
    return lanes_sum(total);
}

/* max(|a|, |b|). Without their signs, doubles are ordered as their bits are, with NaN on top. */
static inline lanes larger_magnitude(lanes a, lanes b) {
    const lane_mask first = (lane_mask)a & INT64_MAX, second = (lane_mask)b & INT64_MAX;
    const lane_mask larger = (lane_mask)(first > second);
    return (lanes)((first & larger) | (second & ~larger));
}

static double largest_lane(lanes values) {
    double result = 0;
    for (int32_t i = 0; i < LANES; i++)
        result = isnan(values[i]) ? (double)INFINITY : fmax(result, values[i]);
    return result;
}

static double max_abs(const double *a, weft_range range) {
    lanes largest = {0};
    for (ptrdiff_t i = range.first; i < range.end; i += LANES)
        largest = larger_magnitude(lanes_load(a + i), largest);
    return largest_lane(largest);
}

static double max_ratio(const double *error, const weft_allowance *allowed, weft_range range) {
    lanes largest = {0};
    for (ptrdiff_t i = range.first; i < range.end; i += LANES) {
        const lanes size = larger_magnitude(lanes_load(allowed->a + i), lanes_load(allowed->b + i));
        largest = larger_magnitude(
            lanes_load(error + i) / (allowed->absolute + allowed->relative * size), largest);
    }
    return largest_lane(largest);
}

const weft_vector_kernels WEFT_KERNEL_TABLE(weft_vector) = {form_sum, add_scaled, multiply,
                                                            dot,      max_abs,    max_ratio};
