#include "analysis/units/model.h"

#include "platform/blas.h"
#include "platform/simd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Two factors are taken off in turn, which ends at once if they are balanced. */
enum { MOST_SWEEPS = 200 };
static const double sweep_tolerance = 1e-18; /* of a sum of squares */

/* A covariate with less of its length outside the model is only rounding. */
static const double least_novelty = 1e-7;

static bool copy_factor(size_t rows, const int32_t *of_row, jp_factor *factor) {
    *factor = (jp_factor){1, calloc(rows, sizeof(int32_t))};
    for (size_t row = 0; of_row && factor->of_row && row < rows; row++) {
        factor->of_row[row] = of_row[row];
        if ((size_t)of_row[row] >= factor->categories) {
            factor->categories = (size_t)of_row[row] + 1;
        }
    }
    return factor->of_row != NULL;
}

bool jp_model_make(size_t rows, const int32_t *groups, const int32_t *classes, jp_model *model) {
    *model = (jp_model){.rows = rows};
    return copy_factor(rows, groups, &model->groups) &&
           (!classes || copy_factor(rows, classes, &model->classes));
}

bool jp_model_extend(const jp_model *nuisance, const int32_t *classes, jp_model *model) {
    bool made = jp_model_make(nuisance->rows, nuisance->groups.of_row, classes, model);
    for (size_t k = 0; made && k < nuisance->covariates; k++) {
        made = jp_model_add(model, nuisance->basis + k * nuisance->rows, 1);
    }
    return made;
}

void jp_model_free(jp_model *model) {
    free(model->groups.of_row);
    free(model->classes.of_row);
    free(model->basis);
    *model = (jp_model){0};
}

/* Returns the sum of squares that it took off. `room` holds categories × (columns + 1). */
JP_VECTORISED static double take_means(const jp_factor *factor, size_t rows, size_t columns,
                                       double *restrict values, double *restrict room) {
    double *sizes = room + factor->categories * columns;
    memset(room, 0, factor->categories * (columns + 1) * sizeof *room);
    for (size_t row = 0; row < rows; row++) {
        double *sum = room + (size_t)factor->of_row[row] * columns;
        for (size_t j = 0; j < columns; j++) {
            sum[j] += values[row * columns + j];
        }
        sizes[factor->of_row[row]]++;
    }
    double taken = 0;
    for (size_t i = 0; i < factor->categories * columns; i++) {
        room[i] /= fmax(sizes[i / columns], 1);
        taken += sizes[i / columns] * room[i] * room[i];
    }
    for (size_t row = 0; row < rows; row++) {
        const double *mean = room + (size_t)factor->of_row[row] * columns;
        for (size_t j = 0; j < columns; j++) {
            values[row * columns + j] -= mean[j];
        }
    }
    return taken;
}

static void take_factors(const jp_model *model, size_t columns, double *values, double *room) {
    if (model->classes.categories == 0 || model->groups.categories > 1) {
        (void)take_means(&model->groups, model->rows, columns, values, room);
    }
    for (int sweep = 0; model->classes.categories > 0 && sweep < MOST_SWEEPS; sweep++) {
        double taken = take_means(&model->classes, model->rows, columns, values, room);
        if (model->groups.categories == 1 ||
            take_means(&model->groups, model->rows, columns, values, room) <=
                sweep_tolerance * (taken + (double)columns)) {
            return;
        }
    }
}

bool jp_model_remove(const jp_model *model, size_t columns, double *values) {
    size_t categories = model->groups.categories + model->classes.categories + model->covariates;
    double *room = malloc(categories * (columns + 1) * sizeof *room);
    if (!room) {
        return false;
    }
    take_factors(model, columns, values, room);
    if (model->covariates > 0) {
        int rows = (int)model->rows, width = (int)columns, count = (int)model->covariates;
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, width, rows, 1, model->basis,
                    rows, values, width, 0, room, width);
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, rows, width, count, -1, model->basis,
                    rows, room, width, 1, values, width);
    }
    free(room);
    return true;
}

bool jp_model_add(jp_model *model, const double *values, size_t stride) {
    size_t rows = model->rows;
    double *basis = realloc(model->basis, (model->covariates + 1) * rows * sizeof *basis);
    if (!basis) {
        return false;
    }
    model->basis = basis;
    double *next = basis + model->covariates * rows;
    double largest = 0;
    for (size_t row = 0; row < rows; row++) {
        next[row] = values[row * stride] / 2 - values[0] / 2;
        largest = fmax(largest, fabs(next[row]));
    }
    for (size_t row = 0; largest > 0 && row < rows; row++) {
        next[row] /= largest;
    }
    double before = cblas_dnrm2((int)rows, next, 1);
    /* The second pass takes off what rounding left in the first. */
    for (int pass = 0; pass < 2; pass++) {
        if (!jp_model_remove(model, 1, next)) {
            return false;
        }
    }
    double length = cblas_dnrm2((int)rows, next, 1);
    if (length > least_novelty * before) {
        cblas_dscal((int)rows, 1 / length, next, 1);
        model->covariates++;
    }
    return true;
}
