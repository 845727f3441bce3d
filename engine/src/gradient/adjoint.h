/* The adjoint of a run: the loss's derivatives by its state, carried from its end to its start.
 * docs/gradients.md derives it. */
#ifndef WEFT_GRADIENT_ADJOINT_H
#define WEFT_GRADIENT_ADJOINT_H

#include "gradient/contact_adjoint.h"
#include "gradient/tape.h"
#include "linear/gmres.h"

typedef struct weft_adjoint {
    weft_tape *tape;
    weft_world *world; /* a copy of the tape's first, which evaluates its forces */
    weft_mechanics *mechanics;
    const weft_layout *layout;
    int64_t advance; /* whose controls that world has, or -1 */
    weft_arena arena;

    weft_phase now;     /* of the state that the pass has come to */
    weft_phase earlier; /* of the one a step before, as far as later steps have used it */
    weft_phase start;   /* of the start of the step at hand */
    weft_matrix exact;
    weft_gmres gmres;
    double *right, *product, *damped; /* scratch */
    weft_constants constants;
    weft_contact_adjoint contact; /* if the world has contact */
} weft_adjoint;

static inline void weft_clear_fixed_rows(const weft_layout *layout, double *vector) {
    for (int32_t i = 0; i < layout->fixed_count; i++)
        weft_row_set(layout, vector, layout->fixed_rows[i], (vec3){0});
}

/* It must stay at its address. Release it either way. `edits` are those that nudges will make. */
weft_status weft_adjoint_create(weft_adjoint *self, weft_tape *tape, weft_edits edits,
                                weft_error *error);
void weft_adjoint_release(weft_adjoint *self);

/* Takes `now` from the end of a step to its start, and leaves its stages' multipliers in it. Adds
 * to its roughness. */
weft_status weft_reverse_step(weft_adjoint *self, weft_taped_step *step, weft_error *error);

/* Gives the world the controls of an advance. False without memory. */
bool weft_enter_advance(weft_adjoint *self, int64_t advance);

/* Makes the present terms that pass the test the acting ones. */
typedef bool weft_term_test(const weft_force_type *type, weft_edits edits);
void weft_select_terms(const weft_adjoint *self, weft_term_test *test, weft_edits edits);

/* What the forces were told in a stage. */
weft_evaluation weft_stage_evaluation(const weft_adjoint *self, const weft_taped_step *step,
                                      const weft_taped_stage *stage);

#endif
