/* A smooth descent towards a good negative margin. The worst failure, max (−z·w)₊ / |w|, is
 * replaced by the p-norm of the failures, which has fewer local minima, and p is doubled again and
 * again.
 */
#ifndef JP_ANNEAL_H
#define JP_ANNEAL_H

#include "instance/overlap/span.h"
#include "instance/projection/coarse.h"

enum { JP_ANNEAL_DOUBLINGS = 8 }; /* doubling k has p = 2^(k+1) */

typedef struct jp_anneal jp_anneal;

jp_anneal *jp_anneal_new(const jp_span *span);
void jp_anneal_free(jp_anneal *anneal);

/* Starts from x, a direction in the span's coordinates. */
void jp_anneal_start(jp_anneal *anneal, const double *x);

/* Takes up to `steps` steps a doubling, and gives the x that they reach. */
jampa_status jp_anneal_run(jp_anneal *anneal, int first_doubling, int last_doubling, int steps,
                           double *x, jampa_call *call);

/* The logarithm of the last doubling's p-norm, which is lower for a better x. */
double jp_anneal_value(const jp_anneal *anneal);

/* How many steps all the runs have taken. Each costs up to two passes over the points. */
size_t jp_anneal_steps(const jp_anneal *anneal);

#endif
