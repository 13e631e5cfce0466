#include "analysis/structure/units.h"

#include "numerics/task.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>
#include <stdlib.h>

/* Taking a row of the stratum off first leaves a constant column at exactly 0. */
static void add_rows(const jampa_data *data, const jp_design *design, const size_t *origins,
                     bool centred, jp_units *cloud, size_t *sizes) {
    for (size_t row = 0; row < data->rows; row++) {
        size_t unit = design->unit_of_row[row];
        const double *in = data->features + row * data->columns;
        const double *origin = data->features + origins[unit] * data->columns;
        double *out = cloud->values + unit * cloud->columns;
        for (size_t j = 0; j < cloud->columns; j++) {
            out[j] += centred ? in[j] - origin[j] : in[j];
        }
        sizes[unit]++;
    }
    for (size_t unit = 0; unit < design->units; unit++) {
        for (size_t j = 0; sizes[unit] > 1 && j < cloud->columns; j++) {
            cloud->values[unit * cloud->columns + j] /= (double)sizes[unit];
        }
    }
}

static void choose_origins(const jampa_data *data, const jp_design *design, size_t *origins) {
    for (size_t row = 0; row < data->rows; row++) {
        origins[design->unit_of_row[row]] = row;
    }
    for (size_t stratum = 0; stratum < design->strata; stratum++) {
        for (size_t unit = design->starts[stratum]; unit < design->starts[stratum + 1]; unit++) {
            origins[unit] = origins[design->starts[stratum]];
        }
    }
}

static void centre(double *values, size_t points, size_t columns, double *mean) {
    for (size_t j = 0; j < columns; j++) {
        mean[j] = 0;
    }
    for (size_t i = 0; i < points; i++) {
        for (size_t j = 0; j < columns; j++) {
            mean[j] += values[i * columns + j] / (double)points;
        }
    }
    for (size_t i = 0; i < points; i++) {
        for (size_t j = 0; j < columns; j++) {
            values[i * columns + j] -= mean[j];
        }
    }
}

static void divide_columns(jp_units *cloud, const double *divisors) {
    for (size_t i = 0; i < cloud->points; i++) {
        double *point = cloud->values + i * cloud->columns;
        for (size_t j = 0; j < cloud->columns; j++) {
            point[j] /= divisors[j] > 0 ? divisors[j] : 1;
        }
    }
}

static bool find_spreads(jp_units *cloud) {
    bool finite = true;
    for (size_t j = 0; j < cloud->columns; j++) {
        cloud->spreads[j] = 0;
    }
    for (size_t i = 0; i < cloud->points; i++) {
        for (size_t j = 0; j < cloud->columns; j++) {
            double size = fabs(cloud->values[i * cloud->columns + j]);
            finite &= size < INFINITY;
            cloud->spreads[j] = size > cloud->spreads[j] ? size : cloud->spreads[j];
        }
    }
    for (size_t j = 0; j < cloud->columns; j++) {
        cloud->varying += cloud->spreads[j] > 0;
    }
    return finite;
}

jampa_status jp_units_make(const jampa_data *data, const jp_design *design, bool centred,
                           jp_units *cloud, jampa_call *call) {
    *cloud = (jp_units){.points = design->units,
                        .columns = data->columns,
                        .values = calloc(design->units * data->columns, sizeof(double)),
                        .spreads = calloc(data->columns, sizeof(double))};
    size_t *sizes = calloc(2 * design->units, sizeof *sizes);
    if (!cloud->values || !cloud->spreads || !sizes) {
        free(sizes);
        return jp_fail(call, JAMPA_NO_MEMORY, "no memory for a working copy of the data");
    }
    size_t *origins = sizes + design->units;
    choose_origins(data, design, origins);
    add_rows(data, design, origins, centred, cloud, sizes);
    free(sizes);
    for (size_t stratum = 0; centred && stratum < design->strata; stratum++) {
        size_t first = design->starts[stratum];
        centre(cloud->values + first * cloud->columns, design->starts[stratum + 1] - first,
               cloud->columns, cloud->spreads);
    }
    if (!find_spreads(cloud)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the features' range overflows; scale them down");
    }
    divide_columns(cloud, cloud->spreads);
    return JAMPA_OK;
}

void jp_units_free(jp_units *cloud) {
    free(cloud->values);
    free(cloud->spreads);
    *cloud = (jp_units){0};
}

static double largest_spread(const jp_units *cloud) {
    double largest = 0;
    for (size_t j = 0; j < cloud->columns; j++) {
        largest = fmax(largest, cloud->spreads[j]);
    }
    return largest;
}

double jp_units_restore(jp_units *cloud) {
    double largest = largest_spread(cloud);
    for (size_t j = 0; j < cloud->columns; j++) {
        cloud->spreads[j] = cloud->spreads[j] > 0 ? largest / cloud->spreads[j] : 0;
    }
    divide_columns(cloud, cloud->spreads);
    for (size_t j = 0; j < cloud->columns; j++) {
        cloud->spreads[j] = cloud->spreads[j] > 0 ? largest : 0;
    }
    return largest;
}

bool jp_units_balance(jp_units *cloud) {
    double *scales = calloc(cloud->columns, sizeof *scales);
    if (!scales) {
        return false;
    }
    for (size_t i = 0; i < cloud->points; i++) {
        const double *point = cloud->values + i * cloud->columns;
        for (size_t j = 0; j < cloud->columns; j++) {
            scales[j] += point[j] * point[j];
        }
    }
    double largest = largest_spread(cloud);
    double total = 0;
    for (size_t j = 0; j < cloud->columns; j++) {
        scales[j] /= (double)cloud->points;
        total += scales[j] > 0 ? scales[j] * pow(cloud->spreads[j] / largest, 2) : 0;
    }
    for (size_t j = 0; j < cloud->columns; j++) {
        if (scales[j] > 0) {
            double share = scales[j] * pow(cloud->spreads[j] / largest, 2) / total;
            scales[j] = sqrt(2 * scales[j] / (share + 1 / (double)cloud->varying));
            cloud->spreads[j] *= scales[j];
        }
    }
    divide_columns(cloud, scales);
    free(scales);
    return true;
}

static jampa_status lapack_status(int failure, jampa_call *call) {
    if (failure == LAPACK_WORK_MEMORY_ERROR) {
        return JAMPA_NO_MEMORY;
    }
    return failure ? jp_fail(call, JAMPA_FAILED, "the features' spectrum did not converge")
                   : JAMPA_OK;
}

jampa_status jp_units_decompose(const jp_units *cloud, bool wants_vectors, double *square,
                                double *values, jampa_call *call) {
    int size = (int)jp_units_short_side(cloud);
    bool tall = cloud->points >= cloud->columns;
    cblas_dsyrk(CblasRowMajor, CblasUpper, tall ? CblasTrans : CblasNoTrans, size,
                (int)(tall ? cloud->points : cloud->columns), 1, cloud->values, (int)cloud->columns,
                0, square, size);
    if (!jp_carry_on(call, 0.3)) {
        return JAMPA_CANCELLED;
    }
    return lapack_status(LAPACKE_dsyevd(LAPACK_COL_MAJOR, wants_vectors ? 'V' : 'N', 'L', size,
                                        square, size, values),
                         call);
}

jampa_status jp_units_singular_values(jp_units *cloud, double *values, jampa_call *call) {
    return lapack_status(LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'N', (int)cloud->columns,
                                        (int)cloud->points, cloud->values, (int)cloud->columns,
                                        values, NULL, 1, NULL, 1),
                         call);
}
