/* Every two particles attract with strength m m' / r^exponent. This costs n^2.
 *
 * Its Jacobian is dense. The solver takes the semidefinite part of the diagonal blocks, which is
 * what makes a close pair stiff, and leaves the rest to Newton's iteration. */
#include "forces/tether.h"

static bool is_present(const weft_term *term) {
    return term->model->fields.pairwise_strength != 0 && term->layout->rows > 1;
}

/* The other particle's pull on `row`, without its energy. False where the two coincide. */
static inline bool find_pull(const weft_term *term, const double *x, int32_t row, int32_t other,
                             weft_tether *tether) {
    const weft_layout *layout = term->layout;
    const double exponent = term->model->fields.pairwise_exponent;
    const vec3 offset = vec3_subtract(weft_row_get(layout, x, other), weft_row_get(layout, x, row));
    const double length = vec3_length(offset), inverse = 1 / length;
    if (isinf(inverse)) return false;
    const double masses =
        weft_row_particle(layout, row)->mass * weft_row_particle(layout, other)->mass;
    const double pull =
        term->model->fields.pairwise_strength * masses * weft_falloff(length, exponent);
    *tether = (weft_tether){.law.stiffness = -exponent * pull * inverse,
                            .normal = vec3_scale(inverse, offset),
                            .load = pull,
                            .curvature = -inverse};
    return true;
}

static void add_force(const weft_term *term, const weft_evaluation *at, weft_range rows,
                      double *f) {
    for (int32_t row = rows.first; row < weft_real_rows(term->layout, rows).end; row++) {
        vec3 sum = {0};
        weft_tether pull;
        for (int32_t other = 0; other < term->layout->rows; other++)
            if (find_pull(term, at->x, row, other, &pull))
                sum = vec3_add_scaled(sum, pull.load, pull.normal);
        weft_row_add(term->layout, f, row, sum);
    }
}

static void add_jacobian(const weft_term *term, const weft_evaluation *at, weft_range rows,
                         const weft_assembly *assembly) {
    weft_tether pull;
    for (int32_t row = rows.first; row < weft_real_rows(term->layout, rows).end; row++)
        for (int32_t other = 0; other < term->layout->rows; other++)
            if (find_pull(term, at->x, row, other, &pull))
                weft_add_diagonal(assembly, row, weft_tether_block(&pull, (vec3){0}, assembly));
}

static void add_couplings(const weft_term *term, const weft_evaluation *at,
                          const weft_assembly *assembly) {
    const weft_layout *layout = term->layout;
    weft_tether pull;
    if (!weft_wants_exact(assembly)) return;
    for (int32_t row = 0; row < layout->rows; row++)
        if (layout->mass[row] > 0)
            for (int32_t other = 0; other < layout->rows; other++) {
                if (!weft_wants_column(assembly, layout, other) ||
                    !find_pull(term, at->x, row, other, &pull))
                    continue;
                const mat3 block = weft_tether_block(&pull, (vec3){0}, assembly);
                weft_matrix_add_loose(assembly->matrix, row, other, -1, block.at);
            }
}

static double energy(const weft_term *term, const weft_evaluation *at) {
    const double exponent = term->model->fields.pairwise_exponent;
    double total = 0;
    weft_tether pull;
    for (int32_t row = 0; row < term->layout->rows; row++)
        for (int32_t other = 0; other < row; other++)
            if (find_pull(term, at->x, row, other, &pull))
                total += weft_power_law_energy(-pull.load, exponent, -1 / pull.curvature);
    return total;
}

static void add_rates(const weft_term *term, const weft_evaluation *at, const weft_rates *rates) {
    const weft_layout *layout = term->layout;
    weft_tether pull;
    for (int32_t row = 0; row < layout->rows; row++)
        if (layout->mass[row] > 0)
            for (int32_t other = 0; other < layout->rows; other++)
                if (find_pull(term, at->x, row, other, &pull))
                    rates->frequency_squared[row] +=
                        fmax(fabs(pull.law.stiffness), fabs(pull.load * pull.curvature)) *
                        (layout->inverse_mass[row] + layout->inverse_mass[other]);
}

const weft_force_type weft_pairwise_force = {
    .name = "pairwise",
    .is_present = is_present,
    .add_force = add_force,
    .add_jacobian = add_jacobian,
    .add_couplings = add_couplings,
    .energy = energy,
    .add_rates = add_rates,
    .rates_vary = true,
};
