#include "numerics/random.h"
#include "testing.h"

#include <jampa/thermal.h>

static jampa_mixture mixture_of(const char *text) {
    jampa_mixture mixture;
    assert_int_equal(jampa_mixture_parse(text, &mixture, NULL), JAMPA_OK);
    return mixture;
}

static jampa_free_energy_options options_for(jampa_spins spins, const jampa_mixture *mixture,
                                             double field, double temperature) {
    jampa_free_energy_options options = jampa_free_energy_defaults();
    options.spins = spins;
    options.mixture = mixture;
    options.field = field;
    options.temperature = temperature;
    return options;
}

static jampa_free_energy_result solve(jampa_free_energy_options options) {
    jampa_free_energy_result result;
    assert_int_equal(jampa_free_energy(&options, &result, NULL), JAMPA_OK);
    return result;
}

static jampa_free_energy_result warm(jampa_spins spins, const char *text, double field,
                                     double temperature, int steps) {
    jampa_mixture mixture = mixture_of(text);
    jampa_free_energy_options options = options_for(spins, &mixture, field, temperature);
    options.steps = steps;
    return solve(options);
}

static jampa_free_energy_result sk(double field, double temperature) {
    return warm(JAMPA_SPINS_ISING, "2:0.5", field, temperature, JAMPA_STEPS_FULL);
}

TEST(the_paramagnet_has_its_closed_form) {
    static const double temperatures[] = {1.000001, 2, 1e3, 1e7};
    for (size_t i = 0; i < sizeof temperatures / sizeof *temperatures; i++) {
        double t = temperatures[i];
        jampa_free_energy_result found = sk(0, t);
        assert_within(found.free_energy, -t * M_LN2 - 1 / (4 * t), found.error);
        assert_within(found.energy, -1 / (2 * t), found.energy_error);
        assert_within(found.entropy, M_LN2 - 1 / (4 * t * t), found.entropy_error);
        assert_string_equal(found.phase, "rs");
    }
}

/* Crisanti and Rizzo's series, and that of the self-overlap. */
TEST(sk_follows_its_series_below_the_transition) {
    for (int digits = 6; digits >= 2; digits--) {
        double t = 3 * pow(10, -digits);
        jampa_free_energy_result found = sk(0, 1 - t);
        double tail =
            t * t * (-1 / 4. + t * (-1 / 12. + t * (1 / 24. + t * (-1 / 120. + t * 3 / 20))));
        assert_within(found.free_energy, -0.25 - M_LN2 + (M_LN2 - 0.25) * t + tail,
                      found.error + pow(t, 7));
        assert_within(found.overlap, t + t * t - t * t * t, found.overlap_error + 3 * pow(t, 4));
        assert_string_equal(found.phase, "full");
    }
}

TEST(known_values_are_met) {
    assert_close(warm(JAMPA_SPINS_ISING, "2:0.5", 0, 0.5, 1).free_energy, -0.79120884238, 1e-10);
    assert_close(warm(JAMPA_SPINS_ISING, "2:0.5", 0, 0.5, 4).free_energy, -0.79117803501, 1e-10);
    assert_close(sk(0, 0.5).free_energy, -0.79117757493, 1e-9);
    assert_close(sk(0, 0.4).energy, -0.7351054, 2e-7);
    assert_close(sk(0.3, 0.4).free_energy, -0.8201540027, 1e-9);
    jampa_free_energy_result cubic = warm(JAMPA_SPINS_ISING, "3:0.5", 0, 0.5, JAMPA_STEPS_FULL);
    assert_close(cubic.free_energy, -0.82313614198, 1e-10);
    assert_string_equal(cubic.phase, "1rsb");
    assert_close(warm(JAMPA_SPINS_SPHERICAL, "3:0.5", 0, 0.4, 1).free_energy, -0.581754744356,
                 1e-11);
}

