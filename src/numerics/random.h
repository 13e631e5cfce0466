/* Random streams on Philox (Salmon et al., "Parallel random numbers: as easy as 1, 2, 3"). A stream
 * is named by three numbers and costs nothing to open, so each sample has its own, and results do
 * not depend on threads or ranks. */
#ifndef JP_RANDOM_H
#define JP_RANDOM_H

#include <gsl/gsl_rng.h>
#include <stddef.h>
#include <stdint.h>

enum { JP_RANDOM_BLOCK = 4 };

typedef struct {
    uint64_t seed, family, sample, position;
    uint64_t block[JP_RANDOM_BLOCK];
    unsigned left;
} jp_random;

/* `family` keeps apart the uses of one seed, such as classes or the parts of a method. */
jp_random jp_random_stream(uint64_t seed, uint64_t family, uint64_t sample);

uint64_t jp_random_bits(jp_random *random);
double jp_random_uniform(jp_random *random);                 /* in (0, 1), never an end */
uint64_t jp_random_below(jp_random *random, uint64_t bound); /* unbiased; bound > 0 */
double jp_random_normal(jp_random *random);
void jp_random_normals(jp_random *random, size_t count, double *normals);
double jp_random_tail(jp_random *random, double least);         /* a normal above least > 0 */
double jp_random_chi_square(jp_random *random, double freedom); /* freedom > 0 */

/* Puts `count` items of `size` bytes in a uniformly random order. */
void jp_random_shuffle(jp_random *random, size_t count, size_t size, void *items);

/* The stream as a generator for GSL's distributions (gsl_ran_gamma and so on). It borrows the
 * stream, and needs no freeing. */
gsl_rng jp_random_for_gsl(jp_random *random);

#endif
