/* One call: the threshold at a margin, and the rate of P(SAT) beyond it.
 *
 *     cc threshold.c $(pkg-config --cflags --libs jampa) */
#include <jampa/jampa.h>
#include <stdio.h>

int main(void) {
    jampa_call call = {0};
    jampa_threshold_options where = jampa_threshold_defaults();
    jampa_threshold_result threshold;
    where.margin = -1.5;

    jampa_psat_options beyond = jampa_psat_defaults();
    jampa_psat_result rate;
    beyond.margin = where.margin;
    beyond.alpha = 40;

    if (jampa_threshold(&where, &threshold, &call) != JAMPA_OK ||
        jampa_psat(&beyond, &rate, &call) != JAMPA_OK) {
        fprintf(stderr, "%s\n", call.message);
        return 1;
    }
    printf("alpha_c = %.6f +- %.1e\n", threshold.alpha_c, threshold.error);
    printf("(1/N) log P(SAT) = %.7f +- %.1e\n", rate.log_psat_per_n, rate.error);
    return 0;
}
