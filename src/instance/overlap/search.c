/* A margin of −1/|v| belongs to each v in the polytope z·v ≥ −1, so the best is its farthest
 * vertex. Projecting a stretched v back on the polytope lengthens it, until it reaches a vertex. */
#include "instance/overlap/search.h"

#include "instance/overlap/anneal.h"
#include "instance/projection/polyhedron.h"
#include "numerics/random.h"
#include "numerics/task.h"
#include "platform/blas.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <stdlib.h>
#include <string.h>

/* Work is counted in multiplications, and not timed, so that results repeat. At an effort of 1 it
 * is that of a number of passes over the points, within limits. */
static const double LEAST_WORK = 2e8, MOST_WORK = 6e9, PASSES = 400;
/* The margin itself, unlike a goal in one of many trials, gets more while that is quick. */
static const double AMPLE_PASSES = 3500, AMPLE_WORK = 2.4e9;
static const double STEP_PASSES = 1.5;
static const double ROW_OVERHEAD = 40;
static const double CLIMB_WORK = 40; /* times the rank cubed */
static const double FIRST_STRETCH = 0.05, LAST_STRETCH = 1e3, STRETCH_GROWTH = 6;
static const double NO_GAIN = 1e-12, SAME_FACET = 1e-9;
static const double ENOUGH_REPEATS = 6; /* fresh starts that end on the best facet */
/* The least relative error that is claimed, with that many repeats and without. */
static const double REPEATED_DOUBT = 0.01, LEAST_DOUBT = 0.05;
enum {
    MOST_STEPS = 60,
    MAX_STRETCHES = 40,
    MOST_STARTS = 100,
    CLIMBED_DOUBLINGS = 3, /* the last ones, which a climb does better */
    MANY_CLIMBS = 16,      /* with work for fewer, only the best start climbs */
    HEAT_DOUBLING = 1,     /* by its end, the starts that will do best mostly lead */
    RIVALS = 16,           /* earlier starts that a new one is compared with */
    MOST_EDGES = 32,       /* starts of each kind along columns, before the random ones */
    PLACES = 2,            /* the best fresh starts, whose spread gives the error */
    FAMILY = 0x6d617267
};

typedef struct {
    double work, step_work, climb_work;
    size_t starts;
    int steps;
    bool climbs, each_climbs;
    bool races; /* there is work for few whole starts, so most are dropped after HEAT_DOUBLING */
} plan;

typedef struct {
    jp_incumbent *incumbent;
    const jp_span *span;
    plan plan;
    jp_anneal *anneal;
    jp_polyhedron polytope;
    double *x, *best_x, *w, *scratch;
    double best;    /* the incumbent's margin when best_x was set */
    size_t repeats; /* starts that have found it again */
    size_t climbs;
    double rivals[2][RIVALS]; /* the values of the latest starts: near the best, and fresh */
    size_t heats[2];          /* how many of each kind have run */
    size_t edges[MOST_EDGES]; /* columns, twice each for the signs, by the margin along them */
    double places[PLACES];
} search;

static plan make_plan(const jp_span *span, const jp_overlap_options *options) {
    const jp_points *points = span->points;
    double pass =
        (double)points->count * ((double)jp_matrix_row_cost(points->matrix) + ROW_OVERHEAD);
    double ample = isnan(options->goal) ? fmin(AMPLE_PASSES * pass, AMPLE_WORK) : 0;
    plan made = {.work = options->effort *
                         fmin(fmax(fmax(LEAST_WORK, ample), PASSES * pass), MOST_WORK),
                 .step_work = STEP_PASSES * pass,
                 .climb_work = CLIMB_WORK * pow((double)span->rank, 3) + 20 * pass,
                 .starts = (size_t)fmax(1, options->effort * MOST_STARTS)};
    made.steps = (int)fmax(2, fmin(made.work / (JP_ANNEAL_DOUBLINGS * made.step_work), MOST_STEPS));
    made.climbs = made.climb_work <= made.work;
    made.each_climbs = made.climb_work * (isnan(options->goal) ? MANY_CLIMBS : 1) <= made.work;
    double start = JP_ANNEAL_DOUBLINGS * made.step_work * made.steps / 4 + made.climb_work;
    made.races = start * 2 * RIVALS * options->effort > made.work && isnan(options->goal);
    return made;
}

/* Leaves room for the last climb, and for a doubling more. */
static bool has_work_left(const search *s) {
    const plan *p = &s->plan;
    double steps = (double)jp_anneal_steps(s->anneal) + p->steps;
    return steps * p->step_work + (double)(s->climbs + p->climbs) * p->climb_work < p->work;
}

