#include "drawing.h"
#include "numerics/gauss.h"
#include "testing.h"

#include <stdio.h>

static jampa_ground_state_options options_for(jampa_spins spins, const jampa_mixture *mixture,
                                              double field) {
    jampa_ground_state_options options = jampa_ground_state_defaults();
    options.spins = spins;
    options.mixture = mixture;
    options.field = field;
    return options;
}

static jampa_ground_state_result solve(jampa_ground_state_options options) {
    jampa_ground_state_result result;
    assert_int_equal(jampa_ground_state(&options, &result, NULL), JAMPA_OK);
    return result;
}

static jampa_ground_state_result written(jampa_spins spins, const char *text, double field,
                                         double energy) {
    jampa_mixture mixture;
    assert_int_equal(jampa_mixture_parse(text, &mixture, NULL), JAMPA_OK);
    jampa_ground_state_options options = options_for(spins, &mixture, field);
    options.energy = energy;
    return solve(options);
}

static jampa_mixture named(const char *family, int size) {
    char name[32];
    (void)snprintf(name, sizeof name, "%s:%d", family, size);
    jampa_mixture mixture;
    assert_int_equal(jampa_mixture_named(name, &mixture, NULL), JAMPA_OK);
    return mixture;
}

TEST(sk_is_schmidt_and_oppermanns_value_at_every_tolerance) {
    jampa_mixture sk = {1, {{2, 0.5}}};
    jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &sk, 0);
    for (int digits = 6; digits <= 12; digits += 2) {
        options.tolerance = pow(10, -digits);
        jampa_ground_state_result result = solve(options);
        assert_within(result.energy, -0.763166726566547, result.error);
        assert_string_equal(result.phase, "full");
    }
}

TEST(phases_and_energies_of_known_models) {
    const struct {
        jampa_spins spins;
        const char *mixture, *phase;
        double field, energy;
    } known[] = {
        {JAMPA_SPINS_SPHERICAL, "2:1", "rs", 0, -M_SQRT2},
        {JAMPA_SPINS_SPHERICAL, "3:1", "rs", 3, -2 * sqrt(3)},
        {JAMPA_SPINS_SPHERICAL, "3:1/4,3:0.75", "1rsb", 0, -1.656998363527},
        {JAMPA_SPINS_SPHERICAL, "3:5/7,16:2/7", "2rsb", 0, -1.999830921097},
        {JAMPA_SPINS_SPHERICAL, "2:14/15,4:1/15", "full", 0, -1.458375402132},
        {JAMPA_SPINS_ISING, "1:1", "rs", 0, -sqrt(2 / M_PI)},
        {JAMPA_SPINS_ISING, "2:0.5", "full", 0.4, -0.8365117695268},
        {JAMPA_SPINS_ISING, "40:1", "mixed", 0, -sqrt(2 * M_LN2)},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        jampa_ground_state_result result =
            written(known[i].spins, known[i].mixture, known[i].field, NAN);
        assert_close(result.energy, known[i].energy, 1e-8);
        assert_string_equal(result.phase, known[i].phase);
    }
}

TEST(replica_symmetric_spherical_energies_are_exact) {
    for (int p = 1; p <= 30; p++) {
        jampa_mixture mixture = {1, {{p, 1.1}}};
        double field = p > 2 ? 3.0 * p : 0;
        jampa_ground_state_result result =
            solve(options_for(JAMPA_SPINS_SPHERICAL, &mixture, field));
        double exact = -sqrt(1.1 * p + field * field);
        assert_within(result.energy, exact, result.error);
        assert_true(result.lower <= exact && exact <= result.upper);
        assert_string_equal(result.phase, "rs");
    }
}