/* Kosterlitz, Thouless and Jones. */
TEST(the_quadratic_sphere_is_a_single_state) {
    for (int digits = 0; digits < 6; digits++) {
        double t = 0.9 * pow(10, -digits);
        jampa_free_energy_result found =
            warm(JAMPA_SPINS_SPHERICAL, "2:0.5", 0, t, JAMPA_STEPS_FULL);
        assert_within(found.free_energy, -1 + 0.75 * t - t * log(t) / 2, found.error);
        assert_within(found.overlap, 1 - t, found.overlap_error);
        assert_string_equal(found.phase, "rs");
    }
}

/* Derrida's model freezes with no entropy, at an energy of √(log 2). */
TEST(a_high_power_gives_random_energies) {
    jampa_free_energy_result found = warm(JAMPA_SPINS_ISING, "200:0.5", 0, 0.3, JAMPA_STEPS_FULL);
    assert_within(found.free_energy, -sqrt(M_LN2), found.error);
    assert_within(found.entropy, 0, found.entropy_error);
    assert_within(found.overlap, 1, found.overlap_error);
}

/* In a field its frozen states still share the field's own magnetisation. */
TEST(random_energies_in_a_field_overlap_by_the_magnetisation) {
    jampa_mixture mixture = mixture_of("200:0.5");
    /* Where the descent leaves that overlap depends on rounding, so try several fields. */
    for (int tenths = 1; tenths <= 10; tenths++) {
        double field = tenths / 10.0;
        jampa_free_energy_options options = options_for(JAMPA_SPINS_ISING, &mixture, field, 0.1);
        jampa_overlaps law;
        assert_int_equal(jampa_free_energy_order_parameter(&options, &law, NULL), JAMPA_OK);
        assert_int_equal(law.count, 3);
        double magnetisation = tanh(field * law.steps[1].y);
        assert_close(solve(options).magnetisation, magnetisation, 1e-7);
        assert_close(law.steps[1].q, magnetisation * magnetisation, 1e-6);
    }
}

TEST(a_pure_model_in_no_field_has_one_step_down_to_its_gardner_point) {
    for (int p = 5; p <= 11; p++) {
        jampa_mixture mixture = {1, {{p, 0.5}}};
        assert_string_equal(
            solve(options_for(JAMPA_SPINS_ISING, &mixture, 0, 2.5 * pow(2, -p / 1.5))).phase,
            "1rsb");
    }
}

TEST(a_local_condition_does_not_settle_the_phase) {
    const char *mixture = "3:5/7,16:2/7";
    jampa_free_energy_result one = warm(JAMPA_SPINS_SPHERICAL, mixture, 0, 0.1, 1);
    jampa_free_energy_result full = warm(JAMPA_SPINS_SPHERICAL, mixture, 0, 0.1, JAMPA_STEPS_FULL);
    assert_string_equal(full.phase, "2rsb");
    assert_at_most(one.free_energy + 1e-5, full.free_energy);
    assert_int_equal(one.method, JAMPA_METHOD_LOWER_BOUND);
}

static jampa_mixture any_mixture(jp_random *random) {
    jampa_mixture mixture = {.count = 1 + jp_random_below(random, 3)};
    for (size_t i = 0; i < mixture.count; i++) {
        mixture.terms[i] = (jampa_term){(i ? 1 : 2) + (int)jp_random_below(random, 4),
                                        0.1 + 0.4 * jp_random_uniform(random)};
    }
    return mixture;
}

TEST(entropy_and_magnetisation_are_slopes_of_the_free_energy) {
    jp_random random = jp_random_stream(1, 0, 0);
    for (int trial = 0; trial < 16; trial++) {
        jampa_mixture mixture = any_mixture(&random);
        double field = trial % 4 < 2 ? 0 : jp_random_uniform(&random) - 0.5;
        jampa_free_energy_options options = options_for((jampa_spins)(trial % 2), &mixture, field,
                                                        0.1 + 0.8 * jp_random_uniform(&random));
        jampa_free_energy_result found = solve(options);
        const double step = 2e-4;
        jampa_free_energy_result beside[4];
        for (int side = 0; side < 4; side++) {
            jampa_free_energy_options moved = options;
            moved.tolerance = 1e-11;
            *(side < 2 ? &moved.temperature : &moved.field) += side % 2 ? step : -step;
            assert_at_most(jampa_free_energy(&moved, &beside[side], NULL), JAMPA_INACCURATE);
        }
        double entropy = (beside[0].free_energy - beside[1].free_energy) / (2 * step);
        double magnetisation = (beside[2].free_energy - beside[3].free_energy) / (2 * step);
        assert_within(found.entropy, entropy, found.entropy_error + 1e-6);
        assert_within(found.energy, found.free_energy + options.temperature * entropy,
                      found.energy_error + 1e-6);
        assert_within(found.magnetisation, magnetisation, found.magnetisation_error + 1e-6);
        assert_true(options.spins == JAMPA_SPINS_ISING ? entropy > 0 : entropy < 0);
    }
}

