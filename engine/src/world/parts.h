/* Where the structs that have tables are in a world, and under which paths. */
#ifndef WEFT_WORLD_PARTS_H
#define WEFT_WORLD_PARTS_H

#include "core/export.h"
#include "world/tables.h"

enum { WEFT_MOST_ITEMS = 3, WEFT_LONGEST_PATH = 256 };

typedef struct weft_address weft_address;

typedef struct weft_part {
    const char *path; /* with * for the number of each item: "colliders.*.motion" */
    const weft_table *table;
    weft_status (*get)(const weft_world *world, const weft_address *at, void *self,
                       weft_error *error);
    /* NULL if it cannot change. */
    weft_status (*set)(weft_world *world, const weft_address *at, const void *self,
                       weft_error *error);
    int32_t (*count)(const weft_world *world); /* of the first items; NULL if none is listed */
    int32_t first_listed;                      /* of the second items */
    const weft_surrounding *surrounding;       /* or NULL */
} weft_part;

/* One struct of a world. */
struct weft_address {
    weft_part part;
    int32_t items[WEFT_MOST_ITEMS];
};

int32_t weft_part_count(void);
weft_part weft_part_at(int32_t index);

/* The number of * in its path. */
int32_t weft_count_items(const weft_part *part);

/* Starts `self` from its defaults, and fills it. */
weft_status weft_fetch(const weft_world *world, const weft_address *at, weft_any_struct *self,
                       weft_error *error);

/* The full path of a key. With no world, items are *. */
void weft_spell_path(const weft_world *world, const weft_address *at, const char *key, char *path,
                     size_t capacity);

/* Visits the rows that count in each struct of a world, but for particles and springs. Of one that
 * is switched off, that is the switch. Stops at a failure. */
typedef weft_status weft_field_visitor(const weft_world *world, const weft_address *at,
                                       const weft_field *row, const void *self, void *context);
weft_status weft_visit_fields(const weft_world *world, weft_field_visitor *visit, void *context);

/* Refuses a value that the tables do not allow on the GPU, among the settings or else among the
 * rest. */
WEFT_FOR_GPU weft_status weft_check_gpu_values(const weft_world *world, bool settings,
                                               weft_error *error);

#endif
