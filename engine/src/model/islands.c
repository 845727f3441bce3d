#include "model/islands.h"

/* Of the inner edges. With more borders, the islands are a few faces each. */
static const double MOST_BORDERS = 0.2;

/* Two panels may have the same coordinates along their seam, and then only the numbers of their UVs
 * tell them apart. But some programs give every corner a number of its own. */
typedef enum likeness { SAME_NUMBER, SAME_PLACE, LIKENESS_COUNT } likeness;

static bool are_alike(const weft_mesh *mesh, int32_t a, int32_t b, likeness by) {
    if (a == b || a < 0 || b < 0 || by == SAME_NUMBER) return a == b;
    const double *first = mesh->uvs + 2 * (ptrdiff_t)a, *second = mesh->uvs + 2 * (ptrdiff_t)b;
    return first[0] == second[0] && first[1] == second[1];
}

/* The UV that the triangle of a corner has at one end of the edge that the corner faces. */
static int32_t uv_at_end(const weft_surface *s, const weft_mesh *mesh, int32_t corner,
                         int32_t vertex) {
    const int32_t next = weft_next_corner(corner, 1);
    return mesh
        ->corner_uvs[s->sources[s->triangles[next] == vertex ? next : weft_next_corner(corner, 2)]];
}

/* Just past the tip of a dart, an edge is parted at one end only. */
static bool is_border(const weft_surface *s, const weft_mesh *mesh, const weft_edge *edge,
                      likeness by) {
    for (int32_t end = 0; end < 2 && edge->corners[1] >= 0; end++)
        if (!are_alike(mesh, uv_at_end(s, mesh, edge->corners[0], edge->ends[end]),
                       uv_at_end(s, mesh, edge->corners[1], edge->ends[end]), by))
            return true;
    return false;
}

static bool has_islands(const weft_surface *s, const weft_mesh *mesh, likeness by) {
    int32_t inner = 0, borders = 0;
    for (const weft_edge *edge = s->edges.items; edge < s->edges.items + s->edges.count; edge++) {
        inner += edge->corners[1] >= 0;
        borders += is_border(s, mesh, edge, by);
    }
    return borders <= MOST_BORDERS * inner;
}

void weft_mark_island_borders(const weft_surface *surface, const weft_mesh *mesh, bool *marks) {
    likeness by = SAME_NUMBER;
    while (by < LIKENESS_COUNT && !has_islands(surface, mesh, by)) by++;
    for (int32_t c = 0; by < LIKENESS_COUNT && c < 3 * surface->triangle_count; c++)
        marks[c] |=
            is_border(surface, mesh, &surface->edges.items[surface->edges.of_corner[c]], by);
}
