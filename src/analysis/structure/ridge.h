/* The least-squares soft margin: for labels z and centred points X,
 *
 *     min over w of |z − Xw|² + |w|²  =  |z|² − |Uᵀz|²,   with UUᵀ = X(XᵀX + 1)⁻¹Xᵀ.
 *
 * U does not depend on the labels, so a shuffle costs one product with it. |Uᵀz|² is the "fit". */
#ifndef JP_STRUCTURE_RIDGE_H
#define JP_STRUCTURE_RIDGE_H

#include "analysis/structure/units.h"

typedef struct {
    jp_units cloud; /* its values are now U, with `rank` columns and the same row length */
    size_t rank;
    double *gains;  /* the eigenvalues of UᵀU */
    double residue; /* no point reaches further than this out of the span of those directions */
} jp_ridge;

/* Call from inside jp_for_each. Free the result even on failure. */
jampa_status jp_ridge_make(const jampa_data *data, const jp_design *design, jp_ridge *ridge,
                           jampa_call *call);
void jp_ridge_free(jp_ridge *ridge);

/* The fit of each of `count` labellings, which lie one after another. `work` is count × rank. */
void jp_ridge_fit(const jp_ridge *ridge, size_t count, const double *labels, double *work,
                  double *fits);

#endif
