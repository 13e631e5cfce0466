/* cmocka, and assertions on numbers. */
#ifndef JP_TESTING_H
#define JP_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

static inline void check_at_most(double value, double bound, const char *text, const char *file,
                                 int line) {
    if (!(value <= bound)) {
        print_error("%s: %.17g is not at most %.17g\n", text, value, bound);
        _fail(file, line);
    }
}

static inline void check_within(double got, double want, double distance, const char *text,
                                const char *file, int line) {
    if (!(got == want || fabs(got - want) <= distance)) {
        print_error("%s is %.17g, not within %.3g of %.17g\n", text, got, distance, want);
        _fail(file, line);
    }
}

#define assert_at_most(value, bound) check_at_most(value, bound, #value, __FILE__, __LINE__)
#define assert_within(got, want, distance)                                                         \
    check_within(got, want, distance, #got, __FILE__, __LINE__)
#define assert_close(got, want, relative) assert_within(got, want, (relative)*fabs(want))

#endif
