#include "numerics/random.h"
#include "testing.h"

#include <jampa/algorithmic.h>
#include <jampa/cavity.h>

static jampa_algorithmic_result reach(jampa_spins spins, jampa_mixture mixture, double field,
                                      double tolerance) {
    jampa_algorithmic_options options = {spins, &mixture, field, tolerance};
    jampa_algorithmic_result result;
    assert_int_equal(jampa_algorithmic(&options, &result, NULL), JAMPA_OK);
    return result;
}

static jampa_ground_state_result ground_state(jampa_spins spins, jampa_mixture mixture,
                                              double field) {
    jampa_ground_state_options options = jampa_ground_state_defaults();
    options.spins = spins;
    options.mixture = &mixture;
    options.field = field;
    jampa_ground_state_result result;
    assert_int_equal(jampa_ground_state(&options, &result, NULL), JAMPA_OK);
    return result;
}

TEST(a_pure_sphere_reaches_its_threshold_energy) {
    for (int p = 2; p <= 1000; p = 2 * p - 1) {
        jampa_algorithmic_result found =
            reach(JAMPA_SPINS_SPHERICAL, (jampa_mixture){1, {{p, 1}}}, 0, 1e-10);
        assert_within(found.energy, -2 * sqrt((p - 1.0) / p), found.error);
        assert_int_equal(found.overlap_gap, p > 2);
    }
}

/* The two come from different formulas, and must meet where y rises all the way. */
TEST(a_sphere_with_no_gap_reaches_its_ground_state_in_any_field) {
    jampa_mixture mixture = {3, {{1, 0.001}, {2, 0.95}, {4, 0.05}}};
    for (int tenths = 0; tenths < 10; tenths++) {
        jampa_algorithmic_result found =
            reach(JAMPA_SPINS_SPHERICAL, mixture, tenths / 10.0, 1e-10);
        jampa_ground_state_result ground =
            ground_state(JAMPA_SPINS_SPHERICAL, mixture, tenths / 10.0);
        assert_within(found.energy, ground.energy, found.error + ground.error);
        assert_false(found.overlap_gap);
    }
}

TEST(ising_values_are_known) {
    jampa_algorithmic_result sk = reach(JAMPA_SPINS_ISING, (jampa_mixture){1, {{2, 0.5}}}, 0, 1e-6);
    assert_within(sk.energy, -0.763166726566547, sk.error);
    assert_at_most(sk.error, 2e-8);
    assert_false(sk.overlap_gap);
    /* Even pieces in arcsin √q give −0.800006 with 16, and −0.799980 with 24. */
    jampa_algorithmic_result cubic =
        reach(JAMPA_SPINS_ISING, (jampa_mixture){1, {{3, 0.5}}}, 0, 1e-6);
    assert_within(cubic.energy, -0.79997, 1e-5);
    assert_true(cubic.overlap_gap);
}

TEST(errors_hold_and_no_algorithm_beats_the_ground_state) {
    jp_random random = jp_random_stream(1, 0, 2);
    for (int trial = 0; trial < 12; trial++) {
        jampa_mixture mixture = {
            2,
            {{1 + trial % 3, 1},
             {3 + (int)jp_random_below(&random, 14), jp_random_uniform(&random)}}};
        double field = trial % 2 ? 0 : 0.1 + jp_random_uniform(&random);
        jampa_spins spins = trial % 4 == 3 ? JAMPA_SPINS_SPHERICAL : JAMPA_SPINS_ISING;
        jampa_algorithmic_result found = reach(spins, mixture, field, 1e-6);
        jampa_algorithmic_result tight = reach(spins, mixture, field, 1e-7);
        jampa_ground_state_result ground = ground_state(spins, mixture, field);
        assert_within(found.energy, tight.energy, found.error + tight.error);
        assert_at_most(ground.energy - ground.error, found.energy);
        assert_true(found.overlap_gap || found.energy < ground.energy + ground.error + found.error);
    }
}

/* The ground state's first atom lies far below where this y starts. */
TEST(high_powers_in_a_field_meet_the_tolerance) {
    static const double fields[] = {0, 0.01, 0.13, 0.7};
    for (int p = 8; p < 100; p *= 3) {
        jampa_algorithmic_result before = {.energy = 0};
        for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
            jampa_algorithmic_result found =
                reach(JAMPA_SPINS_ISING, (jampa_mixture){1, {{p, 1}}}, fields[i], 1e-6);
            assert_at_most(found.energy, before.energy);
            before = found;
        }
    }
}

