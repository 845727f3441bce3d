#include "garment/box_grid.h"

#include "linear/pattern.h"

/* Along each axis. Only cloth that is stretched out of all shape has larger boxes, and the rest of
 * those is passed over. */
enum { MOST_CELLS = 6, MOST_BUCKETS = MOST_CELLS * MOST_CELLS * MOST_CELLS };

static uint32_t cell_of(const weft_box_grid *grid, double x) {
    const double cells = x / grid->cell + 0x1p30;
    return cells > 0 && cells < 0x1p31 ? (uint32_t)cells : 0;
}

static uint32_t last_cell(const weft_box_grid *grid, uint32_t first, double x) {
    const uint32_t last = cell_of(grid, x);
    return last - first < MOST_CELLS ? last : first + MOST_CELLS - 1;
}

static int32_t list_buckets(const weft_box_grid *grid, const weft_grid_box *box,
                            int32_t buckets[MOST_BUCKETS]) {
    const uint32_t low[3] = {cell_of(grid, box->low.x), cell_of(grid, box->low.y),
                             cell_of(grid, box->low.z)};
    const uint32_t high[3] = {last_cell(grid, low[0], box->high.x),
                              last_cell(grid, low[1], box->high.y),
                              last_cell(grid, low[2], box->high.z)};
    int32_t count = 0;
    for (uint32_t z = low[2]; z <= high[2]; z++)
        for (uint32_t y = low[1]; y <= high[1]; y++)
            for (uint32_t x = low[0]; x <= high[0]; x++)
                buckets[count++] =
                    (int32_t)((x + y * 19349663U + z * 83492791U) & (grid->bucket_count - 1U));
    return count;
}

bool weft_box_grid_create(weft_box_grid *grid, weft_arena *arena, int32_t count, double cell) {
    int32_t buckets = 1;
    while (buckets < 2 * count) buckets *= 2;
    *grid = (weft_box_grid){.arena = arena,
                            .cell = cell,
                            .count = count,
                            .bucket_count = buckets,
                            .boxes = WEFT_NEW(arena, weft_grid_box, count),
                            .start = WEFT_NEW(arena, int32_t, buckets + 2),
                            .found = WEFT_NEW(arena, int32_t, count),
                            .is_found = WEFT_NEW(arena, bool, count)};
    return !arena->failed;
}

bool weft_box_grid_fill(weft_box_grid *grid) {
    int32_t buckets[MOST_BUCKETS], *next = grid->start + 1;
    for (int32_t b = 0; b <= grid->bucket_count; b++) next[b] = 0;
    for (int32_t i = 0; i < grid->count; i++) {
        const int32_t count = list_buckets(grid, &grid->boxes[i], buckets);
        for (int32_t k = 0; k < count; k++) next[buckets[k] + 1]++;
    }
    weft_counts_to_offsets(next, grid->bucket_count);
    if (!WEFT_GROW(grid->arena, grid->entries, grid->capacity, (size_t)next[grid->bucket_count]))
        return false;
    /* From the last, so that a search can stop at its `first`. */
    for (int32_t i = grid->count - 1; i >= 0; i--) {
        const int32_t count = list_buckets(grid, &grid->boxes[i], buckets);
        for (int32_t k = 0; k < count; k++) grid->entries[next[buckets[k]]++] = i;
    }
    return true;
}

static bool boxes_meet(const weft_grid_box *a, const weft_grid_box *b) {
    const vec3 gap = vec3_subtract(vec3_max(a->low, b->low), vec3_min(a->high, b->high));
    const double across = gap.x > gap.y ? gap.x : gap.y;
    return (across > gap.z ? across : gap.z) <= 0;
}

int32_t weft_box_grid_search(const weft_box_grid *grid, const weft_grid_box *box, int32_t first) {
    int32_t buckets[MOST_BUCKETS], found = 0;
    const int32_t count = list_buckets(grid, box, buckets);
    for (int32_t k = 0; k < count; k++)
        for (int32_t at = grid->start[buckets[k]]; at < grid->start[buckets[k] + 1]; at++) {
            const int32_t i = grid->entries[at];
            if (i < first) break;
            if (!boxes_meet(box, &grid->boxes[i]) || grid->is_found[i]) continue;
            grid->is_found[grid->found[found++] = i] = true;
        }
    for (int32_t i = 0; i < found; i++) grid->is_found[grid->found[i]] = false;
    return found;
}
