#include "instance/span.h"

#include "numerics/random.h"
#include "numerics/task.h"

#include <cblas.h>
#include <float.h>
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

/* A direction thinner than this, on the scale of the columns, is rounding in the input. */
static const double THINNEST = 1e-13;
enum {
    SPARE_ROWS = 32,
    COPIES = 3 /* of each point in a sketch: enough that no rare direction is lost in a collision */
};

jp_span jp_span_of_columns(const jp_points *points) {
    return (jp_span){.points = points, .rank = points->dimension};
}

void jp_span_release(jp_span *span) {
    free(span->map);
    free(span->basis);
}

static double unit_of(const jp_points *points, size_t column) {
    return points->extent[column] > DBL_MIN ? 1 / points->extent[column] : 0;
}

/* The points, or for tall data random sums of them, which have the same span and spread. An
 * intercept is allowed for by taking the first point off. */
static void sketch(const jp_points *points, size_t rows, double *sums, double *z, double *origin) {
    int dimension = (int)points->dimension;
    jp_random random = jp_random_stream(0, 0, 0);
    jp_points_load(points, 0, 0, points->dimension, origin);
    for (size_t i = 0; i < points->count; i++) {
        jp_points_load(points, i, 0, points->dimension, z);
        if (points->sides == 2) {
            cblas_daxpy(dimension, -points->signs[i] * points->signs[0], origin, 1, z, 1);
        }
        if (rows == points->count) {
            cblas_dcopy(dimension, z, 1, sums + i * points->dimension, 1);
        }
        for (int copy = 0; rows < points->count && copy < COPIES; copy++) {
            double *sum = sums + jp_random_below(&random, rows) * points->dimension;
            cblas_daxpy(dimension, jp_random_normal(&random), z, 1, sum, 1);
        }
    }
}

static jampa_status checked(lapack_int info) {
    return info == 0 ? JAMPA_OK : info == LAPACK_WORK_MEMORY_ERROR ? JAMPA_NO_MEMORY : JAMPA_FAILED;
}

/* The rows of the triangle R, back in the data's columns and units, span the points. */
static jampa_status find_basis(jp_span *span, size_t rows, const double *triangle,
                               const lapack_int *pivots, double *tau) {
    size_t dimension = span->points->dimension;
    lapack_int height = (lapack_int)dimension;
    lapack_int rank = (lapack_int)span->rank;
    span->basis = calloc(span->rank * dimension, sizeof(double));
    if (!span->basis) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t i = 0; i < span->rank; i++) {
        for (size_t j = i; j < dimension; j++) {
            size_t column = (size_t)pivots[j] - 1;
            double entry = triangle[j * rows + i];
            bool real = fabs(entry) > THINNEST * fabs(triangle[0]);
            span->basis[i * dimension + column] = real ? entry * span->points->extent[column] : 0;
        }
    }
    lapack_int info = LAPACKE_dgeqrf(LAPACK_COL_MAJOR, height, rank, span->basis, height, tau);
    return checked(
        info ? info
             : LAPACKE_dorgqr(LAPACK_COL_MAJOR, height, rank, rank, span->basis, height, tau));
}

static jampa_status find_map(jp_span *span, size_t rows, double *triangle, const lapack_int *pivots,
                             double *scratch) {
    size_t dimension = span->points->dimension;
    span->map = calloc(span->rank * dimension, sizeof(double));
    if (!span->map) {
        return JAMPA_NO_MEMORY;
    }
    lapack_int info = LAPACKE_dtrtri(LAPACK_COL_MAJOR, 'U', 'N', (lapack_int)span->rank, triangle,
                                     (lapack_int)rows);
    for (size_t i = 0; i < span->rank; i++) {
        double *w = span->map + i * dimension;
        for (size_t j = 0; j <= i; j++) {
            size_t column = (size_t)pivots[j] - 1;
            w[column] = triangle[i * rows + j] * unit_of(span->points, column);
        }
        jp_span_project(span, w, scratch);
    }
    return checked(info);
}

/* QR with column pivoting, on columns of equal extent. `matrix` is stored by columns. */
static jampa_status factor(jp_span *span, size_t rows, double *matrix, lapack_int *pivots,
                           double *scratch) {
    const jp_points *points = span->points;
    jampa_status status =
        checked(LAPACKE_dgeqp3(LAPACK_COL_MAJOR, (lapack_int)rows, (lapack_int)points->dimension,
                               matrix, (lapack_int)rows, pivots, scratch));
    while (span->rank < jp_fewer(rows, points->dimension) &&
           fabs(matrix[span->rank * (rows + 1)]) > THINNEST * fabs(matrix[0])) {
        span->rank++;
    }
    if (status == JAMPA_OK && span->rank > 0 && span->rank < points->live_columns) {
        status = find_basis(span, rows, matrix, pivots, scratch);
    }
    return status == JAMPA_OK && span->rank ? find_map(span, rows, matrix, pivots, scratch)
                                            : status;
}

jampa_status jp_span_find(jp_span *span, const jp_points *points, jampa_call *call) {
    size_t dimension = points->dimension;
    size_t rows = jp_fewer(points->count, 2 * points->live_columns + SPARE_ROWS);
    *span = (jp_span){.points = points};
    double *sums = calloc(rows * dimension, sizeof *sums);
    double *matrix = malloc((rows + 2) * dimension * sizeof *matrix);
    lapack_int *pivots = calloc(dimension, sizeof *pivots);
    jampa_status status = sums && matrix && pivots ? JAMPA_OK : JAMPA_NO_MEMORY;
    if (status == JAMPA_OK) {
        sketch(points, rows, sums, matrix, matrix + dimension);
        for (size_t l = 0; l < dimension; l++) {
            for (size_t i = 0; i < rows; i++) {
                matrix[l * rows + i] = sums[i * dimension + l] * unit_of(points, l);
            }
        }
        status = jp_carry_on(call, 0) ? JAMPA_OK : JAMPA_CANCELLED;
    }
    free(sums);
    if (status == JAMPA_OK) {
        status = factor(span, rows, matrix, pivots, matrix + rows * dimension);
    }
    free(matrix);
    free(pivots);
    return status;
}

static void multiply(const jp_span *span, const double *matrix, enum CBLAS_TRANSPOSE way,
                     const double *from, double *to) {
    int dimension = (int)span->points->dimension;
    if (matrix) {
        cblas_dgemv(CblasRowMajor, way, (int)span->rank, dimension, 1, matrix, dimension, from, 1,
                    0, to, 1);
        return;
    }
    for (size_t l = 0; l < span->points->dimension; l++) {
        to[l] = from[l] * unit_of(span->points, l);
    }
}

void jp_span_direction(const jp_span *span, const double *x, double *w) {
    multiply(span, span->map, CblasTrans, x, w);
}

void jp_span_coordinates(const jp_span *span, const double *z, double *x) {
    multiply(span, span->map, CblasNoTrans, z, x);
}

void jp_span_project(const jp_span *span, double *w, double *scratch) {
    if (span->basis) {
        multiply(span, span->basis, CblasNoTrans, w, scratch);
        multiply(span, span->basis, CblasTrans, scratch, w);
    }
    for (size_t l = 0; l < span->points->dimension; l++) {
        w[l] = span->points->extent[l] > 0 ? w[l] : 0;
    }
}