/* Weak fields leave the start of y ill defined, and far-apart powers give it a sharp peak. */
TEST(hard_mixtures_have_six_digits) {
    static const struct {
        jampa_mixture mixture;
        double field;
    } cases[] = {{{2, {{3, 1}, {1000, 0.1}}}, 0},
                 {{1, {{25, 0.094}}}, 3.55e-5},
                 {{2, {{4, 0.0429}, {270, 0.0567}}}, 6.84e-4},
                 {{2, {{31, 0.521}, {39, 0.175}}}, 0},
                 {{2, {{3, 0.0307}, {6, 0.0388}}}, 3.31e-4},
                 {{1, {{1000, 1}}}, 0},
                 {{2, {{1, 0.00144}, {5, 0.741}}}, 0},
                 {{2, {{1, 0.00991}, {271, 0.0786}}}, 0},
                 {{3, {{2, 0.551}, {154, 0.0384}, {192, 0.439}}}, 4.03}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        jampa_algorithmic_result found =
            reach(JAMPA_SPINS_ISING, cases[i].mixture, cases[i].field, 1e-6);
        jampa_algorithmic_result tight =
            reach(JAMPA_SPINS_ISING, cases[i].mixture, cases[i].field, 2e-7);
        assert_within(found.energy, tight.energy, found.error);
    }
}

enum { SIDES = 3 };

/* φ at three values of q around one, and three of h. */
static void check_parisis_equation(jampa_cavity_options options, double q, double curvature) {
    const double dq = 1e-5, dh = 1e-3, h = 0.3;
    jampa_cavity_point at[SIDES][SIDES], errors[SIDES];
    options.q = (double[]){q - dq, q, q + dq};
    options.h = (double[]){h + dh, h, h - dh};
    options.q_count = options.h_count = SIDES;
    assert_int_equal(jampa_cavity(&options, &at[0][0], errors, NULL), JAMPA_OK);
    jampa_cavity_point mid = at[1][1];
    assert_close(mid.phi_h, (at[1][0].phi - at[1][2].phi) / (2 * dh), 1e-5);
    assert_close(mid.phi_hh, (at[1][0].phi_h - at[1][2].phi_h) / (2 * dh), 1e-5);
    /* They are estimates of the limit, and fit together as well as each is known. */
    assert_within((at[0][1].phi - at[2][1].phi) / (2 * dq),
                  curvature * (mid.phi_hh + mid.y * mid.phi_h * mid.phi_h) / 2,
                  curvature * errors[1].phi_hh / 2 + 1e-7);
}

TEST(phi_solves_parisis_equation) {
    static const double overlaps[] = {0.011, 0.41, 0.77, 0.96};
    jampa_mixture mixture = {2, {{2, 0.25}, {3, 0.25}}};
    for (int variant = 0; variant < 3; variant++) {
        jampa_cavity_options options = jampa_cavity_defaults();
        options.mixture = &mixture;
        options.algorithmic = variant == 1;
        options.temperature = variant == 2 ? 0.3 : 0;
        for (size_t i = 0; i < sizeof overlaps / sizeof *overlaps; i++) {
            check_parisis_equation(options, overlaps[i], 0.5 + 1.5 * overlaps[i]);
        }
    }
}

/* For a pure model y diverges at q = 0, and the first layers are far thinner than the grid. */
TEST(phi_is_found_far_from_the_origin_of_a_pure_model) {
    enum { FIELDS = 101 };
    double h[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        h[i] = (i - 50) / 5.0;
    }
    jampa_cavity_options options = jampa_cavity_defaults();
    options.mixture = &(jampa_mixture){1, {{4, 1}}};
    options.algorithmic = true;
    options.q = (double[]){0};
    options.q_count = 1;
    options.h = h;
    options.h_count = FIELDS;
    jampa_cavity_point values[FIELDS], error;
    assert_int_equal(jampa_cavity(&options, values, &error, NULL), JAMPA_OK);
    for (int i = 1; i < FIELDS; i++) {
        double chord = (values[i].phi - values[i - 1].phi) * 5;
        assert_at_most(values[i - 1].phi_h, chord + 1e-7);
        assert_at_most(chord, values[i].phi_h + 1e-7);
    }
}

