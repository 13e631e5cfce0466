/* Which axis of an array runs over the samples. MATLAB, Julia and R users often keep it last. */
#ifndef CLI_READ_SAMPLE_AXIS_H
#define CLI_READ_SAMPLE_AXIS_H

#include "container.h"

/* Gives the features a row a sample, if some axis is as long as the labels. */
bool put_samples_first(array *features, const array_axes *axes, size_t samples, const report *to);

#endif
