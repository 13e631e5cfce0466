#include "analysis/capacity/batch_guess.h"

#include "analysis/capacity/matrix_memory.h"
#include "platform/blas.h"
#include "platform/simd.h"

#include <math.h>
#include <string.h>

/* Both were tuned on network layers and fMRI, with true and with shuffled labels. */
static const double STIFFNESS = 0.45; /* times the height */
static const float OVERSHOOT = 1.8F;
static const double LEAST_HEIGHT = 1e-5; /* below it single precision would not do */

/* The geometric mean of the face's pivots, or 0. */
static double find_height(const jp_cloud *cloud, const double *weights, double *room) {
    size_t size = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        size += weights[i] > 0;
    }
    double *next = room;
    double logs = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        const double *row = cloud->gram + i * cloud->count;
        for (size_t j = 0; weights[i] > 0 && j < cloud->count; j++) {
            *next = row[j];
            next += weights[j] > 0;
        }
        logs -= weights[i] > 0 ? log(row[i]) : 0;
    }
    if (size == 0 || LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)size, room, (int)size) != 0) {
        return 0;
    }
    for (size_t k = 0; k < size; k++) {
        logs += 2 * log(room[k * (size + 1)]);
    }
    return exp(logs / (double)size);
}

static bool invert(jp_guesser *guesser, const jp_cloud *cloud, double *matrix) {
    size_t count = cloud->count;
    memcpy(matrix, cloud->gram, count * count * sizeof *matrix);
    for (size_t i = 0; i < count; i++) {
        double square = fmax(matrix[i * (count + 1)], LEAST_HEIGHT);
        guesser->stiffness[i] = (float)(STIFFNESS * guesser->height * square);
        matrix[i * (count + 1)] += guesser->stiffness[i];
    }
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', (int)count, matrix, (int)count) != 0 ||
        LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'L', (int)count, matrix, (int)count) != 0) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            guesser->inverse[i * count + j] = guesser->inverse[j * count + i] =
                (float)matrix[i * count + j];
        }
    }
    return true;
}

void jp_guesser_open(jp_guesser *guesser, const jp_cloud *cloud, const double *weights) {
    size_t count = cloud->count;
    double *matrix = jp_matrix_memory((count * count + 1) * sizeof *matrix);
    *guesser = (jp_guesser){.count = count,
                            .height = matrix ? find_height(cloud, weights, matrix) : 0,
                            .inverse = jp_matrix_memory(count * count * sizeof(float)),
                            .stiffness = malloc(count * sizeof(float))};
    if (!matrix || !guesser->inverse || !guesser->stiffness || !(guesser->height > LEAST_HEIGHT) ||
        !invert(guesser, cloud, matrix)) {
        jp_guesser_close(guesser);
    }
    free(matrix);
}

void jp_guesser_close(jp_guesser *guesser) {
    free(guesser->inverse);
    free(guesser->stiffness);
    *guesser = (jp_guesser){0};
}

/* The state's positive part is the weights, and its negative part the slacks over the stiffness.
 * `solved` comes from the last `pull`, which is then set for the next step. */
JP_VECTORISED static void step(size_t count, const float *stiffness, const double *signs,
                               const double *linear, const float *solved, float *restrict state,
                               float *restrict pull) {
    for (size_t i = 0; i < count; i++) {
        float sign = (float)signs[i];
        float weight = state[i] > 0 ? state[i] : 0;
        state[i] += OVERSHOOT * (sign * solved[i] - weight);
        pull[i] = sign * ((float)linear[i] + stiffness[i] * fabsf(state[i]));
    }
}

bool jp_batch_guess(const jp_guesser *guesser, size_t samples, const double *signs,
                    double *values) {
    size_t count = guesser->count;
    size_t total = samples * count;
    float *state = calloc(3 * total, sizeof *state);
    if (!state) {
        return false;
    }
    float *pull = state + total;
    float *solved = pull + total;
    for (int k = 0; k <= JP_BATCH_GUESS_STEPS; k++) {
        if (k > 0) {
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)samples, (int)count,
                        (int)count, 1, pull, (int)count, guesser->inverse, (int)count, 0, solved,
                        (int)count);
        }
        for (size_t at = 0; at < total; at += count) {
            step(count, guesser->stiffness, signs + at, values + at, solved + at, state + at,
                 pull + at);
        }
    }
    for (size_t at = 0; at < total; at++) {
        double found = state[at] > 0 ? state[at] : state[at] * guesser->stiffness[at % count];
        values[at] = isfinite(found) ? found : 0;
    }
    free(state);
    return true;
}
