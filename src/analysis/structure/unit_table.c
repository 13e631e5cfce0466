#include "analysis/structure/unit_table.h"

#include "analysis/structure/statistics.h"
#include "platform/blas.h"

#include <math.h>
#include <stdlib.h>

/* The smallest penalty, as a share of the median eigenvalue: next to none. */
static const double faint_penalty = 1.0 / 30;

/* A column's variance between units leans on the mean over all columns as on this many units. */
static const double prior_units = 10;

/* Of a covariate of length 1. One with less between the units has none there. */
static const double least_square = 1e-9;

/* Axes that are found from the rows lean towards large units, and so towards a class that has them.
 * They are found from the units' weighted means if the classes' mean sizes differ by the first
 * factor, or single units' by the second. */
static const double uneven_classes = 1.2, uneven_units = 3;

/* Writes the units' means of `count` columns into the table, from its column `first` on.
 * Entry j of a row is values[row × down + j × across]. `rows` lists them unit by unit. */
typedef struct {
    const double *values;
    size_t count, down, across, first;
} source;

static void copy_means(const jp_unit_table *table, const jp_grouped_row *rows, source from,
                       double *mean) {
    for (size_t unit = 0; unit < table->parts->count; unit++) {
        size_t size = table->parts->sizes[unit];
        for (size_t i = 0; i < size; i++) {
            const double *row = from.values + rows++->row * from.down;
            for (size_t j = 0; j < from.count; j++) {
                mean[j] = (i > 0 ? mean[j] : 0) + row[j * from.across];
            }
        }
        for (size_t j = 0; j < from.count; j++) {
            table->values[unit * table->width + from.first + j] = (float)(mean[j] / (double)size);
        }
    }
}

/* Each column is given a mean square of 1. `room` is left with what they were divided by. */
static void copy_columns(const jp_unit_table *table, const jp_scaled *cloud,
                         const jp_grouped_row *rows, double *room) {
    copy_means(table, rows, (source){cloud->values, cloud->columns, cloud->columns, 1, 0}, room);
    for (size_t j = 0; j < cloud->columns; j++) {
        room[j] = 0;
    }
    for (size_t i = 0; i < cloud->points; i++) {
        for (size_t j = 0; j < cloud->columns; j++) {
            room[j] += pow(cloud->values[i * cloud->columns + j], 2);
        }
    }
    for (size_t j = 0; j < cloud->columns; j++) {
        room[j] = sqrt(room[j] / (double)cloud->points);
    }
    for (size_t unit = 0; unit < table->parts->count; unit++) {
        for (size_t j = 0; j < cloud->columns; j++) {
            table->values[unit * table->width + j] /= room[j] > 0 ? (float)room[j] : 1;
        }
    }
}

static void centre(const jp_unit_table *table, double *mean) {
    const jp_partition *parts = table->parts;
    for (size_t stratum = 0; stratum < parts->strata; stratum++) {
        size_t first = parts->starts[stratum], end = parts->starts[stratum + 1];
        double total = 0;
        for (size_t unit = first; unit < end; unit++) {
            total += table->weights[unit];
            for (size_t j = 0; j < table->width; j++) {
                mean[j] = (unit > first ? mean[j] : 0) +
                          table->weights[unit] * table->values[unit * table->width + j];
            }
        }
        for (size_t j = 0; j < table->width; j++) {
            mean[j] /= total;
        }
        for (size_t unit = first; unit < end; unit++) {
            for (size_t j = 0; j < table->width; j++) {
                table->values[unit * table->width + j] -= (float)mean[j];
            }
        }
    }
}

/* A unit counts by the precision of its mean. */
static void weigh_units(jp_unit_table *table, double *room) {
    const jp_partition *parts = table->parts;
    for (int pass = 0; pass < 2; pass++) {
        jp_variance noise = jp_fit_variance(table, JP_BEST_COLUMN);
        double total = noise.of_unit + noise.of_row;
        for (size_t unit = 0; unit < parts->count; unit++) {
            table->weights[unit] =
                total / (noise.of_unit + noise.of_row / (double)parts->sizes[unit]);
        }
        centre(table, room);
        table->base =
            pass > 0 ? (jp_variance){noise.of_unit / total, noise.of_row / total} : table->base;
    }
}

static float *entry(const jp_unit_table *table, size_t unit, size_t column) {
    return table->values + unit * table->width + column;
}

/* Weighted least squares between the units: each covariate in turn is given length 1, and taken out
 * of the columns and of the later covariates. */
