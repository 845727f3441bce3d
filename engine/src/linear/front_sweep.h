/* One front's part of the two triangular solves. Each front has a vector of its own, and hands its
 * boundary's part to its parent as it does its update, so threads never add to the same number. */
#ifndef WEFT_LINEAR_FRONT_SWEEP_H
#define WEFT_LINEAR_FRONT_SWEEP_H

#include "linear/front_strip.h"

/* Each sweep reads the panels in one direction from end to end, and is bound by memory. */
enum { READ_AHEAD = 4096 }; /* bytes */

static inline real *vector_of(const weft_front_job *job, const weft_front *front) {
    return (real *)job->vectors + front->vector;
}

static void gather_right_side(const weft_front_job *job, const weft_front *front, real *y) {
    const weft_front_plan *plan = job->plan;
    const int32_t *vertices = plan->elimination.vertex + front->node->first_pivot;
    memset(y, 0, sizeof(column) * front->strips);
    for (int32_t c = 0; c < plan->block_size; c++) {
        const double *plane = job->right_side + c * job->stride;
        for (int32_t i = 0; i < front->node->pivot_count; i++)
            y[i * plan->block_size + c] = (real)(job->scale * plane[vertices[i]]);
    }
    for (int32_t c = front->node->first_child; c >= 0; c = plan->fronts[c].node->next_sibling) {
        const weft_front *child = &plan->fronts[c];
        const real *from = vector_of(job, child) + child->pivot_strips * ROWS;
        for (int32_t s = 0; s < front->strips; s++) {
            const weft_link link = child->links[s];
            const column part = expand(from + link.first, make_expander(link.mask));
            column_store(y + s * ROWS, column_load(y + s * ROWS) + part);
        }
    }
}

static inline column strip_times_vector(const real *strip, const real *y, int32_t depth) {
    column sums[4] = {{0}};
    int32_t k = 0;
    for (; k + 4 <= depth; k += 4) {
        WEFT_UNROLL
        for (int32_t i = 0; i < 4; i++) {
            if (i * sizeof(column) % 64 == 0) prefetch(strip + (k + i) * ROWS, READ_AHEAD);
            sums[i] += column_load(strip + (k + i) * ROWS) * y[k + i];
        }
    }
    for (; k < depth; k++) {
        prefetch(strip + k * ROWS, READ_AHEAD);
        sums[0] += column_load(strip + k * ROWS) * y[k];
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* L y = b */
static void sweep_forward(const weft_front_job *job, const weft_front *front) {
    real *y = vector_of(job, front);
    const real *panel = (const real *)job->panels + front->panel;
    gather_right_side(job, front, y);
    for (int32_t s = 0; s < front->strips; s++) {
        const real *strip = panel + weft_strip_offset(front, s, ROWS);
        const int32_t top = s * ROWS;
        real *own = y + top;
        column rest = column_load(own) - strip_times_vector(strip, y, smaller(top, front->pivots));
        if (s >= front->pivot_strips) {
            column_store(own, rest);
            continue;
        }
        WEFT_UNROLL
        for (int32_t k = 0; k < ROWS; k++) {
            if (top + k >= front->pivots) break;
            const real *entries = strip + (top + k) * ROWS;
            prefetch(entries, READ_AHEAD);
            const real value = own[k] = rest[k] * entries[k];
            rest -= column_load(entries) * value;
        }
    }
}

/* sums[k] += column k of the strip times its rows of x. */
static inline void add_column_products(column *sums, const real *strip, column x, int32_t depth) {
#pragma GCC unroll 2
    for (ptrdiff_t k = depth - 1; k >= 0; k--) {
        prefetch(strip + k * ROWS, -READ_AHEAD);
        sums[k] += column_load(strip + k * ROWS) * x;
    }
}

/* Solves with the transposed triangle at the end of a pivot strip. */
static inline void solve_triangle_backward(const real *triangle, const column *sums, real *x,
                                           int32_t count) {
    for (int32_t k = count - 1; k >= 0; k--) {
        prefetch(triangle + k * ROWS, -READ_AHEAD);
        real value = x[k];
        WEFT_UNROLL
        for (int32_t i = 0; i < ROWS; i += 2) value -= sums[k][i] + sums[k][i + 1];
        for (int32_t i = count - 1; i > k; i--) value -= triangle[k * ROWS + i] * x[i];
        x[k] = value * triangle[k * ROWS + k];
    }
}

static void scatter_solution(const weft_front_job *job, const weft_front *front, const real *x) {
    const int32_t size = job->plan->block_size;
    const int32_t *vertices = job->plan->elimination.vertex + front->node->first_pivot;
    const double unscale = 1 / job->scale;
    memcpy((real *)job->solution + front->node->first_pivot * size, x, front->pivots * sizeof *x);
    for (int32_t c = 0; c < size; c++)
        for (int32_t i = 0; i < front->node->pivot_count; i++)
            job->result[c * job->stride + vertices[i]] = unscale * x[i * size + c];
}

/* L^T x = y */
static void sweep_backward(const weft_front_job *job, const weft_front *front) {
    real *x = vector_of(job, front), *boundary = x + front->pivot_strips * ROWS;
    const real *panel = (const real *)job->panels + front->panel, *solution = job->solution;
    const int32_t size = job->plan->block_size, pivots = front->pivots;
    for (int32_t c = 0; c < size; c++)
        for (int32_t i = 0; i < front->node->boundary_count; i++)
            boundary[i * size + c] = solution[front->node->boundary[i] * size + c];

    column *sums = memset(job->partial_sums, 0, pivots * sizeof(column));
    for (int32_t s = front->strips - 1; s >= 0; s--) {
        const real *strip = panel + weft_strip_offset(front, s, ROWS);
        const int32_t top = s * ROWS;
        if (s < front->pivot_strips)
            solve_triangle_backward(strip + top * ROWS, sums + top, x + top,
                                    smaller(ROWS, pivots - top));
        add_column_products(sums, strip, column_load(x + top), smaller(top, pivots));
    }
    scatter_solution(job, front, x);
}

#endif
