/* A converged step is a minimum of its potential, so the symmetric part of A is definite. Near a
 * buckle its factor takes GMRES a tenth of the iterations that Newton's matrix would. */
#include "gradient/multiplier.h"

#include <string.h>

/* The residual that is left, as a share of the right side, is the world's tolerance within these.
 */
static const double FINEST_RESIDUAL = 1e-10, COARSEST_RESIDUAL = 1e-5;

static bool is_contact(const weft_force_type *type, weft_edits edits) {
    (void)edits;
    return type == &weft_contact_force;
}

weft_status weft_factor_stage(weft_adjoint *self, const weft_evaluation *at, double gamma,
                              bool *is_saddle, weft_error *error) {
    weft_cache *cache = self->world->cache;
    const weft_assembly newtons = {&cache->matrix, gamma, .b = gamma * gamma};
    if (weft_linear_solver_reads_stiffness(&cache->solver) &&
        !weft_mechanics_need_stiffness(self->mechanics))
        return WEFT_OUT_OF_MEMORY(error);
    weft_select_terms(self, is_contact, 0);
    weft_mechanics_assemble(self->mechanics, at, 0, &newtons);
    weft_matrix_add_symmetric_part(&cache->matrix, self->layout->pool, &self->exact);
    for (int32_t i = 0; i < self->layout->fixed_count; i++)
        weft_matrix_isolate_row(&cache->matrix, self->layout->fixed_rows[i]);
    const weft_status status = weft_linear_factor(&cache->solver);
    *is_saddle = status == WEFT_DIVERGED;
    if (status == WEFT_NO_MEMORY) return WEFT_OUT_OF_MEMORY(error);
    if (*is_saddle) {
        weft_select_terms(self, NULL, 0);
        weft_mechanics_assemble(self->mechanics, at, 1, &newtons);
    }
    return WEFT_OK;
}

static void multiply_free_rows(void *context, const double *x, double *y) {
    const weft_adjoint *self = context;
    weft_matrix_multiply(&self->exact, self->layout->pool, x, y);
    weft_clear_fixed_rows(self->layout, y);
}

static weft_status solve_exactly(weft_adjoint *self, double *multiplier, double tolerance) {
    self->gmres.multiply = multiply_free_rows;
    self->gmres.self = self;
    return weft_gmres_solve(&self->gmres, self->world->cache->solver.preconditioner, self->right,
                            multiplier, fmin(fmax(tolerance, FINEST_RESIDUAL), COARSEST_RESIDUAL));
}

/* Symmetry can hold a converged step on a saddle. A loosely solved one is there because it stopped
 * short of a buckle, and A would amplify each unstable mode by its error, step after step. So it
 * keeps the answer of Newton's matrix, as does one that GMRES cannot solve. */
static weft_status solve_on_saddle(weft_adjoint *self, double *multiplier, double tolerance,
                                   bool *is_exact, weft_error *error) {
    const weft_linear_task task = {self->right, multiplier, .relative = 1e-3};
    WEFT_TRY(weft_linear_solve(&self->world->cache->solver, &task, error));
    *is_exact = false;
    if (tolerance > COARSEST_RESIDUAL) return WEFT_OK;
    WEFT_COPY_ITEMS(self->product, multiplier, self->gmres.size);
    const weft_status status = solve_exactly(self, self->product, tolerance);
    *is_exact = status == WEFT_OK;
    if (*is_exact) WEFT_COPY_ITEMS(multiplier, self->product, self->gmres.size);
    return status == WEFT_NO_MEMORY ? WEFT_OUT_OF_MEMORY(error) : WEFT_OK;
}

weft_status weft_find_multiplier(weft_adjoint *self, const weft_taped_stage *stage, bool is_saddle,
                                 uint32_t *roughness, weft_error *error) {
    weft_thread_pool *pool = self->layout->pool;
    const int32_t size = self->gmres.size;
    const double scale = weft_max_abs(pool, size, self->right); /* for single precision */
    memset(stage->multiplier, 0, size * sizeof *stage->multiplier);
    if (scale == 0) return WEFT_OK;
    if (!isfinite(scale))
        return WEFT_FAIL(error, WEFT_DIVERGED, "the gradient is not finite at time %g",
                         stage->time);
    const weft_sum scaled = weft_sum_start(self->right, 1 / scale, self->right);
    weft_form_sums(pool, size, &scaled, 1);
    const double tolerance = weft_or_automatic(self->world->settings.tolerance, INFINITY);
    bool is_exact = false;
    if (is_saddle) {
        WEFT_TRY(solve_on_saddle(self, stage->multiplier, tolerance, &is_exact, error));
    } else {
        const weft_status status = solve_exactly(self, stage->multiplier, tolerance);
        if (status == WEFT_NO_MEMORY) return WEFT_OUT_OF_MEMORY(error);
        is_exact = status == WEFT_OK;
    }
    if (!is_exact) *roughness |= WEFT_ROUGH_UNCONVERGED;
    const weft_sum unscaled = weft_sum_start(stage->multiplier, scale, stage->multiplier);
    weft_form_sums(pool, size, &unscaled, 1);
    weft_clear_fixed_rows(self->layout, stage->multiplier);
    return WEFT_OK;
}