static void project_covariates(const jp_unit_table *table, double *slopes) {
    size_t count = table->parts->count, end = table->columns + table->covariates;
    for (size_t k = table->columns; k < end; k++) {
        for (size_t j = 0; j < end; j++) {
            slopes[j] = 0;
        }
        for (size_t unit = 0; unit < count; unit++) {
            for (size_t j = 0; j < end; j++) {
                slopes[j] += table->weights[unit] * *entry(table, unit, k) * *entry(table, unit, j);
            }
        }
        double square = slopes[k] > least_square ? slopes[k] : INFINITY;
        for (size_t unit = 0; unit < count; unit++) {
            float *row = entry(table, unit, 0);
            double value = row[k];
            for (size_t j = 0; j < end; j++) {
                row[j] -= j < table->columns || j > k ? (float)(value * slopes[j] / square) : 0;
            }
            row[k] = (float)(value / sqrt(square));
        }
    }
}

/* From the plain difference of means to least squares, by way of the mean and median eigenvalue. */
static void set_gains(const jp_unit_table *table, const jp_ridge *ridge) {
    double median = jp_ridge_median(ridge), mean = 0;
    for (size_t j = 0; j < ridge->rank; j++) {
        mean += ridge->values[j] / (double)ridge->rank;
    }
    const double penalties[JP_PENALTIES] = {INFINITY, mean, median, faint_penalty * median};
    for (int k = 0; k < JP_PENALTIES; k++) {
        for (size_t j = 0; j < ridge->rank; j++) {
            table->gains[k * table->axes + j] =
                (float)(k > 0 ? 1 / (ridge->values[j] + penalties[k]) : 1 / mean);
        }
    }
}

/* `scales` take the table's columns back to the balanced ones. */
static jampa_status find_axes_of_units(jp_unit_table *table, const double *scales, double *room,
                                       jampa_call *call) {
    size_t count = table->parts->count, columns = table->columns;
    weigh_units(table, room);
    project_covariates(table, room);
    jp_ridge means = {.cloud = {count, columns, columns, calloc(count * columns, sizeof(double))}};
    if (!means.cloud.values) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t unit = 0; unit < count; unit++) {
        double root = sqrt(table->weights[unit]);
        for (size_t j = 0; j < columns; j++) {
            means.cloud.values[unit * columns + j] = root * scales[j] * *entry(table, unit, j);
        }
    }
    jampa_status status = jp_ridge_turn(&means, call);
    for (size_t unit = 0; status == JAMPA_OK && unit < count; unit++) {
        for (size_t k = 0; k < means.rank; k++) {
            *entry(table, unit, table->width - table->axes + k) =
                (float)(means.cloud.values[unit * columns + k] / sqrt(table->weights[unit]));
        }
    }
    set_gains(table, &means);
    jp_ridge_free(&means);
    return status;
}

/* It also gives the columns one variance between units, if that is wanted. */
static void apply_weights(const jp_unit_table *table, bool evens_columns, double *scales) {
    const jp_partition *parts = table->parts;
    double mean = 0;
    for (size_t j = 0; j < table->width; j++) {
        scales[j] = j >= table->columns;
    }
    for (size_t unit = 0; unit < parts->count; unit++) {
        for (size_t j = 0; j < table->columns; j++) {
            scales[j] += table->weights[unit] * pow(table->values[unit * table->width + j], 2);
        }
    }
    for (size_t j = 0; j < table->columns; j++) {
        mean += scales[j] / (double)table->columns;
    }
    double prior = mean * prior_units / fmax((double)(parts->count - parts->strata), 1);
    for (size_t j = 0; j < table->columns; j++) {
        scales[j] = scales[j] > 0 ? 1 / sqrt(evens_columns * scales[j] + prior) : 0;
    }
    for (size_t unit = 0; unit < parts->count; unit++) {
        for (size_t j = 0; j < table->width; j++) {
            table->values[unit * table->width + j] *= (float)(table->weights[unit] * scales[j]);
        }
    }
}

static jampa_status fill(jp_unit_table *table, const jp_units *units, jp_ridge *ridge,
                         bool by_units, jampa_call *call) {
    const jp_partition *parts = table->parts;
    const jp_scaled *cloud = &ridge->cloud;
    jp_grouped_row *rows = jp_sort_by_group(parts->rows, parts->unit_of_row, NULL);
    double *room = calloc(table->width + table->columns, sizeof *room);
    jampa_status status = rows && room ? JAMPA_OK : JAMPA_NO_MEMORY;
    if (status == JAMPA_OK) {
        copy_columns(table, cloud, rows, room + table->width);
        copy_means(
            table, rows,
            (source){units->nuisance.basis, table->covariates, 1, parts->rows, table->columns},
            room);
        status = jp_ridge_turn(ridge, call);
    }
    if (status == JAMPA_OK && !by_units) {
        copy_means(
            table, rows,
            (source){cloud->values, ridge->rank, cloud->columns, 1, table->width - table->axes},
            room);
        set_gains(table, ridge);
    }
    if (status == JAMPA_OK) {
        centre(table, room);
        status = by_units ? find_axes_of_units(table, room + table->width, room, call) : JAMPA_OK;
    }
    for (int k = 0; status == JAMPA_OK && k < JP_STATISTICS; k++) {
        table->noise[k] = table->even ? table->base : jp_fit_variance(table, k);
    }
    if (status == JAMPA_OK) {
        /* A covariate that varies within units puts a part of the labels' contrast there too. */
        apply_weights(table, by_units || table->covariates == 0, room);
    }
    free(rows);
    free(room);
    return status;
}

