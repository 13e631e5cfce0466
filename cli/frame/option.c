#include "frame/option.h"

#include "frame/complain.h"
#include "frame/text.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *option_word(const option *declared, double value) {
    for (const word *each = declared->words; each && each->text; each++) {
        if (each->value == value) {
            return each->text;
        }
    }
    return NULL;
}

const char *option_words(const option *declared, const char *separator, char buffer[WORDS_SIZE]) {
    buffer[0] = '\0';
    for (const word *each = declared->words; each && each->text; each++) {
        size_t used = strlen(buffer);
        (void)snprintf(buffer + used, WORDS_SIZE - used, "%s%s", used ? separator : "", each->text);
    }
    return buffer;
}

static double largest_integer(const option *declared) {
    return declared->most != 0 ? declared->most : INT_MAX;
}

static jampa_status refuse(const option *declared, const char *item) {
    char words[WORDS_SIZE];
    const char *also = declared->words ? ", or " : "";
    (void)option_words(declared, " or ", words);
    if (declared->kind == OPTION_WORDS) {
        return complain(JAMPA_BAD_INPUT, "--%s cannot be '%.60s': give %s", declared->name, item,
                        words);
    }
    if (declared->kind == OPTION_INTEGERS) {
        return complain(
            JAMPA_BAD_INPUT, "--%s cannot be '%.60s': give a whole number from %.0f to %.0f%s%s",
            declared->name, item, declared->least, largest_integer(declared), also, words);
    }
    return complain(
        JAMPA_BAD_INPUT, "--%s cannot be '%.60s': give a finite number%s%s%s", declared->name, item,
        declared->single ? "" : ", a list (1,2.5) or a range (FROM:TO:STEP)", also, words);
}

static bool allowed(const option *declared, double value) {
    return declared->kind == OPTION_NUMBERS || (value == floor(value) && value >= declared->least &&
                                                value <= largest_integer(declared));
}

static jampa_status append(value_list *list, double value) {
    bool full = (list->count & (list->count - 1)) == 0; /* the room doubles at powers of two */
    if (full) {
        double *larger = realloc(list->values, (2 * list->count + 1) * sizeof *larger);
        if (!larger) {
            return out_of_memory();
        }
        list->values = larger;
    }
    list->values[list->count++] = value == 0 ? 0 : value; /* never -0 */
    return JAMPA_OK;
}

/* The places after the point in the shortest decimal for `value`. */
static int decimal_places(double value) {
    numeral shortest = exact_numeral(value);
    const char *point = strchr(shortest.text, '.');
    const char *exponent = strchr(shortest.text, 'e');
    long places = point ? (long)strcspn(point + 1, "e") : 0;
    places -= exponent ? strtol(exponent + 1, NULL, 10) : 0;
    return places > 0 ? (int)places : 0;
}

static double rounded(long double value, int places) {
    char text[2 * DBL_MAX_10_EXP + 4 * DBL_DIG];
    (void)snprintf(text, sizeof text, "%.*Lf", places, value);
    return strtod(text, NULL);
}

static jampa_status append_range(const option *declared, const char *item, long double from,
                                 long double to, long double step, value_list *list) {
    const long double slack = 1e-9L; /* of a step, so that rounding never drops the end */
    long double steps = floorl((to - from) / step + slack);
    if (step == 0 || steps < 0) {
        return complain(JAMPA_BAD_INPUT,
                        "--%s %.60s is an %s range: in FROM:TO:STEP, the step must lead from FROM "
                        "towards TO",
                        declared->name, item, step == 0 ? "endless" : "empty");
    }
    if (steps + (long double)list->count >= MAX_ROWS) {
        return complain(JAMPA_BAD_INPUT,
                        "--%s %.60s is past the limit of %d rows: take a larger step",
                        declared->name, item, MAX_ROWS);
    }
    int places = (int)fmax(decimal_places((double)from), decimal_places((double)step));
    jampa_status status = JAMPA_OK;
    for (long index = 0; index <= (long)steps && status == JAMPA_OK; index++) {
        double value = rounded(from + (long double)index * step, places);
        status = allowed(declared, value) ? append(list, value) : refuse(declared, item);
    }
    return status;
}

/* Reads up to three finite numbers between colons. Returns how many, or 0 for anything else. */
static int read_fields(const char *item, long double fields[3]) {
    for (int count = 0; count < 3; count++) {
        char *end = NULL;
        fields[count] = strtold(item, &end);
        if (end == item || !isfinite((double)fields[count])) {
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

static jampa_status append_item(const option *declared, const char *item, value_list *list) {
    for (const word *each = declared->words; each && each->text; each++) {
        if (strcmp(each->text, item) == 0) {
            return append(list, each->value);
        }
    }
    long double fields[3] = {0, 0, 1};
    int count = declared->kind == OPTION_WORDS ? 0 : read_fields(item, fields);
    if (count > 1) {
        return append_range(declared, item, fields[0], fields[1], fields[2], list);
    }
    double value = strtod(item, NULL); /* not from the long double, which would round twice */
    return count == 1 && allowed(declared, value) ? append(list, value) : refuse(declared, item);
}

jampa_status option_values(const option *declared, const char *text, value_list *list) {
    char *copy = strdup(text);
    if (!copy) {
        return out_of_memory();
    }
    jampa_status status = JAMPA_OK;
    for (char *rest = copy; rest && status == JAMPA_OK;) {
        char *item = strsep(&rest, ",");
        status = append_item(declared, item + strspn(item, " "), list);
    }
    free(copy);
    if (status == JAMPA_OK && declared->single && list->count > 1) {
        return complain(JAMPA_BAD_INPUT, "--%s takes one value, not '%.60s'", declared->name, text);
    }
    return status;
}
