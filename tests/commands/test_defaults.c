/* A command that is given only a model asks of its typed call what *_defaults() would. */
#include "numerics/defaults.h"
#include "testing.h"

#include <jampa/jampa.h>
#include <string.h>

static const jampa_command *command_named(const char *name) {
    size_t index = 0;
    while (strcmp(jampa_command_at(index)->name, name) != 0) {
        index++;
    }
    return jampa_command_at(index);
}

static size_t place_of(const jampa_command *command, const char *name) {
    size_t index = 0;
    while (strcmp(jampa_option_at(command, index)->name, name) != 0) {
        index++;
    }
    return index;
}

/* An option that gains a default must gain a line here. */
static void every_default_is_that_of_the_typed_call(void **state) {
    (void)state;
    const struct {
        const char *command, *option;
        double value;
    } typed[] = {{"threshold", "ansatz", jampa_threshold_defaults().ansatz},
                 {"threshold", "steps", jampa_threshold_defaults().steps},
                 {"threshold", "tolerance", jampa_threshold_defaults().tolerance},
                 {"psat", "steps", jampa_psat_defaults().steps},
                 {"psat", "tolerance", jampa_psat_defaults().tolerance},
                 {"gaps", "steps", jampa_gaps_defaults().steps},
                 {"gaps", "tolerance", jampa_gaps_defaults().tolerance},
                 {"loss", "loss", jampa_loss_defaults().loss},
                 {"loss", "ansatz", jampa_loss_defaults().ansatz},
                 {"loss", "steps", jampa_loss_defaults().steps},
                 {"loss", "tolerance", jampa_loss_defaults().tolerance},
                 {"entropy", "steps", jampa_entropy_defaults().steps},
                 {"entropy", "tolerance", jampa_entropy_defaults().tolerance},
                 {"ground-state", "field", jampa_ground_state_defaults().field},
                 {"ground-state", "ansatz", jampa_ground_state_defaults().ansatz},
                 {"ground-state", "steps", jampa_ground_state_defaults().steps},
                 {"ground-state", "tolerance", jampa_ground_state_defaults().tolerance},
                 {"free-energy", "field", jampa_free_energy_defaults().field},
                 {"free-energy", "steps", jampa_free_energy_defaults().steps},
                 {"free-energy", "tolerance", jampa_free_energy_defaults().tolerance},
                 {"transitions", "field", jampa_transitions_defaults().field},
                 {"cavity", "field", jampa_cavity_defaults().field},
                 {"cavity", "temperature", jampa_cavity_defaults().temperature},
                 {"cavity", "tolerance", jampa_cavity_defaults().tolerance},
                 {"simulate", "steps", jampa_simulate_defaults().steps},
                 {"simulate", "tolerance", jampa_simulate_defaults().tolerance},
                 {"margin", "effort", jampa_margin_defaults().effort},
                 {"capacity", "method", jampa_capacity_defaults().method},
                 {"capacity", "dichotomies", jampa_capacity_defaults().dichotomies},
                 {"capacity", "margin", jampa_capacity_defaults().margin},
                 {"capacity", "project", jampa_capacity_defaults().project},
                 {"capacity", "shuffles", (double)jampa_capacity_defaults().shuffles},
                 {"paper", "tolerance", jampa_threshold_defaults().tolerance},
                 /* These typed calls have no other ansatz. */
                 {"psat", "ansatz", JAMPA_ANSATZ_JAMMED},
                 {"gaps", "ansatz", JAMPA_ANSATZ_JAMMED},
                 {"simulate", "ansatz", JAMPA_ANSATZ_JAMMED}};
    size_t declared = 0, listed = sizeof typed / sizeof *typed;
    for (size_t i = 0; i < listed; i++) {
        const jampa_command *command = command_named(typed[i].command);
        const double *usual = jampa_option_at(command, place_of(command, typed[i].option))->usual;
        if (!usual || *usual != typed[i].value) {
            fail_msg("%s --%s", typed[i].command, typed[i].option);
        }
    }
    for (size_t i = 0; jampa_command_at(i); i++) {
        for (size_t j = 0; jampa_option_at(jampa_command_at(i), j); j++) {
            declared += jampa_option_at(jampa_command_at(i), j)->usual != NULL;
        }
    }
    assert_int_equal(declared, listed);
}

static unsigned char asked[1024]; /* the options of the last call */

