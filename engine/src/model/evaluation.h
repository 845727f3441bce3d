/* What forces and contacts are asked, and how they answer. */
#ifndef WEFT_MODEL_EVALUATION_H
#define WEFT_MODEL_EVALUATION_H

#include "linear/matrix.h"
#include "model/layout.h"

typedef struct weft_evaluation {
    double time;
    const double *x, *v;
    /* It is within an implicit step. What would jump within that step, as damping does at first
     * touch, goes by its start instead. Otherwise the rest is zero. */
    bool implicit;
    const double *start_x;
    double step; /* s */
    double lag;  /* s: v is really the velocity of this long ago, as backward Euler's is */
} weft_evaluation;

/* Asks for -a df/dv - b df/dx to be added to a matrix. A symmetric matrix is the solver's, and gets
 * the positive semidefinite approximation; any other gets the exact derivatives. */
typedef struct weft_assembly {
    weft_matrix *matrix;
    double a, b;
    /* Or NULL. The state has come in straight lines from here, and where it turned, that stretched
     * it by `overshoot` times the square of the move. The solve is about to take that stretch out.
     */
    const double *from_x;
    double overshoot;
    /* For the adjoint, in an exact matrix: -c df/dstart_x is added too, and fixed particles keep
     * their columns. Their rows then mean nothing. */
    double c;
    bool has_fixed_columns;
} weft_assembly;

/* For each row, bounds on the squared frequency (1/s^2) and the damping rate (1/s) of its modes. */
typedef struct weft_rates {
    double *frequency_squared, *damping;
} weft_rates;

typedef struct weft_spring_law {
    double stiffness, damping;
} weft_spring_law;

/* `value`, unless that is WEFT_AUTO. */
static inline double weft_or_automatic(double value, double automatic) {
    return value == WEFT_AUTO ? automatic : value;
}

static inline bool weft_wants_exact(const weft_assembly *assembly) {
    return !assembly->matrix->symmetric;
}

static inline bool weft_wants_curvature(const weft_assembly *assembly) {
    return weft_wants_exact(assembly) && assembly->b != 0;
}

static inline bool weft_wants_column(const weft_assembly *assembly, const weft_layout *layout,
                                     int32_t row) {
    return layout->mass[row] > 0 || assembly->has_fixed_columns;
}

/* Adds s times `block` at a slot, unless the matrix does not store that slot. */
static inline void weft_add_block(const weft_assembly *assembly, int32_t slot, double s,
                                  const mat3 *block) {
    if (slot >= assembly->matrix->slot_count) return;
    double *to = assembly->matrix->blocks + (ptrdiff_t)9 * slot;
    for (int32_t i = 0; i < 9; i++) to[i] += s * block->at[i];
}

static inline void weft_add_diagonal(const weft_assembly *assembly, int32_t row, mat3 block) {
    weft_add_block(assembly, assembly->matrix->pattern->diagonal_slot[row], 1, &block);
}

/* Counts a spring from a row to the ground. */
static inline void weft_add_rates(const weft_layout *layout, const weft_rates *rates, int32_t row,
                                  double stiffness, double damping) {
    rates->frequency_squared[row] += stiffness * layout->inverse_mass[row];
    rates->damping[row] += damping * layout->inverse_mass[row];
}

#endif
