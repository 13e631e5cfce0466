/* The ground-state energy of the Sherrington-Kirkpatrick model, built from its mixture. */
#include <jampa/jampa.h>
#include <stdio.h>

int main(void) {
    const jampa_mixture mixture = {.count = 1, .terms = {{.p = 2, .coefficient = 0.5}}};
    jampa_ground_state_options options = jampa_ground_state_defaults();
    options.spins = JAMPA_SPINS_ISING;
    options.mixture = &mixture;

    jampa_call call = {0};
    jampa_ground_state_result result;
    if (jampa_ground_state(&options, &result, &call) != JAMPA_OK) {
        fprintf(stderr, "%s\n", call.message);
        return 1;
    }
    printf("energy = %.7f +- %.1e, phase %s\n", result.energy, result.error, result.phase);
    return 0;
}
