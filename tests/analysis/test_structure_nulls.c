/* The Gaussian and manifold nulls, against the perceptron's rates and against simulation. */
#include <jampa/margin.h>
#include <jampa/perceptron.h>

#include "analysis/structure/manifold_null.h"
#include "numerics/gauss.h"
#include "numerics/random.h"
#include "testing.h"

#include <gsl/gsl_sort_double.h>

enum { SIZE = 48, ROWS = 60, TRIALS = 3000 };

static void spread_spectrum(double *spectrum, double decades) {
    for (int j = 0; j < SIZE; j++) {
        spectrum[j] = pow(10, -decades * j / SIZE);
    }
}

TEST(equal_classes_give_the_coloured_rate) {
    double spectrum[SIZE];
    const double margins[] = {-0.3, -0.01, 0};
    for (int decades = 0; decades <= 9; decades += 3) {
        spread_spectrum(spectrum, decades);
        jp_geometry geometry = {2000, true, SIZE, 1, SIZE, spectrum};
        for (size_t i = 0; i < sizeof margins / sizeof *margins; i++) {
            jampa_psat_options options = jampa_psat_defaults();
            options.margin = margins[i];
            options.alpha = 2000.0 / SIZE;
            options.patterns = (jampa_patterns){.spectrum = spectrum, .spectrum_size = SIZE};
            options.steps = 0;
            jampa_psat_result rate;
            assert_int_equal(jampa_psat(&options, &rate, NULL), JAMPA_OK);
            double wanted = SIZE * rate.log_psat_per_n / M_LN10;
            for (int uneven = 0; uneven < 2; uneven++) {
                jampa_structure_test found = jp_gaussian_null(&geometry, JAMPA_NULL_COVARIANCE,
                                                              0.5 + 1e-10 * uneven, margins[i]);
                assert_close(found.log10_p, wanted, 1e-6);
            }
        }
    }
}

typedef struct {
    double spectrum[SIZE];
    int points;    /* of a manifold: 1, or the two ends of a segment */
    double radius; /* of a segment, over its centre's distance */
    double features[ROWS * SIZE];
    int32_t classes[ROWS], groups[ROWS];
    double margins[TRIALS];
} ensemble;

static const double share = 0.2;

static void draw(ensemble *own, uint64_t trial) {
    jp_random random = jp_random_stream(7, 0, trial);
    for (int row = 0; row < ROWS; row += own->points) {
        for (int j = 0; j < SIZE; j++) {
            double centre = sqrt(own->spectrum[j]) * jp_random_normal(&random);
            double axis = own->radius * jp_random_normal(&random);
            for (int end = 0; end < own->points; end++) {
                own->features[(row + end) * SIZE + j] = centre + (end ? axis : -axis);
            }
        }
    }
}

static void simulate(ensemble *own) {
    for (int row = 0; row < ROWS; row++) {
        own->classes[row] = row < share * ROWS;
        own->groups[row] = row / own->points;
    }
    jampa_data data = {ROWS, SIZE, own->features, own->classes};
    jampa_margin_options options = jampa_margin_defaults();
    options.effort = 0;
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        jampa_margin_result result;
        draw(own, trial);
        assert_int_equal(jampa_margin(&data, &options, &result, NULL, &(jampa_call){.threads = 1}),
                         JAMPA_OK);
        own->margins[trial] = result.margin;
    }
    gsl_sort(own->margins, 1, TRIALS);
}

static double margin_at(const ensemble *own, double deviations) {
    return own->margins[(size_t)(TRIALS * jp_normal_cdf(deviations))];
}

/* A large-N value has no prefactor: z standard deviations out it is exp(−z²/2). At this size it
 * and the simulation together are good to 0.3 of a standard deviation. */
static void check_deviations(double log10_p, double deviations) {
    assert_within(sqrt(-2 * M_LN10 * log10_p), deviations, 0.3);
}

TEST(unequal_classes_match_simulation) {
    static ensemble own = {.points = 1};
    spread_spectrum(own.spectrum, 0);
    simulate(&own);
    jp_geometry geometry = {ROWS, true, SIZE, 1, SIZE, own.spectrum};
    const jampa_null null = JAMPA_NULL_ISOTROPIC;
    for (int z = 1; z <= 3; z++) {
        check_deviations(jp_gaussian_null(&geometry, null, share, margin_at(&own, z)).log10_p, z);
    }
    assert_within(jp_gaussian_null(&geometry, null, share, margin_at(&own, -1)).log10_p, 0, 0);
}

