/* Saving a 2D world as a scene of xspringies. */
#ifndef WEFT_IO_XSP_WRITE_H
#define WEFT_IO_XSP_WRITE_H

#include "weft/base.h"

#include <zlib.h>

/* Whether saving numbers the masses from 1 instead of keeping their ids. The original reads `cent`
 * as a place in the file and Weft reads it as an id, so the two must agree. */
bool weft_xsp_renumbers(const weft_world *world);

/* The caller is in the "C" locale, and asks the file whether a write failed. */
void weft_xsp_write(gzFile file, weft_world *world);

#endif
