#include "tables/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static char *escape_stray_bytes(const char *text, size_t length) {
    char *escaped = malloc(4 * length + 1);
    if (!escaped) {
        return NULL;
    }
    char *out = escaped;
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
    *out = '\0';
    return escaped;
}

char *jampa_clean_word(const char *text) {
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t", text[length - 1])) {
        length--;
    }
    size_t ascii = 0;
    while (ascii < length && (unsigned char)text[ascii] < 0x80) {
        ascii++;
    }
    if (ascii == length) {
        return strndup(text, length);
    }
    char *valid = escape_stray_bytes(text, length);
    char *composed = valid ? (char *)utf8proc_NFC((const utf8proc_uint8_t *)valid) : NULL;
    free(valid);
    return composed;
}

char *jp_fold_word(const char *word) {
    char *folded = (char *)utf8proc_NFKC_Casefold((const utf8proc_uint8_t *)word);
    size_t length = folded ? strlen(folded) : 0;
    if (length > 0 && folded[length - 1] == '.') {
        folded[length - 1] = '\0';
    }
    return folded;
}

bool jampa_means_missing(const char *word) {
    /* "Na" and "Nan" can be names, so the case matters. */
    static const char *const spellings[] = {"",    "NA",  "NaN",  "nan",  "-nan", "NAN",
                                            "N/A", "n/a", "#N/A", "<NA>", "NULL", "?"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (word[0] == spellings[i][0] && strcmp(word, spellings[i]) == 0) {
            return true;
        }
    }
    return false;
}
