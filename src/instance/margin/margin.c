/* The public calls: they check the input, and let many choices of classes share their work. */
#include <jampa/margin.h>

#include "instance/data.h"
#include "instance/margin/from_gram.h"
#include "instance/margin/solve.h"
#include "numerics/defaults.h"
#include "numerics/rows.h"

#include <math.h>
#include <stdlib.h>

static const double MAX_EFFORT = 1e6;
static const double TYPICAL_REPORTS = 200;
static const double GRAM_PROGRESS = 0.3; /* about its share of the time */

/* A shared Gram matrix pays from this many choices and columns on. It may take up to 200 MB, or
 * four times the memory of the data. */
enum { SHARED_FROM = 3, SHARED_COLUMNS = 64, SHARED_ROWS = 5000, SHARED_ROWS_A_COLUMN = 4 };

jampa_margin_options jampa_margin_defaults(void) {
    return (jampa_margin_options){
        .positive = 1, .negative = JAMPA_REST, .intercept = true, .effort = JP_DEFAULT_EFFORT};
}

typedef struct {
    size_t count;
    const jampa_margin_options *options;
    jampa_margin_result *results;
    const jampa_margin_vectors *vectors;
    jp_matrix matrix;
    jp_gram gram;
    jp_from_gram **solvers; /* one a worker; null if no Gram matrix is shared */
} sweep;

/* How long an active-set solve has to go is not known, so progress creeps towards the end. */
typedef struct {
    jampa_call *call;
    double reports;
} creep;

static bool creep_on(double fraction, void *user) {
    (void)fraction;
    creep *progress = user;
    progress->reports++;
    return jp_carry_on(progress->call, progress->reports / (progress->reports + TYPICAL_REPORTS));
}

static jampa_status solve_one(size_t index, int worker, void *data, jampa_call *call) {
    const sweep *job = data;
    const jampa_margin_options *options = &job->options[index];
    jampa_margin_result *result = &job->results[index];
    jampa_margin_vectors vectors = job->vectors ? job->vectors[index] : (jampa_margin_vectors){0};
    creep progress = {.call = call};
    jampa_call inner = {.threads = call->threads, .progress = creep_on, .user = &progress};
    jampa_status status = JAMPA_INACCURATE;
    const double *guess = NULL;
    if (job->solvers) {
        jp_from_gram **solver = &job->solvers[worker];
        *solver = *solver ? *solver : jp_from_gram_new(&job->gram);
        status =
            *solver ? jp_from_gram_solve(*solver, jp_margin_split(options), result, vectors, &inner)
                    : JAMPA_NO_MEMORY;
        guess = *solver ? jp_from_gram_guess(*solver) : NULL;
    }
    if (status == JAMPA_INACCURATE) {
        inner.message[0] = '\0';
        status = jp_margin_solve(&job->matrix, options, guess, result, vectors, &inner);
    }
    result->status = status;
    return status ? jp_fail(call, status, "%s", inner.message) : status;
}

/* Whether the choices' own Gram matrices would hold more products than one of all the rows. */
static bool sharing_pays(const sweep *job) {
    const jp_matrix *matrix = &job->matrix;
    if (job->count < SHARED_FROM || !matrix->features || !matrix->classes ||
        matrix->columns < SHARED_COLUMNS ||
        (matrix->rows > SHARED_ROWS && matrix->rows > SHARED_ROWS_A_COLUMN * matrix->columns)) {
        return false;
    }
    size_t products = 0;
    for (size_t k = 0; k < job->count; k++) {
        const jampa_margin_options *options = &job->options[k];
        if (options->intercept != job->options[0].intercept) {
            return false;
        }
        size_t rows = 0;
        for (size_t i = 0; i < matrix->rows && products < matrix->rows * matrix->rows; i++) {
            rows += options->negative == JAMPA_REST || matrix->classes[i] == options->positive ||
                    matrix->classes[i] == options->negative;
        }
        products += rows * rows;
    }
    return products >= matrix->rows * matrix->rows;
}

