#include "linear/gmres.h"

#include "core/error.h"

enum { RESTART = WEFT_GMRES_RESTART, MOST_CYCLES = 6 };

/* The Hessenberg matrix of one cycle, which Givens rotations keep triangular. */
typedef struct least_squares {
    double columns[RESTART][RESTART + 1];
    double cosines[RESTART], sines[RESTART];
    double right[RESTART + 1]; /* its last entry is the residual's norm */
    int32_t count;
} least_squares;

static double dot(const weft_gmres *gmres, const double *a, const double *b) {
    return weft_dot(gmres->pool, gmres->size, a, b);
}

/* Returns the length that it had. */
static double normalize(const weft_gmres *gmres, double *vector) {
    const double length = sqrt(dot(gmres, vector, vector));
    const weft_sum unit = weft_sum_start(vector, length > 0 ? 1 / length : 0, vector);
    weft_form_sums(gmres->pool, gmres->size, &unit, 1);
    return length;
}

static double *need_vector(const weft_gmres *gmres, double **vector) {
    if (!*vector) *vector = WEFT_NEW(gmres->arena, double, gmres->size);
    return *vector;
}

static void rotate(const least_squares *problem, int32_t i, double *column) {
    const double upper = problem->cosines[i] * column[i] + problem->sines[i] * column[i + 1];
    column[i + 1] = problem->cosines[i] * column[i + 1] - problem->sines[i] * column[i];
    column[i] = upper;
}

/* One step of Arnoldi's process. */
static weft_status extend(weft_gmres *gmres, weft_preconditioner *preconditioner,
                          least_squares *problem) {
    const int32_t k = problem->count;
    double *direction = need_vector(gmres, &gmres->directions[k]);
    double *next = need_vector(gmres, &gmres->basis[k + 1]), *column = problem->columns[k];
    if (!direction || !next) return WEFT_NO_MEMORY;
    WEFT_TRY(preconditioner->apply(preconditioner, gmres->basis[k], direction));
    gmres->multiply(gmres->self, direction, next);
    for (int32_t i = 0; i <= k; i++) {
        column[i] = dot(gmres, gmres->basis[i], next);
        weft_add_scaled(gmres->pool, gmres->size, next, next, -column[i], gmres->basis[i]);
    }
    column[k + 1] = normalize(gmres, next);
    for (int32_t i = 0; i < k; i++) rotate(problem, i, column);
    const double pivot = hypot(column[k], column[k + 1]);
    if (!(pivot > 0 && isfinite(pivot))) return WEFT_DIVERGED;
    problem->cosines[k] = column[k] / pivot;
    problem->sines[k] = column[k + 1] / pivot;
    problem->right[k + 1] = 0;
    rotate(problem, k, column);
    rotate(problem, k, problem->right);
    problem->count++;
    return WEFT_OK;
}

static void add_solution(const weft_gmres *gmres, least_squares *problem, double *x) {
    for (int32_t k = problem->count - 1; k >= 0; k--) {
        const double weight = problem->right[k] / problem->columns[k][k];
        for (int32_t i = 0; i < k; i++) problem->right[i] -= weight * problem->columns[k][i];
        weft_add_scaled(gmres->pool, gmres->size, x, x, weight, gmres->directions[k]);
    }
}

weft_status weft_gmres_solve(weft_gmres *gmres, weft_preconditioner *preconditioner,
                             const double *b, double *x, double relative) {
    const double allowed = relative * sqrt(dot(gmres, b, b));
    double *residual = need_vector(gmres, &gmres->basis[0]);
    if (!residual) return WEFT_NO_MEMORY;
    least_squares problem;
    for (int32_t cycle = 0; cycle < MOST_CYCLES; cycle++) {
        gmres->multiply(gmres->self, x, residual);
        weft_add_scaled(gmres->pool, gmres->size, residual, b, -1, residual);
        problem.count = 0;
        problem.right[0] = normalize(gmres, residual);
        weft_status status = WEFT_OK;
        while (status == WEFT_OK && problem.count < RESTART &&
               fabs(problem.right[problem.count]) > allowed)
            status = extend(gmres, preconditioner, &problem);
        add_solution(gmres, &problem, x);
        if (status != WEFT_OK || fabs(problem.right[problem.count]) <= allowed) return status;
    }
    return WEFT_DIVERGED;
}