/* From s->w to a facet. `margin` is that of s->w, before and after. */
static jampa_status climb(search *s, double *margin, jampa_call *call) {
    int dimension = (int)s->span->points->dimension;
    jp_goal goal = {.clearance = -1, .target = s->w, .rounding = 8 * DBL_EPSILON};
    double stretch = FIRST_STRETCH;
    s->climbs++;
    for (int k = 0; k < MAX_STRETCHES && *margin < 0 && isfinite(*margin); k++) {
        cblas_dscal(dimension, (1 + stretch) / -*margin / cblas_dnrm2(dimension, s->w, 1), s->w, 1);
        jampa_status status = JAMPA_OK;
        if (k == 0) {
            status = jp_polyhedron_start(&s->polytope, &goal, s->w, NULL, call);
        } else {
            jp_working_set_aim(&s->polytope.set, &goal);
        }
        status = status == JAMPA_OK ? jp_polyhedron_project(&s->polytope, call) : status;
        if (!jp_has_result(status) || s->polytope.empty) {
            return status;
        }
        double before = *margin;
        cblas_dcopy(dimension, s->polytope.plane.w.high, 1, s->w, 1);
        jp_span_project(s->span, s->w, s->scratch);
        status = jp_incumbent_try(s->incumbent, s->w, margin, call);
        if (status != JAMPA_OK || jp_incumbent_is_decided(s->incumbent) ||
            *margin <= before * (1 - NO_GAIN)) {
            return status;
        }
        stretch = fmin(stretch * STRETCH_GROWTH, LAST_STRETCH);
    }
    return JAMPA_OK;
}

static void normalise(size_t count, double *x) {
    double length = cblas_dnrm2((int)count, x, 1);
    cblas_dscal((int)count, length > DBL_MIN ? 1 / length : 0, x, 1);
}

/* The other starts stay near the best so far. */
static bool is_fresh(const search *s, size_t start) {
    return start % (s->plan.races ? 4 : 2) != 0;
}

/* Uses up `w` and `scratch`. */
static void rank_edges(search *s) {
    const jp_points *points = s->span->points;
    size_t last = points->sides - 1;
    for (size_t l = 0; l < points->dimension; l++) {
        bool live = points->extent[l] > 0;
        s->w[2 * l] = live ? points->least[0][l] + points->least[last][l] : -INFINITY;
        s->w[2 * l + 1] = live ? -points->most[0][l] - points->most[last][l] : -INFINITY;
    }
    size_t edges[MOST_EDGES] = {0};
    size_t count = 2 * points->dimension;
    (void)gsl_sort_largest_index(edges, jp_fewer(MOST_EDGES, count), s->w, 1, count);
    for (size_t k = 0; k < MOST_EDGES; k++) {
        s->edges[k] = edges[k];
    }
}

/* Rectified features are seldom large, so a good direction is often near one of them, less the part
 * that the others predict. A better one is often the best so far with one more of them added. */
static void start_along_edge(search *s, size_t edge) {
    memset(s->w, 0, s->span->points->dimension * sizeof *s->w);
    s->w[edge / 2] = jp_side_sign(edge % 2);
    jp_span_coordinates(s->span, s->w, s->x);
    normalise(s->span->rank, s->x);
}

/* Sets x for a start, and gives the doubling to begin at. The first start leans along the mean, and
 * the second towards the thinnest direction. Early doublings would bring every start to one
 * minimum, so the later ones skip them. */
static int choose_start(search *s, uint64_t seed, size_t start) {
    size_t rank = s->span->rank;
    jp_random random = jp_random_stream(seed, FAMILY, start);
    jp_random_normals(&random, rank, s->x);
    normalise(rank, s->x);
    if (start == 0) {
        jp_points_middle(s->span->points, s->w);
        jp_span_coordinates(s->span, s->w, s->best_x);
        normalise(rank, s->best_x);
    }
    for (int power = 0; start == 1 && power < 4; power++) {
        jp_span_direction(s->span, s->x, s->w);
        normalise(s->span->points->dimension, s->w);
        jp_span_coordinates(s->span, s->w, s->x);
        normalise(rank, s->x);
    }
    size_t edges = jp_fewer(MOST_EDGES, 2 * s->span->points->live_columns);
    size_t earlier = s->heats[is_fresh(s, start)];
    if (s->plan.races && start > 1 && earlier <= edges) {
        start_along_edge(s, s->edges[earlier - 1]);
    }
    if (!is_fresh(s, start)) {
        cblas_daxpy((int)rank, start == 0 ? 10 : 3 * jp_random_uniform(&random), s->best_x, 1, s->x,
                    1);
    }
    return start < 2 ? 0 : s->plan.races ? HEAT_DOUBLING : 2 + (int)jp_random_below(&random, 4);
}

/* Whether a start is in the best quarter of its kind. */
static bool leads(search *s, size_t start) {
    double value = jp_anneal_value(s->anneal);
    bool fresh = is_fresh(s, start);
    double *rivals = s->rivals[fresh];
    size_t count = jp_fewer(s->heats[fresh], RIVALS);
    size_t ahead = 0;
    for (size_t k = 0; k < count; k++) {
        ahead += rivals[k] < value;
    }
    rivals[s->heats[fresh]++ % RIVALS] = value;
    return 4 * ahead <= count;
}

