/* Many rows in one call, on every core, with a callback that could cancel it. */
#include <jampa/jampa.h>
#include <stdio.h>

enum { ROWS = 5 };

static bool note_progress(double fraction, void *furthest) {
    *(double *)furthest = fraction;
    return true; /* false would end the call with JAMPA_CANCELLED */
}

int main(void) {
    jampa_threshold_options options[ROWS];
    jampa_threshold_result results[ROWS];
    for (int i = 0; i < ROWS; i++) {
        options[i] = jampa_threshold_defaults();
        options[i].margin = -1.5 + 0.5 * i;
        options[i].steps = 0;
    }

    double furthest = 0;
    jampa_call call = {.progress = note_progress, .user = &furthest};
    if (jampa_threshold_sweep(ROWS, options, results, &call) != JAMPA_OK) {
        fprintf(stderr, "stopped at %.0f%%: %s\n", 100 * furthest, call.message);
        return 1;
    }
    for (int i = 0; i < ROWS; i++) {
        printf("%4.1f  %9.6f  %s\n", options[i].margin, results[i].alpha_c,
               jampa_transition_name(results[i].transition));
    }
    return 0;
}
