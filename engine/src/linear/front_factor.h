/* Factors one group of a front's rows, from left to right, a tile at a time.
 *
 * A tile lives in registers from start to end. It starts as the matrix's entries plus the
 * children's updates, loses the products of the columns to its left, and is stored once: divided by
 * the diagonal block if it belongs to the panel, as it is if it belongs to the update. No front is
 * ever assembled in memory, which is what makes small fronts fast. */
#ifndef WEFT_LINEAR_FRONT_FACTOR_H
#define WEFT_LINEAR_FRONT_FACTOR_H

#include "linear/front_strip.h"

/* Three strips of this many columns leave just enough registers for the operands. */
enum {
    TILE_COLUMNS = WEFT_VECTOR_BYTES == 64 ? 8 : (ROWS < 4 ? ROWS : 4),
    GROUP_ROWS = WEFT_GROUP_STRIPS * ROWS
};

typedef column tile[WEFT_GROUP_STRIPS][TILE_COLUMNS];

typedef enum tile_kind { ON_DIAGONAL, IN_PANEL, IN_UPDATE } tile_kind;

/* Some consecutive strips of a front. */
typedef struct strips {
    const weft_front_job *job;
    const weft_front *front;
    int32_t first, count;
    real *panel[WEFT_GROUP_STRIPS];
} strips;

static inline real *strip_of(const weft_front_job *job, const weft_front *front, int32_t strip) {
    return (real *)job->panels + front->panel + weft_strip_offset(front, strip, ROWS);
}

static inline strips take_strips(const weft_front_job *job, const weft_front *front, int32_t first,
                                 int32_t end) {
    strips rows = {job, front, first, end - first, {NULL}};
    for (int32_t s = 0; s < WEFT_GROUP_STRIPS; s++)
        rows.panel[s] = strip_of(job, front, smaller(first + s, end - 1));
    return rows;
}

WEFT_SPECIALIZE void add_child(tile t, const strips *rows, int32_t count, const weft_front *child,
                               uint32_t first_column) {
    const weft_link across = child->links[first_column / ROWS];
    const weft_link *down = child->links + rows->first;
    const uint32_t lane = first_column % ROWS;
    const uint32_t columns = (across.mask >> lane) & ((1U << TILE_COLUMNS) - 1);
    uint32_t any_row = 0;
    WEFT_UNROLL
    for (int32_t s = 0; s < count; s++) any_row |= down[s].mask;
    if (!columns || !any_row) return;

    expander how[WEFT_GROUP_STRIPS];
    WEFT_UNROLL
    for (int32_t s = 0; s < count; s++) how[s] = make_expander(down[s].mask);
    const real *update = (const real *)rows->job->updates[child->home] + child->update;
    size_t next = across.first + __builtin_popcount(across.mask & ((1U << lane) - 1));
    WEFT_UNROLL
    for (int32_t c = 0; c < TILE_COLUMNS; c++) {
        if (!(columns >> c & 1)) continue;
        const real *from = update + weft_update_offset(child, next++, ROWS);
        WEFT_UNROLL
        for (int32_t s = 0; s < count; s++) t[s][c] += expand(from + down[s].first, how[s]);
    }
}

/* t -= (the first `depth` columns of these rows) (the same of the rows at `across`)^T */
WEFT_SPECIALIZE void subtract_products(tile t, const strips *rows, int32_t count,
                                       const real *across, ptrdiff_t depth) {

    for (ptrdiff_t at = 0; at < depth * ROWS; at += ROWS) {
        column down[WEFT_GROUP_STRIPS];
        WEFT_UNROLL
        for (int32_t s = 0; s < count; s++) down[s] = column_load(rows->panel[s] + at);
        WEFT_UNROLL
        for (int32_t c = 0; c < TILE_COLUMNS; c++) {
            WEFT_UNROLL
            for (int32_t s = 0; s < count; s++) t[s][c] -= down[s] * across[at + c];
        }
    }
}

/* Divides the tile by the triangle at `diagonal` and stores it. A tile on the diagonal makes that
 * triangle as it goes. False at a pivot that is not positive. */
