#include "harness/peak.h"

#include "harness/support.h"
#include "weft/weft.h"

#include <math.h>

/* Twelve independent chains hide the latency of two multiply-add units, and fit in 16 registers. */
enum { CHAINS = 12, ROUNDS = 1 << 24, ATTEMPTS = 10 };

/* The body of a function that does multiply-adds on vectors of this width, and returns their count
 * in floating-point operations. The volatiles keep the compiler from knowing or dropping the work.
 */
#define BURN(bytes)                                                           \
    typedef float vector __attribute__((vector_size(bytes)));                 \
    volatile float opaque = 0.5f;                                             \
    const vector half = (vector){0} + opaque;                                 \
    vector chains[CHAINS];                                                    \
    for (int c = 0; c < CHAINS; c++) chains[c] = half + opaque;               \
    for (int round = 0; round < ROUNDS; round++)                              \
        for (int c = 0; c < CHAINS; c++) chains[c] = chains[c] * half + half; \
    volatile vector kept;                                                     \
    for (int c = 0; c < CHAINS; c++) kept = chains[c];                        \
    return 2.0 * ROUNDS * CHAINS * sizeof kept / sizeof(float)

static double burn_plain(void) {
    BURN(16);
}

#ifdef __x86_64__
__attribute__((target("avx2,fma"))) static double burn_avx2(void) {
    BURN(32);
}

__attribute__((target("avx512f"))) static double burn_avx512(void) {
    BURN(64);
}
#endif

static double (*const BURNERS[])(void) = {
    [WEFT_VECTOR_PLAIN] = burn_plain,
#ifdef __x86_64__
    [WEFT_VECTOR_AVX2] = burn_avx2,
    [WEFT_VECTOR_AVX512] = burn_avx512,
#endif
};

double measure_peak_gflops(int32_t threads) {
    const weft_vector_path path = weft_best_vector_path();
    double best = 0;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const double start = seconds_now();
        double flops = 0;
#pragma omp parallel num_threads(threads) reduction(+ : flops)
        flops += BURNERS[path]();
        best = fmax(best, 1e-9 * flops / (seconds_now() - start));
    }
    return best;
}
