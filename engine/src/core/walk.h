/* A visit to each array that a struct owns. One function lists a struct's arrays, and so serves to
 * copy it, to write it as bytes and to read it back. */
#ifndef WEFT_CORE_WALK_H
#define WEFT_CORE_WALK_H

#include "core/memory.h"

#include <stdint.h>

typedef struct weft_array {
    const char *name;
    void *slot; /* the address of the pointer, which is NULL if the array is absent */
    int64_t count;
    size_t item_size;
    weft_arena *arena; /* that holds it, or NULL for the heap */
} weft_array;

/* A walk that `replaces` starts from a shallow copy, and gives it arrays of its own. Once it has
 * failed it gives NULL, so that what it leaves can be released. Any other walk changes nothing. */
typedef struct weft_walk {
    void (*visit)(struct weft_walk *walk, const weft_array *array);
    bool replaces;
    bool
        is_reading; /* from bytes: a pointer says only whether there is an array, until its visit */
    bool failed;
} weft_walk;

weft_walk weft_copying_walk(void);

void *weft_array_items(const weft_array *array);

/* Points it at a copy of so many bytes. On the heap, none are no array. */
void weft_replace_array(weft_walk *walk, const weft_array *array, const void *from, size_t bytes);

/* Comes before the arrays that the arena holds. */
static inline weft_arena *weft_walk_arena(const weft_walk *walk, weft_arena *arena) {
    if (walk->replaces) *arena = (weft_arena){0};
    return arena;
}

#define WEFT_WALK(walk, arena, array, count) \
    (walk)->visit(walk, &(weft_array){#array, &(array), (int64_t)(count), sizeof *(array), arena})

/* One on the heap that grows by WEFT_RESERVE. */
#define WEFT_WALK_GROWING(walk, array, capacity, count)                   \
    do {                                                                  \
        WEFT_WALK(walk, NULL, array, count);                              \
        if ((walk)->replaces) (capacity) = (array) ? (size_t)(count) : 0; \
    } while (0)

void weft_walk_text(weft_walk *walk, weft_arena *arena, const char **text);

#endif
