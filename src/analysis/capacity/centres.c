#include "analysis/capacity/centres.h"

#include "analysis/capacity/streams.h"
#include "numerics/legs.h"
#include "platform/blas.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALL_PAIRS_UP_TO = 2048, /* classes; past it pairs are sampled, to keep the time linear */
    PARTNERS = 64,          /* of each class, when they are */
    BLOCK = 128,            /* rows of cosines at a time */
    MOST_AUTO = 128,        /* directions; network layers need a few tens */
    PATIENCE = 4            /* directions tried past the best so far */
};
/* What is left of a centre below this share of the longest is rounding, and has no direction. */
static const double NO_DIRECTION = 1e-10;
/* An axis with less than this share of the first one's variance is outside the centres' span. */
static const double NO_VARIANCE = 1e-12;

typedef struct {
    size_t count, columns;
    double *rows;    /* the centres less their mean, of unit length until an axis is taken out */
    double *inverse; /* 1 / length, or 0 for a row with no direction */
    double *scratch; /* room for one a class, twice, or one a column */
} directions;

static void measure_lengths(directions *centres) {
    double longest = 0;
    for (size_t i = 0; i < centres->count; i++) {
        const double *row = centres->rows + i * centres->columns;
        centres->inverse[i] = cblas_dnrm2((int)centres->columns, row, 1);
        longest = fmax(longest, centres->inverse[i]);
    }
    for (size_t i = 0; i < centres->count; i++) {
        double length = centres->inverse[i];
        centres->inverse[i] = length > NO_DIRECTION * longest ? 1 / length : 0;
    }
}

static bool open_directions(const jp_centres *set, directions *centres) {
    size_t count = set->count;
    size_t columns = set->columns;
    size_t scratch = 2 * count;
    *centres = (directions){count, columns, malloc(count * columns * sizeof(double)),
                            malloc(count * sizeof(double)),
                            calloc(scratch > columns ? scratch : columns, sizeof(double))};
    if (!centres->rows || !centres->inverse || !centres->scratch) {
        return false;
    }
    double *mean = centres->scratch;
    for (size_t i = 0; i < count; i++) {
        cblas_daxpy((int)columns, 1 / (double)count, set->centres + i * columns, 1, mean, 1);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < columns; j++) {
            centres->rows[i * columns + j] = set->centres[i * columns + j] - mean[j];
        }
    }
    measure_lengths(centres);
    for (size_t i = 0; i < count; i++) {
        cblas_dscal((int)columns, centres->inverse[i], centres->rows + i * columns, 1);
        centres->inverse[i] = centres->inverse[i] > 0;
    }
    return true;
}

static void close_directions(directions *centres) {
    free(centres->rows);
    free(centres->inverse);
    free(centres->scratch);
}

static void take_out(directions *centres, const double *axis) {
    int columns = (int)centres->columns;
    for (size_t i = 0; i < centres->count; i++) {
        double *row = centres->rows + i * centres->columns;
        cblas_daxpy(columns, -cblas_ddot(columns, row, 1, axis, 1), axis, 1, row, 1);
    }
    measure_lengths(centres);
}

static double cosine(const directions *centres, size_t i, size_t j, double product) {
    return fmin(fabs(product) * centres->inverse[i] * centres->inverse[j], 1);
}

/* Each class's share of the mean |cosine| goes in the scratch, and its variance after them all. */
static jampa_status block_of_all_pairs(size_t block, int worker, void *data, jampa_call *call) {
    (void)worker;
    (void)call;
    const directions *centres = data;
    size_t count = centres->count;
    size_t top = block * BLOCK;
    size_t end = top + BLOCK < count ? top + BLOCK : count;
    int columns = (int)centres->columns;
    double *products = malloc((end - top) * end * sizeof *products);
    if (!products) {
        return JAMPA_NO_MEMORY;
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)(end - top), (int)end, columns, 1,
                centres->rows + top * centres->columns, columns, centres->rows, columns, 0,
                products, (int)end);
    for (size_t i = top; i < end; i++) {
        double sum = 0;
        for (size_t j = 0; j < i; j++) {
            sum += cosine(centres, i, j, products[(i - top) * end + j]);
        }
        centres->scratch[i] = 2 * sum / (double)(count - 1);
        centres->scratch[count + i] = 0;
    }
    free(products);
    return JAMPA_OK;
}

/* The pairs do not depend on the seed, since they choose the automatic projection. */
static jampa_status sample_partners(size_t i, int worker, void *data, jampa_call *call) {
    (void)worker;
    (void)call;
    const directions *centres = data;
    size_t count = centres->count;
    jp_random random = jp_random_stream(0, JP_PAIR_STREAMS, i);
    double cosines[PARTNERS];
    for (size_t k = 0; k < PARTNERS; k++) {
        size_t j = (i + 1 + jp_random_below(&random, count - 1)) % count;
        double product = cblas_ddot((int)centres->columns, centres->rows + i * centres->columns, 1,
                                    centres->rows + j * centres->columns, 1);
        cosines[k] = cosine(centres, i, j, product);
    }
    centres->scratch[i] = gsl_stats_mean(cosines, 1, PARTNERS);
    centres->scratch[count + i] = gsl_stats_variance(cosines, 1, PARTNERS) / PARTNERS;
    return JAMPA_OK;
}

/* Finds the mean |cosine|, and raises `error` to its standard error. It adds nothing to progress.
 */