/* Each data set is judged by its own sample covariance, as a user's is. */
static double covariance_null(const jampa_data *data) {
    jampa_structure_options options = jampa_structure_defaults();
    options.nulls = 1U << JAMPA_NULL_COVARIANCE;
    options.shuffles = 1;
    jampa_structure_result result;
    assert_int_equal(jampa_structure(data, &options, &result, NULL, &(jampa_call){.threads = 1}),
                     JAMPA_OK);
    return result.tests[JAMPA_NULL_COVARIANCE].log10_p;
}

TEST(covariance_null_is_calibrated_on_its_own_data) {
    enum { SETS = 300 };
    static ensemble own = {.points = 1};
    const size_t heights[] = {10, 30, ROWS};
    for (int shape = 0; shape < 3; shape++) {
        spread_spectrum(own.spectrum, 2 * shape);
        jampa_data data = {heights[shape], SIZE, own.features, own.classes};
        for (size_t row = 0; row < data.rows; row++) {
            own.classes[row] = row % 5 == 0;
        }
        double chances[SETS];
        for (uint64_t trial = 0; trial < SETS; trial++) {
            draw(&own, trial);
            chances[trial] = covariance_null(&data);
        }
        gsl_sort(chances, 1, SETS);
        check_deviations(chances[(size_t)(SETS * jp_normal_cdf(-1))], 1);
        check_deviations(chances[(size_t)(SETS * jp_normal_cdf(-1.5))], 1.5);
        assert_within(chances[(size_t)(SETS * jp_normal_cdf(1))], 0, 0);
    }
}

/* Orthonormal rows have one margin under every rotation. */
TEST(covariance_null_explains_all_of_one_hot_rows) {
    double features[6 * 6] = {0};
    for (size_t row = 0; row < 6; row++) {
        features[7 * row] = 1;
    }
    assert_within(covariance_null(&(jampa_data){6, 6, features, (int32_t[6]){1, 1}}), 0, 0);
}

/* Manifolds with the ensemble's typical shape, in pairs about the origin. */
static void lay_out_typical(ensemble *own) {
    for (int row = 0; row < ROWS; row++) {
        int manifold = row / own->points;
        double *point = own->features + row * SIZE;
        for (int j = 0; j < SIZE; j++) {
            point[j] = 0;
        }
        point[manifold / 2] = manifold % 2 ? sqrt(SIZE) : -sqrt(SIZE);
        point[SIZE - 1] = (row % 2 ? 1 : -1) * own->radius * sqrt(SIZE);
    }
}

static jampa_structure_test manifold_null(ensemble *own, double margin, uint64_t seed) {
    lay_out_typical(own);
    jampa_data data = {ROWS, SIZE, own->features, own->classes};
    jp_geometry geometry = {.rows = ROWS, .intercept = true, .dimension = SIZE};
    jp_shapes shapes;
    jampa_structure_test test;
    assert_int_equal(jp_shapes_make(&data, own->groups, &geometry, &shapes, NULL), JAMPA_OK);
    jp_manifold_question question = {.positive = 1, .margin = margin, .seed = seed};
    assert_int_equal(
        jp_manifold_null(&shapes, &geometry, &question, &test, &(jampa_call){.threads = 1}),
        JAMPA_OK);
    jp_shapes_free(&shapes);
    return test;
}

TEST(segments_match_simulation) {
    static ensemble own = {.points = 2, .radius = 0.6};
    spread_spectrum(own.spectrum, 0);
    simulate(&own);
    for (int z = 1; z <= 3; z++) {
        check_deviations(manifold_null(&own, margin_at(&own, z), 0).log10_p, z);
    }
    assert_within(manifold_null(&own, margin_at(&own, -1), 0).log10_p, 0, 0);
}

TEST(single_points_give_the_isotropic_null) {
    static ensemble own = {.points = 1};
    spread_spectrum(own.spectrum, 0);
    for (int row = 0; row < ROWS; row++) {
        own.classes[row] = row < share * ROWS;
        own.groups[row] = row;
    }
    jp_geometry geometry = {ROWS, true, SIZE, 1, SIZE, own.spectrum};
    for (int margin = 1; margin <= 2; margin++) {
        jampa_structure_test found = manifold_null(&own, margin, 1);
        assert_within(found.log10_p,
                      jp_gaussian_null(&geometry, JAMPA_NULL_ISOTROPIC, share, margin).log10_p,
                      4 * found.std_error);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_classes_give_the_coloured_rate),
        cmocka_unit_test(unequal_classes_match_simulation),
        cmocka_unit_test(covariance_null_is_calibrated_on_its_own_data),
        cmocka_unit_test(covariance_null_explains_all_of_one_hot_rows),
        cmocka_unit_test(segments_match_simulation),
        cmocka_unit_test(single_points_give_the_isotropic_null)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