TEST(cooling_meets_the_ground_state) {
    const double temperature = 1e-4;
    jp_random random = jp_random_stream(1, 0, 1);
    for (int trial = 0; trial < 16; trial++) {
        jampa_mixture mixture = any_mixture(&random);
        jampa_ground_state_options asked = jampa_ground_state_defaults();
        asked.spins = (jampa_spins)(trial % 2);
        asked.mixture = &mixture;
        asked.field = trial % 4 < 2 ? 0 : jp_random_uniform(&random);
        jampa_ground_state_result ground;
        assert_int_equal(jampa_ground_state(&asked, &ground, NULL), JAMPA_OK);
        jampa_free_energy_result found =
            solve(options_for(asked.spins, &mixture, asked.field, temperature));
        /* On a sphere each mode holds T/2. */
        double heat = asked.spins == JAMPA_SPINS_SPHERICAL ? temperature / 2 : 0;
        assert_within(found.energy, ground.energy + heat,
                      found.energy_error + ground.error + 1e-3 * heat);
        assert_at_most(asked.spins == JAMPA_SPINS_ISING ? found.entropy : 0,
                       1e-6 + found.entropy_error);
    }
}

/* With no field, the energy is −β ∫ ξ' x dq. */
TEST(the_order_parameter_gives_the_energy) {
    jampa_mixture mixture = mixture_of("2:0.5");
    jampa_free_energy_options options = options_for(JAMPA_SPINS_ISING, &mixture, 0, 0.4);
    jampa_overlaps law;
    assert_int_equal(jampa_free_energy_order_parameter(&options, &law, NULL), JAMPA_OK);
    double total = 0, square = 0;
    for (size_t i = 0; i < law.count; i++) {
        assert_at_most(0, law.steps[i].weight);
        total += law.steps[i].weight;
        square += law.steps[i].weight * law.steps[i].q * law.steps[i].q;
    }
    assert_within(total, 1, 1e-14);
    assert_close(-(1 - square) / (2 * 0.4), -0.7351054, 3e-7);
    assert_int_equal(law.pieces.count, 1);
    assert_int_equal(law.pieces.piece[0].kind, JAMPA_BAND);
    options.steps = JAMPA_MAX_STEPS;
    options.temperature = 0.05;
    assert_int_equal(jampa_free_energy_order_parameter(&options, &law, NULL), JAMPA_OK);
    assert_at_most(JAMPA_MAX_STEPS + 1, law.count);
}

/* With x(q) rising as q⁹, the band's first refinement gains far less than the next. */
TEST(a_band_that_starts_flat_is_no_worse_than_its_steps) {
    const char *text = "2:0.748,12:0.155,16:0.103";
    jampa_free_energy_result limit =
        warm(JAMPA_SPINS_SPHERICAL, text, 0, 0.60247, JAMPA_STEPS_FULL);
    jampa_free_energy_result bound = warm(JAMPA_SPINS_SPHERICAL, text, 0, 0.60247, 20);
    assert_within(limit.free_energy, bound.free_energy, limit.error + 1e-11);
}

