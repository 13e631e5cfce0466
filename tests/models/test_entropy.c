#include "entropies.h"
#include "numerics/gauss.h"
#include "numerics/random.h"

TEST(known_values_are_met) {
    assert_close(solve(options_for(0, 1, JAMPA_STEPS_FULL)).entropy, -0.855820596715, 1e-11);
    assert_close(solve(options_for(-1, 10, 1)).entropy, -2.357233677912, 1e-11);
    assert_close(solve(options_for(-1, 10, JAMPA_STEPS_FULL)).entropy, -2.357279224, 2e-9);
}

TEST(a_light_load_costs_each_constraint_its_own_chance) {
    jampa_kernel relu;
    assert_int_equal(jampa_kernel_named("relu", &relu, NULL), JAMPA_OK);
    for (int margin = -4; margin <= 4; margin += 2) {
        jampa_entropy_options options = options_for(margin, 1e-12, JAMPA_STEPS_FULL);
        assert_close(solve(options).entropy, 1e-12 * jp_log_normal_cdf(-margin), 1e-9);
        options.constraint.kernel = &relu;
        options.margin *= sqrt(relu.variance);
        assert_close(solve(options).entropy, 1e-12 * jp_log_normal_cdf(-margin), 1e-9);
        options.alpha = 0;
        assert_true(solve(options).entropy == 0);
    }
}

TEST(a_gap_after_a_large_first_jump_has_a_small_error) {
    jampa_kernel gelu;
    assert_int_equal(jampa_kernel_named("gelu", &gelu, NULL), JAMPA_OK);
    jampa_entropy_options options = options_for(-0.493, 6.5156, JAMPA_STEPS_FULL);
    options.constraint.kernel = &gelu;
    jampa_overlaps overlaps;
    assert_int_equal(jampa_entropy_order_parameter(&options, &overlaps, NULL), JAMPA_OK);
    assert_at_most(overlaps.steps[1].error, 0.01);
}

TEST(a_symmetric_interval_is_annealed_until_it_breaks) {
    jampa_set set = {1, {{-0.5, 0.5}}};
    jampa_entropy_options options = options_for(0, 0.5, JAMPA_STEPS_FULL);
    options.constraint.allowed = &set;
    jampa_entropy_result found = solve(options);
    assert_within(found.entropy, 0.5 * log(erf(0.5 * M_SQRT1_2)), found.error);
    assert_true(found.overlap == 0);
    options.alpha = 2.2;
    assert_at_most(solve(options).entropy, 2.2 * log(erf(0.5 * M_SQRT1_2)) - 0.1);
}

/* It shifts each constraint's margin at random, so only the logarithm is averaged over it. */
TEST(a_constant_term_is_quenched) {
    jampa_kernel kernel;
    assert_int_equal(jampa_kernel_of_mixture(&(jampa_mixture){2, {{0, 1}, {3, 1}}}, &kernel, NULL),
                     JAMPA_OK);
    jampa_entropy_options options = options_for(0, 0.1, 1);
    options.constraint.kernel = &kernel;
    /* Φ(z) is uniform, so its logarithm has a mean of −1. */
    assert_close(solve(options).entropy, -0.1, 1e-12);
}

/* The last constraints close a cage whose every side shrinks as α_c − α. */
TEST(the_volume_vanishes_at_the_threshold) {
    static const double margins[] = {0, -0.002, -0.05, -1, -3};
    for (size_t i = 0; i < sizeof margins / sizeof *margins; i++) {
        jampa_entropy_options options = options_for(margins[i], 0, JAMPA_STEPS_FULL);
        double end = end_of(options);
        options.alpha = end * (1 - 1e-5);
        double further = solve(options).entropy;
        options.alpha = end * (1 - 1e-6);
        assert_close(further - solve(options).entropy, M_LN10, 0.02);
        options.alpha = end * (1 + 1e-6);
        assert_true(solve(options).entropy == -INFINITY);
    }
}

TEST(a_limit_may_take_more_steps_than_an_order_parameter_holds) {
    jampa_entropy_options options = options_for(-1, 12.28, JAMPA_STEPS_FULL);
    jampa_entropy_result usual = solve(options);
    options.tolerance = 1e-11;
    jampa_entropy_result tight;
    assert_at_most(jampa_entropy(&options, &tight, NULL), JAMPA_INACCURATE);
    assert_within(tight.entropy, usual.entropy, usual.error + tight.error);
}

