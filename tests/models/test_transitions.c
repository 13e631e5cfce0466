#include "testing.h"

#include <jampa/thermal.h>

static jampa_transitions_result solve(jampa_transitions_options options) {
    jampa_transitions_result result;
    assert_int_equal(jampa_transitions(&options, &result, NULL), JAMPA_OK);
    return result;
}

static jampa_transitions_result of_glass(jampa_spins spins, const jampa_mixture *mixture,
                                         double field) {
    jampa_transitions_options options = jampa_transitions_defaults();
    options.spins = spins;
    options.mixture = mixture;
    options.field = field;
    return solve(options);
}

static jampa_transitions_result of_perceptron(double margin) {
    jampa_transitions_options options = jampa_transitions_defaults();
    options.margin = margin;
    return solve(options);
}

static jampa_mixture pure(int p) {
    return (jampa_mixture){1, {{p, 0.5}}};
}

static void check_point(jampa_transition_point point, double value, double relative) {
    assert_true(point.found);
    assert_within(point.value, value, point.error + relative * value);
    assert_at_most(point.error, 1e-9 * value);
}

TEST(sk_has_only_the_de_almeida_thouless_line) {
    jampa_mixture sk = pure(2);
    jampa_transitions_result found = of_glass(JAMPA_SPINS_ISING, &sk, 0);
    check_point(found.points[JAMPA_TRANSITION_AT], 1, 0);
    for (int kind = JAMPA_TRANSITION_DYNAMICAL; kind < JAMPA_TRANSITION_KINDS; kind++) {
        assert_false(found.points[kind].found);
    }
    check_point(of_glass(JAMPA_SPINS_ISING, &sk, 0.5).points[JAMPA_TRANSITION_AT], 0.5351049431,
                1e-10);
    /* Its two ends: field² = 4τ³/3, and T = 4 φ(field)/3. */
    double weak = of_glass(JAMPA_SPINS_ISING, &sk, 1e-6).points[JAMPA_TRANSITION_AT].value;
    assert_close(1 - weak, cbrt(0.75e-12), 1e-3);
    double strong = of_glass(JAMPA_SPINS_ISING, &sk, 5).points[JAMPA_TRANSITION_AT].value;
    assert_close(strong, 4 / 3. * exp(-12.5) / sqrt(2 * M_PI), 1e-6);
}

/* The values of Rizzo (2013), with more digits from the conditions by plain quadrature. */
TEST(the_ising_cubic_glass_has_three_transitions) {
    jampa_mixture cubic = pure(3);
    jampa_transitions_result found = of_glass(JAMPA_SPINS_ISING, &cubic, 0);
    assert_false(found.points[JAMPA_TRANSITION_AT].found);
    check_point(found.points[JAMPA_TRANSITION_DYNAMICAL], 0.6815980406, 1e-10);
    check_point(found.points[JAMPA_TRANSITION_STATIC], 0.6513852269, 1e-10);
    check_point(found.points[JAMPA_TRANSITION_GARDNER], 0.24026, 2e-5);
}

/* Crisanti and Sommers. */
TEST(pure_spheres_have_their_closed_forms) {
    for (int p = 3; p <= 1000; p = 3 * p - 2) {
        jampa_mixture mixture = pure(p);
        double square = p / 2.0 * pow((p - 2.0) / (p - 1), p - 2) / (p - 1);
        jampa_transitions_result found = of_glass(JAMPA_SPINS_SPHERICAL, &mixture, 0);
        check_point(found.points[JAMPA_TRANSITION_DYNAMICAL], sqrt(square), p * 1e-16);
        assert_within(found.points[JAMPA_TRANSITION_DYNAMICAL].overlap, (p - 2.0) / (p - 1), 1e-6);
        assert_false(found.points[JAMPA_TRANSITION_GARDNER].found);
        double q = 0.9;
        double field = sqrt(p * (p - 2) / 2.0 * pow(q, p - 1));
        if (p < 100) {
            check_point(
                of_glass(JAMPA_SPINS_SPHERICAL, &mixture, field).points[JAMPA_TRANSITION_AT],
                (1 - q) * sqrt(p * (p - 1) / 2.0 * pow(q, p - 2)), 1e-14);
        }
    }
}

static void check_glass_phases(jampa_spins spins, jampa_mixture mixture, double field,
                               jampa_transition_kind kind, const char *above, const char *below) {
    jampa_free_energy_options options = jampa_free_energy_defaults();
    options.spins = spins;
    options.mixture = &mixture;
    options.field = field;
    double temperature = of_glass(spins, &mixture, field).points[kind].value;
    for (int side = -1; side <= 1; side += 2) {
        jampa_free_energy_result found;
        options.temperature = temperature * (1 + side * 1e-6);
        assert_int_equal(jampa_free_energy(&options, &found, NULL), JAMPA_OK);
        assert_string_equal(found.phase, side > 0 ? above : below);
    }
}

