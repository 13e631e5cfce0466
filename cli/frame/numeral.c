#include "frame/numeral.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static numeral printed(const char *format, int digits, double value) {
    numeral out;
    (void)snprintf(out.text, sizeof out.text, format, digits, value);
    return out;
}

static int shortest(double value, numeral *out) {
    for (int digits = DBL_DIG;; digits++) {
        *out = printed("%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(out->text, NULL) == value) {
            return digits;
        }
    }
}

int round_trip_digits(double value) {
    numeral unused;
    return shortest(value, &unused);
}

numeral exact_numeral(double value) {
    numeral out;
    (void)shortest(value, &out);
    return out;
}

numeral typeset_numeral(double value) {
    return printed(value < 0 ? "−%.*g" : "%.*g", round_trip_digits(value), fabs(value));
}

/* Trailing zeros are right digits too, but a bare point is not. */
static numeral with_zeros(int digits, double value) {
    numeral out = printed("%#.*g", digits, value);
    char *point = strchr(out.text, '.');
    if (point && !isdigit((unsigned char)point[1])) {
        memmove(point, point + 1, strlen(point));
    }
    return out;
}

/* One digit alone would mislead: 0.413 ± 0.004 is not 0.4 ± 0.004. */
enum { FEWEST_DIGITS = 2 };

static numeral rough(double value) {
    numeral out = {"~"};
    memcpy(out.text + 1, with_zeros(FEWEST_DIGITS, value).text, sizeof out.text - 1);
    return out;
}

/* The power of ten of the first digit. */
static int leading_place(double value) {
    return (int)strtol(strchr(printed("%.*e", DBL_DECIMAL_DIG, value).text, 'e') + 1, NULL, 10);
}

/* The value rounded to a multiple of 10^place, which is not above its first digit. */
static double rounded_at(int place, double value) {
    return strtod(printed("%.*e", leading_place(value) - place, value).text, NULL);
}

numeral sure_numeral(double value, double error) {
    if (!isfinite(value) || error == 0) {
        return printed("%.*g", DBL_DIG, value);
    }
    if (value == 0 && !isinf(error)) {
        return printed("%.*f", 0, 0);
    }
    double least = fabs(value) - error;
    double most = fmin(fabs(value) + error, DBL_MAX);
    if (!(least > 0)) {
        return rough(value);
    }
    int finest = (int)fmax(leading_place(error), leading_place(most) - DBL_DIG + 1);
    for (int place = finest; place <= leading_place(least); place++) {
        double sure = rounded_at(place, least);
        int digits = isfinite(sure) ? leading_place(sure) - place + 1 : 0;
        if (digits >= FEWEST_DIGITS && sure == rounded_at(place, most)) {
            return with_zeros(digits > DBL_DIG ? DBL_DIG : digits, copysign(sure, value));
        }
    }
    return rough(value);
}

numeral error_numeral(double error) {
    numeral out = printed("%.*g", 2, error);
    if (strtod(out.text, NULL) < error) {
        out = printed("%.*g", 2, error + 0.05 * pow(10, floor(log10(error))));
    }
    return out;
}

numeral sampled_numeral(double value, double std_error) {
    if (!isnormal(value) || !isnormal(std_error)) {
        return sure_numeral(value, std_error);
    }
    int digits = (int)fmin(DBL_DIG, floor(log10(fabs(value))) - ceil(log10(std_error)) + 1);
    return digits >= FEWEST_DIGITS ? with_zeros(digits, value) : rough(value);
}
