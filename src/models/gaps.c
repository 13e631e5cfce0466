/* The public calls for gaps and forces: they find the solution, and tabulate its law. */
#include "models/jamming.h"
#include "models/perceptron.h"
#include "models/perceptron_stepped.h"
#include "models/perceptron_symmetric.h"
#include "numerics/rows.h"
#include "parisi/accuracy.h"

#include <jampa/gaps.h>

static const double law_depth = 44; /* faint steps are held by small differences of gradients */
/* A load this little below the threshold is taken for a rounded copy of it. */
static const double rounded_threshold = 1e-6;
/* Closer to the threshold than this, coarse steps give no rate. The threshold's law is used, which
 * is within `load_sensitivity` times the excess. */
static const double least_excess = 2e-5;
static const double load_sensitivity = 100;
/* The steps' cut-off rounds off the power laws up to this many times its size. */
static const double crossover = 2.5;

typedef struct {
    jp_engine engine;
    jp_jammed solution;
    jp_scaling scaling;
    bool in_limit; /* of infinitely many steps */
    double doubt;  /* relative, from the solution itself */
} work;

static jampa_status check(const jampa_gaps_options *options, jampa_call *call) {
    jampa_status status = jp_check_margin(options->margin, call);
    if (status == JAMPA_OK && !isnan(options->alpha)) {
        status = jp_check_alpha(options->alpha, call);
    }
    return status
               ? status
               : jp_check_accuracy(JAMPA_ANSATZ_JAMMED, options->steps, JP_DEFAULT_TOLERANCE, call);
}

/* Sets the steps for this load, or for the threshold if it is NaN, and gives their value. */
static jampa_status solve_at(double alpha, int steps, work *w, double *value, jampa_call *call) {
    double margin = w->solution.margin;
    jp_question question = jp_perceptron_question(&w->solution.margin, alpha, steps);
    w->solution.problem = (jp_problem){.model = question.model, .load = alpha, .depth = law_depth};
    if (steps == 0) {
        jp_symmetric flat = isnan(alpha) ? jp_perceptron_symmetric_threshold(margin, true)
                                         : jp_perceptron_symmetric_rate(margin, alpha);
        w->solution.steps = jp_flat_start(&question.model, flat.s);
        w->doubt = 1e-10 + flat.t_error;
        *value = flat.value;
        return JAMPA_OK;
    }
    question.detailed = !w->in_limit;
    jp_answer answer;
    jampa_status status = jp_solve(&question, &answer, call);
    if (!jp_has_result(status)) {
        return status;
    }
    w->solution.steps = answer.steps;
    double rounding = isnan(alpha) ? 0 : jp_rounding_of_s(&answer);
    w->doubt = 1e-10 + (w->in_limit ? rounding : answer.steps_error);
    *value = answer.value;
    return JAMPA_OK;
}

static jampa_status find_solution(const jampa_gaps_options *options, work *w, double *alpha,
                                  jampa_call *call) {
    w->solution.margin = options->margin;
    int steps = options->margin < 0 ? options->steps : 0;
    w->in_limit = steps == JAMPA_STEPS_FULL;
    double threshold = NAN, rate;
    jampa_status status = solve_at(NAN, steps, w, &threshold, call);
    if (status != JAMPA_OK) {
        return status;
    }
    *alpha = isnan(options->alpha) ? threshold : options->alpha;
    double excess = *alpha / threshold - 1;
    if (excess < -rounded_threshold) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "alpha is %g, where nothing is jammed; give the threshold, %.9g, or more",
                       *alpha, threshold);
    }
    if (excess > (w->in_limit ? least_excess : JP_DEFAULT_TOLERANCE)) {
        return solve_at(*alpha, steps, w, &rate, call);
    }
    w->doubt += load_sensitivity * fabs(excess);
    return JAMPA_OK;
}

/* One side of the law as a density of its own: the gaps, or the forces in units of their mean. */
typedef struct {
    jp_flow flow;
    double unit, mass;
} side;

static bool open_side(const jp_jammed *solution, bool forces, side *view) {
    if (!jp_gap_law(solution, &view->flow)) {
        return false;
    }
    jp_contacts contacts = jp_law_contacts(&view->flow);
    view->unit = forces ? -contacts.mean : 1;
    view->mass = forces ? contacts.mass : contacts.rest;
    return true;
}

static double density_at(const side *view, double value) {
    return jp_law_density(&view->flow, value * view->unit) * fabs(view->unit) / view->mass;
}

/* Geometric near 0 and even further out, up to where the tail no longer counts. */
static void lay_values(const side *view, double *values) {
    const double smallest = 1e-9;
    double largest = 40;
    while (largest > 0.1 && largest * density_at(view, largest / 1.05) < 1e-9) {
        largest /= 1.05;
    }
    double knee = largest / 20;
    double from = log(smallest / knee);
    for (int i = 0; i < JAMPA_GAPS_POINTS; i++) {
        values[i] = knee * log1p(exp(from + (20 - from) * i / (JAMPA_GAPS_POINTS - 1)));
    }
}

/* Below the steps' cut-off the limit goes on as the fitted power law, times a smooth factor that
 * keeps the slope continuous. The amplitude is good to several percent. */
static void continue_power_law(double cutoff, jp_estimate power, jampa_density *table) {
    const double *value = table->value;
    int edge = 1;
    while (edge + 2 < JAMPA_GAPS_POINTS && value[edge] < crossover * cutoff) {
        edge++;
    }
    double slope = log(table->density[edge + 1] / table->density[edge - 1]) /
                   log(value[edge + 1] / value[edge - 1]);
    double bend = slope - power.value;
    double doubt = table->error[edge] / table->density[edge];
    for (int i = 0; i < edge; i++) {
        double ratio = value[i] / value[edge];
        table->density[i] =
            table->density[edge] * pow(ratio, power.value) * exp(bend * (ratio - 1));
        table->error[i] = table->density[i] *
                          (doubt + (0.1 + fabs(bend)) * (1 - ratio) - power.error * log(ratio));
    }
}

