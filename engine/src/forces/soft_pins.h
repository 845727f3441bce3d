/* The law of a soft pin. */
#ifndef WEFT_FORCES_SOFT_PINS_H
#define WEFT_FORCES_SOFT_PINS_H

#include "model/attachment.h"
#include "model/evaluation.h"

/* N: on its row. The cursor is at the evaluation's time. */
vec3 weft_soft_pin_pull(weft_drive_cursor *cursor, const weft_layout *layout,
                        const weft_evaluation *at, int32_t row);

#endif
