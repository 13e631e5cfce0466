#include "analysis/capacity/defaults.h"

#include "numerics/defaults.h"
#include "numerics/task.h"

#include <jampa/perceptron.h>
#include <stdio.h>

enum {
    USUAL_DRAWS = 10,
    MOST_PAIRED = 1000 /* classes */
};
static const double UNEQUAL_SIZES = (100 + JP_DEFAULT_UNEQUAL_PERCENT) / 100.0;

jampa_capacity_options jampa_capacity_defaults(void) {
    return (jampa_capacity_options){.method = JP_DEFAULT_CAPACITY_METHOD,
                                    .dichotomies = JP_DEFAULT_DICHOTOMIES,
                                    .margin = JP_DEFAULT_CAPACITY_MARGIN,
                                    .project = JP_DEFAULT_PROJECT,
                                    .shuffles = JP_DEFAULT_CONTROLS};
}

const char *jampa_capacity_method_name(jampa_capacity_method method) {
    switch (method) {
    case JAMPA_CAPACITY_MEAN_FIELD:
        return "mean-field";
    case JAMPA_CAPACITY_CORRELATED:
        return "correlated";
    case JAMPA_CAPACITY_SIMULATED:
        return "simulated";
    }
    return "unknown";
}

static jampa_status check_counts(const jampa_capacity_options *options, jampa_call *call) {
    if (options->samples == 1 || options->samples > JP_MOST_SAMPLES) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the number of samples is %zu: use 2 to %d",
                       options->samples, JP_MOST_SAMPLES);
    }
    if (options->project < JAMPA_PROJECT_AUTO) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "%d directions cannot be projected out: use 0 or more, or auto",
                       options->project);
    }
    if (options->at_once == 1 || options->at_once < JAMPA_CAPACITY_ALL) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the number of classes at once is %d: use 2 or more, or all",
                       options->at_once);
    }
    if (options->points < JAMPA_CAPACITY_ALL) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the number of points is %d: use 1 or more, or all",
                       options->points);
    }
    if (options->repeats == 1 || options->repeats > JP_MOST_REPEATS) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the number of repeats is %zu: use 2 to %d",
                       options->repeats, JP_MOST_REPEATS);
    }
    if (options->shuffles > JP_MOST_CONTROLS) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the number of shuffles is %zu: use at most %d",
                       options->shuffles, JP_MOST_CONTROLS);
    }
    return JAMPA_OK;
}

jampa_status jp_check_capacity_options(const jampa_capacity_options *options, jampa_call *call) {
    if ((unsigned)options->method > JAMPA_CAPACITY_SIMULATED) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "there is no such method: use mean-field, correlated or simulated");
    }
    if ((unsigned)options->dichotomies > JAMPA_DICHOTOMIES_ONE_VS_REST) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "there are no such dichotomies: use balanced, random or one-vs-rest");
    }
    if (!(options->margin >= JAMPA_MIN_MARGIN && options->margin <= JAMPA_MAX_MARGIN)) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the margin is %g: use one from %d to %d",
                       options->margin, JAMPA_MIN_MARGIN, JAMPA_MAX_MARGIN);
    }
    if (options->margin < 0 && options->method == JAMPA_CAPACITY_SIMULATED) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "a negative margin cannot be simulated exactly: use 0 or more, or another "
                       "method");
    }
    if (options->pairs && options->method != JAMPA_CAPACITY_CORRELATED) {
        return jp_fail(call, JAMPA_BAD_INPUT, "only the correlated method takes pairs of classes");
    }
    return check_counts(options, call);
}

void jp_add_class_size(jp_class_sizes *sizes, size_t size) {
    sizes->smallest = sizes->largest == 0 || size < sizes->smallest ? size : sizes->smallest;
    sizes->largest = size > sizes->largest ? size : sizes->largest;
}

int jp_usual_points(const jampa_capacity_options *options, jp_class_sizes sizes) {
    if (options->points != 0) {
        return options->points;
    }
    bool unequal = (double)sizes.largest > UNEQUAL_SIZES * (double)sizes.smallest;
    return unequal && options->method != JAMPA_CAPACITY_MEAN_FIELD ? (int)sizes.smallest
                                                                   : JAMPA_CAPACITY_ALL;
}

bool jp_chooses_at_once(const jampa_capacity_options *options) {
    return options->method == JAMPA_CAPACITY_CORRELATED && options->at_once == 0 &&
           options->dichotomies != JAMPA_DICHOTOMIES_RANDOM;
}

static size_t most_at_once(const jampa_capacity_options *options, size_t classes) {
    if (options->method != JAMPA_CAPACITY_CORRELATED) {
        return options->method == JAMPA_CAPACITY_MEAN_FIELD ? 1 : classes;
    }
    size_t asked = jp_chooses_at_once(options) ? JP_DEFAULT_AT_ONCE
                   : options->at_once > 0      ? (size_t)options->at_once
                                               : classes;
    return asked < classes ? asked : classes;
}

static jampa_status check_draws(const jp_manifolds *set, const jp_capacity_plan *plan,
                                jampa_call *call) {
    for (size_t c = 0; c < set->count; c++) {
        if (jp_manifold_size(set, c) < plan->points) {
            char fault[JAMPA_MESSAGE_SIZE / 2];
            (void)snprintf(fault, sizeof fault,
                           "has only %zu of the %zu points to be drawn: draw fewer, or leave the "
                           "class out",
                           jp_manifold_size(set, c), plan->points);
            return jp_manifold_refuse(set, c, fault, call);
        }
    }
    if (plan->neurons > set->data.columns) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "there are only %zu of the %zu features to be drawn: draw fewer",
                       set->data.columns, plan->neurons);
    }
    if (plan->pairs && set->count > MOST_PAIRED) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "%zu classes have too many pairs: choose at most %d of them", set->count,
                       MOST_PAIRED);
    }
    return JAMPA_OK;
}

jampa_status jp_plan_capacity(const jp_manifolds *set, const jampa_capacity_options *options,
                              jp_capacity_plan *plan, jampa_call *call) {
    jp_class_sizes sizes = {0};
    for (size_t c = 0; c < set->count; c++) {
        jp_add_class_size(&sizes, jp_manifold_size(set, c));
    }
    int points = jp_usual_points(options, sizes);
    bool simulated = options->method == JAMPA_CAPACITY_SIMULATED;
    size_t usual = simulated ? JP_DEFAULT_SIMULATED_DICHOTOMIES : JP_DEFAULT_CAPACITY_SAMPLES;
    *plan = (jp_capacity_plan){.method = options->method,
                               .dichotomies = options->dichotomies,
                               .margin = options->margin,
                               .at_once = most_at_once(options, set->count),
                               .samples = options->samples ? options->samples : usual,
                               .points = points > 0 ? (size_t)points : 0,
                               .neurons = options->neurons,
                               .draws = 1,
                               .seed = options->seed,
                               .classes = options->pairs || !(options->summary || simulated),
                               .pairs = options->pairs};
    if ((plan->points && plan->points < sizes.largest) ||
        (plan->neurons && plan->neurons < set->data.columns)) {
        plan->draws = options->repeats ? options->repeats : USUAL_DRAWS;
    }
    return check_draws(set, plan, call);
}
