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
        .arena = arena,
        .blocks = WEFT_NEW(arena, double, (size_t)slot_count *block_size *block_size + 3),
        .term_start = WEFT_NEW(arena, int32_t, pattern->graph.count + 2),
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

void weft_matrix_add_loose(weft_matrix *matrix, int32_t row, int32_t column, double scale,
                           const double *block) {
    if (!WEFT_GROW(matrix->arena, matrix->loose, matrix->loose_capacity, matrix->loose_count + 1))
        return;
    weft_loose_block *added = &matrix->loose[matrix->loose_count++];
    *added = (weft_loose_block){.row = row, .column = column};
    for (int32_t i = 0; i < matrix->block_size * matrix->block_size; i++)
        added->entries[i] = scale * block[i];
}

void weft_matrix_add_contact(weft_matrix *matrix, const weft_contact_block *contact) {
    const double *w = contact->weights;
    if ((w[0] > 0 || w[1] > 0) && (w[1] < 0 || w[2] < 0 || w[3] < 0)) {
        if (WEFT_GROW(matrix->arena, matrix->contacts, matrix->contact_capacity,
                      matrix->contact_count + 1))
            matrix->contacts[matrix->contact_count++] = *contact;
        return;
    }
    for (int32_t a = 0; a < 4; a++)
        for (int32_t b = 0; b < 4; b++) {
            const int32_t row = contact->rows[a], column = contact->rows[b];
            const double weight = w[a] * w[b];
            if (weight == 0 || (matrix->symmetric && row > column)) continue;
            double *to = weft_matrix_block(matrix, weft_pattern_slot(matrix->pattern, row, column));
            for (int32_t i = 0; i < 9; i++) to[i] += weight * contact->block.at[i];
        }
}

void weft_matrix_expect_contact(weft_matrix *matrix, const int32_t rows[4]) {
    if (WEFT_GROW(matrix->arena, matrix->expected, matrix->expected_capacity,
                  matrix->expected_count + 1))
        memcpy(matrix->expected[matrix->expected_count++], rows, sizeof *matrix->expected);
}

void weft_matrix_index_contacts(weft_matrix *matrix) {
    if (!WEFT_GROW(matrix->arena, matrix->terms, matrix->term_capacity,
                   4 * matrix->contact_count) ||
        !WEFT_GROW(matrix->arena, matrix->contact_products, matrix->product_capacity,
                   matrix->contact_count))
        matrix->contact_count = 0;
    if (matrix->contact_count == 0) return;
    const int32_t rows = weft_matrix_rows(matrix), count = (int32_t)matrix->contact_count;
    const weft_contact_block *contacts = matrix->contacts;
    int32_t *next = matrix->term_start + 1; /* it ends up at each row's end */
    memset(next, 0, (rows + 1) * sizeof *next);
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < 4; k++)
            if (contacts[i].weights[k] != 0) next[contacts[i].rows[k] + 1]++;
    weft_counts_to_offsets(next, rows);
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < 4; k++)
            if (contacts[i].weights[k] != 0)
                matrix->terms[next[contacts[i].rows[k]]++] =
                    (weft_contact_term){i, k, contacts[i].weights[k]};
}

void weft_matrix_whole_diagonal(const weft_matrix *matrix, int32_t row, double *block) {
    WEFT_COPY_ITEMS(block, weft_matrix_diagonal(matrix, row),
                    (size_t)matrix->block_size * matrix->block_size);
    const weft_range terms = weft_matrix_terms(matrix, row);
    for (int32_t t = terms.first; t < terms.end; t++) {
        const weft_contact_term term = matrix->terms[t];
        for (int32_t i = 0; i < 9; i++)
            block[i] += term.weight * term.weight * matrix->contacts[term.contact].block.at[i];
    }
}

void weft_matrix_clear_lists(weft_matrix *matrix) {
    matrix->loose_count = matrix->contact_count = matrix->expected_count = matrix->outer_count = 0;
}

void weft_matrix_add_outer(weft_matrix *matrix, double scale, const double *left,
                           const double *right) {
    if (WEFT_GROW(matrix->arena, matrix->outer, matrix->outer_capacity, matrix->outer_count + 1))
        matrix->outer[matrix->outer_count++] = (weft_outer_product){scale, left, right};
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

static mat3 transpose_of(const double *block) {
    mat3 own;
    memcpy(own.at, block, sizeof own.at);
    return mat3_transpose(own);
}

static void swap_transposed(double *a, double *b) {
    const mat3 first = transpose_of(a), second = transpose_of(b);
    memcpy(a, second.at, sizeof second.at);
    memcpy(b, first.at, sizeof first.at);
}

static void gather_loose_blocks(weft_matrix *matrix) {
    size_t kept = 0;
    for (size_t k = 0; k < matrix->loose_count; k++) {
        const weft_loose_block block = matrix->loose[k];
        const int32_t slot = weft_pattern_slot(matrix->pattern, block.row, block.column);
        if (slot < 0) matrix->loose[kept++] = block;
        for (int32_t i = 0; slot >= 0 && i < 9; i++)
            weft_matrix_block(matrix, slot)[i] += block.entries[i];
    }
    matrix->loose_count = kept;
}

/* The block that faces one of this row's across the diagonal. */
static double *mirror_of(const weft_matrix *matrix, int32_t row, int32_t slot) {
    const weft_pattern *pattern = matrix->pattern;
    return weft_matrix_block(
        matrix, slot == pattern->diagonal_slot[row] ? slot : pattern->upper_count + slot);
}

static void transpose_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const weft_matrix *matrix = context;
    const int32_t *first_slot = matrix->pattern->diagonal_slot;
    const weft_range rows = weft_row_task(weft_matrix_rows(matrix), task);
    for (int32_t row = rows.first; row < rows.end; row++)
        for (int32_t slot = first_slot[row]; slot < first_slot[row + 1]; slot++)
            swap_transposed(weft_matrix_block(matrix, slot), mirror_of(matrix, row, slot));
}

