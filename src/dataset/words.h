/* Names and labels as text. */
#ifndef JP_WORDS_H
#define JP_WORDS_H

#include "dataset/job.h"

/* From here on, a double cannot tell a whole number from its neighbours. */
#define JP_LAST_EXACT_INTEGER 0x1p53

/* The text trimmed, in composed UTF-8, with any byte that is not UTF-8 spelled as \xNN. */
char *jp_clean_word(jp_job *job, const char *text);

/* A new string that is equal for clean words which differ only in case, width or a full stop. */
char *jp_fold_word(jp_job *job, const char *word);

/* The number that a word spells, or NaN. */
double jp_word_number(const char *word);

/* The same, with true and false as 1 and 0. */
double jp_word_value(const char *word);

/* Whether the word is a number with a unit or a sign beside it, such as 5 cm, 12%, $3 or <0.1. */
bool jp_is_quantity(const char *word);

/* The shortest text that rounds to the value in a type with so many significant bits. */
char *jp_spell_number(jp_job *job, double value, int bits);

/* Whether the word is in the list, which has a space before and after each of its words. */
bool jp_is_listed(const char *word, size_t length, const char *list);

#endif