/* Tight runs give these, to 2e-6. */
TEST(four_decimals_are_left_beside_the_threshold) {
    jampa_entropy_options options = options_for(-1, 12.280556914033816, JAMPA_STEPS_FULL);
    jampa_entropy_result found = solve(options);
    assert_within(found.entropy, -14.177698, found.error);
    assert_at_most(found.error, 2.5e-4);
    options = options_for(0, 2.411450257878469, JAMPA_STEPS_FULL);
    options.constraint.allowed = &(jampa_set){2, {{-2, -1}, {0.5, 1}}};
    found = solve(options);
    assert_within(found.entropy, -14.093310, found.error + 2e-6);
    assert_at_most(found.error, 2.5e-4);
}

/* The last layer before the cap is wide, and its dip outweighs all the others. */
TEST(errors_hold_where_the_cap_is_far) {
    jampa_kernel kernel;
    assert_int_equal(jampa_kernel_of_mixture(&(jampa_mixture){2, {{0, 1}, {2, 0.0931793540492876}}},
                                             &kernel, NULL),
                     JAMPA_OK);
    jampa_entropy_options options =
        options_for(0.45020334079087254, 0.17991968156212115, JAMPA_STEPS_FULL);
    options.constraint.kernel = &kernel;
    jampa_entropy_result found = solve(options);
    /* 88 steps give −5.77210852, and have 7e-8 left to gain. */
    assert_within(found.entropy, -5.7721086, found.error / 2 + 1e-7);
}

static jampa_entropy_options any_model(jp_random *random, int kind, jampa_set *set, double *pair) {
    jampa_entropy_options options = options_for(-0.3 - 2 * jp_random_uniform(random), 0, 0);
    if (kind == 1) {
        *set = (jampa_set){1, {{options.margin, 2 + jp_random_uniform(random)}}};
        options.margin = 0;
        options.constraint.allowed = set;
    } else if (kind == 2) {
        pair[0] = 1;
        pair[1] = 1 + 3 * jp_random_uniform(random);
        options.patterns = (jampa_patterns){pair, 2};
    }
    return options;
}

/* A spectrum's threshold has the overlaps of the patterns' values, so there only y is alike. */
TEST(the_order_parameter_tends_to_the_thresholds) {
    jp_random random = jp_random_stream(18, 0, 0);
    for (int round = 0; round < 9; round++) {
        jampa_set set;
        double pair[2];
        jampa_entropy_options options = any_model(&random, round % 3, &set, pair);
        options.steps = 1 + round / 3;
        jampa_threshold_options asked = threshold_of(options);
        jampa_order_parameter jammed;
        assert_int_equal(jampa_threshold_order_parameter(&asked, &jammed, NULL), JAMPA_OK);
        options.alpha = end_of(options) * (1 - 1e-8);
        jampa_overlaps law;
        assert_at_most(jampa_entropy_order_parameter(&options, &law, NULL), JAMPA_INACCURATE);
        assert_int_equal(law.count, jammed.count + 1);
        for (size_t j = 1; j < jammed.count; j++) {
            assert_close(law.steps[j].y, jammed.steps[j].y, 2e-3);
            if (!options.patterns.spectrum) {
                assert_close(law.steps[j].one_minus_q, jammed.steps[j].one_minus_q, 2e-3);
            }
        }
    }
}

/* In the limit the two staircases have different steps, so compare the areas up to a few q. */
TEST(the_limits_order_parameter_tends_to_the_thresholds) {
    jp_random random = jp_random_stream(18, 1, 0);
    for (int round = 0; round < 2; round++) {
        jampa_entropy_options options = any_model(&random, 0, NULL, NULL);
        options.steps = JAMPA_STEPS_FULL;
        jampa_threshold_options asked = threshold_of(options);
        jampa_order_parameter jammed;
        assert_int_equal(jampa_threshold_order_parameter(&asked, &jammed, NULL), JAMPA_OK);
        options.alpha = end_of(options) * (1 - 1e-5);
        jampa_overlaps law;
        assert_int_equal(jampa_entropy_order_parameter(&options, &law, NULL), JAMPA_OK);
        for (int decades = 1; decades <= 3; decades++) {
            double q = 1 - pow(0.1, decades), area = 0, jammed_area = 0;
            for (size_t j = 1; j < law.count; j++) {
                area += (law.steps[j].y - law.steps[j - 1].y) * fmax(q - law.steps[j].q, 0);
            }
            for (size_t j = 1; j < jammed.count; j++) {
                jammed_area +=
                    (jammed.steps[j].y - jammed.steps[j - 1].y) * fmax(q - jammed.steps[j].q, 0);
            }
            assert_within(area, jammed_area, 5e-3);
        }
    }
}

