/* Names and labels as text. */
#ifndef CLI_READ_WORDS_H
#define CLI_READ_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* A new string: trimmed, in composed UTF-8, with any byte that is not UTF-8 spelled as \xNN. */
char *word_clean(const char *text);

/* A new string that is equal for clean words which differ only in case, width or a full stop. */
char *word_fold(const char *word);

/* Whether `word` is in a list that ends with null, ignoring case. */
bool word_among(const char *word, const char *const *list);

/* Whether programs write this for "no value". */
bool word_means_missing(const char *word);

/* How strongly a column or array of this name claims to be the labels; 0 for not at all. */
int word_label_rank(const char *name);

void words_free(char **words, size_t count);

#endif
