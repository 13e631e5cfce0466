#include "numerics/richardson.h"
#include "testing.h"

enum { POINTS = 8 };

static jp_estimate limit_of(double (*term)(double), int count) {
    double x[POINTS], v[POINTS];
    for (int i = 0; i < count; i++) {
        x[i] = pow(1.3, -i) / 3;
        v[i] = 2 + pow(x[i], 4) * term(x[i]);
    }
    return jp_richardson(count, x, v, 4);
}

static double parabola(double x) {
    return 1 + 3 * x - x * x;
}

static double not_a_series(double x) {
    return 1 + sqrt(x);
}

TEST(is_exact_on_a_polynomial) {
    assert_within(limit_of(parabola, 5).value, 2, 1e-14);
    assert_at_most(limit_of(parabola, POINTS).error, 1e-13);
}

TEST(its_error_holds_when_the_powers_are_not_whole) {
    for (int count = 2; count <= POINTS; count++) {
        jp_estimate found = limit_of(not_a_series, count);
        assert_within(found.value, 2, found.error);
    }
    assert_true(isinf(limit_of(parabola, 1).error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_exact_on_a_polynomial),
        cmocka_unit_test(its_error_holds_when_the_powers_are_not_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
