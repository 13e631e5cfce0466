/* A Gibbs measure: a spin glass at a temperature, or the uniform measure on a problem's solutions.
 *
 * Its order parameter x(q) is 1 from the self-overlap on, so its steps are capped. The files of
 * this folder ask a measure for nothing but its functional and its state. */
#ifndef JP_GIBBS_H
#define JP_GIBBS_H

#include "numerics/root.h"
#include "parisi/stability.h"

#include <float.h>

/* What the fields at the last atom say. */
typedef struct {
    /* The logarithm of the overlap that they imply, over the atom's own, in units that suit the
     * model. It is 0 at a solution, and positive where the potential falls. */
    double pull;
    jp_stability last;              /* with x in the place of y */
    double softness;                /* the potential's curvature in q, over the replicon */
    double entropy, magnetisation;  /* for spin glasses */
    double slope, force, stiffness; /* for volumes: ⟨φ'⟩, ⟨φ'²⟩ and −⟨φ''⟩ */
} jp_gibbs_state;

typedef struct jp_gibbs jp_gibbs;

struct jp_gibbs {
    /* Fills `state` too, unless it is null. */
    jp_terms (*terms)(const jp_gibbs *gibbs, const jp_layers *layers, jp_gibbs_state *state);
    double (*clock)(const void *system, double q); /* as a jp_model's */
    /* Null, or has the sign of a single state's replicon in a field, however faint that is. */
    double (*single_stability)(const void *system, double q);
    const void *system;
    jp_model traits;  /* all but its functions and data */
    double load;      /* 1/T, or α */
    bool is_volume;   /* the cap is 1, and not the load */
    double last_well; /* in u: no new state first appears beyond this. 0 if none ever does */
    /* Where the replicon is 1 − stiffness · load² (1 − q)^power or more from q on; or 0. */
    double stiffness, power;
    double narrowest_gap; /* for a volume: between two allowed intervals, and 1 at most */
    jp_gibbs_state *watched;
};

static inline double jp_gibbs_cap(const jp_gibbs *gibbs) {
    return gibbs->is_volume ? 1 : gibbs->load;
}

/* The sphere's own part of the functional, with λ(q) = ∫ y from q to 1. */
typedef struct {
    jp_expr functional; /* ½ [∫ dq/λ up to the last atom + log(1 − its q)/cap] */
    jp_expr lambda;     /* at q = 0 */
    double spread;      /* ∫ dq/λ² up to the last atom */
    double log_rest;
} jp_sphere;

jp_sphere jp_sphere_terms(const jp_layers *layers, double cap);

/* Beyond this u, 1 − q shows in no result. */
#define JP_FROZEN_U 60.0

/* Both keep the pointer. The problem is for the finest quadrature. */
jp_model jp_gibbs_model(const jp_gibbs *gibbs);
jp_problem jp_gibbs_problem(const jp_gibbs *gibbs, jp_engine *engine);

static inline const jp_gibbs *jp_gibbs_of(const jp_problem *problem) {
    return problem->model.data;
}

/* A pull or a replicon, for a search for its root. */
static inline jp_tangent jp_condition(double value) {
    return (jp_tangent){fabs(value) < 2 * DBL_EPSILON ? 0 : value, NAN};
}

/* Evaluates the problem of a Gibbs measure with its gradient. If that fails, the state is NaN. */
jp_gibbs_state jp_gibbs_observe(const jp_problem *problem, const jp_steps *steps,
                                jp_evaluation *at);

#endif