static void take_place(search *s, double margin) {
    for (size_t k = 0; k < PLACES; k++) {
        double beaten = fmin(margin, s->places[k]);
        s->places[k] = fmax(margin, s->places[k]);
        margin = beaten;
    }
}

static jampa_status run_start(search *s, uint64_t seed, size_t start, jampa_call *call) {
    int doubling = choose_start(s, seed, start);
    jp_anneal_start(s->anneal, s->x);
    jampa_status status = JAMPA_OK;
    if (s->plan.races) {
        status = jp_anneal_run(s->anneal, doubling, HEAT_DOUBLING, s->plan.steps, s->x, call);
        if (status != JAMPA_OK || !leads(s, start)) {
            return status;
        }
        doubling = HEAT_DOUBLING + 1;
    }
    int last_doubling = JP_ANNEAL_DOUBLINGS - 1 - (s->plan.each_climbs ? CLIMBED_DOUBLINGS : 0);
    status = jp_anneal_run(s->anneal, doubling, last_doubling, s->plan.steps, s->x, call);
    if (status != JAMPA_OK) {
        return status;
    }
    double margin = 0;
    jp_span_direction(s->span, s->x, s->w);
    status = jp_incumbent_try(s->incumbent, s->w, &margin, call);
    if (status == JAMPA_OK && s->plan.each_climbs && !jp_incumbent_is_decided(s->incumbent)) {
        status = climb(s, &margin, call);
    }
    if (is_fresh(s, start) || start == 0) {
        take_place(s, margin);
    }
    s->repeats += is_fresh(s, start) && fabs(margin - s->best) <= SAME_FACET * fabs(margin);
    if (s->incumbent->lower > s->best - SAME_FACET * s->incumbent->lower) {
        s->repeats = 0;
        s->best = s->incumbent->lower;
        cblas_dcopy((int)s->span->rank, s->x, 1, s->best_x, 1);
        normalise(s->span->rank, s->best_x);
    }
    return status;
}

static jampa_status climb_from_incumbent(search *s, jampa_call *call) {
    cblas_dcopy((int)s->span->points->dimension, s->incumbent->direction, 1, s->w, 1);
    double margin = s->incumbent->lower;
    return climb(s, &margin, call);
}

/* A better facet is likely to be no farther above the best than the runner-up is below it. */
static double estimate_shortfall(const search *s) {
    double size = fabs(s->incumbent->lower);
    if ((double)s->repeats >= ENOUGH_REPEATS) {
        return REPEATED_DOUBT * size;
    }
    return fmax(LEAST_DOUBT * size, s->incumbent->lower - s->places[PLACES - 1]);
}

static jampa_status run_all(search *s, const jp_overlap_options *options, jampa_call *call) {
    jp_incumbent *incumbent = s->incumbent;
    for (size_t k = 0; k < PLACES; k++) {
        s->places[k] = -INFINITY;
    }
    if (s->plan.races) {
        rank_edges(s);
    }
    jampa_status status = s->plan.each_climbs ? climb_from_incumbent(s, call) : JAMPA_OK;
    for (size_t start = 0; start < s->plan.starts && (start == 0 || has_work_left(s)) &&
                           (double)s->repeats < ENOUGH_REPEATS * options->effort &&
                           jp_has_result(status) && !jp_incumbent_is_decided(incumbent);
         start++) {
        status = run_start(s, options->seed, start, call);
    }
    if (jp_has_result(status) && s->plan.climbs && !s->plan.each_climbs &&
        !jp_incumbent_is_decided(incumbent)) {
        status = climb_from_incumbent(s, call);
    }
    incumbent->shortfall = estimate_shortfall(s);
    return jp_has_result(status) ? JAMPA_OK : status;
}

jampa_status jp_search(jp_incumbent *incumbent, const jp_span *span,
                       const jp_overlap_options *options, bool from_gram, jampa_call *call) {
    size_t dimension = incumbent->points->dimension;
    search s = {.incumbent = incumbent,
                .span = span,
                .plan = make_plan(span, options),
                .anneal = jp_anneal_new(span),
                .x = malloc(4 * dimension * sizeof(double)),
                .best = -INFINITY};
    jampa_status status = JAMPA_NO_MEMORY;
    if (s.anneal && s.x &&
        (!s.plan.climbs || jp_polyhedron_init(&s.polytope, incumbent->points, from_gram, 0))) {
        s.best_x = s.x + dimension;
        s.w = s.best_x + dimension;
        s.scratch = s.w + dimension;
        status = run_all(&s, options, call);
    }
    jp_polyhedron_release(&s.polytope);
    jp_anneal_free(s.anneal);
    free(s.x);
    return status;
}
