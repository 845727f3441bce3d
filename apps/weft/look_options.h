/* From the options of a command line to the size and the style of a picture. */
#ifndef WEFT_APP_LOOK_OPTIONS_H
#define WEFT_APP_LOOK_OPTIONS_H

#include "options.h"
#include "render/camera.h"
#include "render/style.h"

typedef struct look {
    render_viewport size; /* 1280 x 720 unless given */
    render_style style;
} look;

/* Reads the options of OPTIONS_LOOK, and prints what is wrong with them. */
exit_status look_read(const options *given, look *chosen);

#endif