/* In a spherical band y = ξ‴/2ξ″^(3/2). */
TEST(gamma_is_infinite_only_where_y_starts_from_zero) {
    jampa_mixture mixture = {1, {{2, 0.5}}};
    jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &mixture, 0);
    jampa_order_parameter order;
    assert_int_equal(jampa_ground_state_order_parameter(&options, &order, NULL), JAMPA_OK);
    assert_true(isinf(order.gamma));
    mixture = (jampa_mixture){3, {{2, 0.5}, {3, 0.02}, {4, 0.01}}};
    options.spins = JAMPA_SPINS_SPHERICAL;
    assert_int_equal(jampa_ground_state_order_parameter(&options, &order, NULL), JAMPA_OK);
    assert_close(1 / order.gamma, 0.06, order.steps[0].error);
    for (size_t j = 0; j < order.count; j++) {
        double from = order.steps[j].q;
        double to = j + 1 < order.count ? order.steps[j + 1].q : 1;
        double low = sqrt(1 + 0.12 * from * (1 + from)), high = sqrt(1 + 0.12 * to * (1 + to));
        double mean = 0.12 * (1 + from + to) / (low * high * (low + high));
        assert_close(order.steps[j].y, mean, order.steps[j].error);
    }
}

/* The band gains less than the tolerance at K = 10, and less than rounding at K = 20. */
/* At q = 0 the fields are 0 and φ″ is marginal, so y(0) = ξ‴/(2 ξ″^(3/2)), as on a sphere. */
TEST(gamma_is_that_of_the_curve_and_not_of_its_first_step) {
    jampa_mixture mixture = {3, {{2, 0.88}, {3, 0.0026}, {6, 0.28}}};
    jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &mixture, 0);
    jampa_order_parameter order;
    assert_int_equal(jampa_ground_state_order_parameter(&options, &order, NULL), JAMPA_OK);
    assert_close(1 / order.gamma, 6 * 0.0026 / (2 * pow(2 * 0.88, 1.5)), 1e-13);
    const jampa_step *step = order.steps;
    double first = step[1].q / 2, second = (step[1].q + step[2].q) / 2;
    assert_within(step[0].y - (step[1].y - step[0].y) * first / (second - first), 1 / order.gamma,
                  1e-3);
}

TEST(an_order_parameter_shows_a_faint_band_or_allows_for_it) {
    for (int size = 4; size <= 20; size += 2) {
        jampa_mixture mixture = named("max-xor", size);
        jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &mixture, 0);
        jampa_order_parameter limit, stepped;
        assert_int_equal(jampa_ground_state_order_parameter(&options, &limit, NULL), JAMPA_OK);
        options.steps = 10;
        assert_int_equal(jampa_ground_state_order_parameter(&options, &stepped, NULL), JAMPA_OK);
        assert_close(limit.steps[0].y, stepped.steps[0].y, fmin(limit.steps[0].error, 1e-3));
        assert_true(limit.count > 5 || limit.steps[limit.count - 1].error < 1);
    }
}

/* SK's band scales with the density of local fields at 0. The weakest field is solved directly. */
TEST(a_band_too_faint_for_the_energy_is_scaled_from_its_limit) {
    const double fields[] = {3, 6, 15};
    jampa_mixture sk = {1, {{2, 0.5}}};
    double start = NAN, height = NAN;
    jampa_order_parameter order;
    for (int i = 0; i < 3; i++) {
        jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &sk, fields[i]);
        assert_int_equal(jampa_ground_state_order_parameter(&options, &order, NULL), JAMPA_OK);
        double density = jp_normal_pdf(fields[i]);
        start = i ? start : order.steps[1].one_minus_q / (density * density);
        height = i ? height : order.steps[1].y * density;
        assert_close(order.steps[1].one_minus_q / (density * density), start, 0.02);
        assert_close(order.steps[1].y * density, height, 0.05);
        assert_at_most(order.steps[1].error, 0.02);
    }
    jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &sk, 100);
    assert_int_equal(jampa_ground_state_order_parameter(&options, &order, NULL), JAMPA_INACCURATE);
}

