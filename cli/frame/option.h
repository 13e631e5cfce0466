/* An option's one declaration, and the values that its text stands for. */
#ifndef CLI_OPTION_H
#define CLI_OPTION_H

#include <jampa/common.h>

/* A million rows are a few hundred megabytes of JSON; more is a slip in a range. */
enum { MAX_ROWS = 1000000 };

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,        /* one value, commas and all */
    OPTION_INPUT_FILE,  /* text that may name a file to read, which no output may then replace */
    OPTION_OUTPUT_FILE, /* refused before the work starts if it cannot be written */
    /* The rest take a value, a list or a range, and each combination is one row. */
    OPTION_NUMBERS,
    OPTION_INTEGERS, /* from `least` to `most` */
    OPTION_WORDS
} option_kind;

typedef struct {
    const char *text;
    int value;
} word;

typedef struct {
    const char *name; /* without the dashes */
    option_kind kind;
    const char *value; /* stands for the value in the help, as "FILE"; made up for OPTION_WORDS */
    const char *help;
    const char *fallback; /* the default, as a user would type it */
    const word *words;    /* ends with {0}. Numeric options may have them too, as "full". */
    double least, most;   /* integers only; `most` 0 stands for INT_MAX */
    bool required;
    bool single;        /* takes no list or range */
    const char *key;    /* its column, if that is not `name` */
    const char *symbol; /* in plots, as "σ" */
} option;

typedef struct {
    double *values;
    size_t count;
} value_list;

/* Appends to `list`, which the caller frees. Ranges hold the decimals that a user would type. */
jampa_status option_values(const option *declared, const char *text, value_list *list);

/* The word for a value, or null. */
const char *option_word(const option *declared, double value);

/* The words joined by `separator`, in `buffer`. */
enum { WORDS_SIZE = 160 };
const char *option_words(const option *declared, const char *separator, char buffer[WORDS_SIZE]);

static inline const char *option_key(const option *declared) {
    return declared->key ? declared->key : declared->name;
}

#endif
