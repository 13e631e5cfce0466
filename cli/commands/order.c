#include "commands/order.h"

#include "frame/progress.h"

#include <stdlib.h>

enum { SOLUTIONS_A_BATCH = 32 };

const option order_option = {.name = "order-parameter",
                             .help = "give the order parameter y(q) of the solution instead"};

static void report(invocation *run, const jampa_order_parameter *order) {
    for (const jampa_step *step = order->steps; step < order->steps + order->count; step++) {
        double first_error = order->steps[0].error;
        double q_error = step->q > 0 ? step->error * step->one_minus_q : 0;
        put_estimate(run->table, "gamma", order->gamma, first_error * order->gamma);
        put_estimate(run->table, "q", step->q, q_error);
        put_estimate(run->table, "one_minus_q", step->one_minus_q, q_error);
        put_estimate(run->table, "y", step->y, step->error * step->y);
        put_estimate(run->table, "m_tilde", step->m_tilde,
                     step == order->steps ? 0 : (step->error + first_error) * step->m_tilde);
        put_error(run->table, "error", step->error * step->y);
        put_error(run->table, "q_error", q_error);
        end_row(run);
    }
}

static jampa_status write_orders(invocation *run, const sweep *job, order_call *compute,
                                 const void *context) {
    void *options = calloc(1, job->options_size);
    jampa_status worst = options ? JAMPA_OK : out_of_memory();
    for (run->row = 0; run->row < run->rows && has_result(worst); run->row++) {
        jampa_order_parameter order;
        jampa_call call = run->call;
        job->describe(run, context, options);
        progress_stage(run->row, 1, run->rows);
        jampa_status status = compute(options, &order, &call);
        if (has_result(status)) {
            report(run, &order);
        }
        worst = keep_worst(run, worst, status, &call);
        /* Rows that are written together line up. */
        worst = (run->row + 1) % SOLUTIONS_A_BATCH ? worst : worse(worst, flush_rows(run));
    }
    free(options);
    return worse(worst, flush_rows(run));
}

jampa_status run_order_parameter(invocation *run, const layout *shape, const sweep *job,
                                 order_call *compute, const void *context) {
    jampa_status status = check_sweep(run, job, context);
    status = status ? status : begin_rows(run, shape);
    return status ? status : write_orders(run, job, compute, context);
}