TEST(the_phase_changes_within_a_millionth_of_each) {
    check_glass_phases(JAMPA_SPINS_ISING, pure(2), 0.5, JAMPA_TRANSITION_AT, "rs", "full");
    check_glass_phases(JAMPA_SPINS_ISING, pure(3), 0, JAMPA_TRANSITION_STATIC, "rs", "1rsb");
    check_glass_phases(JAMPA_SPINS_ISING, pure(3), 0, JAMPA_TRANSITION_GARDNER, "1rsb", "mixed");
    check_glass_phases(JAMPA_SPINS_ISING, pure(3), 0.7, JAMPA_TRANSITION_AT, "rs", "1rsb");
    check_glass_phases(JAMPA_SPINS_SPHERICAL, pure(3), 0.2, JAMPA_TRANSITION_STATIC, "rs", "1rsb");
    /* In these two the single state ends just after it turns unstable. */
    check_glass_phases(JAMPA_SPINS_SPHERICAL,
                       (jampa_mixture){3, {{2, 0.264}, {3, 0.24}, {4, 0.266}}}, 0,
                       JAMPA_TRANSITION_STATIC, "rs", "1rsb");
    check_glass_phases(JAMPA_SPINS_SPHERICAL, (jampa_mixture){2, {{2, 0.8056}, {17, 0.4716}}}, 2.49,
                       JAMPA_TRANSITION_STATIC, "rs", "1rsb");
    check_glass_phases(JAMPA_SPINS_SPHERICAL, pure(3), 1, JAMPA_TRANSITION_AT, "rs", "1rsb");
    check_glass_phases(JAMPA_SPINS_SPHERICAL, (jampa_mixture){2, {{2, 0.5}, {12, 0.1}}}, 0,
                       JAMPA_TRANSITION_AT, "rs", "full");
}

static void check_volume_phases(double margin, jampa_transition_point point, const char *before,
                                const char *after) {
    jampa_entropy_options options = jampa_entropy_defaults();
    options.margin = margin;
    for (int side = -1; side <= 1; side += 2) {
        jampa_entropy_result found;
        options.alpha = point.value * (1 + side * 1e-6);
        assert_int_equal(jampa_entropy(&options, &found, NULL), JAMPA_OK);
        assert_string_equal(found.phase, side < 0 ? before : after);
    }
}

/* The phase diagram of Franz, Parisi, Sevelev, Urbani and Zamponi (2017). */
/* For ξ = q² + c q^p the overlap there has c p (p − 2) q^(p − 1) = field². */
TEST(a_sphere_in_a_weak_field_turns_unstable_where_rounding_hides_it) {
    const int powers[] = {3, 8, 20, 300};
    for (int round = 0; round < 12; round++) {
        int p = powers[round % 4];
        double c = 0.1 / (p * p), field = pow(1e-4, 1 + floor(round / 4.0));
        double q = pow(field * field / (c * p * (p - 2)), 1.0 / (p - 1));
        jampa_mixture mixture = {2, {{2, 1}, {p, c}}};
        jampa_transition_point at =
            of_glass(JAMPA_SPINS_SPHERICAL, &mixture, field).points[JAMPA_TRANSITION_AT];
        check_point(at, (1 - q) * sqrt(2 + c * p * (p - 1) * pow(q, p - 2)), 1e-13);
        check_glass_phases(JAMPA_SPINS_SPHERICAL, mixture, field, JAMPA_TRANSITION_AT, "rs",
                           p == 3 ? "1rsb" : "full");
    }
    jampa_mixture quadratic = pure(2), high = pure(1000);
    assert_false(of_glass(JAMPA_SPINS_SPHERICAL, &high, 1e-60).points[JAMPA_TRANSITION_AT].found);
    assert_false(
        of_glass(JAMPA_SPINS_SPHERICAL, &quadratic, 1e-10).points[JAMPA_TRANSITION_AT].found);
}

TEST(the_perceptron_breaks_in_two_ways) {
    jampa_transitions_result mild = of_perceptron(-1);
    check_point(mild.points[JAMPA_TRANSITION_AT], 7.8735602405, 1e-11);
    assert_false(mild.points[JAMPA_TRANSITION_STATIC].found);
    check_volume_phases(-1, mild.points[JAMPA_TRANSITION_AT], "rs", "full");
    jampa_transitions_result deep = of_perceptron(-3);
    assert_true(deep.points[JAMPA_TRANSITION_AT].preempted);
    assert_at_most(deep.points[JAMPA_TRANSITION_DYNAMICAL].value,
                   deep.points[JAMPA_TRANSITION_STATIC].value);
    check_volume_phases(-3, deep.points[JAMPA_TRANSITION_STATIC], "rs", "1rsb");
    check_volume_phases(-3, deep.points[JAMPA_TRANSITION_GARDNER], "1rsb", "mixed");
    assert_false(of_perceptron(0.5).points[JAMPA_TRANSITION_AT].found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sk_has_only_the_de_almeida_thouless_line),
        cmocka_unit_test(the_ising_cubic_glass_has_three_transitions),
        cmocka_unit_test(pure_spheres_have_their_closed_forms),
        cmocka_unit_test(the_phase_changes_within_a_millionth_of_each),
        cmocka_unit_test(a_sphere_in_a_weak_field_turns_unstable_where_rounding_hides_it),
        cmocka_unit_test(the_perceptron_breaks_in_two_ways)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
