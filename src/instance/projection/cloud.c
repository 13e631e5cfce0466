#include "instance/projection/cloud.h"

#include "numerics/lanes.h"
#include "numerics/task.h"
#include "platform/blas.h"
#include "platform/simd.h"

#include <float.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEW_POINTS = 384,       /* up to here a whole Gram matrix is faster in any dimension */
    POINTS_A_DIMENSION = 4, /* and so it is up to this ratio */
    LEAST_RECRUITS = 48,
    MIRROR_TILE = 16
};
static const double SLACK_ROUNDING = 1e-11; /* relative to the largest b */

struct jp_cloud_solver {
    size_t count, dimension, room;
    jp_cone *cone;    /* for the working set */
    jp_cone *whole;   /* for all points, if `cone` is too small; made when first needed */
    jp_cloud working; /* the working set, whose `points` are made likewise */
    size_t gram_room; /* its Gram matrix grows with it, since it seldom fills its room */
    size_t *members;
    double *linear, *signs, *weights;
    double *sum, *slack, *ones;
    double effort;
};

bool jp_cloud_wants_gram(size_t count, size_t dimension) {
    return count <= FEW_POINTS || count <= POINTS_A_DIMENSION * dimension;
}

void jp_cloud_update_gram(const jp_cloud *cloud, double keep, double sign, size_t from,
                          size_t width) {
    size_t count = cloud->count;
    double *gram = cloud->gram;
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)count, (int)width, sign,
                cloud->points + from, (int)cloud->stride, keep, gram, (int)count);
    for (size_t top = 0; top < count; top += MIRROR_TILE) {
        for (size_t j = top; j < count; j++) {
            for (size_t i = top; i < top + MIRROR_TILE && i < j; i++) {
                gram[i * count + j] = gram[j * count + i];
            }
        }
    }
}

JP_VECTORISED void jp_cloud_sum(const jp_cloud *cloud, const double *weights, const double *signs,
                                double *restrict sum) {
    size_t dimension = cloud->dimension;
    memset(sum, 0, dimension * sizeof *sum);
    for (size_t i = 0; i < cloud->count; i++) {
        if (weights[i] > 0) {
            double weight = signs ? signs[i] * weights[i] : weights[i];
            const double *point = cloud->points + i * cloud->stride;
            for (size_t j = 0; j < dimension; j++) {
                sum[j] += weight * point[j];
            }
        }
    }
}

void jp_cloud_products(const jp_cloud *cloud, const double *vector, double *products) {
    cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)cloud->count, (int)cloud->dimension, 1,
                cloud->points, (int)cloud->stride, vector, 1, 0, products, 1);
}

jp_cloud_solver *jp_cloud_solver_new(size_t count, size_t dimension) {
    jp_cloud_solver *solver = malloc(sizeof *solver);
    if (!solver) {
        return NULL;
    }
    size_t room = jp_fewer(2 * (dimension + LEAST_RECRUITS), count);
    *solver = (jp_cloud_solver){count, dimension, room};
    solver->cone = jp_cone_new(room, dimension);
    solver->members = malloc(room * sizeof(size_t));
    solver->linear = malloc((3 * room + dimension + 2 * count) * sizeof(double));
    if (!solver->cone || !solver->members || !solver->linear) {
        jp_cloud_solver_free(solver);
        return NULL;
    }
    solver->signs = solver->linear + room;
    solver->weights = solver->signs + room;
    solver->sum = solver->weights + room;
    solver->slack = solver->sum + dimension;
    solver->ones = solver->slack + count;
    return solver;
}

void jp_cloud_solver_free(jp_cloud_solver *solver) {
    if (solver) {
        jp_cone_free(solver->cone);
        jp_cone_free(solver->whole);
        free(solver->working.points);
        free(solver->working.gram);
        free(solver->members);
        free(solver->linear);
        free(solver);
    }
}

