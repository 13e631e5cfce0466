#include "numerics/random.h"
#include "testing.h"

#include <gsl/gsl_cdf.h>

static void assert_uniform_counts(size_t bins, const double *counts, double draws) {
    double expected = draws / (double)bins;
    double chi_square = 0;
    for (size_t i = 0; i < bins; i++) {
        chi_square += pow(counts[i] - expected, 2) / expected;
    }
    assert_within(gsl_cdf_chisq_P(chi_square, (double)bins - 1), 0.5, 0.4999);
}

TEST(the_first_block_is_philox_s_published_one) {
    jp_random random = jp_random_stream(0, 0, 0);
    assert_true(jp_random_bits(&random) == 0x16554d9eca36314cU);
    assert_true(jp_random_bits(&random) == 0xdb20fe9d672d0fdcU);
}

TEST(each_of_the_three_names_changes_the_stream) {
    jp_random streams[] = {jp_random_stream(1, 1, 1), jp_random_stream(2, 1, 1),
                           jp_random_stream(1, 2, 1), jp_random_stream(1, 1, 2)};
    uint64_t first = jp_random_bits(&streams[0]);
    for (int i = 1; i < 4; i++) {
        assert_true(jp_random_bits(&streams[i]) != first);
    }
}

TEST(normals_follow_their_law_into_the_tails) {
    enum { DRAWS = 4000000, BINS = 1000 };
    static double counts[BINS];
    double beyond = 0;
    jp_random random = jp_random_stream(1, 0, 0);
    for (int i = 0; i < DRAWS; i++) {
        double x = jp_random_normal(&random);
        counts[(int)(BINS * erfc(x * M_SQRT1_2) / 2)]++;
        beyond += fabs(x) > 3.9;
    }
    assert_uniform_counts(BINS, counts, DRAWS);
    double expected = DRAWS * erfc(3.9 * M_SQRT1_2);
    assert_within(beyond, expected, 4 * sqrt(expected));
}

TEST(integers_and_shuffles_are_uniform) {
    enum { DRAWS = 60000 };
    double integers[7] = {0};
    double orders[6] = {0};
    for (int i = 0; i < DRAWS; i++) {
        jp_random random = jp_random_stream(1, 0, i);
        int items[] = {0, 1, 2};
        jp_random_shuffle(&random, 3, sizeof *items, items);
        orders[2 * items[0] + (items[1] > items[2])]++;
        integers[jp_random_below(&random, 7)]++;
    }
    assert_uniform_counts(7, integers, DRAWS);
    assert_uniform_counts(6, orders, DRAWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_block_is_philox_s_published_one),
        cmocka_unit_test(each_of_the_three_names_changes_the_stream),
        cmocka_unit_test(normals_follow_their_law_into_the_tails),
        cmocka_unit_test(integers_and_shuffles_are_uniform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
