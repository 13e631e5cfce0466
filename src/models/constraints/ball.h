/* Ball manifolds (Chung, Lee and Sompolinsky, 2018). A constraint has a Gaussian centre g and D
 * Gaussian axes G, and holds if g·x − R|Gx| > σ. */
#ifndef JP_BALL_H
#define JP_BALL_H

#include "models/constraints/symmetric.h"

/* The law gives P(UNSAT) at a positive margin down to this α. */
#define JP_LEAST_BALL_ALPHA 1e-10

typedef struct {
    double dimension, radius, margin;
    double log_norm;                    /* of the law of log(|Gx|/√D) */
    double log_satisfied, log_violated; /* the probabilities of F = 0 and F > 0 */
    double satisfied_error, violated_error;
} jp_ball;

/* For a dimension of at least 1 and a positive radius. */
jp_ball jp_ball_of(double dimension, double radius, double margin);

/* Of x = log(|Gx|/√D). */
double jp_ball_log_density(const jp_ball *ball, double x);

/* The law keeps the pointer. */
jp_cost_law jp_ball_law(const jp_ball *ball);

/* The logarithm of the probability that a given point satisfies a constraint. */
double jp_ball_log_satisfied(const jp_ball *ball);

#endif