WEFT_SPECIALIZE bool finish_panel_tile(tile t, const strips *rows, int32_t count, tile_kind kind,
                                       int32_t first_column, real *diagonal) {
    bool positive = true;
    WEFT_UNROLL
    for (int32_t c = 0; c < TILE_COLUMNS; c++) {
        const ptrdiff_t at = (ptrdiff_t)(first_column + c) * ROWS;
        if (first_column + c >= rows->front->pivots) break;
        if (kind == ON_DIAGONAL) column_store(rows->panel[0] + at, t[0][c]);
        real inverse = diagonal[c * ROWS + c];
        if (kind == ON_DIAGONAL) {
            positive &= inverse > 0 && isfinite(inverse);
            inverse = 1 / REAL_SQRT(inverse);
        }
        WEFT_UNROLL
        for (int32_t s = 0; s < count; s++) column_store(rows->panel[s] + at, t[s][c] *= inverse);
        if (kind == ON_DIAGONAL) diagonal[c * ROWS + c] = inverse;
        WEFT_UNROLL
        for (int32_t later = c + 1; later < TILE_COLUMNS; later++) {
            const real weight = diagonal[c * ROWS + later];
            WEFT_UNROLL
            for (int32_t s = 0; s < count; s++) t[s][later] -= t[s][c] * weight;
        }
    }
    return positive;
}

WEFT_SPECIALIZE void finish_update_tile(tile t, const strips *rows, int32_t count,
                                        int32_t first_column) {
    const weft_front *front = rows->front;
    const int32_t own_column = first_column - front->pivot_strips * ROWS;
    const ptrdiff_t height = (front->strips - first_column / ROWS) * ROWS;
    real *to = (real *)rows->job->updates[front->home] + front->update +
               weft_update_offset(front, own_column, ROWS) +
               (rows->first - front->pivot_strips) * ROWS;
    WEFT_UNROLL
    for (int32_t c = 0; c < TILE_COLUMNS; c++) {
        WEFT_UNROLL
        for (int32_t s = 0; s < count; s++) column_store(to + c * height + s * ROWS, t[s][c]);
    }
}

/* Does the tiles of these rows from column `first` to `end`. Columns are numbered as rows are. */
WEFT_SPECIALIZE bool do_tiles_of(const strips *rows, int32_t count, tile_kind kind, int32_t first,
                                 int32_t end) {
    const weft_front *front = rows->front, *fronts = rows->job->plan->fronts;
    bool positive = true;
    for (int32_t j = first; j < end; j += TILE_COLUMNS) {
        tile t;
        WEFT_UNROLL
        for (int32_t c = 0; c < TILE_COLUMNS; c++) {
            const bool has_entries = kind != IN_UPDATE && j + c < front->pivots;
            WEFT_UNROLL
            for (int32_t s = 0; s < count; s++)
                t[s][c] = has_entries ? column_load(rows->panel[s] + (j + c) * ROWS) : (column){0};
        }
        for (int32_t c = front->node->first_child; c >= 0; c = fronts[c].node->next_sibling)
            add_child(t, rows, count, &fronts[c], j);
        real *across = strip_of(rows->job, front, j / ROWS) + j % ROWS;
        subtract_products(t, rows, count, across, kind == IN_UPDATE ? front->pivots : j);
        if (kind == IN_UPDATE)
            finish_update_tile(t, rows, count, j);
        else
            positive &= finish_panel_tile(t, rows, count, kind, j, across + j * ROWS);
    }
    return positive;
}

WEFT_SPECIALIZE bool do_tiles(const strips *rows, tile_kind kind, int32_t first, int32_t end) {
    switch (rows->count) {
    case 1: return do_tiles_of(rows, 1, kind, first, end);
    case 2: return do_tiles_of(rows, 2, kind, first, end);
    default: return do_tiles_of(rows, 3, kind, first, end);
    }
}

__attribute__((noinline)) static bool do_diagonal_tiles(const strips *rows, int32_t first,
                                                        int32_t end) {
    return do_tiles(rows, ON_DIAGONAL, first, end);
}

__attribute__((noinline)) static void do_panel_tiles(const strips *rows, int32_t first,
                                                     int32_t end) {
    do_tiles(rows, IN_PANEL, first, end);
}

__attribute__((noinline)) static void do_update_tiles(const strips *rows, int32_t first,
                                                      int32_t end) {
    do_tiles(rows, IN_UPDATE, first, end);
}

static inline real *entry_of(const strips *rows, uint32_t row, ptrdiff_t j) {
    return rows->panel[row / ROWS] + j * ROWS + row % ROWS;
}