static jampa_status keep_options(const jampa_batch *batch, jampa_call *call) {
    (void)call;
    assert_true(batch->options_size <= sizeof asked);
    memcpy(asked, batch->options, batch->options_size);
    return JAMPA_CANCELLED;
}

/* `words` has each option's name and then its text, and ends with null. */
static void ask(const char *name, const char *const *words) {
    jampa_request request = {.command = command_named(name), .compute = keep_options};
    for (; *words; words += 2) {
        request.arguments[place_of(request.command, words[0])].text = words[1];
    }
    jampa_report *report = NULL;
    assert_int_equal(jampa_run_command(&request, &report, NULL), JAMPA_CANCELLED);
    jampa_report_free(report);
}

/* A command names each field that it fills, and so would pass 0 for the default of a new one. This
 * holds it to every byte that *_defaults() sets, once the model is filled in. */
static void check_asked(const void *usual, size_t size) {
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = ((const unsigned char *)usual)[i];
        if (byte != 0 && byte != asked[i]) {
            fail_msg("the default at byte %zu is lost", i);
        }
    }
}

/* Padding holds anything, so this takes a compiler that can clear it. */
#if __has_builtin(__builtin_clear_padding)
#define CHECK_ASKED(usual) (__builtin_clear_padding(&(usual)), check_asked(&(usual), sizeof(usual)))
#else
#define CHECK_ASKED(usual) ((void)(usual), check_asked(NULL, 0), skip())
#endif

static void defaults_of_constraints_reach_the_typed_call(void **state) {
    (void)state;
    jampa_threshold_options threshold = jampa_threshold_defaults();
    ask("threshold", (const char *[]){"margin", "0", NULL});
    CHECK_ASKED(threshold);
    jampa_gaps_options gaps = jampa_gaps_defaults();
    ask("gaps", (const char *[]){"margin", "0", NULL});
    CHECK_ASKED(gaps);

    const char *const loaded[] = {"margin", "0", "alpha", "1", NULL};
    const char *const sized[] = {"margin", "0", "alpha", "1", "size", "3", NULL};
    jampa_critical_margin_options inverse = jampa_critical_margin_defaults();
    jampa_psat_options psat = jampa_psat_defaults();
    jampa_loss_options loss = jampa_loss_defaults();
    jampa_entropy_options entropy = jampa_entropy_defaults();
    jampa_finite_psat_options finite = jampa_finite_psat_defaults();
    jampa_simulate_options simulate = jampa_simulate_defaults();
    inverse.alpha = psat.alpha = loss.alpha = entropy.alpha = finite.alpha = simulate.alpha = 1;
    ask("threshold", (const char *[]){"alpha", "1", NULL});
    CHECK_ASKED(inverse);
    ask("psat", loaded);
    CHECK_ASKED(psat);
    ask("loss", loaded);
    CHECK_ASKED(loss);
    ask("entropy", loaded);
    CHECK_ASKED(entropy);
    ask("psat", sized);
    CHECK_ASKED(finite);
    ask("simulate", sized);
    CHECK_ASKED(simulate);
}

static void defaults_of_glasses_reach_the_typed_call(void **state) {
    (void)state;
    jampa_ground_state_options ground_state = jampa_ground_state_defaults();
    ask("ground-state", (const char *[]){"mix", "3", NULL});
    CHECK_ASKED(ground_state);
    jampa_free_energy_options free_energy = jampa_free_energy_defaults();
    free_energy.temperature = 1;
    ask("free-energy", (const char *[]){"mix", "3", "temperature", "1", NULL});
    CHECK_ASKED(free_energy);
    jampa_transitions_options transitions = jampa_transitions_defaults();
    ask("transitions", (const char *[]){"mix", "3", NULL});
    CHECK_ASKED(transitions);
}

static void the_word_for_the_default_spins_is_right(void **state) {
    (void)state;
    assert_string_equal(JP_DEFAULT_SPINS_WORD, jampa_spins_name(JP_DEFAULT_SPINS));
    assert_int_equal(jampa_ground_state_defaults().spins, JP_DEFAULT_SPINS);
    assert_int_equal(jampa_algorithmic_defaults().spins, JP_DEFAULT_SPINS);
    assert_int_equal(jampa_threshold_defaults().constraint.spins, JP_DEFAULT_SPINS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_default_is_that_of_the_typed_call),
        cmocka_unit_test(defaults_of_constraints_reach_the_typed_call),
        cmocka_unit_test(defaults_of_glasses_reach_the_typed_call),
        cmocka_unit_test(the_word_for_the_default_spins_is_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
