#include "frame/text.h"

#include <ctype.h>
#include <float.h>
#include <jansson.h>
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

numeral sure_numeral(double value, double error) {
    if (!isfinite(value) || error == 0) {
        return printed("%.*g", DBL_DIG, value);
    }
    if (value == 0 && isfinite(error)) {
        return printed("%.*f", 0, 0);
    }
    int most = (int)fmax(0, fmin(DBL_DIG, log10(fabs(value) / error) + 1));
    for (int digits = isfinite(error) ? most : 0; digits > 0; digits--) {
        numeral low = with_zeros(digits, value - error);
        if (strcmp(low.text, with_zeros(digits, value + error).text) == 0) {
            return low;
        }
    }
    return printed("~%.*g", 1, value);
}

numeral error_numeral(double error) {
    numeral out = printed("%.*g", 2, error);
    if (strtod(out.text, NULL) < error) {
        out = printed("%.*g", 2, error + 0.05 * pow(10, floor(log10(error))));
    }
    return out;
}

static bool is_utf8(const char *text) {
    json_t *string = json_string(text);
    bool valid = string != NULL;
    json_decref(string);
    return valid;
}

char *legible(const char *text, bool one_line) {
    enum { ESCAPE_SIZE = sizeof "\\xNN" };
    char *copy = malloc((ESCAPE_SIZE - 1) * strlen(text) + 1);
    if (!copy) {
        return NULL;
    }
    bool valid = is_utf8(text);
    char *end = copy;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if ((!valid && !isascii(*byte)) || (one_line && iscntrl(*byte))) {
            end += snprintf(end, ESCAPE_SIZE, *byte == '\n' ? "\\n" : "\\x%02x", *byte);
        } else {
            *end++ = (char)*byte;
        }
    }
    *end = '\0';
    return copy;
}

static size_t characters_in(const char *utf8, size_t bytes) {
    size_t count = 0;
    for (size_t i = 0; i < bytes; i++) {
        count += (utf8[i] & 0xC0) != 0x80;
    }
    return count;
}

size_t character_count(const char *utf8) {
    return characters_in(utf8, strlen(utf8));
}

void write_wrapped(FILE *stream, const char *text, size_t indent, size_t position) {
    enum { LINE_WIDTH = 80 };
    while (*text) {
        size_t bytes = strcspn(text, " \n"), characters = characters_in(text, bytes);
        if (position > indent && position + 1 + characters > LINE_WIDTH) {
            (void)fputc('\n', stream);
            position = 0;
        }
        size_t gap = position > indent ? 1 : indent - position;
        (void)fprintf(stream, "%*s%.*s", (int)gap, "", (int)bytes, text);
        position += gap + characters;
        text += bytes;
        if (*text && *text++ == '\n') {
            (void)fputs("\n\n", stream);
            position = 0;
        }
    }
    (void)fputc('\n', stream);
}

const char *path_ending(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot + 1 : "";
}
