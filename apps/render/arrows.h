/* The forces on a world's colliders and pins, and where to draw them. */
#ifndef RENDER_ARROWS_H
#define RENDER_ARROWS_H

#include "render/geometry.h"
#include "weft/weft.h"

typedef struct render_arrow {
    vec3 place, force; /* N */
    bool pushes;       /* it ends at its place, and does not start there */
} render_arrow;

/* A zeroed list is empty. */
typedef struct arrow_list {
    render_arrow *items;
    int32_t count, capacity;
} arrow_list;

/* One for each pin that bears a load, and one for each collider, in the middle of its contacts. A
 * world that has not measured its forces has none. Both are false when out of memory. */
bool arrows_capture(arrow_list *arrows, const weft_world *world);
bool arrows_resize(arrow_list *arrows, int32_t count);

void arrows_release(arrow_list *arrows);

#endif
