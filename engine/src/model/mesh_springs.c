#include "model/mesh_springs.h"

#include "model/rest_shape.h"
#include "model/weld.h"

static void add(weft_spring_list *springs, int32_t a, int32_t b, double rest,
                weft_spring_role role) {
    if (a == b) return;
    springs->items[springs->count++] =
        (weft_spring_record){.ends = {a, b}, .rest = rest, .role = role};
}

/* Between two corners that face one edge. Flat triangles are laid side by side. */
static void add_across(weft_spring_list *springs, const weft_cloth_record *cloth, int32_t own,
                       int32_t other, weft_spring_role role) {
    const int32_t *vertices = cloth->view.triangles, a = vertices[own], b = vertices[other];
    const bool runs_alike =
        vertices[weft_next_corner(own, 1)] == vertices[weft_next_corner(other, 1)];
    add(springs, a, b,
        cloth->flat_corners ? weft_span_between(weft_place_tip(cloth, own, 0.5),
                                                weft_place_tip(cloth, other, 0.5), runs_alike, 0)
                            : weft_rest_distance(cloth, a, b),
        role);
}

/* A vertex that lies on a thin triangle's long edge could leave that edge sideways, and stretch the
 * ties along it by next to nothing. So it is tied to the far corner of the triangle beyond. */
static void tie_middle(weft_spring_list *springs, const weft_cloth_record *cloth,
                       const weft_surface *s, int32_t triangle, const int32_t *sound_corners) {
    const int32_t middle = weft_widest_corner(s, triangle);
    const int32_t beyond = sound_corners[s->edges.of_corner[middle]] - 1;
    const double nearest = fmin(weft_facing_length(s, weft_next_corner(middle, 1)),
                                weft_facing_length(s, weft_next_corner(middle, 2)));
    if (beyond >= 0 && nearest > WEFT_THIN * weft_facing_length(s, middle))
        add_across(springs, cloth, middle, beyond, WEFT_TIE);
}

/* Only those that are not edges already. */
static bool tie_lines(weft_spring_list *springs, weft_arena *arena, const weft_surface *s) {
    if (s->line_count == 0) return true;
    const int32_t known = s->edges.count, count = known + s->line_count;
    int32_t *ends = WEFT_NEW(arena, int32_t, 2 * (size_t)count);
    bool *repeats = WEFT_NEW(arena, bool, count);
    if (arena->failed) return false;
    for (int32_t e = 0; e < known; e++)
        for (int32_t k = 0; k < 2; k++) ends[2 * e + k] = s->edges.items[e].ends[k];
    for (int32_t i = 0; i < 2 * s->line_count; i++) ends[2 * known + i] = s->lines[i];
    if (!weft_find_repeats((weft_lists){count, ends, NULL, 2}, s->vertex_count, repeats))
        return false;
    for (ptrdiff_t i = known; i < count; i++)
        if (!repeats[i])
            add(springs, ends[2 * i], ends[2 * i + 1],
                vec3_distance(s->points[ends[2 * i]], s->points[ends[2 * i + 1]]), WEFT_TIE);
    return true;
}

bool weft_list_mesh_springs(weft_spring_list *springs, weft_arena *arena,
                            const weft_surface *surface, const weft_cloth_record *cloth) {
    const bool is_fabric = cloth->material.fabric_count > 0;
    const weft_edges *edges = &surface->edges;
    const size_t most =
        (is_fabric ? 0 : 2 * (size_t)edges->count) + 4 * (size_t)surface->report.thin_triangles;
    *springs = (weft_spring_list){.items = WEFT_NEW(arena, weft_spring_record, most)};
    /* [edge] 1 + a corner that faces it in a triangle that is not thin, or 0 */
    int32_t *sound_corners = WEFT_NEW(arena, int32_t, edges->count);
    if (arena->failed) return false;
    for (int32_t c = 0; c < 3 * surface->triangle_count; c++)
        if (!surface->thin[c / 3]) sound_corners[edges->of_corner[c]] = c + 1;
    for (int32_t e = 0; e < edges->count; e++) {
        const int32_t *ends = edges->items[e].ends, *tips = edges->items[e].corners;
        if (!sound_corners[e]) add(springs, ends[0], ends[1], weft_rest_length(cloth, e), WEFT_TIE);
        if (!sound_corners[e] || is_fabric) continue;
        add(springs, ends[0], ends[1], weft_rest_length(cloth, e), WEFT_STRUCTURAL);
        if (tips[1] >= 0 && !surface->thin[tips[0] / 3] && !surface->thin[tips[1] / 3])
            add_across(springs, cloth, tips[0], tips[1], WEFT_BEND);
    }
    for (int32_t t = 0; t < surface->triangle_count; t++)
        if (surface->thin[t]) tie_middle(springs, cloth, surface, t, sound_corners);
    return tie_lines(springs, arena, surface);
}
