/* A block-sparse matrix on a fixed pattern, plus a changing list of loose blocks, plus contact
 * blocks, plus outer products. Factors see only the pattern and part of the contact blocks. */
#ifndef WEFT_LINEAR_MATRIX_H
#define WEFT_LINEAR_MATRIX_H

#include "core/vec3.h"
#include "core/vectors.h"
#include "linear/pattern.h"

typedef struct weft_loose_block {
    int32_t row, column;
    double entries[9];
} weft_loose_block;

/* Adds weights[i] weights[j] block at each rows[i], rows[j]: a spring on a weighted sum of rows. */
typedef struct weft_contact_block {
    int32_t rows[4];
    double weights[4];
    mat3 block;
} weft_contact_block;

/* A row's part in a contact block. */
typedef struct weft_contact_term {
    int32_t contact, corner;
    double weight;
} weft_contact_term;

/* scale left right^T on each plane, where both have an entry for each row. */
typedef struct weft_outer_product {
    double scale;
    const double *left, *right;
} weft_outer_product;

/* The vectors that it acts on are planar: component c of row i is at [c * stride + i], and the
 * padding after each plane is zero. */
typedef struct weft_matrix {
    const weft_pattern *pattern;
    int32_t block_size; /* 1, 2 or 3 */
    int32_t stride;
    bool symmetric;
    int32_t slot_count; /* slots from here on are not stored: the lower ones, if symmetric */
    double *blocks;     /* [slot_count][block_size][block_size], and three more to read past */
    weft_arena *arena;  /* the lists grow in it; if they cannot, it says so */
    weft_loose_block *loose;
    weft_outer_product *outer;
    weft_contact_block *contacts;
    int32_t (*expected)[4]; /* the rows of contact blocks that it has or may soon have */
    size_t contact_count, contact_capacity, expected_count, expected_capacity;
    size_t loose_count, loose_capacity, outer_count, outer_capacity;
    /* The contact blocks by row, so that each thread adds to its own rows alone. */
    int32_t *term_start; /* [rows + 1] into `terms`, if there are contact blocks */
    weft_contact_term *terms;
    vec3 *contact_products; /* [contact], scratch */
    size_t term_capacity, product_capacity;
} weft_matrix;

/* False without memory. */
bool weft_matrix_create(weft_matrix *matrix, weft_arena *arena, const weft_pattern *pattern,
                        int32_t block_size, int32_t stride, bool symmetric);

static inline int32_t weft_matrix_rows(const weft_matrix *matrix) {
    return matrix->pattern->graph.count;
}

static inline int32_t weft_matrix_vector_size(const weft_matrix *matrix) {
    return matrix->block_size * matrix->stride;
}

static inline double *weft_matrix_block(const weft_matrix *matrix, int32_t slot) {
    return matrix->blocks + (ptrdiff_t)slot * matrix->block_size * matrix->block_size;
}

static inline double *weft_matrix_diagonal(const weft_matrix *matrix, int32_t row) {
    return weft_matrix_block(matrix, matrix->pattern->diagonal_slot[row]);
}

/* Zeroes the stored blocks of these rows. */
void weft_matrix_clear_rows(weft_matrix *matrix, weft_range rows);

/* Adds scale times a block anywhere, for one thread at a time. A symmetric matrix needs its
 * mirror image too. */
void weft_matrix_add_loose(weft_matrix *matrix, int32_t row, int32_t column, double scale,
                           const double *block);

/* For blocks of size 3, and one thread at a time. A contact block whose weights have one sign must
 * lie in the pattern, and goes there. */
void weft_matrix_add_contact(weft_matrix *matrix, const weft_contact_block *contact);

void weft_matrix_expect_contact(weft_matrix *matrix, const int32_t rows[4]);

/* Lists the contact blocks by row, which must follow the last one's addition. */
void weft_matrix_index_contacts(weft_matrix *matrix);

/* Where a row's terms are. */
static inline weft_range weft_matrix_terms(const weft_matrix *matrix, int32_t row) {
    if (matrix->contact_count == 0) return (weft_range){0, 0};
    return (weft_range){matrix->term_start[row], matrix->term_start[row + 1]};
}

/* Copies a row's diagonal block, and adds what the contact blocks have there. */
void weft_matrix_whole_diagonal(const weft_matrix *matrix, int32_t row, double *block);

/* Empties the lists. */
void weft_matrix_clear_lists(weft_matrix *matrix);

/* Holds on to both vectors, which are `stride` long. */
void weft_matrix_add_outer(weft_matrix *matrix, double scale, const double *left,
                           const double *right);

static inline bool weft_matrix_leaves_pattern(const weft_matrix *matrix) {
    return matrix->loose_count > 0 || matrix->contact_count > 0 || matrix->outer_count > 0;
}

/* Makes a row and its column those of the identity, which fixes that unknown exactly. The lists
 * must have nothing there. */
void weft_matrix_isolate_row(weft_matrix *matrix, int32_t row);

/* For an unsymmetric one with blocks of size 3. Loose blocks that have a place in the pattern go
 * there. */
void weft_matrix_transpose(weft_matrix *matrix, weft_thread_pool *pool);

/* Adds to a symmetric matrix the symmetric part of another's pattern. Both have blocks of size 3.
 */
void weft_matrix_add_symmetric_part(weft_matrix *matrix, weft_thread_pool *pool,
                                    const weft_matrix *other);

/* y = A x */
void weft_matrix_multiply(const weft_matrix *matrix, weft_thread_pool *pool, const double *x,
                          double *y);

typedef struct weft_matrix_kernels {
    /* Fills `contact_products`, which `multiply` then reads. */
    void (*multiply_contacts)(const weft_matrix *matrix, weft_range contacts, const double *x);
    void (*multiply)(const weft_matrix *matrix, weft_range rows, const double *x, double *y);
} weft_matrix_kernels;

WEFT_DECLARE_KERNELS(weft_matrix_kernels, weft_matrix);

/* Splits the rows into tasks of a size that is worth a thread. */
enum { WEFT_ROWS_PER_TASK = 256 };

static inline int32_t weft_row_task_count(int32_t rows) {
    return (rows + WEFT_ROWS_PER_TASK - 1) / WEFT_ROWS_PER_TASK;
}

static inline weft_range weft_row_task(int32_t rows, int32_t task) {
    const int32_t first = task * WEFT_ROWS_PER_TASK;
    return (weft_range){first,
                        rows - first < WEFT_ROWS_PER_TASK ? rows : first + WEFT_ROWS_PER_TASK};
}

#endif
