/* What all kinds of cloth share. */
#ifndef WEFT_WORLD_CLOTH_H
#define WEFT_WORLD_CLOTH_H

#include "world/world.h"

/* Checks a caller's material, and fills in what an older caller lacks. */
weft_status weft_read_material(const weft_material *from, weft_material *material,
                               weft_error *error);

/* Gives a cloth's springs the constants of its material. */
void weft_tune_springs(weft_description *description, const weft_cloth_record *cloth);

#endif
