/* The engine finds this before MinGW's <math.h>, and gets the same functions in faster forms.
 * MinGW's tests of a number are calls and draw warnings about floats, its fmin and fmax use those
 * tests, and its sines and powers run on the x87. */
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

/* Those of msvcrt.dll, under names for which the compiler and the linker have no stand-ins. */
#define WEFT_SYSTEM_MATH(name, ...) \
    __declspec(dllimport) double weft_##name(__VA_ARGS__) __asm__(#name) __attribute__((const))

WEFT_SYSTEM_MATH(atan2, double y, double x);
WEFT_SYSTEM_MATH(cos, double x);
WEFT_SYSTEM_MATH(exp, double x);
WEFT_SYSTEM_MATH(log, double x);
WEFT_SYSTEM_MATH(pow, double x, double y);
WEFT_SYSTEM_MATH(sin, double x);

#define atan2(y, x) weft_atan2(y, x)
#define cos(x) weft_cos(x)
#define exp(x) weft_exp(x)
#define log(x) weft_log(x)
#define pow(x, y) weft_pow(x, y)
#define sin(x) weft_sin(x)

#endif
