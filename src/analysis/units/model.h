/* A linear model of rows, to be taken out of any columns: a mean for each group, perhaps one for
 * each class, and covariates. */
#ifndef JP_UNITS_MODEL_H
#define JP_UNITS_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    size_t categories;
    int32_t *of_row;
} jp_factor;

typedef struct {
    size_t rows;
    jp_factor groups, classes; /* the classes have no categories if they are not in the model */
    size_t covariates;
    double *basis; /* covariates × rows: orthonormal, and orthogonal to the factors */
} jp_model;

/* Both are numbered from 0, and are copied. Null groups are one group; null classes are left out.
 * All of these return false without memory. Free the model either way. */
bool jp_model_make(size_t rows, const int32_t *groups, const int32_t *classes, jp_model *model);

/* Another model's groups and covariates, with the classes too. */
bool jp_model_extend(const jp_model *nuisance, const int32_t *classes, jp_model *model);
void jp_model_free(jp_model *model);

/* Adds a covariate, whose values are `stride` apart, unless the model explains it already. */
bool jp_model_add(jp_model *model, const double *values, size_t stride);

/* Leaves the residuals of rows × columns values. */
bool jp_model_remove(const jp_model *model, size_t columns, double *values);

#endif
