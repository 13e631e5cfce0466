/* --order-parameter: the function y(q) behind a result, a row a piece. */
#ifndef CLI_ORDER_H
#define CLI_ORDER_H

#include "frame/sweep.h"

extern const option order_option;

#define ORDER_COLUMNS                                                                              \
    {"gamma", "the paper's γ: infinite at a second-order transition, and 0 where y is rescaled",   \
     NULL},                                                                                        \
        {"q", "the overlap at which this piece starts", "overlap q"},                              \
        {"one_minus_q", "1 − q, which keeps its digits where q rounds to 1", "1 − q"},             \
        {"y", "the order parameter, from q up to the next row's q", "order parameter y(q)"},       \
        {"m_tilde", "the paper's m̃ = y γ", NULL}, {"error", "of y", NULL}, {                       \
        "q_error", "of q and one_minus_q", NULL                                                    \
    }

/* The perceptron's steps crowd towards q = 1, where y grows as a power. */
#define CROWDED_ORDER_CHART                                                                        \
    {                                                                                              \
        .x = "one_minus_q", .y = {"y"}, .style = STYLE_STEPS,                                      \
        .x_axis = {.log = true, .reversed = true}, .y_axis.log = true                              \
    }

typedef jampa_status order_call(const void *options, jampa_order_parameter *order,
                                jampa_call *call);

/* Takes the rows of `job`, and writes their order parameters instead of their results. */
jampa_status run_order_parameter(invocation *run, const layout *shape, const sweep *job,
                                 order_call *compute, const void *context);

#endif
