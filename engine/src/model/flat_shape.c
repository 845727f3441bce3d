#include "model/flat_shape.h"

#include "model/chart.h"
#include "model/sets.h"

/* Two lengths that differ by less than this share are one length, twice rounded. */
static const double ROUNDING = 1e-9;

bool weft_cut_flat(weft_surface *surface, weft_arena *arena, const weft_mesh *mesh) {
    const int32_t count = 3 * surface->triangle_count;
    vec3 *flat = surface->flat_corners = WEFT_NEW(arena, vec3, count);
    if (!flat) return false;
    double area = 0;
    for (int32_t c = 0; c < count; c++) {
        const double *uv = weft_uv_at(surface, mesh, c);
        const double *origin = weft_uv_at(surface, mesh, c - c % 3);
        flat[c] = weft_turn_to_grain(mesh, uv[0] - origin[0], uv[1] - origin[1]);
        if (c % 3 == 2) area += vec3_length(vec3_cross(flat[c - 1], flat[c])) / 2;
    }
    surface->matching_uv_scale = area > 0 ? sqrt(surface->report.area / area) : 1;
    const double scale = mesh->uv_scale == WEFT_AUTO ? surface->matching_uv_scale : mesh->uv_scale;
    for (int32_t c = 0; c < count; c++) flat[c] = vec3_scale(scale, flat[c]);
    return true;
}

/* The corners round a vertex are one fan as far as their edges agree in length. A gather reaches
 * the whole fan of its longer side, as it would the vertex of a panel that is stitched on. */
const double *weft_find_welded_gathers(const weft_cloth_record *cloth, weft_arena *arena) {
    const int32_t count = 3 * cloth->view.triangle_count, *vertices = cloth->view.triangles;
    const double *lengths = cloth->view.rest_lengths;
    double *kept = WEFT_NEW(arena, double, count);
    double *shortest = WEFT_NEW(arena, double, cloth->edges.count);
    int32_t *fans = WEFT_NEW(arena, int32_t, count);
    if (arena->failed) return NULL;
    for (int32_t e = 0; e < cloth->edges.count; e++) shortest[e] = INFINITY;
    for (int32_t c = 0; c < count; c++) {
        double *least = &shortest[cloth->edges.of_corner[c]];
        *least = fmin(*least, lengths[c]);
        kept[c] = 1;
        fans[c] = c;
    }
    for (int32_t e = 0; e < cloth->edges.count; e++) {
        const int32_t *tips = cloth->edges.items[e].corners;
        if (tips[1] < 0 || fabs(lengths[tips[0]] - lengths[tips[1]]) > ROUNDING * shortest[e])
            continue;
        for (int32_t i = 1; i < 3; i++)
            for (int32_t j = 1; j < 3; j++) {
                const int32_t a = weft_next_corner(tips[0], i), b = weft_next_corner(tips[1], j);
                if (vertices[a] == vertices[b]) weft_unite(fans, a, b);
            }
    }
    for (int32_t c = 0; c < count; c++) {
        const double least = shortest[cloth->edges.of_corner[c]];
        for (int32_t end = 1; end < 3 && lengths[c] - least > ROUNDING * least; end++) {
            double *share = &kept[weft_root_of(fans, weft_next_corner(c, end))];
            *share = fmin(*share, least / lengths[c]);
        }
    }
    for (int32_t c = 0; c < count; c++) kept[c] = kept[weft_root_of(fans, c)];
    return kept;
}
