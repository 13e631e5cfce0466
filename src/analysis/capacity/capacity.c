/* The public calls for manifold capacity: the values, then their intervals, then their controls. */
#include "analysis/capacity/capacity.h"

#include "analysis/capacity/chance.h"
#include "analysis/capacity/defaults.h"
#include "analysis/capacity/draws.h"
#include "analysis/capacity/halves.h"
#include "analysis/capacity/schedule.h"
#include "analysis/units/units.h"
#include "numerics/task.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For the progress: the work of the intervals, beside that of the values. */
static const double INTERVALS_WORK = 12;

typedef struct {
    const jampa_capacity_data *given;
    const jampa_capacity_options *options;
    jampa_capacity_report *report;
    const jp_partition *halving;
    /* Null, unless only that is wanted. */
    size_t *at_once;
    jp_partition *coarsest;

    double *cleaned; /* the features less the confounds, if there are any */
    jp_manifolds set;
    jp_units units;
    jp_capacity_plan plan;
    jampa_capacity_row *rows;
} analysis;

static double *copy_features(const jampa_capacity_data *given) {
    size_t count = given->data.rows * given->data.columns;
    double *copy = malloc(count * sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = given->floats ? given->floats[i] : given->data.features[i];
    }
    return copy;
}

static jampa_status reopen(jp_manifolds *set, const double *features, int project,
                           jampa_call *call) {
    jampa_capacity_options options = {.project = project, .names = set->names};
    jp_manifolds_close(set);
    set->data.features = features;
    set->floats = NULL;
    return jp_manifolds_open(set, &options, call);
}

static jampa_status remove_confounds(analysis *job, jampa_call *call) {
    const jampa_capacity_data *given = job->given;
    jampa_data confounds = {given->data.rows, given->confound_count, given->confounds, NULL};
    if (jp_data_check(&confounds, NULL) != JAMPA_OK) {
        return jp_fail(call, JAMPA_BAD_INPUT, "a confound is missing or infinite: fill it in");
    }
    jp_model model;
    bool room = jp_model_make(given->data.rows, NULL, NULL, &model);
    for (size_t k = 0; room && k < given->confound_count; k++) {
        room = jp_model_add(&model, given->confounds + k, given->confound_count);
    }
    job->cleaned = copy_features(given);
    room = room && job->cleaned && jp_model_remove(&model, given->data.columns, job->cleaned);
    jp_model_free(&model);
    return room ? reopen(&job->set, job->cleaned, job->options->project, call) : JAMPA_NO_MEMORY;
}

static jampa_status find_units(analysis *job, jampa_call *call) {
    const jampa_capacity_data *given = job->given;
    jp_units_request request = {.groups = given->groups,
                                .confounds = given->confounds,
                                .confound_count = given->confound_count,
                                .independent_rows = job->options->independent_rows,
                                .floats = given->floats};
    return jp_units_find(&given->data, &request, &job->units, call);
}

static jampa_status prepare(analysis *job, jampa_call *call) {
    const jampa_capacity_options *options = job->options;
    job->set = (jp_manifolds){.data = job->given->data, .floats = job->given->floats};
    jampa_status status = jp_manifolds_open(&job->set, options, call);
    if (status == JAMPA_OK && job->given->confound_count > 0) {
        status = remove_confounds(job, call);
    }
    if (status == JAMPA_OK) {
        status = jp_plan_capacity(&job->set, options, &job->plan, call);
    }
    bool needs_units = (options->repeats && !job->halving) || options->shuffles || options->shuffle;
    if (status == JAMPA_OK && !job->at_once && needs_units) {
        status = find_units(job, call);
    }
    return status;
}

static jampa_status limit_at_once(analysis *job, jampa_call *call) {
    jp_part part = jp_whole_part(&job->set);
    return jp_limit_part(&job->set, &part, &job->plan, call);
}

/* Features that outnumber the points nearly always separate them, and trying would cost as much as
 * the answer. */
static bool is_likely_separable(const analysis *job) {
    const jp_capacity_plan *plan = &job->plan;
    size_t largest = 0;
    for (size_t c = 0; c < job->set.count; c++) {
        size_t size = jp_drawn_size(plan, jp_manifold_size(&job->set, c));
        largest = size > largest ? size : largest;
    }
    size_t columns = plan->neurons ? plan->neurons : job->set.data.columns;
    return largest * plan->at_once <= columns && plan->margin == 0 && !job->options->shuffle;
}