/* The largest size over the smallest. `room` is two zeros a class. */
static double unevenness(const jp_partition *parts, bool of_classes, double *room) {
    double smallest = INFINITY, largest = 0;
    for (size_t unit = 0; of_classes && unit < parts->count; unit++) {
        room[2 * parts->classes[unit]] += (double)parts->sizes[unit];
        room[2 * parts->classes[unit] + 1]++;
    }
    for (size_t unit = 0; unit < parts->count; unit++) {
        const double *sums = room + 2 * parts->classes[unit];
        double size = of_classes ? sums[0] / sums[1] : (double)parts->sizes[unit];
        smallest = fmin(smallest, size);
        largest = fmax(largest, size);
    }
    return largest / smallest;
}

/* Shuffles then only change the signs of the strata's contrasts, whatever their sizes. */
static bool are_paired(const jp_partition *parts) {
    bool paired = true;
    for (size_t stratum = 0; stratum < parts->strata; stratum++) {
        paired &= parts->starts[stratum + 1] - parts->starts[stratum] <= 2;
    }
    return paired;
}

jampa_status jp_unit_table_make(const jp_units *units, jp_ridge *ridge, jp_unit_table *table,
                                jampa_call *call) {
    const jp_partition *parts = &units->parts;
    *table = (jp_unit_table){0};
    double *room = calloc(2 * parts->class_count, sizeof *room);
    if (!room) {
        return JAMPA_NO_MEMORY;
    }
    double range = unevenness(parts, false, room);
    bool by_units = !are_paired(parts) &&
                    (range > uneven_units || unevenness(parts, true, room) >= uneven_classes);
    free(room);
    size_t columns = ridge->cloud.columns;
    /* Room is left for every axis, as the rank is not known until the columns are gone. */
    size_t points = by_units ? parts->count : parts->rows,
           axes = points < columns ? points : columns;
    size_t width = columns + units->nuisance.covariates + axes;
    *table = (jp_unit_table){.parts = parts,
                             .columns = columns,
                             .covariates = units->nuisance.covariates,
                             .axes = axes,
                             .width = width,
                             .values = calloc(parts->count * width, sizeof(float)),
                             .gains = calloc(JP_PENALTIES * axes, sizeof(float)),
                             .weights = calloc(parts->count, sizeof(double)),
                             .even = range == 1,
                             .base = {0, 1}};
    if (!table->values || !table->gains || !table->weights) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t unit = 0; unit < parts->count; unit++) {
        table->weights[unit] = (double)parts->sizes[unit];
    }
    return fill(table, units, ridge, by_units, call);
}

void jp_unit_table_free(jp_unit_table *table) {
    free(table->values);
    free(table->gains);
    free(table->weights);
    *table = (jp_unit_table){0};
}

jampa_status jp_unit_table_spectrum(const jp_unit_table *table, const jp_ridge *ridge,
                                    double **gains, size_t *count, jampa_call *call) {
    const float *scales = table->gains + JP_LOSS_PENALTY * table->axes;
    jp_scaled fits = {.points = table->parts->count, .columns = table->axes};
    bool are_rows = fits.points == table->parts->rows;
    *count = are_rows ? ridge->rank : jp_scaled_short_side(&fits);
    *gains = calloc(*count + 1, sizeof **gains);
    for (size_t k = 0; *gains && are_rows && k < ridge->rank; k++) {
        (*gains)[k] = ridge->values[k] * scales[k];
    }
    if (!*gains || are_rows || *count == 0) {
        return *gains ? JAMPA_OK : JAMPA_NO_MEMORY;
    }
    fits.values = calloc(fits.points * fits.columns + *count * *count, sizeof(double));
    for (size_t i = 0; fits.values && i < fits.points * fits.columns; i++) {
        size_t unit = i / fits.columns, k = i % fits.columns;
        fits.values[i] =
            table->values[(unit + 1) * table->width - table->axes + k] * sqrt((double)scales[k]);
    }
    jampa_status status =
        fits.values ? jp_scaled_decompose(&fits, false, fits.values + fits.points * fits.columns,
                                          *gains, call)
                    : JAMPA_NO_MEMORY;
    free(fits.values);
    return status;
}
