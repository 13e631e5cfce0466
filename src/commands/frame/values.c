/* The numbers that an option's text stands for. */
#include "commands/frame/run.h"
#include "platform/plain_locale.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const jampa_option *option;
    jampa_call *call;
    double *values;
    size_t count;
} reading;

const char *jp_option_word(const jampa_option *option, double value) {
    for (const jampa_word *each = option->words; each && each->text; each++) {
        if (each->value == value) {
            return each->text;
        }
    }
    return NULL;
}

jampa_numeral jampa_option_default(const jampa_option *option) {
    const char *text = option->usual ? jp_option_word(option, *option->usual) : option->fallback;
    if (option->usual && !text) {
        return jampa_exact_numeral(*option->usual);
    }
    jampa_numeral out;
    (void)snprintf(out.text, sizeof out.text, "%s", text ? text : "");
    return out;
}

static double largest_integer(const jampa_option *option) {
    return option->most != 0 ? option->most : INT_MAX;
}

static jampa_status refuse(const jampa_option *option, const char *item, jampa_call *call) {
    char choices[JAMPA_MESSAGE_SIZE] = "";
    if (option->kind == JAMPA_OPTION_INTEGERS) {
        (void)snprintf(choices, sizeof choices, "a whole number from %.0f to %.0f%s", option->least,
                       largest_integer(option), option->words ? "," : "");
    } else if (option->kind != JAMPA_OPTION_WORDS) {
        (void)snprintf(choices, sizeof choices, "a finite number%s",
                       option->single ? "" : ", a list (1,2.5) or a range (FROM:TO:STEP)");
    }
    for (const jampa_word *each = option->words; each && each->text; each++) {
        size_t used = strlen(choices);
        (void)snprintf(choices + used, sizeof choices - used, "%s%s", used ? " or " : "",
                       each->text);
    }
    return jp_fail(call, JAMPA_BAD_INPUT, "--%s cannot be '%.60s': give %s", option->name, item,
                   choices);
}

static bool allowed(const jampa_option *option, double value) {
    if (option->kind == JAMPA_OPTION_INTEGERS) {
        return value == floor(value) && value >= option->least && value <= largest_integer(option);
    }
    return option->kind != JAMPA_OPTION_WORDS && isfinite(value);
}

/* A number that was not typed needs no word about lists. */
jampa_status jp_check_value(const jampa_option *option, double value, jampa_call *call) {
    return allowed(option, value) || jp_option_word(option, value)
               ? JAMPA_OK
               : refuse(&(jampa_option){option->name, option->kind, .words = option->words,
                                        .least = option->least, .most = option->most,
                                        .single = true},
                        jampa_exact_numeral(value).text, call);
}

static jampa_status append(reading *list, double value) {
    if ((list->count & (list->count - 1)) == 0) { /* the room doubles at powers of two */
        double *larger = realloc(list->values, (2 * list->count + 1) * sizeof *larger);
        if (!larger) {
            return jp_fail(list->call, JAMPA_NO_MEMORY, "out of memory");
        }
        list->values = larger;
    }
    list->values[list->count++] = value == 0 ? 0 : value; /* never -0 */
    return JAMPA_OK;
}

/* The places after the point in the shortest decimal for `value`. */
static int decimal_places(double value) {
    jampa_numeral shortest = jampa_exact_numeral(value);
    const char *point = strchr(shortest.text, '.');
    const char *exponent = strchr(shortest.text, 'e');
    long places = point ? (long)strcspn(point + 1, "e") : 0;
    places -= exponent ? strtol(exponent + 1, NULL, 10) : 0;
    return places > 0 ? (int)places : 0;
}

/* Rounding to the places that were typed gives the decimals that a user would type. */
static double rounded(double value, int places) {
    char text[2 * DBL_MAX_10_EXP + 4 * DBL_DIG];
    (void)snprintf(text, sizeof text, "%.*f", places, value);
    return strtod(text, NULL);
}

static jampa_status append_range(reading *list, const char *item, double from, double to,
                                 double step) {
    /* In steps, so that rounding never drops the end. */
    double slack = 1e-9 + fmin(0.25, 2 * DBL_EPSILON * (fabs(from) + fabs(to)) / fabs(step));
    double steps = floor((to - from) / step + slack);
    if (step == 0 || steps < 0) {
        return jp_fail(list->call, JAMPA_BAD_INPUT,
                       "--%s %.60s is an %s range: in FROM:TO:STEP, the step must lead from FROM "
                       "towards TO",
                       list->option->name, item, step == 0 ? "endless" : "empty");
    }
    if (steps + (double)list->count >= JAMPA_MAX_ROWS) {
        return jp_fail(list->call, JAMPA_BAD_INPUT,
                       "--%s %.60s is past the limit of %d rows: take a larger step",
                       list->option->name, item, JAMPA_MAX_ROWS);
    }
    int places = (int)fmax(decimal_places(from), decimal_places(step));
    jampa_status status = JAMPA_OK;
    for (long index = 0; index <= (long)steps && status == JAMPA_OK; index++) {
        double value = rounded(fma((double)index, step, from), places);
        status = allowed(list->option, value) ? append(list, value)
                                              : refuse(list->option, item, list->call);
    }
    return status;
}

/* Reads up to three finite numbers between colons. Returns how many, or 0 for anything else. */
static int read_fields(const char *item, double fields[3]) {
    for (int count = 0; count < 3; count++) {
        char *end = NULL;
        fields[count] = strtod(item, &end);
        if (end == item || !isfinite(fields[count])) {
            return 0;
        }
        end += strspn(end, " ");
        if (*end != ':') {
            return *end ? 0 : count + 1;
        }
        item = end + 1;
    }
    return 0;
}

static jampa_status append_item(reading *list, const char *item) {
    for (const jampa_word *each = list->option->words; each && each->text; each++) {
        if (strcmp(each->text, item) == 0) {
            return append(list, each->value);
        }
    }
    double fields[3] = {0, 0, 1};
    int count = list->option->kind == JAMPA_OPTION_WORDS ? 0 : read_fields(item, fields);
    if (count > 1) {
        return append_range(list, item, fields[0], fields[1], fields[2]);
    }
    return count == 1 && allowed(list->option, fields[0]) ? append(list, fields[0])
                                                          : refuse(list->option, item, list->call);
}

jampa_status jampa_read_values(const jampa_option *option, const char *text, double **values,
                               size_t *count, jampa_call *call) {
    reading list = {.option = option, .call = call};
    char *copy = strdup(text);
    jampa_status status = copy ? JAMPA_OK : jp_fail(call, JAMPA_NO_MEMORY, "out of memory");
    locale_t before = jp_use_plain_locale();
    for (char *rest = copy; rest && status == JAMPA_OK;) {
        char *item = strsep(&rest, ",");
        status = append_item(&list, item + strspn(item, " "));
    }
    (void)uselocale(before);
    free(copy);
    *values = list.values;
    *count = list.count;
    if (status == JAMPA_OK && option->single && list.count > 1) {
        return jp_fail(call, JAMPA_BAD_INPUT, "--%s takes one value, not '%.60s'", option->name,
                       text);
    }
    return status;
}
