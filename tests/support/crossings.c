#include "support/crossings.h"

#include <math.h>
#include <stdlib.h>

typedef struct piece {
    int32_t vertices[3]; /* an edge has its second twice */
    double low[3], high[3];
} piece;

typedef struct pieces {
    piece *items;
    int32_t count;
} pieces;

static const double *point(const triangle_soup *soup, int32_t vertex) {
    return soup->positions + 3 * (ptrdiff_t)vertex;
}

static piece piece_of(const triangle_soup *soup, int32_t a, int32_t b, int32_t c) {
    piece made = {.vertices = {a, b, c}};
    for (int32_t k = 0; k < 3; k++) {
        made.low[k] = fmin(point(soup, a)[k], fmin(point(soup, b)[k], point(soup, c)[k]));
        made.high[k] = fmax(point(soup, a)[k], fmax(point(soup, b)[k], point(soup, c)[k]));
        assert_true(isfinite(point(soup, a)[k] + point(soup, b)[k] + point(soup, c)[k]));
    }
    return made;
}

static int by_height(const void *left, const void *right) {
    const piece *a = left, *b = right;
    if (a->low[1] != b->low[1]) return a->low[1] < b->low[1] ? -1 : 1;
    if (a->vertices[0] != b->vertices[0]) return a->vertices[0] - b->vertices[0];
    return a->vertices[1] - b->vertices[1];
}

static pieces triangles_of(const triangle_soup *soup) {
    const pieces all = {test_calloc(soup->triangle_count, sizeof(piece)), soup->triangle_count};
    const int32_t *corners = soup->triangles;
    for (int32_t t = 0; t < all.count; t++, corners += 3)
        all.items[t] = piece_of(soup, corners[0], corners[1], corners[2]);
    qsort(all.items, all.count, sizeof(piece), by_height);
    return all;
}

static pieces edges_of(const triangle_soup *soup) {
    const int32_t corners = 3 * soup->triangle_count;
    pieces all = {test_calloc(corners, sizeof(piece)), 0};
    for (int32_t c = 0; c < corners; c++) {
        const int32_t a = soup->triangles[c], b = soup->triangles[c - c % 3 + (c + 1) % 3];
        all.items[c] = a < b ? piece_of(soup, a, b, b) : piece_of(soup, b, a, a);
    }
    qsort(all.items, corners, sizeof(piece), by_height);
    for (int32_t c = 0; c < corners; c++)
        if (all.count == 0 || by_height(&all.items[all.count - 1], &all.items[c]) != 0)
            all.items[all.count++] = all.items[c];
    return all;
}

/* Six times a tetrahedron's signed volume, or 0 where rounding could have made it. */
static double volume_of(const double *a, const double *b, const double *c, const double *d) {
    double volume = 0, sizes[3] = {0};
    for (int32_t i = 0; i < 3; i++) {
        const int32_t j = (i + 1) % 3, k = (i + 2) % 3;
        volume += (b[i] - a[i]) * ((c[j] - a[j]) * (d[k] - a[k]) - (c[k] - a[k]) * (d[j] - a[j]));
        sizes[0] += fabs(b[i] - a[i]);
        sizes[1] += fabs(c[i] - a[i]);
        sizes[2] += fabs(d[i] - a[i]);
    }
    return fabs(volume) > 1e-13 * sizes[0] * sizes[1] * sizes[2] ? volume : 0;
}

/* A triangle's rim is part of it, so that an edge cannot slip between two of them. The place where
 * the edge meets the plane is judged from the normal, since the edge may all but lie in it. */
static bool pierces(const double *p, const double *q, const double *const corners[3]) {
    const double *a = corners[0], *b = corners[1], *c = corners[2];
    const double below = volume_of(a, b, c, p), above = volume_of(a, b, c, q);
    if (below * above >= 0) return false;
    double place[3], over[3];
    for (int32_t i = 0; i < 3; i++) {
        const int32_t j = (i + 1) % 3, k = (i + 2) % 3;
        place[i] = p[i] + below / (below - above) * (q[i] - p[i]);
        over[i] = place[i] + 1e3 * ((b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]));
    }
    for (int32_t k = 0; k < 3; k++)
        if (volume_of(place, corners[k], corners[(k + 1) % 3], over) < 0) return false;
    return true;
}

static bool are_one(const triangle_soup *soup, int32_t a, int32_t b) {
    return soup->welds ? soup->welds[a] == soup->welds[b] : a == b;
}

/* Where the two sides of a seam have unlike vertices, one lies on the other's edge. It is then part
 * of that edge's triangle, if the seam is shut to a tenth of a millimetre. */
static bool is_sewn_to_rim(const triangle_soup *soup, int32_t vertex, const piece *triangle) {
    if (!soup->on_seam || !soup->on_seam[vertex]) return false;
    for (int32_t k = 0; k < 3; k++) {
        const int32_t from = triangle->vertices[k], to = triangle->vertices[(k + 1) % 3];
        if (!soup->on_seam[from] || !soup->on_seam[to]) continue;
        const double *p = point(soup, vertex), *a = point(soup, from), *b = point(soup, to);
        double along = 0, length = 0, gap = 0;
        for (int32_t i = 0; i < 3; i++) {
            along += (p[i] - a[i]) * (b[i] - a[i]);
            length += (b[i] - a[i]) * (b[i] - a[i]);
        }
        const double share = fmin(fmax(along / length, 0), 1);
        for (int32_t i = 0; i < 3; i++) gap = hypot(gap, p[i] - a[i] - share * (b[i] - a[i]));
        if (gap < 1e-4) return true;
    }
    return false;
}

