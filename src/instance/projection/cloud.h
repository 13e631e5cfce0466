/* The problem of instance/projection/cone.h for points given by their coordinates. Where they far
 * outnumber their dimensions, a Gram matrix would dwarf them, so only a working set gets one. */
#ifndef JP_CLOUD_H
#define JP_CLOUD_H

#include "instance/projection/cone.h"

typedef struct {
    size_t count, dimension, stride;
    double *points; /* a row each, `stride` apart; null if the Gram matrix is all that is known */
    double *gram;   /* both triangles; with points, null unless jp_cloud_wants_gram() */
} jp_cloud;

bool jp_cloud_wants_gram(size_t count, size_t dimension);

/* Sets the Gram matrix to keep × itself + sign × that of `width` coordinates from `from` on. */
void jp_cloud_update_gram(const jp_cloud *cloud, double keep, double sign, size_t from,
                          size_t width);

typedef struct jp_cloud_solver jp_cloud_solver;

/* For clouds of `count` points in up to `dimension` dimensions. Null without memory. */
jp_cloud_solver *jp_cloud_solver_new(size_t count, size_t dimension);
void jp_cloud_solver_free(jp_cloud_solver *solver);

/* As jp_cone_solve. The cloud stands for the problem's `count` and `gram`. A balance needs a start
 * with weight on both sides. */
jampa_status jp_cloud_solve(jp_cloud_solver *solver, const jp_cloud *cloud, jp_cone_problem problem,
                            double *weights, double *maximum, jampa_call *call);

/* The same for a cloud with a Gram matrix, from a guess in `weights`: each point's weight or, where
 * it has none, its slack. The working set then also takes the points that nearly bind, whose
 * squared slack is under `near` times their squared length. */
jampa_status jp_cloud_solve_near(jp_cloud_solver *solver, const jp_cloud *cloud,
                                 jp_cone_problem problem, double near, double *weights,
                                 double *maximum, jampa_call *call);

/* What that solve cost, as the sum of the cubes of its working sets' sizes. */
double jp_cloud_effort(const jp_cloud_solver *solver);

/* By how much these weights fail each point. They last until the solver's next call. */
const double *jp_cloud_slacks(jp_cloud_solver *solver, const jp_cloud *cloud,
                              const jp_cone_problem *problem, const double *weights);

/* Whether a plane through the origin clears every signed point by more than `margin`, which is
 * not negative. Of the problem it reads `signs` and `start`. */
jampa_status jp_cloud_separates(jp_cloud_solver *solver, const jp_cloud *cloud,
                                jp_cone_problem problem, double margin, double *weights,
                                bool *separable, jampa_call *call);

/* Σ weight × sign × point. `signs` may be null. */
void jp_cloud_sum(const jp_cloud *cloud, const double *weights, const double *signs, double *sum);

/* Each point's product with a vector. */
void jp_cloud_products(const jp_cloud *cloud, const double *vector, double *products);

#endif
