/* Guesses at many projections on one cone at once, by Douglas-Rachford iteration.
 *
 * Real recordings have a few large directions and many small ones, and coordinate ascent crawls on
 * them. This does not, and since its linear step is the same for all signs, one inverse serves
 * every sample through a matrix product. */
#ifndef JP_BATCH_GUESS_H
#define JP_BATCH_GUESS_H

#include "instance/projection/cloud.h"

enum { JP_BATCH_GUESS_STEPS = 40 };

typedef struct {
    size_t count;
    double height;  /* the typical squared distance between a face's points, over their length's */
    float *inverse; /* of the Gram matrix plus the stiffness; null if there is none */
    float *stiffness;
} jp_guesser;

/* `weights` is one projection's answer, whose face sets the stiffness. The cloud has a Gram matrix.
 * It leaves `inverse` null if that fails, which costs only time. */
void jp_guesser_open(jp_guesser *guesser, const jp_cloud *cloud, const double *weights);
void jp_guesser_close(jp_guesser *guesser);

/* `values` and `signs` are samples × points. The linear terms go in, and each point's weight or,
 * where it has none, its slack comes out. False without memory. */
bool jp_batch_guess(const jp_guesser *guesser, size_t samples, const double *signs, double *values);

#endif
