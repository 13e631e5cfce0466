#include "analysis/capacity/projector.h"

#include "analysis/capacity/matrix_memory.h"
#include "numerics/lanes.h"
#include "numerics/task.h"
#include "platform/blas.h"
#include "platform/simd.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_POINTS = 128, /* up to here the exact solver is quicker alone */
    FLOAT_LANES = 16, /* rows are padded to a multiple, so that their loops have no remainder */
    MOST_SWEEPS = 12
};
static const float OVERSHOOT = 1.2F;
/* Sweeps end once one gains less than this share. */
static const float ENOUGH_GAIN = 2e-3F;
/* In units of a point's length, which is the spread of its product with a standard normal. */
static const double NEARLY_BINDING = 0.03;
static const double CLEAR_SLACK = 1e-8; /* relative to the largest linear term */

struct jp_projector {
    const jp_rough_cloud *rough;
    jp_cloud_solver *solver;
    double *scratch;
    float *rough_slack; /* and then the rough weights */
    uint32_t *moving;
    double waste;
};

bool jp_rough_cloud_open(jp_rough_cloud *rough, const jp_cloud *cloud) {
    size_t count = cloud->count;
    size_t stride = (count + FLOAT_LANES - 1) / FLOAT_LANES * FLOAT_LANES;
    *rough = (jp_rough_cloud){.cloud = cloud, .stride = stride};
    if (!cloud->gram || count <= FEW_POINTS) {
        return true;
    }
    rough->gram = jp_matrix_memory((count + 1) * stride * sizeof(float));
    if (!rough->gram) {
        return false;
    }
    rough->inverse_squares = rough->gram + count * stride;
    for (size_t i = 0; i < count; i++) {
        float *row = rough->gram + i * stride;
        for (size_t j = 0; j < count; j++) {
            row[j] = (float)cloud->gram[i * count + j];
        }
        memset(row + count, 0, (stride - count) * sizeof *row);
        rough->inverse_squares[i] = row[i] > 1e-12F ? 1 / row[i] : 0;
    }
    return true;
}

void jp_rough_cloud_close(jp_rough_cloud *rough) {
    free(rough->gram);
}

jp_projector *jp_projector_new(const jp_rough_cloud *rough) {
    const jp_cloud *cloud = rough->cloud;
    jp_projector *own = malloc(sizeof *own);
    if (!own) {
        return NULL;
    }
    *own = (jp_projector){rough, jp_cloud_solver_new(cloud->count, cloud->dimension),
                          malloc(cloud->count * sizeof(double)),
                          calloc(2 * rough->stride, sizeof(float)),
                          calloc(cloud->count + 1, sizeof(uint32_t))};
    if (!own->solver || !own->scratch || !own->rough_slack || !own->moving) {
        jp_projector_free(own);
        return NULL;
    }
    return own;
}

void jp_projector_free(jp_projector *projector) {
    if (projector) {
        jp_cloud_solver_free(projector->solver);
        free(projector->scratch);
        free(projector->rough_slack);
        free(projector->moving);
        free(projector);
    }
}

JP_INLINE void subtract_row(size_t count, float factor, const float *restrict row,
                            float *restrict slack) {
    for (size_t j = 0; j < count; j += FLOAT_LANES) {
        for (size_t lane = 0; lane < FLOAT_LANES; lane++) {
            slack[j + lane] -= factor * row[j + lane];
        }
    }
}

/* Gives a guess for jp_cloud_solve_near. The slacks are kept times their signs, so that a step
 * subtracts a plain row. */
JP_VECTORISED static void ascend(jp_projector *own, const double *signs, const double *linear,
                                 double *weights) {
    const jp_rough_cloud *rough = own->rough;
    size_t count = rough->cloud->count;
    float *slack = own->rough_slack;
    float *guess = slack + rough->stride;
    for (size_t i = 0; i < count; i++) {
        slack[i] = (float)(signs[i] * linear[i]);
        guess[i] = 0;
    }
    float total = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        /* Listing the points first spares a branch that cannot be predicted. */
        size_t listed = 0;
        for (size_t i = 0; i < count; i++) {
            own->moving[listed] = (uint32_t)i;
            listed += ((float)signs[i] * slack[i] > 0) | (guess[i] > 0);
        }
        float gain = 0;
        for (size_t k = 0; k < listed; k++) {
            size_t i = own->moving[k];
            float sign = (float)signs[i];
            float own_slack = sign * slack[i];
            if (own_slack > 0 || guess[i] > 0) {
                float step = OVERSHOOT * own_slack * rough->inverse_squares[i];
                step = step > -guess[i] ? step : -guess[i];
                guess[i] += step;
                gain += step * own_slack;
                subtract_row(rough->stride, sign * step, rough->gram + i * rough->stride, slack);
            }
        }
        total += gain;
        if (gain <= ENOUGH_GAIN * total) {
            break;
        }
    }
    for (size_t i = 0; i < count; i++) {
        weights[i] = guess[i] > 0 ? guess[i] : jp_smaller(signs[i] * slack[i], 0);
    }
}

double jp_projector_waste(const jp_projector *projector) {
    return projector->waste;
}

jampa_status jp_project(jp_projector *projector, const double *signs, const double *linear,
                        double height, double *weights, double *maximum, jampa_call *call) {
    const jp_cloud *cloud = projector->rough->cloud;
    jp_cone_problem problem = {.linear = linear, .signs = signs};
    if (!projector->rough->gram) {
        return jp_cloud_solve(projector->solver, cloud, problem, weights, maximum, call);
    }
    if (!(height > 0)) {
        ascend(projector, signs, linear, weights);
    }
    double near = NEARLY_BINDING * NEARLY_BINDING * (height > 0 ? height : 1);
    jampa_status status =
        jp_cloud_solve_near(projector->solver, cloud, problem, near, weights, maximum, call);
    projector->waste =
        jp_cloud_effort(projector->solver) - pow((double)jp_count_weights(cloud, weights), 3);
    return status;
}

/* What is left of t clears every point by the margin. At a margin of 0 it touches those with a
 * weight, but they are independent, so a slight turn clears them too if it touches no others. */
jampa_status jp_projection_separates(jp_projector *projector, const double *signs,
                                     const double *linear, const double *weights, double margin,
                                     bool *separable, jampa_call *call) {
    const jp_cloud *cloud = projector->rough->cloud;
    jp_cone_problem problem = {.linear = linear, .signs = signs};
    const double *slack = jp_cloud_slacks(projector->solver, cloud, &problem, weights);
    double limit =
        margin / 2 - CLEAR_SLACK * fabs(linear[cblas_idamax((int)cloud->count, linear, 1)]);
    *separable = true;
    for (size_t i = 0; i < cloud->count && *separable; i++) {
        *separable = slack[i] < limit || (margin == 0 && weights[i] > 0);
    }
    return *separable ? JAMPA_OK
                      : jp_cloud_separates(projector->solver, cloud, problem, 0, projector->scratch,
                                           separable, call);
}
