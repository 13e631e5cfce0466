#include "commands/options/order.h"

#include "commands/options/shared.h"

#include <math.h>

const jampa_option jp_order_option = {
    .name = "order-parameter", .help = "give the order parameter y(q) of the solution instead"};

const jampa_option jp_pieces_option = {
    .name = "pieces", .help = "give the jumps and bands of y(q) instead, with their ends"};

const jampa_option jp_overlaps_option = {.name = "order-parameter",
                                         .help = "give x(q) and the law of the overlap instead"};

static void report_pieces(jp_run *run, const jampa_pieces *pieces) {
    if (pieces->count == 0) {
        jp_note(run, "where y(q) never rises there are no pieces, and so no rows");
    }
    for (const jampa_piece *piece = pieces->piece; piece < pieces->piece + pieces->count; piece++) {
        jp_put_word(run->sheet, "kind", jampa_piece_kind_name(piece->kind));
        jp_put_with_error(run->sheet, "q", "q_error", piece->from, piece->q_error);
        jp_put_estimate(run->sheet, "one_minus_q", piece->one_minus_from, piece->q_error);
        jp_put_estimate(run->sheet, "q_end", piece->to, piece->to < 1 ? piece->q_error : 0);
        jp_put_with_error(run->sheet, "y", "error", piece->y, piece->y_error);
        jp_end_row(run);
    }
}

static void report(jp_run *run, const jampa_order_parameter *order) {
    for (const jampa_step *step = order->steps; step < order->steps + order->count; step++) {
        double first_error = order->steps[0].error;
        double q_error = step->q > 0 ? step->error * step->one_minus_q : 0;
        jp_put_estimate(run->sheet, "gamma", order->gamma, first_error * order->gamma);
        jp_put_with_error(run->sheet, "q", "q_error", step->q, q_error);
        jp_put_estimate(run->sheet, "one_minus_q", step->one_minus_q, q_error);
        jp_put_with_error(run->sheet, "y", "error", step->y, step->error * step->y);
        jp_put_estimate(run->sheet, "m_tilde", step->m_tilde,
                        step == order->steps ? 0 : (step->error + first_error) * step->m_tilde);
        jp_end_row(run);
    }
}

jampa_status jp_list_order(jp_run *run, jampa_status status, const jampa_order_parameter *order) {
    if (jp_has_result(status) && jp_arg_given(run, "pieces")) {
        report_pieces(run, &order->pieces);
    } else if (jp_has_result(status)) {
        report(run, order);
    }
    return status;
}

jampa_status jp_list_overlaps(jp_run *run, jampa_status status, const jampa_overlaps *overlaps,
                              int steps) {
    double error_before = 0;
    for (size_t i = 0; jp_has_result(status) && i < overlaps->count; i++) {
        const jampa_overlap *step = &overlaps->steps[i];
        jp_put_steps(run->sheet, steps);
        jp_put_with_error(run->sheet, "q", "q_error", step->q, step->q_error);
        jp_put_estimate(run->sheet, "one_minus_q", step->one_minus_q, step->q_error);
        jp_put_with_error(run->sheet, "x", "error", step->x, step->error);
        jp_put_estimate(run->sheet, "y", step->y, step->y_error);
        jp_put_estimate(run->sheet, "weight", step->weight, step->error + error_before);
        jp_put_with_error(run->sheet, "density", "density_error", step->density,
                          step->density_error);
        jp_end_row(run);
        error_before = step->error;
    }
    return status;
}
