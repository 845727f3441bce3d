/* Choosing vector code at run time.
 *
 * A file named *_kernels.c is compiled once for each vector path. It defines one table of
 * functions, WEFT_KERNEL_TABLE(name), and callers pick a path's table with WEFT_KERNELS. */
#ifndef WEFT_CORE_DISPATCH_H
#define WEFT_CORE_DISPATCH_H

#include "weft/base.h"

#define WEFT_DECLARE_KERNELS(type, name) extern const type name##_plain, name##_avx2, name##_avx512

#define WEFT_JOIN_NOW(a, b) a##_##b
#define WEFT_JOIN(a, b) WEFT_JOIN_NOW(a, b)
#define WEFT_KERNEL_TABLE(name) WEFT_JOIN(name, WEFT_KERNEL_PATH)

#if defined(__x86_64__)
#define WEFT_KERNELS(name, path)                   \
    ((path) == WEFT_VECTOR_AVX512 ? &name##_avx512 \
     : (path) == WEFT_VECTOR_AVX2 ? &name##_avx2   \
                                  : &name##_plain)
#else
#define WEFT_KERNELS(name, path) ((void)(path), &name##_plain)
#endif

/* Arrays that kernels sweep are padded to this many doubles, the widest vector. */
enum { WEFT_PACKET = 8 };

/* For a function whose constant arguments select a specialised copy at each call. */
#define WEFT_SPECIALIZE static inline __attribute__((always_inline))

/* Before a loop of constant length whose variables should live in registers. */
#define WEFT_UNROLL _Pragma("GCC unroll 16")

#endif