/* With random energies, a spin in the field h has the mean tanh(y h) across states. */
TEST(a_high_power_has_one_jump_at_the_mean_square_spin) {
    const struct {
        const char *mixture;
        double field, variance;
    } cases[] = {{"304:0.01", 0.2, 0},      {"759:1", 0.3, 0},
                 {"817:1", 0, 0},           {"500:1", 1e-4, 0},
                 {"1:1e-9,300:1", 0, 1e-9}, {"1:0.178,164:0.0845,379:0.0002", 0, 0.178}};
    for (size_t n = 0; n < 2 * sizeof cases / sizeof *cases; n++) {
        jampa_mixture mixture;
        assert_int_equal(jampa_mixture_parse(cases[n / 2].mixture, &mixture, NULL), JAMPA_OK);
        jampa_ground_state_options options =
            options_for(JAMPA_SPINS_ISING, &mixture, cases[n / 2].field);
        options.tolerance = n % 2 ? 1e-12 : 1e-8;
        jampa_ground_state_result result = solve(options);
        assert_int_equal(result.pieces.count, 2);
        jampa_piece jump = result.pieces.piece[0];
        double square = 0;
        for (int i = -400; i <= 400; i++) {
            double h = options.field + sqrt(cases[n / 2].variance) * i / 50;
            square += jp_normal_pdf(i / 50.0) / 50 * pow(tanh(jump.y * h), 2);
        }
        assert_within(jump.from, square, 1e-7 * square + 1e-13);
    }
}

TEST(a_first_jump_that_a_weak_field_moves_fits_in_the_order_parameter) {
    jampa_mixture mixture = {2, {{3, 1}, {14, 0.02265}}};
    jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &mixture, 5.02e-7);
    jampa_order_parameter order;
    assert_int_equal(jampa_ground_state_order_parameter(&options, &order, NULL), JAMPA_OK);
    assert_true(order.count <= JAMPA_MAX_STEPS + 1);
    assert_true(order.steps[0].y == 0 && order.steps[1].q < 1e-12);
}

TEST(a_band_that_has_only_just_appeared_names_the_phase) {
    assert_string_equal(written(JAMPA_SPINS_SPHERICAL, "4:0.9896,38:0.0104", 0, NAN).phase,
                        "mixed");
    assert_string_equal(written(JAMPA_SPINS_SPHERICAL, "4:0.9897,38:0.0103", 0, NAN).phase,
                        "mixed");
}

/* The last energy is from the one-step equations, solved to 30 digits. */
TEST(the_certificate_of_a_pure_model_allows_for_rounding) {
    jampa_ground_state_result result;
    for (int p = 100; p <= JAMPA_MAX_POWER; p++) {
        jampa_mixture mixture = {1, {{p, 1}}};
        result = solve(options_for(JAMPA_SPINS_SPHERICAL, &mixture, 0));
        assert_at_most(result.lower, result.energy);
        assert_at_most(result.energy, result.upper);
    }
    assert_at_most(result.lower, -3.179738329849159);
    assert_at_most(-3.179738329849159, result.upper);
}

/* Each has a second atom that is faint, or lies in a dip narrower than the probes' spacing. */
TEST(finds_a_second_step_that_has_only_just_appeared) {
    const char *mixtures[] = {"3:0.35834,20:0.26932,24:1.0883e-6,77:5.6904e-6",
                              "3:0.25146,6:0.97892,93:0.96603",
                              "2:3.8068e-5,3:0.056776,38:0.080001,79:0.00014325"};
    for (size_t i = 0; i < sizeof mixtures / sizeof *mixtures; i++) {
        jampa_ground_state_result result = written(JAMPA_SPINS_SPHERICAL, mixtures[i], 0, NAN);
        assert_string_equal(result.phase, "2rsb");
        assert_at_most(result.upper - result.lower, 1e-11);
    }
}

/* The first has evenly spaced atoms with true gaps between them. In the second, the field's atom
 * sits in a narrow well. */
TEST(the_limit_is_never_above_a_few_steps) {
    const jampa_mixture mixtures[] = {{2, {{3, 0.1273097}, {109, 0.00050843}}},
                                      {1, {{16, 0.0148923}}}};
    const double fields[] = {0.022744, 0.069855};
    for (int round = 0; round < 2 + rounds(15); round++) {
        jp_random random = jp_random_stream(12, 0, round);
        jampa_mixture mixture = round < 2 ? mixtures[round] : draw_mixture(&random);
        jampa_ground_state_options options = options_for(
            JAMPA_SPINS_ISING, &mixture, round < 2 ? fields[round] : draw_field(&random));
        jampa_ground_state_result limit = solve(options);
        options.steps = 4;
        jampa_ground_state_result few = solve(options);
        assert_at_most(few.energy - few.error, limit.energy + limit.error);
    }
}