WEFT_SPECIALIZE void place_blocks(const strips *rows, int32_t group, int32_t size) {
    const weft_front_plan *plan = rows->job->plan;
    const weft_front *front = rows->front;
    for (int32_t e = front->entry_start[group]; e < front->entry_start[group + 1]; e++) {
        const weft_front_entry entry = plan->entries[e];
        const int32_t coming = plan->entries[e + WEFT_ENTRIES_AHEAD].slot;
        const double *needed =
            rows->job->blocks +
            (ptrdiff_t)size * size *
                (coming < plan->upper_count ? coming : coming - plan->upper_count);
        prefetch(needed, 0);
        prefetch(needed, 64);
        const bool mirrored = entry.slot >= plan->upper_count;
        const ptrdiff_t slot = mirrored ? entry.slot - plan->upper_count : entry.slot;
        const ptrdiff_t down = mirrored ? 1 : size, right = mirrored ? size : 1;
        const double *block = rows->job->blocks + slot * size * size;
        for (int32_t r = 0; r < size; r++) {
            real *to = entry_of(rows, entry.row + r, entry.column);
            for (int32_t c = 0; c < size; c++) to[c * ROWS] = (real)block[r * down + c * right];
        }
    }
    const int32_t top = rows->first * ROWS, end = smaller(front->pivots, top + GROUP_ROWS);
    for (int32_t row = top; row < end; row += size) {
        const ptrdiff_t vertex = plan->elimination.vertex[front->node->first_pivot + row / size];
        const double *block = rows->job->diagonals + vertex * size * size;
        for (int32_t r = 0; r < size; r++)
            for (int32_t c = 0; c <= r; c++)
                *entry_of(rows, row - top + r, row + c) = (real)block[r * size + c];
    }
}

/* Fills the group's part of the panel with the matrix's own entries. */
static void place_entries(const strips *rows, int32_t group) {
    const real *end = strip_of(rows->job, rows->front, rows->first + rows->count);
    memset(rows->panel[0], 0, (end - rows->panel[0]) * sizeof(real));
    switch (rows->job->plan->block_size) {
    case 1: place_blocks(rows, group, 1); break;
    case 2: place_blocks(rows, group, 2); break;
    default: place_blocks(rows, group, 3);
    }
}

static inline void await_panel(const weft_front *front, int32_t group) {
    if (front->panel_ready) weft_await(&front->panel_ready[group], 1);
}

static bool factor_panel(const strips *rows, int32_t group) {
    const weft_front *front = rows->front;
    const int32_t end = rows->first + rows->count;
    bool positive = true;
    place_entries(rows, group);
    for (int32_t g = 0; g < smaller(group, front->pivot_groups); g++) {
        await_panel(front, g);
        do_panel_tiles(rows, g * GROUP_ROWS, smaller((g + 1) * GROUP_ROWS, front->pivots));
    }
    for (int32_t s = rows->first; s < smaller(end, front->pivot_strips); s++) {
        const strips lower = take_strips(rows->job, front, s, end);
        positive &= do_diagonal_tiles(&lower, s * ROWS, smaller((s + 1) * ROWS, front->pivots));
    }
    if (front->panel_ready) atomic_store(&front->panel_ready[group], 1);
    return positive;
}

static void form_update(const strips *rows, int32_t group) {
    const weft_front *front = rows->front;
    const int32_t end = rows->first + rows->count, top = front->pivot_strips * ROWS;
    const int32_t last_row = top + front->node->boundary_count * rows->job->plan->block_size;
    for (int32_t g = front->pivot_groups; g < group; g++) await_panel(front, g);
    do_update_tiles(rows, top, smaller((rows->first + 1) * ROWS, last_row));
    for (int32_t s = rows->first + 1; s < end; s++) {
        const strips lower = take_strips(rows->job, front, s, end);
        do_update_tiles(&lower, s * ROWS, smaller((s + 1) * ROWS, last_row));
    }
}

static bool factor_group(const weft_front_job *job, const weft_front *front, int32_t group) {
    const bool of_pivots = group < front->pivot_groups;
    const int32_t first =
        of_pivots ? group * WEFT_GROUP_STRIPS
                  : front->pivot_strips + (group - front->pivot_groups) * WEFT_GROUP_STRIPS;
    const int32_t limit = of_pivots ? front->pivot_strips : front->strips;
    const strips rows = take_strips(job, front, first, smaller(first + WEFT_GROUP_STRIPS, limit));
    const bool positive = factor_panel(&rows, group);
    if (!of_pivots) form_update(&rows, group);
    return positive;
}

#endif
