/* What a model tells the engine, and how the engine evaluates it.
 *
 * A model states a functional T[y] and a weight w[y] > 0. Its threshold is the minimum of T. Past
 * the threshold, at a load θ, its rate is the minimum of s · w · (T − θ) over y ≥ s. */
#ifndef JP_FUNCTIONAL_H
#define JP_FUNCTIONAL_H

#include "numerics/tape.h"
#include "parisi/steps.h"

/* A step function as expressions on a tape. */
typedef struct {
    int count;
    jp_expr y[JP_MOST_LAYERS];
    jp_expr width[JP_MOST_LAYERS];
    jp_expr q[JP_MOST_LAYERS + 1];
    jp_expr spare;
    double depth;                   /* quadrature may err by exp(−depth) */
    struct jp_stability *stability; /* null, or one for each atom, to be filled in */
} jp_layers;

typedef struct {
    jp_expr functional, weight;
    double scale; /* the size of its terms, for a functional that may have either sign; or 0 */
} jp_terms;

struct jp_problem;

typedef struct {
    jp_terms (*terms)(const void *data, const jp_layers *layers);
    /* The variance that the flow has gathered by q, where that is not q itself; or null. */
    double (*clock)(const void *data, double q);
    /* Null, or moves the last of capped steps to where its own condition holds, and returns how far
     * that is in u. The value hardly feels an atom that is light, or very near q = 1. */
    double (*place_last)(const struct jp_problem *problem, jp_steps *steps);
    const void *data;
    double spare; /* a start for the model's spare number, or 0 if it has none */
    /* Steps crowd towards q = 1 without end, and the last has y ~ (its variance)^−crowding; or 0.
     */
    double crowding;
    bool has_field;       /* something, however weak, keeps the true order parameter off q = 0 */
    bool rises_from_zero; /* a band that starts at q = 0 has y(0) = 0 */
    bool rugged;   /* its terms favour different q, which makes for narrow dips and stray minima */
    bool floating; /* only the last layer ties the overall size of y */
    /* Its rate is the minimum of w · (T − θ), where s may be 0. Only the rate has a spare number,
     * and T is the threshold's as that grows together with y. */
    bool soft;
    bool deep_kinks;      /* φ is far from 0 at some kink, so rounding there blurs thin layers */
    bool clock_only;      /* its terms feel an atom's place only through the clock and its like */
    bool gapless;         /* its order parameter is one band, or one jump */
    bool tells_stability; /* it fills in jp_layers' `stability` */
    bool hard_walls;      /* its terminal has no exact far field, which makes thin layers dear */
    /* Near its threshold the value is the logarithm of a small distance from it, and the terms grow
     * as its inverse. The steps' error is a series in that distance. */
    bool logarithmic;
} jp_model;

/* Memory for evaluations. One serves a whole call on one thread. */
typedef struct {
    char *block; /* holds the arena */
    jp_arena arena;
    double *hessian, *factor;
    jampa_call *call;
    bool cancelled;
} jp_engine;

jampa_status jp_engine_open(jp_engine *engine, jampa_call *call);
void jp_engine_close(jp_engine *engine);

/* An evaluation starts by clearing the arena, and is repeated for as long as that then grows: it
 * does if it ran out. */
void jp_engine_clear(jp_engine *engine);
bool jp_engine_grow(jp_engine *engine);

/* False from the moment that the call is cancelled. */
bool jp_engine_carry_on(jp_engine *engine);

typedef struct jp_problem {
    jp_engine *engine;
    jp_model model;
    double load; /* θ for a rate; NaN for the threshold */
    double depth;
    struct jp_stability *stability; /* as in jp_layers */
} jp_problem;

static inline bool jp_is_rate(const jp_problem *problem) {
    return !isnan(problem->load);
}

/* Whether the value is 0 at s = 0, so that a minimum must keep its pinned atom. */
static inline bool jp_needs_pin(const jp_problem *problem) {
    return jp_is_rate(problem) && !problem->model.soft;
}

/* λ(q) = λ(1) + ∫ y from q to 1 is what the functionals feel directly. They are far closer to
 * quadratic in its logarithm than in y, so the variables are: log spare; then log λ and u at the
 * start of each layer, from the last to the second; then log s. Those fixed at 0 are left out. */
static inline double jp_last_lambda(const jp_model *model, const jp_steps *steps) {
    return model->floating && steps->spare == 0 ? 1 : steps->spare;
}

typedef struct {
    double value; /* NaN if it cannot be evaluated */
    double scale; /* the size of its first term, which errors are measured against */
    int size;
    double gradient[JP_MOST_VARIABLES];
    double in_y[JP_MOST_LAYERS]; /* the derivative in each y itself, with s fixed in a rate */
    double in_q[JP_MOST_LAYERS]; /* and in each atom's q, for a model that is `clock_only` */
    double *hessian;             /* the engine's, until the next evaluation of order 2 */
} jp_evaluation;

/* `order` is the number of derivatives wanted. */
void jp_evaluate(const jp_problem *problem, const jp_steps *steps, int order, jp_evaluation *out);

#endif
