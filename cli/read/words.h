/* Lists of names and labels. What a word means is the library's to say. */
#ifndef CLI_READ_WORDS_H
#define CLI_READ_WORDS_H

#include <jampa/table.h>

void words_free(char **words, size_t count);

#endif
