#include "parisi/accuracy.h"

#include "numerics/task.h"

jampa_status jp_check_accuracy(jampa_ansatz ansatz, int steps, double tolerance, jampa_call *call) {
    if (ansatz != JAMPA_ANSATZ_JAMMED && ansatz != JAMPA_ANSATZ_PARISI) {
        return jp_fail(call, JAMPA_BAD_INPUT, "the ansatz is unknown; give jammed or parisi");
    }
    if (steps < JAMPA_STEPS_FULL || steps > JAMPA_MAX_STEPS) {
        return jp_fail(call, JAMPA_BAD_INPUT, "steps is %d; give 0 to %d, or full", steps,
                       JAMPA_MAX_STEPS);
    }
    if (!(tolerance > 0 && tolerance < 1)) {
        return jp_fail(call, JAMPA_BAD_INPUT,
                       "the tolerance is %g; give one above 0 and below 1, such as 1e-8",
                       tolerance);
    }
    return JAMPA_OK;
}

jampa_status jp_check_tolerance(double error, double scale, double tolerance, jampa_call *call) {
    if (error > tolerance * scale) {
        return jp_fail(call, JAMPA_INACCURATE,
                       "the relative error stays at %.2g, above the tolerance; give a larger one",
                       error / scale);
    }
    return JAMPA_OK;
}
