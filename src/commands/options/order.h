/* --order-parameter: the function y(q) behind a result, a row a step. At a temperature, or for a
 * volume, it is x(q) and the law of the overlap. */
#ifndef JP_ORDER_H
#define JP_ORDER_H

#include "commands/frame/sweep.h"

extern const jampa_option jp_order_option, jp_pieces_option, jp_overlaps_option;

#define Q_FIELDS "q", "the overlap at which this step starts", "overlap q"
#define ONE_MINUS_Q_FIELDS                                                                         \
    "one_minus_q", "1 − q, which keeps its digits where q rounds to 1", "1 − q"
#define Q_ERROR_FIELDS "q_error", "of q and one_minus_q"

#define ORDER_LAYOUT .name = "OrderParameter", .option = "order-parameter", .listing = true

#define ORDER_COLUMNS                                                                              \
    {"gamma", "the paper's γ: infinite at a second-order transition, and 0 where y is rescaled",   \
     .constant = true},                                                                            \
        {Q_FIELDS}, {ONE_MINUS_Q_FIELDS},                                                          \
        {"y", "the order parameter, from q up to the next row's q", "order parameter y(q)"},       \
        {"m_tilde", "the paper's m̃ = y γ", NULL}, {"error", "of y", NULL}, {                       \
        Q_ERROR_FIELDS                                                                             \
    }

#define PIECES_LAYOUT                                                                              \
    .name = "Pieces", .option = "pieces", .listing = true,                                         \
    .plot = {.y = {"q", "q_end"},                                                                  \
             .style = JAMPA_STYLE_INTERVALS,                                                       \
             .y_axis.label = "overlaps q of each piece"}

#define PIECES_COLUMNS                                                                             \
    {"kind", "jump, or band: y rises all along it, with any jump at its ends",                     \
     .holds = JAMPA_HOLDS_WORDS},                                                                  \
        {"q", "the overlap at which this piece starts", "overlap q"}, {ONE_MINUS_Q_FIELDS},        \
        {"q_end", "where it ends, which for a jump is q", "overlap at the end"},                   \
        {"q_error", "of all three", NULL},                                                         \
        {"y", "the order parameter at its end, and up to the next piece", "order parameter y(q)"}, \
    {                                                                                              \
        "error", "of y", NULL                                                                      \
    }

/* Both layouts, after a constraint model's own columns. Its steps crowd towards q = 1, where y
 * grows as a power. */
// clang-format off
#define CROWDED_ORDER_LAYOUTS(...) \
    &(jampa_layout){ORDER_LAYOUT, .columns = COLUMNS(__VA_ARGS__, ORDER_COLUMNS), \
                    .plot = {.x = "one_minus_q", .y = {"y"}, .style = JAMPA_STYLE_STEPS, \
                             .x_axis = {.log = true, .reversed = true}, .y_axis.log = true}}, \
    &(jampa_layout){PIECES_LAYOUT, .columns = COLUMNS(__VA_ARGS__, PIECES_COLUMNS)}
// clang-format on

#define OVERLAPS_LAYOUT                                                                            \
    .name = "Overlaps", .option = "order-parameter", .listing = true,                              \
    .plot = {.x = "q", .y = {"x"}, .style = JAMPA_STYLE_STEPS, .x_axis.to = 1}

#define OVERLAPS_COLUMNS                                                                           \
    {Q_FIELDS}, {ONE_MINUS_Q_FIELDS, .unshown = true},                                             \
        {"x", "the chance of an overlap below the next row's q", "order parameter x(q)"},          \
        {"y", "x in the units of the ground state's or the threshold's y",                         \
         "order parameter y(q)"},                                                                  \
        {"weight", "the rise of x here: the chance of this overlap", "weight"},                    \
        {"density", "dx/dq, inside a band", "density of the overlap P(q)"},                        \
        {"density_error", "of density", .unshown = true}, {"error", "of x", NULL}, {               \
        Q_ERROR_FIELDS                                                                             \
    }

/* The rows of what a call found, if it gave `status` with a result. They return that status. */
jampa_status jp_list_order(jp_run *run, jampa_status status, const jampa_order_parameter *order);
jampa_status jp_list_overlaps(jp_run *run, jampa_status status, const jampa_overlaps *overlaps,
                              int steps);

#endif
