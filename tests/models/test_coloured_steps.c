/* Coloured patterns with steps, against the closed form, identities and a scan of the shells. */
#include "drawing.h"
#include "models/constraints/coloured_functional.h"
#include "models/constraints/coloured_stepped.h"
#include "parisi/solve.h"
#include "testing.h"

#include <jampa/perceptron.h>

enum { MOST_VALUES = 400 };

typedef struct {
    double values[MOST_VALUES];
    jp_spectrum spectrum;
    double margin;
} drawn;

/* Now and then with many eigenvalues, or with one small one, which makes a second peak. */
static void draw(int round, drawn *model) {
    jp_random random = jp_random_stream(31, 0, round);
    size_t count = round % 4 ? 2 + jp_random_below(&random, 12) : MOST_VALUES;
    double spread = 1 + log_between(&random, 1e-3, 100);
    for (size_t i = 0; i < count; i++) {
        model->values[i] = log_between(&random, 1, spread);
    }
    model->values[0] *= chance(&random, 0.3) ? between(&random, 0.1, 1) : 1;
    model->spectrum = jp_spectrum_of(model->values, count);
    model->margin = draw_margin(&random) * sqrt(model->spectrum.least);
}

static jampa_threshold_result threshold(const drawn *model, jampa_ansatz ansatz, int steps,
                                        double tolerance) {
    jampa_threshold_options options = {model->margin, ansatz, steps, tolerance};
    options.patterns = (jampa_patterns){model->values, model->spectrum.count};
    jampa_threshold_result result;
    assert_at_most(jampa_threshold(&options, &result, NULL), tolerance < 1e-8);
    assert_int_equal(result.steps, steps);
    return result;
}

static jampa_psat_result rate(const drawn *model, double alpha, int steps, double tolerance) {
    jampa_psat_options options = {model->margin, alpha, steps, tolerance};
    options.patterns = (jampa_patterns){model->values, model->spectrum.count};
    jampa_psat_result result;
    assert_at_most(jampa_psat(&options, &result, NULL), tolerance < 1e-8);
    return result;
}

TEST(with_no_steps_the_engine_gives_the_closed_form) {
    for (int round = 0; round < rounds(20); round++) {
        drawn model;
        draw(round, &model);
        jampa_threshold_result flat = threshold(&model, JAMPA_ANSATZ_JAMMED, 0, 1e-8);
        jp_question question = {.load = NAN, .tolerance = 1e-10};
        jp_answer answer;
        jampa_call call = {0};
        assert_int_equal(
            jp_coloured_solve(&model.spectrum, model.margin, question, &answer, NULL, &call),
            JAMPA_OK);
        assert_close(answer.value, flat.alpha_c, 1e-12);
        question.load = 1.5 * flat.alpha_c;
        assert_int_equal(
            jp_coloured_solve(&model.spectrum, model.margin, question, &answer, NULL, &call),
            JAMPA_OK);
        assert_close(answer.value, rate(&model, question.load, 0, 1e-8).log_psat_per_n, 1e-11);
    }
}

TEST(the_ansaetze_are_ordered_and_errors_hold) {
    for (int round = 0; round < rounds(5); round++) {
        drawn model;
        draw(round, &model);
        jampa_threshold_result found[] = {threshold(&model, JAMPA_ANSATZ_JAMMED, 0, 1e-8),
                                          threshold(&model, JAMPA_ANSATZ_PARISI, 1, 1e-8),
                                          threshold(&model, JAMPA_ANSATZ_JAMMED, 1, 1e-8),
                                          threshold(&model, JAMPA_ANSATZ_JAMMED, -1, 1e-8),
                                          threshold(&model, JAMPA_ANSATZ_JAMMED, -1, 1e-10)};
        for (int i = 1; i < 5; i++) {
            assert_at_most(found[i].alpha_c,
                           found[i - 1].alpha_c + found[i - 1].error + found[i].error);
        }
        assert_within(found[3].alpha_c, found[4].alpha_c, found[3].error + found[4].error);
        assert_true(rate(&model, found[4].alpha_c * (1 - 1e-5), -1, 1e-8).log_psat_per_n == 0);
        double alpha = found[4].alpha_c * (1 + pow(10, -(round % 5)));
        jampa_psat_result loose = rate(&model, alpha, -1, 1e-8),
                          tight = rate(&model, alpha, -1, 1e-10);
        assert_within(loose.log_psat_per_n, tight.log_psat_per_n, loose.error + tight.error);
        assert_true(tight.lower_bound < tight.log_psat_per_n && tight.log_psat_per_n < 0);
    }
}

TEST(no_shell_of_a_fine_scan_does_better) {
    for (int round = 0; round < rounds(4); round++) {
        drawn model;
        draw(100 + round, &model);
        jampa_threshold_result best = threshold(&model, JAMPA_ANSATZ_JAMMED, 1, 1e-8);
        jp_excess_law law;
        jp_excess_law_of(&model.spectrum, false, &law);
        for (int n = 1; n < 30; n++) {
            double excess = law.mean * exp(-0.01 * n * n);
            jp_coloured_shell shell = {
                &law, jp_perceptron(model.margin * sqrt((1 - excess) / model.spectrum.least)),
                excess};
            jp_question question = {
                .model = jp_coloured_model(&shell), .load = NAN, .steps = 1, .tolerance = 1e-8};
            question.s = jp_coloured_flat_shell(&model.spectrum, model.margin,
                                                excess / (1 - excess), NAN, true)
                             .best.s;
            jp_answer answer;
            assert_int_equal(jp_solve(&question, &answer, &(jampa_call){0}), JAMPA_OK);
            assert_at_most(answer.value - answer.error, best.alpha_c + best.error);
        }
    }
}

TEST(a_nearly_equal_spectrum_is_a_scaled_margin) {
    for (int digits = 4; digits <= 20; digits += 4) {
        double spread = pow(10, -digits);
        drawn model = {.values = {4 - spread, 4, 4 + spread}, .margin = -3};
        model.spectrum = jp_spectrum_of(model.values, 3);
        jampa_threshold_result found = threshold(&model, JAMPA_ANSATZ_JAMMED, -1, 1e-8);
        assert_within(found.alpha_c, 36.368706815, found.error + 1e-8 + 100 * spread * spread);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_steps_the_engine_gives_the_closed_form),
        cmocka_unit_test(the_ansaetze_are_ordered_and_errors_hold),
        cmocka_unit_test(no_shell_of_a_fine_scan_does_better),
        cmocka_unit_test(a_nearly_equal_spectrum_is_a_scaled_margin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
