#include "models/thermal/solutions.h"

#include "models/thermal/one_state.h"
#include "numerics/task.h"
#include "parisi/accuracy.h"

/* From this u on, only the threshold tells SAT from UNSAT. */
static const double jammed_u = 20;
static const double narrow_state = 1e-4; /* in 1 − q */
/* Below this share of the terms, more steps near a threshold find little but noise. */
static const double noisy_tolerance = 1e-11;

/* The threshold's y is in units of λ(1), or in the limit of λ(0). */
static double unit_of(const jp_steps *steps, bool full) {
    double unit = 0;
    for (int j = full ? 0 : steps->layers - 1; j < steps->layers; j++) {
        unit += steps->y[j] * jp_steps_width(steps, j);
    }
    return unit;
}

/* The least that 1 − α/α_c may be. The threshold is found finely enough to tell its sign. */
static jampa_status find_excess(double alpha, int steps, jp_end_finder find_end, void *data,
                                double *excess, jampa_call *call) {
    const double tightest = 1e-12;
    double tolerance = 1e-4;
    jp_estimate end = {0, INFINITY};
    jampa_status status = find_end(data, steps, tolerance, &end, call);
    while (status == JAMPA_OK && fabs(alpha - end.value) <= 2 * end.error && tolerance > tightest) {
        /* A rough threshold is far better than its error, so it says how near the load is. */
        tolerance = fmax(fmin(tolerance / 30, fabs(1 - alpha / end.value) / 10), tightest);
        status = find_end(data, steps, tolerance, &end, call);
    }
    *excess = 1 - alpha / (end.value - end.error);
    return status;
}

/* A rare field between two intervals makes a narrow state very unstable, yet a split in place gains
 * next to nothing. The steps that gain lie far below it, where they may be too thin to find. They
 * move the threshold, and the single state's entropy follows that, to about the root of the move
 * over the narrowest gap. */
static jampa_status allow_for_distant_steps(const jp_gibbs *gibbs, int steps,
                                            jp_end_finder find_end, void *data,
                                            jp_equilibrium *found, jampa_call *call) {
    const double unstable = -0.01, very_unstable = -3, evident_gain = 1e-3, tolerance = 1e-12;
    const double least_share = 0.25, doubt_per_root = 3;
    if (!gibbs->traits.rugged || steps == 0 || found->observables.state.last.replicon > unstable) {
        return JAMPA_OK;
    }
    jp_engine engine;
    jampa_status status = jp_engine_open(&engine, call);
    if (status != JAMPA_OK) {
        return status;
    }
    jp_problem problem = jp_gibbs_problem(gibbs, &engine);
    jp_one_state one = jp_find_one_state(&problem, false);
    status = engine.cancelled ? jp_fail(call, JAMPA_CANCELLED, "cancelled") : JAMPA_OK;
    jp_engine_close(&engine);
    double gain = one.value - found->answer.value;
    if (!(gain < evident_gain && (found->faint || one.state.last.replicon < very_unstable))) {
        return status;
    }
    jp_estimate symmetric, end;
    status = status ? status : find_end(data, 0, tolerance, &symmetric, call);
    status = status ? status : find_end(data, steps, tolerance, &end, call);
    if (status != JAMPA_OK) {
        return status;
    }
    double alpha = gibbs->load;
    double distance = fmax(end.value - alpha, end.error);
    double move = fmax(symmetric.value - end.value, 0);
    double shift = log1p(move / distance);
    /* The entropy's slope in α is its constraints' term over α. */
    double expected = one.scale * (distance + move) / alpha * shift;
    /* A move within the threshold's own error does not show. */
    found->answer.error += doubt_per_root * end.error / distance;
    if (gain < least_share * expected) {
        double reach = sqrt(move / alpha) / gibbs->narrowest_gap;
        double doubt = fmin(expected, doubt_per_root * reach * (1 + shift));
        found->answer.value = one.value - expected;
        found->answer.error += doubt;
        found->answer.steps_error += 1;
        jp_estimate *overlap = &found->observables.of[JP_OVERLAP];
        overlap->error += exp(-one.u) * fmin(10 * shift + 10 * reach, 1);
    }
    return JAMPA_OK;
}

jampa_status jp_find_solutions(const jp_gibbs *gibbs, jp_accuracy accuracy, jp_end_finder find_end,
                               void *data, jp_solutions *solutions, jampa_call *call) {
    jp_equilibrium *found = &solutions->equilibrium;
    const jp_steps *steps = &found->answer.steps;
    jampa_status status = JAMPA_FAILED;
    double tolerance = accuracy.tolerance;
    solutions->unsat = false;
    /* A stable single state proves that there are solutions. But a rugged model's threshold costs
     * less than that proof. */
    if (!gibbs->traits.rugged) {
        jp_accuracy symmetric = accuracy;
        symmetric.steps = 0;
        status = jp_equilibrate(gibbs, symmetric, found, call);
    }
    bool settled =
        jp_has_result(status) && found->single_state && steps->u[steps->layers - 1] < jammed_u;
    if (!settled && (jp_has_result(status) || status == JAMPA_FAILED)) {
        double excess = NAN;
        status = find_excess(gibbs->load, accuracy.steps, find_end, data, &excess, call);
        solutions->unsat = !(excess > 0);
        if (status != JAMPA_OK || solutions->unsat) {
            return status;
        }
        /* The engine's tolerance is relative to the terms, which are about 1/excess, while the
         * entropy is about its logarithm. */
        accuracy.tolerance *= fmin(0.8 * cbrt(excess * fmax(-log(excess), 2)), 1);
        accuracy.tolerance = fmax(accuracy.tolerance, fmin(tolerance, noisy_tolerance));
        status = jp_equilibrate(gibbs, accuracy, found, call);
        if (jp_has_result(status)) {
            status = allow_for_distant_steps(gibbs, accuracy.steps, find_end, data, found, call);
        }
    }
    if (!jp_has_result(status)) {
        return status;
    }
    /* In a narrow state 1 − q goes as a power of the volume, below 2, so it is never far off. */
    jp_estimate *overlap = &found->observables.of[JP_OVERLAP];
    double rest = exp(-steps->u[steps->layers - 1]);
    if (rest < narrow_state) {
        overlap->error =
            fmin(overlap->error, 2 * rest * exp(2 * found->answer.error) + 4 * DBL_EPSILON);
    }
    solutions->unit = unit_of(steps, accuracy.steps == JAMPA_STEPS_FULL);
    return jp_check_tolerance(found->answer.error,
                              jp_logarithm_scale(found->answer.value, found->answer.scale),
                              tolerance, call);
}
