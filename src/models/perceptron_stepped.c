#include "models/perceptron_stepped.h"

#include "models/perceptron_functional.h"
#include "models/perceptron_symmetric.h"
#include "numerics/task.h"
#include "parisi/order.h"

static jampa_status ask(jp_question question, jp_answer *answer, jampa_order_parameter *order,
                        jampa_call *call) {
    question.detailed = order != NULL;
    jampa_status status = jp_solve(&question, answer, call);
    if (order && jp_has_result(status)) {
        jp_order_export(&question, answer, 1, order);
    }
    return status;
}

jampa_status jp_stepped_threshold(const jampa_threshold_options *options, double flat_s,
                                  jampa_threshold_result *result, jampa_order_parameter *order,
                                  jampa_call *call) {
    if (options->ansatz == JAMPA_ANSATZ_PARISI) {
        flat_s = jp_perceptron_symmetric_threshold(options->margin, true).s;
    }
    jp_question question = {.model = jp_perceptron_model(&options->margin),
                            .load = NAN,
                            .ansatz = options->ansatz,
                            .steps = options->steps,
                            .tolerance = options->tolerance,
                            .s = flat_s};
    jp_answer answer;
    jampa_status status = ask(question, &answer, order, call);
    bool solved = jp_has_result(status);
    result->alpha_c = solved ? answer.value : NAN;
    result->error = solved ? answer.error : NAN;
    result->transition = solved && answer.first_order ? JAMPA_FIRST_ORDER : JAMPA_SECOND_ORDER;
    return status;
}

jampa_status jp_stepped_psat(const jampa_psat_options *options, double flat_s,
                             jampa_psat_result *result, jampa_order_parameter *order,
                             jampa_call *call) {
    /* Steps lower the threshold by at most 4.2%, at σ = −0.9, so well below it none are needed. */
    const double surely_sat = 0.9;
    jp_symmetric threshold = jp_perceptron_symmetric_threshold(options->margin, true);
    if (options->alpha < surely_sat * threshold.value) {
        return JAMPA_OK;
    }
    jp_question question = {.model = jp_perceptron_model(&options->margin),
                            .load = options->alpha,
                            .steps = options->steps,
                            .tolerance = options->tolerance,
                            .s = threshold.s,
                            .rate_s = result->log_psat_per_n < 0 ? flat_s : 0};
    jp_answer answer;
    jampa_status status = ask(question, &answer, order, call);
    bool solved = jp_has_result(status);
    result->log_psat_per_n = solved ? fmax(answer.value, result->lower_bound) : NAN;
    result->error = solved ? answer.error : NAN;
    if (result->log_psat_per_n < 0) {
        result->log_punsat_per_n = 0;
    }
    return status;
}
