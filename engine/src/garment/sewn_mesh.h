/* A panel mesh as the mesh of a cloth. Its arrays are in the arena. Both are false without memory.
 */
#ifndef WEFT_GARMENT_SEWN_MESH_H
#define WEFT_GARMENT_SEWN_MESH_H

#include "garment/panel_mesh.h"
#include "weft/mesh.h"

/* The panels as they are placed, with stitches. */
bool weft_stitch_panels(weft_mesh *mesh, weft_arena *arena, const weft_panel_mesh *panels);

/* One vertex for each joint, at `joints`, with the flat panels for its rest shape. */
bool weft_weld_panels(weft_mesh *mesh, weft_arena *arena, const weft_panel_mesh *panels,
                      const vec3 *joints);

#endif
