/* Numbers as text. A command runs in the C locale, and the public calls here do too. */
#include "platform/plain_locale.h"

#include <ctype.h>
#include <float.h>
#include <jampa/command.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jampa_numeral printed(const char *format, int digits, double value) {
    jampa_numeral out;
    (void)snprintf(out.text, sizeof out.text, format, digits, value);
    return out;
}

jampa_numeral jampa_exact_numeral(double value) {
    locale_t before = jp_use_plain_locale();
    jampa_numeral out = printed("%.*g", DBL_DIG, value);
    for (int digits = DBL_DIG; digits < DBL_DECIMAL_DIG && strtod(out.text, NULL) != value;) {
        out = printed("%.*g", ++digits, value);
    }
    (void)uselocale(before);
    return out;
}

/* Trailing zeros are right digits too, but a bare point is not. */
static jampa_numeral with_zeros(int digits, double value) {
    jampa_numeral out = printed("%#.*g", digits, value);
    char *point = strchr(out.text, '.');
    if (point && !isdigit((unsigned char)point[1])) {
        memmove(point, point + 1, strlen(point));
    }
    return out;
}

/* One digit alone would mislead: 0.413 ± 0.004 is not 0.4 ± 0.004. */
enum { FEWEST_DIGITS = 2 };

static jampa_numeral rough(double value) {
    jampa_numeral out = {"~"};
    memcpy(out.text + 1, with_zeros(FEWEST_DIGITS, value).text, sizeof out.text - 1);
    return out;
}

/* The power of ten of the first digit. */
static int leading_place(double value) {
    /* Printing is slow, and is needed only next to a power of ten. */
    double power = log10(fabs(value));
    if (fabs(power - round(power)) > 1e-9) {
        return (int)floor(power);
    }
    return (int)strtol(strchr(printed("%.*e", DBL_DECIMAL_DIG, value).text, 'e') + 1, NULL, 10);
}

/* The value rounded to a multiple of 10^place, which is not above its first digit. */
static double rounded_at(int place, double value) {
    return strtod(printed("%.*e", leading_place(value) - place, value).text, NULL);
}

/* The most digits that every number within `error` of `value` rounds to, or "~" and two digits if
 * fewer are sure. */
static jampa_numeral sure_numeral(double value, double error) {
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
        if (most - least > 1.5 * pow(10, place)) {
            continue; /* they cannot round alike */
        }
        double sure = rounded_at(place, least);
        int digits = isfinite(sure) ? leading_place(sure) - place + 1 : 0;
        if (digits >= FEWEST_DIGITS && sure == rounded_at(place, most)) {
            return with_zeros(digits > DBL_DIG ? DBL_DIG : digits, copysign(sure, value));
        }
    }
    return rough(value);
}

/* Two digits, rounded up. */
static jampa_numeral error_numeral(double error) {
    jampa_numeral out = printed("%.*g", 2, error);
    if (strtod(out.text, NULL) < error) {
        out = printed("%.*g", 2, error + 0.05 * pow(10, floor(log10(error))));
    }
    return out;
}

/* Both to the place of the error's second digit. */
static jampa_numeral sampled_numeral(double value, double std_error) {
    enum { MOST_PLAIN_PLACES = 7 };
    if (!isfinite(value) || !isnormal(std_error)) {
        return sure_numeral(value, std_error);
    }
    int place = leading_place(strtod(printed("%.*e", 1, std_error).text, NULL)) - 1;
    jampa_numeral out;
    if (place <= 0 && place >= -MOST_PLAIN_PLACES && fabs(value) < 1e9) {
        (void)snprintf(out.text, sizeof out.text, "%.*f ± %.*f", -place, value, -place, std_error);
    } else {
        int digits = (int)fmax(1, fmin(DBL_DIG, leading_place(value) - place + 1));
        (void)snprintf(out.text, sizeof out.text, "%.32s ± %.2g",
                       value == 0 ? "0" : with_zeros(digits, value).text, std_error);
    }
    return out;
}

static jampa_numeral shown(const jampa_cell *cell) {
    switch (cell->kind) {
    case JAMPA_CELL_EXACT:
    case JAMPA_CELL_INTEGER:
        return jampa_exact_numeral(cell->number);
    case JAMPA_CELL_ESTIMATE:
        return sure_numeral(cell->number, cell->error);
    case JAMPA_CELL_SAMPLED:
        return sampled_numeral(cell->number, cell->error);
    case JAMPA_CELL_ERROR:
        return error_numeral(cell->number);
    case JAMPA_CELL_BOOL:
        return cell->number != 0 ? (jampa_numeral){"true"} : (jampa_numeral){"false"};
    default:
        return (jampa_numeral){"-"};
    }
}

jampa_numeral jampa_cell_numeral(const jampa_cell *cell) {
    locale_t before = jp_use_plain_locale();
    jampa_numeral out = shown(cell);
    (void)uselocale(before);
    return out;
}
