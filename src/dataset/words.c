#include "dataset/words.h"

#include "numerics/decimal.h"
#include "platform/plain_locale.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

static const char *escape_stray_bytes(jp_job *job, const char *text, size_t length) {
    char *escaped = JP_TAKE(job, 4 * length + 1, char), *out = escaped;
    for (size_t at = 0; at < length;) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text + at,
                                                 (utf8proc_ssize_t)(length - at), &code);
        if (size > 0) {
            memcpy(out, text + at, (size_t)size);
            out += size;
            at += (size_t)size;
        } else {
            out += snprintf(out, sizeof "\\xff", "\\x%02x", (unsigned char)text[at++]);
        }
    }
    return escaped;
}

/* Its length in bytes, or 0. Text pasted from a web page brings the no-break space. */
static size_t space_at(const char *text) {
    return *text && strchr(" \t\r\n", *text) ? 1 : text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

char *jp_clean_word(jp_job *job, const char *text) {
    while (space_at(text)) {
        text += space_at(text);
    }
    size_t length = 0;
    bool is_ascii = true;
    for (size_t at = 0, space; text[at]; at += space ? space : 1) {
        length = (space = space_at(text + at)) ? length : at + 1;
        is_ascii &= (unsigned char)text[at] < 0x80;
    }
    if (is_ascii) {
        return JP_HOLD(job, strndup(text, length), free);
    }
    const char *valid = escape_stray_bytes(job, text, length);
    char *composed = JP_HOLD(job, utf8proc_NFC((const utf8proc_uint8_t *)valid), free);
    JP_DROP(job, valid);
    return composed;
}

char *jp_fold_word(jp_job *job, const char *word) {
    char *folded = JP_HOLD(job, utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)word), free);
    size_t length = strlen(folded);
    if (length > 0 && folded[length - 1] == '.') {
        folded[length - 1] = '\0';
    }
    return folded;
}

bool jampa_means_missing(const char *word) {
    /* "Na" and "Nan" can be names, so the case matters. */
    static const char *const spellings[] = {"",    "NA",   "NaN",  "nan",  "-nan", "NAN", "N/A",
                                            "n/a", "#N/A", "<NA>", "NULL", "null", "?",   "."};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (word[0] == spellings[i][0] && strcmp(word, spellings[i]) == 0) {
            return true;
        }
    }
    return false;
}

double jp_word_number(const char *word) {
    if (word[strspn(word, " \t+-.eE0123456789")] || !strpbrk(word, "0123456789")) {
        return NAN;
    }
    double value = jp_take_number(&word);
    return *word ? NAN : value;
}

double jp_word_value(const char *word) {
    if ((*word | ' ') != 't' && (*word | ' ') != 'f') {
        return jp_word_number(word);
    }
    return strcasecmp(word, "true") == 0 ? 1 : strcasecmp(word, "false") == 0 ? 0 : NAN;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool jp_is_quantity(const char *word) {
    enum { LONGEST_UNIT = 10 };
    const char *at = word + strspn(word, "$€£¥<>=≤≥~(+-−. ");
    if (!is_digit(*at)) {
        return false;
    }
    at += strspn(at, "0123456789,' ");
    at += *at == '.' && is_digit(at[1]) ? 1 + strspn(at + 1, "0123456789,") : 0;
    bool is_name_or_date = *at == '.' || (*at == '-' && at[1]); /* 13.png, 27.01. or 27-Jan */
    return !is_name_or_date && strlen(at) <= LONGEST_UNIT && !strpbrk(at, ":_0123456789") &&
           !jp_is_listed(at, strlen(at), " st nd rd th ");
}

char *jp_spell_number(jp_job *job, double value, int bits) {
    if (!isfinite(value) || (value == floor(value) && fabs(value) < JP_LAST_EXACT_INTEGER)) {
        return JP_TEXT(job, "%.0f", value + 0.0);
    }
    char text[32];
    double slack = bits < DBL_MANT_DIG ? ldexp(1, ilogb(value) - bits) : 0;
    locale_t before = jp_use_plain_locale();
    for (int digits = slack ? 1 : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (fabs(strtod(text, NULL) - value) <= slack) {
            break;
        }
    }
    (void)uselocale(before);
    return JP_TEXT(job, "%s", text);
}

bool jp_is_listed(const char *word, size_t length, const char *list) {
    for (const char *at = list; length > 0 && at[1]; at = strchr(at + 1, ' ')) {
        if ((at[1] | ' ') == (*word | ' ') && strncasecmp(at + 1, word, length) == 0 &&
            at[length + 1] == ' ') {
            return true;
        }
    }
    return false;
}