/* With a balance, the intercept is the one that suits the weighted points on average. */
const double *jp_cloud_slacks(jp_cloud_solver *solver, const jp_cloud *cloud,
                              const jp_cone_problem *problem, const double *weights) {
    size_t count = cloud->count;
    const double *signs = problem->signs;
    double *slack = solver->slack;
    if (!cloud->gram) {
        jp_cloud_sum(cloud, weights, signs, solver->sum);
        jp_cloud_products(cloud, solver->sum, slack);
    } else {
        jp_cloud_sum(&(jp_cloud){count, count, count, .points = cloud->gram}, weights, signs,
                     slack);
    }
    double lean = 0;
    double total = DBL_MIN;
    for (size_t i = 0; i < count; i++) {
        double sign = signs ? signs[i] : 1;
        slack[i] = problem->linear[i] - sign * slack[i];
        lean += weights[i] * sign * slack[i];
        total += weights[i];
    }
    for (size_t i = 0; problem->balanced && signs && i < count; i++) {
        slack[i] -= signs[i] * lean / total;
    }
    return slack;
}

/* Lists the points with a weight, then those that fail or nearly bind. With no `near`, or no room
 * for all of those, it takes the ones that fail worst. Returns how many fail. */
static size_t choose_members(jp_cloud_solver *solver, const jp_cloud *cloud, const double *weights,
                             double rounding, double near) {
    double *slack = solver->slack;
    size_t held = 0;
    size_t failed = 0;
    for (size_t i = 0; i < cloud->count; i++) {
        if (weights[i] > 0 && held < cloud->dimension + LEAST_RECRUITS) {
            solver->members[held++] = i;
            slack[i] = -INFINITY;
        }
        failed += slack[i] > rounding;
    }
    size_t count = held;
    bool takes_near = near > 0 && cloud->gram;
    for (size_t i = 0; takes_near && i < cloud->count && count < solver->room; i++) {
        if (slack[i] > 0 || slack[i] * slack[i] < near * cloud->gram[i * cloud->count + i]) {
            solver->members[count++] = i;
        }
    }
    if (!takes_near || (count == solver->room && count < cloud->count)) {
        count = held + jp_fewer(failed, held > LEAST_RECRUITS ? held : LEAST_RECRUITS);
        (void)gsl_sort_largest_index(solver->members + held, count - held, slack, 1, cloud->count);
    }
    solver->working.count = count;
    return failed;
}

static void form_members_gram(jp_cloud_solver *solver, const jp_cloud *cloud) {
    jp_cloud *working = &solver->working;
    size_t count = working->count;
    if (!cloud->gram && count > 0) {
        working->dimension = working->stride = cloud->dimension;
        for (size_t k = 0; k < count; k++) {
            memcpy(working->points + k * working->stride,
                   cloud->points + solver->members[k] * cloud->stride,
                   cloud->dimension * sizeof(double));
        }
        jp_cloud_update_gram(working, 0, 1, 0, working->dimension);
        return;
    }
    for (size_t k = 0; k < count; k++) {
        const double *products = cloud->gram + solver->members[k] * cloud->count;
        for (size_t j = 0; j < count; j++) {
            working->gram[k * count + j] = products[solver->members[j]];
        }
    }
}

static jampa_status solve_members(jp_cloud_solver *solver, const jp_cloud *cloud,
                                  const jp_cone_problem *problem, double *weights, double *maximum,
                                  jampa_call *call) {
    jp_cloud *working = &solver->working;
    if (working->count > solver->gram_room) {
        free(working->gram);
        working->gram = malloc(working->count * working->count * sizeof(double));
        solver->gram_room = working->gram ? working->count : 0;
        if (!working->gram) {
            return JAMPA_NO_MEMORY;
        }
    }
    for (size_t k = 0; k < working->count; k++) {
        size_t i = solver->members[k];
        solver->signs[k] = problem->signs ? problem->signs[i] : 1;
        solver->linear[k] = problem->linear[i];
        solver->weights[k] = weights[i];
    }
    form_members_gram(solver, cloud);
    jp_cone_problem part = {.count = working->count,
                            .gram = working->gram,
                            .linear = solver->linear,
                            .signs = problem->signs ? solver->signs : NULL,
                            .balanced = problem->balanced,
                            .start = solver->weights,
                            .enough = problem->enough};
    jampa_status status =
        part.count ? jp_cone_solve(solver->cone, &part, solver->weights, maximum, call) : JAMPA_OK;
    solver->effort += pow((double)part.count, 3);
    memset(weights, 0, cloud->count * sizeof *weights);
    for (size_t k = 0; k < working->count; k++) {
        weights[solver->members[k]] = solver->weights[k];
    }
    return status;
}