TEST(the_order_parameter_may_open_a_gap_that_the_value_does_not_need) {
    jampa_mixture mixture = mixture_of("2:0.919,8:0.085");
    jampa_free_energy_options options = options_for(JAMPA_SPINS_SPHERICAL, &mixture, 0.01, 0.19528);
    jampa_overlaps law;
    assert_int_equal(jampa_free_energy_order_parameter(&options, &law, NULL), JAMPA_OK);
    jampa_free_energy_result found = solve(options);
    jampa_overlap top = law.steps[law.count - 1];
    assert_within(top.q, found.overlap, top.q_error + found.overlap_error);
    assert_at_most(top.q_error + found.overlap_error, 1e-5);
}

/* Below the first jump x(q) goes as a power of q so high that no step shows it. */
TEST(a_band_too_faint_for_any_step_names_the_phase_and_costs_no_digits) {
    static const struct {
        const char *mixture;
        double temperature;
    } cases[] = {
        {"2:0.8,80:0.204", 0.12773}, {"2:0.8,200:0.2", 0.1}, {"2:0.222,40:0.782", 0.11888}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        double t = cases[i].temperature;
        jampa_free_energy_result limit =
            warm(JAMPA_SPINS_SPHERICAL, cases[i].mixture, 0, t, JAMPA_STEPS_FULL);
        jampa_free_energy_result few = warm(JAMPA_SPINS_SPHERICAL, cases[i].mixture, 0, t, 2);
        assert_string_equal(limit.phase, "mixed");
        assert_at_most(limit.entropy_error, 1e-5);
        assert_within(limit.entropy, few.entropy, limit.entropy_error + few.entropy_error);
    }
}

/* A light state beyond a band's end, and one beside a nearly unstable single state. The values are
 * limits of descents in ever more steps, which share nothing with the conditions. */
TEST(a_light_last_state_is_where_steps_put_it) {
    jampa_free_energy_result found =
        warm(JAMPA_SPINS_SPHERICAL, "2:0.446,5:0.451,6:0.109", 0.01, 0.74771, JAMPA_STEPS_FULL);
    assert_string_equal(found.phase, "mixed");
    assert_within(found.free_energy, -0.6706816939042575, 3e-13);
    assert_within(found.overlap, 0.45559006, 1.5e-6);
    found = warm(JAMPA_SPINS_SPHERICAL, "1:0.287,6:0.349,40:0.37", 0.83, 0.47894, JAMPA_STEPS_FULL);
    assert_string_equal(found.phase, "1rsb");
    assert_within(found.free_energy, -1.2730505417847748, 4e-14);
    assert_within(found.overlap, 0.68482921846, 1e-10);
}

TEST(a_short_band_at_zero_is_not_called_one_step) {
    jampa_free_energy_result found =
        warm(JAMPA_SPINS_ISING, "2:0.3885991,20:0.6620552", 0, 0.2664459, JAMPA_STEPS_FULL);
    assert_string_equal(found.phase, "mixed");
}

static void assert_agree(jampa_free_energy_result a, jampa_free_energy_result b) {
    assert_within(a.free_energy, b.free_energy, a.error + b.error);
    assert_within(a.entropy, b.entropy, a.entropy_error + b.entropy_error);
    assert_within(a.magnetisation, b.magnetisation, a.magnetisation_error + b.magnetisation_error);
    assert_within(a.overlap, b.overlap, a.overlap_error + b.overlap_error);
}

