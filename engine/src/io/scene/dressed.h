/* Writes a scene again, with the mesh that its pattern was draped to in that pattern's place. */
#ifndef WEFT_IO_SCENE_DRESSED_H
#define WEFT_IO_SCENE_DRESSED_H

#include "io/yaml/document.h"

/* The files that it names must exist. They are named from the folder of `path`. */
weft_status weft_write_dressed_scene(const weft_node *root, const char *mesh, const char *path,
                                     weft_error *error);

#endif