static bool crosses(const triangle_soup *of_edge, const piece *edge,
                    const triangle_soup *of_triangle, const piece *triangle) {
    const double *corners[3];
    for (int32_t k = 0; k < 3; k++) {
        const int32_t vertex = triangle->vertices[k];
        if (of_edge == of_triangle && (are_one(of_edge, vertex, edge->vertices[0]) ||
                                       are_one(of_edge, vertex, edge->vertices[1])))
            return false;
        corners[k] = point(of_triangle, vertex);
    }
    if (of_edge == of_triangle && (is_sewn_to_rim(of_edge, edge->vertices[0], triangle) ||
                                   is_sewn_to_rim(of_edge, edge->vertices[1], triangle)))
        return false;
    return pierces(point(of_edge, edge->vertices[0]), point(of_edge, edge->vertices[1]), corners);
}

static bool apart(const piece *a, const piece *b) {
    return a->low[0] > b->high[0] || b->low[0] > a->high[0] || a->low[2] > b->high[2] ||
           b->low[2] > a->high[2];
}

/* Goes up through both lists, and tries the lowest piece against those of the other list that
 * begin below its top. */
static int32_t count_edges_through(const triangle_soup *of_edges,
                                   const triangle_soup *of_triangles) {
    const pieces edges = edges_of(of_edges), triangles = triangles_of(of_triangles);
    const piece *edge = edges.items, *const last_edge = edge + edges.count;
    const piece *triangle = triangles.items, *const last_triangle = triangle + triangles.count;
    int32_t count = 0;
    while (edge < last_edge && triangle < last_triangle) {
        if (edge->low[1] <= triangle->low[1]) {
            for (const piece *t = triangle; t < last_triangle && t->low[1] <= edge->high[1]; t++)
                count += !apart(edge, t) && crosses(of_edges, edge, of_triangles, t);
            edge++;
        } else {
            for (const piece *e = edge; e < last_edge && e->low[1] <= triangle->high[1]; e++)
                count += !apart(e, triangle) && crosses(of_edges, e, of_triangles, triangle);
            triangle++;
        }
    }
    test_free(edges.items);
    test_free(triangles.items);
    return count;
}

int32_t count_self_crossings(triangle_soup soup) {
    return count_edges_through(&soup, &soup);
}

int32_t count_mutual_crossings(triangle_soup first, triangle_soup second) {
    return count_edges_through(&first, &second) + count_edges_through(&second, &first);
}

static triangle_soup soup_of_cloth(const weft_world *world, int32_t index) {
    weft_cloth cloth = WEFT_CLOTH_INIT;
    assert_ok(weft_world_get_cloth(world, index, &cloth, &test_error));
    return (triangle_soup){weft_world_positions(world) + 3 * (ptrdiff_t)cloth.first_particle,
                           cloth.triangles, cloth.triangle_count, .welds = NULL};
}

static int32_t count_as_welded(const weft_world *world, int32_t index) {
    weft_mesh mesh = WEFT_MESH_INIT;
    assert_ok(weft_world_get_mesh(world, index, &mesh, &test_error));
    triangle_soup soup = soup_of_cloth(world, index);
    int32_t *welds = test_calloc(mesh.vertex_count, sizeof *welds);
    bool *on_seam = test_calloc(mesh.vertex_count, sizeof *on_seam);
    for (int32_t i = 0; i < mesh.vertex_count; i++) welds[i] = i;
    for (int32_t k = 0; k < mesh.stitch_count; k++) {
        const weft_stitch *s = &mesh.stitches[k];
        on_seam[s->vertex] = on_seam[s->between[0]] = on_seam[s->between[1]] = true;
        const int32_t from = welds[s->vertex], to = welds[s->between[s->along > 0.5 ? 1 : 0]];
        for (int32_t i = 0; i < mesh.vertex_count; i++)
            if (welds[i] == from) welds[i] = to;
    }
    soup.welds = welds;
    soup.on_seam = on_seam;
    const int32_t count = count_self_crossings(soup);
    test_free(welds);
    test_free(on_seam);
    return count;
}

static int32_t count_against_collider(const weft_world *world, int32_t cloth, int32_t collider) {
    weft_collider_surface surface = WEFT_COLLIDER_SURFACE_INIT;
    assert_ok(weft_world_get_collider_surface(world, collider, &surface, &test_error));
    if (surface.triangle_count == 0) return 0;
    double *positions = test_calloc(surface.vertex_count, sizeof(double[3]));
    const double time = weft_world_time(world) - weft_world_preroll_left(world);
    assert_ok(weft_world_collider_vertices(world, collider, time, positions, &test_error));
    const int32_t count = count_mutual_crossings(
        soup_of_cloth(world, cloth),
        (triangle_soup){positions, surface.triangles, surface.triangle_count, .welds = NULL});
    test_free(positions);
    return count;
}

int32_t count_world_crossings(const weft_world *world) {
    int32_t count = 0;
    for (int32_t i = 0; i < weft_world_cloth_count(world); i++) {
        count += count_as_welded(world, i);
        for (int32_t j = 0; j < weft_world_collider_count(world); j++)
            count += count_against_collider(world, i, j);
        for (int32_t j = 0; j < i; j++)
            count += count_mutual_crossings(soup_of_cloth(world, i), soup_of_cloth(world, j));
    }
    return count;
}