static jampa_status solve_shared(sweep *job, jampa_call *call) {
    size_t workers = (size_t)jp_workers(job->count, call);
    jp_leg leg;
    jampa_call *part = jp_leg_begin(&leg, call, 0, GRAM_PROGRESS);
    jampa_status status =
        jp_leg_end(&leg, jp_gram_form(&job->gram, &job->matrix, job->options[0].intercept, part));
    job->solvers = status == JAMPA_OK ? calloc(workers, sizeof(jp_from_gram *)) : NULL;
    if (job->solvers) {
        part = jp_leg_begin(&leg, call, GRAM_PROGRESS, 1);
        status = jp_leg_end(&leg, jp_for_each(job->count, solve_one, job, part));
    } else if (jp_has_result(status)) {
        status = jp_for_each(job->count, solve_one, job, call);
    }
    for (size_t k = 0; job->solvers && k < workers; k++) {
        jp_from_gram_free(job->solvers[k]);
    }
    free(job->solvers);
    jp_gram_release(&job->gram);
    return status;
}

static jampa_status check(const jp_matrix *matrix, const jampa_margin_options *options,
                          jampa_call *call) {
    if (!(options->effort >= 0 && options->effort <= MAX_EFFORT)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the effort is %g: use a number from 0 to %g",
                       options->effort, MAX_EFFORT);
    }
    if (matrix->classes && options->positive == options->negative) {
        return jp_fail(call, JAMPA_BAD_INPUT, "both classes are %d: choose two different ones",
                       (int)options->positive);
    }
    return JAMPA_OK;
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const sweep *job = data;
    *status = &job->results[index].status;
    return check(&job->matrix, &job->options[index], call);
}

/* `status` is that of making the matrix. */
static jampa_status run(sweep *job, jampa_status status, jampa_call *call) {
    if (job->count > 0 && (!job->options || !job->results)) {
        jp_matrix_release(&job->matrix);
        return jp_fail(call, JAMPA_BAD_INPUT, "the options and the results must not be null");
    }
    for (size_t k = 0; k < job->count; k++) {
        job->results[k] = (jampa_margin_result){.margin = NAN,
                                                .lower = NAN,
                                                .upper = NAN,
                                                .intercept = NAN,
                                                .status = status,
                                                .error = NAN};
    }
    status = status ? status : jp_check_rows(job->count, check_row, job, call);
    if (status == JAMPA_OK) {
        status = sharing_pays(job) ? solve_shared(job, call)
                                   : jp_for_each(job->count, solve_one, job, call);
    }
    jp_matrix_release(&job->matrix);
    return job->count > 0 ? status : JAMPA_OK;
}

jampa_status jampa_margin_sweep(const jampa_data *data, size_t count,
                                const jampa_margin_options *options, jampa_margin_result *results,
                                const jampa_margin_vectors *vectors, jampa_call *call) {
    sweep job = {count, options, results, .vectors = vectors};
    jampa_status status = jp_data_check_shape(data, call);
    return run(&job, status ? status : jp_matrix_from_dense(&job.matrix, data, call), call);
}

jampa_status jampa_margin_sparse_sweep(const jampa_sparse_data *data, size_t count,
                                       const jampa_margin_options *options,
                                       jampa_margin_result *results,
                                       const jampa_margin_vectors *vectors, jampa_call *call) {
    sweep job = {count, options, results, .vectors = vectors};
    jampa_status status = jp_data_check_sparse(data, call);
    return run(&job, status ? status : jp_matrix_from_sparse(&job.matrix, data, call), call);
}

jampa_status jampa_margin(const jampa_data *data, const jampa_margin_options *options,
                          jampa_margin_result *result, const jampa_margin_vectors *vectors,
                          jampa_call *call) {
    return jampa_margin_sweep(data, 1, options, result, vectors, call);
}
