#include "linear/matrix.h"

#include <string.h>

bool weft_matrix_create(weft_matrix *matrix, weft_arena *arena, const weft_pattern *pattern,
                        int32_t block_size, int32_t stride, bool symmetric) {
    const int32_t slot_count = pattern->upper_count * (symmetric ? 1 : 2);
    *matrix = (weft_matrix){
        .pattern = pattern,
        .block_size = block_size,
        .stride = stride,
        .symmetric = symmetric,
        .slot_count = slot_count,
        .blocks = WEFT_NEW(arena, double, (size_t)slot_count *block_size *block_size),
    };
    return !arena->failed;
}

void weft_matrix_clear_rows(weft_matrix *matrix, weft_range rows) {
    const weft_pattern *pattern = matrix->pattern;
    const size_t block_bytes = sizeof(double) * matrix->block_size * matrix->block_size;
    const int32_t slots = pattern->diagonal_slot[rows.end] - pattern->diagonal_slot[rows.first];
    memset(weft_matrix_diagonal(matrix, rows.first), 0, slots * block_bytes);
    if (matrix->symmetric) return;
    for (int32_t e = pattern->graph.start[rows.first]; e < pattern->graph.start[rows.end]; e++)
        memset(weft_matrix_block(matrix, pattern->slot[e]), 0, block_bytes);
}

void weft_matrix_isolate_row(weft_matrix *matrix, int32_t row) {
    const weft_pattern *pattern = matrix->pattern;
    const int32_t size = matrix->block_size;
    for (int32_t e = pattern->graph.start[row]; e < pattern->graph.start[row + 1]; e++)
        for (int32_t slot = pattern->slot[e] % pattern->upper_count; slot < matrix->slot_count;
             slot += pattern->upper_count)
            memset(weft_matrix_block(matrix, slot), 0, sizeof(double) * size * size);
    double *diagonal = weft_matrix_diagonal(matrix, row);
    for (int32_t i = 0; i < size * size; i++) diagonal[i] = i % (size + 1) == 0;
}

typedef struct product {
    const weft_matrix *matrix;
    const double *x;
    double *y;
} product;

WEFT_SPECIALIZE void add_block_product(double *sum, const double *block, bool transposed,
                                       const double *x, ptrdiff_t stride, int32_t size) {
    WEFT_UNROLL
    for (int32_t r = 0; r < size; r++) {
        double term = block[transposed ? r : r * size] * x[0];
        WEFT_UNROLL
        for (int32_t c = 1; c < size; c++)
            term += block[transposed ? c * size + r : r * size + c] * x[c * stride];
        sum[r] += term;
    }
}

WEFT_SPECIALIZE void multiply_rows(const product *job, weft_range rows, int32_t size) {
    const weft_matrix *matrix = job->matrix;
    const weft_pattern *pattern = matrix->pattern;
    const ptrdiff_t stride = matrix->stride, area = size * size, stored = matrix->slot_count;
    for (int32_t row = rows.first; row < rows.end; row++) {
        double sum[3] = {0};
        add_block_product(sum, weft_matrix_diagonal(matrix, row), false, job->x + row, stride,
                          size);
        for (int32_t e = pattern->graph.start[row]; e < pattern->graph.start[row + 1]; e++) {
            const double *x = job->x + pattern->graph.neighbor[e];
            const ptrdiff_t slot = pattern->slot[e];
            if (slot < stored)
                add_block_product(sum, matrix->blocks + slot * area, false, x, stride, size);
            else
                add_block_product(sum, matrix->blocks + (slot - stored) * area, true, x, stride,
                                  size);
        }
        for (int32_t r = 0; r < size; r++) job->y[r * stride + row] = sum[r];
    }
}

static void multiply_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const product *job = context;
    const weft_range rows = weft_row_task(weft_matrix_rows(job->matrix), task);
    switch (job->matrix->block_size) {
    case 1: multiply_rows(job, rows, 1); break;
    case 2: multiply_rows(job, rows, 2); break;
    default: multiply_rows(job, rows, 3);
    }
}

void weft_matrix_multiply(const weft_matrix *matrix, weft_team *team, const double *x, double *y) {
    weft_parallel_for(team, weft_row_task_count(weft_matrix_rows(matrix)), multiply_task,
                      &(product){matrix, x, y});
}