static bool tabulate(work *w, bool forces, jampa_density *table) {
    side view;
    if (!open_side(&w->solution, forces, &view)) {
        return false;
    }
    lay_values(&view, table->value);
    for (int i = 0; i < JAMPA_GAPS_POINTS; i++) {
        table->density[i] = density_at(&view, table->value[i]);
        table->error[i] = table->density[i] * w->doubt * (1 + table->value[i] * table->value[i]);
    }
    if (!w->in_limit) {
        return true;
    }
    const jp_steps *steps = &w->solution.steps;
    double cutoff = exp(-steps->u[steps->layers - 1] / 2) / fabs(view.unit);
    jp_jammed coarser = w->solution;
    coarser.steps = w->scaling.coarser;
    if (!open_side(&coarser, forces, &view)) {
        return false;
    }
    /* The slowest part converges like k^−1.5, so what is left is about twice the last change. The
     * change passes through 0 here and there, and is taken over a stretch. */
    double change[JAMPA_GAPS_POINTS];
    for (int i = 0; i < JAMPA_GAPS_POINTS; i++) {
        change[i] = fabs(density_at(&view, table->value[i]) / table->density[i] - 1);
    }
    for (int i = 0; i < JAMPA_GAPS_POINTS; i++) {
        double most = 0;
        for (int n = i < 12 ? 0 : i - 12; n <= i + 12 && n < JAMPA_GAPS_POINTS; n++) {
            most = fmax(most, change[n]);
        }
        table->error[i] += 4 * most * table->density[i];
    }
    jp_estimate power = forces ? w->scaling.theta : w->scaling.gamma;
    if (!isnan(power.value)) {
        power.value *= forces ? 1 : -1;
        continue_power_law(cutoff, power, table);
    }
    return true;
}

static bool summarise(work *w, double margin, jampa_gaps_result *result) {
    jp_flow flow;
    if (!jp_gap_law(&w->solution, &flow)) {
        return false;
    }
    double contacts = result->alpha * jp_law_contacts(&flow).mass;
    result->contacts_per_variable = contacts;
    result->contacts_error = w->doubt * contacts;
    /* A convex problem has a smooth density at 0. So has a fixed number of steps, but there it
     * says nothing about the exponents. */
    jp_estimate flat = margin >= 0 ? (jp_estimate){0, 0} : (jp_estimate){NAN, NAN};
    jp_estimate gamma = w->in_limit ? w->scaling.gamma : flat;
    jp_estimate theta = w->in_limit ? w->scaling.theta : flat;
    result->gamma = gamma.value;
    result->gamma_error = gamma.error;
    result->theta = theta.value;
    result->theta_error = theta.error;
    if (w->in_limit && isnan(w->scaling.contacts.value)) {
        /* A stable solution has at most one contact a variable. */
        result->contacts_error += 2 * fabs(contacts - 1);
    } else if (w->in_limit) {
        result->contacts_per_variable = result->alpha * w->scaling.contacts.value;
        result->contacts_error += result->alpha * w->scaling.contacts.error;
    }
    return true;
}

static jampa_status solve(const jampa_gaps_options *options, work *w, jampa_gaps_result *result,
                          jampa_call *call) {
    jampa_status status = find_solution(options, w, &result->alpha, call);
    status = status ? status : jp_engine_open(&w->engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    w->solution.problem.engine = &w->engine;
    bool done = (!w->in_limit || jp_follow_scaling(&w->solution, &w->scaling)) &&
                summarise(w, options->margin, result) && tabulate(w, false, &result->gaps) &&
                tabulate(w, true, &result->forces);
    jp_engine_close(&w->engine);
    if (w->engine.cancelled || !done) {
        return w->engine.cancelled
                   ? JAMPA_CANCELLED
                   : jp_fail(call, JAMPA_FAILED, "the law of the gaps is out of reach");
    }
    if (w->in_limit && isnan(result->gamma)) {
        return jp_fail(call, JAMPA_INACCURATE,
                       "the power laws lie below rounding here, so the exponents are unknown; give "
                       "a smaller alpha or a lower margin");
    }
    return JAMPA_OK;
}

typedef struct {
    const jampa_gaps_options *options;
    jampa_gaps_result *results;
} rows;

static jampa_status solve_row(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const rows *all = data;
    work w = {0};
    return all->results[index].status = solve(&all->options[index], &w, &all->results[index], call);
}

static jampa_status check_row(size_t index, void *data, jampa_status **status, jampa_call *call) {
    const rows *all = data;
    all->results[index] = (jampa_gaps_result){.alpha = NAN,
                                              .contacts_per_variable = NAN,
                                              .contacts_error = NAN,
                                              .gamma = NAN,
                                              .gamma_error = NAN,
                                              .theta = NAN,
                                              .theta_error = NAN};
    *status = &all->results[index].status;
    return check(&all->options[index], call);
}

jampa_status jampa_gaps_sweep(size_t count, const jampa_gaps_options *options,
                              jampa_gaps_result *results, jampa_call *call) {
    return jp_sweep(count, check_row, solve_row, &(rows){options, results}, call);
}

jampa_status jampa_gaps(const jampa_gaps_options *options, jampa_gaps_result *result,
                        jampa_call *call) {
    return jampa_gaps_sweep(1, options, result, call);
}

jampa_gaps_options jampa_gaps_defaults(void) {
    return (jampa_gaps_options){.alpha = NAN, .steps = JAMPA_STEPS_FULL};
}
