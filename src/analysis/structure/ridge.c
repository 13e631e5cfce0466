#include "analysis/structure/ridge.h"

#include "numerics/task.h"

#include <cblas.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 256 };

static jampa_status project_points(jp_ridge *ridge, const double *axes, jampa_call *call) {
    jp_units *cloud = &ridge->cloud;
    double *block = malloc(BLOCK_ROWS * cloud->columns * sizeof *block);
    jampa_status status = block ? JAMPA_OK : JAMPA_NO_MEMORY;
    for (size_t first = 0; status == JAMPA_OK && first < cloud->points; first += BLOCK_ROWS) {
        size_t count = cloud->points - first < BLOCK_ROWS ? cloud->points - first : BLOCK_ROWS;
        double *points = cloud->values + first * cloud->columns;
        memcpy(block, points, count * cloud->columns * sizeof *block);
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count, (int)ridge->rank,
                    (int)cloud->columns, 1, block, (int)cloud->columns, axes, (int)cloud->columns,
                    0, points, (int)cloud->columns);
        status = jp_carry_on(call, 0.5 + 0.5 * (double)first / (double)cloud->points)
                     ? JAMPA_OK
                     : JAMPA_CANCELLED;
    }
    free(block);
    return status;
}

static jampa_status form_basis(jp_ridge *ridge, size_t size, double *vectors, jampa_call *call) {
    jp_units *cloud = &ridge->cloud;
    bool tall = size == cloud->columns;
    /* Rounding in the Gram matrix leaves eigenvalues below this in directions that are empty. */
    double noise = ridge->gains[size - 1] * DBL_EPSILON * (double)(cloud->points + cloud->columns);
    size_t first = 0;
    while (first < size && ridge->gains[first] <= noise) {
        first++;
    }
    ridge->rank = size - first;
    ridge->residue = sqrt(2 * noise);
    double *axes = vectors + first * size;
    for (size_t k = 0; k < ridge->rank; k++) {
        double value = ridge->gains[first + k];
        ridge->gains[k] = value / (value + 1);
        cblas_dscal((int)size, sqrt(tall ? 1 / (value + 1) : ridge->gains[k]), axes + k * size, 1);
    }
    if (tall) {
        return project_points(ridge, axes, call);
    }
    cblas_domatcopy(CblasRowMajor, CblasTrans, (int)ridge->rank, (int)size, 1, axes, (int)size,
                    cloud->values, (int)cloud->columns);
    return JAMPA_OK;
}

jampa_status jp_ridge_make(const jampa_data *data, const jp_design *design, jp_ridge *ridge,
                           jampa_call *call) {
    *ridge = (jp_ridge){0};
    jp_units *cloud = &ridge->cloud;
    jampa_status status = jp_units_make(data, design, true, cloud, call);
    if (status != JAMPA_OK || cloud->varying == 0) {
        return status;
    }
    size_t size = jp_units_short_side(cloud);
    double *vectors = calloc(size * size, sizeof *vectors);
    ridge->gains = calloc(size, sizeof(double));
    status = vectors && ridge->gains && jp_units_balance(cloud)
                 ? jp_units_decompose(cloud, true, vectors, ridge->gains, call)
                 : JAMPA_NO_MEMORY;
    if (status == JAMPA_OK) {
        status = form_basis(ridge, size, vectors, call);
    }
    free(vectors);
    return status;
}

void jp_ridge_free(jp_ridge *ridge) {
    jp_units_free(&ridge->cloud);
    free(ridge->gains);
    *ridge = (jp_ridge){0};
}

void jp_ridge_fit(const jp_ridge *ridge, size_t count, const double *labels, double *work,
                  double *fits) {
    const jp_units *basis = &ridge->cloud;
    int rank = (int)ridge->rank;
    if (rank > 0) {
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, rank, (int)basis->points,
                    1, labels, (int)basis->points, basis->values, (int)basis->columns, 0, work,
                    rank);
    }
    for (size_t i = 0; i < count; i++) {
        fits[i] = cblas_ddot(rank, work + i * ridge->rank, 1, work + i * ridge->rank, 1);
    }
}
