#include "dataset/scale.h"

#include <math.h>

/* Sums are of (x − first) / reach, which neither overflows nor loses a constant's exact zero. */
typedef struct {
    double first, reach, mean, squares;
    size_t entries;
} moments;

typedef enum { FIND_REACH, FIND_MEAN, FIND_SQUARES, PASSES } pass;

static inline void add(moments *own, pass turn, double value, double weight, double rows) {
    double offset = value / 2 - own->first / 2;
    if (turn == FIND_REACH) {
        own->reach = weight > 0 && fabs(offset) > own->reach ? fabs(offset) : own->reach;
    } else if (own->reach > 0 && weight > 0 && turn == FIND_MEAN) {
        own->mean += weight * (offset / own->reach) / rows;
    } else if (own->reach > 0 && weight > 0) {
        double gap = offset / own->reach - own->mean;
        own->squares += weight * gap * gap;
    }
}

static double deviation(const moments *own, double rows) {
    double found = own->reach * (2 * sqrt(own->squares / rows));
    return found > 0 ? found : 1;
}

double *jp_scale_matrix(jp_job *job, const jp_matrix *matrix) {
    size_t columns = matrix->columns, cells = matrix->rows * columns;
    double *scales = JP_TAKE(job, matrix->slices * columns, double);
    moments *all = JP_TAKE(job, columns, moments);
    for (size_t slice = 0; slice < matrix->slices; slice++) {
        double *values = (double *)matrix->values + slice * cells;
        for (size_t j = 0; j < columns; j++) {
            all[j] = (moments){.first = values[j]};
        }
        for (pass turn = 0; turn < PASSES; turn++) {
            for (const double *row = values; row < values + cells; row += columns) {
                for (size_t j = 0; j < columns; j++) {
                    add(&all[j], turn, row[j], 1, (double)matrix->rows);
                }
            }
        }
        double *divisors = scales + slice * columns;
        for (size_t j = 0; j < columns; j++) {
            divisors[j] = deviation(&all[j], (double)matrix->rows);
        }
        for (double *row = values; row < values + cells; row += columns) {
            for (size_t j = 0; j < columns; j++) {
                row[j] /= divisors[j];
            }
        }
    }
    return scales;
}

double *jp_scale_sparse(jp_job *job, const jampa_sparse_data *sparse) {
    double *scales = JP_TAKE(job, sparse->columns, double), *values = (double *)sparse->values;
    moments *all = JP_TAKE(job, sparse->columns, moments);
    int64_t count = sparse->starts[sparse->rows];
    double rows = (double)sparse->rows;
    for (int64_t k = 0; k < count; k++) {
        all[sparse->indices[k]].first = values[k];
        all[sparse->indices[k]].entries++;
    }
    for (pass turn = 0; turn < PASSES; turn++) {
        for (int64_t k = 0; k < count; k++) {
            add(&all[sparse->indices[k]], turn, values[k], 1, rows);
        }
        for (size_t j = 0; j < sparse->columns; j++) {
            add(&all[j], turn, 0, rows - (double)all[j].entries, rows);
        }
    }
    for (size_t j = 0; j < sparse->columns; j++) {
        scales[j] = deviation(&all[j], rows);
    }
    for (int64_t k = 0; k < count; k++) {
        values[k] /= scales[sparse->indices[k]];
    }
    return scales;
}
