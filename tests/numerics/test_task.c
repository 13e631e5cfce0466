#include "numerics/task.h"
#include "testing.h"

static jampa_status count_visit(size_t index, int worker, void *data, jampa_call *call) {
    (void)worker;
    ((int *)data)[index]++;
    return index % 40 == 7 ? jp_fail(call, JAMPA_INACCURATE, "row %zu", index) : JAMPA_OK;
}

static bool stop_half_way(double fraction, void *user) {
    (void)user;
    return fraction < 0.5;
}

TEST(runs_each_item_once_and_names_the_first_fault) {
    for (int threads = 1; threads <= 3; threads++) {
        int visits[100] = {0};
        jampa_call call = {.threads = threads};
        assert_int_equal(jp_for_each(100, count_visit, visits, &call), JAMPA_INACCURATE);
        assert_string_equal(call.message, "row 7");
        for (int i = 0; i < 100; i++) {
            assert_int_equal(visits[i], 1);
        }
    }
}

TEST(stops_when_cancelled) {
    int visits[100] = {0};
    jampa_call call = {.threads = 1, .progress = stop_half_way};
    assert_int_equal(jp_for_each(100, count_visit, visits, &call), JAMPA_CANCELLED);
    assert_int_equal(visits[49], 1);
    assert_int_equal(visits[50], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_each_item_once_and_names_the_first_fault),
        cmocka_unit_test(stops_when_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
