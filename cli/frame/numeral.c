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

numeral sure_numeral(double value, double error) {
    if (!isfinite(value) || error == 0) {
        return printed("%.*g", DBL_DIG, value);
    }
    if (value == 0 && isfinite(error)) {
        return printed("%.*f", 0, 0);
    }
    int most = (int)fmax(0, fmin(DBL_DIG, log10(fabs(value) / error) + 1));
    for (int digits = isfinite(error) ? most : 0; digits >= FEWEST_DIGITS; digits--) {
        numeral low = with_zeros(digits, value - error);
        if (strcmp(low.text, with_zeros(digits, value + error).text) == 0) {
            return low;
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