static void check_errors(jampa_spins spins, int inputs) {
    for (int round = 0; round < rounds(inputs); round++) {
        jp_random random = jp_random_stream(9, spins, round);
        jampa_mixture mixture = draw_mixture(&random);
        jampa_ground_state_options options = options_for(spins, &mixture, draw_field(&random));
        options.energy =
            solve(options).energy * (1 + log_between(&random, 1e-4, 0.02 / (1 + options.field)) *
                                             (chance(&random, 0.5) ? 1 : 50));
        jampa_ground_state_result loose = solve(options), tight;
        options.tolerance = 1e-10;
        assert_at_most(jampa_ground_state(&options, &tight, NULL), JAMPA_INACCURATE);
        assert_within(loose.energy, tight.energy, loose.error + tight.error);
        assert_within(loose.log_p_per_n, tight.log_p_per_n, loose.log_p_error + tight.log_p_error);
        assert_true(loose.log_p_per_n < 0);
    }
}

TEST(stated_errors_cover_a_far_tighter_run) {
    check_errors(JAMPA_SPINS_SPHERICAL, 300);
    check_errors(JAMPA_SPINS_ISING, 25);
}

TEST(ising_p_spins_fall_to_the_random_energy_model) {
    double excess = 1;
    for (int p = 2; p <= 22; p += 2) {
        jampa_mixture mixture = named("max-xor", p);
        double now = solve(options_for(JAMPA_SPINS_ISING, &mixture, 0)).energy + sqrt(2 * M_LN2);
        assert_true(now > 0 && now < excess / 3);
        excess = now;
    }
}

TEST(max_sat_constants_are_below_the_three_step_bounds) {
    const double with_linear[] = {2.66738, 4.17216, 6.24550};
    const double without[] = {2.21686, 3.74987, 5.84373};
    for (int k = 3; k <= 5; k++) {
        jampa_mixture mixture = named("max-sat", k);
        double constant = -solve(options_for(JAMPA_SPINS_ISING, &mixture, 0)).energy;
        assert_within(constant, with_linear[k - 3] - 5e-4, 5e-4);
        mixture.terms[0].coefficient = 0;
        constant = -solve(options_for(JAMPA_SPINS_ISING, &mixture, 0)).energy;
        assert_within(constant, without[k - 3] - 5e-4, 5e-4);
    }
}

/* With ξ = q the ground state is a sum over independent spins, and Cramér's theorem applies. */
TEST(a_linear_model_has_cramers_rate) {
    const double field = 0.7;
    for (int n = 1; n <= 6; n++) {
        double s = 0.3 * n;
        /* Ising: the energy is −|b + z| a spin. */
        double up = exp(s * field) * jp_normal_cdf(s + field);
        double down = exp(-s * field) * jp_normal_cdf(s - field);
        double mean =
            s + (field * (up - down) + 2 * exp(s * field) * jp_normal_pdf(s + field)) / (up + down);
        assert_close(written(JAMPA_SPINS_ISING, "1:1", field, -mean).log_p_per_n,
                     s * s / 2 + log(up + down) - s * mean, 1e-10);
        /* Spherical: its square is a noncentral χ² over N, tilted here by t. */
        double t = 0.07 * n;
        double shrink = 1 / (1 - 2 * t);
        double square = shrink + field * field * shrink * shrink;
        assert_close(written(JAMPA_SPINS_SPHERICAL, "1:1", field, -sqrt(square)).log_p_per_n,
                     log(shrink) / 2 + field * field * t * shrink - t * square, 1e-10);
    }
}