/* A tolerance of 1e-10 takes enough steps to open such a gap. */
TEST(a_gap_narrower_than_the_steps_names_the_phase) {
    const double nearly_white[] = {0.999, 1.001};
    jampa_entropy_options options = options_for(-1.3228, 22.15, JAMPA_STEPS_FULL);
    assert_string_equal(solve(options).phase, "mixed");
    options.patterns = (jampa_patterns){.spectrum = nearly_white, .spectrum_size = 2};
    assert_string_equal(solve(options).phase, "mixed");
    assert_string_equal(solve(options_for(-1.2, 17, JAMPA_STEPS_FULL)).phase, "full");
    options = options_for(-0.01, 2.032226414, JAMPA_STEPS_FULL);
    assert_string_equal(solve(options).phase, "full");
}

/* A height's error is its distance from the one that the fields ask for. */
TEST(a_bands_heights_are_those_of_its_fields) {
    const double spectrum[] = {0.3, 1, 2};
    jampa_kernel relu;
    assert_int_equal(jampa_kernel_named("relu", &relu, NULL), JAMPA_OK);
    for (int kind = 0; kind < 3; kind++) {
        jampa_entropy_options options = options_for(kind == 1 ? 0 : -0.5, 0, JAMPA_STEPS_FULL);
        options.constraint.kernel = kind == 1 ? &relu : NULL;
        options.patterns.spectrum = kind == 2 ? spectrum : NULL;
        options.patterns.spectrum_size = kind == 2 ? 3 : 0;
        options.alpha = 0.97 * end_of(options);
        jampa_overlaps law;
        assert_int_equal(jampa_entropy_order_parameter(&options, &law, NULL), JAMPA_OK);
        jampa_overlap middle = law.steps[law.count / 2];
        assert_at_most(middle.error, 1e-3 * middle.x);
    }
}

static jampa_entropy_result solve_near_end(const jampa_set *set, int steps, double excess) {
    jampa_entropy_options options = options_for(0, 0, steps);
    options.constraint.allowed = set;
    options.alpha = end_of(options) * (1 - excess);
    jampa_entropy_result found;
    assert_at_most(jampa_entropy(&options, &found, NULL), JAMPA_INACCURATE);
    return found;
}

/* The far interval is so rarely reached that the volume vanishes like that of the half-line, as
 * the distance to the power ½ (1 + contacts). It lowers the threshold by a millionth. */
TEST(a_rarely_reached_interval_does_not_keep_the_volume_from_vanishing) {
    jampa_set set = {2, {{-INFINITY, -8}, {0.2, INFINITY}}};
    double contacts = end_of(options_for(0.2, 0, 0)) * erfc(-0.2 * M_SQRT1_2) / 2;
    jampa_entropy_result far = solve_near_end(&set, JAMPA_STEPS_FULL, 1e-5);
    jampa_entropy_result near = solve_near_end(&set, JAMPA_STEPS_FULL, 1e-7);
    assert_within(far.entropy - near.entropy, (1 + contacts) / 2 * log(100), 0.02);
    /* The limit in steps, from a descent that does reach them. */
    assert_within(far.entropy, -10.717148, far.error);
    assert_at_most(far.error, 0.01);
}

TEST(steps_that_are_too_thin_to_reach_still_leave_a_volume) {
    jampa_set set = {2, {{-INFINITY, -10.335924808637255}, {0.8547465466635134, INFINITY}}};
    jampa_entropy_options options = options_for(0, 0.6140419362851929, JAMPA_STEPS_FULL);
    options.constraint.allowed = &set;
    jampa_entropy_result found;
    assert_at_most(jampa_entropy(&options, &found, NULL), JAMPA_INACCURATE);
    options.steps = 0;
    assert_within(found.entropy, solve(options).entropy, 1e-6);
}

