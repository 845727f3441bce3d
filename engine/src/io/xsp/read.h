/* Loading a scene of xspringies. */
#ifndef WEFT_IO_XSP_READ_H
#define WEFT_IO_XSP_READ_H

#include "weft/files.h"

/* Fills an empty 2D world. The file may be gzipped. */
weft_status weft_xsp_read(const char *path, const weft_load_options *options, weft_world *world,
                          weft_error *error);

#endif