static jampa_status measure(analysis *job, const int32_t *classes, jp_reading *readings,
                            jampa_call *call) {
    jp_capacity_plan *plan = &job->plan;
    if (jp_chooses_at_once(job->options)) {
        bool hopeful = is_likely_separable(job);
        jampa_status status =
            hopeful ? jp_measure_labels(&job->set, classes, plan, readings, job->rows, call)
                    : JAMPA_OK;
        if (status != JAMPA_OK || (hopeful && readings->inseparable == 0)) {
            return status;
        }
        size_t tried = plan->at_once;
        status = limit_at_once(job, call);
        if (status != JAMPA_OK || (hopeful && plan->at_once == tried)) {
            return status;
        }
    }
    return jp_measure_labels(&job->set, classes, plan, readings, job->rows, call);
}

static size_t points_in(const analysis *job, size_t class) {
    return jp_drawn_size(&job->plan, jp_manifold_size(&job->set, class));
}

static jampa_status find_values(analysis *job, jampa_call *call) {
    const jampa_capacity_options *options = job->options;
    size_t classes = job->set.count;
    size_t count = jp_plan_rows(&job->plan, classes);
    job->rows = calloc(count + options->shuffles, sizeof *job->rows);
    jp_reading *readings = calloc(count, sizeof *readings);
    int32_t *shuffled =
        options->shuffle ? jp_shuffled_classes(&job->units.parts, options->seed, options->shuffle)
                         : NULL;
    jampa_status status =
        job->rows && readings && (shuffled || !options->shuffle)
            ? measure(job, shuffled ? shuffled : job->set.data.classes, readings, call)
            : JAMPA_NO_MEMORY;
    for (size_t row = 1; row < count && jp_has_result(status); row++) {
        size_t points = row <= classes ? points_in(job, row - 1) : 0;
        if (row > classes) {
            jp_pair pair = jp_pair_at(classes, row - 1 - classes);
            points = points_in(job, (size_t)pair.first) + points_in(job, (size_t)pair.second);
        }
        job->rows[row] = jp_row_of(readings + row, options->margin, points);
    }
    free(readings);
    free(shuffled);
    return status;
}

/* Where the rows drift or depend on each other, the test is on a copy that allows for that. */
static jampa_status find_controls(analysis *job, jampa_call *call) {
    bool adjusted = jp_units_need_adjusting(&job->units);
    double *features = adjusted ? copy_features(job->given) : NULL;
    jampa_status status = JAMPA_OK;
    if (adjusted) {
        jp_leg idle;
        jampa_call *inner = jp_leg_begin(&idle, call, 0, 0);
        status =
            features && jp_units_adjust(&job->units, job->set.data.columns, features)
                ? jp_leg_end(&idle, reopen(&job->set, features, (int)job->set.projected, inner))
                : JAMPA_NO_MEMORY;
    }
    if (status == JAMPA_OK) {
        status = jp_find_chance(&job->set, &job->units.parts, &job->plan,
                                !adjusted && job->units.parts.strays == 0, job->rows,
                                job->options->shuffles,
                                job->rows + jp_plan_rows(&job->plan, job->set.count), call);
    }
    free(features);
    return status;
}

static jampa_status find_intervals(analysis *job, jampa_call *call) {
    return jp_find_intervals(&job->set, job->halving ? job->halving : &job->units.parts, &job->plan,
                             job->options->repeats, job->rows, job->report, call);
}

/* The report's rows are one block, which starts at `classes`. */
static void hand_over(analysis *job) {
    const jp_capacity_plan *plan = &job->plan;
    jampa_capacity_report *report = job->report;
    size_t count = jp_plan_rows(plan, job->set.count);
    report->set = job->rows[0];
    report->classes =
        memmove(job->rows, job->rows + 1, (count - 1 + job->options->shuffles) * sizeof *job->rows);
    report->class_count = plan->classes && !job->options->summary ? job->set.count : 0;
    report->pair_count = plan->pairs ? jp_pair_count(job->set.count) : 0;
    report->control_count = job->options->shuffles;
    report->controls = job->rows + count - 1;
    report->pairs = report->controls - report->pair_count;
    report->at_once = plan->at_once;
    report->samples = plan->samples;
    report->draws = plan->draws;
    report->points = plan->points;
    report->units = job->units.found;
    report->projected = (int)job->set.projected;
    job->rows = NULL;
}