/* Steps shift the curve by an amount that grows slowly as the threshold nears, with no leap. */
TEST(a_narrow_gap_gives_its_steps_however_faint_their_first_gain) {
    jampa_set set = {2, {{0, 2.3430046}, {2.3584439, INFINITY}}};
    double before = 0;
    for (int halvings = 0; halvings < 5; halvings++) {
        double excess = ldexp(2e-6, -halvings);
        jampa_entropy_result two = solve_near_end(&set, 2, excess);
        double offset = two.entropy - solve_near_end(&set, 0, excess).entropy;
        assert_string_equal(two.phase, "2rsb");
        assert_at_most(before, offset);
        assert_at_most(offset, before + 1e-3);
        before = offset;
    }
}

/* At the same distance from its own threshold, a volume hardly depends on the steps. */
TEST(several_intervals_have_a_rough_volume_right_at_the_threshold) {
    jampa_set set = {2, {{-2, -1}, {0.5, 1}}};
    jampa_entropy_result limit = solve_near_end(&set, JAMPA_STEPS_FULL, 1e-9);
    jampa_entropy_result few = solve_near_end(&set, 3, 1e-9);
    assert_int_equal(limit.status, JAMPA_INACCURATE);
    assert_at_most(limit.error, 1);
    assert_within(limit.entropy, few.entropy, limit.error);
    assert_within(limit.overlap, few.overlap, limit.overlap_error);
}

TEST(binary_weights_are_counted) {
    jampa_entropy_options options = options_for(0, 0.5, JAMPA_STEPS_FULL);
    options.constraint.spins = JAMPA_SPINS_ISING;
    assert_close(solve(options).entropy, 0.314390066856, 1e-11);
    options.alpha = 0.8331;
    assert_string_equal(solve(options).phase, "unsat");
    jampa_set set = {1, {{-1, 1}}};
    options.constraint.allowed = &set;
    assert_close(solve(options).entropy, M_LN2 + 0.8331 * log(erf(M_SQRT1_2)), 1e-14);
}

TEST(points_hold_no_volume) {
    jampa_set set = {2, {{-3, -3}, {0.5, INFINITY}}};
    jampa_entropy_options options = options_for(0, 0.5, JAMPA_STEPS_FULL);
    options.constraint.allowed = &set;
    assert_close(solve(options).entropy, solve(options_for(0.5, 0.5, 0)).entropy, 1e-14);
    set.count = 1;
    jampa_entropy_result result;
    assert_int_equal(jampa_entropy(&options, &result, NULL), JAMPA_BAD_INPUT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values_are_met),
        cmocka_unit_test(a_light_load_costs_each_constraint_its_own_chance),
        cmocka_unit_test(a_gap_after_a_large_first_jump_has_a_small_error),
        cmocka_unit_test(a_symmetric_interval_is_annealed_until_it_breaks),
        cmocka_unit_test(a_constant_term_is_quenched),
        cmocka_unit_test(the_volume_vanishes_at_the_threshold),
        cmocka_unit_test(a_limit_may_take_more_steps_than_an_order_parameter_holds),
        cmocka_unit_test(errors_hold_where_the_cap_is_far),
        cmocka_unit_test(four_decimals_are_left_beside_the_threshold),
        cmocka_unit_test(the_order_parameter_tends_to_the_thresholds),
        cmocka_unit_test(the_limits_order_parameter_tends_to_the_thresholds),
        cmocka_unit_test(a_gap_narrower_than_the_steps_names_the_phase),
        cmocka_unit_test(a_bands_heights_are_those_of_its_fields),
        cmocka_unit_test(a_rarely_reached_interval_does_not_keep_the_volume_from_vanishing),
        cmocka_unit_test(several_intervals_have_a_rough_volume_right_at_the_threshold),
        cmocka_unit_test(a_narrow_gap_gives_its_steps_however_faint_their_first_gain),
        cmocka_unit_test(steps_that_are_too_thin_to_reach_still_leave_a_volume),
        cmocka_unit_test(binary_weights_are_counted),
        cmocka_unit_test(points_hold_no_volume)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
