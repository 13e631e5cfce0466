/* Names and labels as text. */
#ifndef JP_WORDS_H
#define JP_WORDS_H

#include <jampa/table.h>

/* A new string that is equal for clean words which differ only in case, width or a full stop. */
char *jp_fold_word(const char *word);

#endif
