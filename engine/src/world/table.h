/* A table has a row for each plain field of a public struct. Checks, edits, scenes, paths,
 * fingerprints and the GPU's support all read it, so a new field needs only its row. Each table
 * stands beside its struct's setter. Defaults come from the struct's WEFT_*_INIT. */
#ifndef WEFT_WORLD_TABLE_H
#define WEFT_WORLD_TABLE_H

#include "core/memory.h"
#include "model/edits.h"
#include "weft/base.h"

#include <math.h>

typedef enum weft_storage {
    WEFT_STORED_DOUBLE,
    WEFT_STORED_BOOL,
    WEFT_STORED_INT32, /* and enums */
    WEFT_STORED_INT64
} weft_storage;

typedef struct weft_member {
    size_t offset, size;
    weft_storage storage; /* of its components, if it is an array */
} weft_member;

/* clang-format off */
#define WEFT_MEMBER(type, name) \
    .member = {offsetof(type, name), sizeof((type){0}.name), _Generic((type){0}.name, \
        double: WEFT_STORED_DOUBLE, double *: WEFT_STORED_DOUBLE, bool: WEFT_STORED_BOOL, \
        int64_t: WEFT_STORED_INT64, uint64_t: WEFT_STORED_INT64, default: WEFT_STORED_INT32)}

/* Of each component, which is also finite. */
typedef struct weft_bounds {
    double low, high;
    bool above_low, below_high; /* the bound itself is refused */
} weft_bounds;

#define WEFT_ANY {-INFINITY, INFINITY, false, false}
#define WEFT_POSITIVE {0, INFINITY, true, false}
#define WEFT_BETWEEN(low, high) {low, high, true, true}
#define WEFT_FROM(low, high) {low, high, false, false}
#define WEFT_FROM_UP_TO(low, high) {low, high, false, true}
#define WEFT_NOT_NEGATIVE {0, INFINITY, false, false}
/* clang-format on */

enum {
    WEFT_OR_AUTO = 1 << 0,  /* WEFT_AUTO is allowed too */
    WEFT_VECTOR = 1 << 1,   /* it has as many components as the world has dimensions */
    WEFT_ANY_Z = 1 << 2,    /* a vector whose z need not be 0 in 2D */
    WEFT_NOT_ZERO = 1 << 3, /* a direction */
    WEFT_ANGLES = 1 << 4,   /* about x, y and z; in 2D one number is that about z */
    WEFT_PER_AXIS = 1 << 5, /* warp and weft; one number serves both */
    WEFT_TRISTATE = 1 << 6, /* an integer that is a flag or WEFT_AUTO */
    WEFT_REQUIRED = 1 << 7, /* a scene that gives its map must give it */
    WEFT_NO_KEY = 1 << 8,   /* it has no key of its own in a scene, and no path */
    WEFT_SWITCH = 1 << 9,   /* the first row: while it is off, no other has any effect */
    WEFT_ON_GPU = 1 << 10,  /* the GPU runs any value; of other rows only the default, or "off" */
    WEFT_JUMPS_AT_ZERO = 1 << 11, /* 0 stands for something else than a small value does */
    WEFT_COSTLY = 1 << 12         /* unless it is 0. Then it has a gradient only on request */
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order of a row */
typedef struct weft_field {
    weft_member member;
    const char *key; /* in a scene, below the struct's own: "period", or "gusts.period" */
    const char *unit;
    weft_bounds bounds;
    weft_edits edits; /* what a change touches */
    const char *description;

    uint32_t traits;
    double usual[2];                      /* the span of a slider; both 0 for none */
    uint32_t variants;                    /* bit v says that it counts in variant v; 0 for all */
    weft_edits switch_edits;              /* what a change to or from 0 touches besides */
    double implied;                       /* unless 0, its default in a scene that gives its map */
    const char *(*choice)(int32_t index); /* names its values; NULL past the last */
    /* Unless 0, the offset of a second component that came later than the first. A 0 there
     * stands for the same as the first, as in a struct that an older program has filled. */
    size_t second;
    /* What its bounds cannot say. All fields of `self` are within theirs. */
    weft_status (*rule)(const weft_world *world, const void *self, weft_error *error);
} weft_field;

typedef struct weft_table {
    const char *type; /* the struct's name */
    size_t size;
    const void *defaults;
    const weft_field *rows;
    int32_t count;
    int32_t (*variant_of)(const void *self);    /* such as a collider's shape; or NULL */
    const char *(*variant_name)(int32_t index); /* its key in a scene */
} weft_table;

/* NOLINTBEGIN(bugprone-macro-parentheses): `init` is in braces */
#define WEFT_TABLE(type_name, init, fields)                                            \
    .type = #type_name, .size = sizeof(type_name), .defaults = &(const type_name)init, \
    .rows = (fields), .count = WEFT_COUNT_OF(fields)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Holds any struct that has a table. */
typedef union weft_any_struct {
    max_align_t alignment;
    char bytes[1024];
} weft_any_struct;

int32_t weft_component_count(const weft_field *row);
double weft_component(const weft_field *row, const void *self, int32_t index);
void weft_set_component(const weft_field *row, void *self, int32_t index, double value);

/* What a row's `second` stores for this value. */
double weft_second_component(double first, double second);

bool weft_same_field(const weft_field *row, const void *a, const void *b);

/* Whether the row belongs to the variant that `self` is. */
bool weft_field_counts(const weft_table *table, const weft_field *row, const void *self);

bool weft_is_switched_off(const weft_table *table, const void *self);

/* `name` is for the message. */
weft_status weft_check_number(const weft_field *row, const char *name, double value,
                              weft_error *error);
weft_status weft_check_bounds(const weft_field *row, const char *name, const void *self,
                              int32_t dimensions, weft_error *error);

/* Checks the bounds of the rows that count, and then their rules. `culprit`, unless it is NULL,
 * gets the row that fails. With no world there are three dimensions. */
weft_status weft_check_fields(const weft_table *table, const weft_world *world, const void *self,
                              const weft_field **culprit, weft_error *error);

/* Copies a caller's struct over `self`, which holds what an older caller lacks, and checks it. */
weft_status weft_read_fields(const weft_table *table, const weft_world *world, const void *from,
                             void *self, weft_error *error);

/* What it touches to replace `before` by `after`. */
weft_edits weft_edits_between(const weft_table *table, const void *before, const void *after);

#endif