/* Starts from the weights and the solver's slacks, which may be guesses. */
static jampa_status solve_in_rounds(jp_cloud_solver *solver, const jp_cloud *cloud,
                                    const jp_cone_problem *problem, double near, double *weights,
                                    double *maximum, jampa_call *call) {
    double rounding =
        SLACK_ROUNDING * fabs(problem->linear[cblas_idamax((int)cloud->count, problem->linear, 1)]);
    *maximum = solver->effort = 0;
    /* Every round raises the maximum, so no working set comes twice. */
    for (bool first = true; choose_members(solver, cloud, weights, rounding, near) > 0 || first;
         first = false) {
        if (!first && !jp_carry_on(call, 0)) {
            return JAMPA_CANCELLED;
        }
        double before = *maximum;
        jampa_status status = solve_members(solver, cloud, problem, weights, maximum, call);
        if (status != JAMPA_OK || isinf(*maximum) || (!first && *maximum <= before) ||
            (problem->enough > 0 && *maximum > problem->enough)) {
            return status;
        }
        (void)jp_cloud_slacks(solver, cloud, problem, weights);
    }
    return JAMPA_OK;
}

jampa_status jp_cloud_solve_near(jp_cloud_solver *solver, const jp_cloud *cloud,
                                 jp_cone_problem problem, double near, double *weights,
                                 double *maximum, jampa_call *call) {
    for (size_t i = 0; i < cloud->count; i++) {
        solver->slack[i] = jp_smaller(weights[i], 0);
        weights[i] = jp_larger(weights[i], 0);
    }
    return solve_in_rounds(solver, cloud, &problem, near, weights, maximum, call);
}

double jp_cloud_effort(const jp_cloud_solver *solver) {
    return solver->effort;
}

jampa_status jp_cloud_solve(jp_cloud_solver *solver, const jp_cloud *cloud, jp_cone_problem problem,
                            double *weights, double *maximum, jampa_call *call) {
    if (cloud->gram && (cloud->points || cloud->count <= FEW_POINTS)) {
        problem.count = cloud->count;
        problem.gram = cloud->gram;
        jp_cone **cone = solver->room == solver->count ? &solver->cone : &solver->whole;
        *cone = *cone ? *cone : jp_cone_new(solver->count, solver->dimension);
        return *cone ? jp_cone_solve(*cone, &problem, weights, maximum, call) : JAMPA_NO_MEMORY;
    }
    if (!cloud->gram && !solver->working.points &&
        !(solver->working.points = malloc(solver->room * solver->dimension * sizeof(double)))) {
        return JAMPA_NO_MEMORY;
    }
    for (size_t i = 0; i < cloud->count; i++) {
        weights[i] = problem.start ? problem.start[i] : 0;
    }
    (void)jp_cloud_slacks(solver, cloud, &problem, weights);
    return solve_in_rounds(solver, cloud, &problem, 0, weights, maximum, call);
}

/* The shortest w with z·w ≥ 1 has length 1/margin. */
jampa_status jp_cloud_separates(jp_cloud_solver *solver, const jp_cloud *cloud,
                                jp_cone_problem problem, double margin, double *weights,
                                bool *separable, jampa_call *call) {
    for (size_t i = 0; i < cloud->count; i++) {
        solver->ones[i] = 1;
    }
    problem.linear = solver->ones;
    problem.enough = 1 / (margin * margin);
    double square = 0;
    jampa_status status = jp_cloud_solve(solver, cloud, problem, weights, &square, call);
    *separable = status == JAMPA_OK && square < problem.enough;
    return status;
}
