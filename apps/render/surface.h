/* The cloths of a snapshot as one indexed mesh. Vertex i is particle i; where a particle's corners
 * differ, as on a seam, further vertices follow. */
#ifndef RENDER_SURFACE_H
#define RENDER_SURFACE_H

#include "render/snapshot.h"

/* What changes from frame to frame, as weft_gpu_write_points also writes it. */
typedef struct surface_point {
    float position[3];
    float normal[3]; /* of any length */
    float strain;
} surface_point;

/* A zeroed surface is empty. */
typedef struct render_surface {
    int32_t vertex_count;
    snapshot_corner *vertices; /* [vertex_count] */
    surface_point *points;     /* [particle_count] */
    uint32_t *indices;         /* [triangle_count][3] */
    float *rest_areas;         /* [particle_count]: of the triangles around each */
    double edge_length;        /* the mean, at rest */
} render_surface;

/* For the snapshot's revision, which must have triangles. False when out of memory. */
bool surface_build(render_surface *surface, const snapshot *shot);

void surface_release(render_surface *surface);

/* A particle's normal and strain are the means of its triangles', weighted by area. A triangle's
 * strain is that of the direction in which it is stretched most. */
void surface_update(render_surface *surface, const snapshot *shot, bool with_strain);

#endif
