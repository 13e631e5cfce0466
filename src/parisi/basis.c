#include "parisi/basis.h"

#include "parisi/tuning.h"
#include "platform/simd.h"

#include <string.h>

static void name(jp_basis *basis, jp_coordinate kind, int layer) {
    basis->kind[basis->size] = kind;
    basis->layer[basis->size++] = layer;
}

static void shear(jp_basis *basis, int to, double own, int from, double other) {
    basis->shear[basis->shears++] = (jp_shear){to, other == 0 ? to : from, own, other};
}

/* From relative changes of spacings to changes of log y and u: running sums from q = 0. */
static void add_up_spacings(const jp_steps *steps, jp_basis *basis) {
    for (int i = basis->size; i-- > 0;) {
        int j = basis->layer[i];
        if (steps->capped && basis->kind[i] == JP_HEIGHT) {
            continue;
        }
        if (j == 0) {
            shear(basis, i, JP_WIDEST_SPACING, i, 0);
        } else if (basis->kind[i] == JP_PLACE) {
            shear(basis, i, fmin(steps->u[j] - steps->u[j - 1], JP_WIDEST_SPACING), i + 2, j > 1);
        } else {
            /* Far above the layer before it, y moves on its own. */
            double spacing = log(steps->y[j] / steps->y[j - 1]);
            shear(basis, i, fmin(spacing, JP_WIDEST_SPACING), i + 2,
                  spacing < 2 * JP_WIDEST_SPACING);
        }
    }
}

/* Under a cap the sums for y run down from it, and each height has the spacing above it. The cap's
 * own coordinate, the first, moves nothing. */
static void add_up_spacings_from_cap(const jp_steps *steps, jp_basis *basis) {
    shear(basis, 0, 0, 0, 0);
    for (int i = 2; i < basis->size; i += 2) {
        int j = basis->layer[i];
        double spacing = log(steps->y[j + 1] / steps->y[j]);
        shear(basis, i, -fmin(spacing, JP_WIDEST_SPACING), i - 2, spacing < 2 * JP_WIDEST_SPACING);
    }
}

/* From changes of log y to changes of log λ: a running sum from q = 1. */
static void add_up_areas(const jp_steps *steps, jp_basis *basis) {
    for (int i = 0; i < basis->size; i++) {
        int j = basis->layer[i];
        if (j == 0 || basis->kind[i] != JP_HEIGHT) {
            continue;
        }
        bool last = j + 1 == steps->layers;
        double tilt = steps->y[j] / basis->lambda[j];
        shear(basis, i, tilt * jp_steps_width(steps, j), i + 1, -tilt * exp(-steps->u[j]));
        if (!last) {
            shear(basis, i, 1, i - 1, tilt * exp(-steps->u[j + 1]));
        }
        if (i > 0) {
            shear(basis, i, 1, last ? 0 : i - 2, basis->lambda[j + 1] / basis->lambda[j]);
        }
    }
}

void jp_basis_at(const jp_model *model, const jp_steps *steps, jp_basis *basis) {
    basis->size = basis->shears = 0;
    basis->lambda[steps->layers] = jp_last_lambda(model, steps);
    if (steps->spare > 0) {
        name(basis, JP_SPARE, 0);
    }
    for (int j = steps->layers - 1; j > 0; j--) {
        basis->lambda[j] = basis->lambda[j + 1] + steps->y[j] * jp_steps_width(steps, j);
        name(basis, JP_HEIGHT, j);
        name(basis, JP_PLACE, j);
    }
    if (jp_steps_pinned(steps)) {
        name(basis, JP_HEIGHT, 0);
    }
    add_up_spacings(steps, basis);
    basis->capped = steps->capped;
    if (steps->capped) {
        add_up_spacings_from_cap(steps, basis);
    }
    add_up_areas(steps, basis);
}

/* The transpose of the basis's map, on `size` rows of `width` values each. */
static inline void pull_back(const jp_basis *basis, double *values, ptrdiff_t width) {
    for (int n = basis->shears; n-- > 0;) {
        jp_shear op = basis->shear[n];
        double *to = values + op.to * width;
        double *from = values + op.from * width;
#pragma omp simd
        for (ptrdiff_t c = 0; c < width; c++) {
            double value = to[c];
            from[c] += op.other * value;
            to[c] = op.own * value;
        }
    }
}

void jp_basis_gradient(const jp_basis *basis, double *gradient) {
    pull_back(basis, gradient, 1);
}

JP_VECTORISED void jp_basis_hessian(const jp_basis *basis, double *hessian) {
    ptrdiff_t size = basis->size;
    pull_back(basis, hessian, size);
    for (ptrdiff_t i = 0; i < size; i++) {
        for (ptrdiff_t j = 0; j < i; j++) {
            double below = hessian[i * size + j];
            hessian[i * size + j] = hessian[j * size + i];
            hessian[j * size + i] = below;
        }
    }
    pull_back(basis, hessian, size);
    hessian[0] += basis->capped; /* keeps the idle coordinate from making it singular */
}

void jp_basis_move(const jp_basis *basis, const double *move, jp_steps *steps) {
    double change[JP_MOST_VARIABLES] = {0};
    memcpy(change, move, (size_t)basis->size * sizeof(double));
    for (int n = 0; n < basis->shears; n++) {
        jp_shear op = basis->shear[n];
        change[op.to] = op.own * change[op.to] + op.other * change[op.from];
    }
    double area[JP_MOST_LAYERS] = {0};
    for (int j = 1; j < steps->layers; j++) {
        area[j] = steps->y[j] * jp_steps_width(steps, j);
    }
    double last = steps->y[steps->layers - 1];
    int i = 0;
    double later = steps->spare > 0 ? change[i++] : 0;
    steps->spare *= exp(later);
    for (int j = steps->layers - 1; j > 0; j--, i += 2) {
        steps->u[j] += change[i + 1];
        steps->y[j] = exp(later) * (area[j] + basis->lambda[j] * expm1(change[i] - later)) /
                      jp_steps_width(steps, j);
        later = change[i];
    }
    if (i < basis->size) {
        steps->y[0] *= exp(change[i]);
    }
    if (steps->capped) {
        steps->y[steps->layers - 1] = last;
    }
}
