/* The parts of weft info. */
#ifndef WEFT_APP_INFO_H
#define WEFT_APP_INFO_H

#include "scene.h"
#include "weft/mesh.h"

/* Starts a line of a description. */
void print_label(const char *label);

/* An OBJ file, placed and welded as any overrides say. */
exit_status describe_mesh(const char *path, const options *given);

/* A .glb or .gltf file. */
exit_status describe_gltf(const char *path, const options *given);

/* Lines for a mesh's pieces, bounds and size. */
void print_extent(const weft_mesh_report *report);
json_t *bounds_as_json(const weft_mesh_report *report);

/* The presets as a table, with units. */
void print_fabrics(void);

/* Lines for a cloth's fabrics and pressure. */
void print_material(const weft_material *material);

/* A line for each value of a world, or for each parameter that there is. */
void print_values(const weft_world *world);
void print_parameters(void);

/* The values whose paths start with the prefix, by the rest of their paths. */
json_t *values_as_json(const weft_world *world, const char *prefix);
json_t *fabric_as_json(const weft_fabric *fabric);
json_t *parameters_as_json(void);
json_t *scene_as_json(const weft_world *world);
json_t *program_as_json(void);

#endif
