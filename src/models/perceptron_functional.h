#ifndef JP_PERCEPTRON_FUNCTIONAL_H
#define JP_PERCEPTRON_FUNCTIONAL_H

#include "parisi/flow.h"
#include "parisi/functional.h"

/* The model keeps the pointer. */
jp_model jp_perceptron_model(const double *margin);

/* The flow of the gap h − σ, not yet run. */
jp_flow jp_perceptron_flow(double margin, const jp_layers *layers);

#endif