TEST(ising_phases_and_errors_hold_at_a_tighter_tolerance) {
    static const struct {
        const char *mixture;
        double field, temperature;
        const char *phase;
    } cases[] = {
        {"4:0.5", 1.4845, 0.13909, "mixed"},          /* a gap after the first jump */
        {"2:0.90227,5:0.28644", 0, 0.30125, "mixed"}, /* one inside the band */
        {"2:0.69381,3:0.317", 0, 0.26895, "full"},    /* the density only nears 0 */
        {"3:0.5", 0.83788, 0.69623, "1rsb"},          /* two close jumps */
        {"14:0.5", 0, 0.34495, "1rsb"},               /* the value hardly feels the self-overlap */
        {"2:0.89514,4:1", 0, 0.19661, "mixed"},       /* a faint band appears last */
        {"2:0.959657,4:0.468308", 0.831789, 1.078098, "full"}, /* a band that barely rises */
        {"3:0.67735", 1.200677, 0.15923, "mixed"},       /* a gap a hundredth of a step wide */
        {"2:0.390141,8:0.089293", 0, 0.013841, "mixed"}, /* a deep dip before a band */
        {"2:1,6:0.26246", 0, 0.85212, "mixed"},          /* a gap just inside the last step */
        {"3:0.030385,7:0.020962,123:0.000313", 0.38445, 0.11426, "mixed"}, /* and a wider one */
        {"3:0.5", 0.9428266, 0.6631494, "mixed"}, /* the last jump alone would spread */
        {"760:0.45,630:0.05", 0, 0.017, "1rsb"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jampa_mixture mixture = mixture_of(cases[i].mixture);
        jampa_free_energy_options options =
            options_for(JAMPA_SPINS_ISING, &mixture, cases[i].field, cases[i].temperature);
        jampa_free_energy_result usual = solve(options);
        options.tolerance = 1e-11;
        jampa_free_energy_result tight = solve(options);
        assert_string_equal(usual.phase, cases[i].phase);
        assert_string_equal(tight.phase, cases[i].phase);
        assert_agree(usual, tight);
    }
}

/* Few steps want a light state near q = 1, which finer ones do not. */
TEST(steps_that_rounding_leaves_unsettled_do_not_change_the_phase) {
    jampa_mixture band = mixture_of("2:1,7:0.01054"), step = mixture_of("5:1");
    jampa_free_energy_options options = options_for(JAMPA_SPINS_ISING, &band, 0, 1.4093);
    options.tolerance = 1e-12;
    assert_string_equal(solve(options).phase, "full");
    options = options_for(JAMPA_SPINS_ISING, &step, 2.55, 1.0875769208939743);
    options.tolerance = 1e-12;
    assert_string_equal(solve(options).phase, "1rsb");
}

TEST(a_state_that_dies_on_the_way_to_the_limit_leaves_no_trace) {
    jampa_free_energy_result found = warm(JAMPA_SPINS_ISING, "2:0.0013698812,140:1.80932623e-05",
                                          9.989552e-05, 0.013715988, JAMPA_STEPS_FULL);
    assert_string_equal(found.phase, "full");
    assert_within(found.overlap, 0.89279494, 1e-6);
}

/* Each lies within 1e-5 of where a state appears beyond the band. */
TEST(the_overlaps_error_covers_a_state_that_is_about_to_appear) {
    static const struct {
        const char *mixture;
        double field, temperature;
    } cases[] = {{"2:1,36:0.297011790097525", 0.0012016090854484874, 0.8371295967293593},
                 {"2:1,150:1.034175647101307", 0.01578278932987809, 1.196807490757534},
                 {"2:1,18:0.09734762999028919", 0, 0.6332596818127811}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jampa_mixture mixture = mixture_of(cases[i].mixture);
        jampa_free_energy_options options =
            options_for(JAMPA_SPINS_ISING, &mixture, cases[i].field, cases[i].temperature);
        jampa_free_energy_result usual = solve(options);
        options.tolerance = 1e-10;
        assert_agree(usual, solve(options));
    }
}

TEST(a_fixed_step_too_faint_to_descend_to_keeps_an_error_that_holds) {
    jampa_mixture mixture = mixture_of("2:1,17:1.102e-06");
    jampa_free_energy_options options = options_for(JAMPA_SPINS_SPHERICAL, &mixture, 0, 0.01823);
    options.steps = 3;
    jampa_free_energy_result usual = solve(options);
    options.tolerance = 1e-12;
    jampa_free_energy_result tight;
    assert_at_most(jampa_free_energy(&options, &tight, NULL), JAMPA_INACCURATE);
    assert_agree(usual, tight);
}

/* At x = 1 its states are frozen solid, which is where the descent starts from. */
TEST(one_step_does_not_stay_at_an_overlap_of_one) {
    assert_agree(warm(JAMPA_SPINS_ISING, "12:0.5", 0.0046844, 0.2123156, 1),
                 warm(JAMPA_SPINS_ISING, "12:0.5", 0.0046844, 0.2123156, JAMPA_STEPS_FULL));
}

/* The limit comes from conditions, and one step from a descent, so each checks the other. */
TEST(one_spherical_step_meets_the_limit_just_below_its_transition) {
    static const struct {
        const char *mixture;
        double field;
    } cases[] = {{"4:0.5", 0},
                 {"4:0.5", 1.7083},
                 {"2:0.292952,10:0.935888", 2.939368},
                 {"3:0.688889,16:0.478811", 3.135885},
                 {"1:0.15664,4:0.02979,6:0.071453", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jampa_mixture mixture = mixture_of(cases[i].mixture);
        jampa_transitions_options asked = jampa_transitions_defaults();
        asked.mixture = &mixture;
        asked.field = cases[i].field;
        jampa_transitions_result found;
        assert_int_equal(jampa_transitions(&asked, &found, NULL), JAMPA_OK);
        double first = fmax(found.points[JAMPA_TRANSITION_AT].value,
                            found.points[JAMPA_TRANSITION_STATIC].value);
        for (int digits = 2; digits <= 7; digits++) {
            jampa_free_energy_options options = options_for(
                JAMPA_SPINS_SPHERICAL, &mixture, cases[i].field, first * (1 - pow(10, -digits)));
            jampa_free_energy_result limit = solve(options);
            assert_string_equal(limit.phase, "1rsb");
            assert_at_most(limit.overlap_error, 1e-9);
            options.steps = 1;
            assert_agree(limit, solve(options));
        }
    }
}

/* In a band x = ξ‴/(2β ξ″^(3/2)), and with no field it ends where β² ξ″ (1 − q)² = 1. */
TEST(a_spherical_step_narrower_than_its_error_leaves_the_entropy_one) {
    for (int n = 0; n < 40; n++) {
        jampa_free_energy_result found =
            warm(JAMPA_SPINS_SPHERICAL, "1:0.008039,4:0.01242,15:0.1129,17:0.2201,503:0.04774",
                 3.955, 0.429324497166 - n * 1e-13, JAMPA_STEPS_FULL);
        assert_at_most(found.entropy_error, 1e-9);
    }
}

/* Its place is ⟨φ′²⟩ by plain quadrature, for one step whose states are frozen. */
TEST(a_random_field_places_the_least_overlap_of_a_high_power) {
    jampa_mixture mixture =
        mixture_of("1:0.1783456681579407,379:0.00021652224565655892,164:0.08447545917127325");
    jampa_free_energy_options options = options_for(JAMPA_SPINS_ISING, &mixture, 0, 0.2848652274);
    for (int round = 0; round < 2; round++) {
        options.steps = round ? 1 : JAMPA_STEPS_FULL;
        jampa_overlaps overlaps;
        assert_int_equal(jampa_free_energy_order_parameter(&options, &overlaps, NULL), JAMPA_OK);
        assert_within(overlaps.steps[1].q, 0.4882917923645, 1e-9);
    }
}

TEST(a_spherical_band_is_right_to_rounding) {
    const double temperature = 0.002;
    jampa_mixture mixture = mixture_of("2:0.75,4:0.01");
    jampa_free_energy_options options =
        options_for(JAMPA_SPINS_SPHERICAL, &mixture, 0, temperature);
    jampa_free_energy_result found = solve(options);
    double q = found.overlap;
    assert_string_equal(found.phase, "full");
    assert_within(1 - q, temperature / sqrt(1.5 + 0.12 * q * q), 1e-15);
    assert_at_most(found.error + found.entropy_error + found.overlap_error, 1e-12);
    jampa_overlaps law;
    assert_int_equal(jampa_free_energy_order_parameter(&options, &law, NULL), JAMPA_OK);
    jampa_overlap step = law.steps[law.count / 2];
    double middle = (step.q + law.steps[law.count / 2 + 1].q) / 2;
    assert_close(step.x, temperature * 0.12 * middle / pow(1.5 + 0.12 * middle * middle, 1.5),
                 1e-4);
    double curvature = 1.5 + 0.12 * step.q * step.q;
    double slope = temperature * 0.12 * (1.5 - 0.24 * step.q * step.q) / pow(curvature, 2.5);
    assert_within(step.density, slope, step.density_error);
    assert_at_most(step.density_error, slope / 20);
}

/* The step that a transition has just made, and the plateau before it, both keep their digits. */
TEST(the_order_parameter_is_sharp_beside_a_transition) {
    jampa_mixture mixture = mixture_of("3:0.5");
    jampa_free_energy_options options =
        options_for(JAMPA_SPINS_ISING, &mixture, 0, 0.2402600364 * (1 - 1e-6));
    jampa_overlaps law, before;
    assert_int_equal(jampa_free_energy_order_parameter(&options, &law, NULL), JAMPA_OK);
    options.temperature = 0.2402600364;
    options.steps = 1;
    assert_int_equal(jampa_free_energy_order_parameter(&options, &before, NULL), JAMPA_OK);
    assert_int_equal(law.count, 3);
    assert_within(law.steps[0].x, before.steps[0].x, 1e-6);
    assert_at_most(law.steps[0].error + law.steps[1].error, 1e-2);
}

TEST(bad_temperatures_are_refused) {
    static const double temperatures[] = {0, -1, 1e-12, 1e12, INFINITY, NAN};
    jampa_mixture mixture = mixture_of("3:1");
    for (size_t i = 0; i < sizeof temperatures / sizeof *temperatures; i++) {
        jampa_free_energy_options options =
            options_for(JAMPA_SPINS_ISING, &mixture, 0, temperatures[i]);
        jampa_free_energy_result result;
        assert_int_equal(jampa_free_energy(&options, &result, NULL), JAMPA_BAD_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_paramagnet_has_its_closed_form),
        cmocka_unit_test(sk_follows_its_series_below_the_transition),
        cmocka_unit_test(known_values_are_met),
        cmocka_unit_test(the_quadratic_sphere_is_a_single_state),
        cmocka_unit_test(a_high_power_gives_random_energies),
        cmocka_unit_test(random_energies_in_a_field_overlap_by_the_magnetisation),
        cmocka_unit_test(a_pure_model_in_no_field_has_one_step_down_to_its_gardner_point),
        cmocka_unit_test(a_local_condition_does_not_settle_the_phase),
        cmocka_unit_test(entropy_and_magnetisation_are_slopes_of_the_free_energy),
        cmocka_unit_test(cooling_meets_the_ground_state),
        cmocka_unit_test(the_order_parameter_gives_the_energy),
        cmocka_unit_test(a_band_that_starts_flat_is_no_worse_than_its_steps),
        cmocka_unit_test(the_order_parameter_may_open_a_gap_that_the_value_does_not_need),
        cmocka_unit_test(a_band_too_faint_for_any_step_names_the_phase_and_costs_no_digits),
        cmocka_unit_test(a_light_last_state_is_where_steps_put_it),
        cmocka_unit_test(a_short_band_at_zero_is_not_called_one_step),
        cmocka_unit_test(ising_phases_and_errors_hold_at_a_tighter_tolerance),
        cmocka_unit_test(one_spherical_step_meets_the_limit_just_below_its_transition),
        cmocka_unit_test(a_spherical_step_narrower_than_its_error_leaves_the_entropy_one),
        cmocka_unit_test(a_random_field_places_the_least_overlap_of_a_high_power),
        cmocka_unit_test(a_spherical_band_is_right_to_rounding),
        cmocka_unit_test(the_order_parameter_is_sharp_beside_a_transition),
        cmocka_unit_test(one_step_does_not_stay_at_an_overlap_of_one),
        cmocka_unit_test(steps_that_rounding_leaves_unsettled_do_not_change_the_phase),
        cmocka_unit_test(a_state_that_dies_on_the_way_to_the_limit_leaves_no_trace),
        cmocka_unit_test(the_overlaps_error_covers_a_state_that_is_about_to_appear),
        cmocka_unit_test(a_fixed_step_too_faint_to_descend_to_keeps_an_error_that_holds),
        cmocka_unit_test(bad_temperatures_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
