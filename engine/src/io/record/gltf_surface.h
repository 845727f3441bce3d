/* A cloth as glTF wants it: triangles, with one UV and one normal for each vertex.
 *
 * The first vertices are the cloth's particles, in their order. A particle on a UV seam has a
 * further vertex, after those, for each further UV. */
#ifndef WEFT_IO_RECORD_GLTF_SURFACE_H
#define WEFT_IO_RECORD_GLTF_SURFACE_H

#include "core/memory.h"
#include "core/vec3.h"
#include "io/record/excerpt.h"
#include "weft/look.h"

typedef struct weft_gltf_surface {
    int32_t number; /* of the cloth in its world */
    size_t offset;  /* of its first coordinate in the excerpt's arrays */
    int32_t particle_count, vertex_count, corner_count;
    int32_t *corners;   /* [corner_count]: vertices, three to a triangle */
    int32_t *particles; /* [vertex_count] */
    float *uvs;         /* [vertex_count][2] with v upwards, or NULL */
    weft_look look;
} weft_gltf_surface;

/* False for want of memory. */
bool weft_gltf_surface_build(weft_gltf_surface *surface, const weft_excerpt_cloth *cloth,
                             weft_arena *arena);

/* Unit normals, weighted by area and smooth across seams. Both arrays are by particle. */
void weft_gltf_surface_normals(const weft_gltf_surface *surface, const double *positions,
                               double *normals);

#endif
