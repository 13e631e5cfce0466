#include "analysis/units/spectrum.h"

#include "platform/blas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DIMENSION_SAMPLES = 48, PRIOR_CONTRASTS = 10 };

/* Steps with less than this share of the power show slow noise. */
static const double slow_steps = 0.9;

typedef struct {
    const jp_spectrum_design *design;
    size_t direction_count;
    const double *directions;
    double *contrast; /* room for one */
    size_t *latest;   /* room for a point of each block */
} meter;

static void add_contrast(const meter *own, size_t columns, double count, jp_power *power) {
    power->total += cblas_ddot((int)columns, own->contrast, 1, own->contrast, 1);
    power->count += count;
    for (size_t k = 0; k < own->direction_count; k++) {
        double along = cblas_ddot((int)columns, own->contrast, 1, own->directions + k * columns, 1);
        power->aligned += along * along / (double)own->direction_count;
    }
}

static void measure_block(const meter *own, const jp_probe *stretches, size_t block,
                          jp_power *orders) {
    const jp_partition *parts = own->design->stretches;
    size_t first = parts->starts[block], count = parts->starts[block + 1] - first;
    size_t columns = stretches->columns;
    double size = (double)own->design->blocks->sizes[block];
    for (size_t order = 0; order < count; order++) {
        double weights[JP_STRETCHES], sum = 0;
        for (size_t p = 0; p < count; p++) {
            double points = (double)parts->sizes[first + p], angle = M_PI * (p + 0.5) / count;
            weights[p] = order ? cos((double)order * angle) * sqrt(2 * points / (double)count)
                               : points / sqrt(size);
            sum += order ? weights[p] : 0;
        }
        for (size_t p = 0; p < count; p++) {
            weights[p] -= sum * (double)parts->sizes[first + p] / size;
        }
        cblas_dgemv(CblasRowMajor, CblasTrans, (int)count, (int)columns, 1,
                    stretches->values + first * columns, (int)columns, weights, 1, 0, own->contrast,
                    1);
        add_contrast(own, columns, 1 - sum * sum / size, &orders[order]);
    }
}

static void measure_steps(const meter *own, const jp_probe *residuals, jp_power *steps) {
    const jp_partition *blocks = own->design->blocks;
    memset(own->latest, 0, blocks->count * sizeof *own->latest);
    for (size_t i = 0; i < residuals->points; i++) {
        size_t *latest = &own->latest[blocks->unit_of_row[i]];
        for (size_t j = 0; *latest > 0 && j < residuals->columns; j++) {
            double step = residuals->values[i * residuals->columns + j] -
                          residuals->values[(*latest - 1) * residuals->columns + j];
            steps->total += step * step / 2;
        }
        steps->count += *latest > 0;
        *latest = i + 1;
    }
}

static bool measure(const meter *own, const jp_probe *residuals, jp_spectrum_of_residuals *found) {
    *found = (jp_spectrum_of_residuals){0};
    jp_probe stretches;
    bool made = jp_probe_average(residuals, own->design->stretches, &stretches);
    for (size_t block = 0; made && block < own->design->blocks->count; block++) {
        measure_block(own, &stretches, block, found->orders);
    }
    free(stretches.values);
    measure_steps(own, residuals, &found->steps);
    int entries = (int)(residuals->points * residuals->columns);
    found->within.total =
        cblas_ddot(entries, residuals->values, 1, residuals->values, 1) - found->orders[0].total;
    found->within.count = found->steps.count;
    return made;
}

/* Each covariate has used up its own share of the contrasts. */
static bool count_freedom(meter own, jp_spectrum_of_residuals *spectrum) {
    const jp_model *full = own.design->full;
    own.direction_count = 0;
    spectrum->orders[0].count -= (double)(full->groups.categories + full->classes.categories - 1);
    for (size_t k = 0; k < full->covariates; k++) {
        jp_spectrum_of_residuals used;
        if (!measure(&own, &(jp_probe){full->rows, 1, full->basis + k * full->rows}, &used)) {
            return false;
        }
        for (size_t order = 0; order < JP_STRETCHES; order++) {
            spectrum->orders[order].count -= used.orders[order].total;
        }
        spectrum->within.count -= used.within.total;
        spectrum->steps.count -= used.steps.total;
    }
    return true;
}

