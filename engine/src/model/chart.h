/* UVs for the corners of a surface's triangles. Those that are written are [triangle][3][2]. */
#ifndef WEFT_MODEL_CHART_H
#define WEFT_MODEL_CHART_H

#include "model/surface.h"

/* NULL if it has none. */
const double *weft_uv_at(const weft_surface *surface, const weft_mesh *mesh, int32_t corner);

/* From UVs to axes in which the warp is along x. */
vec3 weft_turn_to_grain(const weft_mesh *mesh, double u, double v);

/* The mesh's own, and 0 where a corner has none. It must have corner_uvs. */
void weft_write_mesh_uvs(const weft_surface *surface, const weft_mesh *mesh, float *uvs);

/* Those that give the grain: the mesh's own where they serve, and otherwise a projection in which u
 * runs up, or along x where the cloth is level. Either is turned by the mesh's grain. */
void weft_write_grain(const weft_surface *surface, const weft_mesh *mesh, float *uvs);

#endif
