/* Draws are without replacement: a repeated point would shrink its manifold. */
#include "analysis/capacity/draws.h"

#include "analysis/capacity/glue.h"
#include "analysis/capacity/mean_field.h"
#include "analysis/capacity/schedule.h"
#include "analysis/capacity/simulated.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_DICHOTOMIES = 8 }; /* of one draw, in a simulation */

static jampa_status by_mean_field(const jp_manifolds *set, const jp_capacity_plan *plan,
                                  jp_reading *rows, jampa_call *call) {
    jampa_manifold *manifolds = malloc(set->count * sizeof *manifolds);
    jp_mean_field_request request = {
        .margin = plan->margin, .samples = plan->samples, .seed = plan->seed};
    jampa_status status =
        manifolds ? jp_mean_field(set, &request, manifolds, call) : JAMPA_NO_MEMORY;
    if (jp_has_result(status)) {
        jp_mean mean = {0};
        for (size_t c = 0; c < set->count; c++) {
            jp_reading one = jp_unknown_reading();
            one.value[JAMPA_MEASURE_CAPACITY] = manifolds[c].capacity;
            one.error[JAMPA_MEASURE_CAPACITY] = manifolds[c].std_error;
            one.value[JAMPA_MEASURE_RADIUS] = manifolds[c].radius;
            one.error[JAMPA_MEASURE_RADIUS] = manifolds[c].radius_error;
            one.value[JAMPA_MEASURE_DIMENSION] = manifolds[c].dimension;
            one.error[JAMPA_MEASURE_DIMENSION] = manifolds[c].dimension_error;
            one.exact = manifolds[c].std_error == 0;
            jp_mean_add(&mean, &one);
            if (plan->classes) {
                rows[1 + c] = one;
            }
        }
        rows[0] = jp_mean_finish(&mean, JP_ALL_THERE_ARE);
    }
    free(manifolds);
    return status;
}

static jampa_status measure_set(const jp_manifolds *set, const jp_capacity_plan *plan,
                                jp_reading *rows, jampa_call *call) {
    switch (plan->method) {
    case JAMPA_CAPACITY_MEAN_FIELD:
        return by_mean_field(set, plan, rows, call);
    case JAMPA_CAPACITY_CORRELATED:
        return jp_correlated_capacity(set, plan, rows, call);
    default:
        return jp_simulated_capacity(set, plan, rows, call);
    }
}

void jp_thin_classes(size_t rows, int32_t *classes, size_t *sizes, size_t *wanted,
                     jp_random *random) {
    for (size_t i = 0; i < rows; i++) {
        int32_t c = classes[i];
        if (c != JP_LEFT_OUT) {
            bool kept = jp_random_below(random, sizes[c]--) < wanted[c];
            wanted[c] -= kept;
            classes[i] = kept ? c : JP_LEFT_OUT;
        }
    }
}

typedef struct {
    jp_manifolds own;
    const jp_manifolds *set; /* that one, or the whole */
    int32_t *classes;
    size_t *kept;
} draw;

static bool draw_points(const jp_manifolds *whole, size_t points, jp_random *random, jp_part *part,
                        draw *drawn) {
    size_t rows = whole->data.rows;
    size_t *sizes = calloc(2 * whole->count, sizeof *sizes);
    drawn->classes = malloc(rows * sizeof *drawn->classes);
    bool room = sizes && drawn->classes;
    for (size_t i = 0; room && i < rows; i++) {
        int32_t c = drawn->classes[i] = part->classes[i];
        if (c != JP_LEFT_OUT) {
            sizes[c]++;
            sizes[whole->count + c] = points;
        }
    }
    if (room) {
        jp_thin_classes(rows, drawn->classes, sizes, sizes + whole->count, random);
        part->classes = drawn->classes;
    }
    free(sizes);
    return room;
}

