#include "model/edges.h"

#include "linear/pattern.h"

static int32_t end_of(const int32_t *triangles, int32_t corner, bool lower) {
    const int32_t a = triangles[weft_next_corner(corner, 1)];
    const int32_t b = triangles[weft_next_corner(corner, 2)];
    return (a < b) == lower ? a : b;
}

/* `sorted` has the corners in order of their edge's lower vertex, and `latest` remembers for each
 * higher vertex 1 + the last edge to it. */
static int32_t number_edges(const int32_t *triangles, const int32_t *sorted, int32_t corner_count,
                            int32_t *latest, weft_edge *items, int32_t *of_corner) {
    int32_t count = 0;
    for (int32_t i = 0; i < corner_count; i++) {
        const int32_t corner = sorted[i], high = end_of(triangles, corner, false);
        weft_edge *known = latest[high] > 0 ? &items[latest[high] - 1] : NULL;
        if (!known ||
            end_of(triangles, known->corners[0], true) != end_of(triangles, corner, true)) {
            items[count] = (weft_edge){
                {triangles[weft_next_corner(corner, 1)], triangles[weft_next_corner(corner, 2)]},
                {corner, -1}};
            latest[high] = ++count;
        } else if (known->corners[1] < 0) {
            known->corners[1] = corner;
        }
        of_corner[corner] = latest[high] - 1;
    }
    return count;
}

bool weft_find_edges(weft_edges *edges, weft_arena *arena, int32_t vertex_count,
                     const int32_t *triangles, int32_t triangle_count) {
    const int32_t corner_count = 3 * triangle_count;
    weft_arena scratch = {0};
    int32_t *next = WEFT_NEW(&scratch, int32_t, vertex_count + 1);
    int32_t *latest = WEFT_NEW(&scratch, int32_t, vertex_count);
    int32_t *sorted = WEFT_NEW(&scratch, int32_t, corner_count);
    weft_edge *items = WEFT_NEW(&scratch, weft_edge, corner_count);
    int32_t *of_corner = WEFT_NEW(arena, int32_t, corner_count);
    *edges = (weft_edges){.of_corner = of_corner};
    if (!scratch.failed && of_corner) {
        for (int32_t c = 0; c < corner_count; c++) next[end_of(triangles, c, true) + 1]++;
        weft_counts_to_offsets(next, vertex_count);
        for (int32_t c = 0; c < corner_count; c++) sorted[next[end_of(triangles, c, true)]++] = c;
        edges->count = number_edges(triangles, sorted, corner_count, latest, items, of_corner);
        edges->items = WEFT_COPY(arena, items, edges->count);
    }
    weft_arena_release(&scratch);
    return edges->items != NULL;
}

static int32_t lower_end(const weft_edge *edge) {
    return edge->ends[edge->ends[0] < edge->ends[1] ? 0 : 1];
}

int32_t weft_edge_between(const weft_edges *edges, int32_t a, int32_t b) {
    const int32_t low = a < b ? a : b;
    int32_t first = 0;
    for (int32_t end = edges->count; first < end;) {
        const int32_t middle = first + (end - first) / 2;
        if (lower_end(&edges->items[middle]) < low)
            first = middle + 1;
        else
            end = middle;
    }
    for (int32_t e = first; e < edges->count && lower_end(&edges->items[e]) == low; e++)
        if (edges->items[e].ends[0] + edges->items[e].ends[1] == a + b) return e;
    return -1;
}
