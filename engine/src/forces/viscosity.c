/* f = -k v */
#include "forces/force.h"

static bool is_present(const weft_term *term) {
    return term->description->fields.viscosity != 0;
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    const weft_vector_kernels *kernels = WEFT_KERNELS(weft_vector, term->layout->path);
    for (ptrdiff_t c = 0; c < 3; c++) {
        const ptrdiff_t plane = c * term->layout->stride;
        kernels->add_scaled(f + plane, -term->description->fields.viscosity, at->v + plane, rows);
    }
}

static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    (void)at;
    const double k = term->description->fields.viscosity;
    if (k < 0 && !weft_wants_exact(assembly)) return;
    for (int32_t row = rows.first; row < weft_real_rows(term->layout, rows).end; row++)
        weft_add_diagonal(assembly, row, mat3_scalar(assembly->a * k));
}

static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    (void)at;
    for (int32_t row = 0; row < term->layout->rows; row++)
        weft_add_rates(term->layout, rates, row, 0, fabs(term->description->fields.viscosity));
}

const weft_force_type weft_viscosity_force = {
    .name = "viscosity",
    .is_present = is_present,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .add_rates = add_rates,
};
