/* Puts a pattern's panels on a body: sewn, hanging about as they will, and clear of the body and of
 * each other. y is up. */
#ifndef WEFT_GARMENT_DRESSING_H
#define WEFT_GARMENT_DRESSING_H

#include "garment/dressing_body.h"

/* Writes where each joint ends. `cancel` may be NULL. */
weft_status weft_dress(const weft_panel_mesh *mesh, const weft_body *body, bool (*cancel)(void *),
                       void *user, vec3 *joints, weft_error *error);

#endif