void weft_matrix_transpose(weft_matrix *matrix, weft_thread_pool *pool) {
    gather_loose_blocks(matrix);
    weft_parallel_for(pool, weft_row_task_count(weft_matrix_rows(matrix)), transpose_task, matrix);
    for (size_t k = 0; k < matrix->loose_count; k++) {
        weft_loose_block *block = &matrix->loose[k];
        const int32_t row = block->row;
        block->row = block->column;
        block->column = row;
        swap_transposed(block->entries, block->entries);
    }
    for (size_t k = 0; k < matrix->contact_count; k++)
        matrix->contacts[k].block = mat3_transpose(matrix->contacts[k].block);
    for (size_t k = 0; k < matrix->outer_count; k++) {
        const weft_outer_product outer = matrix->outer[k];
        matrix->outer[k] = (weft_outer_product){outer.scale, outer.right, outer.left};
    }
}

typedef struct symmetric_sum {
    const weft_matrix *matrix, *other;
} symmetric_sum;

static void symmetric_sum_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const symmetric_sum *job = context;
    const int32_t *first_slot = job->matrix->pattern->diagonal_slot;
    const weft_range rows = weft_row_task(weft_matrix_rows(job->matrix), task);
    for (int32_t row = rows.first; row < rows.end; row++)
        for (int32_t slot = first_slot[row]; slot < first_slot[row + 1]; slot++) {
            const double *own = weft_matrix_block(job->other, slot);
            const mat3 mirrored = transpose_of(mirror_of(job->other, row, slot));
            double *to = weft_matrix_block(job->matrix, slot);
            for (int32_t i = 0; i < 9; i++) to[i] += (own[i] + mirrored.at[i]) / 2;
        }
}

void weft_matrix_add_symmetric_part(weft_matrix *matrix, weft_thread_pool *pool,
                                    const weft_matrix *other) {
    weft_parallel_for(pool, weft_row_task_count(weft_matrix_rows(matrix)), symmetric_sum_task,
                      &(symmetric_sum){matrix, other});
}

typedef struct product {
    const weft_matrix_kernels *kernels;
    const weft_matrix *matrix;
    const double *x;
    double *y;
} product;

static void contact_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const product *job = context;
    job->kernels->multiply_contacts(
        job->matrix, weft_row_task((int32_t)job->matrix->contact_count, task), job->x);
}

static void multiply_task(void *context, int32_t task, int32_t worker) {
    (void)worker;
    const product *job = context;
    const weft_range rows = weft_row_task(weft_matrix_rows(job->matrix), task);
    job->kernels->multiply(job->matrix, rows, job->x, job->y);
}

void weft_matrix_multiply(const weft_matrix *matrix, weft_thread_pool *pool, const double *x,
                          double *y) {
    product job = {WEFT_KERNELS(weft_matrix, weft_thread_pool_path(pool)), matrix, x, y};
    if (matrix->contact_count > 0)
        weft_parallel_for(pool, weft_row_task_count((int32_t)matrix->contact_count), contact_task,
                          &job);
    weft_parallel_for(pool, weft_row_task_count(weft_matrix_rows(matrix)), multiply_task, &job);
    const ptrdiff_t size = matrix->block_size, stride = matrix->stride;
    for (size_t k = 0; k < matrix->loose_count; k++) {
        const weft_loose_block *block = &matrix->loose[k];
        for (ptrdiff_t r = 0; r < size; r++)
            for (ptrdiff_t c = 0; c < size; c++)
                y[r * stride + block->row] +=
                    block->entries[r * size + c] * x[c * stride + block->column];
    }
    for (size_t k = 0; k < matrix->outer_count; k++)
        for (ptrdiff_t plane = 0; plane < size * stride; plane += stride) {
            const weft_outer_product *outer = &matrix->outer[k];
            const double along = weft_dot(pool, matrix->stride, outer->right, x + plane);
            weft_add_scaled(pool, matrix->stride, y + plane, y + plane, outer->scale * along,
                            outer->left);
        }
}
