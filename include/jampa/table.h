/* What the words and the columns of a user's table stand for. The command and Python both ask
 * here, so that they read one table alike. */
#ifndef JAMPA_TABLE_H
#define JAMPA_TABLE_H

#include <jampa/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The text trimmed, in composed UTF-8, with any byte that is not UTF-8 spelled as \xNN. The caller
 * frees it. Null if there is no memory. */
JAMPA_API char *jampa_clean_word(const char *text);

/* Whether programs write this for "no value". */
JAMPA_API bool jampa_means_missing(const char *word);

/* How strongly a column or array of this name claims to be the labels; 0 for not at all. */
JAMPA_API int jampa_label_rank(const char *name);

typedef enum jampa_heading {
    JAMPA_HEADING_PLAIN,
    JAMPA_HEADING_UNNAMED,     /* what pandas or R leave above an index: blank, "Unnamed: 0" */
    JAMPA_HEADING_INDEX,       /* "id", "index" */
    JAMPA_HEADING_ID,          /* "trial_id": an index, unless it holds fractions */
    JAMPA_HEADING_R_ROW_NAMES, /* "X", "X.1": an index that R has read back, or a coordinate */
} jampa_heading;

JAMPA_API jampa_heading jampa_heading_of(const char *name);

typedef enum jampa_column_role {
    JAMPA_COLUMN_UNUSED,
    JAMPA_COLUMN_FEATURE,
    JAMPA_COLUMN_INDEX,
    JAMPA_COLUMN_DOUBTFUL /* it runs like an index, and only the user can tell */
} jampa_column_role;

typedef struct jampa_table {
    size_t rows, columns;
    const double *cells;      /* one row after another */
    const char *const *names; /* null without a header */
} jampa_table;

/* Rows are often sorted by class, and then their index alone would separate the classes. This
 * gives their true role to the columns that `roles` has as features. */
JAMPA_API jampa_status jampa_find_indices(const jampa_table *table, jampa_column_role *roles);

#ifdef __cplusplus
}
#endif
#endif
