/* Sparse features, as compressed rows. */
#ifndef JP_SPARSE_H
#define JP_SPARSE_H

#include "dataset/view.h"

static inline bool jp_is_sparse(const jampa_array *array) {
    return array->storage >= JAMPA_STORAGE_CSR && array->storage <= JAMPA_STORAGE_COO;
}

/* Checks a sparse array, sorts its entries and adds up those that share a cell. */
jp_view jp_view_sparse(jp_job *job, const jampa_array *array, int sample_axis);

/* Narrows the view's own matrix. The columns must rise. */
void jp_narrow_sparse(jp_job *job, jampa_sparse_data *sparse, jp_subset rows, jp_subset columns);

jp_matrix jp_spread_sparse(jp_job *job, const jampa_sparse_data *sparse);

#endif
