/* Gardner's volume for balls and coloured patterns. */
#include "entropies.h"
#include "numerics/gauss.h"

static jampa_entropy_options balls(double dimension, double radius, double margin, double alpha) {
    jampa_entropy_options options = options_for(margin, alpha, JAMPA_STEPS_FULL);
    options.patterns = (jampa_patterns){.ball_dimension = dimension, .ball_radius = radius};
    return options;
}

static jampa_entropy_options coloured(const double *pair, double margin, double alpha, int steps) {
    jampa_entropy_options options = options_for(margin, alpha, steps);
    options.patterns = (jampa_patterns){pair, 2};
    return options;
}

static void assert_same(jampa_entropy_result found, jampa_entropy_result other) {
    assert_within(found.entropy, other.entropy, found.error + other.error);
    assert_within(found.overlap, other.overlap, found.overlap_error + other.overlap_error);
}

/* By Gauss quadrature over SciPy's noncentral χ² law. */
TEST(balls_meet_a_plain_quadrature) {
    static const double cases[][6] = {{10, 0.5, 0, 0.2, -0.699786955956, 0.6040223},
                                      {2.5, 2, 0.3, 0.1, -0.429134155313, 0.3229211},
                                      {3, 0.8, -2, 1.5, -0.467607501956, 0.2318104},
                                      {80, 0.1, -0.5, 0.5, -0.643298897946, 0.5181852}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double *own = cases[i];
        jampa_entropy_result found = solve(balls(own[0], own[1], own[2], own[3]));
        assert_within(found.entropy, own[4], 1e-11);
        assert_within(found.overlap, own[5], 1e-7);
        assert_int_equal(found.steps, own[2] < 0 ? 0 : JAMPA_STEPS_FULL);
        assert_int_equal(found.method, own[2] < 0 ? JAMPA_METHOD_UPPER_BOUND : JAMPA_METHOD_EXACT);
    }
}

/* Far below margin 0 there are two minima, and the overlap jumps. */
TEST(a_segment_of_radius_one_is_two_points) {
    static const double cases[][2] = {{-6, 0.5},      {-4, 0.9}, {-4, 0.999},
                                      {-1, 1 - 1e-6}, {0, 1e-9}, {4, 0.9}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jampa_entropy_options points = options_for(cases[i][0] * M_SQRT1_2, 0, 0);
        points.alpha = cases[i][1] * end_of(points);
        assert_same(solve(balls(1, 1, cases[i][0], points.alpha / 2)), solve(points));
    }
}

TEST(a_ball_with_no_radius_is_a_point) {
    for (int margin = -1; margin <= 1; margin++) {
        jampa_entropy_result point = solve(options_for(margin, 0.4, 0));
        assert_same(solve(balls(7, 0, margin, 0.4)), point);
        assert_same(solve(balls(7, 1e-20, margin, 0.4)), point);
    }
}

/* One point's chance is `lower_bound`, and the mean volume is that to the power M. */
TEST(balls_start_from_the_annealed_bound) {
    jampa_psat_options asked = jampa_psat_defaults();
    asked.patterns = balls(4, 0.7, 0, 0).patterns;
    asked.alpha = 1;
    for (int margin = -3; margin <= 3; margin += 3) {
        jampa_psat_result annealed;
        asked.margin = margin;
        assert_int_equal(jampa_psat(&asked, &annealed, NULL), JAMPA_OK);
        assert_close(solve(balls(4, 0.7, margin, 1e-12)).entropy, 1e-12 * annealed.lower_bound,
                     1e-9);
        assert_at_most(solve(balls(4, 0.7, margin, 0.04)).entropy, 0.04 * annealed.lower_bound);
    }
}

/* With two eigenvalues a solution is a pair of spheres, each with its own norm and overlaps. These
 * are the stationary values of that form, which has no shells, by Newton's method in SciPy. */
TEST(a_spectrum_meets_a_pair_of_spheres) {
    static const double pair[] = {0.5, 1.5};
    static const double cases[][5] = {{-1, 5, 0, -0.748826099872, 0.2865448},
                                      {-0.5, 4.6, 0, -2.305240910191, 0.8753063},
                                      {-0.5, 5.4, 1, -3.473473620192, 0.9817220}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const double *own = cases[i];
        jampa_entropy_result found = solve(coloured(pair, own[0], own[1], (int)own[2]));
        assert_within(found.entropy, own[3], 1e-11);
        assert_within(found.overlap, own[4], 1e-7);
    }
}

TEST(a_flat_spectrum_scales_the_margin) {
    jampa_entropy_result plain = solve(options_for(-1, 10, JAMPA_STEPS_FULL));
    assert_same(solve(coloured((double[]){4, 4}, -2, 10, JAMPA_STEPS_FULL)), plain);
    assert_same(solve(coloured((double[]){4, 4 + 1e-11}, -2, 10, JAMPA_STEPS_FULL)), plain);
}

TEST(a_spectrum_is_continuous_through_margin_zero) {
    static const double pairs[][2] = {{1, 3}, {0, 1}, {1e-8, 1}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        assert_same(solve(coloured(pairs[i], -1e-16, 0.7, JAMPA_STEPS_FULL)),
                    solve(coloured(pairs[i], 0, 0.7, JAMPA_STEPS_FULL)));
    }
}

