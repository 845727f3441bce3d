/* A cloth's parameters reach its dearest forces only through numbers that are worked out for each
 * triangle, hinge or row: their constants. The pass sums the virtual work's derivatives by those as
 * it goes. A parameter then costs these forces one update, however many steps there are. */
#ifndef WEFT_GRADIENT_CONSTANTS_H
#define WEFT_GRADIENT_CONSTANTS_H

#include "world/mechanics.h"

/* Those that can change a constant. */
#define WEFT_EDITS_OF_CLOTH (WEFT_EDIT_PARTICLES | WEFT_EDIT_SPRINGS | WEFT_EDIT_MATERIALS)

typedef struct weft_constants {
    const weft_mechanics *mechanics; /* NULL if no gradient needs them */
    size_t *first;                   /* [term + 1] into these; the contacts' are not a term's */
    size_t count;
    double *slopes, *unnudged, *nudged;
    int32_t *rows;
} weft_constants;

/* False without memory. */
bool weft_constants_create(weft_constants *self, weft_arena *arena,
                           const weft_mechanics *mechanics);

/* Adds those of one stage's acting terms. */
void weft_add_slopes(const weft_constants *self, const weft_evaluation *at,
                     const double *multiplier, double gamma);

/* The contacts' constants are these of each row, and then each cloth's friction. */
typedef enum weft_row_constant {
    WEFT_ROW_MASS,
    WEFT_ROW_FRICTION,
    WEFT_ROW_RADIUS,
    WEFT_ROW_SPRINGS,
    WEFT_ROW_CONSTANTS
} weft_row_constant;

/* Where such a constant is kept, and where its slope is. For WEFT_ROW_CONSTANTS, the index is a
 * cloth's. */
double *weft_contact_constant(const weft_constants *self, weft_row_constant kind, int32_t index);
double *weft_contact_slope(const weft_constants *self, weft_row_constant kind, int32_t index);

/* Comes before the first nudge. */
void weft_note_constants(const weft_constants *self);

/* Adds to work[row] the slopes times the constants' changes since then. */
void weft_add_work_of_constants(const weft_constants *self, double *work);

void weft_clear_slopes(const weft_constants *self);

#endif
