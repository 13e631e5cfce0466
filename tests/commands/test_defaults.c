/* A command that is given only a model asks of its typed call what *_defaults() would. */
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

static union {
    jampa_threshold_options threshold;
    jampa_ground_state_options ground_state;
    jampa_free_energy_options free_energy;
    jampa_transitions_options transitions;
    jampa_simulate_options simulate;
} asked;

static jampa_status keep_options(const jampa_batch *batch, jampa_call *call) {
    (void)call;
    memcpy(&asked, batch->options, batch->options_size);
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

/* Those that depend on other options, or that no option states as a number. */
static void settled_defaults_are_those_of_the_typed_call(void **state) {
    (void)state;
    ask("threshold", (const char *[]){"margin", "0", NULL});
    assert_int_equal(asked.threshold.constraint.spins, jampa_threshold_defaults().constraint.spins);
    ask("ground-state", (const char *[]){"mix", "3", NULL});
    assert_int_equal(asked.ground_state.spins, jampa_ground_state_defaults().spins);
    assert_int_equal(asked.ground_state.spins, jampa_algorithmic_defaults().spins);
    ask("free-energy", (const char *[]){"mix", "3", "temperature", "1", NULL});
    assert_int_equal(asked.free_energy.spins, jampa_free_energy_defaults().spins);
    ask("transitions", (const char *[]){"mix", "3", NULL});
    assert_int_equal(asked.transitions.spins, jampa_transitions_defaults().spins);
    assert_int_equal(asked.transitions.kinds, jampa_transitions_defaults().kinds);
    ask("simulate", (const char *[]){"margin", "0", "size", "3", "alpha", "1", NULL});
    assert_int_equal(asked.simulate.constraints, jampa_simulate_defaults().constraints);
    assert_int_equal(asked.simulate.samples, jampa_simulate_defaults().samples);
    assert_int_equal(asked.simulate.seed, jampa_simulate_defaults().seed);
}

static const char *help_of_spins(const char *name) {
    return jampa_option_at(command_named(name), place_of(command_named(name), "spins"))->help;
}

/* These two helps name their default in words, which no macro can quote. */
static void the_help_names_the_default_spins(void **state) {
    (void)state;
    const char *help = help_of_spins("ground-state");
    assert_ptr_equal(strstr(help, jampa_spins_name(jampa_ground_state_defaults().spins)),
                     help + strlen("by default "));
    assert_non_null(strstr(help_of_spins("threshold"), "a unit vector, by default"));
    assert_int_equal(jampa_threshold_defaults().constraint.spins, JAMPA_SPINS_SPHERICAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_default_is_that_of_the_typed_call),
        cmocka_unit_test(settled_defaults_are_those_of_the_typed_call),
        cmocka_unit_test(the_help_names_the_default_spins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