static jampa_status analyse(size_t index, int worker, void *data, jampa_call *call) {
    (void)index;
    (void)worker;
    analysis *job = data;
    struct {
        jampa_status (*run)(analysis *, jampa_call *);
        double work;
    } steps[] = {{find_values, 1},
                 {find_intervals, job->options->repeats ? INTERVALS_WORK : 0},
                 {find_controls, (double)job->options->shuffles}};
    double total = steps[0].work + steps[1].work + steps[2].work;
    double done = 0;
    jp_leg leg = {0};
    jampa_status status = jp_leg_end(&leg, prepare(job, jp_leg_begin(&leg, call, 0, 0)));
    for (size_t k = 0; k < sizeof steps / sizeof *steps && jp_has_result(status); k++) {
        if (steps[k].work > 0) {
            jp_leg_begin(&leg, call, done / total, (done + steps[k].work) / total);
            status = jp_worse(status, jp_leg_end(&leg, steps[k].run(job, &leg.call)));
            done += steps[k].work;
        }
    }
    if (jp_has_result(status)) {
        hand_over(job);
    }
    return status;
}

static jampa_status survey(size_t index, int worker, void *data, jampa_call *call) {
    (void)index;
    (void)worker;
    analysis *job = data;
    jampa_status status = prepare(job, call);
    if (status == JAMPA_OK && job->at_once) {
        bool lower = *job->at_once > 0 && *job->at_once < job->plan.at_once;
        job->plan.at_once = lower ? *job->at_once : job->plan.at_once;
        status = limit_at_once(job, call);
        *job->at_once = job->plan.at_once;
    }
    jp_partition found = job->units.parts;
    if (status == JAMPA_OK && job->coarsest &&
        (job->coarsest->count == 0 || found.count < job->coarsest->count)) {
        job->units.parts = *job->coarsest;
        *job->coarsest = found;
    }
    return status;
}

static jampa_status run(analysis job, jampa_call *call) {
    jampa_status status = jp_check_capacity_options(job.options, call);
    if (status == JAMPA_OK) {
        status = jp_for_each(1, job.report ? analyse : survey, &job, call);
    }
    jp_manifolds_close(&job.set);
    jp_units_free(&job.units);
    free(job.cleaned);
    free(job.rows);
    return status;
}

jampa_status jp_capacity_at_once(const jampa_capacity_data *data,
                                 const jampa_capacity_options *options, size_t *at_once,
                                 jampa_call *call) {
    return run((analysis){.given = data, .options = options, .at_once = at_once}, call);
}

jampa_status jp_capacity_units(const jampa_capacity_data *data,
                               const jampa_capacity_options *options, jp_partition *coarsest,
                               jampa_call *call) {
    return run((analysis){.given = data, .options = options, .coarsest = coarsest}, call);
}

jampa_status jp_capacity_analyse(const jampa_capacity_data *data,
                                 const jampa_capacity_options *options, const jp_partition *halving,
                                 jampa_capacity_report *report, jampa_call *call) {
    if (report) {
        jp_reading unknown = jp_unknown_reading();
        *report = (jampa_capacity_report){.set = jp_row_of(&unknown, 0, 0)};
    }
    if (!data || !options || !report) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the data, options or report is null: pass all three");
    }
    return run((analysis){.given = data, .options = options, .report = report, .halving = halving},
               call);
}

jampa_status jampa_capacity_analyse(const jampa_capacity_data *data,
                                    const jampa_capacity_options *options,
                                    jampa_capacity_report *report, jampa_call *call) {
    return jp_capacity_analyse(data, options, NULL, report, call);
}

void jampa_capacity_report_free(jampa_capacity_report *report) {
    if (report) {
        free(report->classes);
        free(report->halves);
        *report = (jampa_capacity_report){0};
    }
}
