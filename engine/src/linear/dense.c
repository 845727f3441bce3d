#include "linear/dense.h"

#include <math.h>
#include <stddef.h>

/* LAPACK, from OpenBLAS. */
void dgetrf_(const int32_t *rows, const int32_t *columns, double *a, const int32_t *leading,
             int32_t *pivots, int32_t *info);
void dgetrs_(const char *transpose, const int32_t *size, const int32_t *right_sides,
             const double *a, const int32_t *leading, const int32_t *pivots, double *b,
             const int32_t *b_leading, int32_t *info, size_t transpose_length);

enum { MOST_SWEEPS = 30 };

static void rotate(double *p, double *q, ptrdiff_t step, int32_t size, double cosine, double sine) {
    for (ptrdiff_t i = 0; i < size * step; i += step) {
        const double old_p = p[i];
        p[i] = cosine * old_p - sine * q[i];
        q[i] = sine * old_p + cosine * q[i];
    }
}

/* One sweep of Jacobi's rotations. False if no entry off the diagonal was worth one. */
static bool sweep(int32_t size, double *a, double *vectors, double negligible) {
    bool rotated = false;
    for (ptrdiff_t p = 0; p < size; p++)
        for (ptrdiff_t q = p + 1; q < size; q++) {
            if (!(fabs(a[p * size + q]) > negligible)) continue;
            const double ratio = (a[q * size + q] - a[p * size + p]) / (2 * a[p * size + q]);
            const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(1 + ratio * ratio));
            const double cosine = 1 / sqrt(1 + tangent * tangent), sine = tangent * cosine;
            rotate(a + p * size, a + q * size, 1, size, cosine, sine);
            rotate(a + p, a + q, size, size, cosine, sine);
            rotate(vectors + p * size, vectors + q * size, 1, size, cosine, sine);
            rotated = true;
        }
    return rotated;
}

/* LAPACK would serve, but this runs on every thread at once, and OpenBLAS would add its own. */
void weft_make_semidefinite(int32_t size, double *matrix, double *scratch) {
    double *vectors = scratch, values[WEFT_MAX_DENSE], largest = 0;
    for (ptrdiff_t i = 0; i < size; i++)
        for (ptrdiff_t j = 0; j <= i; j++) {
            const double mean = (matrix[i * size + j] + matrix[j * size + i]) / 2;
            matrix[i * size + j] = matrix[j * size + i] = mean;
            vectors[i * size + j] = vectors[j * size + i] = i == j;
            largest = fmax(largest, fabs(mean));
        }
    for (int32_t i = 0; i < MOST_SWEEPS && sweep(size, matrix, vectors, 1e-14 * largest); i++) {
    }
    for (ptrdiff_t k = 0; k < size; k++) values[k] = fmax(matrix[k * size + k], 0);
    for (ptrdiff_t i = 0; i < size; i++)
        for (ptrdiff_t j = 0; j < size; j++) {
            double sum = 0;
            for (ptrdiff_t k = 0; k < size; k++)
                sum += values[k] * (vectors[k * size + i] * vectors[k * size + j]);
            matrix[i * size + j] = sum;
        }
}

/* LAPACK reads by columns, and so factors the transpose. */
bool weft_solve_dense(int32_t size, double *matrix, int32_t *pivots, double *b) {
    const int32_t one = 1;
    int32_t info = 0;
    dgetrf_(&size, &size, matrix, &size, pivots, &info);
    if (info == 0) dgetrs_("T", &size, &one, matrix, &size, pivots, b, &size, &info, 1);
    return info == 0;
}