/* The energy is √ξ(1)-Lipschitz in the couplings. One given state sets the other bound. */
TEST(rates_lie_between_concentration_and_one_state) {
    for (int round = 0; round < rounds(40); round++) {
        jp_random random = jp_random_stream(10, 0, round);
        jampa_mixture mixture = draw_mixture(&random);
        jampa_ground_state_options options = options_for(round % 2, &mixture, draw_field(&random));
        double variance = 0;
        for (size_t i = 0; i < mixture.count; i++) {
            variance += mixture.terms[i].coefficient;
        }
        double excess = sqrt(variance) * log_between(&random, 1e-3, 90);
        options.energy = solve(options).energy - excess;
        jampa_ground_state_result result = solve(options);
        double alone = options.energy + options.field;
        assert_at_most(result.log_p_per_n, -0.9999 * excess * excess / (2 * variance));
        assert_at_most(-alone * alone / (2 * variance), result.log_p_per_n + result.log_p_error);
    }
}

/* Far below the ground state, the 2^N states are as good as independent. */
TEST(the_deepest_ising_rate_is_that_of_random_energies) {
    const char *mixtures[] = {"3:1", "120:0.8,190:0.19,718:0.01", "1000:1"};
    for (size_t i = 0; i < sizeof mixtures / sizeof *mixtures; i++) {
        jampa_ground_state_result result = written(JAMPA_SPINS_ISING, mixtures[i], 0, -99);
        assert_within(result.log_p_per_n, M_LN2 - 99 * 99 / 2.0, result.log_p_error);
    }
}

/* So strong a field aligns every spin, and the energy is then that of one state. */
TEST(the_rate_in_a_huge_field_is_that_of_one_state) {
    jampa_ground_state_result result =
        written(JAMPA_SPINS_ISING, "1:0.99,3:0.00998,27:2e-5", 6800, -6885);
    assert_within(result.log_p_per_n, -85 * 85 / 2.0, result.log_p_error);
}

TEST(bad_mixtures_are_refused) {
    const char *bad[] = {"2:-1",  "2:0,3:0", "0:1",  "2.5:1", "-3:1",  "2:1/0",
                         "2:nan", "",        "2:1,", "2:1x",  "1001:1"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        jampa_mixture mixture;
        jampa_ground_state_options options = options_for(JAMPA_SPINS_ISING, &mixture, 0);
        jampa_ground_state_result result;
        jampa_call call = {0};
        jampa_status status = jampa_mixture_parse(bad[i], &mixture, &call);
        assert_int_equal(status ? status : jampa_ground_state(&options, &result, &call),
                         JAMPA_BAD_INPUT);
        assert_true(call.message[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sk_is_schmidt_and_oppermanns_value_at_every_tolerance),
        cmocka_unit_test(phases_and_energies_of_known_models),
        cmocka_unit_test(replica_symmetric_spherical_energies_are_exact),
        cmocka_unit_test(gamma_is_infinite_only_where_y_starts_from_zero),
        cmocka_unit_test(gamma_is_that_of_the_curve_and_not_of_its_first_step),
        cmocka_unit_test(an_order_parameter_shows_a_faint_band_or_allows_for_it),
        cmocka_unit_test(a_band_too_faint_for_the_energy_is_scaled_from_its_limit),
        cmocka_unit_test(a_high_power_has_one_jump_at_the_mean_square_spin),
        cmocka_unit_test(a_first_jump_that_a_weak_field_moves_fits_in_the_order_parameter),
        cmocka_unit_test(a_band_that_has_only_just_appeared_names_the_phase),
        cmocka_unit_test(the_certificate_of_a_pure_model_allows_for_rounding),
        cmocka_unit_test(finds_a_second_step_that_has_only_just_appeared),
        cmocka_unit_test(the_limit_is_never_above_a_few_steps),
        cmocka_unit_test(stated_errors_cover_a_far_tighter_run),
        cmocka_unit_test(ising_p_spins_fall_to_the_random_energy_model),
        cmocka_unit_test(max_sat_constants_are_below_the_three_step_bounds),
        cmocka_unit_test(a_linear_model_has_cramers_rate),
        cmocka_unit_test(rates_lie_between_concentration_and_one_state),
        cmocka_unit_test(the_deepest_ising_rate_is_that_of_random_energies),
        cmocka_unit_test(the_rate_in_a_huge_field_is_that_of_one_state),
        cmocka_unit_test(bad_mixtures_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
