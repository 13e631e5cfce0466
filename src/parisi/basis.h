/* The coordinates in which Newton's method measures its moves.
 *
 * Steps crowd towards q = 1 along a power law, which is a straight line in the variables log λ and
 * u, so moves are straight in those. But they are measured as the relative changes that they make,
 * to first order, in the spacings between neighbours in log y and in u. That gives all directions a
 * like size, and a component of −1 closes a spacing. */
#ifndef JP_BASIS_H
#define JP_BASIS_H

#include "parisi/functional.h"

typedef enum { JP_SPARE, JP_HEIGHT, JP_PLACE } jp_coordinate;

/* One operation of a linear map: x[to] = own · x[to] + other · x[from]. */
typedef struct {
    int to, from;
    double own, other;
} jp_shear;

typedef struct {
    int size;
    bool capped;
    jp_coordinate kind[JP_MOST_VARIABLES];
    int layer[JP_MOST_VARIABLES];
    double lambda[JP_MOST_LAYERS + 1];
    int shears; /* in order, they take coordinates to variables */
    jp_shear shear[5 * JP_MOST_LAYERS];
} jp_basis;

void jp_basis_at(const jp_model *model, const jp_steps *steps, jp_basis *basis);

/* Turn derivatives in the variables into derivatives in the basis. */
void jp_basis_gradient(const jp_basis *basis, double *gradient);
void jp_basis_hessian(const jp_basis *basis, double *hessian);

/* A long move may leave the steps out of order. */
void jp_basis_move(const jp_basis *basis, const double *move, jp_steps *steps);

#endif