/* Independent vectors in D dimensions have a mean square cosine of 1/D. */
static double find_dimension(const jp_probe *residuals, double *steps) {
    size_t pairs = residuals->points / 2, columns = residuals->columns;
    size_t count = pairs < DIMENSION_SAMPLES ? pairs : DIMENSION_SAMPLES;
    double products = 0, lengths = 0, earlier = 0;
    for (size_t k = 0; k < count; k++) {
        const double *pair = residuals->values + 2 * (k * pairs / count) * columns;
        double *step = steps + k * columns;
        for (size_t j = 0; j < columns; j++) {
            step[j] = pair[columns + j] - pair[j];
        }
        for (size_t other = 0; other < k; other++) {
            products += pow(cblas_ddot((int)columns, step, 1, steps + other * columns, 1), 2);
        }
        double length = cblas_ddot((int)columns, step, 1, step, 1);
        lengths += length * earlier;
        earlier += length;
    }
    return fmax(fmin(lengths / products, (double)columns), 1);
}

/* Blocks that differ in their spread would pass for dependence, as short ones lack the higher
 * orders. So each is brought to the common spread, as far as its own is known. */
static bool even_out_blocks(const jp_partition *blocks, const jp_spectrum_of_residuals *spectrum,
                            jp_probe *residuals) {
    int columns = (int)residuals->columns;
    double *squares = calloc(blocks->count, sizeof *squares);
    jp_probe means;
    bool made = jp_probe_average(residuals, blocks, &means) && squares;
    for (size_t i = 0; made && i < residuals->points; i++) {
        double *point = residuals->values + i * residuals->columns;
        cblas_daxpy(columns, -1, means.values + blocks->unit_of_row[i] * residuals->columns, 1,
                    point, 1);
        squares[blocks->unit_of_row[i]] += cblas_ddot(columns, point, 1, point, 1);
    }
    double common = spectrum->within.total / spectrum->steps.count;
    double prior = PRIOR_CONTRASTS / spectrum->dimension;
    for (size_t i = 0; made && common > 0 && i < residuals->points; i++) {
        int32_t block = blocks->unit_of_row[i];
        double spread =
            (squares[block] / common + prior) / ((double)blocks->sizes[block] - 1 + prior);
        cblas_dscal(columns, 1 / sqrt(spread), residuals->values + i * residuals->columns, 1);
    }
    free(means.values);
    free(squares);
    return made;
}

static bool measure_evened(const meter *own, jp_probe *residuals, double *room,
                           jp_spectrum_of_residuals *spectrum) {
    jp_spectrum_of_residuals raw;
    bool made = measure(own, residuals, &raw);
    raw.dimension = find_dimension(residuals, room);
    if (!made || !even_out_blocks(own->design->blocks, &raw, residuals) ||
        !measure(own, residuals, spectrum)) {
        return false;
    }
    double change = raw.within.total > 1e-9 ? spectrum->within.total / raw.within.total : 1;
    spectrum->orders[0].total = change * raw.orders[0].total;
    spectrum->orders[0].aligned = change * raw.orders[0].aligned;
    spectrum->dimension = raw.dimension;
    /* Slow noise may lie in fewer dimensions than fast noise. */
    jp_probe stretches;
    made = jp_probe_average(residuals, own->design->stretches, &stretches);
    if (made && stretches.points >= 2 * JP_STRETCHES &&
        spectrum->steps.total < slow_steps * spectrum->within.total) {
        spectrum->dimension = fmin(raw.dimension, find_dimension(&stretches, room));
    }
    free(stretches.values);
    return made;
}

bool jp_find_spectrum(const jp_probe *probe, const jp_spectrum_design *design,
                      jp_spectrum_of_residuals *spectrum) {
    size_t columns = probe->columns, count = design->contrast_count;
    double *room = calloc((count + 1 + DIMENSION_SAMPLES) * columns, sizeof *room);
    size_t *latest = calloc(design->blocks->count, sizeof *latest);
    jp_probe residuals;
    bool made = jp_probe_copy(probe, &residuals) && room && latest &&
                jp_model_remove(design->full, columns, residuals.values);
    if (made) {
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)columns,
                    (int)probe->points, 1, design->contrasts, (int)probe->points, probe->values,
                    (int)columns, 0, room, (int)columns);
        for (size_t k = 0; k < count; k++) {
            double length = cblas_dnrm2((int)columns, room + k * columns, 1);
            cblas_dscal((int)columns, length > 1e-100 ? 1 / length : 0, room + k * columns, 1);
        }
        meter own = {design, count, room, room + count * columns, latest};
        made = measure_evened(&own, &residuals, room + (count + 1) * columns, spectrum) &&
               count_freedom(own, spectrum);
    }
    free(residuals.values);
    free(room);
    free(latest);
    return made;
}