static bool draw_features(size_t neurons, jp_random *random, jp_part *part, draw *drawn) {
    drawn->kept = malloc(neurons * sizeof *drawn->kept);
    if (!drawn->kept) {
        return false;
    }
    for (size_t j = 0, taken = 0; taken < neurons; j++) {
        if (jp_random_below(random, part->columns - j) < neurons - taken) {
            drawn->kept[taken++] = part->kept ? part->kept[j] : j;
        }
    }
    part->kept = drawn->kept;
    part->columns = neurons;
    return true;
}

static jampa_status open_draw(const jp_manifolds *whole, jp_part part, const jp_capacity_plan *plan,
                              jp_random random, draw *drawn, jampa_call *call) {
    *drawn = (draw){.set = whole};
    if (plan->neurons && plan->neurons < part.columns &&
        !draw_features(plan->neurons, &random, &part, drawn)) {
        return JAMPA_NO_MEMORY;
    }
    if (plan->points && !draw_points(whole, plan->points, &random, &part, drawn)) {
        return JAMPA_NO_MEMORY;
    }
    if (part.classes == whole->data.classes && !part.kept) {
        return JAMPA_OK;
    }
    drawn->set = &drawn->own;
    jp_leg idle = {0};
    return jp_leg_end(
        &idle, jp_manifolds_open_part(&drawn->own, whole, &part, jp_leg_begin(&idle, call, 0, 0)));
}

static void close_draw(draw *drawn) {
    jp_manifolds_close(&drawn->own);
    free(drawn->classes);
    free(drawn->kept);
}

typedef struct {
    const jp_manifolds *whole;
    const jp_part *part;
    const jp_capacity_plan *plan;
    jp_reading *readings; /* draws × rows */
} job;

static jampa_status measure_draw(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    const job *shared = data;
    jp_capacity_plan plan = *shared->plan;
    jp_random random = jp_random_stream(plan.seed, JP_DRAW_STREAMS, index);
    if (plan.draws > 1) {
        size_t least =
            plan.method == JAMPA_CAPACITY_SIMULATED ? FEWEST_DICHOTOMIES : JP_PANEL_SAMPLES;
        size_t share = jp_share_of(plan.samples, plan.draws);
        /* At a negative margin each draw must see enough samples with a cost. */
        plan.samples = plan.margin < 0 ? plan.samples : share > least ? share : least;
        plan.seed = jp_random_bits(&random);
    }
    draw drawn;
    jampa_status status = open_draw(shared->whole, *shared->part, &plan, random, &drawn, call);
    if (status == JAMPA_OK) {
        size_t rows = jp_plan_rows(&plan, shared->whole->count);
        status = measure_set(drawn.set, &plan, shared->readings + index * rows, call);
    }
    close_draw(&drawn);
    return status;
}

jampa_status jp_measure_part(const jp_manifolds *whole, const jp_part *part,
                             const jp_capacity_plan *plan, jp_reading *rows, jampa_call *call) {
    size_t count = jp_plan_rows(plan, whole->count);
    job shared = {whole, part, plan, calloc(plan->draws * count, sizeof(jp_reading))};
    jampa_status status =
        shared.readings ? jp_for_each(plan->draws, measure_draw, &shared, call) : JAMPA_NO_MEMORY;
    for (size_t row = 0; row < count && jp_has_result(status); row++) {
        rows[row] = jp_mean_of(shared.readings + row, plan->draws, count, JP_RANDOM_SAMPLE);
        bool of_pairs = row > 0 && row <= whole->count;
        if (plan->method == JAMPA_CAPACITY_CORRELATED && !of_pairs) {
            jp_glue_balance(rows + row);
        }
    }
    free(shared.readings);
    return status;
}

jampa_status jp_limit_part(const jp_manifolds *whole, const jp_part *part, jp_capacity_plan *plan,
                           jampa_call *call) {
    draw drawn;
    jampa_status status =
        open_draw(whole, *part, plan, jp_random_stream(0, JP_DRAW_STREAMS, 0), &drawn, call);
    if (status == JAMPA_OK) {
        status = jp_limit_at_once(drawn.set, plan, call);
    }
    close_draw(&drawn);
    return status;
}
