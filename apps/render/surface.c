#include "render/surface.h"

#include <stdlib.h>

static metric metric_of(const vec3 *positions, const snapshot_corner corners[3]) {
    const vec3 origin = positions[corners[0].particle];
    return metric_of_edges(vec3_sub(positions[corners[1].particle], origin),
                           vec3_sub(positions[corners[2].particle], origin));
}

/* The squares of the principal stretches are the eigenvalues of rest^-1 now. */
static double largest_strain(metric rest, metric now) {
    const double mean =
        (0.5 * (rest.bb * now.aa + rest.aa * now.bb) - rest.ab * now.ab) / metric_determinant(rest);
    const double product = metric_determinant(now) / metric_determinant(rest);
    return sqrt(mean + sqrt(fmax(mean * mean - product, 0))) - 1;
}

/* `next` chains the vertices of one particle: -1 ends a chain, and 0 is a vertex not yet in use. */
static int32_t vertex_for(render_surface *surface, int32_t *next, snapshot_corner corner) {
    int32_t vertex = corner.particle;
    while (next[vertex] != 0) {
        const snapshot_corner *known = &surface->vertices[vertex];
        if (known->uv[0] == corner.uv[0] && known->uv[1] == corner.uv[1] &&
            known->seams == corner.seams)
            return vertex;
        if (next[vertex] < 0) next[vertex] = surface->vertex_count++;
        vertex = next[vertex];
    }
    next[vertex] = -1;
    surface->vertices[vertex] = corner;
    return vertex;
}

static void measure_rest_shape(render_surface *surface, const snapshot *shot) {
    for (int32_t t = 0; t < shot->triangle_count; t++) {
        const snapshot_corner *corners = &shot->corners[3 * (size_t)t];
        const metric rest = shot->rest_shapes[t];
        surface->edge_length += sqrt(rest.aa) / shot->triangle_count;
        for (int k = 0; k < 3; k++)
            surface->rest_areas[corners[k].particle] += (float)metric_area(rest);
    }
}

bool surface_build(render_surface *surface, const snapshot *shot) {
    const size_t corner_count = 3 * (size_t)shot->triangle_count;
    const size_t most_vertices = shot->particle_count + corner_count;
    surface_release(surface);
    surface->vertex_count = shot->particle_count;
    surface->vertices = calloc(most_vertices, sizeof *surface->vertices);
    surface->indices = calloc(corner_count, sizeof *surface->indices);
    surface->rest_areas = calloc(shot->particle_count, sizeof *surface->rest_areas);
    int32_t *next = calloc(most_vertices, sizeof *next);
    if (surface->vertices && surface->indices && surface->rest_areas && next) {
        for (size_t k = 0; k < corner_count; k++)
            surface->indices[k] = vertex_for(surface, next, shot->corners[k]);
        measure_rest_shape(surface, shot);
        surface->points = calloc(shot->particle_count, sizeof *surface->points);
    }
    free(next);
    return surface->points != NULL;
}

void surface_release(render_surface *surface) {
    free(surface->vertices);
    free(surface->points);
    free(surface->indices);
    free(surface->rest_areas);
    *surface = (render_surface){0};
}

static void add_normals(surface_point *points, const snapshot *shot) {
    for (int32_t t = 0; t < shot->triangle_count; t++) {
        const snapshot_corner *corners = &shot->corners[3 * (size_t)t];
        const vec3 origin = shot->positions[corners[0].particle];
        float normal[3];
        vec3_store_float(vec3_cross(vec3_sub(shot->positions[corners[1].particle], origin),
                                    vec3_sub(shot->positions[corners[2].particle], origin)),
                         normal);
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                points[corners[k].particle].normal[axis] += normal[axis];
    }
}

static void add_strains(render_surface *surface, const snapshot *shot) {
    for (int32_t t = 0; t < shot->triangle_count; t++) {
        const snapshot_corner *corners = &shot->corners[3 * (size_t)t];
        const metric rest = shot->rest_shapes[t];
        const double area = metric_area(rest);
        if (area == 0) continue;
        const double weighted = area * largest_strain(rest, metric_of(shot->positions, corners));
        for (int k = 0; k < 3; k++)
            surface->points[corners[k].particle].strain +=
                (float)weighted / surface->rest_areas[corners[k].particle];
    }
}

void surface_update(render_surface *surface, const snapshot *shot, bool with_strain) {
    surface_point *points = surface->points;
    for (int32_t i = 0; i < shot->particle_count; i++) {
        points[i] = (surface_point){0};
        vec3_store_float(shot->positions[i], points[i].position);
    }
    add_normals(points, shot);
    if (with_strain) add_strains(surface, shot);
}
