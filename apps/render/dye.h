/* The colours of a cloth. */
#ifndef RENDER_DYE_H
#define RENDER_DYE_H

#include "render/style.h"
#include "weft/look.h"

typedef struct render_dye {
    render_color front, back;
    bool is_solid; /* every thread has it, and not only the stripes of a gingham */
} render_dye;

/* The look's own colour. Without one, a lone cloth is red and blue, and each of several has a hue
 * that is darker on the back. */
render_dye dye_of(const weft_look *look, int32_t cloth, int32_t cloth_count);

#endif
