/* The engine finds this before MinGW's <math.h>, whose tests of a number are slow and draw warnings
 * about floats, and whose fmin and fmax call a function to test each argument. */
#ifndef WEFT_CORE_PLATFORM_WINDOWS_MATH_H
#define WEFT_CORE_PLATFORM_WINDOWS_MATH_H

#include_next <math.h>

#undef isfinite
#undef isinf
#undef isnan
#undef isnormal
#undef signbit
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define isnormal __builtin_isnormal
#define signbit __builtin_signbit

static inline double weft_fmin(double a, double b) {
    return a < b || isnan(b) ? a : b;
}

static inline double weft_fmax(double a, double b) {
    return a > b || isnan(b) ? a : b;
}

#define fmin weft_fmin
#define fmax weft_fmax

#endif