/* SK is marginal at q = 0, so that φ'' = 1 there. */
TEST(the_errors_of_phi_hold_at_the_origin) {
    const double zero = 0;
    jampa_cavity_options options = jampa_cavity_defaults();
    options.mixture = &(jampa_mixture){1, {{2, 0.5}}};
    options.q = options.h = &zero;
    options.q_count = options.h_count = 1;
    for (int variant = 0; variant < 3; variant++) {
        jampa_cavity_point value, error;
        options.algorithmic = variant == 1;
        options.temperature = variant == 2 ? 0.5 : 0;
        assert_int_equal(jampa_cavity(&options, &value, &error, NULL), JAMPA_OK);
        assert_within(value.phi_hh, 1, error.phi_hh);
        assert_at_most(error.phi_hh, 2e-3);
        assert_within(value.y, 0, error.y);
        if (variant < 2) {
            /* The energy is −∫ q y dq, and P is φ less half of that. */
            assert_within(value.phi, 1.5 * 0.763166726566547, error.phi);
        }
    }
}

/* For a pure model the energy is −∫ ξ′ y dq, which fixes the reaction term, and so φ at the origin.
 * In SK ∫ y dq is the susceptibility, 1, and it lifts φ by a half far from the origin. */
TEST(phi_is_near_its_limit) {
    for (int variant = 0; variant < 4; variant++) {
        int p = 2 + variant / 2;
        jampa_mixture mixture = {1, {{p, 0.5}}};
        jampa_cavity_options options = jampa_cavity_defaults();
        options.mixture = &mixture;
        options.algorithmic = variant % 2;
        options.q = (double[]){0};
        options.h = (double[]){0, 12};
        options.q_count = 1;
        options.h_count = 2;
        jampa_cavity_point values[2], error;
        assert_int_equal(jampa_cavity(&options, values, &error, NULL), JAMPA_OK);
        double energy = options.algorithmic ? reach(JAMPA_SPINS_ISING, mixture, 0, 1e-8).energy
                                            : ground_state(JAMPA_SPINS_ISING, mixture, 0).energy;
        assert_within(values[0].phi, -energy * (p + 1) / 2, fmin(error.phi, 2e-5));
        if (p == 2) {
            assert_within(values[1].phi, 12.5, fmin(error.phi, 2e-5));
        }
    }
}

/* For a pure p-spin model, φ(0, b) = −f − (p − 1)(energy + b m)/2, and φ′(0, b) = m. */
TEST(phi_of_one_step_in_a_weak_field_has_its_digits) {
    const double q = 0, field = 0.01088;
    jampa_cavity_options options = jampa_cavity_defaults();
    options.mixture = &(jampa_mixture){1, {{3, 0.5}}};
    options.field = field;
    options.temperature = 0.3378;
    options.q = &q;
    options.h = &field;
    options.q_count = options.h_count = 1;
    jampa_cavity_point value, error;
    assert_int_equal(jampa_cavity(&options, &value, &error, NULL), JAMPA_OK);
    assert_at_most(fmax(error.phi, error.phi_h), 1e-5);
    assert_within(value.phi, 1.6233044347903, error.phi);
    assert_within(value.phi_h, 0.0158679461304, error.phi_h);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pure_sphere_reaches_its_threshold_energy),
        cmocka_unit_test(a_sphere_with_no_gap_reaches_its_ground_state_in_any_field),
        cmocka_unit_test(ising_values_are_known),
        cmocka_unit_test(errors_hold_and_no_algorithm_beats_the_ground_state),
        cmocka_unit_test(high_powers_in_a_field_meet_the_tolerance),
        cmocka_unit_test(hard_mixtures_have_six_digits),
        cmocka_unit_test(phi_solves_parisis_equation),
        cmocka_unit_test(phi_is_found_far_from_the_origin_of_a_pure_model),
        cmocka_unit_test(phi_is_near_its_limit),
        cmocka_unit_test(phi_of_one_step_in_a_weak_field_has_its_digits),
        cmocka_unit_test(the_errors_of_phi_hold_at_the_origin)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