static jampa_status correlate(directions *centres, double *mean, double *error, jampa_call *call) {
    size_t count = centres->count;
    jp_legs idle = {.call = call, .total = 1};
    jampa_status status =
        count <= ALL_PAIRS_UP_TO
            ? jp_leg_for_each(&idle, 0, (count + BLOCK - 1) / BLOCK, block_of_all_pairs, centres)
            : jp_leg_for_each(&idle, 0, count, sample_partners, centres);
    *mean = gsl_stats_mean(centres->scratch, 1, count);
    *error = fmax(*error, sqrt(gsl_stats_mean(centres->scratch + count, 1, count) / (double)count));
    return status;
}

jampa_status jp_centre_correlation(const jp_centres *set, jampa_capacity_row *result,
                                   jampa_call *call) {
    directions centres;
    jampa_status status = open_directions(set, &centres) ? JAMPA_OK : JAMPA_NO_MEMORY;
    result->correlation_error = 0;
    if (status == JAMPA_OK) {
        status = correlate(&centres, &result->correlation, &result->correlation_error, call);
        result->residual_correlation = result->correlation;
    }
    for (size_t k = 0; k < set->projected && status == JAMPA_OK; k++) {
        take_out(&centres, set->shared + k * centres.columns);
        status = jp_carry_on(call, 0) ? JAMPA_OK : JAMPA_CANCELLED;
    }
    if (status == JAMPA_OK && set->projected) {
        status =
            correlate(&centres, &result->residual_correlation, &result->correlation_error, call);
    }
    close_directions(&centres);
    return status;
}

/* Turns eigenvectors (rising, on the smaller side of the matrix) into axes (falling). */
static size_t write_axes(const directions *centres, size_t most, const double *variances,
                         const double *vectors, double *axes) {
    int columns = (int)centres->columns;
    bool by_class = centres->count < centres->columns;
    size_t found = 0;
    for (size_t k = most; k-- > 0 && variances[k] > NO_VARIANCE * variances[most - 1]; found++) {
        double *axis = axes + found * centres->columns;
        if (by_class) {
            cblas_dgemv(CblasRowMajor, CblasTrans, (int)centres->count, columns,
                        1 / sqrt(variances[k]), centres->rows, columns,
                        vectors + k * centres->count, 1, 0, axis, 1);
        } else {
            memcpy(axis, vectors + k * centres->columns, centres->columns * sizeof *axis);
        }
    }
    return found;
}

/* Lowers `*count` to the number of axes that the centres have. */
static jampa_status principal_axes(const directions *centres, size_t *count, double *axes) {
    bool by_class = centres->count < centres->columns;
    size_t side = by_class ? centres->count : centres->columns;
    double *products = malloc(side * side * sizeof(double));
    double *variances = malloc(side * sizeof(double));
    double *vectors = malloc(side * *count * sizeof(double));
    lapack_int *support = malloc(2 * side * sizeof *support);
    jampa_status status = JAMPA_NO_MEMORY;
    if (products && variances && vectors && support) {
        int n = (int)side;
        cblas_dsyrk(CblasRowMajor, CblasLower, by_class ? CblasNoTrans : CblasTrans, n,
                    (int)(centres->count + centres->columns - side), 1, centres->rows,
                    (int)centres->columns, 0, products, n);
        lapack_int found = 0;
        lapack_int failure =
            LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', n, products, n, 0, 0,
                           n - (int)*count + 1, n, 0, &found, variances, vectors, n, support);
        status = failure ? JAMPA_FAILED : JAMPA_OK;
    }
    if (status == JAMPA_OK) {
        *count = write_axes(centres, *count, variances, vectors, axes);
    }
    free(products);
    free(variances);
    free(vectors);
    free(support);
    return status;
}

static bool all_have_directions(const directions *centres) {
    return gsl_stats_min(centres->inverse, 1, centres->count) > 0;
}

static jampa_status choose_count(directions *centres, size_t most, jp_centres *set,
                                 jampa_call *call) {
    double error = 0;
    double least = 0;
    jampa_status status = correlate(centres, &least, &error, call);
    for (size_t k = 1; k <= most && k <= set->projected + PATIENCE && status == JAMPA_OK; k++) {
        take_out(centres, set->shared + (k - 1) * centres->columns);
        if (!all_have_directions(centres)) {
            break;
        }
        double left = 0;
        status = correlate(centres, &left, &error, call);
        if (left < least) {
            least = left;
            set->projected = k;
        }
    }
    return status;
}

static jampa_status refuse_count(int wanted, size_t span, jampa_call *call) {
    return jp_fail(call, JAMPA_BAD_INPUT,
                   "the centres span %zu direction%s, so projecting out %d leaves nothing of them: "
                   "project out fewer",
                   span, span == 1 ? "" : "s", wanted);
}

jampa_status jp_find_shared_directions(jp_centres *set, int wanted, jampa_call *call) {
    size_t columns = set->columns;
    size_t span = set->count - 1 < columns ? set->count - 1 : columns;
    size_t asked = wanted == JAMPA_PROJECT_AUTO ? MOST_AUTO : (size_t)wanted;
    span = asked + 1 < span ? asked + 1 : span; /* one more, which must be left */
    directions centres;
    set->shared = malloc(span * columns * sizeof *set->shared);
    jampa_status status = open_directions(set, &centres) && set->shared
                              ? principal_axes(&centres, &span, set->shared)
                              : JAMPA_NO_MEMORY;
    if (status == JAMPA_OK && wanted == JAMPA_PROJECT_AUTO) {
        status = choose_count(&centres, span ? span - 1 : 0, set, call);
    } else if (status == JAMPA_OK) {
        set->projected = asked;
        status = asked < span ? JAMPA_OK : refuse_count(wanted, span, call);
    }
    close_directions(&centres);
    return status;
}
