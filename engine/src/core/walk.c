#include "core/walk.h"

#include <string.h>

void *weft_array_items(const weft_array *array) {
    void *items = NULL;
    memcpy(&items, array->slot, sizeof items);
    return items;
}

void weft_replace_array(weft_walk *walk, const weft_array *array, const void *from, size_t bytes) {
    void *items = NULL;
    if (!walk->failed && from && (array->arena || bytes > 0)) {
        items =
            array->arena ? weft_arena_allocate(array->arena, bytes, 1) : weft_allocate(bytes, 1);
        walk->failed = !items;
    }
    if (items) memcpy(items, from, bytes);
    memcpy(array->slot, &items, sizeof items);
}

static void copy_array(weft_walk *walk, const weft_array *array) {
    weft_replace_array(walk, array, weft_array_items(array), array->count * array->item_size);
}

weft_walk weft_copying_walk(void) {
    return (weft_walk){copy_array, .replaces = true};
}

void weft_walk_text(weft_walk *walk, weft_arena *arena, const char **text) {
    WEFT_WALK(walk, arena, *text, *text && !walk->is_reading ? strlen(*text) + 1 : 0);
}
