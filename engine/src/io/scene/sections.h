/* Readers of the top-level keys of a scene. They change the world and have no target. */
#ifndef WEFT_IO_SCENE_SECTIONS_H
#define WEFT_IO_SCENE_SECTIONS_H

#include "io/scene/reader.h"

weft_node_reader weft_read_simulation;

weft_node_reader weft_read_gravity;
weft_node_reader weft_read_viscosity;
weft_node_reader weft_read_pairwise;
weft_node_reader weft_read_walls;        /* a new box, whose sides are on unless turned off */
weft_node_reader weft_read_wall_changes; /* to the box that the world has */
weft_node_reader weft_read_probe;
weft_node_reader weft_read_pull;
weft_node_reader weft_read_camera;
weft_node_reader weft_read_wind;
weft_node_reader weft_read_colliders;

weft_node_reader weft_read_particles;
weft_node_reader weft_read_springs;
weft_node_reader weft_read_cloths;

#endif
