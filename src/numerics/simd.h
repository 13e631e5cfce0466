/* Vector code that picks its instruction set when the program starts. */
#ifndef JP_SIMD_H
#define JP_SIMD_H

#include <stdint.h> /* any header of the C library defines __GLIBC__ */

/* Put on a function whose loops vectorise: it is compiled for AVX2 with FMA and for any CPU. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define JP_VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#elif defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define JP_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define JP_VECTORISED
#endif

#endif