TEST(a_light_load_sees_the_mean_eigenvalue) {
    assert_close(solve(coloured((double[]){0, 8}, -1, 1e-6, JAMPA_STEPS_FULL)).entropy,
                 1e-6 * jp_log_normal_cdf(0.5), 1e-5);
}

TEST(a_blind_direction_always_leaves_room) {
    jampa_entropy_result found = solve(coloured((double[]){0, 1}, -1, 1e20, JAMPA_STEPS_FULL));
    /* The seen half has a norm of r²/2, for an r between 1/10 and 1/9. */
    assert_at_most(log(2 * 0.01 * 1.98) / 4, found.entropy);
    assert_at_most(found.entropy, log(4 / 81.) / 4);
}

TEST(structured_volumes_vanish_at_their_thresholds) {
    static const double pair[] = {0.1, 1.9}, singular[] = {0, 3};
    jampa_entropy_options models[] = {coloured(pair, 0.5, 0, JAMPA_STEPS_FULL),
                                      coloured(pair, -0.4, 0, 1),
                                      coloured(pair, -0.4, 0, JAMPA_STEPS_FULL),
                                      coloured(singular, 0, 0, JAMPA_STEPS_FULL),
                                      balls(10, 0.5, 0, 0),
                                      balls(30, 0.2, -2, 0)};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        double end = end_of(models[i]);
        double entropy[3];
        for (int n = 0; n < 3; n++) {
            models[i].alpha = end * (1 - pow(10, -4 - n));
            entropy[n] = solve(models[i]).entropy;
        }
        /* It falls as a multiple of log(α_c − α), so no other load can be its end. */
        assert_at_most(entropy[1], entropy[0] - 1);
        assert_close(entropy[2] - entropy[1], entropy[1] - entropy[0], 0.01);
        models[i].alpha = end * (1 + 1e-7);
        assert_string_equal(solve(models[i]).phase, "unsat");
    }
}

/* An equal spectrum only scales the margin, and directions that no pattern sees are free. */
TEST(a_convex_spectrum_meets_the_plain_perceptron) {
    static const double loads[] = {1e-3, 0.5, 0.96, 3e-5};
    for (size_t i = 0; i < sizeof loads / sizeof *loads; i++) {
        assert_same(solve(coloured((double[]){4, 4}, 1, loads[i], JAMPA_STEPS_FULL)),
                    solve(options_for(0.5, loads[i], 0)));
        double alpha = 1 - loads[i] * loads[i];
        jampa_entropy_result found = solve(coloured((double[]){0, 3}, 0, alpha, JAMPA_STEPS_FULL));
        jampa_entropy_result plain = solve(options_for(0, 2 * alpha, 0));
        assert_within(found.entropy, plain.entropy / 2, found.error + plain.error);
    }
}

TEST(a_half_line_is_a_margin) {
    jampa_entropy_options options = balls(5, 0.3, 0, 0.2);
    options.constraint.allowed = &(jampa_set){1, {{0.5, INFINITY}}};
    assert_true(solve(options).entropy == solve(balls(5, 0.3, 0.5, 0.2)).entropy);
}

TEST(the_overlaps_error_holds_for_eigenvalues_of_every_size) {
    const double spectrum[] = {
        0.1247176156821391,     2.4261488108967565e-24, 8.630253579010383e-17,
        3.2653921152864655e-13, 1.3720811999468375e-13, 2.563319588505382e-11,
        1.0287646238957473e-09, 1.8228479420828112e-17, 6.46281587715949e-05,
        0.00014245509033672827, 0.0123210160316863};
    jampa_entropy_options options =
        options_for(-9.78668876241651e-13, 3.3479715222687365, JAMPA_STEPS_FULL);
    options.patterns =
        (jampa_patterns){.spectrum = spectrum, .spectrum_size = sizeof spectrum / sizeof *spectrum};
    jampa_entropy_result usual = solve(options), tight;
    options.tolerance = 1e-11;
    assert_at_most(jampa_entropy(&options, &tight, NULL), JAMPA_INACCURATE);
    assert_within(usual.overlap, tight.overlap, usual.overlap_error);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_overlaps_error_holds_for_eigenvalues_of_every_size),
        cmocka_unit_test(balls_meet_a_plain_quadrature),
        cmocka_unit_test(a_segment_of_radius_one_is_two_points),
        cmocka_unit_test(a_ball_with_no_radius_is_a_point),
        cmocka_unit_test(balls_start_from_the_annealed_bound),
        cmocka_unit_test(a_spectrum_meets_a_pair_of_spheres),
        cmocka_unit_test(a_flat_spectrum_scales_the_margin),
        cmocka_unit_test(a_spectrum_is_continuous_through_margin_zero),
        cmocka_unit_test(a_light_load_sees_the_mean_eigenvalue),
        cmocka_unit_test(a_blind_direction_always_leaves_room),
        cmocka_unit_test(structured_volumes_vanish_at_their_thresholds),
        cmocka_unit_test(a_convex_spectrum_meets_the_plain_perceptron),
        cmocka_unit_test(a_half_line_is_a_margin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
