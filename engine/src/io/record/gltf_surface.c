#include "io/record/gltf_surface.h"

#include <string.h>

enum { UNUSED = 0, LAST = -1 };

/* `next` chains the vertices of a particle. It is UNUSED until the particle has its first UV. */
static int32_t find_vertex(weft_gltf_surface *surface, int32_t *next, int32_t particle,
                           const float uv[2]) {
    int32_t vertex = particle;
    while (next[vertex] != UNUSED) {
        const float *known = &surface->uvs[2 * (size_t)vertex];
        if (known[0] == uv[0] && known[1] == uv[1]) return vertex;
        if (next[vertex] == LAST) next[vertex] = surface->vertex_count++;
        vertex = next[vertex];
    }
    next[vertex] = LAST;
    surface->particles[vertex] = particle;
    memcpy(&surface->uvs[2 * (size_t)vertex], uv, sizeof(float[2]));
    return vertex;
}

bool weft_gltf_surface_build(weft_gltf_surface *surface, const weft_excerpt_cloth *cloth,
                             weft_arena *arena) {
    const weft_cloth *view = &cloth->view;
    const int32_t corner_count = 3 * view->triangle_count;
    const bool has_uvs = view->mesh_uvs != NULL;
    const size_t most_vertices = (size_t)view->particle_count + (has_uvs ? corner_count : 0);
    *surface = (weft_gltf_surface){
        .number = cloth->number,
        .offset = cloth->offset,
        .particle_count = view->particle_count,
        .vertex_count = view->particle_count,
        .corner_count = corner_count,
        .corners = WEFT_COPY(arena, view->triangles, corner_count),
        .particles = WEFT_NEW(arena, int32_t, most_vertices),
        .uvs = has_uvs ? WEFT_NEW(arena, float, 2 * most_vertices) : NULL,
        .look = WEFT_LOOK_INIT,
    };
    int32_t *next = WEFT_NEW(arena, int32_t, most_vertices);
    if (arena->failed) return false;
    for (int32_t i = 0; i < view->particle_count; i++) surface->particles[i] = i;
    if (!has_uvs) return true;
    for (int32_t c = 0; c < corner_count; c++)
        surface->corners[c] =
            find_vertex(surface, next, view->triangles[c], &view->mesh_uvs[2 * (size_t)c]);
    return true;
}

void weft_gltf_surface_normals(const weft_gltf_surface *surface, const double *positions,
                               double *normals) {
    memset(normals, 0, surface->particle_count * sizeof(double[3]));
    for (int32_t c = 0; c < surface->corner_count; c += 3) {
        size_t at[3];
        for (int k = 0; k < 3; k++) at[k] = 3 * (size_t)surface->particles[surface->corners[c + k]];
        const vec3 origin = vec3_from(positions + at[0]);
        const vec3 area = vec3_cross(vec3_subtract(vec3_from(positions + at[1]), origin),
                                     vec3_subtract(vec3_from(positions + at[2]), origin));
        for (int k = 0; k < 3; k++)
            vec3_store(normals + at[k], 1, vec3_add(vec3_from(normals + at[k]), area));
    }
    /* A particle with no area around it must have a unit normal too. */
    for (size_t i = 0; i < 3 * (size_t)surface->particle_count; i += 3) {
        const vec3 sum = vec3_from(normals + i);
        vec3_store(normals + i, 1, vec3_length(sum) > 1e-100 ? vec3_unit(sum) : (vec3){0, 1, 0});
    }
}
