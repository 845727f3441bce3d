/* Winding spreads from triangle to triangle over the edges that exactly two share. What it reaches
 * is a patch: a closed one is turned outward, and any other as most of its triangles were.
 * A whole panel may have been wound against the next, as a lapel is, and that is no fault. */
#include "model/islands.h"
#include "model/sets.h"

typedef enum winding { UNSEEN, AS_SEED, AGAINST_SEED } winding;

typedef struct walk {
    weft_surface *surface;
    int32_t *sharers;  /* [edge] how many triangles have it */
    winding *windings; /* [triangle] */
    int32_t *queue;
    bool *flipped;   /* [face] */
    int32_t *panels; /* [triangle] sets that no UV seam divides */
    bool *is_mixed;  /* [root of a panel]: its triangles were wound both ways */
} walk;

/* Triangles that agree run along their edge in opposite directions. */
static bool agree(const weft_surface *s, const int32_t corners[2]) {
    return s->triangles[weft_next_corner(corners[0], 1)] !=
           s->triangles[weft_next_corner(corners[1], 1)];
}

static bool find_panels(const walk *w, weft_arena *arena, const weft_mesh *mesh) {
    const weft_surface *s = w->surface;
    bool *borders = WEFT_NEW(arena, bool, 3 * (size_t)s->triangle_count);
    if (!borders) return false;
    if (mesh->corner_uvs) weft_mark_island_borders(s, mesh, borders);
    for (int32_t t = 0; t < s->triangle_count; t++) w->panels[t] = t;
    for (int32_t e = 0; e < s->edges.count; e++) {
        const int32_t *both = s->edges.items[e].corners;
        if (w->sharers[e] != 2 || borders[both[0]]) continue;
        weft_unite(w->panels, both[0] / 3, both[1] / 3);
        w->is_mixed[both[0] / 3] |= !agree(s, both);
    }
    for (int32_t t = 0; t < s->triangle_count; t++)
        w->is_mixed[weft_root_of(w->panels, t)] |= w->is_mixed[t];
    return true;
}

/* Lists the seed's patch in the queue. Returns its size, and whether it is closed. */
static int32_t spread(const walk *w, int32_t seed, bool *closed) {
    const weft_surface *s = w->surface;
    int32_t count = 1;
    w->queue[0] = seed;
    w->windings[seed] = AS_SEED;
    *closed = true;
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < 3; k++) {
            const int32_t corner = 3 * w->queue[i] + k, edge = s->edges.of_corner[corner];
            *closed &= w->sharers[edge] == 2;
            if (w->sharers[edge] != 2) continue;
            const int32_t *both = s->edges.items[edge].corners,
                          other = both[0] == corner ? both[1] : both[0];
            if (w->windings[other / 3] != UNSEEN) continue;
            w->windings[other / 3] =
                agree(s, both) == (w->windings[corner / 3] == AS_SEED) ? AS_SEED : AGAINST_SEED;
            w->queue[count++] = other / 3;
        }
    return count;
}

static void swap_last_corners(int32_t *corners, int32_t triangle) {
    const int32_t second = corners[3 * triangle + 1];
    corners[3 * triangle + 1] = corners[3 * triangle + 2];
    corners[3 * triangle + 2] = second;
}

static void turn_over(const weft_surface *s, int32_t triangle) {
    swap_last_corners(s->triangles, triangle);
    swap_last_corners(s->sources, triangle);
    if (!s->flat_corners) return;
    vec3 *flat = s->flat_corners + 3 * (ptrdiff_t)triangle;
    const vec3 second = flat[1];
    flat[1] = flat[2];
    flat[2] = second;
}

/* Returns whether it turned any triangle. */
static bool orient_patch(const walk *w, int32_t seed) {
    weft_surface *s = w->surface;
    bool closed = false;
    const int32_t count = spread(w, seed, &closed);
    const vec3 origin = s->points[s->triangles[3 * (ptrdiff_t)seed]];
    double volume = 0, area = 0; /* times 6, and times 2 */
    int32_t votes = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t t = w->queue[i], sign = w->windings[t] == AS_SEED ? 1 : -1;
        const vec3 normal = weft_surface_normal(s, t);
        volume += sign * vec3_dot(normal,
                                  vec3_subtract(s->points[s->triangles[3 * (ptrdiff_t)t]], origin));
        area += vec3_length(normal);
        votes += sign;
    }
    /* A cushion that is sewn flat has no inside to go by. */
    const bool has_inside = closed && fabs(volume) > 1e-9 * area * sqrt(area);
    const winding wrong = (has_inside ? volume > 0 : votes >= 0) ? AGAINST_SEED : AS_SEED;
    const bool is_inside_out = votes == count && wrong == AS_SEED;
    for (int32_t i = 0; i < count; i++) {
        const int32_t t = w->queue[i];
        if (w->windings[t] != wrong) continue;
        turn_over(s, t);
        if (!is_inside_out && !w->is_mixed[weft_root_of(w->panels, t)]) continue;
        if (!w->flipped[s->faces[t]]) s->report.flipped_faces++;
        w->flipped[s->faces[t]] = true;
    }
    return is_inside_out || votes != count;
}

bool weft_orient_surface(weft_surface *surface, weft_arena *arena, const weft_mesh *mesh) {
    const int32_t count = surface->triangle_count;
    weft_edges *edges = &surface->edges;
    if (!weft_find_edges(edges, arena, surface->vertex_count, surface->triangles, count))
        return false;
    const walk w = {surface,
                    WEFT_NEW(arena, int32_t, edges->count),
                    WEFT_NEW(arena, winding, count),
                    WEFT_NEW(arena, int32_t, count),
                    WEFT_NEW(arena, bool, mesh->face_count),
                    WEFT_NEW(arena, int32_t, count),
                    WEFT_NEW(arena, bool, count)};
    if (arena->failed) return false;
    for (int32_t c = 0; c < 3 * count; c++) w.sharers[edges->of_corner[c]]++;
    for (int32_t e = 0; e < edges->count; e++) {
        if (w.sharers[e] == 1) surface->report.boundary_edges++;
        if (w.sharers[e] > 2) surface->report.non_manifold_edges++;
    }
    if (!find_panels(&w, arena, mesh)) return false;
    bool turned = false;
    for (int32_t t = 0; t < count; t++)
        if (w.windings[t] == UNSEEN) turned |= orient_patch(&w, t);
    return !turned ||
           weft_find_edges(edges, arena, surface->vertex_count, surface->triangles, count);
}
