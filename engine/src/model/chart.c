#include "model/chart.h"

/* With fewer inner edges, even a mesh with seams at them all may be cut as it is meant to be. */
enum { FEWEST_EDGES_OF_SCRAPS = 100 };

const double *weft_uv_at(const weft_surface *surface, const weft_mesh *mesh, int32_t corner) {
    const int32_t uv = mesh->corner_uvs ? mesh->corner_uvs[surface->sources[corner]] : -1;
    return uv >= 0 ? mesh->uvs + 2 * (ptrdiff_t)uv : NULL;
}

vec3 weft_turn_to_grain(const weft_mesh *mesh, double u, double v) {
    const double angle = fmod(mesh->grain, 360) * M_PI / 180, c = cos(angle), s = sin(angle);
    return (vec3){c * u + s * v, c * v - s * u, 0};
}

void weft_write_mesh_uvs(const weft_surface *surface, const weft_mesh *mesh, float *uvs) {
    for (int32_t corner = 0; corner < 3 * surface->triangle_count; corner++) {
        const double *uv = weft_uv_at(surface, mesh, corner);
        for (int32_t k = 0; k < 2; k++) uvs[2 * corner + k] = uv ? (float)uv[k] : 0;
    }
}

/* The change in UV along the edge that a corner faces, from the edge's first end. */
static vec3 uv_step(const weft_surface *s, const weft_mesh *mesh, int32_t corner) {
    const int32_t a = weft_next_corner(corner, 1), b = weft_next_corner(corner, 2);
    const double *from = weft_uv_at(s, mesh, a), *to = weft_uv_at(s, mesh, b);
    const double sign =
        s->triangles[a] == s->edges.items[s->edges.of_corner[corner]].ends[0] ? 1 : -1;
    return from && to ? vec3_scale(sign, (vec3){to[0] - from[0], to[1] - from[1], 0}) : (vec3){0};
}

/* An atlas that is packed for baking turns its scraps every way, and says nothing of the grain. */
static bool is_in_scraps(const weft_surface *s, const weft_mesh *mesh) {
    int32_t inner = 0, turns = 0;
    for (const weft_edge *edge = s->edges.items; edge < s->edges.items + s->edges.count; edge++) {
        if (edge->corners[1] < 0) continue;
        const vec3 step = uv_step(s, mesh, edge->corners[0]);
        inner++;
        if (vec3_distance(step, uv_step(s, mesh, edge->corners[1])) > 0.1 * vec3_length(step))
            turns++;
    }
    return inner >= FEWEST_EDGES_OF_SCRAPS && turns > inner / 4;
}

/* Of the largest component, by size. The biases keep ties clear of the slopes that people choose.
 */
static int32_t largest_axis(vec3 a) {
    const double x = fabs(a.x), y = 0.9 * fabs(a.y), z = 1.1 * fabs(a.z);
    if (y > fmax(x, z)) return 1;
    return x > z ? 0 : 2;
}

/* Weights for the components of a normal. They favour the axis along which most of the surface is
 * seen, so that the projection changes only where that one fails. */
static vec3 favour_main_axis(const weft_surface *s) {
    vec3 seen = {0};
    for (int32_t t = 0; t < s->triangle_count; t++) {
        const vec3 normal = weft_surface_normal(s, t);
        seen = vec3_add(seen, (vec3){fabs(normal.x), fabs(normal.y), fabs(normal.z)});
    }
    double weights[3] = {1, 1, 1};
    weights[largest_axis(seen)] = 4;
    return vec3_from(weights);
}

void weft_write_grain(const weft_surface *surface, const weft_mesh *mesh, float *uvs) {
    const bool serves = surface->flat_corners || (mesh->corner_uvs && !is_in_scraps(surface, mesh));
    const vec3 favour = favour_main_axis(surface), low = vec3_from(surface->report.low);
    const double per_length = 1 / weft_surface_size(surface);
    if (serves) weft_write_mesh_uvs(surface, mesh, uvs);
    for (int32_t first = 0; first < 3 * surface->triangle_count; first += 3) {
        if (serves && weft_uv_at(surface, mesh, first) && weft_uv_at(surface, mesh, first + 1) &&
            weft_uv_at(surface, mesh, first + 2))
            continue;
        const vec3 n = weft_surface_normal(surface, first / 3);
        const int32_t axis = largest_axis((vec3){favour.x * n.x, favour.y * n.y, favour.z * n.z});
        for (ptrdiff_t c = first; c < first + 3; c++) {
            const vec3 p =
                vec3_scale(per_length, vec3_subtract(surface->points[surface->triangles[c]], low));
            uvs[2 * c] = (float)(axis == 1 ? p.x : p.y);
            uvs[2 * c + 1] = (float)(axis == 2 ? p.x : p.z);
        }
    }
    for (float *uv = uvs; mesh->grain != 0 && uv < uvs + 6 * (ptrdiff_t)surface->triangle_count;
         uv += 2) {
        const vec3 turned = weft_turn_to_grain(mesh, uv[0], uv[1]);
        uv[0] = (float)turned.x;
        uv[1] = (float)turned.y;
    }
}
